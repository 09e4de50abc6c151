/* Empty tensors, constants, fills and iotas, made where they are read and in the layout wanted. */
#include "transforms/partition/remake.h"

#include "transforms/analysis/algebra.h"
#include "transforms/graph/candidates.h"
#include "transforms/partition/local_generic.h"

/* A window of a tensor up to this size is cut from the whole, and not exchanged. */
enum { SMALL_ELEMENTS = 1 << 16 };

static const rd_tiling *whole_of(rd_graph *graph, const rd_tensor *tensor, const rd_tiling *like) {
  return rd_tiling_whole(&graph->store, like->layout.mesh, tensor->dim_count, tensor->extents);
}

static MlirValue remake_constant(rd_site *site, const rd_tensor *tensor, const rd_tiling *tiling) {
  MlirAttribute value = rd_attribute(tensor->maker->node->op, "value");
  const rd_tiling *whole = whole_of(site->graph, tensor, tiling);
  MlirType type = rd_type_of_tiling(site->graph, whole, mlirValueGetType(tensor->value));
  return rd_build_change(
      site, rd_build_constant(&site->builder, mlirDenseElementsAttrReshapeGet(value, type)), whole,
      tiling);
}

/* Whether every rank can hold the value itself, as its share of the pending reductions. */
static bool is_its_own_share(const rd_node *node, const rd_tiling *tiling) {
  const redist_layout *layout = &tiling->layout;
  for (int p = 0; p < layout->partial_count; p++)
    if (!rd_fill_survives(node->op, layout->partials[p].reduction))
      return false;
  return node->pins.count == 1 && !tiling->overlaps;
}

static const rd_choice *choose(rd_graph *graph, const rd_tensor *tensor, const rd_tiling *tiling) {
  const rd_tiling *whole = whole_of(graph, tensor, tiling);
  bool small = tiling->overlaps && whole->tile <= SMALL_ELEMENTS;
  const rd_choice *choice =
      rd_choice_adopt(graph, NULL, tensor->maker, small ? whole : tiling, false);
  return choice ? choice : rd_choice_start(graph, tensor->maker->node, tiling->layout.mesh);
}

static MlirValue remake_generic(rd_site *site, const rd_tensor *tensor, const rd_tiling *tiling) {
  const rd_node *node = tensor->maker->node;
  rd_choice choice = *choose(site->graph, tensor, tiling);
  if (is_its_own_share(node, tiling))
    choice.tilings = &tiling;
  MlirOperation copy = mlirOperationClone(node->op);
  for (int s = 0; s < node->pins.count; s++) {
    const rd_pin *pin = node->pins.items[s];
    if (!pin->makes)
      mlirOperationSetOperand(copy, pin->operand, rd_remake(site, pin->tensor, choice.tilings[s]));
  }
  rd_insert(&site->builder, copy);
  rd_localize_generic(site->graph, node, &choice, copy);
  return rd_build_change(site, rd_result(copy, 0), choice.tilings[tensor->maker->index], tiling);
}

MlirValue rd_remake(rd_site *site, const rd_tensor *tensor, const rd_tiling *tiling) {
  rd_node_kind kind = tensor->maker->node->kind;
  if (kind == RD_NODE_CONSTANT)
    return remake_constant(site, tensor, tiling);
  if (kind == RD_NODE_GENERIC)
    return remake_generic(site, tensor, tiling);
  if (!tiling->serves)
    return rd_build_empty_tile(site, tiling, mlirValueGetType(tensor->value));
  /* The zeros beyond the ends of an extended tensor count, even if its own cells do not. */
  const rd_tiling *plain = rd_tiling_plain(&site->graph->store, tiling);
  return rd_build_change(site, rd_build_empty_tile(site, plain, mlirValueGetType(tensor->value)),
                         plain, tiling);
}
