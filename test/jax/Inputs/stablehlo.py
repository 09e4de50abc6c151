"""Writes StableHLO in the generic form, one op at a time, and checks its results against numpy."""
import itertools

import numpy as np

from redist_run import run

MESH = '#sdy.mesh<["x"=2, "y"=2]>'
# numpy has no bfloat16: it is kept as its bits, under a type of its own.
BF16 = np.dtype("u2", metadata={"name": "bf16"})


def to_bf16(values):
    bits = np.asarray(values, "f4").view("u4").astype("u8")
    return ((bits + 0x7FFF + (bits >> 16 & 1)) >> 16).astype("u2").view(BF16)


def from_bf16(bits):
    return (bits.astype("u4") << 16).view("f4")


def element(dtype):
    if dtype.metadata:
        return dtype.metadata["name"]
    bits = 8 * dtype.itemsize
    return {"b": "i1", "i": f"i{bits}", "u": f"ui{bits}", "f": f"f{bits}",
            "c": f"complex<f{bits // 2}>"}[dtype.kind]


def tensor(array):
    return "tensor<" + "".join(f"{n}x" for n in array.shape) + element(array.dtype) + ">"


def types(arrays):
    return ", ".join(map(tensor, arrays))


def integers(values):
    return "array<i64" + (": " if len(values) else "") + ", ".join(map(str, values)) + ">"


def attribute(value):
    if isinstance(value, str):
        return value
    if isinstance(value, (int, np.integer)):
        return f"{value} : i64"
    if np.ndim(value) == 2:
        return f"dense<{np.asarray(value).tolist()}> : tensor<{len(value)}x2xi64>"
    return integers(value)


def numbers(kind, **fields):
    listed = (f"{name} = {np.asarray(value, int).tolist()}" for name, value in fields.items())
    return f"#stablehlo.{kind}<{', '.join(listed)}>"


def direction(name):
    return f"#stablehlo<comparison_direction {name}>"


def combiner(op, dtype):
    """A region that applies the op to two scalars or, if that is None, gives the second."""
    t = tensor(np.zeros((), dtype))
    compute = f'%c = "stablehlo.{op}"(%a, %b) : ({t}, {t}) -> {t}\n' if op else ""
    return (f'{{^bb0(%a: {t}, %b: {t}):\n{compute}'
            f'"stablehlo.return"({"%c" if op else "%b"}) : ({t}) -> ()}}')


def comparator(name, *dtypes, key=0):
    """A region that compares one pair of its arguments."""
    ts = [tensor(np.zeros((), dtype)) for dtype in dtypes]
    arguments = ", ".join(f"%a{i}: {t}, %b{i}: {t}" for i, t in enumerate(ts))
    return (f'{{^bb0({arguments}):\n%c = "stablehlo.compare"(%a{key}, %b{key}) '
            f'{{comparison_direction = {direction(name)}}} : ({ts[key]}, {ts[key]}) '
            '-> tensor<i1>\n"stablehlo.return"(%c) : (tensor<i1>) -> ()}')


class Program:
    """One function of independent ops. With a generator, each port gets a random sharding."""

    def __init__(self, random=None):
        self.random = random
        self.arguments, self.lines, self.results, self.literals = [], [], [], []

    def literal(self, value, dtype, shape=()):
        """An operand that is a constant of the program, not an argument."""
        array, name = np.zeros(shape, dtype), f"%c{len(self.lines)}"
        self.lines.append(
            f'{name} = "stablehlo.constant"() {{value = {value}}} : () -> {tensor(array)}')
        self.literals.append((array, name))
        return array

    def argument(self, array):
        for known, name in self.literals:
            if known is array:
                return name
        if not any(array is known for known in self.arguments):
            self.arguments.append(array)
        return f"%arg{next(i for i, known in enumerate(self.arguments) if known is array)}"

    def expect(self, op, operands, expected, regions=(), **attributes):
        operands = [np.asarray(operand) for operand in operands]
        expected = [np.asarray(e) for e in (expected if isinstance(expected, list) else [expected])]
        name = f"%r{len(self.lines)}"
        listed = ", ".join(f"{key} = {attribute(value)}" for key, value in attributes.items())
        self.lines.append(
            f'{name}:{len(expected)} = "{op if "." in op else "stablehlo." + op}"'
            f'({", ".join(map(self.argument, operands))}) '
            + (f'({", ".join(regions)}) ' if regions else "")
            + f"{{{listed}}} : ({types(operands)}) -> ({types(expected)})")
        self.results += [(f"{name}#{i}", e, self.lines[-1]) for i, e in enumerate(expected)]

    def sharding(self, array):
        """The axes of each dimension, as a string of their letters; None leaves it open."""
        if self.random is None:
            return None
        dims = [""] * (array.ndim + 1)
        for axis in self.random.permutation(["x", "y"]):
            dims[self.random.integers(len(dims))] += axis
        return dims[:-1]

    def port(self, array):
        dims = self.sharding(array)
        if dims is None:
            return tensor(array)
        listed = ", ".join("{" + ", ".join(f'"{axis}"' for axis in axes) + "}" for axes in dims)
        return f"{tensor(array)} {{sdy.sharding = #sdy.sharding<@mesh, [{listed}]>}}"

    def text(self):
        names, arrays, _ = zip(*self.results)
        arguments = ", ".join(f"%arg{i}: {self.port(a)}" for i, a in enumerate(self.arguments))
        return "\n".join([
            'module attributes {mhlo.num_partitions = 4 : i32} {',
            f'"sdy.mesh"() {{mesh = {MESH}, sym_name = "mesh"}} : () -> ()',
            f"func.func @main({arguments}) -> ({', '.join(map(self.port, arrays))}) {{",
            *self.lines, f"return {', '.join(names)} : {types(arrays)}", "}}"])

    def check(self):
        results = run(self.text(), *(a.astype(a.dtype.str) for a in self.arguments))
        wrong = [f"{line}\n  got {got}\n  expected {expected}"
                 for got, (_, expected, line) in itertools.zip_longest(results, self.results)
                 if not agree(got, expected)]
        assert not wrong, "\n".join(wrong)


class Sharded(Program):
    """Its ports take these shardings, arguments first."""

    def __init__(self, shardings):
        super().__init__()
        self.shardings = iter(shardings)

    def sharding(self, array):
        return next(self.shardings)


def agree(got, expected):
    if got.shape != expected.shape or got.dtype != expected.dtype:
        return False
    if expected.dtype.metadata:
        decode = expected.dtype.metadata.get("decode", from_bf16)
        return np.array_equal(decode(got), decode(expected), equal_nan=True)
    if expected.dtype.kind not in "fc" or expected.dtype == "f2":
        return np.array_equal(got, expected, equal_nan=expected.dtype == "f2")
    tolerance = 200 * np.finfo(expected.dtype).eps
    return np.allclose(got, expected, tolerance, tolerance, equal_nan=True)
