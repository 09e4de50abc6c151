"""The whole programs of redist-bench, and XLA as their peer.

  xla_peer.py export DIRECTORY NAME   writes NAME.mlir, and each rank's tiles as NAME.TILE.RANK;
                                      prints the number of tiles, or 0 if JAX is not installed
  xla_peer.py serve DIRECTORY NAME    runs the program once for each line read, and answers it

The last tile is the result.
"""

import importlib.util
import os
import sys
from pathlib import Path
from typing import Any, Callable, NamedTuple, Optional

if importlib.util.find_spec("jax") is None:
    print(0)
    sys.exit()

# mpirun binds the rank that starts this script to one core, and XLA is to have them all.
os.sched_setaffinity(0, range(os.cpu_count() or 1))
os.environ["JAX_PLATFORMS"] = "cpu"
jax: Any = importlib.import_module("jax")
np: Any = importlib.import_module("numpy")
jnp = jax.numpy
jax.config.update("jax_num_cpu_devices", 2)

Array = Any


class Tensor(NamedTuple):
    shape: tuple[int, ...]
    split: Optional[int]  # The dimension that the two devices share out.
    scale: float = 1.0
    dtype: str = "float32"


def weights(rows: int, columns: int, split: int) -> Tensor:
    return Tensor((rows, columns), split, rows ** -0.5)


def mlp(x: Array, up: Array, down: Array) -> Array:
    return jax.nn.gelu(x @ up) @ down


def normalize(x: Array) -> Array:
    centred = x - x.mean(-1, keepdims=True)
    return centred * jax.lax.rsqrt((centred * centred).mean(-1, keepdims=True) + 1e-5)


def transformer(x: Array, wq: Array, wk: Array, wv: Array, wo: Array, up: Array,
                down: Array) -> Array:
    h = normalize(x)
    q, k, v = ((h @ w).reshape(*x.shape[:2], -1, 64) for w in (wq, wk, wv))
    scores = jax.nn.softmax(jnp.einsum("bshd,bthd->bhst", q, k) / 8)
    x = x + jnp.einsum("bhst,bthd->bshd", scores, v).reshape(x.shape) @ wo
    return x + mlp(normalize(x), up, down)


def jacobi(u: Array, f: Array) -> Array:
    def sweep(_: Array, u: Array) -> Array:
        p = jnp.pad(u, 1)
        return (p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:] + f) * 0.25
    return jax.lax.fori_loop(0, 40, sweep, u)


def gradient(x: Array, up: Array, down: Array) -> Array:
    return jax.grad(lambda w: jnp.mean((mlp(x, w, down) - x) ** 2))(up)


def attention(q: Array, k: Array, v: Array) -> Array:
    return jax.nn.softmax(q @ k.T / 8) @ v


def recurrence(xs: Array, w: Array) -> Array:
    def step(h: Array, x: Array) -> tuple[Array, Array]:
        h = jnp.tanh(0.5 * h @ w + x)
        return h, h
    return jax.lax.scan(step, xs[0], xs)[1]


def convolution(images: Array, first: Array, second: Array) -> Array:
    for kernel in (first, second):
        images = jax.nn.relu(jax.lax.conv_general_dilated(
            images, kernel, (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC")))
    return images.mean((1, 2))


def waves(u: Array) -> Array:
    def leap(_: Array, state: tuple[Array, Array]) -> tuple[Array, Array]:
        old, now = state
        around = sum(jnp.roll(now, way, axis) for way in (-1, 1) for axis in range(3))
        return now, 2 * now - old + 0.1 * (around - 6 * now)
    return jax.lax.fori_loop(0, 10, leap, (u, u))[1]


def nearest(queries: Array, points: Array) -> Array:
    return ((queries[:, None] - points) ** 2).sum(-1).min(1)


def walks(steps: Array) -> Array:
    return jnp.exp(0.01 * jnp.cumsum(steps, 1)).max(1)


def embedding(table: Array, picks: Array) -> Array:
    return table[(jnp.abs(picks) * 65536).astype("int32") % len(table)]


# The function, its arguments, and the dimension along which its result is split.
PROGRAMS: dict[str, tuple[Callable[..., Array], list[Tensor], Optional[int]]] = {
    "mlp": (mlp, [Tensor((1024, 1024), None), weights(1024, 4096, 1),
                  weights(4096, 1024, 0)], None),
    "transformer": (transformer,
                    [Tensor((4, 256, 768), None), *[weights(768, 768, 1)] * 3, weights(768, 768, 0),
                     weights(768, 3072, 1), weights(3072, 768, 0)], None),
    "gradient": (gradient, [Tensor((4096, 512), 0), Tensor((512, 1024), None, 512 ** -0.5),
                            Tensor((1024, 512), None, 1024 ** -0.5)], None),
    "attention": (attention, [Tensor((6144, 64), 0)] * 3, 0),
    "recurrence": (recurrence, [Tensor((400, 64, 128), 1), Tensor((128, 128), None, 0.09)], 1),
    "convolution": (convolution, [Tensor((32, 56, 56, 32), 0), Tensor((3, 3, 32, 64), None, 0.06),
                                  Tensor((3, 3, 64, 64), None, 0.04)], 0),
    "waves": (waves, [Tensor((192, 192, 192), 0)], 0),
    "nearest": (nearest, [Tensor((8192, 3), 0)] * 2, 0),
    "walks": (walks, [Tensor((32768, 256), 0)], 0),
    "softmax": (jax.nn.log_softmax, [Tensor((1024, 16384), 1)], 1),
    "sort": (jnp.sort, [Tensor((1 << 21,), 0)], 0),
    "embedding": (embedding, [Tensor((1 << 17, 64), 0), Tensor((1 << 17,), 0)], 0),
    "jacobi": (jacobi, [Tensor((3072, 3072), 0)] * 2, 0),
    "fft": (jnp.fft.fftn, [Tensor((256, 256, 256), 0, dtype="complex64")], 1),
}


def sharding(split: Optional[int]) -> Any:
    spec = [] if split is None else [None] * split + ["x"]
    return jax.NamedSharding(jax.sharding.Mesh(jax.devices(), "x"), jax.P(*spec))


def random_array(tensor: Tensor, seed: int) -> Array:
    floats = np.prod(tensor.shape) * np.dtype(tensor.dtype).itemsize // 4
    values = np.random.default_rng(seed).standard_normal(floats, "float32") * tensor.scale
    return jax.device_put(values.view(tensor.dtype).reshape(tensor.shape), sharding(tensor.split))


def main(action: str, directory: str, name: str) -> None:
    function, tensors, split = PROGRAMS[name]
    arguments = [random_array(tensor, seed) for seed, tensor in enumerate(tensors)]
    lowered = jax.jit(function, out_shardings=sharding(split)).lower(*arguments)
    compiled = lowered.compile()
    if action == "serve":
        for _ in sys.stdin:
            compiled(*arguments).block_until_ready()
            print(flush=True)
        return
    text = lowered.compiler_ir().operation.get_asm(print_generic_op_form=True)
    Path(directory, f"{name}.mlir").write_text(text)
    for tile, array in enumerate([*arguments, compiled(*arguments)]):
        for shard in array.addressable_shards:
            np.asarray(shard.data).tofile(Path(directory, f"{name}.{tile}.{shard.device.id}"))
    print(len(arguments) + 1)


main(*sys.argv[1:])
