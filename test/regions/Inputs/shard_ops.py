"""Runs each per-rank op of the `shard` dialect on a 2 x 3 grid, against its definition in NumPy.

A reference gets the inputs of one group, in the order of its members, and gives their results. None
stands for a result that is undefined.
"""
import numpy as np

import redist_run

GRID = (2, 3)
random = np.random.default_rng(5)


def pieces(array, axis, group):
    return np.split(array, len(group), axis)


def on_root(root, value, group):
    return [value if member == root else None for member in range(len(group))]


def refreshed(group):
    tiles = [tile.copy() for tile in group]
    for member in range(1, len(group)):
        tiles[member][:, :1] = group[member - 1][:, -3:-2]
        tiles[member - 1][:, -2:] = group[member][:, 1:3]
    return tiles


def op(name, axes, rest, result="6x6xi32", functional=False):
    source = "tensor<6x6xi32>"
    if functional:
        source = f"({source}{', index' * rest.count('%')})"
    return (axes, f"tensor<{result}>",
            f"shard.{name} %x on @grid grid_axes = {axes} {rest} : {source} -> tensor<{result}>")


def rooted(*arguments):
    return op(*arguments, functional=True)


OPS = [
    (op("all_gather", [1, 0], "gather_axis = 1", "6x36xi32"),
     lambda g: [np.concatenate(g, 1)] * len(g)),
    (op("all_reduce", [0], "reduction = max"), lambda g: [np.max(g, 0)] * len(g)),
    (op("all_reduce", [0, 1], "reduction = bitwise_xor"),
     lambda g: [np.bitwise_xor.reduce(g)] * len(g)),
    (op("all_reduce", [0], "reduction = average", "6x6xf64"), lambda g: [np.mean(g, 0)] * len(g)),
    (op("all_reduce", [], ""), lambda g: g),
    (op("all_slice", [1], "slice_axis = 0", "2x6xi32"),
     lambda g: [pieces(tile, 0, g)[member] for member, tile in enumerate(g)]),
    (op("all_to_all", [1], "split_axis = 0 concat_axis = 1", "2x18xi32"),
     lambda g: pieces(np.concatenate(g, 1), 0, g)),
    (op("all_to_all", [0, 1], "split_axis = 1 concat_axis = 1"),
     lambda g: [np.concatenate([pieces(tile, 1, g)[member] for tile in g], 1)
                for member in range(len(g))]),
    (op("reduce_scatter", [1], "scatter_axis = 1", "6x2xi64"), lambda g: pieces(sum(g), 1, g)),
    (op("shift", [1], "shift_axis = 1 offset = -4 rotate"), lambda g: g[1:] + g[:1]),
    (op("shift", [1], "shift_axis = 1 offset = 1"), lambda g: [None] + g[:-1]),
    (rooted("broadcast", [1, 0], "root = [2, 0]"), lambda g: [g[4]] * len(g)),
    (rooted("broadcast", [1], "root = [%root]"), lambda g: [g[2]] * len(g)),
    (rooted("scatter", [1], "scatter_axis = 1 root = [1]", "6x2xi32"),
     lambda g: pieces(g[1], 1, g)),
    (rooted("scatter", [1], "scatter_axis = 0 root = [%root]", "2x6xi32"),
     lambda g: pieces(g[2], 0, g)),
    (rooted("gather", [0], "gather_axis = 0 root = [1]", "12x6xi32"),
     lambda g: on_root(1, np.concatenate(g), g)),
    (rooted("gather", [1], "gather_axis = 0 root = [%root]", "18x6xi32"),
     lambda g: on_root(2, np.concatenate(g), g)),
    (rooted("reduce", [0, 1], "reduction = min root = [1, 1]"),
     lambda g: on_root(4, np.min(g, 0), g)),
    (([1], "tensor<6x6xi32>", "shard.update_halo %x on @grid split_axes = [[], [1]] "
      "halo_sizes = [1, 2] : tensor<6x6xi32>"), refreshed),
]

