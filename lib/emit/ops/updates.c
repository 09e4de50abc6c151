/* Ops that change some cells of a tile: redist.insert and redist.index_update. */
#include <inttypes.h>

#include "emit/kernel/indices.h"
#include "emit/kernel/kernel.h"
#include "emit/kernel/scalars.h"
#include "emit/ops/ops.h"
#include "emit/text/types.h"
#include "layout/compare.h"
#include "schedule/form/inserts.h"
#include "schedule/form/strip_rules.h"
#include "support/checked.h"

static void insert_by_runs(rd_scope *run, MlirOperation op) {
  rd_function *function = run->function;
  redist_arena *arena = function->arena;
  const rd_tile *source = rd_tile_of(function, rd_operand(op, 1));
  rd_tile *result = rd_tile_of(function, rd_result(op, 0));
  rd_strings offsets = {0};
  for (int d = 0; d < result->shape.count; d++)
    RD_PUSH(arena, &offsets, rd_scalar(run, rd_operand(op, 2 + d)));
  rd_require(run->module, "kernels/tile_insert.h");
  rd_line(run->code,
          "rt_insert(&tiles[%d], &tiles[%d], (const int64_t[]){%s}, %" PRId64 ", %s, %s);",
          source->layout_index, result->layout_index, rd_join(arena, offsets, ", "),
          result->element->size, source->buffer->name, result->buffer->name);
}

static void leave_unless_held(rd_scope *scope, const rd_tile *tile) {
  if (rd_is_held_by_all(scope->function, tile))
    return;
  rd_line(scope->code, "if (!%s.held)", rd_tile_state(scope, tile->layout_index));
  rd_line(scope->code, "  return;");
}

/* Defines how far the source's cells move along the dimension, and leaves if none stays inside. */
static const char *define_shift(rd_scope *scope, MlirOperation op, int dim) {
  redist_arena *arena = scope->module->arena;
  const rd_tile *source = rd_tile_of(scope->function, rd_operand(op, 1));
  const rd_tile *result = rd_tile_of(scope->function, rd_result(op, 0));
  const char *shift = rd_format(arena, "shift%d", dim);
  rd_line(scope->code, "const int64_t %s = (int64_t)((uint64_t)%s + (uint64_t)(%s - %s));", shift,
          rd_scalar(scope, rd_operand(op, 2 + dim)),
          rd_global_index(scope, source->layout_index, dim, "0"),
          rd_global_index(scope, result->layout_index, dim, "0"));
  rd_line(scope->code, "if (%s >= %s || %s <= -%s)", shift, rd_tile_extent(scope, result, dim),
          shift, rd_tile_extent(scope, source, dim));
  rd_line(scope->code, "  return;");
  return shift;
}

static void insert_by_kernel(rd_scope *run, MlirOperation op) {
  rd_module *module = run->module;
  redist_arena *arena = module->arena;
  const rd_tile *source = rd_tile_of(run->function, rd_operand(op, 1));
  const rd_tile *result = rd_tile_of(run->function, rd_result(op, 0));
  int count = source->shape.count, opened = 0;
  rd_kernel *kernel = rd_kernel_begin(run, op);
  rd_scope scope = rd_inner_scope(&kernel->scope);
  leave_unless_held(&scope, source);
  rd_index *from = rd_loop_names(arena, count), *to = RD_NEW(arena, rd_index, count);
  for (int d = 0; d < count; d++)
    if (!rd_has_fixed_shift(module->ir, op, d, &to[d].offset))
      to[d] = (rd_index){.variable = define_shift(&scope, op, d)};
  for (int d = 0; d < count; d++) {
    const char *index = from[d].variable, *shift = to[d].variable;
    const rd_strips *strips = rd_strips_along(run->function->schedule, op, d);
    const char *end = strips ? rd_strip_rows(&scope, strips) : rd_tile_extent(&scope, source, d);
    if (source->shape.items[d] == 1) {
      from[d].variable = NULL;
      continue;
    }
    if (shift)
      rd_open(scope.code, "for (int64_t %s = -rt_least(%s, 0); %s < rt_least(%s, %s - %s); %s++)",
              index, shift, index, end, rd_tile_extent(&scope, result, d), shift, index);
    else
      rd_open_loop(scope.code, index, end);
    to[d].variable = shift ? rd_format(arena, "(%s + %s)", index, shift) : index;
    opened++;
  }
  const char *value = rd_tile_element(&scope, source, rd_loops_in(&scope, op, count, from, source));
  rd_line(scope.code, "%s[%s] = %s;", rd_kernel_output(kernel, result),
          rd_tile_offset(&scope, result, to), rd_to_memory(module, result->element, value));
  while (opened-- > 0)
    rd_close(scope.code);
  rd_kernel_finish(kernel, "insert");
}

void rd_emit_insert(rd_scope *run, MlirOperation op) {
  if (rd_inserts_by_kernel(run->module->ir, op))
    insert_by_kernel(run, op);
  else
    insert_by_runs(run, op);
}

