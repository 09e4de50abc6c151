"""Older spellings, and ops that few programs use, with random shardings."""
import math

import numpy as np

from stablehlo import Program, direction, numbers, tensor

random = np.random.default_rng(5)


def values(*shape, dtype="f4"):
    return random.integers(-9, 9, shape).astype(dtype)


def older_spellings(program):
    a, b, v = values(5, 4), values(4, 6), values(4)
    for x, y in (a, b), (a, v), (v, b), (v, v):
        program.expect("dot", [x, y], x @ y)
    program.expect("einsum", [a, b], (a @ b).T, einsum_config='"ik,kj->ji"')
    program.expect("unary_einsum", [a], a.sum(0), einsum_config='"ij->j"')
    program.expect("unary_einsum", [b[:, :4]], np.diag(b), einsum_config='"ii->i"')
    program.expect("broadcast", [a], np.broadcast_to(a, (3, 5, 4)), broadcast_sizes=[3])
    program.expect("get_dimension_size", [a], np.int32(4), dimension=1)
    program.expect("chlo.constant_like", [a], np.full_like(a, 2.5), value="2.5 : f32")
    program.expect("chlo.broadcast_subtract", [a[:, :1], v], a[:, :1] - v)
    program.expect("chlo.broadcast_maximum", [b, v], np.maximum(b, v[:, None]),
                   broadcast_dimensions=[0])
    program.expect("chlo.broadcast_compare", [a, v], a < v,
                   comparison_direction=direction("LT").replace("stablehlo", "chlo"))
    program.expect("chlo.broadcast_select", [v < 0, a, a[0, 0]], np.where(v < 0, a, a[0, 0]))
    table, picks = values(3, 5, 2), random.integers(0, 5, (3, 4))
    program.expect("torch_index_select", [table, picks],
                   np.take_along_axis(table, picks[..., None], 1), dim=1, batch_dims=1)


def placed_at_run_time(program):
    a, shape = values(5, 4), np.array([4, 5])
    program.expect("dynamic_reshape", [a, shape], a.reshape(shape))
    program.expect("dynamic_iota", [shape], np.indices(shape, "i4")[1], iota_dimension=1)
    program.expect("dynamic_broadcast_in_dim", [a[0], shape], np.tile(a[0], (5, 1)).T,
                   broadcast_dimensions=[0])
    program.expect("real_dynamic_slice", [a, *np.array([[1, 2], [5, 4], [2, 1]])], a[1::2, 2:])
    padded = np.full((12, 3), 7, "f4")
    padded[2:11:2] = a[:, 1:]
    program.expect("dynamic_pad", [a, np.float32(7), *np.array([[2, -1], [1, 0], [1, 0]])], padded)
    line, taps = values(9), values(3)
    program.expect(
        "dynamic_conv", [line[None, :, None], taps[:, None, None], np.array([[2, 1]])],
        np.correlate(np.pad(line, (2, 1)), taps)[None, ::2, None], window_strides=[2],
        dimension_numbers="#stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>",
        feature_group_count=1, batch_group_count=1)


def batch_norm(program):
    x, gradient, scale, offset = (random.normal(size=shape) for shape in [(6, 3, 5)] * 2 + [3] * 2)
    settings = dict(epsilon="0.25 : f32", feature_index=1)

    def forward(x):
        mean, variance = x.mean((0, 2), keepdims=True), x.var((0, 2), keepdims=True)
        unit = (x - mean) / np.sqrt(variance + 0.25)
        return unit * scale[:, None] + offset[:, None], mean.ravel(), variance.ravel(), unit

    y, mean, variance, unit = forward(x)
    program.expect("batch_norm_training", [x, scale, offset], [y, mean, variance], **settings)
    program.expect("batch_norm_inference", [x, scale, offset, mean, variance], y, **settings)
    steps = np.eye(x.size).reshape(-1, *x.shape) * 1e-5
    slopes = [((forward(x + h)[0] - forward(x - h)[0]) * gradient).sum() / 2e-5 for h in steps]
    program.expect("batch_norm_grad",
                   [a.astype("f4") for a in (x, scale, mean, variance, gradient)],
                   [a.astype("f4") for a in (np.reshape(slopes, x.shape),
                                             (gradient * unit).sum((0, 2)), gradient.sum((0, 2)))],
                   **settings)


