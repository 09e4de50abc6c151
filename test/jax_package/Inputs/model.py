"""A small training step on two devices, with every kind of argument."""
import contextlib
import functools
import io
import unittest

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental import io_callback

import redist.jax

jax.config.update("jax_num_cpu_devices", 2)
MESH = jax.sharding.Mesh(np.array(jax.devices()), ("x",))
ROWS = jax.NamedSharding(MESH, jax.P("x"))


@functools.partial(jax.jit, static_argnames="power", donate_argnames="weights")
def step(weights, unused, power, batch, key, *, rate):
    def loss(w):
        rows = jax.lax.with_sharding_constraint(batch, ROWS).astype("f4")
        return jnp.mean((rows @ jax.lax.with_sharding_constraint(w["matrix"], ROWS) + w["bias"][0])
                        ** power)

    value, gradient = jax.value_and_grad(loss)(weights)
    weights = jax.tree.map(lambda w, g: w - rate * g, weights, gradient)
    return weights, {"loss": value, "key": jax.random.split(key)[0], "half": batch * 2}


def check_callbacks(on_rank_0, **options):
    """Prints and callbacks are made in order, and what a callback raises reaches the caller."""
    def root(x):
        if x.min() < 0:
            raise ArithmeticError("negative")
        return np.sqrt(x), np.bool_(True)

    def function(x):
        jax.debug.print("{}", x.astype(jnp.bfloat16).sum())
        for k in range(2):
            io_callback(print, None, x[3 - k], ordered=True)
        return jax.pure_callback(root, (x, jax.ShapeDtypeStruct((), bool)), x)

    x = np.arange(4, dtype="f4")**2
    with redist.jax.compile(jax.jit(function, in_shardings=ROWS), x, **options) as program:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            assert_same(program(x), (np.sqrt(x), np.bool_(True)))
            with unittest.TestCase().assertRaises(ArithmeticError if on_rank_0
                                                  else redist.jax.RunError):
                program(-x)
    assert printed.getvalue().startswith("14\n9.0\n4.0\n-14\n") == on_rank_0, printed.getvalue()


def arguments():
    random = np.random.default_rng(0)
    weights = {"matrix": random.normal(size=(6, 3)).astype("f4"), "bias": [np.ones(3, "f4")]}
    batch = random.normal(size=(8, 6)).astype(jnp.bfloat16)
    return weights, np.zeros(5), 2, batch, jax.random.key(1)


def assert_same(found, expected):
    assert jax.tree.structure(found) == jax.tree.structure(expected)
    for a, b in zip(jax.tree.leaves(found), jax.tree.leaves(expected)):
        assert a.dtype == b.dtype, (a.dtype, b.dtype)
        if jax.dtypes.issubdtype(b.dtype, jax.dtypes.prng_key):
            assert a == b
        else:
            np.testing.assert_allclose(np.asarray(a, "f8"), np.asarray(b, "f8"), rtol=1e-4)
