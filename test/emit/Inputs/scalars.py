"""Each scalar op on edge values, against Python's integers and NumPy's floats."""
import functools
import math
import sys

import numpy as np

from local import Function, check

np.seterr(all="ignore")
FUNCTIONS = []


def add(name, body, inputs, outputs, agree=None):
    """`inputs` and `outputs` are pairs of an element type and an array. The body has %a, %b and
    %c, and makes %r0, %r1 and so on."""
    function = Function(name, agree)
    tiles = [function.argument(array, element) for element, array in inputs]
    results = function.generic(tiles, [(array.shape, element) for element, array in outputs], body)
    FUNCTIONS.append(function.finish(*zip(results, (array for _, array in outputs))))


def add_all(name, inputs, table, agree=None):
    """One function for many ops: each row is the op's text, its result type and its values."""
    body = [f"%r{k} = {text}" for k, (text, _, _) in enumerate(table)]
    add(name, "\n".join(body), inputs, [row[1:] for row in table], agree)


def pairs(values):
    return np.repeat(values, len(values)), np.tile(values, len(values))


def signed(value, bits):
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def stored(values, bits):
    """i1 is 0 or 1, and other widths are sign-extended."""
    size = max(1, 1 << (bits - 1).bit_length() >> 3)
    return np.array([v & 1 if bits == 1 else signed(v, bits) for v in values], f"i{size}")


