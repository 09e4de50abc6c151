"""vectors.py MESH ROWS COLUMNS: kernels that are rearranged to vectorise, against JAX."""
import sys

import jax.numpy as jnp
import numpy as np
from jax import lax

from jax_cases import Case, check

mesh, rows, split = sys.argv[1], sys.argv[2], ", ".join(sys.argv[2:4])
rng = np.random.default_rng(0)


def small(*shape):
    return rng.integers(-3, 4, shape).astype("f4")


def tied(*shape):
    """Every extreme occurs often, and some rows have several NaNs or only infinities."""
    x = small(*shape)
    x[::3][rng.random(x[::3].shape) < 0.1] = np.nan
    x[1] = -np.inf
    return x


def last_largest(x):
    """Its initial value ties with the largest cells, and has a position beyond theirs."""
    def later(kept, new):
        takes = new[0] >= kept[0]
        return jnp.where(takes, new[0], kept[0]), jnp.where(takes, new[1], kept[1])
    return lax.reduce((x, lax.broadcasted_iota("i4", x.shape, 1)), (np.float32(3), np.int32(999)),
                      later, (1,))[1]


def corners(u):
    padded = jnp.pad(jnp.roll(u, 2, 0), ((0, 0), (1, 0)))[:, :-1]
    return padded + sum((i + 2 * j) * jnp.roll(u, (i, j), (0, 1)) for i in (-1, 2) for j in (1, -3))


def layers(a, b):
    stack = jnp.stack([a, b, a + b], -1).transpose(2, 0, 1)
    return stack[2] * stack[0] - stack[1]


def windows(x):
    return [lax.reduce_window(x, start, op, size, (1, 1), "SAME") for start, op, size in
            [(np.float32(0), lax.add, (3, 5)), (np.float32(0), lax.add, (2, 40)),
             (-np.inf, lax.max, (3, 3))]]


def transposed(x, k):
    """The phases of the rows have three different sets of taps."""
    return lax.conv_general_dilated(x[None], k, (1, 1), ((2, 3), (2, 1)), lhs_dilation=(4, 2),
                                    dimension_numbers=("NHWC", "HWIO", "NHWC"))[0] + 0.5


def stream(x, w):
    return x.T @ jnp.clip(x @ w, -1, 1), x - x.max(1, keepdims=True)


def short_rows(x, t):
    shifted = x - x.max(-1, keepdims=True)
    return (jnp.exp2(shifted), (x[:, :, None] + t).min(1), (x > 2).any(-1),
            jnp.exp2(shifted[:, None] + t).sum(-1))


def particles(x, v, t):
    """Short rows that a loop carries, with pieces along the short and the long dimension."""
    def step(state, _):
        x, v, t = state
        v = (jnp.cross(x, v) + jnp.stack([x[:, 2], v[:, 0], t[:, 0, 1]], 1)) % 5
        t = (t + x[:, :, None] * v[:, None]).at[:, :2, 1:].set(t[:, 1:, :2] + 1) % 3
        x = (x + v - t.max(1)) % 7
        return (x, v, t), (x, v.sum())
    state, (path, sums) = lax.scan(step, (x, v, t), None, length=3)
    return (*state, path, sums)


def framed(u):
    """The frame's two rows are short in both of their last dimensions."""
    def step(_, u):
        return jnp.concatenate([u[:, -2:] * u[:, :2] % 5, u[:, :-2] + 1], 1) * u % 7
    return lax.fori_loop(0, 3, step, u)


def features(x, w):
    """Its pieces exist a strip at a time."""
    wide = jnp.concatenate([x, x * x, jnp.tile(x[:, :1], (1, 40))], 1)
    return (wide @ w).max(1), jnp.concatenate([wide.min(1, keepdims=True), x[:, :1]], 1)


def places(bound, *shape):
    return rng.integers(-bound, bound, shape, "i4")


field = (23, 301)
CASES = [Case(f"argmax of {shape}", lambda x: (x.argmax(1), x.argmin(1)), [tied(*shape)], [split],
              [rows] * 2) for shape in [(200, 5), (203, 11), (7, 37), (7, 64), (7, 1031)]]
CASES += [Case(f"rows of {n}", short_rows, [small(203, n), small(n, n)], [rows, ""], [rows] * 4,
               tolerance=1e-6)
          for n in (3, 7)]
CASES += [
    Case("argmax of all", jnp.argmax, [small(9, 700)], [split], [""]),
    Case("last wins", last_largest, [small(7, 90)], [rows], [rows]),
    Case("corners", corners, [small(*field) + 5], [split], [split]),
    Case("layers", layers, [small(*field) + 5, small(*field)], [split] * 2, [split]),
    Case("lookups", lambda x, i, j: x[i, j], [small(9, 11), places(9, *field), places(11, *field)],
         ["", split, split], [split]),
    Case("windows", windows, [small(*field) + 5], [split], [split] * 3),
    Case("transposed", transposed, [small(13, 9, 8), small(5, 3, 8, 16)], [split, ""], [split]),
    Case("particles", particles, [small(403, 3), small(403, 3), small(403, 3, 3)], [rows] * 3,
         [rows] * 3 + [f", {rows}", ""]),
    Case("framed", framed, [small(403, 70, 3)], [rows], [rows]),
    Case("features", features, [small(40001, 5), small(50, 8)], [rows, ""], [rows] * 2),
    Case("a stream", stream, [small(40001, 100), small(100)], [rows, ""], ["", rows]),
]
check(CASES, mesh)
print("all agree")
