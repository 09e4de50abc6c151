"""The ops that move or combine cells, with random shapes, attributes and shardings.

Usage: structured.py SEED GROUP...
"""
import itertools
import sys

import numpy as np

from stablehlo import BF16, Program, combiner, comparator, direction, from_bf16, numbers, to_bf16

random = np.random.default_rng(int(sys.argv[1]))


def between(low, high, count=None):
    return random.integers(low, np.add(high, 1), count)


def values(*shape, dtype="f4"):
    """Small whole numbers, so that sums are exact and ties are common."""
    return between(-9, 9, shape).astype(dtype)


def subset(count, size):
    return sorted(random.permutation(count)[:size])


def box(starts, sizes, strides=None):
    strides = np.ones(len(sizes), int) if strides is None else strides
    return tuple(slice(a, a + (n - 1) * s + 1, s) for a, n, s in zip(starts, sizes, strides))


def padded(x, filler, edges, spacing):
    spread = np.full((np.array(x.shape) - 1) * spacing + 1, filler, x.dtype)
    spread[box([0] * x.ndim, x.shape, spacing)] = x
    whole = np.pad(spread, np.maximum(edges, 0), constant_values=filler)
    return whole[box(np.maximum(-edges[:, 0], 0), spread.shape + edges.sum(1))]


def windows(x, sizes, strides, dilations):
    """The dimensions number the windows, and then the places in each."""
    spans = (np.array(sizes) - 1) * dilations + 1
    every = np.lib.stride_tricks.sliding_window_view(x, spans)
    return every[tuple(slice(None, None, step) for step in [*strides, *dilations])]


def shapes(program):
    x = values(*between(3, 7, 3))
    order, dims = random.permutation(3), subset(3, 2)
    program.expect("transpose", [x], x.transpose(order), permutation=order)
    program.expect("reverse", [x], np.flip(x, dims), dimensions=dims)
    program.expect("reshape", [x], x.reshape(x.shape[2], 1, -1))
    program.expect("broadcast_in_dim", [x[:, :1, 0]],
                   np.broadcast_to(x[:, 0, 0], (3, 2, len(x))), broadcast_dimensions=[2, 0])
    program.expect("iota", [], np.indices((3, 5), "u1")[1], iota_dimension=1)
    program.expect("constant", [], np.array([1, 255, 3], "u1"),
                   value="dense<[1, 255, 3]> : tensor<3xui8>")
    starts, strides = between(0, 2, 3), between(1, 3, 3)
    program.expect("slice", [x], x[tuple(map(slice, starts, x.shape, strides))],
                   start_indices=starts, limit_indices=x.shape, strides=strides)
    edges, gaps = between(-1, 3, (3, 2)), between(0, 2, 3)
    program.expect("pad", [x, np.float32(0.5)], padded(x, 0.5, edges, gaps + 1),
                   edge_padding_low=edges[:, 0], edge_padding_high=edges[:, 1],
                   interior_padding=gaps)
    pieces = [x, x[:, :0], 2 * x[:, :2]]
    program.expect("concatenate", pieces, np.concatenate(pieces, 1), dimension=1)

    sizes, starts = between(1, x.shape), between(-2, 7, 3).astype("i4")
    inside = box(np.clip(starts, 0, x.shape - sizes), sizes)
    program.expect("dynamic_slice", [x, *starts], x[inside], slice_sizes=sizes)
    updated = x.copy()
    updated[inside] = values(*sizes)
    program.expect("dynamic_update_slice", [x, updated[inside], *starts], updated)


