/* The loop nest of a reduction, whose lanes each keep a total. */
#include "emit/kernel/reductions.h"

#include <math.h>

#include "emit/kernel/lanes.h"
#include "emit/text/types.h"

static const char *first_value(const rd_nest *nest, rd_scope *scope, const rd_nest_cell *cell) {
  const rd_kernel *kernel = nest->kernel;
  const rd_access *access = &kernel->generic.accesses[kernel->generic.input_count + cell->output];
  const rd_tile *tile = rd_tile_of(scope->function, access->value);
  const char *value = rd_tile_element(
      scope, tile,
      rd_subscripts_in(scope, kernel->op, &kernel->generic, access, tile, nest->loops));
  const char *begun = rd_has_accumulated(scope, cell->tile);
  return begun ? rd_format(nest->module->arena, "%s ? %s : %s", begun,
                           rd_from_memory(nest->module, cell->tile->element, cell->place), value)
               : value;
}

static MlirOperation combiner_of(const rd_nest *nest, const rd_nest_cell *cell) {
  return rd_combiner_of(nest->kernel->op, &nest->kernel->generic, cell->output);
}

/* Writes `into = combiner(into, other)`. */
static void merge(const rd_nest *nest, const rd_nest_cell *cell, const char *into,
                  const char *other) {
  MlirOperation combiner = combiner_of(nest, cell);
  rd_scope scope = rd_inner_scope(&nest->kernel->scope);
  rd_bind(&scope, rd_operand(combiner, 0), into);
  rd_bind(&scope, rd_operand(combiner, 1), other);
  rd_emit_op(&scope, combiner);
  rd_line(nest->code, "%s = %s;", into, rd_scalar(&scope, rd_result(combiner, 0)));
}

static void accumulate_lanes(const rd_nest *nest, const char *first, const char *count) {
  const rd_nest_cell *cells = nest->cells.items;
  rd_open_lanes(nest, first, count);
  for (int i = 0; i < nest->cells.count; i++)
    rd_line(nest->code, "%s %s = %s[lane];", cells[i].type, cells[i].total, cells[i].lanes);
  rd_code_append(nest->code, &nest->trip);
  for (int i = 0; i < nest->cells.count; i++)
    rd_line(nest->code, "%s[lane] = %s;", cells[i].lanes, cells[i].total);
  rd_close(nest->code);
}

static const char *neutral_of(const rd_nest *nest, const rd_nest_cell *cell) {
  double value = rd_neutral_of(combiner_of(nest, cell));
  const char *size = isnan(value)   ? "NAN"
                     : isinf(value) ? "INFINITY"
                     : value != 0   ? "1.0f"
                                    : "0.0f";
  return rd_format(nest->module->arena, "%s%s", signbit(value) ? "-" : "", size);
}

/* Lanes along a loop that reduces, which are merged in pairs. */
static void reduce_in_lanes(const rd_nest *nest) {
  redist_arena *arena = nest->module->arena;
  rd_code *code = nest->code;
  rd_integers reduced = nest->order.reduced;
  int lanes = nest->order.lanes;
  const char *end = rd_nest_extent(nest, rd_innermost(nest));
  const rd_nest_cell *cells = nest->cells.items;
  rd_declare_lanes(nest);
  for (const rd_nest_cell *cell = cells; cell < cells + nest->cells.count; cell++) {
    rd_line(code, "for (int lane = 0; lane < %d; lane++)", lanes);
    rd_line(code, "  %s[lane] = %s;", cell->lanes, neutral_of(nest, cell));
  }
  rd_open_loops(nest, reduced.items, reduced.count - 1);
  rd_open(code, "for (int64_t first = 0; first + %d <= %s; first += %d)", lanes, end, lanes);
  accumulate_lanes(nest, "first", rd_integer_literal(arena, lanes));
  rd_close(code);
  if (rd_lanes_leave_a_rest(nest))
    accumulate_lanes(nest, rd_format(arena, "%s / %d * %d", end, lanes, lanes),
                     rd_format(arena, "%s %% %d", end, lanes));
  rd_close_loops(nest, reduced.count - 1);
  for (const rd_nest_cell *cell = cells; cell < cells + nest->cells.count; cell++) {
    rd_line(code, "#pragma GCC unroll 8");
    rd_open(code, "for (int half = %d; half > 0; half /= 2)", lanes / 2);
    rd_open_loop(code, "lane", "half");
    merge(nest, cell, rd_format(arena, "%s[lane]", cell->lanes),
          rd_format(arena, "%s[lane + half]", cell->lanes));
    rd_close_loops(nest, 2);
    merge(nest, cell, cell->total, rd_format(arena, "%s[0]", cell->lanes));
  }
}

/* Folds `terms` into `totals` as the body does for the term of that number. */
static void fold_into(const rd_nest *nest, rd_scope *scope, int64_t number, const char **terms,
                      const char **totals, const char **places) {
  rd_index *loops =
      RD_COPY(nest->module->arena, rd_index, nest->loops, nest->kernel->generic.loop_count);
  loops[rd_innermost(nest)] = (rd_index){.offset = number};
  const char **values = rd_kernel_fold(scope, loops, terms, totals);
  for (int i = 0; i < nest->cells.count; i++)
    rd_line(nest->code, "%s = %s;", places[i], values[i]);
}

