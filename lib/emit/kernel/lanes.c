#include "emit/kernel/lanes.h"

bool rd_lanes_leave_a_rest(const rd_nest *nest) {
  const rd_kernel *kernel = nest->kernel;
  const rd_strips *strips =
      rd_strips_along(kernel->function->schedule, kernel->op, rd_innermost(nest));
  int64_t size = strips ? strips->rows : rd_loop_size(&kernel->generic, rd_innermost(nest));
  return size < 0 || size % nest->order.lanes != 0;
}

void rd_declare_lanes(const rd_nest *nest) {
  const rd_nest_cell *cells = nest->cells.items;
  for (int i = 0; i < nest->cells.count; i++)
    rd_line(nest->code, "%s %s[%d];", cells[i].type, cells[i].lanes, nest->order.lanes);
}

void rd_open_lanes(const rd_nest *nest, const char *first, const char *count) {
  /* GCC would unroll so few, and then fail to vectorise the choices of a fold or of a maximum. */
  bool is_sum = nest->order.reduced.count > 0 &&
                rd_op_is(rd_combiner_of(nest->kernel->op, &nest->kernel->generic, 0), "arith.addf");
  if (nest->order.lanes < 32 && (nest->cells.count > 1 || (nest->order.cells_in_lanes && !is_sum)))
    rd_line(nest->code, "#pragma GCC unroll 1");
  rd_open_loop(nest->code, "lane", count);
  rd_line(nest->code, "const int64_t %s = %s + lane;", nest->loops[rd_innermost(nest)].variable,
          first);
}

/* The output's loops that lie outside the lanes' own in memory. */
static int count_outer_loops(const rd_nest *nest) {
  const rd_generic *generic = &nest->kernel->generic;
  const rd_access *output = &generic->accesses[generic->input_count];
  int count = nest->order.kept.count - 1;
  while (count > 0 && rd_dim_of_loop(output, (int)nest->order.kept.items[count - 1]) >
                          rd_dim_of_loop(output, rd_innermost(nest)))
    count--;
  return count;
}

static void write_block(const rd_nest *nest, const char *count,
                        void (*fill)(const rd_nest *nest, const char *count)) {
  const rd_nest_cell *cells = nest->cells.items;
  int outer = count_outer_loops(nest), inner = nest->order.kept.count - 1 - outer;
  rd_open_loops(nest, nest->order.kept.items + outer, inner);
  rd_declare_lanes(nest);
  fill(nest, count);
  rd_open_lanes(nest, "first", count);
  for (int i = 0; i < nest->cells.count; i++)
    rd_store_cell(nest, nest->code, &cells[i],
                  rd_format(nest->module->arena, "%s[lane]", cells[i].lanes));
  rd_close_loops(nest, 1 + inner);
}

/* Only a fixed number of totals stays in registers, so the rest has its own code. */
void rd_write_cells_in_lanes(const rd_nest *nest,
                             void (*fill)(const rd_nest *nest, const char *count)) {
  redist_arena *arena = nest->module->arena;
  rd_code *code = nest->code;
  int lanes = nest->order.lanes, outer = count_outer_loops(nest);
  const char *end = rd_nest_extent(nest, rd_innermost(nest));
  int64_t size = rd_loop_size(&nest->kernel->generic, rd_innermost(nest));
  bool has_rest = rd_lanes_leave_a_rest(nest), has_totals = nest->order.reduced.count > 0;
  rd_open_loops(nest, nest->order.kept.items, outer);
  if (has_rest && !has_totals) {
    rd_open(code, "for (int64_t first = 0; first < %s; first += %d)", end, lanes);
    rd_line(code, "const int64_t count = rt_least(%s - first, %d);", end, lanes);
    write_block(nest, "count", fill);
    rd_close(code);
  } else if (size < 0 || size >= lanes) {
    rd_open(code, "for (int64_t first = 0; first + %d <= %s; first += %d)", lanes, end, lanes);
    write_block(nest, rd_integer_literal(arena, lanes), fill);
    rd_close(code);
  }
  if (has_rest && has_totals) {
    rd_open(code, "if (%s %% %d > 0)", end, lanes);
    rd_line(code, "const int64_t first = %s / %d * %d;", end, lanes, lanes);
    write_block(nest, rd_format(arena, "%s %% %d", end, lanes), fill);
    rd_close(code);
  }
  rd_close_loops(nest, outer);
}
