/* A shift moves only the cells that it copies, but it cannot be fused, and its links are found
 * while the program runs. So it is used where the plain op has no good split:
 *
 *   x: [n{a}];  y = x[k : k + m]              every rank would need all of x
 *   x: [n{a} cyclic(32)];  y = x[10 : 110]    all of x would first move to contiguous blocks
 *   x: [2, 1000003{a}];  y = reshape(x)       no split of y matches
 *
 * No split flows through a slice at a run-time offset. So every candidate becomes a shift on trial,
 * and goes back if the splits that then reach it do not call for one. */
#include "transforms/propagate/place_shifts.h"

#include "ir/layouts.h"
#include "ir/rewrites.h"
#include "transforms/analysis/algebra.h"
#include "transforms/graph/candidates.h"
#include "transforms/prices/prices.h"
#include "transforms/propagate/spread.h"
#include "transforms/rewrite/shifts.h"

/* Moving less than this takes about as long as routing a shift. */
enum { LEAST_SHIFTED_BYTES = 32 << 10, MAX_ROUNDS = 8 };

/* How much larger than its neighbour's a reshape's tile may be. */
static const double tolerated_growth = 1.5;

typedef struct {
  MlirValue plain, shifted;
  rd_shift_use use;
  bool has_large_piece;
} trial;

static bool may_exceed(rd_ir *ir, MlirOperation op, MlirValue tensor, double limit) {
  const redist_element *element = rd_element_of_type(ir, op, mlirValueGetType(tensor));
  rd_integers shape = rd_shape(ir, mlirValueGetType(tensor));
  double bytes = element ? (double)element->size : 0;
  for (int d = 0; d < shape.count; d++)
    bytes *= shape.items[d] < 0 ? limit + 1 : (double)shape.items[d];
  return bytes > limit;
}

static bool is_contiguous(const redist_layout *layout) {
  for (int d = 0; layout && d < layout->dim_count; d++)
    if (!redist_dim_is_contiguous(&layout->dims[d]))
      return false;
  return true;
}

static bool states_scattered_blocks(rd_ir *ir, MlirOperation op, MlirAttribute layout) {
  return !mlirAttributeIsNull(layout) && !is_contiguous(rd_layout_of_attribute(ir, op, layout));
}

static bool has_scattered_blocks(rd_ir *ir, MlirOperation function, rd_ops ops) {
  MlirType type = rd_function_type(function);
  const intptr_t counts[] = {[RD_ARGUMENT] = mlirFunctionTypeGetNumInputs(type),
                             [RD_RESULT] = mlirFunctionTypeGetNumResults(type)};
  bool found = false;
  for (rd_port port = RD_ARGUMENT; port <= RD_RESULT; port++)
    for (int i = 0; i < counts[port]; i++)
      found |= states_scattered_blocks(ir, function,
                                       rd_port_attribute(function, port, i, "redist.layout"));
  for (int i = 0; i < ops.count; i++)
    found |= rd_op_is(ops.items[i], "redist.annotate") &&
             states_scattered_blocks(ir, ops.items[i], rd_attribute(ops.items[i], "layout"));
  return found;
}

/* A small slice is looked up by its owners, unless that needs a neutral value or a longer array. */
static bool has_large_piece(rd_ir *ir, const rd_shift_match *match) {
  bool can_look_up = !match->is_extended && rd_can_be_pending(mlirValueGetType(match->source));
  MlirValue piece =
      match->use == RD_SHIFTS_OUT && can_look_up ? rd_result(match->op, 0) : match->source;
  return !match->is_fixed && may_exceed(ir, match->op, piece, LEAST_SHIFTED_BYTES);
}

static bool is_needed(rd_graph *graph, const trial *candidate) {
  const rd_node *node = rd_tensor_of(graph, candidate->shifted)->maker->node;
  const rd_pin *source = node->pins.items[1], *result = node->pins.items[2];
  if (!rd_node_is_placed(node) || !source->as_made)
    return false;
  const rd_tiling *from =
      rd_node_is_placed(source->tensor->maker->node) ? rd_pin_tiling(source->tensor->maker) : NULL;
  /* The slices of a stencil had better share one change to contiguous blocks. */
  bool is_minor =
      2 * rd_whole_cells(graph, result->tensor) <= rd_whole_cells(graph, source->tensor);
  for (int d = 0; d < source->tensor->dim_count; d++) {
    if (source->dims[d].loop_count && !source->dims[d].loose)
      continue;
    if (from && from->cuts[d]->blocks > 1 && candidate->has_large_piece)
      return true;
    if (candidate->use == RD_SHIFTS_IN
            ? !redist_dim_is_contiguous(&rd_pin_tiling(result)->cuts[d]->dim)
            : from && is_minor && !redist_dim_is_contiguous(&from->cuts[d]->dim))
      return true;
  }
  return false;
}

