"""Runs kernels.mlir with the functions of kernels.c: kernels.py HEADER_DIRECTORY."""
import pathlib
import sys

import numpy as np

import redist_run

HERE = pathlib.Path(__file__).parent
random = np.random.default_rng(3)


def integers(shape, dtype):
    return random.integers(0, 200, shape).astype(dtype)


def smoothed(u, weight):
    for _ in range(3):
        padded = np.pad(u, ((1, 1), (0, 0)))
        u = weight * (padded[:-2] + padded[2:] + np.roll(u, -2, 1)) + np.float32(0.5)
    return [u]


CASES = [
    ("summed", [integers((10, 7), "f4"), integers((7, 5), "f4")], lambda a, b: [a @ b]),
    ("halos", [integers((9, 6), "f4"), np.float32(0.25)], smoothed),
    ("scalar_result", [-1 - integers(3, "i4")], lambda a: [a.max()]),
    ("offsets", [integers((11, 3), "i4")], lambda a: [a + 11, np.arange(11)]),
    ("pairs", [np.array([1, 2, 250, 3, 4, 130, 77, 76, 0, 255], "u1")],
     lambda a: [np.maximum(a.reshape(5, 2).max(1), 9)]),
    ("unruled", [integers(6, "i4")], lambda a: [a[::-1]]),
    ("effects", [np.full(4, 3, "i4")], lambda a: [337373]),
    ("in_body", [integers(7, "f8")], lambda a: [-a]),
]

flags = [f"--cc-flag={HERE}/kernels.c", f"--cc-flag=-I{sys.argv[1]}"]
results = redist_run.run_calls(HERE / "kernels.mlir", [case[:2] for case in CASES], flags=flags)
for (name, arguments, reference), got in zip(CASES, results):
    for k, want in enumerate(reference(*arguments)):
        np.testing.assert_array_equal(got[k], want, f"{name}, result {k}")
