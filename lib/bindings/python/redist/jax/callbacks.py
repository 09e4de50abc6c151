"""The Python functions that a program calls back, such as that of jax.debug.print."""
from __future__ import annotations

from typing import Any, Sequence

import jax.numpy as jnp
import numpy as np
from jax.interpreters import mlir


def dtype_of(element: Any) -> Any:
    known = (kind.dtype for kind in vars(jnp).values() if isinstance(kind, type(jnp.float32)))
    return next(dtype for dtype in known if mlir.dtype_to_ir_type(dtype) == element)


class Callbacks:
    """They take and give the bytes of arrays, and keep an exception until the program has ended."""

    def __init__(self, lowered: Any) -> None:
        # JAX has no public way to them.
        self._functions = lowered._lowering.compile_args["host_callbacks"]
        self._operands: dict[int, list[Any]] = {}  # Shapes and types, and None for a token.
        self._error: BaseException | None = None
        if self._functions:
            with lowered.compiler_ir().context:
                lowered.compiler_ir().operation.walk(self._note)

    def _note(self, op: Any) -> Any:
        if (op.name == "stablehlo.custom_call"
                and op.attributes["call_target_name"].value.endswith("_python_cpu_callback")):
            self._operands[op.attributes["mhlo.backend_config"]["index"].value] = [
                (value.type.shape, dtype_of(value.type.element_type))
                if isinstance(value.type, mlir.ir.RankedTensorType) else None
                for value in op.operands]
        return mlir.ir.WalkResult.ADVANCE

    def call(self, index: int, data: bytes) -> Sequence[bytes] | None:
        """`data` has one argument after another. Gives each result, or None after an exception."""
        arguments: list[Any] = []
        offset = 0
        for operand in self._operands[index]:
            if operand:
                shape, dtype = operand
                arguments.append(np.ndarray(shape, dtype, data, offset).copy())
                offset += arguments[-1].nbytes
            else:
                arguments.append(None)
        try:
            results = None if self._error else self._functions[index](*arguments)
        except BaseException as error:
            self._error, results = error, None
        return results if results is None else [
            np.asarray(result).tobytes() for result in results if result is not None]

    def raise_error(self) -> None:
        """Raises what a callback has raised since the last time."""
        error, self._error = self._error, None
        if error:
            raise error