static void shift_pieces(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function);
  bool scatters = has_scattered_blocks(ir, function, ops);
  RD_VECTOR(trial) trials = {0};
  rd_shift_match match;
  for (int i = 0; i < ops.count; i++) {
    if (!rd_match_shift(ir, ops.items[i], &match) || match.use == RD_SHIFTS_SHAPE)
      continue;
    trial next = {rd_result(match.op, 0), {NULL}, match.use, has_large_piece(ir, &match)};
    MlirValue array = match.use == RD_SHIFTS_IN ? next.plain : match.source;
    if (!next.has_large_piece &&
        !(scatters && may_exceed(ir, match.op, array, LEAST_SHIFTED_BYTES)))
      continue;
    next.shifted = rd_build_matched_shift(ir, &match);
    mlirValueReplaceAllUsesOfWith(next.plain, next.shifted);
    RD_PUSH(ir->arena, &trials, next);
  }
  rd_graph *graph = trials.count ? rd_first_choices_near(ir, function, "redist.shift") : NULL;
  if (!graph)
    return;
  for (int t = 0; t < trials.count; t++)
    if (!is_needed(graph, &trials.items[t]))
      mlirValueReplaceAllUsesOfWith(trials.items[t].shifted, trials.items[t].plain);
  rd_remove_dead_ops(ir, function);
}

static bool is_lean(const rd_choice *choice, const rd_pin *pin, const rd_tiling *neighbour) {
  return choice && choice->tilings[pin->index]->tile <= tolerated_growth * neighbour->tile;
}

/* Whether the reshape can be split as finely as its neighbour is: alike, or all on one loop. */
static bool can_keep_up(rd_graph *graph, const rd_pin *pin, const rd_pin *beside) {
  if (!rd_node_is_placed(beside->node))
    return true;
  rd_node *node = pin->node;
  const rd_tiling *neighbour = rd_tiling_plain(&graph->store, rd_pin_tiling(beside));
  const rd_choice *whole = rd_choice_start(graph, node, neighbour->layout.mesh);
  if (is_lean(whole, pin, neighbour) ||
      is_lean(rd_choice_adopt(graph, NULL, pin, neighbour, false), pin, neighbour))
    return true;
  rd_parts parts = {0};
  for (int d = 0; d < neighbour->layout.dim_count; d++)
    rd_parts_add_cut(&parts, neighbour->cuts[d]);
  for (int l = 0; l < node->loops.count; l++) {
    rd_draft draft = rd_draft_of(whole->work);
    draft.cuts[l] = rd_cut_blocks(&graph->store, draft.mesh, node->loops.items[l].extent,
                                  parts.items, parts.count);
    if (is_lean(rd_choice_of(graph, node, rd_tiling_of_draft(&graph->store, &draft), 0), pin,
                neighbour))
      return true;
  }
  return false;
}

static bool loses_splits(rd_graph *graph, const rd_node *reshape) {
  const rd_pin *read = reshape->pins.items[0], *make = reshape->pins.items[1];
  bool loses = !can_keep_up(graph, read, read->tensor->maker);
  for (int r = 0; r < make->tensor->readers.count; r++)
    loses |= !can_keep_up(graph, make, make->tensor->readers.items[r]);
  return loses;
}

static bool is_large_reshape(rd_ir *ir, MlirOperation op) {
  return rd_op_is(op, "redist.reshape") && may_exceed(ir, op, rd_result(op, 0), RD_SLIGHT_BYTES);
}

/* Gives whether it changed any, so that splits may now reach further. */
static bool shift_reshapes(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function), losing = {0};
  bool found = false;
  for (int i = 0; i < ops.count; i++)
    found |= is_large_reshape(ir, ops.items[i]);
  rd_graph *graph = found ? rd_first_choices_near(ir, function, "redist.reshape") : NULL;
  rd_shift_match match;
  for (int n = 0; graph && n < graph->nodes.count; n++) {
    const rd_node *node = graph->nodes.items[n];
    if (rd_node_is_placed(node) && !node->manual.mesh && is_large_reshape(ir, node->op) &&
        loses_splits(graph, node) && rd_match_shift(ir, node->op, &match))
      RD_PUSH(ir->arena, &losing, node->op);
  }
  for (int i = 0; i < losing.count && rd_match_shift(ir, losing.items[i], &match); i++)
    rd_replace(match.op, RD_VALUES(rd_build_matched_shift(ir, &match)));
  return losing.count > 0;
}

void rd_place_shifts(rd_ir *ir, MlirOperation function) {
  int errors = ir->error_count;
  shift_pieces(ir, function);
  for (int round = 0; round < MAX_ROUNDS && ir->error_count == errors; round++) {
    if (!shift_reshapes(ir, function))
      return;
    shift_pieces(ir, function);
  }
}
