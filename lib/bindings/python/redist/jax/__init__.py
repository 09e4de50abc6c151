"""Compiles a jitted JAX function with redist, and runs it under MPI."""
from redist.jax.program import Program, compile
from redist.jax.tools import CompileError, CompileWarning, RunError

__all__ = ["CompileError", "CompileWarning", "Program", "RunError", "compile"]
