"""Runs generated functions through their C interface and compares each rank's tiles.

Who holds what is worked out here from the documentation, without redist's own code.
"""
import dataclasses
import math
import os
import pathlib
import subprocess
import tempfile

import numpy as np

import stock_llvm

DRIVER = pathlib.Path(__file__).with_name("tiles_driver.c")
STRICT = ["-std=c11", "-Wall", "-Wextra", "-Werror"]


@dataclasses.dataclass
class Layout:
    """`mesh` maps axis names to sizes; `axes` has a string of one-letter names per dimension."""
    mesh: dict
    axes: tuple
    rule: str = "ceil"  # Or "trailing", or "cyclic(n)".
    devices: tuple = ()

    def text(self, shape):
        dims = [f"{extent}{{{','.join(axes)}}} {self.rule}" if axes else str(extent)
                for extent, axes in zip(shape, self.axes)]
        mesh = ", ".join(f"{name}={size}" for name, size in self.mesh.items())
        devices = f" devices({','.join(map(str, self.devices))})" if self.devices else ""
        return f"[{', '.join(dims)}] mesh({mesh}){devices}"

    def indices(self, shape, rank):
        """The global indices along each dimension, or None outside the mesh."""
        ranks = list(self.devices or range(math.prod(self.mesh.values())))
        if rank not in ranks:
            return None
        place = dict(zip(self.mesh, np.unravel_index(ranks.index(rank), list(self.mesh.values()))))
        held = []
        for extent, axes in zip(shape, self.axes):
            block, blocks = 0, 1
            for axis in axes:
                block, blocks = block * self.mesh[axis] + place[axis], blocks * self.mesh[axis]
            held.append(np.flatnonzero(self.owners(extent, blocks) == block))
        return held

    def owners(self, extent, blocks):
        if self.rule.startswith("cyclic"):
            return np.arange(extent) // int(self.rule[7:-1]) % blocks
        if self.rule == "ceil":
            return np.arange(extent) // max(1, -(-extent // blocks))
        longer = np.arange(blocks) >= blocks - extent % blocks
        return np.repeat(np.arange(blocks), extent // blocks + longer)

    def tile(self, array, rank):
        held = self.indices(array.shape, rank)
        return array.reshape(-1)[:0] if held is None else np.asarray(array[np.ix_(*held)])


def whole(array, ranks=1):
    """The array as a port that each of the first ranks holds in full."""
    array = np.asarray(array)
    return Layout({"x": ranks}, ("",) * array.ndim), array


def same_bits(got, want):
    return got.tobytes() == want.tobytes()


@dataclasses.dataclass
class Case:
    """One call. Each argument and result is a layout and the whole array."""
    name: str
    arguments: list
    results: list
    sizes: tuple = ()
    agree: object = same_bits


def change(name, array, element, source, target, shape=None):
    """The IR of a function that only changes a layout, and its case."""
    shape = shape or array.shape
    tensor = "tensor<" + "".join(f"{str(n)[0] if '?' in str(n) else n}x" for n in shape)
    tensor += element + ">"
    text = (f'func.func @{name}(%x: {tensor} {{redist.layout = "{source.text(shape)}"}})\n'
            f'    -> ({tensor} {{redist.layout = "{target.text(shape)}"}}) {{\n'
            f"  return %x : {tensor}\n}}\n")
    return text, Case(name, [(source, array)], [(target, array)])


class Program:
    """All the cases in one executable. `pipeline` is None for text in the per-rank form."""

    def __init__(self, text, cases, pipeline="", flags=("-O0",), environment=None):
        self.cases = cases
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = pathlib.Path(self.scratch.name)
        if pipeline is not None:
            text = self.call(["redist-opt", f"--redist-pipeline={pipeline}"], text)
        self.call(["redist-translate", "-o", "program.c", "--header", "program.h"], text)
        self.source = (self.folder / "program.c").read_text()
        (self.folder / "cases.h").write_text("".join(map(self.declaration, cases)))
        libraries = [word for word in self.source[:self.source.index("*/")].split()
                     if word.startswith("-l")]
        program = "program.c"
        if stock_llvm.CHOSEN:
            program, libraries = self.folder / "program.o", stock_llvm.libraries()
            stock_llvm.make_object(text, program)
        self.call(["mpicc", *STRICT, *flags, "-I.", program, DRIVER, *libraries],
                  environment=environment)

    @staticmethod
    def declaration(case):
        ports = len(case.arguments) + len(case.results)
        sizes = "".join(f"{size}, " for size in case.sizes)
        tiles = "".join(f", tiles[{k}]" for k in range(ports))
        return (f"CASE({case.name}, {len(case.arguments)}, {ports}, "
                f"(MPI_COMM_WORLD, {sizes}&plan), (plan{tiles}))\n")

    def call(self, command, text="", environment=None):
        return subprocess.run(command, input=text, text=True, cwd=self.folder, check=True,
                              stdout=subprocess.PIPE,
                              env={**os.environ, **(environment or {})}).stdout

    def check(self, ranks, **environment):
        """Runs every case; exits with the differences if there are any."""
        for rank in range(ranks):
            (self.folder / f"in.{rank}").write_bytes(b"".join(
                layout.tile(array, rank).tobytes()
                for case in self.cases for layout, array in case.arguments))
        self.call(["mpirun", "--timeout", "300", "-n", str(ranks), "./a.out"],
                  environment=environment)
        faults = []
        for rank in range(ranks):
            with open(self.folder / f"out.{rank}", "rb") as output:
                faults += [f"{case.name}, result {k}, rank {rank}: {fault}"
                           for case in self.cases for k, port in enumerate(case.results)
                           if (fault := self.compare(output, case, *port, rank))]
        if faults:
            raise SystemExit("\n".join([f"{len(faults)} faults with {environment}", *faults[:20]]))

    @staticmethod
    def compare(output, case, layout, array, rank):
        """Reads a result: the header's account of its indices, and then its bytes."""
        def numbers(count):
            return np.frombuffer(output.read(8 * count), np.int64)

        indices = [numbers(extent) for extent in numbers(array.ndim)]
        got = np.frombuffer(output.read(numbers(1)[0]), array.dtype)
        held = layout.indices(array.shape, rank) or [[]] * array.ndim
        want = layout.tile(array, rank).reshape(-1)
        if got.size != want.size or not all(map(np.array_equal, indices, held)):
            return f"the header gives the indices {indices}, not {held}"
        if case.agree(got, want):
            return None
        wrong = [i for i in range(got.size) if not case.agree(got[i:i + 1], want[i:i + 1])][:4]
        return f"cells {wrong} are {got[wrong]}, not {want[wrong]}"
