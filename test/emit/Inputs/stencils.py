"""Tiles that are made inside their halos, and steps that transpose, on several ranks."""
import itertools

import numpy as np

from tiles import Case, Layout, Program

GRID = {"x": 2, "y": 3}
RANDOM = np.random.default_rng(5)
PARALLEL = 'iterator_types = ["parallel", "parallel"]'


def maps(*subscripts):
    return "indexing_maps = [" + ", ".join(f"affine_map<(i, j) -> ({s})>" for s in subscripts) + "]"


def sweep(source, result, shape, periodic):
    """result = source + its cell up and to the left - its cell two to the right."""
    tensor, wide = (f"tensor<{shape[0] + a}x{shape[1] + b}xi32>" for a, b in [(0, 0), (2, 3)])
    wrap = ", periodic = array<i64: 0, 1>" * periodic
    return f"""
{result}w = "redist.extend"({source}) {{low = array<i64: 1, 1>, high = array<i64: 1, 2>{wrap}}}
    : ({tensor}) -> {wide}
{result}c = "redist.crop"({result}w) {{dimensions = array<i64: 0, 1>}} : ({wide}) -> {tensor}
{result} = linalg.generic {{{maps("i, j", "i, j", "i + 1, j + 3", "i, j")}, {PARALLEL}}}
    ins({source}, {result}c, {result}w : {tensor}, {tensor}, {wide}) outs({source} : {tensor}) {{
^bb0(%a: i32, %b: i32, %c: i32, %d: i32):
  %s = arith.addi %a, %b : i32
  %t = arith.subi %s, %c : i32
  linalg.yield %t : i32
}} -> {tensor}"""


def stencil(number, form, periodic, shape, layout):
    tensor = f"tensor<{shape[0]}x{shape[1]}xi32>"
    port = f'{tensor} {{redist.layout = "{layout.text(shape)}"}}'
    bodies = {
        "unrolled": "".join(sweep(a, b, shape, periodic)
                            for a, b in [("%x", "%p"), ("%p", "%q"), ("%q", "%y")]),
        "for": f"""%y = scf.for %n = %c0 to %c3 step %c1 iter_args(%u = %x) -> {tensor} {{
            {sweep("%u", "%v", shape, periodic)}
            scf.yield %v : {tensor} }}""",
        "while": f"""%m, %y = scf.while (%n = %c0, %w = %x) : (index, {tensor}) -> (index, {tensor})
            {{ %go = arith.cmpi slt, %n, %c3 : index
            scf.condition(%go) %n, %w : index, {tensor} }} do {{ ^bb0(%k: index, %u: {tensor}):
            {sweep("%u", "%v", shape, periodic)}
            %l = arith.addi %k, %c1 : index
            scf.yield %l, %v : index, {tensor} }}"""}
    constants = "".join(f"%c{k} = arith.constant {k} : index\n" for k in (0, 1, 3))
    want = array = RANDOM.integers(-99, 99, shape, "i4")
    for _ in range(3):
        wide = np.pad(want, [(1, 1), (1, 2)], "wrap" if periodic else "constant")
        want = want + wide[:-2, :-3] - wide[1:-1, 3:]
    return (f"func.func @stencil{number}(%x: {port}) -> ({port}) {{\n{constants}{bodies[form]}\n"
            f"return %y : {tensor}\n}}\n",
            Case(f"stencil{number}", [(layout, array)], [(layout, want)]))


def transposition(number, source, target, shape):
    before, after = (f"tensor<{rows}x{columns}xi32>" for rows, columns in (shape, shape[::-1]))
    array = RANDOM.integers(0, 1 << 30, shape, "i4")
    return (f"""func.func @transpose{number}(
    %x: {before} {{redist.layout = "{source.text(shape)}"}})
    -> ({after} {{redist.layout = "{target.text(shape[::-1])}"}}) {{
  %e = tensor.empty() : {after}
  %y = linalg.transpose ins(%x : {before}) outs(%e : {after}) permutation = [1, 0]
  return %y : {after}
}}
""", Case(f"transpose{number}", [(source, array)], [(target, array.T)]))


placements = [((8, 12), Layout(GRID, ["x", "y"])), ((7, 4), Layout(GRID, ["yx", ""])),
              ((4, 3), Layout({"x": 2}, ["x", ""], devices=(4, 1)))]
functions = [stencil(number, form, periodic, *placement) for number, (form, periodic, placement) in
             enumerate(itertools.product(["unrolled", "for", "while"], [False, True], placements))]
ends = [(["xy", ""], ["xy", ""]), (["x", "y"], ["y", "x"]), (["x", "y"], ["", ""]),
        (["", "y"], ["xy", ""])]
functions += [transposition(number, Layout(GRID, source), Layout(GRID, target), shape)
              for number, ((source, target), shape) in
              enumerate(itertools.product(ends, [(180, 192), (7, 5)]))]
texts, cases = zip(*functions)
program = Program("".join(texts), cases)
assert program.source.count("update_halo (MPI") >= 12 and "transposed to" in program.source
program.check(6, REDIST_TRANSPORT="auto")
program.check(6, REDIST_TRANSPORT="mpi")
