/* Kernels in strip loops. */
#include "emit/kernel/strips.h"

#include "schedule/form/ops.h"

static const char *variable(rd_scope *scope, const char *stem, const rd_strips *strips) {
  const char *name = rd_format(scope->module->arena, "%s%d", stem, strips->number);
  return scope->kernel ? rd_kernel_parameter(scope->kernel, "int64_t ", NULL, name) : name;
}

const char *rd_strip_start(rd_scope *scope, const rd_strips *strips) {
  return variable(scope, "strip", strips);
}

const char *rd_strip_rows(rd_scope *scope, const rd_strips *strips) {
  return strips->rows < 0 ? variable(scope, "rows", strips)
                          : rd_integer_literal(scope->module->arena, strips->rows);
}

rd_index *rd_loops_in(rd_scope *scope, MlirOperation op, int loop_count, const rd_index *loops,
                      const rd_tile *tile) {
  redist_arena *arena = scope->module->arena;
  rd_index *indices = RD_COPY(arena, rd_index, loops, loop_count);
  rd_stripping cuts = rd_stripping_of(scope->function->schedule, op);
  for (int level = 0; level < cuts.depth; level++) {
    int loop = cuts.along[level];
    if (loop < 0 || (tile && rd_is_strip_of(tile, cuts.strips[level])))
      continue;
    const char *start = rd_strip_start(scope, cuts.strips[level]), *own = loops[loop].variable;
    indices[loop].variable = own ? rd_format(arena, "(%s + %s)", start, own) : start;
  }
  return indices;
}

const char *rd_has_accumulated(rd_scope *scope, const rd_tile *tile) {
  redist_arena *arena = scope->module->arena;
  rd_strings tests = {0};
  for (int level = 0; level < tile->made.depth; level++)
    if (tile->made.along[level] == RD_ACCUMULATED)
      RD_PUSH(arena, &tests,
              rd_format(arena, "%s > 0", rd_strip_start(scope, tile->made.strips[level])));
  return tests.count ? rd_join(arena, tests, " || ") : NULL;
}

void rd_emit_first_values(rd_scope *run, MlirOperation op) {
  redist_arena *arena = run->module->arena;
  const rd_tile *result = rd_tile_of(run->function, rd_result(op, 0));
  int operand = rd_updated_operand(run->module->ir, op, 0);
  if (operand < 0 || !rd_accumulates(result))
    return;
  rd_strings tests = {0};
  for (int level = result->whole_from; level < result->made.depth; level++)
    RD_PUSH(arena, &tests,
            rd_format(arena, "%s == 0", rd_strip_start(run, result->made.strips[level])));
  rd_open(run->code, "if (%s)", rd_join(arena, tests, " && "));
  rd_emit_copy(run->function, result->buffer->name,
               rd_tile_of(run->function, rd_operand(op, operand)));
  rd_close(run->code);
}
