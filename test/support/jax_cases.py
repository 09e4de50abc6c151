"""Many small JAX functions as one program, with layouts that JAX itself could not state."""
import dataclasses
import json
import subprocess
import tempfile

import jax
import numpy as np
from jaxlib.mlir import ir

import redist_run

jax.config.update("jax_enable_x64", True)


@dataclasses.dataclass
class Case:
    """Each split is one dimension's text after another, as in "{x}, " or "{y} cyclic(2)"."""
    name: str
    function: object
    arguments: list
    splits: list
    result_splits: list
    tolerance: float = 0


def layout(shape, split, mesh):
    splits = split.split(", ") if split else []
    splits += [""] * (len(shape) - len(splits))
    return "[" + ", ".join(f"{n}{how}" for n, how in zip(shape, splits)) + f"] mesh({mesh})"


def results_of(case, *arguments):
    return jax.tree.leaves(case.function(*arguments))


def program_text(cases, mesh):
    def together(arguments):
        return [results_of(case, *own) for case, own in zip(cases, arguments)]
    module = jax.jit(together, keep_unused=True).lower([c.arguments for c in cases]).compiler_ir()
    main = module.body.operations[0]
    with module.context:
        for key, types, splits in [
                ("arg_attrs", main.type.inputs, sum((c.splits for c in cases), [])),
                ("res_attrs", main.type.results, sum((c.result_splits for c in cases), []))]:
            assert len(types) == len(splits)
            main.attributes[key] = ir.ArrayAttr.get([
                ir.DictAttr.get({"redist.layout": ir.StringAttr.get(layout(t.shape, split, mesh))})
                for t, split in zip(types, splits)])
    return module.operation.get_asm(print_generic_op_form=True)


def report(text, pipeline=""):
    per_rank = subprocess.run(["redist-opt", f"--redist-pipeline={pipeline}"], input=text,
                              text=True, stdout=subprocess.PIPE, check=True).stdout
    with tempfile.NamedTemporaryFile() as file:
        subprocess.run(["redist-translate", "-o", "/dev/null", "--report", file.name],
                       input=per_rank, text=True, check=True)
        return json.load(open(file.name))["main"]


def check(cases, mesh, pipeline="", **options):
    """Compares with JAX on one device, and gives the report."""
    text = program_text(cases, mesh)
    got = iter(redist_run.run(text, *sum((c.arguments for c in cases), []), pipeline=pipeline,
                              **options))
    for case in cases:
        for k, want in enumerate(jax.jit(lambda *a: results_of(case, *a))(*case.arguments)):
            want, result = np.asarray(want), next(got)
            where = f"{case.name}[{k}] on {mesh} with '{pipeline}'"
            if case.tolerance:
                np.testing.assert_allclose(result, want, case.tolerance,
                                           case.tolerance * np.abs(want).max(), err_msg=where)
            else:
                np.testing.assert_array_equal(result, want, err_msg=where)
                if want.dtype.kind == "f":
                    assert (np.signbit(result) == np.signbit(want)).all(), where
    return report(text, pipeline)
