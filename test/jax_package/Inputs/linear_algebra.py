"""Each routine that JAX calls, in the types named on the command line, against JAX itself."""
import sys
import warnings

import jax
import jax.numpy as jnp
import jax.scipy.linalg as scipy
import numpy as np
from jax.experimental import sparse
from jax.lax import linalg

import redist.jax

jax.config.update("jax_num_cpu_devices", 3)
jax.config.update("jax_enable_x64", True)
jax.config.update("jax_disable_most_optimizations", True)
mesh = jax.sharding.Mesh(np.array(jax.devices()), ("x",))
WHOLE, ROWS, COLUMNS = (jax.NamedSharding(mesh, jax.P(*axes)) for axes in [(), "x", (None, "x")])
random = np.random.default_rng(0)


def values(dtype, *shape):
    numbers = random.normal(size=(*shape, 2)).view("c16")[..., 0]
    return (numbers if np.dtype(dtype).kind == "c" else numbers.real).astype(dtype)


def projections(vectors):
    """What is left of vectors if their phases do not count."""
    return vectors[..., None, :] * vectors[..., :, None, :].conj().swapaxes(-2, -3)


def batches(square, tall):
    """The third matrix of `square` is zero."""
    spoilt = jnp.where(square[:, :1, :1].real > 0, square, jnp.nan)
    wide, positive = tall.mT, square @ square.mT.conj() + jnp.eye(4, dtype=square.dtype)
    reflections, tau = jnp.linalg.qr(tall, mode="raw")
    eigenvalues, left, right = linalg.eig(square)
    spectrum, vectors = jnp.linalg.eigh(positive, UPLO="U")
    u, s, vt = jnp.linalg.svd(wide, full_matrices=False)
    full = linalg.svd(tall, algorithm=linalg.SvdAlgorithm.QR)
    form, basis = linalg.schur(square)
    bands = *square[:, :3].swapaxes(0, 1), wide[:, :, :4].mT
    perturbed = linalg.tridiagonal_solve(*bands, perturb_singular=True)
    return dict(
        lu=linalg.lu(wide), cholesky=(linalg.cholesky(positive), linalg.cholesky(-positive)),
        qr=(jnp.linalg.qr(tall, mode="complete"), linalg.qr(wide, pivoting=True)),
        ormqr=(linalg.ormqr(reflections.mT, tau, tall, transpose=True),
               linalg.ormqr(reflections.mT, tau, wide, left=False)),
        eig=(eigenvalues, projections(left), projections(right), jnp.linalg.eigvals(spoilt)),
        eigh=(spectrum, projections(vectors)),
        schur=(jnp.tril(form, -2), form.diagonal(0, 1, 2), basis @ form @ basis.mT.conj()),
        svd=(s, u * s[:, None] @ vt, jnp.linalg.svdvals(spoilt), projections(full[0][..., :3]),
             full[0] @ full[0].mT.conj(), full[1], projections(full[2].mT)),
        hessenberg=linalg.hessenberg(square), tridiagonal=linalg.tridiagonal(positive),
        gtsv=linalg.tridiagonal_solve(*bands),
        perturbed=jnp.where(jnp.abs(perturbed) < 1e20, perturbed, jnp.isfinite(perturbed)))


def right_hand_sides(matrix, sides):
    compressed = sparse.BCSR.fromdense(jnp.triu(matrix, 1), nse=12)
    return (jnp.linalg.solve(matrix, sides), linalg.tridiagonal_solve(*matrix[:3], sides),
            scipy.solve_triangular(matrix, sides, trans="C", unit_diagonal=True),
            linalg.triangular_solve(matrix, sides.T, lower=True).T,
            linalg.ormqr(matrix, matrix[0, :3], sides), compressed @ sides)


def everything(inputs):
    return [(batches(square, tall), right_hand_sides(matrix, sides))
            for square, tall, matrix, sides in inputs]


def main():
    inputs = [(values(t, 6, 4, 4), values(t, 6, 5, 3), values(t, 5, 5), values(t, 5, 6))
              for t in sys.argv[1:]]
    for square, *_ in inputs:
        square[2] = 0
    warnings.simplefilter("error", redist.jax.CompileWarning)
    jitted = jax.jit(everything, in_shardings=([(ROWS, ROWS, WHOLE, COLUMNS)] * len(inputs),))
    program = redist.jax.compile(jitted, inputs, cache="cache", compiler="mpicc -O0")
    wrong = []
    for (path, got), wanted in zip(jax.tree.leaves_with_path(program(inputs)),
                                   jax.tree.leaves(jax.jit(everything)(inputs)), strict=True):
        tolerance = 2000 * np.finfo(sys.argv[1 + path[0].idx]).eps
        close = np.isclose(got, wanted, tolerance, tolerance, equal_nan=True)
        if not close.all():
            wrong.append(f"{jax.tree_util.keystr(path)} at {np.argwhere(~close)[0]}: "
                         f"{got[~close][0]}, not {wanted[~close][0]}")
    assert not wrong, "\n".join(wrong)
    assert program.report["cost"] == 0, program.report["communication"]


main()
