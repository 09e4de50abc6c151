"""The way from the per-rank form to an object file, through stock tools and their plainest passes.

With REDIST_TEST_BACKEND=llvm in the environment, tiles.py and redist_run.py go this way.
With REDIST_TEST_BACKEND=vectors, they take the vectorising pipeline of the docs.
"""
import os
import pathlib
import shutil
import subprocess

BACKEND = os.environ.get("REDIST_TEST_BACKEND")
CHOSEN = BACKEND in ("llvm", "vectors")
PASSES = """builtin.module(canonicalize, cse, linalg-fuse-elementwise-ops,
  empty-tensor-to-alloc-tensor,
  one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops},
  buffer-deallocation-pipeline, convert-bufferization-to-memref, convert-linalg-to-loops,
  expand-strided-metadata, lower-affine, convert-scf-to-cf, convert-complex-to-standard,
  arith-expand, convert-math-to-llvm, convert-math-to-libm, convert-to-llvm,
  reconcile-unrealized-casts)"""
OPTIMISER = "mlir-opt"
if BACKEND == "vectors":
    EXAMPLES = pathlib.Path(__file__).resolve().parents[2] / "docs/examples"
    PASSES = (EXAMPLES / "to-vectors.txt").read_text().replace("vectorize.mlir",
                                                               f"{EXAMPLES}/vectorize.mlir")
    OPTIMISER = "redist-opt"


def libraries():
    """What to link an object file with."""
    folders = [pathlib.Path(shutil.which(tool)).resolve().parents[1] / "lib"
               for tool in ("redist-opt", "mlir-opt")]
    return [*(f"-L{folder}" for folder in folders), *(f"-Wl,-rpath,{folder}" for folder in folders),
            "-lredist-kernels", "-lredist-mpi", "-lmlir_c_runner_utils", "-lmlir_float16_utils",
            "-lm"]


def make_object(text, path, level=0):
    for command in (["redist-opt", "--redist-lower"], [OPTIMISER, f"--pass-pipeline={PASSES}"],
                    ["mlir-translate", "--mlir-to-llvmir"],
                    ["llc", f"-O{level}", "--relocation-model=pic", "--filetype=obj", "-o", path]):
        text = subprocess.run(command, input=text, text=True, check=True,
                              stdout=subprocess.PIPE).stdout