def ragged_dots(program):
    def dims(**fields):
        return numbers("ragged_dot", **fields).replace("stablehlo", "chlo")

    sizes = np.array([[2, 0, 4], [1, 3, 3]], "i4")
    groups = [np.split(np.arange(row.sum()), row.cumsum()[:-1]) for row in sizes]
    rows, experts, other = values(2, 7, 4), values(3, 2, 4, 5), values(2, 7, 5)
    rows[0, 6, 0] = np.inf  # In no group.
    products, gradients = np.zeros((2, 7, 5), "f4"), np.zeros((3, 2, 4, 5), "f4")
    for b, g in np.ndindex(2, 3):
        products[b, groups[b][g]] = rows[b, groups[b][g]] @ experts[g, b]
        gradients[g, b] = rows[b, groups[b][g]].T @ other[b, groups[b][g]]
    program.expect("chlo.ragged_dot", [rows, experts, sizes], products,
                   ragged_dot_dimension_numbers=dims(
                       lhs_batching_dimensions=[0], rhs_batching_dimensions=[1],
                       lhs_contracting_dimensions=[2], rhs_contracting_dimensions=[2],
                       lhs_ragged_dimensions=[1], rhs_group_dimensions=[0]))
    program.expect("chlo.ragged_dot", [rows, other, sizes], gradients,
                   ragged_dot_dimension_numbers=dims(
                       lhs_batching_dimensions=[0], rhs_batching_dimensions=[0],
                       lhs_contracting_dimensions=[1], rhs_contracting_dimensions=[1],
                       lhs_ragged_dimensions=[1]))


def scans(program):
    x, start = values(3, 24, dtype="i4"), values(3, dtype="i4")
    t = tensor(start)
    for op, combine, backwards in [("add", np.add, False), ("minimum", np.minimum, True),
                                   ("subtract", np.subtract, False),
                                   ("subtract", np.subtract, True)]:
        carry, outputs = start, np.empty_like(x)
        for i in range(24)[::-1 if backwards else 1]:
            outputs[:, i] = carry = combine(x[:, i], carry)
        body = (f'{{^bb0(%x: {t}, %c: {t}):\n%r = "stablehlo.{op}"(%x, %c) : ({t}, {t}) -> {t}\n'
                f'"stablehlo.return"(%r, %r) : ({t}, {t}) -> ()}}')
        program.expect("chlo.scan", [x, start], [outputs, carry], [body], dimension=1,
                       is_reverse=str(backwards).lower(),
                       is_associative=str(op != "subtract").lower(),
                       operandSegmentSizes="array<i32: 1, 1>",
                       resultSegmentSizes="array<i32: 1, 1>")


def bits(program):
    for dtype in "i1", "u4", "i8", "u8":
        a, b = random.integers(0, 256, (2, 64), "u1").view(dtype)
        high = [int(x) * int(y) >> 8 * a.itemsize for x, y in zip(a, b)]
        program.expect("chlo.mulhi", [a, b], np.array(high, dtype))
    words = random.integers(0, 256, (3, 16), "u1")
    flags = np.unpackbits(words[:, :2], 1, bitorder="little").astype(bool)
    program.expect("bitcast_convert", [flags], words[:, :2].copy().view("u2")[:, 0])
    program.expect("bitcast_convert", [words[:, :2].copy().view("i2")[:, 0]], flags)
    program.expect("bitcast_convert", [words], words.view("c16")[:, 0])
    program.expect("bitcast_convert", [words.view("c16")[:, 0]], words.view("u4"))


