"""Small computations as MLIR bodies, each beside the same thing in numpy."""
from typing import Callable, NamedTuple

import numpy as np


class Kernel(NamedTuple):
    arguments: list  # (shape, element type) of %a0, %a1, ...
    results: list  # The same for %r0, %r1, ...
    body: str
    reference: Callable


class Unknown(int):
    """An extent that the program spells as `?`."""

    def __str__(self):
        return "?"


def tensor(shape, element="f64"):
    return "tensor<" + "".join(f"{extent!s}x" for extent in shape) + element + ">"


def generic(result, loops, inputs, outputs, body):
    """Operands are (name, subscripts, shape, element); upper-case loops reduce."""
    operands = inputs + outputs
    names = ", ".join(loops.lower())
    maps = ", ".join(f"affine_map<({names}) -> ({operand[1]})>" for operand in operands)
    kinds = ", ".join('"reduction"' if loop.isupper() else '"parallel"' for loop in loops)
    attributes, _, body = body.rpartition("|")

    def types(group):
        return ", ".join(tensor(*operand[2:]) for operand in group)

    def listed(word, group):
        return f"{word}({', '.join(o[0] for o in group)} : {types(group)})" if group else ""

    scalars = ", ".join(f"%v{k}: {operand[3]}" for k, operand in enumerate(operands))
    return (f"{result} = linalg.generic {{{attributes} indexing_maps = [{maps}], "
            f"iterator_types = [{kinds}]}} {listed('ins', inputs)} {listed('outs', outputs)} {{\n"
            f"^bb0({scalars}):\n{body}\n}} -> ({types(outputs)})\n")


def empty(name, shape, element="f64"):
    return f"{name} = tensor.empty() : {tensor(shape, element)}\n"


def fill(name, value, shape, element="f64"):
    return f"{name} = arith.constant dense<{value}> : {tensor(shape, element)}\n"


def extend(name, source, shape, low, high, periodic=""):
    wider = [n + a + b for n, a, b in zip(shape, low, high)]
    wraps = f", periodic = array<i64: {periodic}>" if periodic else ""
    return (f'{name} = "redist.extend"({source}) {{low = array<i64: {str(low)[1:-1]}>, '
            f"high = array<i64: {str(high)[1:-1]}>{wraps}}} : "
            f"({tensor(shape)}) -> {tensor(wider)}\n")


def window(name, source, shape, offsets, sizes, strides):
    return (f"{name} = tensor.extract_slice {source}{list(offsets)} {list(sizes)} {list(strides)}"
            f" : {tensor(shape)} to {tensor(sizes)}\n")


def reshape(name, source, shape, to):
    return f'{name} = "redist.reshape"({source}) : ({tensor(shape)}) -> {tensor(to)}\n'


def f64(*shapes):
    return [(shape, "f64") for shape in shapes]


def matmul(m, k, n):
    return Kernel(
        f64([m, k], [k, n], [m, n]), f64([m, n]),
        f"%r0 = linalg.matmul ins(%a0, %a1 : {tensor([m, k])}, {tensor([k, n])}) "
        f"outs(%a2 : {tensor([m, n])}) -> {tensor([m, n])}\n",
        lambda a, b, c: [a @ b + c])


def column_fold(rows, step, reference, mark=""):
    return Kernel(
        f64([rows, 4], [4]), f64([4]),
        generic("%r0", "Ij", [("%a0", "i, j", [rows, 4], "f64")], [("%a1", "j", [4], "f64")],
                f"{mark}|{step}\nlinalg.yield %s : f64"),
        lambda a, start: [reference(a, start)])


def horner(a, start):
    for row in a:
        start = start * 0.5 + row
    return start


HORNER = ("%h = arith.constant 0.5 : f64\n%m = arith.mulf %v1, %h : f64\n"
          "%s = arith.addf %m, %v0 : f64")
HYPOT = ("%p = arith.mulf %v0, %v0 : f64\n%q = arith.mulf %v1, %v1 : f64\n"
         "%t = arith.addf %p, %q : f64\n%s = math.sqrt %t : f64")


def hypot(a, start):
    return np.sqrt((a * a).sum(0) + start * start)


