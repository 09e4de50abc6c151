import contextlib
import inspect
import io
import json
import pathlib
import subprocess
import sys
import unittest

import jax
import jax.numpy as jnp
import numpy as np

import redist.jax
from model import ROWS, arguments, assert_same, check_callbacks, step

OPTIONS = {"cache": "cache", "compiler": "mpicc -O0"}


def compile_step():
    with contextlib.redirect_stderr(io.StringIO()) as log:
        program = redist.jax.compile(step, *arguments(), kwargs={"rate": 0.5}, progress=True,
                                     **OPTIONS)
    return program, log.getvalue()


class Step(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.program, cls.log = compile_step()

    def test_results(self):
        assert_same(self.program(*arguments(), rate=0.25), step(*arguments(), rate=0.25))
        self.assertNotIn("mpi4py", sys.modules)

    def test_callbacks(self):
        check_callbacks(True, **OPTIONS)

    def test_a_second_build_comes_from_the_cache(self):
        self.assertIn("compiling", self.log)
        self.assertNotIn("compiling", compile_step()[1])

    def test_saved_files_have_the_names_and_stand_alone(self):
        self.program.save("saved")
        report = json.loads(pathlib.Path("saved/report.json").read_text())["main"]
        self.assertEqual([port["name"] for port in report["arguments"]],
                         ["weights['bias'][0]", "weights['matrix']", "batch", "key", "rate"])
        subprocess.run(["mpicc", "-fsyntax-only", "saved/program.c", "saved/program.h"], check=True)

    def test_other_arguments_are_refused(self):
        weights, unused, power, batch, key = arguments()
        with self.assertRaisesRegex(TypeError, r"must be bfloat16\[8, 6\], not bfloat16\[4, 6\]"):
            self.program(weights, unused, power, batch[:4], key, rate=0.5)
        with self.assertRaisesRegex(ValueError, "static arguments"):
            self.program(weights, unused, 3, batch, key, rate=0.5)
        with self.assertRaisesRegex(TypeError, "arguments like"):
            self.program(weights, unused, power, batch, key)

    def test_the_launcher_and_hosts_are_the_callers(self):
        launcher = [sys.executable, "-c", "import sys; sys.exit(str(sys.argv[1:5]))"]
        program = redist.jax.compile(step, *arguments(), kwargs={"rate": 0.5}, launcher=launcher,
                                     hosts=["localhost", "localhost"], **OPTIONS)
        with self.assertRaisesRegex(redist.jax.RunError, "host.*localhost,localhost.*-n.*2"):
            program(*arguments(), rate=0.5)


class Diagnostics(unittest.TestCase):
    def test_an_error_names_the_line_of_python(self):
        def unsupported(x):
            return jax.jit(lambda y: jax.lax.rng_uniform(y[0], y[1], (4,)))(x)

        line = inspect.getsourcelines(unsupported)[1] + 1
        with self.assertRaises(redist.jax.CompileError) as caught:
            redist.jax.compile(unsupported, np.ones(4, "f4"), **OPTIONS)
        self.assertEqual((caught.exception.filename, caught.exception.lineno), (__file__, line))


class Files(unittest.TestCase):
    def test_every_form_converts(self):
        from redist.jax.__main__ import convert
        jitted = jax.jit(lambda x: jnp.sin(x).sum(0), in_shardings=ROWS)
        x = jax.ShapeDtypeStruct((4, 3), "f4")
        lowered, exported = jitted.lower(x), jax.export.export(jitted)(x)
        bytecode = io.BytesIO()
        lowered.compiler_ir().operation.write_bytecode(bytecode)
        for data in [lowered.as_text().encode("utf-8-sig"), bytecode.getvalue(),
                     exported.mlir_module_serialized, bytes(exported.serialize())]:
            done = subprocess.run(["redist-opt", "--redist-pipeline"], input=convert(data, "-"),
                                  text=True, capture_output=True)
            self.assertIn("[4{x}, 3] mesh(x=2)", done.stdout, done.stderr)

        pathlib.Path("pretty.mlir").write_text(lowered.as_text())
        pathlib.Path("bad.mlir").write_text("func.func @f(")
        good, bad = (subprocess.run([sys.executable, "-m", "redist.jax", name], text=True,
                                    capture_output=True) for name in ("pretty.mlir", "bad.mlir"))
        self.assertRegex(good.stdout, r'(?s)"stablehlo.sine".*loc\("pretty.mlir":')
        self.assertEqual((bad.returncode, bad.stderr[:16]), (1, "bad.mlir: error:"))


if __name__ == "__main__":
    unittest.main()
