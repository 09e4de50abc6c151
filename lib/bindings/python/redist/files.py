"""Tiles to and from NumPy's .npy files, by MPI-IO. Every function is collective."""
from __future__ import annotations

import ctypes
import os
from typing import Any, Union

from . import _library as c
from ._sides import MISTAKES, Side, Tile, describe_array, describe_side

Path = Union[str, "os.PathLike[str]"]


def _transfer(name: str, comm: Any, path: Path, side: Side, tile: Tile) -> None:
    try:
        arguments = (ctypes.byref(describe_side(side)), ctypes.byref(describe_array(tile, tile)),
                     ctypes.c_void_p(tile.ctypes.data))
        if name == "npy_read" and not tile.flags.writeable:
            raise ValueError("the tile is read-only")
    except MISTAKES as mistake:
        try:  # The other ranks are in the call, and must fail too.
            c.call(name, c.handle(comm), os.fsencode(path), None, None, None)
        except c.Error as error:
            raise error from mistake
    c.call(name, c.handle(comm), os.fsencode(path), *arguments)


def load(comm: Any, path: Path, side: Side, tile: Tile) -> None:
    """Fills this rank's tile of the side from a file of the whole array."""
    _transfer("npy_read", comm, path, side, tile)


def save(comm: Any, path: Path, side: Side, tile: Tile) -> None:
    """Writes the whole array, of which this rank has that tile."""
    _transfer("npy_write", comm, path, side, tile)


def shape_of(comm: Any, path: Path) -> tuple[int, ...]:
    """The shape of the array in a file."""
    count, shape = ctypes.c_int(), (ctypes.c_int64 * c.MAX_DIMS)()
    c.call("npy_shape", c.handle(comm), os.fsencode(path), ctypes.byref(count), shape)
    return tuple(shape[:count.value])
