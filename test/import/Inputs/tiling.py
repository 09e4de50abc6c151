"""Runs what upstream's tiling makes of a few programs, and loops written by hand, on split rows.

Each must give NumPy's result. Those with a bound may not send more elements than that.
"""
import json
import pathlib
import re
import subprocess
import tempfile

import numpy as np

from redist_run import run_calls

random = np.random.default_rng(0)
A, B, BIAS, IMAGE, KERNEL = (random.integers(-9, 9, shape).astype("f4") for shape in
                             [(20, 12), (12, 9), (9,), (1, 24, 8, 2), (3, 3, 2, 4)])
ANY = "!transform.any_op"


def port(shape, split=None):
    dims = ", ".join(f"{n}{{x}}" if d == split else str(n) for d, n in enumerate(shape))
    return (f"tensor<{''.join(f'{n}x' for n in shape)}f32> "
            f'{{redist.layout = "[{dims}] mesh(x=4)"}}')


def layer(rows, split_sums=False):
    """a @ b + bias + the row's number."""
    a, result = f"tensor<{rows}x12xf32>", f"tensor<{rows}x9xf32>"
    return f"""
func.func @NAME(%a: {port((rows, 12), int(split_sums))},
                %b: {port((12, 9), 0 if split_sums else None)},
                %bias: {port((9,))}) -> ({port((rows, 9), 0)}) {{
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %n = tensor.dim %a, %c0 : {a}
  %e = tensor.empty({"%n" if rows == "?" else ""}) : {result}
  %z = linalg.fill ins(%zero : f32) outs(%e : {result}) -> {result}
  %m = linalg.matmul ins(%a, %b : {a}, tensor<12x9xf32>) outs(%z : {result}) -> {result}
  %r = linalg.generic {{iterator_types = ["parallel", "parallel"], indexing_maps = [
      affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>]}}
      ins(%m, %bias : {result}, tensor<9xf32>) outs(%e : {result}) {{
  ^bb0(%x: f32, %y: f32, %out: f32):
    %i = linalg.index 0 : index
    %k = arith.index_cast %i : index to i32
    %row = arith.sitofp %k : i32 to f32
    %s = arith.addf %x, %y : f32
    %t = arith.addf %s, %row : f32
    linalg.yield %t : f32
  }} -> {result}
  return %r : {result}
}}""", [A, B, BIAS], A @ B + BIAS + np.arange(20, dtype="f4")[:, None]


def convolution():
    padded, result = "tensor<1x25x9x2xf32>", "tensor<1x12x4x4xf32>"
    windows = np.lib.stride_tricks.sliding_window_view(
        np.pad(IMAGE, [(0, 0), (1, 0), (1, 0), (0, 0)]), (3, 3), (1, 2))[:, ::2, ::2]
    return f"""
func.func @NAME(%a: {port(IMAGE.shape, 1)}, %k: {port(KERNEL.shape)})
    -> ({port((1, 12, 4, 4), 1)}) {{
  %zero = arith.constant 0.0 : f32
  %p = tensor.pad %a low[0, 1, 1, 0] high[0, 0, 0, 0] {{
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    tensor.yield %zero : f32
  }} : tensor<1x24x8x2xf32> to {padded}
  %e = tensor.empty() : {result}
  %z = linalg.fill ins(%zero : f32) outs(%e : {result}) -> {result}
  %r = linalg.conv_2d_nhwc_hwcf {{strides = dense<2> : tensor<2xi64>}}
      ins(%p, %k : {padded}, tensor<3x3x2x4xf32>) outs(%z : {result}) -> {result}
  return %r : {result}
}}""", [IMAGE, KERNEL], np.einsum("nhwckl,klcf->nhwf", windows, KERNEL)


def tile(sizes, source="%op", name="t"):
    loops = np.count_nonzero(sizes)
    return (f"%{name}, %{name}_loops:{loops} = transform.structured.tile_using_for {source} "
            f"tile_sizes {sizes} : ({ANY}) -> ({', '.join([ANY] * (1 + loops))})\n")


def fuse(sizes):
    return tile(sizes).replace("tile_using_for", "fuse")


def threads(counts):
    return (f"%t:2 = transform.structured.tile_using_forall %op num_threads {counts} : "
            f"({ANY}) -> ({ANY}, {ANY})")


def partial_sums(how):
    return (f"%t:4 = transform.structured.tile_reduction_using_{how} : ({ANY}) -> "
            f"({', '.join([ANY] * 4)})")