typedef struct {
  MlirOperation op;
  rd_tile *result;
  const rd_tile *updates;
  rd_integers dimensions, index_dimensions;
  rd_generic generic;              /* Its loops are the dimensions of the updates. */
  const rd_index *loops, *indices; /* The second are in the whole tile, in a strip loop too. */
  rd_index *cell;                  /* Of the result. */
} scatter;

/* The last loop that the result's index along `dim` depends on, or -1. */
static int last_loop_of(const scatter *job, int dim) {
  int64_t last = job->dimensions.items[dim];
  for (int i = 0; job->dimensions.items[dim] < 0 && i < job->index_dimensions.count; i++)
    last = rd_max(last, job->index_dimensions.items[i]);
  return (int)last;
}

static const char *element_of(rd_scope *scope, const scatter *job, int operand) {
  const rd_access *access = &job->generic.accesses[operand];
  const rd_tile *tile = rd_tile_of(scope->function, access->value);
  return rd_tile_element(scope, tile,
                         rd_subscripts_in(scope, job->op, &job->generic, access, tile, job->loops));
}

static const char *looked_up_index(rd_scope *scope, const scatter *job, int dim) {
  int operand = 2;
  for (int d = 0; d < dim; d++)
    operand += job->dimensions.items[d] < 0;
  return element_of(scope, job, operand);
}

/* Finds the result's cell along one dimension, and leaves by `skip` if this rank lacks it. */
static void find_cell(rd_scope *scope, scatter *job, int dim, const char *skip) {
  int along = (int)job->dimensions.items[dim];
  if (along >= 0 && rd_dims_equivalent(job->updates->whole, along, job->result->layout, dim) &&
      !job->result->layout->dims[dim].halo_low && !job->result->layout->dims[dim].halo_high) {
    job->cell[dim] = job->indices[along];
    return;
  }
  const char *global =
      along < 0 ? looked_up_index(scope, job, dim)
                : rd_global_index(scope, job->updates->whole_index, along,
                                  rd_index_text(scope->module->arena, job->indices[along]));
  const char *local = job->cell[dim].variable = rd_new_variable(scope->function, "v");
  rd_line(scope->code, "const int64_t %s = %s;", local,
          rd_local_index(scope, job->result->layout_index, dim, global));
  rd_line(scope->code, "if (%s < 0)", local);
  rd_line(scope->code, "  %s;", skip);
}

static void write_update(rd_scope *scope, const scatter *job) {
  rd_module *module = scope->module;
  const redist_element *element = job->result->element;
  const char *value = element_of(scope, job, 1);
  const char *cell =
      rd_format(module->arena, "%s[%s]", rd_kernel_output(scope->kernel, job->result),
                rd_tile_offset(scope, job->result, job->cell));
  if (!mlirAttributeIsNull(rd_attribute(job->op, "combiner")))
    value = rd_format(module->arena, "%s(%s, %s)",
                      rd_scalar_function(scope->function, job->op, "combiner"),
                      rd_from_memory(module, element, cell), value);
  rd_line(scope->code, "%s = %s;", cell, rd_to_memory(module, element, value));
}

void rd_emit_index_update(rd_scope *run, MlirOperation op) {
  rd_function *function = run->function;
  rd_ir *ir = run->module->ir;
  scatter job = {.op = op,
                 .generic = rd_loops_of_kernel(ir, op),
                 .result = rd_tile_of(function, rd_result(op, 0)),
                 .updates = rd_tile_of(function, rd_operand(op, 1)),
                 .dimensions = rd_integers_of(ir, rd_attribute(op, "dimensions")),
                 .index_dimensions = rd_integers_of(ir, rd_attribute(op, "index_dimensions"))};
  int loop_count = job.updates->shape.count;
  job.loops = rd_loop_names(ir->arena, loop_count);
  job.cell = RD_NEW(ir->arena, rd_index, job.dimensions.count);
  rd_emit_first_values(run, op);

  rd_kernel *kernel = rd_kernel_begin(run, op);
  rd_scope scope = rd_inner_scope(&kernel->scope);
  job.indices = rd_loops_in(&scope, op, loop_count, job.loops, NULL);
  leave_unless_held(&scope, job.updates);
  for (int loop = -1; loop < loop_count; loop++) {
    if (loop >= 0)
      rd_open_loop(scope.code, job.loops[loop].variable,
                   rd_loop_extent(&scope, op, &job.generic, loop));
    for (int d = 0; d < job.dimensions.count; d++)
      if (last_loop_of(&job, d) == loop)
        find_cell(&scope, &job, d, loop < 0 ? "return" : "continue");
  }
  write_update(&scope, &job);
  for (int loop = 0; loop < loop_count; loop++)
    rd_close(scope.code);
  rd_kernel_finish(kernel, "scatter");
}
