"""Each case takes a 4 x 6 array. All are compiled as one program, on a mesh in a shuffled order."""
import functools

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.sharding import Mesh, PartitionSpec as P

import redist.jax

jax.config.update("jax_num_cpu_devices", 6)
MESH = Mesh(np.array(jax.devices())[[4, 1, 5, 0, 2, 3]].reshape(2, 3), ("x", "y"))
BOTH, BLOCKS = ("x", "y"), P("x", "y")
RING = [(0, 1), (1, 2), (2, 0)]


def per_rank(ins=BLOCKS, outs=BLOCKS, **options):
    return functools.partial(jax.shard_map, mesh=MESH, in_specs=ins, out_specs=outs, **options)


@per_rank(outs=(P(None, "y"), P("x"), P()))
def reductions(a):
    return lax.psum(a, "x"), lax.pmean(a, "y"), lax.pmax(a, ("y", "x"))


@per_rank()
def moves(a):
    tall = jnp.concatenate([a, 2 * a, a * a])
    return (lax.all_gather(a, "y"), lax.all_gather(a, ("y", "x"), axis=1, tiled=True),
            lax.psum_scatter(tall, "y", tiled=True), lax.all_to_all(tall, "y", 0, 1, tiled=True),
            lax.all_to_all(a, "x", 0, 0), lax.ppermute(a, ("y", "x"), [(0, 5), (5, 1), (3, 3)]),
            a + lax.axis_index(("y", "x")))


@per_rank(check_vma=False)
def subgroups(a):
    return (lax.pmin(a, "y", axis_index_groups=[[1], [2, 0]]),
            lax.all_gather(a, BOTH, axis_index_groups=[[0, 4, 2], [5, 1, 3]]))


def pipeline_gradient(a):
    @per_rank(outs=P())
    def loss(w):
        def tick(h, time):
            h = lax.cond(time >= lax.axis_index("y"), lambda: jnp.tanh(h @ w + 1), lambda: h)
            return lax.ppermute(h, "y", RING[:-1]), h
        return lax.psum(lax.scan(jax.checkpoint(tick), 0 * w, jnp.arange(4))[1].sum(), BOTH)
    return jax.value_and_grad(loss)(a)


@per_rank()
def solver(b):
    def residual(x):
        return b - 3 * x + lax.ppermute(x, "y", RING)
    return lax.while_loop(lambda x: lax.psum((residual(x) ** 2).sum(), BOTH) > 1e-3,
                          lambda x: x + residual(x) / 3, 0 * b)


@per_rank()
def divergent(a):
    a = lax.switch(lax.axis_index("y"), [jnp.sin, lambda a: a @ a.T, jnp.sort], a)
    a = lax.while_loop(lambda a: jnp.abs(a).sum() < 40, lambda a: 2 * a + 0.1, a)
    a = lax.fori_loop(0, 1 + 2 * lax.axis_index("x"), lambda _, a: a - lax.pmean(a, "y") / 2, a)
    return lax.cond(lax.axis_index("y") == 1, lambda: a + lax.psum(a, "x"), lambda: -a)


@per_rank(P("x"), P("x"), axis_names={"x"})
def nested(a):
    inner = jax.shard_map(lambda b: b * lax.psum(b, "y") + lax.psum(b, "x"), axis_names={"y"},
                          in_specs=P(None, "y"), out_specs=P(None, "y"))
    return jax.nn.softmax(lax.with_sharding_constraint(inner(a), P(None, "y")))


def mapped(a):
    return jax.vmap(reductions)(jnp.stack([a, a * a]))


def pmapped(a):
    return jax.pmap(lambda column: column / lax.psum(column ** 2, "i"), "i", in_axes=1)(a)


# XLA cannot run the next two on CPUs, so NumPy says what they give.
@per_rank(P(None, BOTH), P(None, BOTH))
def partners(a):
    rank = lax.axis_index(BOTH)
    trips = jnp.array([5, 1, 1, 2, 2, 2])[rank]
    return lax.fori_loop(0, trips, lambda _, a: 1 + lax.ppermute(
        a, BOTH, [(1, 2), (2, 1), (3, 4), (4, 5), (5, 3)]), a)


@per_rank(P(None, BOTH), P(None, BOTH), check_vma=False)
def ragged(a):
    """Rank y of each row sends y cells to the next one, which puts them after its first."""
    y, peers = lax.axis_index("y"), jnp.arange(3)
    sent, received = (peers == (y + 1) % 3) * y, (peers == (y + 2) % 3) * peers
    return lax.ragged_all_to_all(a, -a, 2 + 0 * peers, sent, 1 + 0 * peers, received, axis_name="y")


def ragged_reference(a):
    result = -a
    result[1, [2, 5]] = a[2, [1, 4]]
    result[1:3, [0, 3]] = a[2:4][:, [2, 5]]
    return result


REFERENCES = {ragged: ragged_reference,
              partners: lambda a: a[:, [0, 2, 1, 4, 5, 3]] * [0, 1, 1, 1, 1, 1]
              + [1, 1, 1, 2, 2, 2]}


def check(*cases):
    array = np.random.default_rng(0).standard_normal((4, 6)).astype("f4")
    program = redist.jax.compile(lambda a: [case(a) for case in cases], array, cache="cache",
                                 compiler="mpicc -O0")
    for case, got in zip(cases, program(array)):
        compare = functools.partial(np.testing.assert_allclose, rtol=1e-4, atol=1e-5,
                                    err_msg=case.__name__)
        jax.tree.map(compare, got, REFERENCES.get(case, jax.jit(case))(array))


check(reductions, moves, subgroups, pipeline_gradient, solver, divergent, nested, mapped, partners,
      ragged)
check(pmapped)
