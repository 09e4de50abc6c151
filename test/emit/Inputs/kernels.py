"""Seeded random functions of local code against NumPy: fusion, loops, BLAS and buffer reuse."""
import os
import sys

import numpy as np

from local import ELEMENTS, Function, check, close, listed, type_of

RANDOM = np.random.default_rng(int(os.environ.get("SEED", 1)))


def pick(items):
    return items[RANDOM.integers(len(items))]


def shuffled(letters):
    return "".join(RANDOM.permutation(list(letters))) if letters else ""


def integers(shape, dtype):
    values = RANDOM.integers(-4, 5, shape)
    return np.asarray(values * (1 + 2j) if np.dtype(dtype).kind == "c" else values, dtype)


def transposed(function, tile, old, new):
    shape = [tile.shape[old.index(letter)] for letter in new]
    return function.generic([tile], [(shape, tile.element)], "", f"{old}->{new}")[0]


def contraction(number):
    """Any loops in any order, perhaps behind transposes and conversions, from zero or not."""
    function = Function(f"contraction{number}", close)
    dtype = pick(["float32", "float32", "float64", "complex64", "complex128", "int32"])
    element = ELEMENTS[dtype]
    batch, m, n, k = (group[:RANDOM.integers(low, 3)]
                      for group, low in [("ab", 0), ("mo", 0), ("np", 0), ("kl", 1)])
    sizes = {letter: pick([1, 2, 3, 5, 9]) for letter in "abmonpkl"}
    sizes[pick("mnk")] = pick([0, 70, 70, 33])
    sides = [shuffled(batch + m + k), shuffled(batch + k + n), shuffled(batch + m + n)]
    widens = dtype == "float64" and RANDOM.random() < 0.6
    arrays = [integers([sizes[c] for c in side], dtype) for side in sides]
    operands = []
    for side, array in zip(sides[:2], arrays):
        stored = pick([side, shuffled(side)])
        array = np.einsum(f"{side}->{stored}", array).astype("f4" if widens else dtype)
        operands.append(transposed(function, function.argument(array), stored, side))
    if dtype in ("float32", "float64") and RANDOM.random() < 0.6:
        arrays[2] = np.zeros_like(arrays[2])
        operands.append(function.tile(arrays[2].shape, element))
        function.lines.append(f"{operands[2].name} = arith.constant dense<0.0> : "
                              + type_of(operands[2]))
    else:
        operands.append(function.argument(np.asarray(arrays[2])))
    add, multiply = {"f": ("arith.addf", "arith.mulf"), "i": ("arith.addi", "arith.muli"),
                     "c": ("complex.add", "complex.mul")}[dtype[0]]
    body = "%x = arith.extf %a : f32 to f64\n%y = arith.extf %b : f32 to f64\n" * widens
    body += f"%p = {multiply} {'%y, %x' if widens else '%a, %b'} : {element}\n"
    spec = "{},{}->{}".format(*sides)
    result, = function.generic(operands[:2], operands[2:],
                               body + f"%r0 = {add} %c, %p : {element}", spec)
    final = pick([sides[2], shuffled(sides[2])])
    want = np.einsum(f"{sides[2]}->{final}", np.einsum(spec, *arrays[:2]) + arrays[2])
    return function.finish((transposed(function, result, sides[2], final), want.astype(dtype)))


def reduction(number):
    function = Function(f"reduction{number}")
    op, dtype, reduce = pick([("addf", "float32", np.add), ("maximumf", "float32", np.maximum),
                              ("minnumf", "float64", np.minimum), ("addi", "int32", np.add),
                              ("xori", "int64", np.bitwise_xor)])
    shape = [pick([1, 3, 17, 64, 75]) for _ in range(RANDOM.integers(1, 4))]
    letters = "ijk"[:len(shape)]
    kept = shuffled(letters)[:RANDOM.integers(len(shape))]
    array = integers(shape, dtype) * 2 + 1
    axes = tuple(d for d, letter in enumerate(letters) if letter not in kept)
    want = np.einsum(f"{''.join(sorted(kept))}->{kept}", reduce.reduce(array, axes, dtype))
    first = integers(want.shape, dtype)
    result, = function.generic([function.argument(array)], [function.argument(first)],
                               f"%r0 = arith.{op} %b, %a : {ELEMENTS[dtype]}", f"{letters}->{kept}")
    return function.finish((result, reduce(want, first)))


