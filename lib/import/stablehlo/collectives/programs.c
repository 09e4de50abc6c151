/* Several replicas always run a program each. Several partitions do if they communicate outside any
 * shard_map, and nothing says how arrays are split. */
#include "import/stablehlo/collectives/programs.h"

#include "support/checked.h"

static const char *const per_process[] = {
    "stablehlo.all_gather",           "stablehlo.all_reduce",         "stablehlo.all_to_all",
    "stablehlo.collective_broadcast", "stablehlo.collective_permute", "stablehlo.partition_id",
    "stablehlo.reduce_scatter",       "stablehlo.replica_id"};

static bool has_layout(MlirOperation op) {
  bool found = rd_op_is(op, "redist.annotate") || rd_op_is(op, "sdy.manual_computation");
  for (int i = 0;
       rd_op_is(op, "func.func") && i < mlirFunctionTypeGetNumInputs(rd_function_type(op)); i++)
    found |= !mlirAttributeIsNull(rd_port_attribute(op, RD_ARGUMENT, i, "redist.layout"));
  return found;
}

static bool partitions_communicate(rd_ir *ir, MlirOperation module) {
  rd_ops ops = rd_nested_ops(ir, module);
  bool found = false;
  for (int i = 0; i < ops.count; i++) {
    if (has_layout(ops.items[i]))
      return false;
    for (size_t k = 0; k < RD_COUNT(per_process); k++)
      found |= rd_op_is(ops.items[i], per_process[k]);
  }
  return found;
}

const redist_mesh *rd_hlo_process_grid(rd_ir *ir, MlirOperation module) {
  redist_axis axes[] = {
      {"replica", rd_max(1, rd_integer_of(rd_attribute(module, "mhlo.num_replicas"), 1))},
      {"partition", rd_max(1, rd_integer_of(rd_attribute(module, "mhlo.num_partitions"), 1))}};
  if (axes[0].size == 1 && (axes[1].size == 1 || !partitions_communicate(ir, module)))
    return NULL;
  redist_mesh mesh = {2, RD_COPY(ir->arena, redist_axis, axes, 2), NULL};
  redist_error error;
  if (redist_mesh_validate(&mesh, &error) == REDIST_OK)
    return RD_COPY(ir->arena, redist_mesh, &mesh, 1);
  rd_op_error(ir, module, "the replicas and partitions: %s", error.message);
  return NULL;
}
