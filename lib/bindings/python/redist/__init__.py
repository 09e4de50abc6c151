"""Distributed arrays: moves between layouts, and (in redist.jax) compiled JAX programs.

Importing the package loads neither MPI nor libredist-mpi; the first call that needs them does.
"""
from ._library import Error
from ._sides import Part, Side, indices, tile_shape
from .files import load, save, shape_of
from .move import Move, Network

__all__ = ["Error", "Move", "Network", "Part", "Side", "indices", "load", "save", "shape_of",
           "tile_shape"]
