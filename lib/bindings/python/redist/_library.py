"""redist/move.h, spelled for ctypes."""
from __future__ import annotations

import ctypes
import functools
import os
from ctypes import POINTER, c_bool, c_char, c_char_p, c_int, c_int64, c_void_p
from typing import Any

MAX_DIMS = 32
INVALID = 1
REDUCTIONS = {"sum": 0, "prod": 1, "min": 2, "max": 3, "and": 4, "or": 5, "xor": 6,
              "umin": 7, "umax": 8, "minnum": 9, "maxnum": 10}

Numbers = POINTER(c_int64)


class Error(RuntimeError):
    """A call has failed. `status` is its redist_status."""

    def __init__(self, message: str, status: int = INVALID) -> None:
        super().__init__(message)
        self.status = status


class Fault(ctypes.Structure):
    _fields_ = [("status", c_int), ("offset", c_int64), ("message", c_char * 512)]

    def exception(self) -> Error:
        return Error(self.message.decode(errors="replace"), self.status)


class Indices(ctypes.Structure):
    _fields_ = [("count", c_int64), ("first", c_int64), ("step", c_int64), ("list", Numbers),
                ("runs", c_void_p), ("periodic", c_bool)]


class Side(ctypes.Structure):
    _fields_ = [("notation", c_char_p), ("layout", c_void_p), ("dim_count", c_int),
                ("shape", Numbers), ("indices", POINTER(Indices)), ("base", c_int64),
                ("column_major", c_bool)]


class Storage(ctypes.Structure):
    _fields_ = [("strides", Numbers), ("extents", Numbers), ("dim_count", c_int)]


class Array(ctypes.Structure):
    _fields_ = [("element", c_char_p), ("element_size", c_int64), ("source", Storage),
                ("target", Storage)]


class Options(ctypes.Structure):
    _fields_ = [("network", c_void_p), ("failure", c_char_p), ("reserved", c_int64 * 4)]


@functools.lru_cache(maxsize=None)
def library() -> ctypes.CDLL:
    """The one that REDIST_MPI_LIBRARY names, the one installed with the package, or the system's.
    """
    name = "libredist-mpi.so.0"
    beside = os.path.abspath(os.path.join(__file__, "..", "..", "..", name))
    return ctypes.CDLL(os.environ.get("REDIST_MPI_LIBRARY")
                       or (beside if os.path.exists(beside) else name))


def call(name: str, *arguments: Any) -> None:
    """Calls redist_<name>, whose last argument is its error. The others are ctypes values."""
    fault = Fault()
    if getattr(library(), "redist_" + name)(*arguments, ctypes.byref(fault)):
        raise fault.exception()


def handle(comm: Any) -> c_int | c_void_p:
    """An mpi4py communicator as an MPI_Comm: an int in MPICH, and a pointer in Open MPI."""
    from mpi4py import MPI
    value = MPI._handleof(comm)
    return c_int(value) if MPI._sizeof(MPI.Comm) == ctypes.sizeof(c_int) else c_void_p(value)


def numbers(values: Any) -> Any:
    return (c_int64 * len(values))(*values)
