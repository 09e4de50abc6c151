/* The redist-partition pass. It works in place: tensors become tiles, steps go in before their
 * readers, and then each op is made local.
 *
 *   x: [8{a}, 8];  y = exp(x) on [8, 8{a}]    ->    t = all_to_all(x);  y = exp(t)
 */
#include "transforms/partition/partition.h"

#include "dialect/dialect.h"
#include "transforms/analysis/loops.h"
#include "transforms/graph/record.h"
#include "transforms/partition/barriers.h"
#include "transforms/partition/local_fold.h"
#include "transforms/partition/local_generic.h"
#include "transforms/partition/local_region.h"
#include "transforms/partition/local_routed.h"
#include "transforms/partition/remake.h"
#include "transforms/partition/tiles.h"
#include "transforms/partition/unify.h"
#include "transforms/prices/supply.h"
#include "transforms/rules/build.h"

typedef struct {
  const rd_tiling *tiling;
  MlirValue tile;
  MlirBlock block;
} copy;

typedef struct {
  bool supplied;
  rd_supply supply;
  RD_VECTOR(copy) copies; /* The tiles built so far. */
} stockroom;

static const rd_tiling *made_tiling(const rd_tensor *tensor) {
  return tensor->maker->node->remake_ops ? NULL : rd_pin_tiling(tensor->maker);
}

static bool encloses(MlirBlock outer, MlirBlock block) {
  while (!mlirBlockIsNull(block) && !mlirBlockEqual(block, outer))
    block = mlirOperationGetBlock(mlirBlockGetParentOperation(block));
  return !mlirBlockIsNull(block);
}

static MlirValue obtain(rd_site *site, const rd_tensor *tensor, stockroom *stock,
                        const rd_tiling *tiling) {
  if (tiling == made_tiling(tensor))
    return tensor->value;
  for (int c = stock->copies.count - 1; c >= 0; c--)
    if (stock->copies.items[c].tiling == tiling &&
        encloses(stock->copies.items[c].block, site->builder.block))
      return stock->copies.items[c].tile;
  MlirValue tile;
  if (made_tiling(tensor)) {
    const rd_leg *leg = stock->supply.legs.items;
    while (leg->to != tiling)
      leg++;
    tile = rd_build_change(site, obtain(site, tensor, stock, leg->from), leg->from, tiling);
  } else {
    tile = rd_remake(site, tensor, tiling);
  }
  RD_PUSH(site->graph->arena, &stock->copies, (copy){tiling, tile, site->builder.block});
  return tile;
}

/* Only a step fills a halo. One that came from the caller may hold anything. */
static bool has_filled_halo(const rd_tensor *tensor) {
  const rd_node *maker = tensor->maker->node;
  if (!rd_op_is(maker->op, "redist.annotate"))
    return rd_op_is(maker->op, "redist.update_halo");
  const rd_tensor *source = maker->pins.items[0]->tensor;
  return made_tiling(source) != made_tiling(tensor) || has_filled_halo(source);
}

/* What the pin needs beyond its layout. */
static MlirValue finish(rd_site *site, const rd_pin *pin, MlirValue tile) {
  if (pin->accumulates)
    return rd_build_change(site, tile, pin->held, rd_pin_tiling(rd_made_after(pin)));
  bool stale = pin->node->kind == RD_NODE_RESULT && pin->held->overlaps &&
               pin->held == made_tiling(pin->tensor) && !has_filled_halo(pin->tensor);
  return stale ? rd_build_refill(site, tile, pin->held) : tile;
}

static void serve(rd_graph *graph, rd_pin *pin, stockroom *stock) {
  const rd_tensor *tensor = pin->tensor;
  if (!stock->supplied)
    rd_find_supply(graph, tensor, made_tiling(tensor), &stock->supply);
  stock->supplied = true;
  pin->held = stock->supply.served.items[rd_find_want(pin, rd_pin_tiling(pin))];
  MlirOperation reader = pin->node->kind == RD_NODE_GENERIC ? pin->node->op : pin->user;
  /* A fill is made afresh beside each reader, which can then overwrite it or fuse it. */
  bool afresh = !made_tiling(tensor) && tensor->maker->node->kind != RD_NODE_CONSTANT;
  rd_site site =
      rd_site_before(graph, afresh ? reader : rd_hoisted_position(tensor->value, reader), reader);
  MlirValue tile =
      afresh ? rd_remake(&site, tensor, pin->held) : obtain(&site, tensor, stock, pin->held);
  site = rd_site_before(graph, reader, reader);
  mlirOperationSetOperand(pin->user, pin->operand, finish(&site, pin, tile));
}

