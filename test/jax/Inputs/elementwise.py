"""Every elementwise op, on the values where implementations differ."""
import math
import operator
import statistics

import numpy as np

from stablehlo import BF16, Program, direction, from_bf16, numbers, to_bf16

FLOATS = np.array([0, -0.0, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 0.999, -0.3, 7, 255.9, -128.7, 1e-20,
                   3e9, -3e9, 5e9, np.inf, -np.inf, np.nan], "f4")
INTEGERS = np.array([0, 1, -1, 2, 3, 7, 8, 31, 32, 33, -7, -128, 127, -2**31, 2**31 - 1])
ORDERS = {"EQ": operator.eq, "NE": operator.ne, "LT": operator.lt, "LE": operator.le,
          "GT": operator.gt, "GE": operator.ge}
ANALYTIC = {
    "negate": np.negative, "abs": np.abs, "sqrt": np.sqrt, "rsqrt": lambda a: 1 / np.sqrt(a),
    "exponential": np.exp, "exponential_minus_one": np.expm1, "log": np.log,
    "log_plus_one": np.log1p, "logistic": lambda a: 1 / (1 + np.exp(-a)), "sine": np.sin,
    "cosine": np.cos, "tan": np.tan, "tanh": np.tanh, "chlo.sinh": np.sinh, "chlo.cosh": np.cosh,
    "chlo.square": np.square, "chlo.conj": np.conj, "real": np.real, "imag": np.imag}
ARITHMETIC = {"add": np.add, "subtract": np.subtract, "multiply": np.multiply,
              "divide": np.divide, "power": np.power, "maximum": np.maximum,
              "minimum": np.minimum}


def each(function, *arrays):
    return np.vectorize(function, otypes=[arrays[0].dtype])(*arrays)


def exactly(function, dtype, *arrays):
    """Computes on Python's integers, and wraps the result."""
    cells = np.vectorize(lambda *xs: function(*map(int, xs)) % 2**64, otypes=["u8"])(*arrays)
    return cells.astype(dtype)


def compare(program, a, b):
    for name, order in ORDERS.items():
        program.expect("compare", [a, b], order(a, b), comparison_direction=direction(name))


def floats(program):
    unary = {**ANALYTIC, "sign": np.sign, "cbrt": np.cbrt, "floor": np.floor, "ceil": np.ceil,
             "round_nearest_even": np.rint, "is_finite": np.isfinite, "chlo.is_inf": np.isinf,
             "round_nearest_afz": lambda a: np.trunc(a + np.copysign(np.float32(0.5), a)),
             "chlo.is_pos_inf": np.isposinf, "chlo.is_neg_inf": np.isneginf,
             "chlo.asin": np.arcsin, "chlo.acos": np.arccos, "chlo.atan": np.arctan,
             "chlo.asinh": np.arcsinh, "chlo.acosh": np.arccosh, "chlo.atanh": np.arctanh,
             "chlo.erf": lambda a: each(math.erf, a), "chlo.erfc": lambda a: each(math.erfc, a)}
    for op, reference in unary.items():
        program.expect(op, [FLOATS], reference(FLOATS))
    a, b = np.meshgrid(FLOATS, FLOATS)
    for op, reference in {**ARITHMETIC, "remainder": np.fmod, "atan2": np.arctan2}.items():
        program.expect(op, [a, b], reference(a, b))
    compare(program, a, b)
    program.expect("select", [a < b, a, b], np.where(a < b, a, b))
    program.expect("select", [np.False_, a, b], b)
    program.expect("clamp", [np.float32(-1), a, b], np.minimum(np.maximum(a, -1), b))

    ordered = np.array([-np.nan, -np.inf, -1, -0.0, 0, 1e-40, np.inf, np.nan], "f4")
    program.expect("compare", np.meshgrid(ordered, ordered), np.tri(8, k=-1, dtype=bool),
                   comparison_direction=direction("LT"),
                   compare_type="#stablehlo<comparison_type TOTALORDER>")


