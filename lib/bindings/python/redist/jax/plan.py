"""A program's shared library, called in this process on this rank's tiles."""
from __future__ import annotations

import ctypes
import pathlib
from typing import Any, Sequence

from redist.jax.callbacks import Callbacks
from redist.jax.tools import RunError
from redist.jax.trace import Array

MAX_DIMS = 32


class Tile(ctypes.Structure):
    _fields_ = [("dim_count", ctypes.c_int), ("count", ctypes.c_int64), ("bytes", ctypes.c_int64),
                *((name, ctypes.c_int64 * MAX_DIMS) for name in ("shape", "extents", "offsets"))]


class HostArray(ctypes.Structure):
    _fields_ = [("data", ctypes.c_void_p), ("element", ctypes.c_char_p), ("bytes", ctypes.c_int64),
                ("dim_count", ctypes.c_int), ("shape", ctypes.c_void_p)]


CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int64,
                            *(ctypes.c_int, ctypes.POINTER(HostArray)) * 2)


def as_c_function(callbacks: Callbacks) -> Any:
    def call(user: Any, index: int, count: int, arguments: Any, _: int, results: Any) -> int:
        given = callbacks.call(index, b"".join(
            (ctypes.c_char * array.bytes).from_address(array.data)
            for array in arguments[:count] if array.bytes))
        for k, data in enumerate(given or ()):
            ctypes.memmove(results[k].data, data, len(data))
        return given is None
    return CALLBACK(call)


def pointers(arrays: Sequence[Array]) -> Any:
    return (ctypes.c_void_p * len(arrays))(*(array.ctypes.data if array.size else None
                                             for array in arrays))


class Plan:
    """Making, running and closing it are collective over the communicator."""

    def __init__(self, library: pathlib.Path, report: dict[str, Any], comm: Any,
                 callbacks: Callbacks) -> None:
        from mpi4py import MPI
        self._library, self._prefix = ctypes.CDLL(str(library)), report["name"]
        self._handle, self._rank = ctypes.c_void_p(), comm.rank
        # MPI_Comm is a pointer in Open MPI and an int in MPICH.
        kind = ctypes.c_int if MPI._sizeof(comm) == ctypes.sizeof(ctypes.c_int) else ctypes.c_void_p
        self._call("create_from_sizes", kind.from_address(MPI._addressof(comm)), None,
                   ctypes.byref(self._handle))
        self._callbacks, self._c_function = callbacks, as_c_function(callbacks)
        self._call("set_callback", self._handle, self._c_function, None)
        self.argument_shapes = [self._shape("arg", k) for k in range(len(report["arguments"]))]
        self.result_shapes = [self._shape("result", k) for k in range(len(report["results"]))]

    def _call(self, name: str, *arguments: Any) -> None:
        status = self._library[f"{self._prefix}_{name}"](*arguments)
        if status:
            describe = self._library[f"{self._prefix}_error_string"]
            describe.restype = ctypes.c_char_p
            raise RunError(describe(status).decode())

    def _shape(self, side: str, index: int) -> tuple[int, ...]:
        tile = Tile()
        self._call(f"{side}_tile", self._handle, index, self._rank, ctypes.byref(tile))
        return tuple(tile.extents[:tile.dim_count])

    def run(self, arguments: Sequence[Array], results: Sequence[Array]) -> None:
        try:
            self._call("run_tiles", self._handle, pointers(arguments), pointers(results))
        finally:
            self._callbacks.raise_error()

    def close(self) -> None:
        self._library[f"{self._prefix}_destroy"](self._handle)
        self._handle = ctypes.c_void_p()
