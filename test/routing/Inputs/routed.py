"""routed.py MESH SPLIT SIZE [PIPELINE]: sorts, lookups, scatters and searches against JAX."""
import collections
import sys

import jax.numpy as jnp
import numpy as np
from jax import lax

from jax_cases import Case, check

mesh, x, n, pipeline = sys.argv[1], sys.argv[2], int(sys.argv[3]), " ".join(sys.argv[4:])
rng = np.random.default_rng(n)
m = 2 * n + 3


def floats(*shape):
    """With ties, both zeros, infinities and NaN."""
    values = rng.standard_normal(shape).astype("f4")
    odd = rng.choice(np.array([0.0, -0.0, np.nan, np.inf, -np.inf, 1, 1], "f4"), shape)
    return np.where(rng.random(shape) < 0.3, odd, values)


def whole_numbers(*shape, below=100):
    return rng.integers(0, below, shape, "i4")


def keys_and_payload(a, b, c):
    return lax.sort((a, b, c), num_keys=2)


SORTS = [
    Case("floats", jnp.sort, [floats(n)], [x], [x]),
    Case("places", jnp.argsort, [floats(n)], [x], [x]),
    Case("equal keys", jnp.argsort, [np.ones(n, "i2")], [x], [x]),
    Case("descending", lambda v: jnp.argsort(v, descending=True), [np.arange(n) // 3], [x], [x]),
    Case("two keys", keys_and_payload,
         [whole_numbers(n, below=4).astype("u1"), floats(n).astype("f8"), whole_numbers(n)],
         [x] * 3, [x] * 3),
    Case("complex", jnp.sort, [(whole_numbers(n, below=5) + 1j * whole_numbers(n)).astype("c8")],
         [x], [x]),
    Case("rows", lambda v: jnp.sort(v, 1), [floats(3, n)], [", " + x], [", " + x]),
    Case("columns", lambda v: jnp.sort(v, 0), [floats(n, 3)], [x], [x]),
    Case("by another", lambda k, v: v[jnp.argsort(k)], [whole_numbers(n), floats(n)], [x, x], [x]),
    Case("unique", lambda v: jnp.unique(v, size=8, return_counts=True), [whole_numbers(n, below=6)],
         [x], ["", ""])]

LOOKUPS = [
    Case("cells", lambda t, i: t[i], [floats(n), whole_numbers(m, below=n)], [x, x], [x]),
    Case("one owner", lambda t, i: t[i], [floats(n), np.full(m, n - 1)], [x, x], [x]),
    Case("out of range", lambda t, i: t.at[i].get(mode="fill", fill_value=7),
         [floats(n, 3), whole_numbers(m, below=4 * n) - 2 * n], [x, x], [x]),
    Case("cyclic", lambda t, i: t[i] * 2, [whole_numbers(n, 2), whole_numbers(m, 2, below=n)],
         [x + " cyclic(3)", x], [x]),
    Case("pairs", lambda t, i, j: t[i, j],
         [floats(5, n), whole_numbers(m, below=5), whole_numbers(m, below=n)],
         [", " + x, x, x], [x]),
    Case("along", lambda t, i: jnp.take_along_axis(t, i, 1),
         [floats(3, n), whole_numbers(3, m, below=n)], [", " + x] * 2, [", " + x]),
    Case("twice", lambda t, i: t[i[i]], [floats(n), whole_numbers(n, below=n)], [x, x], [x])]

UPDATES = [
    Case("sums", lambda t, i, v: t.at[i].add(v),
         [whole_numbers(n, 3), whole_numbers(m, below=n + 2), whole_numbers(m, 3)], [x] * 3, [x]),
    Case("one owner", lambda t, i, v: t.at[i].max(v),
         [whole_numbers(n), np.zeros(m, "i4"), whole_numbers(m, below=1000)], [x] * 3, [x]),
    Case("the last stays", lambda t, i, v: t.at[i].set(v),
         [floats(n), whole_numbers(m, below=n), floats(m)], [x] * 3, [x]),
    Case("float sums", lambda t, i, v: t.at[i].add(v),
         [rng.random(n, "f4"), whole_numbers(m, below=3) * (n // 3), rng.random(m, "f4")], [x] * 3,
         [x], tolerance=0 if "reproducible" in pipeline else 1e-3)]

SEARCHES = [
    Case(f"{side}, {name}", lambda t, q, side=side: jnp.searchsorted(t, q, side),
         [table, floats(m)], [x, x], [x])
    for side, name, table in [("left", "sorted", np.sort(floats(n))),
                              ("right", "unsorted", floats(n))]]

steps = check(SORTS + LOOKUPS + UPDATES + SEARCHES, mesh, pipeline)["steps"]
counts = collections.Counter(step["op"] for step in steps if step["cost"])
print(*(f"{kind} {counts['routed_' + kind]}" for kind in ("sort", "lookup", "update", "search")))