def argmax():
    body = ("%i = linalg.index 1 : index\n%n = arith.index_cast %i : index to i32\n"
            "%more = arith.cmpf ogt, %v0, %v1 : f64\n%m = arith.select %more, %v0, %v1 : f64\n"
            "%at = arith.select %more, %n, %v2 : i32\nlinalg.yield %m, %at : f64, i32")
    return Kernel(
        f64([3, 61]), [([3], "f64"), ([3], "i32")],
        fill("%low", "-1.0e9", [3]) + fill("%none", -1, [3], "i32")
        + generic("%r0, %r1", "iJ", [("%a0", "i, j", [3, 61], "f64")],
                  [("%low", "i", [3], "f64"), ("%none", "i", [3], "i32")], body),
        lambda a: [a.max(1), a.argmax(1)])


def delayed_sums():
    """2 * (column sums of a + column sums of b) - c, and the sum of that."""
    def column_sums(name, source):
        return (f"{name} = linalg.reduce {{ arith.addf }} ins({source} : {tensor([7, 6])}) "
                f"outs(%zero : {tensor([6])}) dimensions = [0]\n")

    return Kernel(
        f64([7, 6], [7, 6], [6]), f64([]),
        fill("%zero", "0.0", [6]) + fill("%two", "2.0", [6]) + fill("%one", "1.0", [])
        + column_sums("%s", "%a0") + column_sums("%t", "%a1")
        + f"%u = arith.addf %s, %t : {tensor([6])}\n%w = arith.mulf %u, %two : {tensor([6])}\n"
        f"%x = arith.subf %w, %a2 : {tensor([6])}\n"
        f"%r0 = linalg.reduce {{ arith.addf }} ins(%x : {tensor([6])}) "
        f"outs(%one : {tensor([])}) dimensions = [0]\n",
        lambda a, b, c: [(2 * (a.sum(0) + b.sum(0)) - c).sum() + 1])


def stencil():
    shape, wide = [7, 9], [9, 11]
    body = extend("%e", "%a0", shape, [1, 1], [1, 1], "0")
    for name, offsets in (("%n", (0, 1)), ("%s", (2, 1)), ("%w", (1, 0)), ("%x", (1, 2))):
        body += window(name, "%e", wide, offsets, shape, (1, 1))
    body += (f"%ns = arith.subf %n, %s : {tensor(shape)}\n%wx = arith.mulf %w, %x : {tensor(shape)}"
             f"\n%r0 = arith.addf %ns, %wx : {tensor(shape)}\n")

    def reference(a):
        padded = np.pad(a, [(0, 0), (1, 1)])
        return [np.roll(a, 1, 0) - np.roll(a, -1, 0) + padded[:, :-2] * padded[:, 2:]]

    return Kernel(f64(shape), f64(shape), body, reference)


def interior_update():
    shape, inner = [10, 7], [8, 5]
    body = (window("%n", "%a0", shape, (0, 1), inner, (1, 1))
            + window("%s", "%a0", shape, (2, 0), inner, (1, 1))
            + f"%d = arith.subf %n, %s : {tensor(inner)}\n%r0 = tensor.insert_slice %d into "
            f"%a0[1, 1] {inner} [1, 1] : {tensor(inner)} into {tensor(shape)}\n")

    def reference(a):
        result = a.copy()
        result[1:-1, 1:-1] = a[:-2, 1:-1] - a[2:, :-2]
        return [result]

    return Kernel(f64(shape), f64(shape), body, reference)


def convolution():
    body = (extend("%e", "%a0", [13, 4], [2, 0], [2, 0]) + fill("%zero", "0.0", [7])
            + generic("%r0", "iKC", [("%e", "2 * i + 2 * k, c", [17, 4], "f64"),
                                     ("%a1", "2 - k, c", [3, 4], "f64"),
                                     ("%a1", "k, c", [3, 4], "f64")],
                      [("%zero", "i", [7], "f64")],
                      "%w = arith.subf %v1, %v2 : f64\n%m = arith.mulf %v0, %w : f64\n"
                      "%s = arith.addf %v3, %m : f64\nlinalg.yield %s : f64"))
    return Kernel(f64([13, 4], [3, 4]), f64([7]), body, lambda a, w: [np.array(
        [(np.pad(a, [(2, 2), (0, 0)])[2 * i:2 * i + 5:2] * (w[::-1] - w)).sum()
         for i in range(7)])])


def subscripted(subscripts, shape, reference):
    return Kernel(
        f64([12, 7]), f64(shape),
        empty("%e", shape) + generic("%r0", "ij", [("%a0", subscripts, [12, 7], "f64")],
                                     [("%e", "i, j", shape, "f64")], "linalg.yield %v0 : f64"),
        lambda a: [reference(a)])


def padded():
    return Kernel(f64([5, 6]), f64([8, 9]), extend("%r0", "%a0", [5, 6], [2, 0], [1, 3], "1"),
                  lambda a: [np.pad(np.pad(a, [(2, 1), (0, 0)]), [(0, 0), (0, 3)], "wrap")])


