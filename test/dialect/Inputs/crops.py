"""Runs the functions of crops.mlir, and those that version 1 has, against NumPy."""
from pathlib import Path

import numpy as np
from redist_run import run_calls

x = np.arange(13)**3
cases = [("differences", [x], np.diff(x)),
         ("forward", [x], np.pad(x * x, (0, 2))[2:] - x * x),
         ("overwrite", [x, x[8:]], x + np.pad(x[8:], (0, 8)))]
for name, own in ("crops.mlir", cases), ("crops.version-1.mlir", cases[:2]):
    found = run_calls(Path(__file__).with_name(name), [case[:2] for case in own], ranks=4)
    for (entry, _, wanted), (result,) in zip(own, found, strict=True):
        np.testing.assert_array_equal(result, wanted, err_msg=f"{name}: {entry}")
