"""Runs redist.shift as written, between random layouts on 1 to 8 ranks, and as propagation places
it in programs that are large enough."""
import random
import subprocess

import numpy as np
from tiles import Case, Layout, Program

rng = random.Random(16)
functions, cases = [], []
MESHES = [{"x": n} for n in range(1, 9)] + [{"x": 2, "y": 2}, {"x": 2, "y": 3}, {"x": 4, "y": 2}]
LINE, GRID = {"x": 7}, {"x": 2, "y": 3}


def tensor(shape):
    return "tensor<" + "".join(f"{str(n)[0] if '?' in str(n) else n}x" for n in shape) + "i64>"


def numbers(*shape):
    return np.arange(np.prod(shape, dtype=int)).reshape(shape) + rng.randrange(1, 10**6) * 10**7


def add(body, arguments, result, sizes=()):
    """Ports are a layout, an array and, if it has a `?`, the shape to declare."""
    def port(layout, array, shape=None):
        shape = shape or array.shape
        return f'{tensor(shape)} {{redist.layout = "{layout.text(shape)}"}}'

    name = f"f{len(cases)}"
    ports = ", ".join(f"%a{k}: {port(*argument)}" for k, argument in enumerate(arguments))
    functions.append(f"func.func @{name}({ports}) -> ({port(*result)}) {{\n{body}\n"
                     f"return %y : {tensor(result[2] if result[2:] else result[1].shape)}\n}}\n")
    cases.append(Case(name, [argument[:2] for argument in arguments], [result[:2]], sizes))


def offsets_from(argument, count):
    """Reads %k0, %k1 and so on from an argument."""
    return "".join(f"%c{k} = arith.constant {k} : index\n"
                   f"%i{k} = tensor.extract {argument}[%c{k}] : tensor<{count}xi64>\n"
                   f"%k{k} = arith.index_cast %i{k} : i64 to index\n" for k in range(count))


def replicated(mesh, *values):
    return Layout(mesh, ("",)), np.array(values, np.int64)


def random_layout(mesh, dim_count):
    axes = [""] * dim_count
    for axis in rng.sample(list(mesh), len(mesh)):
        if dim_count and rng.random() < 0.85:
            axes[rng.randrange(dim_count)] += axis
    ranks = np.prod(list(mesh.values()))
    return Layout(mesh, tuple(axes), rng.choice(["ceil", "trailing", "cyclic(1)", "cyclic(3)"]),
                  tuple(rng.sample(range(8), ranks)) if rng.random() < 0.3 else ())


def shifted(into, source, groups, offsets):
    """A group is the source's extents, the result's, and whether it is periodic."""
    result = into.reshape([np.prod(group[1], dtype=int) for group in groups]).copy()
    source = source.reshape([np.prod(group[0], dtype=int) for group in groups])
    places, origins = [], []
    for length, period, (_, _, periodic), offset in zip(result.shape, source.shape, groups,
                                                        offsets):
        origin = [(i - offset) % period if periodic and period else i - offset
                  for i in range(length)]
        places.append(np.array([i for i in range(length) if 0 <= origin[i] < period], int))
        origins.append(np.array([origin[i] for i in places[-1]], int))
    result[np.ix_(*places)] = source[np.ix_(*origins)]
    return result.reshape(into.shape)


def add_written_shift():
    """Three trips, of which the last two have the same offsets."""
    def extents():
        return [rng.choice([1, 2, 3, 5, 8, 13]) for _ in range(rng.choice([0, 1, 1, 1, 1, 2]))]

    groups = [(extents(), extents(), rng.random() < 0.4) for _ in range(rng.choice([1, 2, 2]))]
    source, into = (numbers(*(n for group in groups for n in group[side])) for side in (0, 1))
    offsets = [rng.choice([rng.randint(-3, 3)] * 9 + [rng.randint(-30, 30), -2**63, 2**63 - 2])
               for _ in groups]
    mesh = rng.choice(MESHES)
    other = mesh if rng.random() < 0.7 else rng.choice(MESHES)
    layouts = random_layout(other, source.ndim), random_layout(mesh, into.ndim)
    lists = {"source_groups": [len(group[0]) for group in groups],
             "result_groups": [len(group[1]) for group in groups],
             "periodic": [g for g, group in enumerate(groups) if group[2]]}
    attributes = ", ".join(f"{name} = array<i64: {str(items)[1:-1]}>"
                           for name, items in lists.items() if items)
    result = tensor(into.shape)
    wanted = shifted(shifted(into, source, groups, offsets), source, groups,
                     [offsets[0] + 1, *offsets[1:]])
    add(offsets_from("%a2", len(groups)) + f"""
        %one = arith.constant 1 : index
        %three = arith.constant 3 : index
        %y = scf.for %n = %c0 to %three step %one iter_args(%u = %a1) -> {result} {{
          %more = arith.minui %n, %one : index
          %first = arith.addi %k0, %more : index
          %v = "redist.shift"(%u, %a0, %first{", %k1" * (len(groups) - 1)}) {{{attributes}}}
              : ({result}, {tensor(source.shape)}{", index" * len(groups)}) -> {result}
          scf.yield %v : {result}
        }}""",
        [(layouts[0], source), (layouts[1], into), replicated(mesh, *offsets)],
        (layouts[1], wanted))