/* The candidates of two lanes are compared in the order of their positions. */
static void merge_candidates(const rd_nest *nest, int position) {
  redist_arena *arena = nest->module->arena;
  const rd_nest_cell *cells = nest->cells.items;
  int count = nest->cells.count;
  const char **early = RD_NEW(arena, const char *, 3 * (int64_t)count), **late = early + count,
             **places = late + count;
  rd_line(nest->code, "#pragma GCC unroll 8");
  rd_open(nest->code, "for (int half = %d; half > 0; half /= 2)", nest->order.lanes / 2);
  rd_line(nest->code, "#pragma GCC unroll 1");
  rd_open_loop(nest->code, "lane", "half");
  rd_scope scope = rd_inner_scope(&nest->kernel->scope);
  for (int i = 0; i < count; i++) {
    places[i] = rd_format(arena, "%s[lane]", cells[i].lanes);
    early[i] = rd_define(&scope, cells[i].tile->element, places[i]);
    late[i] = rd_define(&scope, cells[i].tile->element,
                        rd_format(arena, "%s[lane + half]", cells[i].lanes));
  }
  rd_line(nest->code, "const uint8_t in_order = %s < %s;", early[position], late[position]);
  for (int i = 0; i < count; i++) {
    const char *a = early[i], *b = late[i];
    early[i] =
        rd_define(&scope, cells[i].tile->element, rd_format(arena, "in_order ? %s : %s", a, b));
    late[i] =
        rd_define(&scope, cells[i].tile->element, rd_format(arena, "in_order ? %s : %s", b, a));
  }
  fold_into(nest, &scope, 1, late, early, places);
  rd_close_loops(nest, 2);
}

/* For a fold that picks one element. Each lane starts with a term, and the lanes' winner stands in
 * for the first. The terms that are left over come last. */
static void pick_in_lanes(const rd_nest *nest, int position) {
  redist_arena *arena = nest->module->arena;
  rd_code *code = nest->code;
  int lanes = nest->order.lanes, count = nest->cells.count;
  const char *end = rd_nest_extent(nest, rd_innermost(nest)),
             *width = rd_integer_literal(arena, lanes);
  const rd_nest_cell *cells = nest->cells.items;
  rd_open(code, "if (%s >= %d)", end, lanes);
  rd_declare_lanes(nest);
  rd_open_lanes(nest, "0", width);
  rd_scope scope = rd_inner_scope(&nest->kernel->scope);
  const char **terms = rd_kernel_terms(&scope, nest->loops);
  for (int i = 0; i < count; i++)
    rd_line(code, "%s[lane] = %s;", cells[i].lanes, terms[i]);
  rd_close(code);
  rd_open(code, "for (int64_t first = %d; first + %d <= %s; first += %d)", lanes, lanes, end,
          lanes);
  accumulate_lanes(nest, "first", width);
  rd_close(code);
  merge_candidates(nest, position);
  scope = rd_inner_scope(&nest->kernel->scope);
  const char **totals = RD_NEW(arena, const char *, 2 * (int64_t)count), **places = totals + count;
  for (int i = 0; i < count; i++) {
    places[i] = cells[i].total;
    totals[i] = rd_define(&scope, cells[i].tile->element, places[i]);
    terms[i] = rd_define(&scope, cells[i].tile->element, rd_format(arena, "%s[0]", cells[i].lanes));
  }
  fold_into(nest, &scope, 0, terms, totals, places);
  rd_close(code);
  if (!rd_lanes_leave_a_rest(nest))
    return;
  const char *index = nest->loops[rd_innermost(nest)].variable;
  rd_open(code, "for (int64_t %s = %s / %d * %d; %s < %s; %s++)", index, end, lanes, lanes, index,
          end, index);
  rd_code_append(code, &nest->trip);
  rd_close(code);
}

/* Each lane is the total of one cell, and takes its terms in order. */
static void reduce_cells(const rd_nest *nest, const char *count) {
  const rd_nest_cell *cells = nest->cells.items;
  rd_integers reduced = nest->order.reduced;
  rd_open_lanes(nest, "first", count);
  rd_line(nest->code, "(void)%s;", nest->loops[rd_innermost(nest)].variable);
  rd_scope scope = rd_inner_scope(&nest->kernel->scope);
  for (int i = 0; i < nest->cells.count; i++)
    rd_line(nest->code, "%s[lane] = %s;", cells[i].lanes, first_value(nest, &scope, &cells[i]));
  rd_close(nest->code);
  rd_open_loops(nest, reduced.items, reduced.count);
  accumulate_lanes(nest, "first", count);
  rd_close_loops(nest, reduced.count);
}

void rd_write_reduction(rd_nest *nest) {
  const rd_loop_order *order = &nest->order;
  const rd_nest_cell *cells = nest->cells.items;
  rd_write_accumulation(nest);
  if (order->cells_in_lanes) {
    rd_write_cells_in_lanes(nest, reduce_cells);
    return;
  }
  rd_open_loops(nest, order->kept.items, order->kept.count);
  rd_scope scope = rd_inner_scope(&nest->kernel->scope);
  for (int i = 0; i < nest->cells.count; i++)
    rd_line(nest->code, "%s %s = %s;", cells[i].type, cells[i].total,
            first_value(nest, &scope, &cells[i]));
  int position = rd_picked_position(nest->kernel->op, &nest->kernel->generic);
  if (order->lanes > 0 && position >= 0) {
    pick_in_lanes(nest, position);
  } else if (order->lanes > 0) {
    reduce_in_lanes(nest);
  } else if (!order->interleaved) {
    for (int i = 0; i < order->reduced.count; i++) {
      if (rd_is_short_sum(nest->kernel->op, &nest->kernel->generic, order))
        rd_line(nest->code, "#pragma GCC unroll 64");
      rd_open_loops(nest, &order->reduced.items[i], 1);
    }
    rd_code_append(nest->code, &nest->trip);
    rd_close_loops(nest, order->reduced.count);
  }
  for (int i = 0; i < nest->cells.count; i++)
    rd_store_cell(nest, nest->code, &cells[i], cells[i].total);
  rd_close_loops(nest, order->kept.count);
  if (order->interleaved)
    rd_accumulate_in_memory(nest);
}
