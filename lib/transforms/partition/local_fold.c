/* Folds over a split loop whose combiner MPI does not know. Neither way gathers the array. */
#include "transforms/partition/local_fold.h"

#include "ir/bodies.h"
#include "transforms/analysis/algebra.h"
#include "transforms/analysis/selection.h"
#include "transforms/graph/nesting.h"
#include "transforms/partition/tiles.h"

static const rd_pin *result_pin(rd_graph *graph, const rd_node *node, int index) {
  return rd_tensor_of(graph, rd_result(node->op, index))->maker;
}

/* Block b of the reducing loops owns the index b. If their number is unknown, the indices go on
 * in turn, far enough for any mesh. */
static const rd_cut *block_numbers(rd_graph *graph, const rd_choice *choice) {
  const redist_mesh *mesh = choice->work->layout.mesh;
  redist_dim turns = {.extent = (int64_t)2 * REDIST_MAX_DEVICES,
                      .part_count = choice->folded.count,
                      .parts = choice->folded.items,
                      .split = REDIST_SPLIT_CYCLIC,
                      .cycle = 1};
  const rd_cut *endless = rd_cut_of(&graph->store, mesh, &turns);
  int64_t blocks = rd_cut_block_count(endless);
  return blocks < 0 ? endless
                    : rd_cut_blocks(&graph->store, mesh, blocks, turns.parts, turns.part_count);
}

static MlirValue build_block_count(rd_graph *graph, rd_builder *builder, const rd_cut *numbers) {
  if (redist_dim_is_contiguous(&numbers->dim))
    return rd_build_index(builder, numbers->dim.extent);
  MlirValue turns[2];
  for (int t = 0; t < 2; t++)
    turns[t] = rd_build_index_map(graph, builder, "redist.global_index", numbers,
                                  rd_build_index(builder, t));
  return rd_build_binary(builder, "arith.subi", turns[1], turns[0]);
}

/* Gives every rank the tile of the block `chosen`. */
static MlirValue share(rd_site *site, MlirValue tile, const rd_tiling *tiling, const rd_cut *blocks,
                       MlirValue chosen) {
  redist_reduction reduction = rd_masking_reduction(mlirValueGetType(tile));
  rd_draft draft = rd_draft_of(tiling);
  for (int p = 0; p < blocks->dim.part_count; p++)
    draft.partials[draft.partial_count++] = (redist_partial){blocks->dim.parts[p], reduction};
  const rd_tiling *masked = rd_tiling_of_draft(&site->graph->store, &draft);
  return rd_build_change(site, rd_build_masked(site, tile, masked, blocks, chosen, reduction),
                         masked, tiling);
}

/* Round b goes on from what block b - 1 left, so any body gives what it gives on one rank. */
static void relay(rd_graph *graph, const rd_node *node) {
  rd_ir *ir = graph->ir;
  MlirOperation op = node->op;
  const rd_cut *blocks = block_numbers(graph, node->choice);
  rd_values results = rd_results(ir, op), operands = {0}, shared = {0};
  int inputs = (int)mlirOperationGetNumOperands(op) - results.count;
  rd_builder builder = rd_before(ir, op);
  RD_PUSH(ir->arena, &operands, rd_build_index(&builder, 0));
  RD_PUSH(ir->arena, &operands, build_block_count(graph, &builder, blocks));
  RD_PUSH(ir->arena, &operands, rd_build_index(&builder, 1));
  for (int r = 0; r < results.count; r++)
    RD_PUSH(ir->arena, &operands, rd_operand(op, inputs + r));
  MlirOperation loop = rd_build(&builder, (rd_op_spec){.name = "scf.for",
                                                       .operands = operands,
                                                       .results = rd_types_of(ir, results),
                                                       .region_count = 1});
  MlirBlock body =
      rd_add_block(loop, 0, rd_types_of(ir, (rd_values){operands.items + 2, results.count + 1, 0}));
  rd_site site = {graph, rd_at_end(ir, body, builder.location), op, node->manual};
  mlirOperationRemoveFromParent(op);
  rd_insert(&site.builder, op);
  for (int r = 0; r < results.count; r++) {
    mlirValueReplaceAllUsesOfWith(results.items[r], rd_result(loop, r));
    mlirOperationSetOperand(op, inputs + r, mlirBlockGetArgument(body, 1 + r));
    RD_PUSH(ir->arena, &shared,
            share(&site, results.items[r], rd_pin_tiling(result_pin(graph, node, r)), blocks,
                  mlirBlockGetArgument(body, 0)));
  }
  rd_build(&site.builder, (rd_op_spec){.name = "scf.yield", .operands = shared});
}

/* Makes the earlier of the two candidates the accumulator. */
static void put_in_order(rd_builder *body, MlirValue *elements, MlirValue *accumulators, int count,
                         int position) {
  MlirValue swaps = rd_build_compare(body, "slt", elements[position], accumulators[position]);
  for (int o = 0; o < count; o++) {
    MlirValue earlier = rd_build_select(body, swaps, elements[o], accumulators[o]);
    elements[o] = rd_build_select(body, swaps, accumulators[o], elements[o]);
    accumulators[o] = earlier;
  }
}

/* The combiner, started from the block's first element, since no neutral one is known. `position`
 * is -1 if the elements come in their order. */