TYPES = ", ".join(result for (_, result, _), _ in OPS)
PROGRAM = f"""
shard.grid @grid(shape = 2x3)
func.func @collectives(%x: tensor<6x6xi32>, %root: index) -> ({TYPES}) {{
  {"  ".join(f"%{k} = {text}" + chr(10) for k, ((_, _, text), _) in enumerate(OPS))}
  return {", ".join(f"%{k}" for k in range(len(OPS)))} : {TYPES}
}}
""" + """
func.func @indices() -> (index, index, index, index, index) {
  %linear = shard.process_linear_index on @grid : index
  %column = shard.process_multi_index on @grid axes = [1] : index
  %at:2 = shard.process_multi_index on @grid : index, index
  %down, %up = shard.neighbors_linear_indices on @grid[%at#0, %at#1] split_axes = [1] : index, index
  %rows = shard.sharding @grid split_axes = [[1]] : !shard.sharding
  %extent = shard.shard_shape dims = [10] sharding = %rows device = [%at#0, %at#1] : index
  return %linear, %column, %down, %up, %extent : index, index, index, index, index
}

func.func @own_cells(%x: tensor<8xi32>) -> tensor<8xi32> {
  %rank = shard.process_linear_index on @grid : index
  %column = shard.process_multi_index on @grid axes = [1] : index
  %two = tensor.extract_slice %x[%rank][2][1] : tensor<8xi32> to tensor<2xi32>
  %y = tensor.insert_slice %two into %x[%column][2][3] : tensor<2xi32> into tensor<8xi32>
  return %y : tensor<8xi32>
}

func.func private @row_sum(%x: tensor<?xi32>) -> tensor<?xi32> {
  %sum = shard.all_reduce %x on @grid grid_axes = [1] : tensor<?xi32> -> tensor<?xi32>
  return %sum : tensor<?xi32>
}

// Each row of the grid goes round as often as its own number says, and communicates as it does.
func.func @diverging(%x: tensor<?xi32>) -> tensor<?xi32> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  %row = shard.process_multi_index on @grid axes = [0] : index
  %trips = arith.muli %row, %three : index
  %last = scf.for %i = %zero to %trips step %one iter_args(%y = %x) -> tensor<?xi32> {
    %sum = func.call @row_sum(%y) : (tensor<?xi32>) -> tensor<?xi32>
    scf.yield %sum : tensor<?xi32>
  }
  return %last : tensor<?xi32>
}
"""


def check_op(stacked, got, axes, reference, text):
    others = [axis for axis in range(len(GRID)) if axis not in axes]
    size = int(np.prod([GRID[axis] for axis in axes]))
    for group in np.arange(6).reshape(GRID).transpose(others + axes).reshape(-1, size):
        for rank, want in zip(group, reference(list(stacked[group]))):
            if want is not None:
                np.testing.assert_array_equal(got[rank], want, f"{text}, on rank {rank}")


tiles = random.integers(-99, 99, (6, 6, 6)).astype("i4")
lines = random.integers(-99, 99, (6, 5)).astype("i4")
cells = random.integers(-99, 99, (6, 8)).astype("i4")
moved, indices, [diverged], [placed] = redist_run.run_calls(
    PROGRAM, [("collectives", [tiles, np.full(6, 2)]), ("indices", []), ("diverging", [lines]),
              ("own_cells", [cells])])
for ((axes, _, text), reference), result in zip(OPS, moved):
    check_op(tiles, result, axes, reference, text)
np.testing.assert_array_equal(indices, [[0, 1, 2, 3, 4, 5], [0, 1, 2, 0, 1, 2],
                                        [-1, 0, 1, -1, 3, 4], [1, 2, -1, 4, 5, -1],
                                        [3, 3, 4, 3, 3, 4]])
np.testing.assert_array_equal(diverged, [*lines[:3], *[9 * lines[3:].sum(0)] * 3])
for rank, row in enumerate(cells):
    row[rank % 3::3][:2] = row[rank:rank + 2].copy()
np.testing.assert_array_equal(placed, cells)
