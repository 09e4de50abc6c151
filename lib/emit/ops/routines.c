/* Sorts and routed ops: a member of the plan, a call, and the functions that the run time calls. */
#include "schedule/form/routines.h"

#include "dialect/routed.h"
#include "emit/kernel/scalars.h"
#include "emit/ops/ops.h"
#include "emit/text/types.h"
#include "ir/functions.h"

/* The value of a cell of the array `name`, which this declares as `pointer`. */
static const char *read_cell(rd_function *function, MlirValue like, const char *name,
                             const char *pointer, const char *index) {
  rd_module *module = function->module;
  const redist_element *element = rd_element_of(module, like);
  rd_line(&function->kernels, "const %s *%s = %s;", rd_memory_type(module, element), name, pointer);
  return rd_from_memory(module, element, rd_format(module->arena, "%s[%s]", name, index));
}

static const char *define_before(rd_function *function, MlirOperation op, MlirAttribute symbol) {
  redist_arena *arena = function->arena;
  const char *comparator = rd_scalar_function_named(function, op, symbol, "comparator");
  const char *name = rd_new_name(function->module, "%s_before", function->prefix);
  rd_code *code = &function->kernels;
  rd_blank(code);
  rd_open(code, "static int %s(void *const *left, int64_t a, void *const *right, int64_t b)", name);
  rd_strings cells = {0};
  for (int i = 0; i < 2 * mlirOperationGetNumOperands(op); i++)
    RD_PUSH(arena, &cells,
            read_cell(function, rd_operand(op, i / 2), rd_format(arena, "x%d", i),
                      rd_format(arena, i % 2 ? "right[%d]" : "left[%d]", i / 2),
                      i % 2 ? "b" : "a"));
  rd_line(code, "return %s(%s);", comparator, rd_join(arena, cells, ", "));
  rd_close(code);
  return name;
}

static const char *define_cellwise(rd_function *function, MlirOperation op, MlirAttribute symbol) {
  rd_module *module = function->module;
  const char *scalar = rd_scalar_function_named(function, op, symbol, "cell");
  const char *name = rd_new_name(module, "%s_cells", function->prefix);
  MlirBlock body = rd_body(rd_function_named(op, symbol), 0);
  const redist_element *made = rd_element_of(module, rd_operand(mlirBlockGetTerminator(body), 0));
  rd_code *code = &function->kernels;
  rd_blank(code);
  rd_open(code, "RT_LARGE_KERNEL void %s(const void *a, const void *b, void *out, int64_t count)",
          name);
  rd_strings cells = {0};
  for (int i = 0; i < mlirBlockGetNumArguments(body); i++)
    RD_PUSH(module->arena, &cells,
            read_cell(function, mlirBlockGetArgument(body, i), i ? "y" : "x", i ? "b" : "a", "i"));
  const char *value =
      rd_format(module->arena, "%s(%s)", scalar, rd_join(module->arena, cells, ", "));
  rd_open_loop(code, "i", "count");
  rd_line(code, "((%s *)out)[i] = %s;", rd_memory_type(module, made),
          rd_to_memory(module, made, value));
  rd_close(code);
  rd_close(code);
  return name;
}

static const char *function_list(rd_function *function, MlirOperation op,
                                 const rd_routine *routine) {
  rd_strings names = {0};
  for (int i = 0; i < routine->functions.count; i++) {
    rd_routine_function each = routine->functions.items[i];
    const char *name =
        mlirAttributeIsNull(each.symbol)
            ? "0"
            : (each.orders ? define_before : define_cellwise)(function, op, each.symbol);
    RD_PUSH(function->arena, &names, rd_format(function->arena, "(rt_function *)%s", name));
  }
  return rd_format(function->arena, "(rt_function *const[]){%s}",
                   rd_join(function->arena, names, ", "));
}

/* Gives the step's number. */
static int add_step(rd_scope *run, MlirOperation op, const rd_routine *routine) {
  rd_function *function = run->function;
  const rd_tile *from = rd_tile_of(function, routine->reads.items[0]);
  const rd_tile *to = rd_tile_of(function, rd_result(op, 0));
  rd_add_communication(function, op,
                       (rd_communication){.name = routine->name,
                                          .from = from->layout,
                                          .to = to->layout,
                                          .element = rd_widest_element(run->module->ir, op),
                                          .cost = rd_routed_cost(run->module->ir, op)});
  int number = function->steps.count, group = rd_layout_index(function->schedule, routine->group);
  rd_ir *ir = run->module->ir;
  const redist_element *byte = rd_element_of_type(ir, op, mlirIntegerTypeGet(ir->context, 8));
  RD_PUSH(function->arena, &function->steps,
          rd_format(function->arena, "{rt_post_method, %d, %d, &%s, NULL, 0, RT_WHOLE}", group,
                    group, rd_element_table(run->module, byte)));
  rd_require(run->module, "runtime/routed/post.h");
  rd_comment(run->code, "Step %d, %s (MPI_Isend and MPI_Irecv), from %s:\n  %s -> %s", number,
             routine->name, rd_source_of(run->module, op),
             rd_describe_layout(function, from->layout), rd_describe_layout(function, to->layout));
  return number;
}

void rd_emit_routine(rd_scope *run, MlirOperation op) {
  rd_function *function = run->function;
  redist_arena *arena = function->arena;
  rd_routine routine = rd_routine_of(run->module->ir, op);
  rd_integers layouts = {0}, sizes = {0};
  rd_strings arrays = {0};
  for (int i = 0; i < routine.reads.count + mlirOperationGetNumResults(op); i++) {
    const rd_tile *tile =
        rd_tile_of(function, i < routine.reads.count ? routine.reads.items[i]
                                                     : rd_result(op, i - routine.reads.count));
    RD_PUSH(arena, &layouts, tile->layout_index);
    RD_PUSH(arena, &sizes, tile->element->size);
    RD_PUSH(arena, &arrays, rd_format(arena, "(void *)%s", tile->buffer->name));
  }
  rd_require(run->module, routine.header);
  rd_blank(run->code);
  int step = routine.group ? add_step(run, op, &routine) : -1;
  if (!routine.group)
    rd_comment(run->code, "Sort, from %s.", rd_source_of(run->module, op));
  const char *functions = function_list(function, op, &routine), *state;
  rd_member *member = rd_add_member(function, "void *", routine.name, &state);
  member->create = rd_format(
      arena, "rt_prepare_%s(context, tiles, (&(rt_routine_settings){%d, %d, %s, %s, %s, %s}), &%s)",
      routine.name, step, arrays.count,
      rd_array_literal(arena, "int64_t", layouts.items, layouts.count),
      rd_array_literal(arena, "int64_t", sizes.items, sizes.count),
      rd_array_literal(arena, "int64_t", routine.constants.items, routine.constants.count),
      functions, state);
  rd_emit_checked(function, rd_format(arena, "rt_perform_%s(%s, ((void *const[]){%s}))",
                                      routine.name, state, rd_join(arena, arrays, ", ")));
}