def concatenation():
    return Kernel(f64([5, 6], [4, 6]), f64([9, 6]),
                  f"%r0 = tensor.concat dim(0) %a0, %a1 : ({tensor([5, 6])}, {tensor([4, 6])}) -> "
                  f"{tensor([9, 6])}\n", lambda a, b: [np.concatenate([a, b])])


def reshaped(shape, to):
    return Kernel(f64(shape), f64(to), reshape("%r0", "%a0", shape, to), lambda a: [a.reshape(to)])


def lookup():
    body = ("%i = arith.index_cast %v0 : i32 to index\n%j = linalg.index 1 : index\n"
            f"%cell = tensor.extract %a0[%i, %j] : {tensor([5, 6])}\nlinalg.yield %cell : f64")
    return Kernel(
        [([5, 6], "f64"), ([8], "i32")], f64([8, 6]),
        empty("%e", [8, 6]) + generic("%r0", "ij", [("%a1", "i", [8], "i32")],
                                      [("%e", "i, j", [8, 6], "f64")], body),
        lambda table, rows: [table[rows]])


def scatter(adds):
    combiner = ", combiner = @add" if adds else ""

    def reference(into, updates, rows):
        result = into.copy()
        for row, update in zip(rows, updates):
            result[row] = result[row] * adds + update
        return [result]

    return Kernel(
        f64([5, 6], [8, 6]) + [([8], "i32")], f64([5, 6]),
        '%r0 = "redist.index_update"(%a0, %a1, %a2) {dimensions = array<i64: -1, 1>, '
        f"index_dimensions = array<i64: 0>{combiner}}} : ({tensor([5, 6])}, {tensor([8, 6])}, "
        f"{tensor([8], 'i32')}) -> {tensor([5, 6])}\n", reference)


def sort():
    return Kernel(f64([6, 7]), f64([6, 7]),
                  '%r0 = "redist.sort"(%a0) {dimension = 0, comparator = @less} : '
                  f"({tensor([6, 7])}) -> {tensor([6, 7])}\n", lambda a: [np.sort(a, 0)])


def plus_iota():
    body = ("%i = linalg.index 0 : index\n%n = arith.index_cast %i : index to i32\n"
            "%f = arith.sitofp %n : i32 to f64\nlinalg.yield %f : f64")
    return Kernel(
        f64([9, 5]), f64([9, 5]),
        empty("%e", [9, 5]) + generic("%iota", "ij", [], [("%e", "i, j", [9, 5], "f64")], body)
        + f"%r0 = arith.addf %a0, %iota : {tensor([9, 5])}\n",
        lambda a: [a + np.arange(9)[:, None]])


def iteration():
    """Three rounds of x = m x + x, negated in those where x[2] is positive."""
    vector, matrix = tensor([7]), tensor([7, 7])
    body = f"""
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %zero = arith.constant 0.0 : f64
      %r0 = scf.for %round = %c0 to %c3 step %c1 iter_args(%x = %a1) -> {vector} {{
        %y = linalg.matvec ins(%a0, %x : {matrix}, {vector}) outs(%x : {vector}) -> {vector}
        %cell = tensor.extract %x[%c2] : {vector}
        %positive = arith.cmpf ogt, %cell, %zero : f64
        %z = scf.if %positive -> {vector} {{
          %negated = arith.negf %y : {vector}
          scf.yield %negated : {vector}
        }} else {{
          scf.yield %y : {vector}
        }}
        scf.yield %z : {vector}
      }}
    """

    def reference(m, x):
        for _ in range(3):
            x = (m @ x + x) * (-1 if x[2] > 0 else 1)
        return [x]

    return Kernel(f64([7, 7], [7]), f64([7]), body, reference)


def doubling():
    """Doubles x while its sum of squares is below 1000."""
    vector = tensor([9])
    body = fill("%zero", "0.0", []) + f"""
      %limit = arith.constant 1000.0 : f64
      %r0 = scf.while (%x = %a0) : ({vector}) -> {vector} {{
        %dot = linalg.dot ins(%x, %x : {vector}, {vector}) outs(%zero : tensor<f64>) -> tensor<f64>
        %squares = tensor.extract %dot[] : tensor<f64>
        %small = arith.cmpf olt, %squares, %limit : f64
        scf.condition(%small) %x : {vector}
      }} do {{
      ^bb0(%x: {vector}):
        %y = arith.addf %x, %x : {vector}
        scf.yield %y : {vector}
      }}
    """

    def reference(x):
        while x @ x < 1000:
            x = 2 * x
        return [x]

    return Kernel(f64([9]), f64([9]), body, reference)