def random_bits(program):
    """The first three results are the known answers that the generators' authors publish."""
    def expect(algorithm, state, after, cells):
        program.expect("rng_bit_generator", [np.array(state, "u8")], [np.array(after, "u8"), cells],
                       rng_algorithm=f"#stablehlo<rng_algorithm {algorithm}>")

    most = 2**64 - 1
    expect("PHILOX", [0, 0], [0, 1],
           np.array([[0x6627e8d5, 0xe169c58d], [0xbc57ac4c, 0x9b00dbd8]], "u4"))
    expect("DEFAULT", [most] * 3, [most, 0, 0],
           np.array([0x41c83b0e408f276d, 0x6d5451fda20bc7c6], "u8"))
    expect("THREE_FRY", [0, 0], [0, 1], np.array([0x6b200159, 0x99ba4efe], "u4"))


def special_functions(program):
    apery, catalan = 1.2020569031595942, 0.915965594177219
    s, q = np.array([[2, 4, 3, 2, 2, 3, 1, 0.5, 2, 3], [1, 1, 0.5, 0.25, -30.5, -0.5, 1, 1, -3, 0]])
    negative = sum((k + 0.5)**-2 for k in range(31))
    program.expect("chlo.zeta", [s, q], np.array([
        math.pi**2 / 6, math.pi**4 / 90, 7 * apery, math.pi**2 + 8 * catalan,
        math.pi**2 / 2 + negative, 7 * apery - 8, np.inf, np.nan, np.inf, np.nan]))
    program.expect("chlo.polygamma", [np.array([0, 1, 2, 1.5, -1]), np.ones(5)],
                   np.array([-np.euler_gamma, math.pi**2 / 6, -2 * apery, np.nan, np.nan]))
    x, angles = np.array([0, 1e-9, -0.7, 5, 8, 8.1, -30, 400]), np.arange(1024) * np.pi / 512
    program.expect("chlo.bessel_i1e", [x],
                   (np.exp(np.outer(x, np.cos(angles)) - abs(x)[:, None]) * np.cos(angles)).mean(1))
    parts = np.array([0, -0.0, 1e-20, 0.5, -1, 1, 2, -3, 1e30, -np.inf])
    z = np.stack(np.meshgrid(parts, parts), -1).view("c16")[..., 0]
    for name in "sin", "cos", "tan", "sinh", "cosh", "tanh":
        program.expect(f"chlo.a{name}", [z], getattr(np, f"arc{name}")(z))


def tiny_floats(program):
    def codes(name, array):
        return np.array(array, "u1").view(
            np.dtype("u1", metadata={"name": name, "decode": lambda bits: bits}))

    sizes = np.array([0, 0.5, 1, 1.5, 2, 3, 4, 6], "f4")
    program.expect("convert", [codes("f4E2M1FN", range(16))], np.append(sizes, -sizes))
    x = np.array([0.25, 0.3, 0.75, 1.25, 2.5, 5, 5.1, 100, -np.inf, -0.2, -1.75], "f4")
    program.expect("convert", [x], codes("f4E2M1FN", [0, 1, 2, 2, 4, 6, 7, 7, 15, 8, 12]))
    program.expect("convert", [codes("f6E3M2FN", [1, 12, 31, 63])],
                   np.array([1 / 16, 1, 28, -28], "f4"))
    program.expect("convert", [codes("f8E8M0FNU", [100, 127, 254, 255])],
                   np.array([2.0**-27, 1, 2.0**127, np.nan], "f4"))
    x = np.array([1, 1.4, 1.5, 3, 2.0**-127, 0, -1, np.inf, np.nan], "f4")
    program.expect("convert", [x], codes("f8E8M0FNU", [127, 127, 128, 129, 0, 255, 255, 255, 255]))


def main():
    np.seterr(all="ignore")
    program = Program(random)
    for cases in (older_spellings, placed_at_run_time, batch_norm, ragged_dots, scans, bits,
                  random_bits, special_functions, tiny_floats):
        cases(program)
    program.check()


main()
