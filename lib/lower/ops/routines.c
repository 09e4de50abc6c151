/* Sorts and routed ops: a state of the plan, a call, and the functions that the run time calls. */
#include "schedule/form/routines.h"

#include "lower/build/pointers.h"
#include "lower/build/scf.h"
#include "lower/build/tensors.h"
#include "lower/function/tile_calls.h"
#include "lower/function/types.h"
#include "lower/ops/ops.h"

static MlirValue build_cell(rd_lowering *self, rd_builder *builder, MlirType scalar,
                            MlirValue array, MlirValue index) {
  return rd_build_load(builder, rd_build_cell_view(self, builder, scalar, array, index), scalar);
}

static const char *finish(rd_target *target, rd_definition *function, rd_values results) {
  rd_end_function(target, function, results);
  RD_PUSH(target->ir->arena, &target->unlowered, function->op);
  return function->name;
}

static const char *define_before(rd_lowering *self, MlirOperation op, MlirAttribute symbol) {
  rd_ir *ir = self->ir;
  rd_target *target = self->target;
  rd_definition before =
      rd_define_function(target, mlirOperationGetLocation(op), "redist_before", RD_INTERNAL,
                         RD_TYPES(target->pointer, target->index, target->pointer, target->index));
  rd_builder *body = &before.body;
  rd_values cells = {0};
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    for (const MlirValue *side = before.arguments.items; side < before.arguments.items + 4;
         side += 2)
      RD_PUSH(ir->arena, &cells,
              build_cell(self, body, rd_element_type(mlirValueGetType(rd_operand(op, i))),
                         rd_build_pointer_at(target, body, side[0], i), side[1]));
  MlirValue first = rd_build_call_for(target, body, rd_string_of(ir, symbol),
                                      mlirIntegerTypeGet(ir->context, 1), cells);
  return finish(target, &before,
                RD_VALUES(rd_build_value(body, "arith.extui", target->i32, RD_VALUES(first))));
}

/* The types of a scalar function on the op's elements, as they were before it was lowered. */
static rd_types cellwise_types(rd_lowering *self, MlirOperation op, int number) {
  rd_ir *ir = self->ir;
  rd_types types = {0};
  rd_integers keyed = rd_integers_of(ir, rd_attribute(op, "key_operands"));
  for (int i = 0; i < (keyed.count ? 1 : 2); i++)
    RD_PUSH(ir->arena, &types,
            rd_element_type(
                mlirValueGetType(rd_operand(op, keyed.count ? (int)keyed.items[number] : i))));
  MlirType result = keyed.count                        ? self->target->i64
                    : rd_has_attribute(op, "combiner") ? types.items[0]
                                                       : mlirIntegerTypeGet(ir->context, 1);
  RD_PUSH(ir->arena, &types, result);
  return types;
}

static const char *define_cellwise(rd_lowering *self, MlirOperation op, MlirAttribute symbol,
                                   rd_types types) {
  rd_target *target = self->target;
  rd_definition cellwise = rd_define_function(
      target, mlirOperationGetLocation(op), "redist_cells", RD_INTERNAL,
      RD_TYPES(target->pointer, target->pointer, target->pointer, target->index));
  const MlirValue *arrays = cellwise.arguments.items;
  rd_scf loop = rd_scf_for(&cellwise.body, arrays[3], (rd_values){0});
  MlirType made = types.items[--types.count];
  rd_values cells = {0};
  for (int i = 0; i < types.count; i++)
    RD_PUSH(self->ir->arena, &cells,
            build_cell(self, &loop.body, types.items[i], arrays[i], loop.index));
  MlirValue value =
      rd_build_call_for(target, &loop.body, rd_string_of(self->ir, symbol), made, cells);
  rd_build_store(&loop.body, value,
                 rd_build_cell_view(self, &loop.body, made, arrays[2], loop.index));
  rd_scf_end(&loop, (rd_values){0});
  return finish(target, &cellwise, (rd_values){0});
}

static MlirValue build_functions(rd_lowering *self, MlirOperation op, const rd_routine *routine) {
  rd_builder *set_up = &self->set_up.body;
  rd_values words = {0};
  for (int i = 0; i < routine->functions.count; i++) {
    rd_routine_function each = routine->functions.items[i];
    const char *name = mlirAttributeIsNull(each.symbol) ? NULL
                       : each.orders
                           ? define_before(self, op, each.symbol)
                           : define_cellwise(self, op, each.symbol, cellwise_types(self, op, i));
    RD_PUSH(self->ir->arena, &words,
            name ? rd_build_function_pointer(self->target, set_up, name)
                 : rd_build_index(set_up, 0));
  }
  return rd_build_words(self->target, set_up, words);
}

static MlirValue build_settings(rd_lowering *self, MlirOperation op, const rd_routine *routine) {
  redist_arena *arena = self->ir->arena;
  rd_values arrays = rd_results(self->ir, op);
  int count = routine->reads.count + arrays.count;
  rd_integers words = RD_INTEGERS(routine->group ? self->step_count++ : -1, count);
  if (routine->group) {
    int group = rd_layout_number(self, routine->group);
    int byte = rd_element_number(self, rd_element_of_type(self->ir, op, self->target->i8));
    rd_text_printf(&self->description, "step post %d %d %d\n", group, group, byte);
  }
  for (int i = 0; i < 2 * count; i++) {
    int at = i % count;
    MlirValue tile = at < routine->reads.count ? routine->reads.items[at]
                                               : arrays.items[at - routine->reads.count];
    int64_t word = i < count ? rd_layout_number(self, rd_layout_of_tile(self, tile))
                             : rd_element_of_value(self, tile)->size;
    RD_PUSH(arena, &words, word);
  }
  for (int i = 0; i < routine->constants.count; i++)
    RD_PUSH(arena, &words, routine->constants.items[i]);
  return rd_build_words(self->target, &self->set_up.body,
                        rd_build_indices(&self->set_up.body, words));
}

/* The address of rt_<verb>_<name>, which takes so many pointers. */
static MlirValue build_entry(rd_lowering *self, const char *verb, const char *name, int pointers) {
  rd_target *target = self->target;
  const char *symbol = rd_format(self->ir->arena, "rt_%s_%s", verb, name);
  rd_types arguments = {0};
  while (arguments.count < pointers)
    RD_PUSH(self->ir->arena, &arguments, target->pointer);
  rd_declare_function(target, symbol, arguments, RD_TYPES(target->i32));
  return rd_build_function_pointer(target, &self->set_up.body, symbol);
}

void rd_lower_routine(rd_lowering *self, MlirOperation op) {
  rd_routine routine = rd_routine_of(self->ir, op);
  MlirValue prepare = build_entry(self, "prepare", routine.name, 4);
  MlirValue perform = build_entry(self, "perform", routine.name, 2);
  MlirValue settings = build_settings(self, op, &routine);
  MlirValue functions = build_functions(self, op, &routine);
  rd_build_function_call(
      self->target, &self->set_up.body, "rt_lowered_add_routine", (rd_types){0},
      RD_VALUES(self->set_up.arguments.items[0], prepare, perform, settings, functions));
  rd_builder at = rd_before(self->ir, op);
  rd_tile_call call = {"routine", RD_VALUES(rd_build_index(&at, self->state_count++)),
                       routine.reads, .updates = RD_VALUES(rd_operand(op, 0))};
  if (!routine.updates) {
    call.updates.count = 0;
    call.makes = rd_results(self->ir, op);
  }
  rd_replace(op, rd_build_tile_call(self, &at, call));
}