def moved_window():
    """Copies three rows from one place known at run time to another."""
    whole, part = tensor([8, 4]), tensor([3, 4])
    body = "".join(
        f"%k{k} = arith.constant {k} : index\n"
        f"%n{k} = tensor.extract %a1[%k{k}] : tensor<2xi32>\n"
        f"%i{k} = arith.index_cast %n{k} : i32 to index\n" for k in range(2))
    body += (f"%rows = tensor.extract_slice %a0[%i0, 0] [3, 4] [1, 1] : {whole} to {part}\n"
             f"%r0 = tensor.insert_slice %rows into %a0[%i1, 0] [3, 4] [1, 1] : "
             f"{part} into {whole}\n")

    def reference(a, at):
        result = a.copy()
        result[at[1]:at[1] + 3] = a[at[0]:at[0] + 3]
        return [result]

    return Kernel([([8, 4], "f64"), ([2], "i32")], f64([8, 4]), body, reference)


def pooling():
    body = fill("%low", "-1.0e9", [6, 3]) + empty("%window", [2, 2]) + generic(
        "%r0", "ijKL", [("%a0", "2 * i + k, 2 * j + l", [12, 6], "f64"),
                        ("%window", "k, l", [2, 2], "f64")], [("%low", "i, j", [6, 3], "f64")],
        "%m = arith.maximumf %v2, %v0 : f64\nlinalg.yield %m : f64")
    return Kernel(f64([12, 6]), f64([6, 3]), body, lambda a: [a.reshape(6, 2, 3, 2).max((1, 3))])


def parity():
    """Whether each column has an odd number of positive cells, and whether all are."""
    body = fill("%yes", "true", [5], "i1") + generic(
        "%r0, %r1", "Ij", [("%a0", "i, j", [4, 5], "f64")], [("%yes", "j", [5], "i1")] * 2,
        "%zero = arith.constant 0.0 : f64\n%p = arith.cmpf ogt, %v0, %zero : f64\n"
        "%odd = arith.addi %v1, %p : i1\n%all = arith.andi %v2, %p : i1\n"
        "linalg.yield %odd, %all : i1, i1")
    return Kernel(f64([4, 5]), [([5], "i1")] * 2, body,
                  lambda a: [(a > 0).sum(0) % 2 == 0, (a > 0).all(0)])


def pending_detour():
    """Annotations that make reductions pending leave the array's value as it was."""
    layouts = ["[4, 6] mesh(x=2, y=3) partial(x: sum)",
               "[4, 6] mesh(x=2, y=3) partial(x: sum, y: prod)",
               "[4, 6] mesh(x=2, y=3) partial(y: max, x: sum)",
               "[4{x}, 6] mesh(x=2, y=3) partial(y: sum)",
               "[4, 6] mesh(a=4) partial(a: sum)"]
    names = ["%a0"] + [f"%p{k}" for k in range(len(layouts))]
    matrix = tensor([4, 6])
    body = "".join(f'{to} = "redist.annotate"({source}) {{layout = "{layout}"}} : '
                   f"({matrix}) -> {matrix}\n"
                   for source, to, layout in zip(names, names[1:], layouts))
    return Kernel(f64([4, 6]), f64([4, 6]),
                  body + f"%r0 = arith.mulf {names[-1]}, %a0 : {matrix}\n", lambda a: [a * a])


def marked_argmax():
    body = ("%more = arith.cmpf ogt, %v0, %v2 : f64\n%m = arith.select %more, %v0, %v2 : f64\n"
            "%at = arith.select %more, %v1, %v3 : i32\nlinalg.yield %m, %at : f64, i32")
    return Kernel(
        [([12, 18], "f64"), ([12, 18], "i32")], [([], "f64"), ([], "i32")],
        fill("%low", "-1.0e9", []) + fill("%none", -1, [], "i32")
        + generic("%r0, %r1", "IJ",
                  [("%a0", "i, j", [12, 18], "f64"), ("%a1", "i, j", [12, 18], "i32")],
                  [("%low", "", [], "f64"), ("%none", "", [], "i32")],
                  "redist.associative,|" + body),
        lambda a, tags: [a.max(), tags.flat[a.argmax()]])


HELPERS = """
func.func private @add(%a: f64, %b: f64) -> f64 {
  %sum = arith.addf %a, %b : f64
  return %sum : f64
}
func.func private @less(%a: f64, %b: f64) -> i1 {
  %less = arith.cmpf olt, %a, %b : f64
  return %less : i1
}
"""


