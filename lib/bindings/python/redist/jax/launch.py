"""Runs a program's executable on whole arrays, which travel as .npy files."""
from __future__ import annotations

import dataclasses
import os
import pathlib
import re
import subprocess
import tempfile
from typing import Any, Sequence

import numpy as np

from redist.jax.callbacks import Callbacks
from redist.jax.tools import RunError
from redist.jax.trace import Array

# As redist-run has them: any number of ranks, and no threads beside them.
DEFAULTS = {"OMPI_MCA_rmaps_base_oversubscribe": "1", "OPENBLAS_NUM_THREADS": "1",
            "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe"}


def relay(line: str, folder: str, callbacks: Callbacks) -> None:
    """Makes the callback that a line of the executable's output asks for, or else prints it."""
    request = re.search(r"redist-callback (\d+) (\d+-\d+)$", line)
    if not request:
        print(line, end="")
        return
    file = pathlib.Path(folder, request[2])
    results = callbacks.call(int(request[1]), file.read_bytes())
    if results == []:
        file.unlink()
    else:
        file.write_bytes(b"".join([*results, b"."]) if results else b"")
        file.rename(file.with_suffix(".answer"))


@dataclasses.dataclass
class Launcher:
    command: Sequence[str]
    hosts: Sequence[str]
    folder: pathlib.Path  # Every host sees it.

    def run(self, executable: pathlib.Path, ranks: int, arguments: Sequence[Array],
            results: Sequence[Any], callbacks: Callbacks) -> list[Array]:
        hosts = ["-host", ",".join(self.hosts)] if self.hosts else []
        with tempfile.TemporaryDirectory(prefix="call-", dir=self.folder) as scratch:
            files = [os.path.join(scratch, f"in{k}.npy") for k in range(len(arguments))]
            for file, array in zip(files, arguments):
                np.save(file, array)
            log = pathlib.Path(scratch, "log")
            with log.open("wb") as errors, subprocess.Popen(
                    [*self.command, *hosts, "-n", str(ranks), executable, *files, "-o", scratch,
                     "--relay", scratch], env={**DEFAULTS, **os.environ}, stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE, stderr=errors, text=True, errors="replace") as job:
                try:
                    for line in job.stdout or ():
                        relay(line, scratch, callbacks)
                except BaseException:
                    job.terminate()  # A rank may be waiting for an answer.
                    raise
            callbacks.raise_error()
            if job.returncode:
                raise RunError(f"{self.command[0]} exited with {job.returncode}:\n"
                               + log.read_text(errors="replace"))
            return [np.load(os.path.join(scratch, f"out{k}.npy")).view(result.dtype)
                    for k, result in enumerate(results)]
