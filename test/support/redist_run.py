"""Runs MLIR programs on whole numpy arrays, through redist-run."""
import os
import pathlib
import subprocess
import tempfile

import numpy as np

import stock_llvm

STRICT = ["--cc-flag=" + flag for flag in ("-Wall", "-Wextra", "-Werror")]


class RunError(Exception):
    """Its text is what the tools printed. `finished` has the results of the calls before it."""

    def __init__(self, text, finished=()):
        super().__init__(text)
        self.finished = finished


def run_calls(program, calls, pipeline="", ranks=None, level=0, flags=(), timeout=300):
    """Makes each call, an (entry, arrays) pair, with one compilation and one mpirun.

    `program` is text or a path. Gives a list of results for each call. Every rank's copy of a
    replicated result is checked against the file. bf16 travels as uint16.
    """
    with tempfile.TemporaryDirectory() as name:
        scratch = pathlib.Path(name)
        if not isinstance(program, os.PathLike):
            (scratch / "program.mlir").write_text(program)
            program = scratch / "program.mlir"
        command = ["redist-run", program, "--check", f"-O{level}", *STRICT, *flags]
        # Linking saves most of the time, but other compilers and flags must see the run time too.
        if not flags and not os.environ.get("REDIST_TEST_EMBEDS"):
            command += ["--runtime=link"]
        command += ["--backend=llvm", "--passes", stock_llvm.PASSES] if stock_llvm.CHOSEN else []
        command += ["--pipeline", pipeline] if pipeline else []
        command += ["-n", ranks] if ranks else []
        for index, (entry, arrays) in enumerate(calls):
            command += ["--entry", entry] if entry else []
            for position, array in enumerate(arrays):
                command.append(scratch / f"in{index}.{position}.npy")
                np.save(command[-1], array)
            command += ["-o", scratch / str(index)]
        done = subprocess.run([str(word) for word in command], stderr=subprocess.PIPE, text=True,
                              env={**os.environ, "MPIEXEC_TIMEOUT": str(timeout)})
        results = [load_results(scratch / str(index)) for index in range(len(calls))]
    if done.returncode:
        raise RunError(done.stderr, results[:(results + [[]]).index([])])
    return results


def run(program, *arrays, entry=None, **options):
    """One call; gives its results."""
    return run_calls(program, [(entry, arrays)], **options)[0]


def load_results(directory):
    count = len(list(directory.glob("out*.npy")))
    return [np.load(directory / f"out{index}.npy") for index in range(count)]