def product_from_sum():
    """A pending sum passes through a split product, so two kinds are pending at once."""
    def annotate(name, source, shape, dims, pending=""):
        return (f'{name} = "redist.annotate"({source}) '
                f'{{layout = "[{dims}] mesh(x=2, y=3) {pending}"}} : '
                f"({tensor(shape)}) -> {tensor(shape)}\n")

    step = ("%one = arith.constant 1.0 : f64\n%c = arith.constant 1000.0 : f64\n"
            "%q = arith.divf %v0, %c : f64\n%f = arith.addf %q, %one : f64\n"
            "%s = arith.mulf %v1, %f : f64\nlinalg.yield %s : f64")
    return Kernel(
        f64([3000, 64], [64]), f64([64]),
        annotate("%rows", "%a0", [3000, 64], "3000{y}, 64")
        + annotate("%start", "%a1", [64], "64", "partial(x: sum)")
        + generic("%p", "Ij", [("%rows", "i, j", [3000, 64], "f64")],
                  [("%start", "j", [64], "f64")], step)
        + annotate("%r0", "%p", [64], "64", "partial(x: sum, y: prod)"),
        lambda a, start: [start * (a / 1000 + 1).prod(0)])


def shuffles(count):
    """Fused into one subscript, these would double its length each."""
    names = ["%a0"] + [f"%s{k}" for k in range(1, count)] + ["%r0"]
    body = empty("%e", [8]) + "".join(
        generic(to, "i", [(source, "i floordiv 2 + (i mod 2) * 4", [8], "f64")],
                [("%e", "i", [8], "f64")], "linalg.yield %v0 : f64")
        for source, to in zip(names, names[1:]))
    order = np.arange(8)
    for _ in range(count):
        order = order[[0, 4, 1, 5, 2, 6, 3, 7]]
    return Kernel(f64([8]), f64([8]), body, lambda a: [a[order]])


KERNELS = {
    "matmul": matmul(5, 12, 7),
    "product": column_fold(31, "%s = arith.mulf %v0, %v1 : f64", lambda a, s: a.prod(0) * s),
    "maximum": column_fold(3, "%s = arith.maximumf %v0, %v1 : f64",
                           lambda a, s: np.maximum(a.max(0), s)),
    "horner": column_fold(100, HORNER, horner),
    "hypot": column_fold(60, HYPOT, hypot, "redist.associative,"),
    "argmax": argmax(),
    "marked_argmax": marked_argmax(),
    "pending_detour": pending_detour(),
    "delayed_sums": delayed_sums(),
    "stencil": stencil(),
    "interior_update": interior_update(),
    "convolution": convolution(),
    "reverse": subscripted("11 - i, 6 - j", [12, 7], lambda a: a[::-1, ::-1]),
    "strided": subscripted("10 - 2 * i, 3 * j", [6, 3], lambda a: a[10::-2, ::3]),
    "falling": subscripted("11 - i - 2 * j, 6 - j", [7, 3], lambda a: np.fromfunction(
        lambda i, j: a[11 - i - 2 * j, 6 - j], [7, 3], dtype=int)),
    "one_row": subscripted("7, j", [2, 7], lambda a: a[[7, 7]]),
    "repeat": subscripted("i floordiv 2, j", [24, 7], lambda a: a.repeat(2, 0)),
    "padded": padded(),
    "concatenation": concatenation(),
    "split": reshaped([12, 6], [2, 6, 3, 2]),
    "merge": reshaped([5, 6, 2], [30, 2]),
    "regroup": reshaped([6, 4], [4, 6]),
    "lookup": lookup(),
    "scatter_add": scatter(True),
    "scatter_replace": scatter(False),
    "sort": sort(),
    "plus_iota": plus_iota(),
    "iteration": iteration(),
    "doubling": doubling(),
    "moved_window": moved_window(),
    "pooling": pooling(),
    "parity": parity(),
    "no_terms": matmul(4, 0, 3),
    "sized_matmul": matmul(Unknown(5), Unknown(8), Unknown(4)),
    "sized_horner": column_fold(Unknown(5), HORNER, horner),
    "sized_hypot": column_fold(Unknown(4), HYPOT, hypot, "redist.associative,"),
    "sized_reshape": reshaped([Unknown(5), 6], [Unknown(5), 2, 3]),
    "product_from_sum": product_from_sum(),
    "shuffles": shuffles(31),
}