static void build_unseeded_body(rd_builder *body, MlirOperation op, const rd_generic *generic,
                                int position) {
  MlirValue first = {0};
  for (int l = 0; l < generic->loop_count; l++) {
    if (!generic->reduces[l])
      continue;
    MlirValue index = rd_build_loop_index(body, l);
    MlirValue starts = rd_build_compare(body, "eq", index, rd_build_index(body, 0));
    first = mlirValueIsNull(first) ? starts : rd_build_binary(body, "arith.andi", first, starts);
  }
  rd_values arguments = rd_arguments(body->ir, body->block);
  MlirValue *elements = arguments.items;
  MlirValue *accumulators = arguments.items + generic->input_count;
  for (int o = 0; o < generic->output_count; o++)
    accumulators[o] = rd_build_select(body, first, elements[o], accumulators[o]);
  if (position >= 0)
    put_in_order(body, elements, accumulators, generic->output_count, position);
  rd_values yielded = rd_build_copy_of_body(body, op, arguments);
  for (int o = 0; o < generic->output_count; o++)
    yielded.items[o] = rd_build_select(body, first, elements[o], yielded.items[o]);
  rd_build_yield(body, yielded);
}

/* Folds this rank's block into its own row of a tensor that has a row for each block. */
static MlirOperation fold_own_block(rd_site *site, rd_generic generic, const rd_tiling *rows,
                                    int position) {
  rd_ir *ir = site->graph->ir;
  rd_access *accesses = RD_COPY(ir->arena, rd_access, generic.accesses, 2 * generic.output_count);
  for (int a = generic.input_count; a < 2 * generic.output_count; a++) {
    rd_integers loops = {0};
    RD_PUSH(ir->arena, &loops, -1);
    for (int d = 0; d < accesses[a].dim_count; d++)
      RD_PUSH(ir->arena, &loops, accesses[a].subscripts[d].loop);
    MlirValue row = rd_build_empty_tile(site, rows, mlirValueGetType(accesses[a].value));
    accesses[a] = rd_access_loops(ir, row, generic.loop_count, loops);
  }
  generic.accesses = accesses;
  MlirOperation fold = rd_build_generic(&site->builder, &generic);
  rd_builder body = rd_at_end(ir, rd_body(fold, 0), site->builder.location);
  build_unseeded_body(&body, site->cause, &generic, position);
  return fold;
}

/* Tells the schedule, which can then keep several candidates side by side. */
static void mark_position(rd_ir *ir, MlirOperation fold, const rd_node *node) {
  bool is_known = node->fold == RD_FOLD_GATHERED && node->position >= 0;
  rd_set_attribute(fold, RD_POSITION,
                   is_known ? rd_i64_attribute(ir, node->position) : mlirAttributeGetNull());
}

static void gather_and_fold(rd_graph *graph, const rd_node *node) {
  rd_ir *ir = graph->ir;
  rd_site site = rd_site_before(graph, node->op, node->op);
  rd_generic generic = rd_generic_read(ir, node->op);
  const rd_cut *blocks = block_numbers(graph, node->choice);
  const rd_tiling *result = rd_pin_tiling(result_pin(graph, node, 0));
  const rd_tiling *own_row = rd_tiling_stacked(&graph->store, blocks, result);
  const rd_tiling *all_rows = rd_tiling_stacked(
      &graph->store, rd_cut_whole(&graph->store, blocks->mesh, blocks->dim.extent), result);
  MlirOperation own = fold_own_block(&site, generic, own_row, -1);
  mark_position(ir, own, node);

  int count = generic.output_count, loop_count = all_rows->layout.dim_count;
  rd_integers kept = {0};
  for (int l = 1; l < loop_count; l++)
    RD_PUSH(ir->arena, &kept, l);
  rd_access *accesses = RD_NEW(ir->arena, rd_access, 2 * count);
  for (int o = 0; o < count; o++) {
    MlirValue rows = rd_build_change(&site, rd_result(own, o), own_row, all_rows);
    accesses[o] = rd_access_identity(ir, rows, loop_count);
    accesses[count + o] = rd_access_loops(ir, generic.accesses[count + o].value, loop_count, kept);
  }
  bool reduces[REDIST_MAX_DIMS] = {true};
  rd_generic over_rows = {loop_count, reduces, count, count, accesses};
  int position = (int)rd_integer_of(rd_attribute(node->op, RD_POSITION), -1);
  if (position >= 0) {
    const rd_tiling *one_row =
        rd_tiling_stacked(&graph->store, rd_cut_whole(&graph->store, blocks->mesh, 1), result);
    MlirOperation best = fold_own_block(&site, over_rows, one_row, position);
    for (int o = 0; o < count; o++)
      accesses[o].value = rd_result(best, o);
  }
  MlirOperation all = rd_build_generic(&site.builder, &over_rows);
  rd_builder body = rd_at_end(ir, rd_body(all, 0), site.builder.location);
  rd_build_yield(&body, rd_build_copy_of_body(&body, node->op, rd_arguments(ir, body.block)));
  rd_replace(node->op, rd_results(ir, all));
}

void rd_fold_blocks(rd_graph *graph, const rd_node *node) {
  if (node->choice->folded.count && node->choice->fold == RD_FOLD_RELAYED)
    relay(graph, node);
  else if (node->choice->folded.count && node->choice->fold == RD_FOLD_GATHERED)
    gather_and_fold(graph, node);
  else
    mark_position(graph->ir, node->op, node);
}