PEEL = (f'%for = transform.cast %t_loops : {ANY} to !transform.op<"scf.for">\n'
        f'%p:2 = transform.loop.peel %for : (!transform.op<"scf.for">) -> ({ANY}, {ANY})')
PAD = ("%p:3 = transform.structured.pad %t {padding_dimensions = [0], padding_values = "
       f"[0.0 : f32, 0.0 : f32, 0.0 : f32]}} : ({ANY}) -> ({ANY}, {ANY}, {ANY})")
PRODUCT, LAST, CONVOLUTION = "linalg.matmul", "linalg.generic", "linalg.conv_2d_nhwc_hwcf"
HALO, SUMS = 2 * 9 * 2, 20 * 9
TILED = {
    "even": (layer(20), PRODUCT, tile([2, 3, 4]), 0),
    "ragged": (layer(20), PRODUCT, tile([6, 4, 5]), 0),
    "twice": (layer(20), PRODUCT, tile([8, 4, 5]) + tile([3, 3, 2], "%t", "u"), 0),
    "threads": (layer(20), PRODUCT, threads([9, 2]), 0),
    "fused": (layer(20), LAST, fuse([6, 3]), 0),
    "fused_rows": (layer(20), LAST, fuse([1, 0]), 0),
    "unknown": (layer("?"), LAST, fuse([6, 4]), 0),
    "unknown_threads": (layer("?"), PRODUCT, threads([7]), 0),
    "unknown_peeled": (layer("?"), PRODUCT, tile([6]) + PEEL, None),
    "peeled": (layer(20), PRODUCT, tile([6]) + PEEL, 5 * 12),
    "padded": (layer(20), PRODUCT, tile([6]) + PAD, 5 * 12),
    "sums": (layer(20, True), PRODUCT, tile([0, 0, 5]), SUMS),
    "lanes": (layer(20), PRODUCT, partial_sums("for %op by tile_sizes = [0, 0, 5]"), 0),
    "thread_sums": (layer(20), PRODUCT, partial_sums(
        "forall %op by num_threads = [0, 0, 5] tile_sizes = []"), 0),
    "windows": (convolution(), CONVOLUTION, tile([0, 5]), HALO),
    "even_windows": (convolution(), CONVOLUTION, tile([0, 3, 2]), HALO),
    "fused_pad": (convolution(), CONVOLUTION, fuse([0, 5]), None),
}


def transformed(function, op, schedule):
    text = subprocess.run(
        ["mlir-opt", "--transform-interpreter"], text=True, stdout=subprocess.PIPE, check=True,
        input=f"""module attributes {{transform.with_named_sequence}} {{ {function}
        transform.named_sequence @__transform_main(%root: {ANY}) {{
          %op = transform.structured.match ops{{["{op}"]}} in %root : ({ANY}) -> {ANY}
          {schedule}
          transform.yield }} }}""").stdout
    for alias, value in reversed(re.findall(r"^(#\w+) = (.*)", text, re.M)):
        text = re.sub(alias + r"\b", value, text)
    return re.search(r"^  func.func.*?^  }", text, re.M | re.S)[0]


def by_hand(result, step, initial, body):
    """A loop over the rows of A, which carries %all. `$T` is its type."""
    tensor = port(result.shape).split()[0]
    return f"""
func.func @NAME(%a: {port(A.shape, 0)})
    -> ({port(result.shape, 0 if len(result) > 12 else None)}) {{
  %c0 = arith.constant 0 : index
  %c20 = arith.constant 20 : index
  %step = arith.constant {step} : index
  %init = {initial}
  %r = scf.for %i = %c0 to %c20 step %step iter_args(%all = %init) -> $T {{
    {body}
    scf.yield %next : $T
  }}
  return %r : $T
}}""".replace("$T", tensor).replace("$A", "tensor<20x12xf32>"), [A], result.astype("f4")


def column_sums(rows):
    return f"""%zeros = arith.constant dense<0.0> : tensor<12xf32>
    %sums = linalg.reduce {{arith.addf}} ins(%tile : tensor<{rows}x12xf32>)
        outs(%zeros : tensor<12xf32>) dimensions = [0]\n"""


