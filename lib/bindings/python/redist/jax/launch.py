"""Runs a program's executable on whole arrays, which travel as .npy files."""
from __future__ import annotations

import dataclasses
import os
import pathlib
import subprocess
import tempfile
from typing import Any, Sequence

import numpy as np

from redist.jax.tools import RunError
from redist.jax.trace import Array

# As redist-run has them: any number of ranks, and no threads beside them.
DEFAULTS = {"OMPI_MCA_rmaps_base_oversubscribe": "1", "OPENBLAS_NUM_THREADS": "1",
            "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe"}


@dataclasses.dataclass
class Launcher:
    command: Sequence[str]
    hosts: Sequence[str]
    folder: pathlib.Path  # Every host sees it.

    def run(self, executable: pathlib.Path, ranks: int, arguments: Sequence[Array],
            results: Sequence[Any]) -> list[Array]:
        hosts = ["-host", ",".join(self.hosts)] if self.hosts else []
        with tempfile.TemporaryDirectory(prefix="call-", dir=self.folder) as scratch:
            files = [os.path.join(scratch, f"in{k}.npy") for k in range(len(arguments))]
            for file, array in zip(files, arguments):
                np.save(file, array)
            done = subprocess.run(
                [*self.command, *hosts, "-n", str(ranks), executable, *files, "-o", scratch],
                env={**DEFAULTS, **os.environ}, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE,
                text=True, errors="replace")
            if done.returncode:
                raise RunError(f"{self.command[0]} exited with {done.returncode}:\n{done.stderr}")
            return [np.load(os.path.join(scratch, f"out{k}.npy")).view(result.dtype)
                    for k, result in enumerate(results)]