class Graph:
    """Square tiles that are used again in many ways, inside and outside loops and branches.
    Each step writes IR, and gives a function that does the same to a dictionary of arrays."""

    def __init__(self, function, side):
        self.function, self.side = function, side

    def elementwise(self, pool, _):
        a, b = pick(pool[-3:]), pick(pool)
        how = pick(["ij", "ij", "ji", ["i", f"{self.side - 1} - j"], ["0", "j"]])
        result, = self.function.generic(
            [a, b], [(a.shape, "i32")],
            "%m = arith.subi %a, %b : i32\n%r0 = arith.addi %m, %a : i32", ["ij", how, "ij"])
        view = {"ij": lambda x: x, "ji": np.transpose, "i": np.fliplr, "0": lambda x: x[:1]}[
            how if isinstance(how, str) else how[0]]
        return [result], lambda at: [2 * at[a] - view(at[b])]

    def transpose(self, pool, _):
        a = pick(pool)
        return [transposed(self.function, a, "ij", "ji")], lambda at: [at[a].T]

    def reshape(self, pool, _):
        a = pick(pool)
        flat = self.function.op("reshape", [a], [self.side ** 2], "i32")
        return [self.function.op("reshape", [flat], a.shape, "i32")], lambda at: [at[a]]

    def diagonal(self, pool, _):
        a, b = pick(pool), pick(pool)
        results = self.function.generic([a], [b], "%r0 = arith.addi %a, %b : i32", "ij->ii")
        return results, lambda at: [at[b] + np.diag(at[a].sum(1, dtype="i4"))]

    def product(self, pool, _):
        a, b, c = pick(pool), pick(pool), pick(pool)
        body = "%m = arith.muli %a, %b : i32\n%r0 = arith.addi %c, %m : i32"
        return (self.function.generic([a, b], [c], body, "ik,kj->ij"),
                lambda at: [at[a] @ at[b] + at[c]])

    def block(self, pool, depth, steps):
        pool, work = list(pool), []
        kinds = [self.elementwise] * 4 + [self.transpose, self.reshape, self.diagonal, self.product]
        kinds += [self.counted, self.conditional, self.branch] * (depth < 2)
        for _ in range(steps):
            work.append(pick(kinds)(pool, depth + 1))
            pool += work[-1][0]

        def run(at):
            for results, step in work:
                at.update(zip(results, step(at)))
        return pool, run

    def fresh(self, count):
        return [self.function.tile((self.side,) * 2, "i32") for _ in range(count)]

    def region(self, pool, depth, count, first=""):
        pool, run = self.block(pool, depth, RANDOM.integers(0, 4))
        yielded = [pick(pool[-5:]) for _ in range(count)]
        names, types = listed(yielded)
        self.function.lines.append(f"scf.yield {first}{names} : {first and 'index, '}{types}\n}}")

        def values(at):
            run(at)
            return [at[tile] for tile in yielded]
        return values

    def loop(self, firsts, carried, trips, body):
        def run(at):
            values = [at[tile] for tile in firsts]
            for _ in range(trips):
                values = body({**at, **dict(zip(carried, values))})
            return values
        return run

    def counted(self, pool, depth):
        firsts = [pick(pool[-4:]) for _ in range(RANDOM.integers(1, 4))]
        carried, results = self.fresh(len(firsts)), self.fresh(len(firsts))
        end, step = RANDOM.integers(0, 4), RANDOM.integers(1, 3)
        pairs = ", ".join(f"{new.name} = {old.name}" for new, old in zip(carried, firsts))
        self.function.lines.append(
            f"{listed(results)[0]} = scf.for %i{depth} = %c0 to %c{end} step %c{step} "
            f"iter_args({pairs}) -> ({listed(results)[1]}) {{")
        body = self.region(pool + carried, depth, len(firsts))
        return results, self.loop(firsts, carried, len(range(0, end, step)), body)

    def conditional(self, pool, depth):
        firsts = [pick(pool[-4:]) for _ in range(RANDOM.integers(1, 4))]
        tested, carried, results = (self.fresh(len(firsts)) for _ in range(3))
        trips, types, n = RANDOM.integers(0, 4), listed(results)[1], results[0].name + "n"
        pairs = ", ".join(f"{new.name} = {old.name}" for new, old in zip(tested, firsts))
        arguments = ", ".join(f"{tile.name}: {type_of(tile)}" for tile in carried)
        self.function.lines.append(
            f"{n}, {listed(results)[0]} = scf.while ({n}0 = %c0, {pairs}) : (index, {types})"
            f" -> (index, {types}) {{\n{n}1 = arith.cmpi slt, {n}0, %c{trips} : index\n"
            f"scf.condition({n}1) {n}0, {listed(tested)[0]} : index, {types}\n}} do {{\n"
            f"^bb0({n}2: index, {arguments}):\n{n}3 = arith.addi {n}2, %c1 : index")
        body = self.region(pool + carried, depth, len(firsts), f"{n}3, ")
        return results, self.loop(firsts, carried, trips, body)

    def branch(self, pool, depth):
        results, taken = self.fresh(RANDOM.integers(1, 3)), pick(["true", "false"])
        self.function.lines.append("{} = scf.if %{taken} -> ({}) {{".format(
            *listed(results), taken=taken))
        first = self.region(pool, depth, len(results))
        self.function.lines.append("else {")
        second = self.region(pool, depth, len(results))
        return results, first if taken == "true" else second


