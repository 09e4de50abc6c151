"""interiors.py MESH ROWS COLUMNS: stencils that start before their halos arrive, against JAX."""
import subprocess
import sys

import jax.numpy as jnp
import numpy as np
from jax import lax

from jax_cases import Case, check, program_text

mesh, split = sys.argv[1], ", ".join(sys.argv[2:4])
rng = np.random.default_rng(0)


def small(*shape):
    return rng.integers(-3, 4, shape).astype("f4")


def sweeps(step):
    return lambda *fields: lax.fori_loop(0, 3, lambda _, state: step(*state), fields)


def lopsided(u):
    p = jnp.pad(u, ((2, 1), (1, 3)))
    return (p[:-3, 1:-3] - p[3:, 4:] + p[2:-1, :-4] + u,)


def waves(u, before):
    return jnp.roll(u, 1, 1) + jnp.roll(u, -2, 0) - before, u


def coupled(u, v):
    w = jnp.roll(u, 1, 0) - jnp.roll(v, -1, 0) + jnp.roll(u, 1, 1) + jnp.roll(v, -1, 1)
    return w, v + w


def blurred(strides, padding):
    return lambda x, k: lax.conv_general_dilated(x[None], k, strides, padding, rhs_dilation=(2, 1),
                                                 dimension_numbers=("NHWC", "HWIO", "NHWC"))[0]


def once(u):
    return u[2:, 1:-1] - u[:-2, 2:] + u[1:-1, :-2]


flat, field = (7, 90001), (401, 803)
image = [small(61, 50, 16), small(3, 5, 16, 16)]
CASES = [
    Case("zero edges", sweeps(lopsided), [small(*field)], [split], [split]),
    Case("no interior", sweeps(lopsided), [small(*flat)], [split], [split]),
    Case("in place", sweeps(waves), [small(*field), small(*field)], [split] * 2,
         [split] * 2),
    Case("two fields", sweeps(coupled), [small(*field), small(*field)], [split] * 2, [split] * 2),
    Case("an argument", once, [small(*field)], [split], [split]),
    Case("convolution", blurred((1, 1), "VALID"), image, [split, ""], [split]),
    Case("strides", blurred((2, 3), "SAME"), image, [split, ""], [split]),
]

check(CASES, mesh)
for case in CASES:
    scheduled = subprocess.run(["redist-opt", "--redist-pipeline", "--redist-schedule"], text=True,
                               input=program_text([case], mesh), stdout=subprocess.PIPE,
                               check=True).stdout
    print(f"{case.name}: interiors {scheduled.count('redist.interior')},",
          f"started {scheduled.count('redist.channel')}")