ZEROS, SAME = "arith.constant dense<0.0> : $T", "tensor.cast %a : $A to $T"
ROW = "%row = tensor.extract_slice %a[%i, 0] [1, 12] [1, 1] : $A to tensor<12xf32>\n"
FIVE = "%tile = tensor.extract_slice %a[%i, 0] [5, 12] [1, 1] : $A to tensor<5x12xf32>\n"
PUT_ROW = "%next = tensor.insert_slice %v into %all[%i, 0] [1, 12] [1, 1] : tensor<12xf32> into $T"
BLOCKS = A.reshape(4, 5, 12)
BY_HAND = {
    "rows": (by_hand(A * A[:, 3:4], 1, ZEROS, ROW + """%c3 = arith.constant 3 : index
        %cell = tensor.extract %row[%c3] : tensor<12xf32>
        %cells = tensor.splat %cell : tensor<12xf32>
        %v = arith.mulf %row, %cells : tensor<12xf32>\n""" + PUT_ROW), 0),
    "total": (by_hand(A.sum(0), 5, ZEROS, FIVE + column_sums(5)
                      + "%next = arith.addf %all, %sums : $T"), 2 * 12),
    "recurrence": (by_hand((A * (-1) ** np.arange(1, 21)[:, None]).sum(0), 1, ZEROS,
                           ROW + "%next = arith.subf %row, %all : $T"), None),
    "within_tiles": (by_hand(
        (BLOCKS - BLOCKS.sum(1, keepdims=True)).reshape(A.shape), 5, ZEROS,
        FIVE + column_sums(5) + """%wide = linalg.broadcast ins(%sums : tensor<12xf32>)
            outs(%tile : tensor<5x12xf32>) dimensions = [0]
        %v = arith.subf %tile, %wide : tensor<5x12xf32>
        %next = tensor.insert_slice %v into %all[%i, 0] [5, 12] [1, 1]
            : tensor<5x12xf32> into $T"""), 0),
    "place_in_tile": (by_hand(
        (BLOCKS * np.arange(5)[:, None]).reshape(A.shape), 5, ZEROS, FIVE + """
        %v = linalg.map outs(%tile : tensor<5x12xf32>) (%x: f32) {
          %j = linalg.index 0 : index
          %k = arith.index_cast %j : index to i32
          %f = arith.sitofp %k : i32 to f32
          %y = arith.mulf %x, %f : f32
          linalg.yield %y : f32
        }
        %next = tensor.insert_slice %v into %all[%i, 0] [5, 12] [1, 1]
            : tensor<5x12xf32> into $T"""), 0),
    "reads_earlier_rows": (by_hand(np.vstack([2 * A[0], A[1:] + 2 * A[0]]), 1, SAME, ROW + """
        %first = tensor.extract_slice %all[0, 0] [1, 12] [1, 1] : $T to tensor<12xf32>
        %v = arith.addf %row, %first : tensor<12xf32>\n""" + PUT_ROW), None),
    "triangle": (by_hand(sum(A[:n].sum(0) for n in range(0, 20, 5)), 5, ZEROS, """
        %tile = tensor.extract_slice %a[0, 0] [%i, 12] [1, 1] : $A to tensor<?x12xf32>\n"""
                         + column_sums("?") + "%next = arith.addf %all, %sums : $T"), None),
    "ragged_tiles_stay": (by_hand(
        np.max([A[n:n + 6].sum(0) for n in range(0, 20, 6)] + [np.zeros(12)], 0), 6, ZEROS, """
        %size = affine.min affine_map<(i) -> (6, 20 - i)>(%i)
        %tile = tensor.extract_slice %a[%i, 0] [%size, 12] [1, 1] : $A to tensor<?x12xf32>\n"""
        + column_sums("?") + "%next = arith.maximumf %all, %sums : $T"), None),
}


def report(program):
    partitioned = subprocess.run(["redist-opt", "--redist-pipeline"], input=program, text=True,
                                 stdout=subprocess.PIPE, check=True).stdout
    with tempfile.TemporaryDirectory() as scratch:
        path = pathlib.Path(scratch, "report.json")
        subprocess.run(["redist-translate", "-o", f"{scratch}/out.c", "--report", path],
                       input=partitioned, text=True, check=True)
        return json.loads(path.read_text())


def main():
    cases = {name: ((transformed(text, op, schedule), *data), bound)
             for name, ((text, *data), op, schedule, bound) in TILED.items()} | BY_HAND
    program = "\n".join(text.replace("NAME", name) for name, ((text, _, _), _) in cases.items())
    results = run_calls(program, [(name, inputs) for name, ((_, inputs, _), _) in cases.items()])
    costs = report(program)
    faults = []
    for [got], (name, ((_, _, expected), bound)) in zip(results, cases.items()):
        if not np.array_equal(got, expected):
            faults.append(f"{name} gives {got}, not {expected}")
        if bound is not None and (costs[name]["cost"] is None or costs[name]["cost"] > bound):
            faults.append(f"{name} sends {costs[name]['cost']}, more than {bound}")
    assert not faults, "\n".join(faults)


if __name__ == "__main__":
    main()
