"""Moves of NumPy tiles between the ranks of an mpi4py communicator."""
from __future__ import annotations

import ctypes
import weakref
from typing import Any, Optional, Sequence, Union

import numpy as np

from . import _library as c
from ._sides import MISTAKES, Side, Tile, describe_array, describe_side

Tiles = Union[Tile, Sequence[Tile]]


class _Owner:
    """Destroys one of the library's objects on release, or else when nothing needs it any more."""

    def __init__(self, kind: str, network: Optional[_Owner] = None) -> None:
        self.kind, self.network, self.pointer = kind, network, ctypes.c_void_p()
        self.tiles: Any = None  # Of a run in flight, which must stay where they are.

    def __del__(self) -> None:
        if self.pointer and not self.is_finalized():
            getattr(c.library(), f"redist_{self.kind}_destroy")(self.pointer)

    @staticmethod
    def is_finalized() -> bool:
        ended = ctypes.c_int()
        c.library().MPI_Finalized(ctypes.byref(ended))
        return bool(ended)


class Network:
    """A communicator and shared memory for many moves, which then cost far less to make."""

    def __init__(self, comm: Any) -> None:
        self._owner: Optional[_Owner] = _Owner("network")
        c.call("network_create", c.handle(comm), ctypes.byref(self._owner.pointer))

    def close(self) -> None:
        """Frees it, as soon as its moves are closed."""
        self._owner = None

    def __enter__(self) -> Network:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()


def _listed(tiles: Tiles) -> Sequence[Any]:
    return tiles if isinstance(tiles, (list, tuple)) else [tiles]


def _form(tile: Tile) -> tuple[Any, ...]:
    return tile.dtype, tile.shape, tile.strides


def _is_stored_as(tile: Any, form: tuple[Any, ...]) -> bool:
    """NumPy gives no meaning to the stride of a dimension that has no two cells."""
    if not isinstance(tile, np.ndarray) or _form(tile)[:2] != form[:2]:
        return False
    return tile.strides == form[2] or tile.size == 0 or all(
        n == 1 or a == b for n, a, b in zip(form[1], form[2], tile.strides))


def _pointers(tiles: Tiles, forms: list[tuple[Any, ...]], written: bool) -> Any:
    listed = _listed(tiles)
    if len(listed) != len(forms) or not all(map(_is_stored_as, listed, forms)):
        raise c.Error("the tiles must have the types, shapes and strides that the move was made "
                      f"with: {forms}")
    if written and not all(tile.flags.writeable for tile in listed):
        raise c.Error("a tile to be written is read-only")
    return (ctypes.c_void_p * len(forms))(*[tile.ctypes.data for tile in listed])


class Move:
    """A plan to fill the tiles `b` of the side `target` from the tiles `a` of the side `source`.

    `a` and `b` are NumPy arrays, or lists of them that travel together. Only their types, shapes
    and strides are read here. Making a move is collective, and raises Error on all ranks or none.
    """

    def __init__(self, comm: Any, source: Side, a: Tiles, target: Side, b: Tiles) -> None:
        network = comm._owner if isinstance(comm, Network) else None
        if isinstance(comm, Network) and not network:
            raise c.Error("the network is closed")
        options = c.Options(network.pointer if network else None)
        sides, arrays = [c.Side(), c.Side()], []
        try:
            sides = [describe_side(source), describe_side(target)]
            if len(_listed(a)) != len(_listed(b)):
                raise ValueError("each source needs one target")
            arrays = list(map(describe_array, _listed(a), _listed(b)))
        except MISTAKES as mistake:
            options.failure = str(mistake).encode()
        owner = _Owner("move", network)
        c.call("move_create_arrays", None if network else c.handle(comm), *map(ctypes.byref, sides),
               len(arrays), (c.Array * len(arrays))(*arrays), ctypes.byref(options),
               ctypes.byref(owner.pointer))
        self._own(owner, [list(map(_form, _listed(tiles))) for tiles in (a, b)])

    def _own(self, owner: _Owner, forms: list[list[tuple[Any, ...]]]) -> None:
        self._owner: Optional[_Owner] = owner
        self._forms = forms
        self._reverses: dict[tuple[str, bool], Move] = {}

    def _open(self) -> _Owner:
        if not self._owner:
            raise c.Error("the move is closed")
        return self._owner

    def _launch(self, name: str, a: Tiles, b: Tiles) -> None:
        c.call(name, self._open().pointer, _pointers(a, self._forms[0], False),
               _pointers(b, self._forms[1], True))

    def run(self, a: Tiles, b: Tiles) -> None:
        """Fills b from a. The two may overlap."""
        self._launch("move_run_arrays", a, b)

    def start(self, a: Tiles, b: Tiles) -> None:
        """Begins to. Leave both alone until `test` is true or `wait` returns."""
        self._launch("move_start_arrays", a, b)
        self._open().tiles = (*_listed(a), *_listed(b))

    def test(self) -> bool:
        """Does what can be done now, and tells whether the move has finished."""
        finished = ctypes.c_bool()
        c.call("move_test", self._open().pointer, ctypes.byref(finished))
        if finished:
            self._open().tiles = None
        return finished.value

    def wait(self) -> None:
        c.call("move_wait", self._open().pointer)
        self._open().tiles = None

    def reverse(self, reduction: str = "sum", halo_only: bool = False) -> Move:
        """Collective. A new move, whose run(b, a) combines each cell of b into its cell of a.

        With `halo_only` it leaves out the target's copy of this rank's whole source tile.
        """
        owner = _Owner("move", self._open().network)
        c.call("move_reverse", self._open().pointer, c.REDUCTIONS.get(reduction, -1),
               int(halo_only), ctypes.byref(owner.pointer))
        move = Move.__new__(Move)
        move._own(owner, self._forms[::-1])
        return move

    def reduce_back(self, b: Tiles, a: Tiles, reduction: str, halo_only: bool = False) -> None:
        """Runs that reverse, which the first call makes and the move then keeps."""
        if (reduction, halo_only) not in self._reverses:
            self._reverses[reduction, halo_only] = self.reverse(reduction, halo_only)
        self._reverses[reduction, halo_only].run(b, a)

    def add_back(self, b: Tiles, a: Tiles, halo_only: bool = False) -> None:
        """Adds each cell of b to the cell of a that it came from."""
        self.reduce_back(b, a, "sum", halo_only)

    def shared_source(self, array: int = 0) -> Tile:
        """Collective. A zeroed tile like `a`, which ranks on one node read from each other."""
        return self._shared(array, 0)

    def shared_target(self, array: int = 0) -> Tile:
        """The same for `b`, where the source is a view of the target."""
        return self._shared(array, 1)

    def _shared(self, array: int, end: int) -> Tile:
        first = ctypes.c_void_p()
        c.call("move_shared_tile", self._open().pointer, array, end, ctypes.byref(first))
        dtype, shape, strides = self._forms[end][array]
        reaches = [(n - 1) * stride for n, stride in zip(shape, strides) if 0 not in shape]
        low = sum(reach for reach in reaches if reach < 0)
        size = 0 if 0 in shape else sum(map(abs, reaches)) + dtype.itemsize
        memory = (ctypes.c_char * size).from_address((first.value or 0) + low)
        # The memory is the move's, so the move lasts as long as any view of it.
        weakref.finalize(memory, lambda _: None, self._owner)
        return np.ndarray(shape, dtype, memory, -low, strides if size else None)

    def close(self) -> None:
        """Finishes a run in flight and frees the move, but for shared tiles that are in use."""
        if self._owner:
            self.wait()
        self._reverses.clear()
        self._owner = None

    def __enter__(self) -> Move:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()
