"""What JAX makes of a function: its IR, and how its pytrees map to the IR's arguments."""
from __future__ import annotations

from typing import Any, Sequence

import jax
import numpy as np
import numpy.typing as npt

from redist.jax.callbacks import Callbacks

Array = npt.NDArray[Any]


def generic_form(module: Any) -> str:
    return str(module.operation.get_asm(print_generic_op_form=True, enable_debug_info=True))


def is_key(leaf: Any) -> bool:
    return hasattr(leaf, "dtype") and bool(jax.dtypes.issubdtype(leaf.dtype, jax.dtypes.prng_key))


def stored_as(leaf: Any) -> Any:
    """The shape and type of the array that holds the leaf."""
    described = jax.ShapeDtypeStruct(leaf.shape, leaf.dtype)
    return jax.eval_shape(jax.random.key_data, described) if is_key(leaf) else described


class Trace:
    """`arguments` and `results` describe the arrays of the IR's main function, in order."""

    def __init__(self, name: str, jitted: Any, arguments: Sequence[Any],
                 keywords: dict[str, Any]) -> None:
        lowered = jitted.trace(*arguments, **keywords).lower(lowering_platforms=("cpu",))
        # JAX has no public way to these two.
        self._static = jitted._jit_info
        self._kept = sorted(lowered._lowering.compile_args["kept_var_idx"])

        self.name = name
        self.callbacks = Callbacks(lowered)
        self.text = generic_form(lowered.compiler_ir())
        self._constants = self._separate(arguments, keywords)[1]
        self._in_tree, self._out_tree = lowered.in_tree, lowered.out_tree
        self._leaves = jax.tree.leaves_with_path(lowered.args_info)
        self._outputs = jax.tree.leaves(lowered.out_info)
        self.arguments = [stored_as(self._leaves[k][1]) for k in self._kept]
        self.results = [stored_as(leaf) for leaf in self._outputs]

    def _static_numbers(self, count: int) -> list[int]:
        return sorted({k % count for k in self._static.static_argnums if -count <= k < count})

    def _separate(self, arguments: Sequence[Any], keywords: dict[str, Any]) -> tuple[Any, Any]:
        """The arguments that are arrays, and those that are static."""
        numbers, names = self._static_numbers(len(arguments)), self._static.static_argnames
        return ((tuple(value for k, value in enumerate(arguments) if k not in numbers),
                 {name: value for name, value in keywords.items() if name not in names}),
                ([arguments[k] for k in numbers],
                 {name: value for name, value in keywords.items() if name in names}))

    def flatten(self, arguments: Sequence[Any], keywords: dict[str, Any]) -> list[Any]:
        """The leaves that the function uses."""
        arrays, constants = self._separate(arguments, keywords)
        leaves, tree = jax.tree.flatten(arrays)
        if constants != self._constants:
            raise ValueError(f"{self.name} was compiled for the static arguments "
                             f"{self._constants}, not for {constants}")
        if tree != self._in_tree:
            raise TypeError(f"{self.name} was compiled for arguments like {self._in_tree}, "
                            f"not for {tree}")
        return [leaves[k] for k in self._kept]

    def replace(self, arguments: Sequence[Any], keywords: dict[str, Any],
                used: Sequence[Array]) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """The same arguments, with other values for the leaves that `flatten` gives."""
        arrays = self._separate(arguments, keywords)[0]
        leaves = jax.tree.leaves(arrays)
        for k, value in zip(self._kept, used):
            leaves[k] = value
        positional, named = jax.tree.unflatten(self._in_tree, leaves)
        merged = list(positional)
        for k in self._static_numbers(len(arguments)):
            merged.insert(k, arguments[k])
        return tuple(merged), {**keywords, **named}

    def argument_name(self, index: int) -> str:
        path = self._leaves[self._kept[index]][0]
        return f"{'kwargs' if path[0].idx else 'args'}{jax.tree_util.keystr(path[1:])}"

    def whole_argument(self, index: int, leaf: Any) -> Array:
        """Converts a leaf as a jitted function would."""
        wanted = self.arguments[index]
        if isinstance(leaf, (bool, int, float, complex)) and np.can_cast(
                type(leaf), wanted.dtype, "same_kind"):
            leaf = np.asarray(leaf, wanted.dtype)
        array = np.asarray(jax.random.key_data(leaf) if is_key(leaf) else leaf)
        dtype = jax.dtypes.canonicalize_dtype(array.dtype)
        if (dtype, array.shape) != (wanted.dtype, wanted.shape):
            raise TypeError(f"{self.argument_name(index)} must be {wanted.dtype}"
                            f"{list(wanted.shape)}, not {array.dtype}{list(array.shape)}")
        return np.asarray(array, wanted.dtype, order="C")

    def result_leaves(self, results: Any) -> list[Any]:
        return list(self._out_tree.flatten_up_to(results))

    def result_tree(self, arrays: Sequence[Any]) -> Any:
        return jax.tree.unflatten(self._out_tree, arrays)

    def whole_results(self, arrays: Sequence[Array]) -> Any:
        return self.result_tree([
            jax.random.wrap_key_data(array, dtype=leaf.dtype) if is_key(leaf) else array
            for array, leaf in zip(arrays, self._outputs)])
