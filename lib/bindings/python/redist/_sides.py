"""Sides and NumPy tiles as the library's descriptions."""
from __future__ import annotations

import ctypes
import operator
from typing import Any, Optional, Sequence, Union

import numpy as np
import numpy.typing as npt

from . import _library as c

Tile = npt.NDArray[Any]


class Part:
    """This rank's own indices of an array of that shape.

    `indices` has a range or a list for each dimension, in the tile's order, or is None on a rank
    that holds nothing. Along the dimensions that are `periodic`, an index beyond an end wraps.
    """

    def __init__(self, shape: Sequence[int], indices: Optional[Sequence[Any]],
                 periodic: Union[bool, Sequence[bool]] = False) -> None:
        self.shape, self.indices, self.periodic = shape, indices, periodic


Side = Union[str, Part]

# What a caller's mistake in a description raises.
MISTAKES = (TypeError, ValueError, OverflowError)


def _exactly(values: Any) -> Any:
    """ctypes would drop the high bits of a number without a word."""
    return c.numbers(np.array([operator.index(value) for value in values], np.int64).tolist())


def _describe_indices(given: Any, periodic: bool) -> c.Indices:
    if isinstance(given, range):
        count, first, step = _exactly([len(given), given.start, given.step])
        return c.Indices(count, first, step, periodic=periodic)
    listed = np.asarray(given)
    if listed.ndim != 1 or (listed.size and listed.dtype.kind not in "iu"):
        raise TypeError("the indices of a dimension must be a range or a list of integers")
    if listed.dtype == np.uint64:
        listed = np.minimum(listed, np.uint64(np.iinfo(np.int64).max))
    return c.Indices(listed.size, list=np.ctypeslib.as_ctypes(np.array(listed, np.int64)),
                     periodic=periodic)


def describe_side(side: Side) -> c.Side:
    if isinstance(side, str) and "\0" not in side:
        return c.Side(notation=side.encode())
    if not isinstance(side, Part):
        raise TypeError(f"a side is a layout or a redist.Part, not {side!r:.80}")
    described = c.Side(dim_count=len(side.shape), shape=_exactly(side.shape))
    if side.indices is not None:
        if len(side.indices) != len(side.shape):
            raise ValueError(f"a part has indices for {len(side.indices)} of its "
                             f"{len(side.shape)} dimensions")
        periodic = np.broadcast_to(side.periodic, len(side.shape)).tolist()
        described.indices = (c.Indices * len(side.shape))(
            *map(_describe_indices, side.indices, periodic))
    return described


_KINDS = {"i": "i{}", "u": "ui{}", "f": "f{}"}


def _element(dtype: np.dtype[Any]) -> Optional[str]:
    """In the notation, if that can say it. Other elements are moved as bytes."""
    if dtype.names is not None:
        fields = [(name, _element(dtype[name].base), dtype[name].shape) for name in dtype.names]
        is_laid_out_as_in_c = dtype == np.dtype([(n, dtype[n]) for n in dtype.names], align=True)
        if not fields or not is_laid_out_as_in_c or not all(
                element and name.isascii() and name.isidentifier() and 0 not in shape
                for name, element, shape in fields):
            return None
        return "record{" + ", ".join(
            f"{name}: {element}" + "".join(f"[{extent}]" for extent in shape)
            for name, element, shape in fields) + "}"
    if not dtype.isnative or dtype.itemsize > (16 if dtype.kind == "c" else 8):
        return None
    if dtype.kind == "c":
        return f"complex<f{4 * dtype.itemsize}>"
    if dtype.kind in _KINDS:
        return _KINDS[dtype.kind].format(8 * dtype.itemsize)
    return {"bool": "i1", "bfloat16": "bf16"}.get(dtype.name)


def _describe_storage(tile: Tile) -> c.Storage:
    return c.Storage(c.numbers(tile.strides), c.numbers(tile.shape), tile.ndim)


def describe_array(source: Tile, target: Tile) -> c.Array:
    for tile in source, target:
        if not isinstance(tile, np.ndarray) or tile.dtype.hasobject:
            raise TypeError("a tile must be a NumPy array that holds no Python objects")
    if source.dtype != target.dtype:
        raise TypeError(f"the source holds {source.dtype}, and the target {target.dtype}")
    element = _element(source.dtype)
    return c.Array(element.encode() if element else None, source.dtype.itemsize,
                   _describe_storage(source), _describe_storage(target))


def tile_shape(comm: Any, side: Side) -> tuple[int, ...]:
    """The shape of this rank's tile, halo included."""
    count, extents = ctypes.c_int(), (ctypes.c_int64 * c.MAX_DIMS)()
    c.call("side_extents", c.handle(comm), ctypes.byref(describe_side(side)), ctypes.byref(count),
           extents)
    return tuple(extents[:count.value])


def indices(comm: Any, side: Side) -> list[npt.NDArray[np.int64]]:
    """For each dimension, the global index of each cell of this rank's tile; -1 beyond an edge."""
    lists = [np.empty(extent, np.int64) for extent in tile_shape(comm, side)]
    for dim, room in enumerate(lists):
        c.call("side_indices", c.handle(comm), ctypes.byref(describe_side(side)), dim,
               ctypes.c_void_p(room.ctypes.data))
    return lists