def toward_zero(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def integer_ops(bits):
    element, top = f"i{bits}", 1 << bits
    edges = {0, 1, -1, 2, -7, 5, bits - 1, bits, top // 2, top // 2 - 1, top // 3}
    a, b = pairs(stored(sorted({signed(v, bits) for v in edges}), bits))
    cells = [(signed(int(x), bits), signed(int(y), bits), int(x) % top, int(y) % top)
             for x, y in zip(a, b)]
    binary = {
        "arith.addi": lambda x, y, u, v: x + y, "arith.subi": lambda x, y, u, v: x - y,
        "arith.muli": lambda x, y, u, v: x * y, "arith.andi": lambda x, y, u, v: x & y,
        "arith.ori": lambda x, y, u, v: x | y, "arith.xori": lambda x, y, u, v: x ^ y,
        "arith.divsi": lambda x, y, u, v: toward_zero(x, y) if y else -1,
        "arith.remsi": lambda x, y, u, v: x - toward_zero(x, y) * y if y else x,
        "arith.floordivsi": lambda x, y, u, v: x // y if y else -1,
        "arith.ceildivsi": lambda x, y, u, v: -(-x // y) if y else -1,
        "arith.divui": lambda x, y, u, v: u // v if v else -1,
        "arith.remui": lambda x, y, u, v: u % v if v else u,
        "arith.ceildivui": lambda x, y, u, v: -(-u // v) if v else -1,
        "arith.shli": lambda x, y, u, v: x << min(v, bits),
        "arith.shrui": lambda x, y, u, v: u >> min(v, bits),
        "arith.shrsi": lambda x, y, u, v: x >> min(v, bits),
        "arith.maxsi": lambda x, y, u, v: max(x, y), "arith.minsi": lambda x, y, u, v: min(x, y),
        "arith.maxui": lambda x, y, u, v: max(u, v), "arith.minui": lambda x, y, u, v: min(u, v),
        "math.ipowi": lambda x, y, u, v: pow(x, abs(y), top) if y >= 0 or abs(x) == 1 else 0}
    unary = {"math.absi": lambda x, u: abs(x), "math.ctlz": lambda x, u: bits - u.bit_length(),
             "math.cttz": lambda x, u: ((u | top) & -(u | top)).bit_length() - 1,
             "math.ctpop": lambda x, u: bin(u).count("1")}
    table = [(f"{op} %a, %b : {element}", element, stored([f(*cell) for cell in cells], bits))
             for op, f in binary.items()]
    table += [(f"{op} %a : {element}", element, stored([f(*cell[::2]) for cell in cells], bits))
              for op, f in unary.items()]
    for test in "lt", "le", "gt", "ge", "eq", "ne":
        for sign, at in [("", 0)] if test in ("eq", "ne") else [("s", 0), ("u", 2)]:
            table.append((f"arith.cmpi {sign}{test}, %a, %b : {element}", "i1", stored(
                [getattr(cell[at], f"__{test}__")(cell[at + 1]) for cell in cells], 1)))
    for op, at in ("s", 0), ("u", 2):
        values = [cell[at] for cell in cells]
        table.append((f"arith.{op}itofp %a : {element} to f64", "f64", np.array(values, "f8")))
        table.append((f"arith.index_cast{'ui' * (at > 0)} %a : {element} to index", "index",
                      stored(values, 64)))
        if bits < 64:
            table.append((f"arith.ext{op}i %a : {element} to i64", "i64", stored(values, 64)))
    if bits > 3:
        table.append((f"arith.trunci %a : {element} to i3", "i3", stored(map(int, a), 3)))
    inputs = [(element, a), (element, b)]
    add_all(f"integers{bits}", inputs, table)
    wide = [[u + v, (u + v) >> bits, x * y, x * y >> bits, u * v, u * v >> bits]
            for x, y, u, v in cells]
    add(f"extended{bits}",
        f"%r0, %r1 = arith.addui_extended %a, %b : {element}, i1\n"
        f"%r2, %r3 = arith.mulsi_extended %a, %b : {element}\n"
        f"%r4, %r5 = arith.mului_extended %a, %b : {element}", inputs,
        [(f"i{n}", stored(column, n)) for n, column in zip([bits, 1] + [bits] * 4, zip(*wide))])


def high_product_by_hand():
    """GCC 12 miscompiles this loop when it recognises it."""
    a, b = pairs(np.arange(1, 1 << 16, 1021))
    add("high_product_by_hand",
        "%x = arith.extui %a : i16 to i64\n%y = arith.extui %b : i16 to i64\n"
        "%p = arith.muli %x, %y : i64\n%n = arith.constant 16 : i64\n"
        "%s = arith.shrui %p, %n : i64\n%r0 = arith.trunci %s : i64 to i16",
        [("i16", stored(a, 16)), ("i16", stored(b, 16))], [("i16", stored(a * b >> 16, 16))])


def to_float(element, values):
    """Rounds doubles once, to nearest even. bf16 is given as its bits."""
    values = np.asarray(values, "f8")
    if element != "bf16":
        return values.astype(f"f{int(element[1:]) // 8}")
    unit = 2.0 ** np.maximum(np.frexp(values)[1] - 8, -133)
    return ((np.rint(values / unit) * unit).astype("f4").view("u4") >> 16).astype("u2")


def from_float(array):
    return ((array.astype("u4") << 16).view("f4") if array.dtype == "u2" else array).astype("f8")


def exactly(got, want):
    """Any NaN will do for another."""
    if want.dtype.kind == "i":
        return np.array_equal(got, want)
    got, want = from_float(got), from_float(want)
    return np.all(np.isnan(got) & np.isnan(want) | (got.view("i8") == want.view("i8")))


def float_ops(element):
    edges = [0.0, -0.0, 1, -1, 0.5, 2.5, -3.5, 1 / 3, 257, 1e-7, 6e-5, 65504, 3e9, -1e19, 3e38,
             1e-40, np.inf, -np.inf, np.nan]
    a, b = pairs(to_float(element, edges))
    x, y = from_float(a), from_float(b)
    zeros = (x == 0) & (y == 0)
    exact = {"arith.addf": x + y, "arith.subf": x - y, "arith.mulf": x * y, "arith.divf": x / y,
             "arith.remf": np.fmod(x, y), "math.copysign": np.copysign(x, y),
             "arith.maximumf": np.where(zeros, x + y, np.maximum(x, y)),
             "arith.minimumf": np.where(zeros, -(-x - y), np.minimum(x, y)),
             "arith.maxnumf": np.where(zeros, x, np.fmax(x, y)),
             "arith.minnumf": np.where(zeros, x, np.fmin(x, y))}
    rows = [(f"{op} %a, %b", values) for op, values in exact.items()]
    rows += [(f"{op} %a", values) for op, values in {
        "arith.negf": -x, "math.absf": abs(x), "math.ceil": np.ceil(x), "math.floor": np.floor(x),
        "math.trunc": np.trunc(x), "math.roundeven": np.rint(x), "math.sqrt": np.sqrt(x),
        "math.round": np.copysign(np.floor(abs(x) + 0.5), x)}.items()]
    rows.append(("math.clampf %a to [%b, %b]", np.where(np.isnan(x), x, y)))
    table = [(f"{text} : {element}", element, to_float(element, values)) for text, values in rows]
    ordered = {"eq": x == y, "gt": x > y, "ge": x >= y, "lt": x < y, "le": x <= y,
               "ne": (x < y) | (x > y)}
    unordered = np.isnan(x) | np.isnan(y)
    tests = {"ord": ~unordered, "uno": unordered, "true": x != 0.25, "false": x == 0.25,
             **{"o" + name: holds for name, holds in ordered.items()},
             **{"u" + name: holds | unordered for name, holds in ordered.items()}}
    rows = [(f"arith.cmpf {name}, %a, %b", holds) for name, holds in tests.items()]
    least = np.finfo("f4" if element == "bf16" else a.dtype).tiny
    rows += [("math.isnan %a", np.isnan(x)), ("math.isinf %a", np.isinf(x)),
             ("math.isfinite %a", np.isfinite(x)),
             ("math.isnormal %a", np.isfinite(x) & (abs(x) >= least))]
    table += [(f"{text} : {element}", "i1", holds.astype("i1")) for text, holds in rows]
    for bits in 8, 32, 64:
        for op, low in ("s", -(1 << bits - 1)), ("u", 0):
            clipped = [0 if math.isnan(v) else int(min(max(v, low), low + (1 << bits) - 1))
                       for v in x.tolist()]
            table.append((f"arith.fpto{op}i %a : {element} to i{bits}", f"i{bits}",
                          stored(clipped, bits)))
    table.append((f"arith.bitcast %a : {element} to i{8 * a.itemsize}", f"i{8 * a.itemsize}",
                  a.view(f"i{a.itemsize}")))
    add_all(f"floats_{element}", [(element, a), (element, b)], table, exactly)


def rounding(element):
    """Every value of a 16-bit type, and what lies at and beside each tie between two."""
    every = np.arange(1 << 16, dtype="u2").view("f2" if element == "f16" else "u2")
    values = from_float(every)
    add_all(f"widen_{element}", [(element, every)],
            [(f"arith.extf %a : {element} to f32", "f32", values.astype("f4")),
             (f"arith.bitcast %a : {element} to i16", "i16", every.view("i2"))], exactly)
    ties = values + (values - np.roll(values, 1)) / 2
    for wide in "f32", "f64":
        near = to_float(wide, ties)
        near = np.concatenate([near, np.nextafter(near, near * 2), np.nextafter(near, near * 0)])
        add_all(f"narrow_{wide}_{element}", [(wide, near)],
                [(f"arith.truncf %a : {wide} to {element}", element, to_float(element, near))],
                exactly)
    above_tie = np.array([(257 << 50) + 1, -(257 << 50) - 1, 257 << 50, 2049, 65520])
    rounded = [258 * 2.0 ** 50, -258 * 2.0 ** 50, 256 * 2.0 ** 50, 2049, 65520]
    add_all(f"integer_to_{element}", [("i64", above_tie)],
            [(f"arith.sitofp %a : i64 to {element}", element, to_float(element, rounded))], exactly)


def within(ulps, got, want):
    """`want` is the rounded value, so 1 allows an error of up to 1.5 units. Zeros keep a sign."""
    unit = np.spacing(abs(want))
    equal = (got == want) & (np.signbit(got) == np.signbit(want)) | np.isnan(got) & np.isnan(want)
    return np.all(equal | (got != want) & (abs(got - want) <= ulps * unit))


EDGES = [0.0, -0.0, 1, -1, 0.5, 2, -2, 3, -3, 5e-324, 1e-45, 3e38, -1.7e308,
         np.inf, -np.inf, np.nan]


def hard_arguments(element):
    """Pairs of edge values; then every magnitude, and where functions overflow or cancel."""
    random = np.random.default_rng(1)
    limits = np.finfo(to_float(element, []).dtype)
    some = np.concatenate([
        random.uniform(0, 1, 500), random.uniform(0, 6, 500), random.uniform(0, 110, 300),
        random.uniform(700, 750, 100),
        1 + np.ldexp(random.uniform(-1, 1, 200), -np.arange(200) // 4),
        np.pi / 2 * random.integers(1, 1 << 21, 300), 10.0 ** np.arange(23), np.arange(30.0) ** 3,
        np.exp2(random.uniform(limits.minexp - limits.nmant, limits.maxexp, 500))])
    some = np.concatenate([some, -some])
    other = np.where(random.random(some.size) < 0.5, random.permutation(some),
                     random.uniform(-1, 1, some.size) * np.log(limits.max) / np.log(abs(some)))
    return [to_float(element, [*edges, *rest]) for edges, rest in zip(pairs(EDGES), (some, other))]


def library_ops(element):
    """Against long doubles. At -O3, the arrays are long enough for the vectorised kernels."""
    a, b = (np.tile(array, 4 if "-O3" in sys.argv else 1) for array in hard_arguments(element))
    x, y = a.astype(np.longdouble), b.astype(np.longdouble)
    values = {f"{name} %a": getattr(np, name)(x) for name in
              "cbrt cos cosh exp exp2 expm1 log log10 log1p log2 sin sinh tan tanh".split()}
    values |= {f"a{name} %a": getattr(np, f"arc{name}")(x)
               for name in ("cos", "cosh", "sin", "sinh", "tan", "tanh")}
    values |= {"erf %a": np.array(list(map(math.erf, x))), "rsqrt %a": 1 / np.sqrt(x),
               "erfc %a": np.array(list(map(math.erfc, x))),
               "atan2 %a, %b": np.arctan2(x, y), "powf %a, %b": x ** y}
    bounds = {"erfc": 6, "erf": 3, "tanh": 2, "sinh": 2, "acosh": 2, "asinh": 2, "atanh": 2}
    for text, want in values.items():
        name = text.split()[0]
        add_all(f"{name}_{element}", [(element, a), (element, b)],
                [(f"math.{text} : {element}", element, want.astype(a.dtype))],
                functools.partial(within, bounds.get(name, 1)))
    whole = to_float(element, range(1, 11))
    add(f"exact_{element}", f"%r0 = math.log10 %a : {element}\n%r1 = math.cbrt %b : {element}\n"
        f"%r2 = math.powf %r1, %r0 : {element}\n%r3 = math.exp2 %r0 : {element}\n"
        f"%r4 = math.log2 %r3 : {element}", [(element, 10 ** whole), (element, 0 * whole + 27)],
        [(element, v) for v in (whole, 0 * whole + 3, 3 ** whole, 2 ** whole, whole)], exactly)
    a = to_float(element, np.linspace(-9, 9, 37))
    x = a.astype(np.longdouble)
    add(f"others_{element}",
        f"%r0, %r1 = math.sincos %a : {element}\n%n = arith.constant -3 : i32\n"
        f"%r2 = math.fpowi %a, %n : {element}, i32\n%r3 = math.fma %a, %a, %a : {element}",
        [(element, a)],
        [(element, v.astype(a.dtype)) for v in (np.sin(x), np.cos(x), x ** -3, x * x + x)],
        functools.partial(within, 1))


def near_or_equal(got, want):
    parts = [(np.real(z), np.imag(z)) for z in (got, want)]
    same = np.all([(g == w) | np.isnan(g) & np.isnan(w) for g, w in zip(*parts)], axis=0)
    limits = np.finfo(want.dtype)
    unit = limits.eps * np.maximum(np.maximum(*map(abs, parts[1])), limits.tiny)
    close = [(g == w) | np.isfinite(w) & (abs(g - w) <= 3 * unit) for g, w in zip(*parts)]
    return np.all(same | np.all(close, axis=0))


def extreme_complex_ops(real, dtype):
    element, parts = f"complex<{real}>", hard_arguments(real)
    a = np.empty(parts[0].shape, dtype)
    a.real, a.imag = parts
    x = a.astype(np.clongdouble)
    add_all(f"extreme_{real}", [(element, a)],
            [(f"complex.exp %a : {element}", element, np.exp(x).astype(dtype)),
             (f"complex.sqrt %a : {element}", element, np.sqrt(x).astype(dtype)),
             (f"complex.abs %a : {element}", real,
              np.hypot(x.real, x.imag).astype(parts[0].dtype))],
            near_or_equal)
    a = a[np.isfinite(a) & (a != 0)]
    b, inf = np.roll(a, 7), np.inf
    limits = [(1 - 1j, 0, complex(inf, -inf)), (complex(inf, inf), 1, complex(inf, inf)),
              (2j, complex(inf, inf), 0), (0, 0, complex(np.nan, np.nan))]
    quotients = (a.astype(np.clongdouble) / b).astype(dtype)
    a, b, quotients = (np.append(array[np.isfinite(quotients)], more).astype(dtype)
                       for array, more in zip((a, b, quotients), zip(*limits)))
    add_all(f"quotients_{real}", [(element, a), (element, b)],
            [(f"complex.div %a, %b : {element}", element, quotients)], near_or_equal)


def unfused_product(real, dtype):
    """GCC 12's vectoriser would make one vfmaddsub of this, whatever -ffp-contract says."""
    a, b = np.random.default_rng(2).normal(size=(2, 2 << 14)).astype(f"f{int(real[1:]) // 8}")
    want = np.stack([a[::2] * b[::2] - a[1::2] * b[1::2], a[::2] * b[1::2] + a[1::2] * b[::2]], 1)
    element = f"complex<{real}>"
    body = [f"%{v}{p} = complex.{p} %{v} : {element}" for v in "ab" for p in ("re", "im")]
    body += [f"%{p}{q} = arith.mulf %a{p}, %b{q} : {real}"
             for p in ("re", "im") for q in ("re", "im")]
    body += [f"%x = arith.subf %rere, %imim : {real}", f"%y = arith.addf %reim, %imre : {real}",
             f"%r0 = complex.create %x, %y : {element}"]
    add(f"unfused_{real}", "\n".join(body), [(element, a.view(dtype)), (element, b.view(dtype))],
        [(element, want.ravel().view(dtype))], np.array_equal)


def complex_ops(real, dtype):
    element = f"complex<{real}>"
    a, b = pairs(np.array([1 + 2j, -0.5 + 0.25j, 3 - 1j, -2 - 1e-3j, 1e-9 + 1e-9j], dtype))
    x, y = a.astype("c16"), b.astype("c16")
    small = abs(x) < 1e-6
    unary = {name: getattr(np, name)(x) for name in "cos exp log sin sqrt tan tanh conj".split()}
    unary |= {"neg": -x, "sign": x / abs(x), "rsqrt": 1 / np.sqrt(x),
              "expm1": np.where(small, x, np.exp(x) - 1),
              "log1p": np.where(small, x, np.log(1 + x))}
    binary = {"add": x + y, "sub": x - y, "mul": x * y, "div": x / y, "pow": x ** y}
    rows = [(f"{op} %a", values) for op, values in unary.items()]
    rows += [(f"{op} %a, %b", values) for op, values in binary.items()]
    table = [(f"complex.{text} : {element}", element, v.astype(dtype)) for text, v in rows]
    table += [(f"complex.{op} %a : {element}", real, to_float(real, v)) for op, v in
              [("abs", abs(x)), ("angle", np.angle(x)), ("re", x.real), ("im", x.imag)]]
    table += [(f"complex.create %r{len(table) - 1}, %r{len(table) - 2} : {element}", element,
               1j * a.conj()),
              (f"complex.constant [1.5 : {real}, -2.0 : {real}] : {element}", element,
               np.full_like(a, 1.5 - 2j)),
              (f"complex.eq %a, %b : {element}", "i1", (a == b).astype("i1")),
              (f"complex.neq %a, %b : {element}", "i1", (a != b).astype("i1"))]
    add_all(f"complex_{real}", [(element, a), (element, b)], table,
            functools.partial(np.allclose, rtol=1e-5, atol=0))


for width in 1, 5, 8, 16, 32, 40, 64:
    integer_ops(width)
for kind in "f16", "bf16", "f32", "f64":
    float_ops(kind)
    (rounding if "16" in kind else library_ops)(kind)
high_product_by_hand()
for family in complex_ops, extreme_complex_ops, unfused_product:
    family("f32", "c8")
    family("f64", "c16")
check(FUNCTIONS, sys.argv[1:])