def special_functions(program):
    for dtype, closest in ("f4", 1e-6), ("f8", 1e-15):
        x = np.array([0, 1e-9, -0.1, 0.5, 0.9, -0.997, 0.9999, 1 - closest], dtype)
        x = np.append(x, (1 - np.geomspace(1e-5, closest, 12)).astype(dtype))
        inverse = each(lambda p: math.copysign(
            statistics.NormalDist().inv_cdf((1 - abs(float(p))) / 2), p) / math.sqrt(2), x)
        program.expect("chlo.erf_inv", [np.append(x, np.array([-1, 2], dtype))],
                       np.append(inverse, np.array([-np.inf, np.nan], dtype)))
    x = np.array([0.01, 0.5, 1, 2, 3.7, 150, -0.4, -7.25])
    program.expect("chlo.lgamma", [np.append(x, [0, -3, np.inf])],
                   np.append(each(math.lgamma, x), [np.inf] * 3))
    x = np.array([-3e38, -1e10, 3e38, -np.inf, np.nan, 1e-45, -1e-45, 1.001, 4e36, -2.5], "f4")
    program.expect("chlo.lgamma", [x], np.array(
        [*[np.inf] * 4, np.nan, *map(math.lgamma, x[5:].tolist())], "f4"))
    parts = [0, -1e-30, 1, 89.5, -100, 710.5, 3e38]
    for dtype in "c8", "c16":
        z = np.array([complex(x, y) for x in parts for y in parts], dtype)
        for op, reference in ("chlo.sinh", np.sinh), ("chlo.cosh", np.cosh):
            program.expect(op, [z], reference(z))
    program.expect("sign", [np.array([3e38 - 3e38j, 1e-45 + 1e-45j, 0], "c8")],
                   (np.array([1 - 1j, 1 + 1j, 0]) / 2 ** 0.5).astype("c8"))
    half = -np.euler_gamma - 2 * math.log(2)
    program.expect("chlo.digamma", [np.array([1, 4, 0.5, -0.5, 0.25, -2])],
                   np.array([-np.euler_gamma, 11 / 6 - np.euler_gamma, half, half + 2,
                             half - math.log(2) - math.pi / 2, np.nan]))


