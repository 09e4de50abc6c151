/* Chooses the sorts, lookups, scatters and searches that send their cells where the data says.
 *
 * A long sort becomes a routed one, and the choice of layouts then splits its lines or leaves them
 * whole. The others need a table's owners, so they are priced with the splits that first reach
 * them:
 *
 *   table: [n{a}, 64];  at: [m{a}];  y = table[at]
 *     gather the table, or sum all of y from the rows that each rank has, or send `at` to the
 * owners
 */
#include "transforms/routing/route.h"

#include <math.h>

#include "dialect/routed.h"
#include "ir/generic.h"
#include "ir/rewrites.h"
#include "ir/shapes.h"
#include "plan/options.h"
#include "transforms/graph/candidates.h"
#include "transforms/prices/prices.h"
#include "transforms/propagate/spread.h"
#include "transforms/routing/lookups.h"
#include "transforms/rules/build.h"
#include "transforms/rules/indexed.h"

enum { MAX_ROUNDS = 8, LONG_LINE = 4096, FEW_LINES = 64 };
/* People split what does not fit, so memory beyond their tiles counts for much more than its time.
 */
static const double per_unwanted_byte = 1;

static double bytes_of(rd_ir *ir, MlirOperation op, MlirValue tensor) {
  const redist_element *element = rd_element_of_type(ir, op, mlirValueGetType(tensor));
  rd_integers shape = rd_shape(ir, mlirValueGetType(tensor));
  double bytes = element ? (double)element->size : 0;
  for (int d = 0; d < shape.count; d++)
    bytes *= shape.items[d] < 0 ? (double)RD_SLIGHT_BYTES + 1 : (double)shape.items[d];
  return bytes;
}

static bool is_large(rd_ir *ir, MlirOperation op, MlirValue tensor,
                     const rd_transform_options *options) {
  int64_t limit = rd_options_or_defaults(options->planner).memory_limit;
  return options->routes == RD_ROUTES_ALWAYS ||
         bytes_of(ir, op, tensor) >
             (limit < 0 ? RD_SLIGHT_BYTES : fmin(RD_SLIGHT_BYTES, (double)limit / 2));
}

/* Many short lines had better be dealt out whole. */
static bool suits_routed_sort(rd_ir *ir, MlirOperation op, const rd_transform_options *options) {
  rd_integers shape = rd_shape(ir, mlirValueGetType(rd_operand(op, 0)));
  int64_t along = rd_integer_of(rd_attribute(op, "dimension"), 0);
  double lines = 1;
  for (int d = 0; d < shape.count; d++)
    lines *= d == along ? 1 : shape.items[d] < 0 ? FEW_LINES : (double)shape.items[d];
  return is_large(ir, op, rd_operand(op, 0), options) &&
         (options->routes == RD_ROUTES_ALWAYS || shape.items[along] < 0 ||
          shape.items[along] >= LONG_LINE || lines < FEW_LINES);
}

/* A table's pin, and what its op would route. */
typedef struct {
  const rd_pin *table;
  rd_lookup lookup; /* For any op, `tied` and `spanned`. */
  MlirAttribute owners;
} candidate;

static const rd_tiling *made_tiling(const rd_tensor *tensor) {
  return rd_node_is_placed(tensor->maker->node) ? rd_pin_tiling(tensor->maker) : NULL;
}

/* The layouts in which the pin's tensor is made or, if the pin makes it, read. */
static int neighbour_count(const rd_pin *pin) {
  return pin->makes ? pin->tensor->readers.count : made_tiling(pin->tensor) != NULL;
}

static const rd_tiling *neighbour(const rd_pin *pin, int n) {
  return pin->makes ? rd_pin_tiling(pin->tensor->readers.items[n]) : made_tiling(pin->tensor);
}

static bool is_table_of(const rd_pin *pin, const candidate *self) {
  return pin == self->table || (pin->makes && rd_op_is(pin->node->op, "redist.index_update"));
}

/* With only the indexed dimensions split, in a way that the run time can find owners in. */
static const rd_tiling *owners_in(rd_graph *graph, const candidate *self, const rd_tiling *tiling) {
  rd_draft draft = rd_draft_of(rd_tiling_plain(&graph->store, tiling));
  draft.partial_count = 0;
  for (int d = 0; d < draft.dim_count; d++) {
    const redist_dim *dim = &draft.cuts[d]->dim;
    if (self->lookup.tied.items[d] >= 0)
      draft.cuts[d] = rd_cut_whole(&graph->store, draft.mesh, dim->extent);
    else if (dim->split == REDIST_SPLIT_INDICES ||
             (self->table->node->routing && !redist_dim_is_contiguous(dim)))
      draft.cuts[d] =
          rd_cut_blocks(&graph->store, draft.mesh, dim->extent, dim->parts, dim->part_count);
  }
  return rd_tiling_of_draft(&graph->store, &draft);
}

