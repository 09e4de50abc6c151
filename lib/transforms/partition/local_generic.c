/* A linalg.generic on one rank's tiles: its results, loop indices and lookups. */
#include "transforms/partition/local_generic.h"

#include "transforms/analysis/algebra.h"
#include "transforms/partition/local_subscripts.h"
#include "transforms/partition/tiles.h"

static rd_ops globalize_indices(rd_graph *graph, const rd_choice *choice, MlirOperation op) {
  rd_ops nested = rd_nested_ops(graph->ir, op), added = {0};
  for (int i = 0; i < nested.count; i++) {
    if (!rd_op_is(nested.items[i], "linalg.index"))
      continue;
    const rd_cut *cut = choice->work->cuts[rd_integer_of(rd_attribute(nested.items[i], "dim"), 0)];
    if (cut->dim.part_count == 0)
      continue;
    rd_builder builder = rd_after(graph->ir, nested.items[i]);
    MlirValue local = rd_result(nested.items[i], 0);
    MlirValue global = rd_build_index_map(graph, &builder, "redist.global_index", cut, local);
    mlirValueReplaceAllUsesOfWith(local, global);
    mlirOperationSetOperand(rd_producer(global), 0, local);
    RD_PUSH(graph->arena, &added, rd_producer(global));
  }
  return added;
}

static void build_scf_yield(rd_builder *builder, MlirValue value) {
  rd_build(builder, (rd_op_spec){.name = "scf.yield", .operands = RD_VALUES(value)});
}

/* Where this rank does not own the cell, the lookup gives the neutral value. */
static void guard_lookup(rd_graph *graph, MlirOperation lookup, MlirValue owned) {
  rd_builder builder = rd_before(graph->ir, lookup);
  MlirValue cell = rd_result(lookup, 0);
  MlirOperation guard = rd_build(&builder, (rd_op_spec){.name = "scf.if",
                                                        .operands = RD_VALUES(owned),
                                                        .results = RD_TYPES(mlirValueGetType(cell)),
                                                        .region_count = 2});
  mlirValueReplaceAllUsesOfWith(cell, rd_result(guard, 0));
  rd_builder found = rd_at_end(graph->ir, rd_add_block(guard, 0, (rd_types){0}), builder.location);
  mlirOperationRemoveFromParent(lookup);
  rd_insert(&found, lookup);
  build_scf_yield(&found, cell);
  rd_builder absent = rd_at_end(graph->ir, rd_add_block(guard, 1, (rd_types){0}), builder.location);
  redist_reduction reduction = rd_masking_reduction(mlirValueGetType(cell));
  build_scf_yield(&absent, rd_build_neutral(&absent, mlirValueGetType(cell), reduction));
}

static void localize_lookup(rd_graph *graph, const rd_pin *table) {
  MlirOperation lookup = table->user;
  rd_builder builder = rd_before(graph->ir, lookup);
  MlirValue owned = {0};
  for (int d = 0; d < table->tensor->dim_count; d++) {
    const rd_cut *cut = table->held->cuts[d];
    if (cut->dim.part_count == 0)
      continue;
    MlirValue index = rd_operand(lookup, 1 + d);
    if (!table->node->loops.items[table->dims[d].first_loop].idle) {
      mlirOperationSetOperand(lookup, 1 + d, rd_operand(rd_producer(index), 0));
      continue;
    }
    MlirValue local = rd_build_index_map(graph, &builder, "redist.local_index", cut, index);
    mlirOperationSetOperand(lookup, 1 + d, local);
    MlirValue here = rd_build_compare(&builder, "sge", local, rd_build_index(&builder, 0));
    owned = mlirValueIsNull(owned) ? here : rd_build_binary(&builder, "arith.andi", owned, here);
  }
  if (!mlirValueIsNull(owned))
    guard_lookup(graph, lookup, owned);
}

/* Gives each result its type, and a fresh tile as `outs` if the op does not read that. */
static void localize_outputs(rd_graph *graph, const rd_node *node, const rd_choice *choice,
                             MlirOperation op, int input_count) {
  rd_site site = rd_site_before(graph, op, op);
  for (int s = 0; s < node->pins.count; s++) {
    const rd_pin *pin = node->pins.items[s], *previous = node->pins.items[s ? s - 1 : 0];
    if (!pin->makes)
      continue;
    MlirValue result = rd_result(op, pin->operand - input_count);
    if (previous->makes || previous->operand != pin->operand)
      mlirOperationSetOperand(
          op, pin->operand,
          rd_build_empty_tile(&site, choice->tilings[s], mlirValueGetType(result)));
    mlirValueSetType(result, mlirValueGetType(rd_operand(op, pin->operand)));
  }
}

void rd_localize_generic(rd_graph *graph, const rd_node *node, const rd_choice *choice,
                         MlirOperation op) {
  localize_outputs(graph, node, choice, op,
                   (int)(mlirOperationGetNumOperands(op) - mlirOperationGetNumResults(op)));
  rd_ops indices = globalize_indices(graph, choice, op);
  for (int s = 0; s < node->pins.count; s++)
    if (!node->pins.items[s]->makes && rd_op_is(node->pins.items[s]->user, "tensor.extract"))
      localize_lookup(graph, node->pins.items[s]);
  for (int i = 0; i < indices.count; i++)
    if (!rd_is_used(rd_result(indices.items[i], 0)))
      mlirOperationDestroy(indices.items[i]);
  for (int s = 0; s < node->pins.count; s++)
    if (rd_pin_is_shifted(node->pins.items[s]))
      rd_localize_subscripts(graph, node->pins.items[s]);
}