def add_pieces(mesh, axes, rule):
    layout = Layout(mesh, axes, rule)
    x, piece = numbers(151, 101), numbers(75, 64)
    whole, part, doubled = tensor(x.shape), tensor(piece.shape), tensor((302, 101))
    at = [replicated(mesh, 70, 9)]
    add(offsets_from("%a1", 2) +
        f"%y = tensor.extract_slice %a0[%k0, %k1] [75, 64] [1, 1] : {whole} to {part}",
        [(layout, x), *at], (layout, x[70:145, 9:73]))
    updated = x.copy()
    updated[70:145, 9:73] = piece
    add(offsets_from("%a2", 2) +
        f"%y = tensor.insert_slice %a1 into %a0[%k0, %k1] [75, 64] [1, 1] : {part} into {whole}",
        [(layout, x), (layout, piece), *at], (layout, updated))
    add(offsets_from("%a1", 2) + f"""
        %two = tensor.concat dim(0) %a0, %a0 : ({whole}, {whole}) -> {doubled}
        %y = tensor.extract_slice %two[%k0, 0] [151, 101] [1, 1] : {doubled} to {whole}""",
        [(layout, x), *at], (layout, np.roll(x, -70, 0)))
    add(offsets_from("%a1", 2) + f"""
        %zero = arith.constant 0 : i64
        %wide = tensor.pad %a0 low[100, 0] high[51, 0] {{
        ^bb0(%i: index, %j: index): tensor.yield %zero : i64
        }} : {whole} to {doubled}
        %y = tensor.extract_slice %wide[%k0, 0] [151, 101] [1, 1] : {doubled} to {whole}""",
        [(layout, x), *at], (layout, np.pad(x, [(100, 51), (0, 0)])[70:221]))


def add_submatrix():
    a, b = numbers(200, 200), numbers(200, 200)
    first, second = (Layout(GRID, ("x", "y"), f"cyclic({n})") for n in (8, 12))
    wanted = b.copy()
    wanted[70:90, 90:110] = a[10:30, 20:40]
    whole, part = tensor(a.shape), tensor((20, 20))
    add(f"""%s = tensor.extract_slice %a0[10, 20] [20, 20] [1, 1] : {whole} to {part}
        %y = tensor.insert_slice %s into %a1[70, 90] [20, 20] [1, 1] : {part} into {whole}""",
        [(first, a), (second, b)], (second, wanted))


def add_reshapes(rows):
    x = numbers(rows, 6)
    line, matrix, flat = Layout(GRID, ("xy",)), tensor(("?", 6)), tensor("?")
    for layout in Layout(GRID, ("xy", "")), Layout(GRID, ("x", "y")):
        add(f"%y = tensor.collapse_shape %a0 [[0, 1]] : {matrix} into {flat}",
            [(layout, x, ("?0", 6))], (line, x.ravel(), ("?",)), (rows,))
    sixths = f"""%c0 = arith.constant 0 : index
        %c6 = arith.constant 6 : index
        %n = tensor.dim %a0, %c0 : {flat}
        %rows = arith.divui %n, %c6 : index
        """
    for body in (f"%y = tensor.expand_shape %a0 [[0, 1]] output_shape [%rows, 6] : {flat} into",
                 f"""%shape = tensor.from_elements %rows, %c6 : tensor<2xindex>
                 %y = tensor.reshape %a0(%shape) : ({flat}, tensor<2xindex>) ->"""):
        add(f"{sixths}{body} {matrix}", [(line, x.ravel(), ("?0",))], (layout, x, ("?", 6)),
            (x.size,))


def add_awkward_reshape():
    x = numbers(2, 70001)
    add(f"%y = tensor.expand_shape %a0 [[0, 1]] output_shape [2, 70001] : tensor<140002xi64> into "
        f"{tensor(x.shape)}", [(Layout(LINE, ("x",)), x.ravel())], (Layout(LINE, ("", "x")), x))


add_pieces(LINE, ("x", ""), "ceil")
add_pieces(GRID, ("y", "x"), "cyclic(5)")
add_submatrix()
add_reshapes(4)
add_reshapes(1001)
add_awkward_reshape()
placed = subprocess.run(["redist-opt", "--redist-pipeline"], input="".join(functions), text=True,
                        capture_output=True, check=True)
assert not placed.stderr, placed.stderr
for text in placed.stdout.split("func.func")[1:]:
    assert '"redist.shift"' in text and "redist.all_" not in text, text
    assert "redist.exchange" not in text, text

for _ in range(40):
    add_written_shift()
x, line = numbers(23), Layout(LINE, ("x",))
add(offsets_from("%a1", 1) + f"""%y = "redist.shift"(%a0, %a0, %k0)
    : ({tensor(x.shape)}, {tensor(x.shape)}, index) -> {tensor(x.shape)}""",
    [(line, x), replicated(LINE, 2)], (line, np.concatenate([x[:2], x[:-2]])))
program = Program("".join(functions), cases)
program.check(8)
program.check(9, REDIST_TRANSPORT="mpi")