/* The layout around the op that spreads the indexed dimensions furthest; NULL if none splits them.
 */
static const rd_tiling *find_table(rd_graph *graph, const candidate *self) {
  const rd_tiling *best = NULL;
  double least = rd_whole_cells(graph, self->table->tensor);
  rd_pins pins = self->table->node->pins;
  for (int p = 0; p < pins.count; p++)
    for (int n = 0; is_table_of(pins.items[p], self) && n < neighbour_count(pins.items[p]); n++) {
      const rd_tiling *tiling = neighbour(pins.items[p], n);
      if (owners_in(graph, self, tiling)->tile < least) {
        least = owners_in(graph, self, tiling)->tile;
        best = tiling;
      }
    }
  return best;
}

/* Into how many blocks the layouts around the op cut its indices. */
static double count_senders(rd_graph *graph, const candidate *self, const redist_mesh *mesh) {
  double most = 1;
  rd_pins pins = self->table->node->pins;
  for (int p = 0; p < pins.count; p++)
    for (int n = 0; !is_table_of(pins.items[p], self) && n < neighbour_count(pins.items[p]); n++) {
      const rd_cut *offers[REDIST_MAX_DIMS] = {0};
      if (neighbour(pins.items[p], n)->layout.mesh != mesh)
        continue;
      rd_project(graph, pins.items[p], neighbour(pins.items[p], n), offers);
      double blocks = 1;
      for (int i = 0; i < self->lookup.spanned.count; i++)
        blocks *= offers[self->lookup.spanned.items[i]]
                      ? offers[self->lookup.spanned.items[i]]->blocks
                      : 1;
      most = fmax(most, blocks);
    }
  return most;
}

static bool pays(rd_graph *graph, const candidate *self, const rd_tiling *table) {
  const rd_node *node = self->table->node;
  const rd_tensor *tensor = self->table->tensor;
  const rd_cut *group = rd_all_parts_of(graph, owners_in(graph, self, table));
  double senders = count_senders(graph, self, group->mesh), items = 1, row = 1;
  for (int l = 0; l < node->loops.count; l++) {
    double extent = rd_cut_whole(&graph->store, group->mesh, node->loops.items[l].extent)->tile;
    if (rd_is_listed(self->lookup.spanned, l))
      items *= extent;
    else if (rd_is_listed(self->lookup.tied, l))
      row *= extent;
  }
  rd_draft draft = rd_draft_of(table);
  draft.partial_count = 0;
  for (int d = 0; d < draft.dim_count; d++)
    if (self->lookup.tied.items[d] < 0)
      draft.cuts[d] = rd_cut_whole(&graph->store, draft.mesh, tensor->extents[d]);
    else
      row /= draft.cuts[d]->blocks;
  const rd_tiling *gathered = rd_tiling_of_draft(&graph->store, &draft);

  double size = (double)tensor->element->size, cells = items * row;
  double limit = (double)rd_options_or_defaults(graph->options->planner).memory_limit / 2;
  double ample = fmax(RD_SLIGHT_BYTES, size * (table->tile + cells / senders));
  ample = limit < 0 ? ample : fmin(ample, limit);
  double gathering =
      rd_change_traffic(graph, tensor, table, gathered).price *
          (node->kind == RD_NODE_GENERIC || node->routing ? tensor->runs : node->runs) +
      per_unwanted_byte * fmax(size * gathered->tile - ample, 0);
  double sharing = node->runs * rd_routing_price(graph, tensor, group, items / 4, cells) +
                   per_unwanted_byte * fmax(size * cells - ample, 0);
  double routing =
      node->runs * rd_routing_price(graph, tensor, group, items / senders, cells / senders);
  /* A search reads its table in every trip, so summing what each rank finds is no way for it. */
  return node->routing ? routing < gathering : senders > 1 && routing < fmin(gathering, sharing);
}

