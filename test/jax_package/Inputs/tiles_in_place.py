"""Three ranks run a program on two, so that one holds nothing."""
import unittest

import jax
import numpy as np
from mpi4py import MPI

import redist.jax
from model import arguments, assert_same, check_callbacks, step

program = redist.jax.compile(step, *arguments(), kwargs={"rate": 0.5}, cache="cache",
                             compiler="mpicc -O0")


class Tiles(unittest.TestCase):
    def test_whole_arrays(self):
        assert_same(program(*arguments(), rate=0.25), step(*arguments(), rate=0.25))

    def test_callbacks(self):
        check_callbacks(MPI.COMM_WORLD.rank == 0, cache="cache", compiler="mpicc -O0")

    def test_donated_weights_stay_in_place(self):
        (weights, *rest), keywords = program.tiles(*arguments(), rate=0.01)
        matrix, expected = weights["matrix"], arguments()[0]
        self.assertEqual(matrix.size, [9, 9, 0][MPI.COMM_WORLD.rank])
        for _ in range(3):
            weights, other = program.run(weights, *rest, **keywords)
            expected, expected_other = step(expected, *arguments()[1:], rate=0.01)
            self.assertIs(weights["matrix"], matrix)
        assert_same(program.gather((weights, other)), (expected, expected_other))

    def test_results_go_where_the_caller_says(self):
        positional, keywords = program.tiles(*arguments(), rate=0.5)
        out = jax.tree.map(np.zeros_like, program.run(*positional, **keywords))
        positional, keywords = program.tiles(*arguments(), rate=0.5)
        found = program.run(*positional, out=out, **keywords)
        self.assertTrue(all(a is b for a, b in zip(jax.tree.leaves(found), jax.tree.leaves(out))))
        assert_same(program.gather(out), step(*arguments(), rate=0.5))

    def test_one_ranks_wrong_tile_raises_on_all(self):
        (weights, unused, power, batch, key), keywords = program.tiles(*arguments(), rate=0.5)
        if MPI.COMM_WORLD.rank == 1:
            batch = batch[1:]
        with self.assertRaisesRegex(TypeError, r"args\[2\] must be bfloat16.* on rank 1"):
            program.run(weights, unused, power, batch, key, **keywords)


if __name__ == "__main__":
    with program:
        unittest.main()