static void localize(rd_graph *graph, const rd_node *node) {
  if (node->kind == RD_NODE_GENERIC) {
    rd_localize_generic(graph, node, node->choice, node->op);
    rd_fold_blocks(graph, node);
    if (node->choice->fold == RD_FOLD_TREE)
      rd_note_source(graph->ir, node->op);
  } else if (node->kind == RD_NODE_EXTEND) {
    rd_site site = rd_site_before(graph, node->op, node->op);
    rd_replace(node->op, RD_VALUES(rd_build_relabel(&site, rd_operand(node->op, 0),
                                                    rd_pin_tiling(node->pins.items[0]))));
  } else if (node->routing) {
    rd_localize_routed(graph, node);
  } else if (node->groups) {
    rd_note_shift(graph, node->op);
  } else if (node->kind == RD_NODE_REGION) {
    rd_localize_region_op(graph, node);
  } else if (node->kind == RD_NODE_ANNOTATE) {
    if (rd_op_is(node->op, "redist.update_halo") && node->choice->work->overlaps)
      rd_note_source(graph->ir, node->op);
    else
      rd_replace(node->op, RD_VALUES(rd_operand(node->op, 0)));
  }
}

static void set_signature(rd_graph *graph) {
  rd_ir *ir = graph->ir;
  MlirBlock body = rd_body(graph->function, 0);
  rd_types inputs = rd_types_of(ir, rd_arguments(ir, body));
  rd_types results = rd_types_of(ir, rd_operands(ir, mlirBlockGetTerminator(body)));
  rd_set_attribute(graph->function, "function_type",
                   mlirTypeAttrGet(mlirFunctionTypeGet(ir->context, inputs.count, inputs.items,
                                                       results.count, results.items)));
}

static void partition_function(rd_graph *graph) {
  rd_mark_steered_ops(graph->ir, &graph->variation);
  for (int t = 0; t < graph->tensors.count; t++) {
    const rd_tensor *tensor = graph->tensors.items[t];
    if (rd_node_is_placed(tensor->maker->node))
      mlirValueSetType(tensor->value, rd_type_of_tiling(graph, made_tiling(tensor),
                                                        mlirValueGetType(tensor->value)));
  }
  stockroom *stocks = RD_NEW(graph->arena, stockroom, graph->tensors.count);
  rd_count_readers(graph);
  for (int r = 0; r < graph->reads.count; r++)
    serve(graph, graph->reads.items[r], &stocks[graph->reads.items[r]->tensor->index]);
  for (int n = 0; n < graph->nodes.count; n++)
    if (rd_node_is_placed(graph->nodes.items[n]))
      localize(graph, graph->nodes.items[n]);
  for (int n = graph->nodes.count - 1; n >= 0; n--)
    if (!rd_node_is_placed(graph->nodes.items[n]))
      mlirOperationDestroy(graph->nodes.items[n]->op);
  rd_localize_instances(graph);
  rd_gather_after_barriers(graph->ir, graph->function);
  set_signature(graph);
  rd_unify_replicas(graph->ir, graph->function);
}

bool rd_partition(rd_ir *ir, MlirOperation module, const rd_transform_options *options) {
  int errors = ir->error_count;
  rd_ops functions = rd_global_functions(ir, module);
  for (int f = 0; f < functions.count; f++) {
    rd_graph *graph = rd_graph_build(ir, functions.items[f], options);
    if (graph && rd_read_choices(graph))
      partition_function(graph);
  }
  if (!rd_is_per_rank(module))
    rd_set_attribute(module, "redist.version", rd_i64_attribute(ir, RD_IR_VERSION));
  return ir->error_count == errors;
}