def indexing(program):
    """Computes with the batch first and the index vector last, and then shuffles dimensions."""
    table = values(*between(2, 5, 3))
    roles = random.permutation(3)
    batching = list(roles[:between(0, 1)])
    free = [d for d in range(3) if d not in batching]
    started = list(random.permutation(free)[:between(1, 2)])
    collapsed = [d for d in free if random.random() < 0.4]
    kept = [d for d in free if d not in collapsed]
    sizes = np.array([random.choice([n, between(1, n)]) if d in kept else 1
                      for d, n in enumerate(table.shape)])
    batch = [table.shape[batching[0]] if batching else 3, 4]
    vectors = between(-1, 3, (*batch, len(started))).astype(random.choice(["i4", "u1", "i8"]))
    slices, updates = np.zeros((*batch, *sizes[kept]), "f4"), values(*batch, *sizes[kept])
    op, combine = [("add", np.add), ("maximum", np.maximum), (None, lambda a, b: b)][between(0, 2)]
    scattered = table.copy()
    for place in np.ndindex(*batch):
        start = np.zeros(3, int)
        start[started], start[batching] = vectors[place], place[0]
        clamped = np.clip(start, 0, table.shape - sizes)
        slices[place] = table[box(clamped, sizes)].reshape(sizes[kept])
        if (clamped == start).all():
            cells = box(start, sizes)
            scattered[cells] = combine(scattered[cells], updates[place].reshape(sizes))

    vector_dim = between(0, 2)
    indices = np.moveaxis(vectors, -1, vector_dim)
    index_batching = [int(vector_dim == 0)] * len(batching)
    window = subset(slices.ndim, len(kept))
    program.expect(
        "gather", [table, indices], np.moveaxis(slices, range(2, slices.ndim), window),
        slice_sizes=sizes, dimension_numbers=numbers(
            "gather", offset_dims=window, collapsed_slice_dims=collapsed, start_index_map=started,
            operand_batching_dims=batching, start_indices_batching_dims=index_batching,
            index_vector_dim=vector_dim))
    # Which of two overlapping replacements wins depends on the order of the dimensions.
    window = window if op else list(range(2, slices.ndim))
    program.expect(
        "scatter", [table, indices, np.moveaxis(updates, range(2, slices.ndim), window)],
        scattered, [combiner(op, "f4")], scatter_dimension_numbers=numbers(
            "scatter", update_window_dims=window, inserted_window_dims=collapsed,
            scatter_dims_to_operand_dims=started, input_batching_dims=batching,
            scatter_indices_batching_dims=index_batching, index_vector_dim=vector_dim))


def joint_scatter(program):
    """Keeps the greatest value and, of equal ones, the first one's label."""
    best, labels = values(5, 3), values(5, 3, dtype="i4")
    rows, updates, new_labels = between(-1, 5, (12, 1)), values(12, 3), values(12, 3, dtype="i4")
    results = [best.copy(), labels.copy()]
    for [row], *pair in zip(rows, updates, new_labels):
        if 0 <= row < 5:
            wins = pair[0] > results[0][row]
            for result, update in zip(results, pair):
                result[row, wins] = update[wins]
    f, i, b = "tensor<f32>", "tensor<i32>", "tensor<i1>"
    body = f"""{{^bb0(%a: {f}, %i: {i}, %b: {f}, %j: {i}):
      %c = "stablehlo.compare"(%b, %a) {{comparison_direction = {direction("GT")}}}
          : ({f}, {f}) -> {b}
      %v = "stablehlo.select"(%c, %b, %a) : ({b}, {f}, {f}) -> {f}
      %k = "stablehlo.select"(%c, %j, %i) : ({b}, {i}, {i}) -> {i}
      "stablehlo.return"(%v, %k) : ({f}, {i}) -> ()}}"""
    program.expect("scatter", [best, labels, rows, updates, new_labels], results, [body],
                   scatter_dimension_numbers=numbers(
                       "scatter", update_window_dims=[1], inserted_window_dims=[0],
                       scatter_dims_to_operand_dims=[0], index_vector_dim=1))


def contractions(program):
    a, b = values(3, 5, 4, 2), values(2, 6, 3, 5)
    dims = numbers("dot", lhs_batching_dimensions=[0], rhs_batching_dimensions=[2],
                   lhs_contracting_dimensions=[3, 1], rhs_contracting_dimensions=[0, 3])
    program.expect("dot_general", [a, b], np.einsum("bkil,ljbk->bij", a, b),
                   dot_dimension_numbers=dims)
    dims = numbers("dot", lhs_contracting_dimensions=[1], rhs_contracting_dimensions=[0])
    a, b = abs(values(3, 300)), abs(values(300, 2))
    program.expect("dot_general", [to_bf16(a), to_bf16(b)], to_bf16(a @ b),
                   dot_dimension_numbers=dims)
    program.expect("dot_general", [a.astype("u1") + 200, b.astype("u1")],
                   ((a + 200) @ b).astype("i4"), dot_dimension_numbers=dims)
    for groups in (1, 1), (2, 1), (1, 2):
        convolution(program, *groups, *between(1, 2, (3, 2)))
        convolution(program, *groups, [1, 1], between(2, 3, 2), [1, 1])


