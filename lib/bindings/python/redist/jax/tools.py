"""Runs redist's tools and the C compiler, and keeps what they build."""
from __future__ import annotations

import dataclasses
import fcntl
import hashlib
import json
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
import time
import warnings
from typing import Any, Callable, Sequence

LIBRARIES = pathlib.Path(os.path.abspath(__file__)).parents[3]
UNUSED_SECONDS_KEPT = 30 * 24 * 3600
DIAGNOSTIC = re.compile(r"^(?:([^\n]+?):(\d+):\d+: )?(error|warning|note): (.*)$", re.M)


class CompileError(Exception):
    """`filename` and `lineno` name the line of Python at fault, or are None."""

    def __init__(self, message: str, filename: str | None = None, lineno: int | None = None):
        super().__init__(message)
        self.filename, self.lineno = filename, lineno


class CompileWarning(UserWarning):
    """The program runs, but not as its author may expect."""


class RunError(Exception):
    """A compiled program failed."""


@dataclasses.dataclass
class Diagnostic:
    severity: str
    message: str
    filename: str | None = None
    lineno: int | None = None

    def __str__(self) -> str:
        return f"{self.filename}:{self.lineno}: {self.message}" if self.filename else self.message


def read_diagnostics(log: str) -> list[Diagnostic]:
    """Each gets the first place outside the IR that it or its notes name."""
    found: list[Diagnostic] = []
    for file, line, severity, message in DIAGNOSTIC.findall(log):
        if severity != "note":
            found.append(Diagnostic(severity, message))
        if found and not found[-1].filename and file not in ("", "<stdin>", "<unknown>"):
            found[-1].filename, found[-1].lineno = file, int(line)
    return found


def find_tool(name: str) -> pathlib.Path:
    beside = [str(folder / "bin") for folder in LIBRARIES.parents[:2]]
    found = shutil.which(name, path=os.pathsep.join([*beside, os.environ.get("PATH", "")]))
    if not found:
        raise CompileError(f"{name} is not installed, or not on PATH")
    return pathlib.Path(found)


def run_tool(name: str, arguments: Sequence[Any], text: str) -> str:
    done = subprocess.run([find_tool(name), *arguments], input=text, capture_output=True,
                          encoding="utf-8", errors="replace")
    found = read_diagnostics(done.stderr)
    errors = [each for each in found if each.severity == "error"]
    if done.returncode:
        first = errors[0] if errors else Diagnostic("error", done.stderr)
        raise CompileError("\n".join(dict.fromkeys(map(str, errors or [first]))),
                           first.filename, first.lineno)
    for each in found:
        warnings.warn_explicit(each.message, CompileWarning, each.filename or name,
                               each.lineno or 0)
    return done.stdout


def partition(text: str, pipeline: str) -> str:
    return run_tool("redist-opt", [f"--redist-pipeline={pipeline}", "--mlir-print-debuginfo"], text)


def translate(per_rank: str, folder: pathlib.Path, *flags: str) -> None:
    run_tool("redist-translate", [*flags, "-o", folder / "program.c", "--header",
                                  folder / "program.h", "--report", folder / "report.json"],
             per_rank)


def default_cache() -> pathlib.Path:
    caches = os.environ.get("XDG_CACHE_HOME") or pathlib.Path.home() / ".cache"
    return pathlib.Path(caches, "redist")


class Build:
    """The per-rank form as an executable and as a shared library, in a folder of the cache."""

    def __init__(self, per_rank: str, compiler: Sequence[str], cache: pathlib.Path,
                 tell: Callable[[str], None]) -> None:
        cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            translate(per_rank, pathlib.Path(scratch), "--main", "--runtime=link")
            self._source = pathlib.Path(scratch, "program.c").read_bytes()
            (self.report,) = json.loads(pathlib.Path(scratch, "report.json").read_bytes()).values()
        self._compiler, self._tell = [str(find_tool(compiler[0])), *compiler[1:]], tell
        # The tools are quick, so they always run. Their output then stands for all their inputs.
        release = [path.stat().st_mtime_ns for path in sorted(LIBRARIES.glob("libredist-*.so"))]
        key = json.dumps([self._compiler, str(LIBRARIES), release]).encode() + self._source
        self._folder = cache.resolve() / f"build-{hashlib.sha256(key).hexdigest()[:32]}"
        self.files()
        for folder in cache.glob("build-*"):
            if time.time() - folder.stat().st_mtime > UNUSED_SECONDS_KEPT:
                shutil.rmtree(folder, ignore_errors=True)

    def files(self) -> tuple[pathlib.Path, pathlib.Path]:
        """The executable and the library. Of processes that ask at once, one builds them."""
        self._folder.mkdir(exist_ok=True)
        os.utime(self._folder)
        with open(self._folder / "lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (self._folder / "built").exists():
                self._compile()
                (self._folder / "built").touch()
        return self._folder / "program", self._folder / "program.so"

    def _compile(self) -> None:
        lines = self._source.count(b"\n")
        self._tell(f"compiling {lines} lines of C")
        (self._folder / "program.c").write_bytes(self._source)
        include = find_tool("redist-translate").resolve().parents[1] / "include"
        link = ["-L", LIBRARIES, "-Xlinker", "-rpath", "-Xlinker", LIBRARIES,
                *self.report["libraries"], "-lm"]
        for words in (["-fPIC", "-I", include, "-c", "program.c"],
                      ["program.o", "-o", "program", *link],
                      ["-shared", "-Wl,-Bsymbolic", "program.o", "-o", "program.so", *link]):
            done = subprocess.run([*self._compiler, *words], cwd=self._folder, text=True,
                                  capture_output=True)
            if done.returncode:
                raise CompileError(f"{self._compiler[0]} failed:\n{done.stderr}")
