"""A compiled function, which takes and gives pytrees."""
from __future__ import annotations

import os
import pathlib
import shlex
import sys
import time
from typing import Any, Callable, Sequence

import jax
import numpy as np

import redist
from redist.jax import tools
from redist.jax.launch import Launcher
from redist.jax.plan import Plan
from redist.jax.trace import Array, Trace, is_key

Words = str | Sequence[str]


def words(command: Words) -> list[str]:
    return shlex.split(command) if isinstance(command, str) else list(command)


def running_world() -> Any:
    """The communicator of a script that mpirun has started on several ranks, or None."""
    mpi = sys.modules.get("mpi4py.MPI")
    running = mpi and mpi.Is_initialized() and not mpi.Is_finalized()
    return mpi.COMM_WORLD if mpi and running and mpi.COMM_WORLD.size > 1 else None


def bits(array: Array) -> Array:
    """NumPy's own types go as they are, and those of ml_dtypes as their bits."""
    return array if array.dtype.isbuiltin == 1 else array.view(f"u{array.itemsize}")


class Program:
    """Made by `compile`. With a communicator, every method but `save` is collective over it."""

    def __init__(self, trace: Trace, per_rank: str, build: tools.Build, launcher: Launcher,
                 comm: Any) -> None:
        self._trace, self._per_rank, self._build = trace, per_rank, build
        self._launcher, self._comm = launcher, comm
        self._made_plan: Plan | None = None
        self.report: dict[str, Any] = build.report
        self.ranks: int = self.report["ranks"]

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        """Runs the function on whole arrays."""
        if self._comm is not None:
            tiles = self._split(self._whole(arguments, keywords))
            return self.gather(self._trace.result_tree(self._run(tiles, None)))
        if any("partial(" in port["layout"]
               for port in self.report["arguments"] + self.report["results"]):
            raise ValueError("an unreduced array has no whole form in a file; run on tiles")
        return self._trace.whole_results(self._launcher.run(
            self._build.files()[0], self.ranks, self._whole(arguments, keywords),
            self._trace.results, self._trace.callbacks))

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes program.c, which needs nothing of redist, with program.h and report.json."""
        pathlib.Path(folder).mkdir(parents=True, exist_ok=True)
        tools.translate(self._per_rank, pathlib.Path(folder))

    def tiles(self, *arguments: Any, **keywords: Any) -> Any:
        """The positional arguments with this rank's tile, a copy, in place of each whole array.

        If there are keyword arguments, it gives a pair of the positional ones and those.
        """
        tiles = self._split(self._whole(arguments, keywords))
        positional, named = self._trace.replace(arguments, keywords, tiles)
        return (positional, named) if keywords else positional

    def run(self, *arguments: Any, out: Any = None, **keywords: Any) -> Any:
        """Runs the function on this rank's tiles, and gives its tiles of the results.

        They are those of `out`, where that has them; or else a donated argument's, or new ones.
        """
        tiles = [np.asarray(jax.random.key_data(leaf)) if is_key(leaf) else
                 np.asarray(leaf, wanted.dtype) if isinstance(leaf, (int, float, complex)) else
                 np.asarray(leaf) for leaf, wanted
                 in zip(self._trace.flatten(arguments, keywords), self._trace.arguments)]
        return self._trace.result_tree(
            self._run(tiles, None if out is None else self._trace.result_leaves(out)))

    def gather(self, results: Any) -> Any:
        """The whole arrays, on every rank, of the tiles that `run` gave."""
        wholes = [np.empty(result.shape, result.dtype) for result in self._trace.results]
        for port, tile, whole in zip(self.report["results"], self._trace.result_leaves(results),
                                     wholes):
            self._move(port["layout"], tile, self._everywhere(whole), whole)
        return self._trace.whole_results(wholes)

    def close(self) -> None:
        """Frees what running on tiles has set up. It is set up again if it is needed."""
        if self._made_plan:
            self._made_plan.close()
        self._made_plan = None

    def __enter__(self) -> Program:
        return self

    def __exit__(self, *error: Any) -> None:
        self.close()

    @property
    def _plan(self) -> Plan:
        if self._comm is None:
            raise tools.RunError("running on tiles needs a communicator: start the script with "
                                 "mpirun and import mpi4py.MPI, or give compile one as comm")
        self._made_plan = self._made_plan or Plan(self._build.files()[1], self.report, self._comm,
                                                  self._trace.callbacks)
        return self._made_plan

    def _whole(self, arguments: Sequence[Any], keywords: dict[str, Any]) -> list[Array]:
        return [self._trace.whole_argument(k, leaf)
                for k, leaf in enumerate(self._trace.flatten(arguments, keywords))]

    def _everywhere(self, whole: Array) -> str:
        return f"{list(whole.shape)} mesh(all={self._comm.size})"

    def _move(self, source: str, a: Array, target: str, b: Array) -> None:
        move = redist.Move(self._comm, source, bits(a), target, bits(b))
        move.run(bits(a), bits(b))
        move.close()

    def _split(self, wholes: Sequence[Array]) -> list[Array]:
        tiles = [np.zeros(shape, whole.dtype)
                 for shape, whole in zip(self._plan.argument_shapes, wholes)]
        for port, whole, tile in zip(self.report["arguments"], wholes, tiles):
            self._move(self._everywhere(whole), whole, port["layout"], tile)
        return tiles

    def _run(self, tiles: Sequence[Array], out: Sequence[Array | None] | None) -> list[Array]:
        plan, trace = self._plan, self._trace
        given = list(out or [None] * len(trace.results))
        for port, tile in zip(self.report["arguments"], tiles):
            if "donated_to" in port and given[port["donated_to"]] is None and tile.flags.writeable:
                given[port["donated_to"]] = tile
        results = [np.empty(shape, result.dtype) if tile is None else tile
                   for tile, shape, result in zip(given, plan.result_shapes, trace.results)]
        faults = [*(misfit(trace.argument_name(k), tile, plan.argument_shapes[k],
                           trace.arguments[k].dtype, False) for k, tile in enumerate(tiles)),
                  *(misfit(f"result {k}", tile, plan.result_shapes[k], trace.results[k].dtype, True)
                    for k, tile in enumerate(results))]
        # A rank that raised alone would leave the others waiting for it.
        fault = self._comm.allreduce(next((f"{fault} on rank {self._comm.rank}"
                                           for fault in faults if fault), ""), op=max)
        if fault:
            raise TypeError(fault)
        plan.run(tiles, results)
        return results


def misfit(name: str, tile: Any, shape: tuple[int, ...], dtype: Any, written: bool) -> str:
    if not isinstance(tile, np.ndarray) or (tile.shape, tile.dtype) != (shape, dtype):
        return (f"the tile of {name} must be {dtype}{list(shape)}, not "
                f"{getattr(tile, 'dtype', type(tile).__name__)}{list(np.shape(tile))}")
    if not (tile.flags.c_contiguous and tile.flags.aligned and tile.flags.writeable >= written):
        return f"the tile of {name} must be {'writeable, ' * written}aligned and in C order"
    return ""


def reporter(name: str, shown: bool) -> Callable[[str], None]:
    start = time.monotonic()

    def tell(stage: str) -> None:
        if shown:
            print(f"redist: {name}: {stage} ({time.monotonic() - start:.1f} s)", file=sys.stderr,
                  flush=True)
    return tell


def compile(jitted: Any, *arguments: Any, kwargs: dict[str, Any] | None = None,
            pipeline: str = "", compiler: Words = "mpicc -O3", launcher: Words = "mpirun",
            hosts: Sequence[str] = (), comm: Any = None,
            cache: str | os.PathLike[str] | None = None, progress: bool | None = None) -> Program:
    """Compiles the function for arguments of these shapes and types; see docs/jax.md."""
    comm = running_world() if comm is None else comm
    if progress is None:
        progress = (comm is None or comm.rank == 0) and (
            sys.stderr.isatty() or "ipykernel" in sys.modules)
    jitted = jitted if hasattr(jitted, "trace") else jax.jit(jitted)
    name = getattr(jitted, "__name__", "function")
    tell = reporter(name, progress)
    tell("tracing")
    trace = Trace(name, jitted, arguments, kwargs or {})
    tell("partitioning")
    per_rank = tools.partition(trace.text, pipeline)
    folder = tools.default_cache() if cache is None else pathlib.Path(cache)
    build = tools.Build(per_rank, words(compiler), folder, tell)
    tell("ready")
    return Program(trace, per_rank, build,
                   Launcher(words(launcher), [hosts] if isinstance(hosts, str) else hosts,
                            folder.resolve()), comm)
