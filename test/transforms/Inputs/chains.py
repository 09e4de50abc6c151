"""StableHLO programs whose ops feed one another, with a bound on what they may move."""
import json
import pathlib
import subprocess
import tempfile

import numpy as np

from stablehlo import Sharded


class Chain(Sharded):
    """Each array is named once, with the axes of each dimension, as in ("x", "") or ("yx",)."""

    def __init__(self):
        super().__init__([])
        self.axes = []

    def sharding(self, array):
        return next(axes for known, axes in self.axes if known is array)

    def given(self, array, *axes):
        array = np.array(array)
        self.axes.append((array, axes))
        return array

    def step(self, op, operands, expected, *regions, **attributes):
        """Gives the op's last result, for later steps to take."""
        self.expect(op, operands, expected, regions, **attributes)
        name, array, self.line = self.results[-1]
        del self.results[-(len(expected) if isinstance(expected, list) else 1):]
        self.literals.append((array, name))
        return array

    def reshape(self, array, *shape):
        return self.step("reshape", [array], array.reshape(shape))

    def returns(self, array, *axes):
        self.axes.append((array, axes))
        self.results.append((self.argument(array), array, self.line))

    def steps(self, pipeline=""):
        with tempfile.TemporaryDirectory() as folder:
            text = subprocess.run(["redist-opt", f"--redist-pipeline={pipeline}"], check=True,
                                  input=self.text(), text=True, stdout=subprocess.PIPE).stdout
            subprocess.run(["redist-translate", "--runtime=link", "-o", "p.c", "--report",
                            "r.json"], input=text, text=True, cwd=folder, check=True)
            return json.loads((pathlib.Path(folder) / "r.json").read_text())["main"]["steps"]
