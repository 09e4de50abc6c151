"""Runs StableHLO's collectives on 2 replicas of 3 partitions, with each way to name their groups.

A reference gets the inputs of one group, in the order of its members, and gives their results. A
rank that is in no group gets zeros.
"""
import functools

import numpy as np

import redist_run

CHANNEL = "channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>"
GLOBAL = f"{CHANNEL}, use_global_device_ids"
MESH_AXES = ('replica_groups = #stablehlo.replica_group_mesh_axes<mesh = #stablehlo.mesh<axes = ['
             '#stablehlo.mesh_axis<name = "a", size = 6>]>, '
             'axes = [#stablehlo.axis_ref<name = "a", sub_axis_info = (1)3>]>')


def listed(rows, name="replica_groups"):
    return f"{name} = dense<{rows}> : tensor<{len(rows)}x{len(rows[0])}xi64>"


def body(*names, element="ui32"):
    """Applies each op to the last result and the second argument."""
    scalar = f"tensor<{element}>"
    steps = [f'%v{k + 1} = "stablehlo.{name}"(%v{k}, %b) : ({scalar}, {scalar}) -> {scalar}'
             for k, name in enumerate(names)]
    return (f'({{ ^bb0(%v0: {scalar}, %b: {scalar}):\n' + "\n".join(steps) +
            f'\n"stablehlo.return"(%v{len(names)}) : ({scalar}) -> () }})')


def everyone(function):
    return lambda group: [function(group)] * len(group)


def twice_subtracted(group):
    return functools.reduce(lambda a, b: a - b - b, group)


ACROSS, WITHIN, MIXED = [[0, 3], [1, 4], [2, 5]], [[0, 1, 2], [3, 4, 5]], [[5, 0, 3], [2, 4, 1]]
OPS = [
    ("all_reduce", listed([[0, 1]]), body("maximum"), "6x2xui32", ACROSS,
     everyone(lambda g: np.max(g, 0))),
    ("all_reduce", f"{listed([[1], [0]])}, {CHANNEL}", body("add"), "6x2xui32", WITHIN,
     everyone(sum)),
    ("all_reduce", f"{listed([[4, -1, -1], [0, 5, 2], [3, 1, -1]])}, {GLOBAL}", body("add"),
     "6x2xui32", [[4], [0, 5, 2], [3, 1]], everyone(sum)),
    ("all_reduce", f"{listed(MIXED)}, {GLOBAL}", body("subtract", "subtract"), "6x2xui32", MIXED,
     everyone(twice_subtracted)),
    ("all_reduce", f"{MESH_AXES}, {GLOBAL}", body("add", element="ui64"), "6x2xui64",
     [[0, 2, 4], [1, 3, 5]], everyone(lambda g: np.sum(g, 0, "u8"))),
    ("all_reduce", "replica_groups = dense<> : tensor<0x0xi64>", body("and"), "6x2xui32", ACROSS,
     everyone(np.bitwise_and.reduce)),
    ("reduce_scatter", f"{listed(MIXED)}, {GLOBAL}, scatter_dimension = 0", body("minimum"),
     "2x2xui32", MIXED, lambda g: np.split(np.min(g, 0), 3)),
    ("reduce_scatter", f"{listed(MIXED)}, {GLOBAL}, scatter_dimension = 0",
     body("subtract", "subtract"), "2x2xui32", MIXED, lambda g: np.split(twice_subtracted(g), 3)),
    ("all_gather", f"{listed([[1, 0]])}, {CHANNEL}, all_gather_dim = 1", "", "6x12xui32",
     [[3, 0, 4, 1, 5, 2]], everyone(lambda g: np.concatenate(g, 1))),
    ("all_to_all", f"{listed([[2, 0, 1]])}, {CHANNEL}, split_dimension = 0, concat_dimension = 1, "
     "split_count = 3", "", "2x6xui32", [[2, 0, 1], [5, 3, 4]],
     lambda g: np.split(np.concatenate(g, 1), 3)),
    ("collective_broadcast", f"{listed([[2, 0]])}, {CHANNEL}", "", "6x2xui32", [[2, 0], [5, 3]],
     everyone(lambda g: g[0])),
    ("collective_permute", listed([[1, 0]], "source_target_pairs"), "", "6x2xui32", ACROSS,
     lambda g: [g[1]]),
    ("collective_permute", f"{listed([[0, 2], [2, 0], [1, 1]], 'source_target_pairs')}, {CHANNEL}",
     "", "6x2xui32", WITHIN, lambda g: g[::-1]),
]

TYPES = ", ".join([f"tensor<{op[3]}>" for op in OPS] + ["tensor<ui32>"] * 2)
LINES = [f'%{k} = "stablehlo.{name}"(%x) <{{{attributes}}}> {region} '
         f": (tensor<6x2xui32>) -> tensor<{result}>\n"
         for k, (name, attributes, region, result, _, _) in enumerate(OPS)]
PROGRAM = f"""
module attributes {{mhlo.num_replicas = 2 : i32, mhlo.num_partitions = 3 : i32}} {{
  func.func @main(%x: tensor<6x2xui32>) -> ({TYPES}) {{
    {"".join(LINES)}
    %replica = "stablehlo.replica_id"() : () -> tensor<ui32>
    %partition = "stablehlo.partition_id"() : () -> tensor<ui32>
    return {", ".join(f"%{k}" for k in range(len(OPS)))}, %replica, %partition : {TYPES}
  }}
}}
"""

stacked = np.random.default_rng(7).integers(0, 2**32, (6, 6, 2)).astype("u4")
*results, replicas, partitions = redist_run.run(PROGRAM, stacked)
for line, (*_, groups, reference), got in zip(LINES, OPS, results):
    want = np.zeros_like(got)
    for group in groups:
        for rank, value in zip(group, reference(list(stacked[group]))):
            want[rank] = value
    np.testing.assert_array_equal(got, want, line)
np.testing.assert_array_equal([replicas, partitions], np.divmod(np.arange(6), 3))