def convolution(program, feature_groups, batch_groups, strides, spacing, dilations):
    x, kernel = values(4, 2 * feature_groups, 8, 7), values(2, 6, *between(1, 3, 2))
    x[0, 0, 3, 3] = np.inf
    edges, reversal = between(-1, 2, (2, 2)), between(0, 1, 2)
    whole = padded(x, 0, np.array([[0, 0], [0, 0], *edges]), [1, 1, *spacing])
    patches = windows(whole, [1, 1, *kernel.shape[2:]], [1, 1, *strides], [1, 1, *dilations])
    patches = np.flip(patches[:, :, :, :, 0, 0], tuple(4 + np.flatnonzero(reversal)))
    groups = feature_groups * batch_groups
    result = np.concatenate([
        np.einsum("bihwkl,iokl->bohw", part, weights) for part, weights in
        zip(np.split(patches, groups, int(feature_groups > 1)), np.split(kernel, groups, 1))], 1)
    orders = [random.permutation(4) for _ in range(3)]
    spelt = ["[" + ", ".join(roles[d] for d in order) + "]"
             for roles, order in zip(["bf01", "io01", "bf01"], orders)]
    program.expect(
        "convolution", [x.transpose(orders[0]), kernel.transpose(orders[1])],
        result.transpose(orders[2]),
        dimension_numbers="#stablehlo.conv<{}x{}->{}>".format(*spelt), window_strides=strides,
        padding=edges, lhs_dilation=spacing, rhs_dilation=dilations,
        window_reversal=f"array<i1: {', '.join(['false', 'true'][r] for r in reversal)}>",
        feature_group_count=feature_groups, batch_group_count=batch_groups)


def reductions(program):
    x, dims = values(*between(1, 6, 3)), subset(3, between(0, 3))
    program.expect("reduce", [x, np.float32(0)], x.sum(tuple(dims)), [combiner("add", "f4")],
                   dimensions=dims)
    program.expect("reduce", [x.astype("i1").view("u1"), np.uint8(255)],
                   x.astype("i1").view("u1").min(tuple(dims)), [combiner("minimum", "u1")],
                   dimensions=dims)
    program.expect("reduce", [x[:0], np.float32(1)], x[:0].prod(0), [combiner("multiply", "f4")],
                   dimensions=[0])
    ones = to_bf16(np.ones((2, 600)))
    program.expect("reduce", [ones, to_bf16([0]).reshape(())], to_bf16(from_bf16(ones).sum(1)),
                   [combiner("add", BF16)], dimensions=[1])
    for length in 12, 200, 131:
        x = values(3, length)
        program.expect("reduce_window", [x, np.float32(0)], x.cumsum(1), [combiner("add", "f4")],
                       window_dimensions=[1, length], padding=[[0, 0], [length - 1, 0]])
    program.expect("reduce_window", [x, np.float32(-np.inf)],
                   np.maximum.accumulate(x[:, ::-1], 1)[:, ::-1], [combiner("maximum", "f4")],
                   window_dimensions=[1, length], padding=[[0, 0], [0, length - 1]])


def initial_values(program):
    """A window is padded with its initial value, also where that is not neutral."""
    x, f = values(2, 40), "tensor<f32>"
    plus = combiner("add", "f4").replace("(%a, %b) :", "(%b, %a) :")
    for edges, body, literal in itertools.product(([39, 0], [0, 39]), (combiner("add", "f4"), plus),
                                                  (False, True)):
        whole = padded(x, 100, np.array([[0, 0], edges]), [1, 1])
        initial = program.literal(f"dense<100.0> : {f}", np.float32) if literal else np.float32(100)
        program.expect("reduce_window", [x, initial],
                       100 + windows(whole, [1, 40], [1, 1], [1, 1]).sum((2, 3)), [body],
                       window_dimensions=[1, 40], padding=[[0, 0], edges])
    program.expect("select_and_scatter", [x, x[:, :0], np.float32(3)], np.full_like(x, 3),
                   [comparator("GE", "f4"), combiner("add", "f4")], window_dimensions=[1, 41])


