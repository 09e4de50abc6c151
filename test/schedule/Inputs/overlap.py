"""overlap.py MESH SPLIT ROWS: steps that travel during work, against JAX. Sums are exact."""
import collections
import re
import subprocess
import sys

import jax.numpy as jnp
import numpy as np
from jax import lax

from jax_cases import Case, check, program_text

mesh, x, n = sys.argv[1], sys.argv[2], int(sys.argv[3])
rng = np.random.default_rng(n)
columns = ", " + x


def small(*shape):
    return rng.integers(-3, 4, shape).astype("f4")


def layers(a, *weights):
    for w in weights:
        a = jnp.clip(a @ (2 * w), -2, 2)
    return a


def scanned(a, stack, second):
    def layer(a, weights):
        return layers(a, *weights), jnp.sum(a)
    return lax.scan(layer, a, (stack, second), reverse=True)


def gradients(a, b, c):
    return a.T @ b, b.T @ c, c.T @ a


wide, long = 1 + 40000 // n, 4 * max(n, 200)
field = (small(n, 16, wide) + 1j * small(n, 16, wide)).astype("c8")
CASES = [
    Case("rows arrive", jnp.matmul, [small(n, wide), small(wide, 4 * long)], [x, columns],
         [columns]),
    Case("terms arrive", layers, [small(4 * long, 160), *(small(160, 160) for _ in range(3))],
         [x] * 4, [x]),
    Case("weights come ahead", scanned, [small(4 * long, 160), *small(2, 3, 160, 160)],
         [x, columns, columns], [x, ""]),
    Case("shares leave", jnp.matmul, [small(n, long), small(long, wide)], [columns, x], [x]),
    Case("sums leave", gradients, [small(long, n), small(long, wide), small(long, 333)], [x] * 3,
         [""] * 3),
    Case("planes leave", jnp.fft.fftn, [field], [x], [columns], 1e-5),
    Case("real planes leave", jnp.fft.rfftn, [field.real], [x], [columns], 1e-5),
]

check(CASES, mesh)
scheduled = subprocess.run(["redist-opt", "--redist-pipeline", "--redist-schedule"], text=True,
                           input=program_text(CASES, mesh), stdout=subprocess.PIPE,
                           check=True).stdout
counts = collections.Counter(re.findall(r"redist\.(channel|arriving|leaving|ahead)", scheduled))
print(*(f"{kind} {counts[kind]}" for kind in ("channel", "arriving", "leaving", "ahead")))