/* Fills in the lookup, if the pin is a table that has not been given owners. */
static bool read_candidate(rd_graph *graph, candidate *self) {
  const rd_pin *pin = self->table;
  MlirOperation op = pin->node->op;
  if (rd_op_is(op, "redist.routed_search")) {
    RD_PUSH(graph->arena, &self->lookup.tied, -1);
    for (int l = 0; l < pin->node->loops.count; l++)
      RD_PUSH(graph->arena, &self->lookup.spanned, l);
    return pin->index == 0 && !rd_has_attribute(op, RD_OWNERS);
  }
  if (rd_op_is(op, "redist.index_update")) {
    rd_indexing indexing = rd_indexing_of(graph->ir, op);
    self->lookup = (rd_lookup){.tied = indexing.dimensions, .spanned = indexing.index_dimensions};
    bool routable = pin->index == 0 && indexing.indices.count > 0;
    for (int i = 0; routable && i < indexing.indices.count; i++)
      routable = mlirTypeEqual(mlirValueGetType(indexing.indices.items[i]),
                               mlirValueGetType(indexing.indices.items[0])) &&
                 rd_is_routable_index(rd_element_type(mlirValueGetType(indexing.indices.items[i])));
    return routable;
  }
  if (pin->node->kind != RD_NODE_GENERIC || pin->makes || !rd_op_is(pin->user, "tensor.extract"))
    return false;
  self->lookup.extract = pin->user;
  for (const rd_dim_rule *dim = pin->dims; dim < pin->dims + pin->tensor->dim_count; dim++)
    RD_PUSH(graph->arena, &self->lookup.tied,
            dim->loop_count && !pin->node->loops.items[dim->first_loop].idle ? dim->first_loop
                                                                             : -1);
  return rd_read_lookup(graph->ir, &self->lookup);
}

static void route(rd_ir *ir, candidate *chosen) {
  MlirOperation op = chosen->table->node->op;
  if (!mlirOperationIsNull(chosen->lookup.extract))
    op = rd_route_lookup(ir, chosen->lookup);
  else if (rd_op_is(op, "redist.index_update"))
    op = rd_rename(ir, op, "redist.routed_update");
  rd_set_attribute(op, RD_OWNERS, chosen->owners);
}

static bool has_large_table(rd_ir *ir, MlirOperation function,
                            const rd_transform_options *options) {
  rd_ops ops = rd_nested_ops(ir, function);
  for (const MlirOperation *op = ops.items; op < ops.items + ops.count; op++) {
    bool searches = rd_op_is(*op, "redist.routed_search");
    if ((searches || rd_op_is(*op, "redist.index_update") ||
         (rd_op_is(*op, "tensor.extract") && rd_is_in_generic(*op))) &&
        is_large(ir, *op, rd_operand(*op, searches), options))
      return true;
  }
  return false;
}

/* Gives whether it routed any, so that splits may now reach further. */
static bool route_tables(rd_ir *ir, MlirOperation function, const rd_transform_options *options) {
  rd_graph *graph = has_large_table(ir, function, options) ? rd_graph_survey(ir, function) : NULL;
  if (!graph)
    return false;
  graph->options = options;
  rd_spread(graph);
  RD_VECTOR(candidate) chosen = {0};
  for (int r = 0; r < graph->reads.count; r++) {
    candidate next = {.table = graph->reads.items[r]};
    const rd_node *node = next.table->node;
    /* One lookup of a generic at a time, since another's indices may depend on it. */
    if (node->manual.mesh || (chosen.count && chosen.items[chosen.count - 1].table->node == node) ||
        !read_candidate(graph, &next) ||
        !is_large(ir, node->op, next.table->tensor->value, options))
      continue;
    const rd_tiling *table = find_table(graph, &next);
    if (!table || (options->routes != RD_ROUTES_ALWAYS && !pays(graph, &next, table)))
      continue;
    next.owners = rd_layout_attribute(ir, &owners_in(graph, &next, table)->layout);
    RD_PUSH(ir->arena, &chosen, next);
  }
  for (int c = 0; c < chosen.count; c++)
    route(ir, &chosen.items[c]);
  if (chosen.count > 0)
    rd_remove_dead_ops(ir, function);
  return chosen.count > 0;
}

void rd_route_ops(rd_ir *ir, MlirOperation function, const rd_transform_options *options) {
  if (options->routes == RD_ROUTES_NEVER)
    return;
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], "redist.sort") && suits_routed_sort(ir, ops.items[i], options))
      rd_rename(ir, ops.items[i], "redist.routed_sort");
  for (int round = 0; round < MAX_ROUNDS && route_tables(ir, function, options);)
    round++;
}