def algorithms(program):
    a, b = np.array([1e8, 1 + 2**-9 + 2**-12, -1e8], "f4"), np.ones(3, "f4")
    dims = numbers("dot", lhs_contracting_dimensions=[0], rhs_contracting_dimensions=[0])
    for factors, sums, passes, x, expected in [
            ("f64", "f64", 1, a, a[1]), ("bf16", "f32", 1, a[1] * b, 3),
            ("tf32", "f32", 1, a[1] * b, 3 + 3 * 2**-9), ("bf16", "f32", 6, a[1] * b, 3 * a[1])]:
        program.expect(
            "dot_general", [x, b], np.float32(expected), dot_dimension_numbers=dims,
            algorithm=f"#stablehlo.dot_algorithm<lhs_precision_type = {factors}, "
                      f"rhs_precision_type = {factors}, accumulation_type = {sums}, "
                      "lhs_component_count = 1, rhs_component_count = 1, "
                      f"num_primitive_operations = {passes}, allow_imprecise_accumulation = false>")


def narrow_unsigned(program):
    for bits in 2, 4:
        x = np.arange(2**bits, dtype="u1").view(np.dtype("u1", metadata={
            "name": f"ui{bits}", "decode": lambda codes: codes}))
        program.expect("not", [x], x[::-1])


def pooling(program):
    x, sizes, edges = values(9, 8), between(1, 3, 2), between(0, 2, (2, 2))
    strides, spacing, dilations = between(1, 2, (3, 2))
    program.expect(
        "reduce_window", [x, np.float32(-np.inf)],
        windows(padded(x, -np.inf, edges, spacing), sizes, strides, dilations).max((2, 3)),
        [combiner("maximum", "f4")], window_dimensions=sizes, window_strides=strides,
        padding=edges, base_dilations=spacing, window_dilations=dilations)

    edges = np.minimum(edges, sizes[:, None] - 1)
    patches = windows(padded(x, -np.inf, edges, 1 + 0 * sizes), sizes, strides, [1, 1])
    source, gradient = values(*patches.shape[:2]), np.zeros_like(x)
    for place in np.ndindex(*source.shape):
        best = np.unravel_index(patches[place].argmax(), sizes)
        gradient[tuple(place * strides + best - edges[:, 0])] += source[place]
    program.expect("select_and_scatter", [x, source, np.float32(0)], gradient,
                   [comparator("GE", "f4"), combiner("add", "f4")], window_dimensions=sizes,
                   window_strides=strides, padding=edges)


def sorting(program):
    keys, dim = values(7, 9), between(-2, 1)
    payload, order = np.arange(63, dtype="u2").reshape(7, 9), np.argsort(keys, dim, "stable")
    program.expect("sort", [keys, payload],
                   [np.take_along_axis(x, order, dim) for x in (keys, payload)],
                   [comparator("LT", "f4", "u2")], dimension=dim, is_stable="true")
    for length, dtype in (7, "f4"), (9, "f2"), (9, "u4"), (9, "i1"), (7, "f8"), (64, "f8"):
        x = values(3, length, dtype=dtype)
        order = np.argsort(-x.astype("f8"), 1, "stable")[:, :3].astype("i4")
        program.expect("chlo.top_k", [x], [np.take_along_axis(x, order, 1), order], k=3)


def wide_sorting(program):
    """Ten inputs, with the key among the first eight or not."""
    for key, length in (2, 9), (9, 1), (9, 16), (8, 37):
        inputs = [values(3, length, dtype=["f4", "i2"][i % 2]) for i in range(10)]
        order = np.argsort(inputs[key], 1, "stable")
        program.expect("sort", inputs, [np.take_along_axis(x, order, 1) for x in inputs],
                       [comparator("LT", *(x.dtype for x in inputs), key=key)], dimension=1)


def transforms(program):
    x = values(*between(3, 7, 3), dtype="f8")
    z, dims = x + 1j * x[::-1], tuple(range(between(0, 2), 3))
    half = np.fft.rfftn(x, axes=dims)
    for kind, operand, result in [("FFT", z, np.fft.fftn(z, axes=dims)), ("RFFT", x, half),
                                  ("IFFT", z, np.fft.ifftn(z, axes=dims)), ("IRFFT", half, x)]:
        program.expect("fft", [operand], result, fft_type=f"#stablehlo<fft_type {kind}>",
                       fft_length=x.shape[dims[0]:])


def main():
    program = Program(random)
    for group in sys.argv[2:]:
        globals()[group](program)
    program.check()


main()
