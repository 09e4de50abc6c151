/* What the loop nests of maps and of reductions share. */
#include "emit/kernel/nest.h"

#include "emit/text/types.h"

static void add_cell(rd_nest *nest, int output, const rd_index *loops) {
  redist_arena *arena = nest->module->arena;
  rd_kernel *kernel = nest->kernel;
  const rd_generic *generic = &kernel->generic;
  const rd_tile *tile = rd_tile_of(kernel->function, rd_result(kernel->op, output));
  const char *offset = rd_tile_offset(
      &kernel->scope, tile,
      rd_subscripts_in(&kernel->scope, kernel->op, generic,
                       &generic->accesses[generic->input_count + output], tile, loops));
  rd_nest_cell cell = {.tile = tile,
                       .output = output,
                       .type = rd_value_type(nest->module, tile->element),
                       .place = rd_format(arena, "%s[%s]", rd_kernel_output(kernel, tile), offset),
                       .total = rd_format(arena, "total%d", nest->cells.count),
                       .lanes = rd_format(arena, "lanes%d", nest->cells.count)};
  RD_PUSH(arena, &nest->cells, cell);
}

rd_nest rd_start_nest(rd_scope *run, MlirOperation op) {
  redist_arena *arena = run->module->arena;
  rd_kernel *kernel = rd_kernel_begin(run, op);
  const rd_generic *generic = &kernel->generic;
  rd_index *loops = RD_NEW(arena, rd_index, generic->loop_count);
  rd_nest nest = {.kernel = kernel,
                  .module = run->module,
                  .code = &kernel->body,
                  .loops = loops,
                  .order = rd_loop_order_of(run->module->ir, op, generic),
                  .trip = rd_code_start(arena, 0)};
  const rd_index *names = rd_loop_names(arena, generic->loop_count);
  for (int i = 0; i < nest.order.all.count; i++)
    loops[nest.order.all.items[i]] = names[nest.order.all.items[i]];
  if (nest.order.cells_in_lanes)
    loops[rd_innermost(&nest)].is_lane = true;
  for (int k = 0; k < generic->output_count; k++)
    add_cell(&nest, k, loops);
  return nest;
}

int rd_innermost(const rd_nest *nest) {
  return (int)nest->order.all.items[nest->order.all.count - 1];
}

const char *rd_nest_extent(const rd_nest *nest, int64_t loop) {
  return rd_loop_extent(&nest->kernel->scope, nest->kernel->op, &nest->kernel->generic, (int)loop);
}

static const char *box_bound(const rd_nest *nest, const char *bound, int axis) {
  redist_arena *arena = nest->module->arena;
  return rd_kernel_parameter(nest->kernel, "int64_t ", rd_format(arena, "box_%s%d", bound, axis),
                             rd_format(arena, "boxes.%s[%d]", bound, axis));
}

static void open_loop(const rd_nest *nest, int64_t loop) {
  const char *index = nest->loops[loop].variable;
  int axis = rd_box_axis(nest->kernel->function, loop);
  if (axis < 0) {
    rd_open_loop(nest->code, index, rd_nest_extent(nest, loop));
    return;
  }
  const char *first = box_bound(nest, "first", axis), *end = box_bound(nest, "end", axis);
  rd_open(nest->code, "for (int64_t %s = %s; %s < %s; %s++)", index, first, index, end, index);
}

void rd_open_loops(const rd_nest *nest, const int64_t *loops, int count) {
  for (int i = 0; i < count; i++) {
    if (nest->independent)
      rd_line(nest->code, "RT_INDEPENDENT");
    open_loop(nest, loops[i]);
  }
}

void rd_close_loops(const rd_nest *nest, int count) {
  for (int i = 0; i < count; i++)
    rd_close(nest->code);
}

void rd_store_cell(const rd_nest *nest, rd_code *code, const rd_nest_cell *cell,
                   const char *value) {
  rd_line(code, "%s = %s;", cell->place, rd_to_memory(nest->module, cell->tile->element, value));
}

static rd_scope trip_scope(rd_nest *nest) {
  rd_scope scope = rd_inner_scope(&nest->kernel->scope);
  scope.code = &nest->trip;
  return scope;
}

void rd_write_stores(rd_nest *nest) {
  rd_scope trip = trip_scope(nest);
  const char **values = rd_kernel_body(&trip, nest->loops, NULL);
  for (int k = 0; k < nest->cells.count; k++)
    if (nest->order.cells_in_lanes)
      rd_line(&nest->trip, "%s[lane] = %s;", nest->cells.items[k].lanes, values[k]);
    else
      rd_store_cell(nest, &nest->trip, &nest->cells.items[k], values[k]);
}

void rd_write_accumulation(rd_nest *nest) {
  rd_scope trip = trip_scope(nest);
  const rd_nest_cell *cells = nest->cells.items;
  const char **totals = RD_NEW(nest->module->arena, const char *, nest->cells.count);
  for (int k = 0; k < nest->cells.count; k++)
    totals[k] = nest->cells.count > 1 ? rd_define(&trip, cells[k].tile->element, cells[k].total)
                                      : cells[k].total;
  totals = rd_kernel_body(&trip, nest->loops, totals);
  for (int k = 0; k < nest->cells.count; k++)
    rd_line(&nest->trip, "%s = %s;", cells[k].total, totals[k]);
}

void rd_accumulate_in_memory(const rd_nest *nest) {
  const rd_nest_cell *cells = nest->cells.items;
  rd_open_loops(nest, nest->order.all.items, nest->order.all.count);
  for (int i = 0; i < nest->cells.count; i++)
    rd_line(nest->code, "%s %s = %s;", cells[i].type, cells[i].total,
            rd_from_memory(nest->module, cells[i].tile->element, cells[i].place));
  rd_code_append(nest->code, &nest->trip);
  for (int i = 0; i < nest->cells.count; i++)
    rd_store_cell(nest, nest->code, &cells[i], cells[i].total);
  rd_close_loops(nest, nest->order.all.count);
}
