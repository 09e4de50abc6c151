/* Tiles, and the steps that change their layouts. */
#include "transforms/partition/tiles.h"

#include "dialect/diagnostics.h"
#include "dialect/shift.h"
#include "ir/layouts.h"
#include "layout/compare.h"
#include "layout/print.h"
#include "transforms/analysis/algebra.h"
#include "transforms/graph/nesting.h"
#include "transforms/prices/prices.h"

rd_site rd_site_before(rd_graph *graph, MlirOperation position, MlirOperation cause) {
  rd_site site = {graph, rd_before(graph->ir, position), cause,
                  rd_op_variation(&graph->variation, cause)};
  site.builder.location = mlirOperationGetLocation(cause);
  return site;
}

MlirType rd_type_of_tiling(rd_graph *graph, const rd_tiling *tiling, MlirType like) {
  const void *key[] = {tiling, rd_element_type(like).ptr};
  MlirType type = {rd_map_get_bytes(&graph->tile_types, (const void *)key, sizeof key)};
  if (mlirTypeIsNull(type)) {
    type = rd_tile_type(graph->ir, &tiling->layout, rd_element_type(like));
    rd_map_put_bytes(&graph->tile_types, (const void *)key, sizeof key, type.ptr);
  }
  return type;
}

MlirValue rd_build_empty_tile(rd_site *site, const rd_tiling *tiling, MlirType like) {
  return rd_build_value(&site->builder, "redist.empty",
                        rd_type_of_tiling(site->graph, tiling, like), (rd_values){0});
}

MlirValue rd_build_relabel(rd_site *site, MlirValue tile, const rd_tiling *to) {
  MlirType type = rd_type_of_tiling(site->graph, to, mlirValueGetType(tile));
  if (mlirTypeEqual(type, mlirValueGetType(tile)))
    return tile;
  return rd_build_value(&site->builder, "redist.reshape", type, RD_VALUES(tile));
}

void rd_note_source(rd_ir *ir, MlirOperation step) {
  rd_position at;
  if (!rd_position_of(mlirOperationGetLocation(step), &at))
    return;
  const char *text = rd_format(ir->arena, "%.*s:%d", (int)at.file.length, at.file.data, at.line);
  rd_set_attribute(step, "redist.source", rd_string_attribute(ir, text));
}

void rd_note_shift(rd_graph *graph, MlirOperation shift) {
  rd_ir *ir = graph->ir;
  rd_note_source(ir, shift);
  rd_change change = rd_change_of_shift(ir, shift);
  if (!graph->options->remarks || change.traffic.received == 0)
    return;
  int64_t size = rd_element_of_type(ir, shift, mlirValueGetType(rd_result(shift, 0)))->size;
  rd_op_remark(ir, shift, "%s -> %s by a shift, in which a rank receives at most %s",
               rd_layout_string(ir->arena, change.from), rd_layout_string(ir->arena, change.to),
               change.known ? rd_format(ir->arena, "%.0f bytes",
                                        (double)change.traffic.received * (double)size)
                            : "its tile");
}

MlirValue rd_build_index_map(rd_graph *graph, rd_builder *builder, const char *name,
                             const rd_cut *cut, MlirValue index) {
  rd_ir *ir = graph->ir;
  redist_layout layout = {.mesh = cut->mesh, .dim_count = 1, .dims = &cut->dim};
  rd_op_spec spec = {.name = name,
                     .operands = RD_VALUES(index),
                     .results = RD_TYPES(mlirValueGetType(index)),
                     .attributes = RD_ATTRIBUTES({"layout", rd_layout_attribute(ir, &layout)},
                                                 {"dimension", rd_i64_attribute(ir, 0)})};
  return rd_result(rd_build(builder, spec), 0);
}

MlirValue rd_build_masked(rd_site *site, MlirValue tile, const rd_tiling *to, const rd_cut *among,
                          MlirValue chosen, redist_reduction reduction) {
  rd_ir *ir = site->graph->ir;
  int loops = to->layout.dim_count;
  MlirValue empty = rd_build_empty_tile(site, to, mlirValueGetType(tile));
  rd_access accesses[] = {rd_access_identity(ir, tile, loops),
                          rd_access_identity(ir, empty, loops)};
  MlirOperation op = rd_build_generic(&site->builder, &(rd_generic){loops, NULL, 1, 1, accesses});
  rd_builder body = rd_at_end(ir, rd_body(op, 0), site->builder.location);
  MlirValue cell = mlirBlockGetArgument(body.block, 0);
  MlirValue local = rd_build_index_map(site->graph, &body, "redist.local_index", among, chosen);
  MlirValue owned = rd_build_compare(&body, "sge", local, rd_build_index(&body, 0));
  MlirValue neutral = rd_build_neutral(&body, mlirValueGetType(cell), reduction);
  rd_build_yield(&body, RD_VALUES(rd_build_select(&body, owned, cell, neutral)));
  return rd_result(op, 0);
}

