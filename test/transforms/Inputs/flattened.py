"""Reductions, scans and scatters of flattened arrays whose minor dimensions are split."""
import numpy as np

from chains import Chain
from stablehlo import combiner, direction, numbers

random = np.random.default_rng(1)
F, I, B = "tensor<f32>", "tensor<i32>", "tensor<i1>"


def compare(name, a, b, how, t):
    return (f'{name} = "stablehlo.compare"({a}, {b}) {{comparison_direction = {direction(how)}}} '
            f": ({t}, {t}) -> {B}\n")


# Of two NaNs it keeps the left one, whatever their indices say.
ARGMAX = (f"{{^bb0(%v: {F}, %i: {I}, %w: {F}, %j: {I}):\n"
          + compare("%gt", "%v", "%w", "GT", F) + compare("%nan", "%v", "%v", "NE", F)
          + compare("%eq", "%v", "%w", "EQ", F) + compare("%lt", "%i", "%j", "LT", I) + f"""
    %wins = "stablehlo.or"(%gt, %nan) : ({B}, {B}) -> {B}
    %tie = "stablehlo.and"(%eq, %lt) : ({B}, {B}) -> {B}
    %first = "stablehlo.or"(%wins, %tie) : ({B}, {B}) -> {B}
    %value = "stablehlo.select"(%wins, %v, %w) : ({B}, {F}, {F}) -> {F}
    %index = "stablehlo.select"(%first, %i, %j) : ({B}, {I}, {I}) -> {I}
    "stablehlo.return"(%value, %index) : ({F}, {I}) -> ()}}""")
LAST_NONZERO = (f'{{^bb0(%a: {I}, %b: {I}):\n'
                f'%zero = "stablehlo.subtract"(%b, %b) : ({I}, {I}) -> {I}\n'
                + compare("%none", "%b", "%zero", "EQ", I) + f"""
    %last = "stablehlo.select"(%none, %a, %b) : ({B}, {I}, {I}) -> {I}
    "stablehlo.return"(%last) : ({I}) -> ()}}""")


def zero(p):
    return p.literal("dense<0> : tensor<i32>", "i4")


def add_cases(p, shape, axes):
    def flat(array):
        return p.reshape(p.given(array, *axes), -1)

    counts = random.integers(0, 4, shape).astype("i4")
    size = counts.size
    for with_nans in False, True:
        values = counts.astype("f4")
        values.flat[:shape[-1] - 1] = 0  # The first maximum is in the last block of its row.
        values.flat[shape[-1] - 1:shape[-1] + 1] = np.nan if with_nans else 3
        line = flat(values)
        iota = p.step("iota", [], np.arange(size, dtype="i4"), iota_dimension=0)
        lowest = p.literal("dense<0xFF800000> : tensor<f32>", "f4")
        index = p.step("reduce", [line, iota, lowest, zero(p)],
                       [line.max(), np.int32(line.argmax())], ARGMAX, dimensions=[0])
        p.returns(index)
        best = p.step("dynamic_slice", [line, index], line[index:index + 1], slice_sizes=[1])
        p.returns(best, "")

    line = flat(counts)
    squares = p.step("multiply", [line, line], line * line)
    for padding, order in ([size - 1, 0], 1), ([0, size - 1], -1):
        sums = p.step("reduce_window", [squares, zero(p)],
                      np.cumsum(squares[::order], dtype="i4")[::order].copy(),
                      combiner("add", "i4"), window_dimensions=[size], padding=[padding])
        p.returns(p.reshape(sums, *shape), *axes)
    bins = p.given(np.zeros(4, "i4"), "")
    p.returns(p.step("scatter", [bins, p.reshape(line, -1, 1), squares],
                     np.bincount(line, squares, 4).astype("i4"), combiner("add", "i4"),
                     scatter_dimension_numbers=numbers(
                         "scatter", inserted_window_dims=[0], scatter_dims_to_operand_dims=[0],
                         index_vector_dim=1)), "")


large = Chain()
add_cases(large, (16, 4096), ("x", "y"))
add_cases(large, (4, 4, 4096), ("", "", "yx"))
largest = max(step["cost"] for step in large.steps())
assert largest <= 128, f"a step moves {largest} elements of a tile of 16384"
large.check()

uneven = Chain()
add_cases(uneven, (7, 67), ("x", "y"))
add_cases(uneven, (9, 5), ("", "xy"))  # One block is empty.
ordered = random.integers(0, 100, (8, 64)).astype("i4")
ordered[-1, 10:] = 0
row = uneven.reshape(uneven.given(ordered, "", "xy"), -1)
uneven.returns(
    uneven.step("reduce", [row, zero(uneven)], ordered[-1, 9], LAST_NONZERO, dimensions=[0]))
uneven.check()