def truncated_quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def integers(program, dtype):
    a, b = np.meshgrid(INTEGERS.astype(dtype), INTEGERS.astype(dtype))
    width = 8 * a.itemsize
    size = 2**width

    def signed(x):
        return (x + size // 2) % size - size // 2

    for op, reference in {
            "add": operator.add, "subtract": operator.sub, "multiply": operator.mul,
            "maximum": max, "minimum": min, "and": operator.and_, "or": operator.or_,
            "xor": operator.xor,
            "divide": lambda x, y: truncated_quotient(x, y) if y else -1,
            "remainder": lambda x, y: x - y * truncated_quotient(x, y) if y else x,
            "power": lambda x, y: pow(x, abs(y), size) if y >= 0 or abs(x) == 1 else 0,
            "shift_left": lambda x, y: x << min(y % size, width),
            "shift_right_logical": lambda x, y: x % size >> min(y % size, width),
            "shift_right_arithmetic": lambda x, y: signed(x) >> min(y % size, width)}.items():
        program.expect(op, [a, b], exactly(reference, dtype, a, b))
    for op, reference in {
            "negate": operator.neg, "abs": abs, "not": operator.invert,
            "sign": lambda x: (x > 0) - (x < 0), "popcnt": lambda x: bin(x % size).count("1"),
            "count_leading_zeros": lambda x: width - (x % size).bit_length()}.items():
        program.expect(op, [a], exactly(reference, dtype, a))
    compare(program, a, b)
    for target in "?", "i2", "u8", "f4", "c16":
        program.expect("convert", [a], a.astype(target))


def booleans(program):
    a, b = np.meshgrid([False, True], [False, True])
    for op, expected in {"add": a | b, "multiply": a & b, "maximum": a | b, "minimum": a & b,
                         "and": a & b, "or": a | b, "xor": a ^ b}.items():
        program.expect(op, [a, b], expected)
    program.expect("not", [a], ~a)
    compare(program, a, b)
    for target in "i4", "f4":
        program.expect("convert", [a], a.astype(target))


def complex_numbers(program):
    z = np.array([1 + 2j, 1 - 0.5j, -0.3 + 0.1j, -2 - 1j], "c8")
    for op, reference in {**ANALYTIC, "sign": lambda a: a / abs(a)}.items():
        program.expect(op, [z], reference(z))
    a, b = np.meshgrid(z, z)
    for op, reference in ARITHMETIC.items():
        program.expect(op, [a, b], reference(a, b))
    compare(program, a, b)
    program.expect("complex", [z.real, z.imag], z)
    program.expect("convert", [z], z.astype("c16"))
    program.expect("convert", [z], z.real.astype("i4"))


def conversions(program):
    for dtype in "i1", "u1", "i4", "u4", "i8":
        limits = np.iinfo(dtype)
        program.expect("convert", [FLOATS], np.array(
            [0 if x != x else int(min(max(float(x), limits.min), limits.max)) for x in FLOATS],
            dtype))
    program.expect("convert", [FLOATS], FLOATS != 0)
    program.expect("bitcast_convert", [FLOATS], FLOATS.view("u4"))
    program.expect("bitcast_convert", [FLOATS], FLOATS.view("i1").reshape(-1, 4))
    program.expect("bitcast_convert", [FLOATS.view("u2").reshape(-1, 2)], FLOATS)


def narrow_floats(program):
    ties = np.array([1 + 2**-8, 1 + 3 * 2**-8, 1 + 2**-11, 1 + 3 * 2**-11, 65519, 65520], "f4")
    x = np.append(FLOATS, ties)
    half, brain = x.astype("f2"), to_bf16(x)
    program.expect("convert", [x], half)
    program.expect("convert", [x], brain)
    program.expect("convert", [half], to_bf16(half))
    program.expect("reduce_precision", [x], half.astype("f4"), exponent_bits="5 : i32",
                   mantissa_bits="10 : i32")
    a, b = np.meshgrid(half, half)
    program.expect("multiply", [a, b], a * b)
    program.expect("chlo.next_after", [a, b], np.nextafter(a, b))
    a, b = (grid.view(BF16) for grid in np.meshgrid(brain, brain))
    program.expect("add", [a, b], to_bf16(from_bf16(a) + from_bf16(b)))


def float8(program, name, mantissa, bias, finite_codes):
    """Rounds by searching the type's numbers, and one more that stands for overflow."""
    exponent, fraction = np.divmod(np.arange(finite_codes + 1), 2**mantissa)
    sizes = np.ldexp(fraction + (exponent > 0) * 2**mantissa,
                     np.maximum(exponent, 1) - bias - mantissa)
    table = np.full(128, np.nan, "f4")
    table[:finite_codes] = sizes[:-1]
    if "FN" not in name:
        table[finite_codes] = np.inf
    table = np.concatenate([table, -table])
    if "UZ" in name:
        table[128] = np.nan
    dtype = np.dtype("u1", metadata={"name": name, "decode": table.__getitem__})

    def rounded(x):
        distance = abs(np.minimum(abs(x), sizes[-1])[:, None] - sizes)
        code = (2 * (distance > distance.min(1)[:, None]) + np.arange(len(sizes)) % 2).argmin(1)
        code = np.where(np.isnan(x), np.isnan(table).argmax(), code | 128 * ((x < 0) & (code > 0)))
        return code.astype("u1").view(dtype)

    codes, ties = np.arange(256, dtype="u1").view(dtype), (sizes[1:] + sizes[:-1]) / 2
    program.expect("convert", [codes], table.astype("f2"))
    for x in np.append(FLOATS, ties.astype("f4")), np.append(ties * (1 + 1e-12), ties * -0.9999):
        program.expect("convert", [x], rounded(x))
    others = np.roll(codes, 37).view(dtype)
    program.expect("multiply", [codes, others], rounded(table * table[others]))
    program.expect("compare", [codes, others], table < table[others],
                   comparison_direction=direction("LT"))
    program.expect("dot_general", [codes[:40], codes[60:100]], table[:40] @ table[60:100],
                   dot_dimension_numbers=numbers("dot", lhs_contracting_dimensions=[0],
                                                 rhs_contracting_dimensions=[0]))


def main():
    np.seterr(all="ignore")
    program = Program()
    for cases in floats, special_functions, booleans, complex_numbers, conversions, narrow_floats:
        cases(program)
    for dtype in "i4", "u4", "i1":
        integers(program, dtype)
    for kind in ("f8E5M2", 2, 15, 124), ("f8E4M3FN", 3, 7, 127), ("f8E4M3FNUZ", 3, 8, 128):
        float8(program, *kind)
    program.check()


main()