static MlirValue refuse(rd_site *site, MlirValue tile, const rd_tiling *from, const rd_tiling *to,
                        const char *reason) {
  redist_arena *arena = site->graph->arena;
  rd_op_error(site->graph->ir, site->cause, "cannot change the layout from %s to %s: %s",
              rd_layout_string(arena, &from->layout), rd_layout_string(arena, &to->layout), reason);
  return rd_build_empty_tile(site, to, mlirValueGetType(tile));
}

/* Makes one more reduction pending, without changing the array's value. */
static MlirValue add_pending(rd_site *site, MlirValue tile, const rd_tiling *from,
                             const rd_tiling *to) {
  const redist_partial *added = to->layout.partials;
  while (rd_tiling_has_partial(from, *added))
    added++;
  /* Replicas of a float may differ in their last bits, whose `or` would be neither. */
  bool mixes_bits = added->reduction == REDIST_OR && rd_rounds(mlirValueGetType(tile));
  if (rd_is_idempotent(added->reduction) && !mixes_bits)
    return rd_build_relabel(site, tile, to);
  if (!rd_can_be_pending(mlirValueGetType(tile)))
    return refuse(site, tile, from, to, "the element type has no neutral value");
  redist_dim first_only = {.extent = 1, .part_count = 1, .parts = &added->part};
  return rd_build_masked(site, tile, to,
                         rd_cut_of(&site->graph->store, to->layout.mesh, &first_only),
                         rd_build_index(&site->builder, 0), added->reduction);
}

static const redist_plan *plan_change(rd_site *site, const rd_tiling *from, const rd_tiling *to,
                                      const redist_element *element, redist_error *error) {
  rd_graph *graph = site->graph;
  const void *key[] = {from, to, element};
  const redist_plan *plan = rd_map_get_bytes(&graph->plans, (const void *)key, sizeof key);
  if (plan)
    return plan;
  if (redist_plan_change(graph->arena, &from->layout, &to->layout, element, graph->options->planner,
                         &plan, error) != REDIST_OK)
    return NULL;
  rd_map_put_bytes(&graph->plans, (const void *)key, sizeof key, plan);
  return plan;
}

static MlirValue build_steps(rd_site *site, MlirValue tile, const rd_tiling *from,
                             const rd_tiling *to) {
  rd_graph *graph = site->graph;
  MlirType scalar = rd_element_type(mlirValueGetType(tile));
  redist_error error;
  const redist_plan *plan =
      plan_change(site, from, to, rd_element_of_type(graph->ir, site->cause, scalar), &error);
  if (!plan)
    return refuse(site, tile, from, to, error.message);
  const char *account;
  if (graph->options->remarks && plan->step_count &&
      redist_plan_describe(graph->arena, plan, &account, NULL) == REDIST_OK)
    rd_op_remark(graph->ir, site->cause, "%s", account);
  for (int s = 0; s < plan->step_count; s++) {
    MlirType type = s + 1 < plan->step_count
                        ? rd_tile_type(graph->ir, plan->steps[s].layout, scalar)
                        : rd_type_of_tiling(graph, to, scalar);
    const char *name = rd_format(graph->arena, "redist.%s", redist_step_name(plan->steps[s].kind));
    tile = rd_build_value(&site->builder, name, type, RD_VALUES(tile));
    rd_note_source(graph->ir, rd_producer(tile));
  }
  return rd_build_relabel(site, tile, to);
}

/* Inside a per-rank region, tiles that look like replicas differ, and the planner would take one
 * for another. So it is given the array that stacks them. */
static MlirValue build_steps_within(rd_site *site, MlirValue tile, const rd_tiling *from,
                                    const rd_tiling *to) {
  rd_store *store = &site->graph->store;
  rd_manual manual = site->manual;
  manual.axes &= ~(rd_axes_in_use(&from->layout) | rd_axes_in_use(&to->layout));
  if (!manual.axes || from->layout.mesh != to->layout.mesh ||
      !rd_mesh_equal(from->layout.mesh, manual.mesh))
    return build_steps(site, tile, from, to);
  if (from->layout.dim_count == REDIST_MAX_DIMS)
    return refuse(site, tile, from, to, "a per-rank region takes one more dimension");
  redist_dim instances = rd_instances(store->arena, manual);
  const rd_cut *first = rd_cut_of(store, from->layout.mesh, &instances);
  from = rd_tiling_stacked(store, first, from);
  tile = build_steps(site, rd_build_relabel(site, tile, from), from,
                     rd_tiling_stacked(store, first, to));
  return rd_build_relabel(site, tile, to);
}

MlirValue rd_build_change(rd_site *site, MlirValue tile, const rd_tiling *from,
                          const rd_tiling *to) {
  if (from == to)
    return tile;
  const rd_tiling *waypoint = rd_waypoint(site->graph, from, to);
  if (!waypoint)
    return build_steps_within(site, tile, from, to);
  tile = waypoint == from ? rd_build_refill(site, tile, from)
                          : rd_build_change(site, tile, from, waypoint);
  return add_pending(site, tile, waypoint, to);
}

MlirValue rd_build_refill(rd_site *site, MlirValue tile, const rd_tiling *tiling) {
  return tiling->overlaps ? build_steps_within(site, tile, tiling, tiling) : tile;
}
