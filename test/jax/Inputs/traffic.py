"""Bounds what ops on sharded arrays may send, in elements for each rank, on a 2 x 2 mesh."""
import json
import pathlib
import subprocess
import tempfile

import numpy as np

from stablehlo import Sharded, combiner, comparator


def cost(text):
    partitioned = subprocess.run(["redist-opt", "--redist-pipeline"], input=text, text=True,
                                 stdout=subprocess.PIPE, check=True).stdout
    with tempfile.TemporaryDirectory() as scratch:
        report = pathlib.Path(scratch, "report.json")
        subprocess.run(["redist-translate", "-o", f"{scratch}/out.c", "--report", report],
                       input=partitioned, text=True, check=True)
        return json.loads(report.read_text())["main"]["cost"]


def at_most(limit, shardings, op, *arguments, **attributes):
    program = Sharded(shardings)
    program.expect(op, *arguments, **attributes)
    sent = cost(program.text())
    assert sent <= limit, f"{op} sends {sent}, more than {limit}"


def zeros(*shape, dtype="f4"):
    return np.zeros(shape, dtype)


BOTH, BLOCKS = ["xy"], ["x", "y"]
at_most(0, [BOTH, ["x", "y", ""]], "reshape", [zeros(64)], zeros(2, 8, 4))
at_most(0, [["x", "y", ""], BOTH], "reshape", [zeros(2, 8, 4)], zeros(64))

# The gradient of x[1::2].
at_most(0, [BOTH, [], BOTH], "pad", [zeros(32), zeros()], zeros(64), edge_padding_low=[1],
        edge_padding_high=[0], interior_padding=[1])

# Two pencil transposes of a tile, where a gather would bring in three tiles.
cube = zeros(16, 16, 16, dtype="c8")
at_most(2 * 1024, [["x", "y", ""], ["", "x", "y"]], "fft", [cube], cube,
        fft_type="#stablehlo<fft_type FFT>", fft_length=cube.shape)

# Three transposes of a long signal's tiles, or two where enough other lines can be split instead.
for transposes, shape in [(3, (1024,)), (3, (3, 1024)), (3, (3, 3, 1024)), (2, (4, 1024))]:
    signal, split = zeros(*shape, dtype="c8"), [""] * (len(shape) - 1) + BOTH
    at_most(transposes * signal.size // 4, [split, split], "fft", [signal], signal,
            fft_type="#stablehlo<fft_type FFT>", fft_length=[1024])
signal, half = zeros(2**20), zeros(2**19 + 1, dtype="c8")
for kind, operand, result in ("RFFT", signal, half), ("IRFFT", half, signal):
    at_most(2**20 * 0.5, [BOTH, BOTH], "fft", [operand], result,
            fft_type=f"#stablehlo<fft_type {kind}>", fft_length=signal.shape)

# A border of one cell around a tile of 32 x 32, or of 16 x 16.
image, window = zeros(1, 64, 64, 1), dict(
    dimension_numbers="#stablehlo.conv<[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]>",
    feature_group_count=1, batch_group_count=1)
spatial = [["", "x", "y", ""], [""] * 4, ["", "x", "y", ""]]
at_most(65, spatial, "convolution", [image, zeros(3, 3, 1, 1)], image, padding=[[1, 1]] * 2,
        **window)
at_most(33, spatial, "convolution", [zeros(1, 32, 32, 1), zeros(3, 3, 1, 1)], image,
        padding=[[2, 1]] * 2, lhs_dilation=[2, 2], **window)
at_most(65, [BLOCKS, [], BLOCKS], "reduce_window", [zeros(64, 64), zeros()], zeros(64, 64),
        [combiner("maximum", "f4")], window_dimensions=[3, 3], padding=[[1, 1]] * 2)
at_most(0, [BLOCKS, BLOCKS, [], BLOCKS], "select_and_scatter",
        [zeros(64, 64), zeros(32, 32), zeros()], zeros(64, 64),
        [comparator("GE", "f4"), combiner("add", "f4")], window_dimensions=[2, 2],
        window_strides=[2, 2])

# A total from each of four ranks, and a maximum for each of the best three.
at_most(4, [BOTH, [], BOTH], "reduce_window", [zeros(4096), zeros()], zeros(4096),
        [combiner("add", "f4")], window_dimensions=[4096], padding=[[4095, 0]])
at_most(6, [BOTH, [""], [""]], "chlo.top_k", [zeros(4096)], [zeros(3), zeros(3, dtype="i4")], k=3)

# Two borders of a tile of 16 x 16, a row for the roll, and a sum of the six rows looked up.
assert cost(pathlib.Path(__file__).with_name("solver.mlir").read_text()) <= 2 * 33 + 16 + 2 * 24
# Updates in steps send borders too, where a scatter would bring every rank all of them.
assert cost(pathlib.Path(__file__).with_name("staggered.mlir").read_text()) <= 160
