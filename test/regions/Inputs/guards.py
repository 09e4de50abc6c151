"""The two rows of guards.mlir's grid may go different ways, but the ranks of one row may not."""
import os
import pathlib

import numpy as np

import redist_run

PROGRAM = pathlib.Path(__file__).with_name("guards.mlir")
X = np.arange(1, 9, dtype="i4").reshape(4, 2)


def arguments(first=(0, 5, 0, 0), end=(5, 11, -1, 0), shifts=(1, 1, 0, 0), limit=(99, 99, 7, 7)):
    return [X, np.array(first), np.array(end), np.array(shifts, bool), np.array(limit, "i4")]


def reference(trips, limits):
    rows = []
    for row, count, limit in zip(X.reshape(2, 2, 2), trips, limits):
        total = row.sum(0) * 2 ** count
        while total[0] < limit:
            total = 2 * total
        rows.append(total)
    return np.repeat(np.add(rows, np.concatenate(rows)[1:3]), 2, 0)


def failure(calls, message, line):
    try:
        redist_run.run_calls(PROGRAM, calls, timeout=60)
    except redist_run.RunError as error:
        assert message in str(error) and f"guards.mlir:{line}" in str(error), error
        return error.finished
    raise AssertionError(f"no failure at line {line}")


[known], [unknown] = failure(
    [("known", [X]), ("unknown", arguments()), ("unknown", arguments(end=(5, 12, 0, 0)))],
    "go round a loop unequally often", 12)
np.testing.assert_array_equal(known, reference((0, 1), (99, 99)))
np.testing.assert_array_equal(unknown, reference((3, 0), (99, 7)))
failure([("unknown", arguments(limit=(99, 99, 7, 700)))], "go round a loop unequally often", 22)
os.environ["REDIST_TRANSPORT"] = "mpi"
failure([("unknown", arguments(shifts=(1, 0, 0, 0)))], "take different branches", 16)
