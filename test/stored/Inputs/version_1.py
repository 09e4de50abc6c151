import json
import pathlib
import subprocess
import sys

import numpy as np

from redist_run import run

FOLDER = pathlib.Path(sys.argv[1])


def reference(x, i):
    swept, scattered = x.copy(), x.copy()
    for _ in range(3):
        swept[1:-1] = swept[:-2] + swept[2:]
    np.add.at(scattered, i[:, 0], x)
    return [swept, np.take_along_axis(x, np.argsort(i, 0, kind="stable"), 0), scattered,
            np.fft.rfft(x[:, :4]), x.sum(0)]


def keys(value, path=""):
    """Each leaf's path and type, with the items of a list taken together."""
    if isinstance(value, dict):
        return {key for name, item in value.items() for key in keys(item, f"{path}.{name}")}
    if isinstance(value, list):
        return {key for item in value for key in keys(item, f"{path}[]")}
    return {(path, type(value))}


random = np.random.default_rng(0)
x, i = random.integers(-9, 9, (8, 6)).astype("f4"), random.integers(0, 8, (8, 6)).astype("i4")
for name in ("core.mlir", "per-rank.mlirbc"):
    for found, expected in zip(run(FOLDER / name, x, i), reference(x, i), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-5, err_msg=name)

report = subprocess.run(["redist-translate", FOLDER / "per-rank.mlir", "-o", "/dev/null",
                         "--report", "-"], check=True, stdout=subprocess.PIPE).stdout
lost = keys(json.loads((FOLDER / "report.json").read_text())) - keys(json.loads(report))
assert not lost, lost