def graph(number):
    function, side = Function(f"graph{number}"), pick([3, 3, 3, 5, 66])
    function.lines += [f"%c{k} = arith.constant {k} : index" for k in range(4)]
    function.lines += ["%true = arith.constant true", "%false = arith.constant false"]
    arrays = [integers((side, side), "i4") for _ in range(2)]
    at = {function.argument(array): array for array in arrays}
    pool, run = Graph(function, side).block(at, 0, 7)
    run(at)
    return function.finish(*[(tile, at[tile]) for tile in (pool[-1], pick(pool[-3:]), pick(pool))])


def transforms():
    for number, (real, kind) in enumerate([("f4", "c8"), ("f8", "c16")]):
        function = Function(f"fft{number}", close)
        values = RANDOM.standard_normal((6, 7, 41)).astype(real)
        signal = (values + 1j * values[::-1]).astype(kind)
        x, z, results = function.argument(values), function.argument(signal), []
        for dim in range(3):
            def fft(tile, way, want, dtype):
                attributes = f'kind = "{way}", dimension = {dim}'
                results.append((function.op("fft", [tile], want.shape,
                                            ELEMENTS[np.dtype(dtype).name], attributes),
                                want.astype(dtype)))
                return results[-1][0]
            fft(z, "forward", np.fft.fft(signal, axis=dim), kind)
            fft(z, "inverse", np.fft.ifft(signal, axis=dim), kind)
            fft(fft(x, "real", np.fft.rfft(values, axis=dim), kind), "inverse_real", values, real)
        yield function.finish(*results)


def sorts_and_updates():
    function = Function("sorts")
    keys, tags = integers((5, 37, 3), "i4"), RANDOM.standard_normal((5, 37, 3))
    operands, results = [function.argument(keys), function.argument(tags)], []
    for dim in range(3):
        pair = [function.tile(keys.shape, "i32"), function.tile(keys.shape, "f64")]
        function.lines.append(
            f'{listed(pair)[0]} = "redist.sort"({listed(operands)[0]}) {{dimension = {dim}, '
            "comparator = @less}"
            f" : ({listed(operands)[1]}) -> ({listed(pair)[1]})")
        order = np.argsort(keys, dim, kind="stable")
        results += zip(pair, (np.take_along_axis(array, order, dim) for array in (keys, tags)))
    yield function.finish(*results)

    function = Function("updates")
    table, rows = integers((4, 6), "i4"), integers((6, 5), "i4")
    where = np.array([3, -1, 0, 3, 4], "i8")
    operands = [function.argument(array) for array in (table, rows, where)]
    attributes = "dimensions = array<i64: -1, 0>, index_dimensions = array<i64: 1>"
    summed, replaced = table.copy(), table.copy()
    for column in 0, 2, 3:
        summed[where[column]] += rows[:, column]
        replaced[where[column]] = rows[:, column]
    yield function.finish(*[
        (function.op("index_update", operands, table.shape, "i32", attributes + more), want)
        for more, want in [(", combiner = @sum", summed), ("", replaced)]])


def convolution(image_order, weight_order, stride):
    function = Function(f"convolution_{image_order}", close)
    image, weights = integers((2, 9, 41, 8), "f4"), integers((3, 3, 8, 6), "f4")
    windows = np.lib.stride_tricks.sliding_window_view(image, (3, 3), (1, 2))
    result_order = image_order.replace("c", "f")
    want = np.einsum(f"nhwcpq,pqcf->{result_order}", windows[:, ::stride, ::stride], weights)
    arrays = [np.einsum(f"nhwc->{image_order}", image), np.einsum(f"pqcf->{weight_order}", weights)]
    shifted = {"h": f"h * {stride} + p", "w": f"w * {stride} + q"}
    result, = function.generic(
        [function.argument(array) for array in arrays], [function.argument(np.ones_like(want))],
        "%m = arith.mulf %a, %b : f32\n%r0 = arith.addf %c, %m : f32",
        [[shifted.get(loop, loop) for loop in image_order], weight_order, result_order])
    return function.finish((result, want + 1))


HELPERS = """func.func private @less(%a: i32, %b: i32, %c: f64, %d: f64) -> i1 {
  %0 = arith.cmpi slt, %a, %b : i32
  return %0 : i1
}
func.func private @sum(%a: i32, %b: i32) -> i32 {
  %0 = arith.addi %a, %b : i32
  return %0 : i32
}
"""

count = int(sys.argv[1])
functions = [make(number) for make in (contraction, reduction, graph) for number in range(count)]
functions += [convolution("nhwc", "pqcf", 2), convolution("nchw", "fcpq", 1)]
source = check([*functions, *transforms(), *sorts_and_updates()], sys.argv[2:], HELPERS)
assert source.count("/* Product, from") > count // 10, "too few contractions reach the kernels"
