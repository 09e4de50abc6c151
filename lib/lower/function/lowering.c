#include "lower/function/lowering.h"

#include <string.h>

#include "ir/layouts.h"
#include "layout/compare.h"
#include "layout/print.h"
#include "support/checked.h"

/* The number of the description's line with this keyword and text. */
static int line_number(rd_lowering *self, rd_map *known, int *count, const char *keyword,
                       const char *text) {
  const int *number = rd_map_get_bytes(known, text, strlen(text));
  if (number)
    return *number;
  rd_map_put_bytes(known, text, strlen(text), RD_COPY(self->ir->arena, int, count, 1));
  rd_text_printf(&self->description, "%s %s\n", keyword, text);
  return (*count)++;
}

static void note_sizes(rd_lowering *self, const redist_layout *layout) {
  for (const redist_dim *dim = layout->dims; dim < layout->dims + layout->dim_count; dim++)
    if (dim->extent == REDIST_DYNAMIC)
      rd_op_error(self->ir, self->source,
                  "each unknown extent needs the number of its size parameter, as in ?0: %s",
                  rd_layout_string(self->ir->arena, layout));
    else
      self->size_count = rd_max(self->size_count, -dim->extent);
}

int rd_layout_number(rd_lowering *self, const redist_layout *layout) {
  const int *known = rd_map_get(&self->numbered, layout);
  if (known)
    return *known;
  int number = line_number(self, &self->layouts, &self->layout_count, "layout",
                           rd_layout_string(self->ir->arena, layout));
  rd_map_put(&self->numbered, layout, RD_COPY(self->ir->arena, int, &number, 1));
  note_sizes(self, layout);
  return number;
}

int rd_element_number(rd_lowering *self, const redist_element *element) {
  return line_number(self, &self->elements, &self->element_count, "element",
                     rd_element_string(self->ir->arena, element));
}

static void number_layouts(rd_lowering *self, rd_values values) {
  for (int i = 0; i < values.count; i++)
    if (rd_is_tile_type(mlirValueGetType(values.items[i]))) {
      const redist_layout *layout = rd_layout_of_tile(self, values.items[i]);
      rd_layout_number(self, layout);
      rd_add_mesh(self->ir->arena, &self->meshes, layout->mesh);
    }
}

rd_lowering rd_lowering_start(rd_target *target, MlirOperation source, const char *prefix) {
  rd_ir *ir = target->ir;
  rd_map empty = {.arena = ir->arena};
  rd_lowering self = {ir,    target, source, prefix, {.arena = ir->arena},
                      empty, empty,  empty,  empty,  .answers = empty};
  number_layouts(&self, rd_arguments(ir, rd_body(source, 0)));
  rd_ops ops = rd_nested_ops(ir, source);
  for (int i = 0; i < ops.count; i++)
    number_layouts(&self, rd_results(ir, ops.items[i]));
  self.all_ranks = rd_mesh_of_scalars(ir->arena, self.meshes);
  return self;
}

rd_values rd_build_indices(rd_builder *builder, rd_integers numbers) {
  rd_values values = {0};
  for (int i = 0; i < numbers.count; i++)
    RD_PUSH(builder->ir->arena, &values, rd_build_index(builder, numbers.items[i]));
  return values;
}

static rd_values plan_and_numbers(rd_builder *builder, MlirValue plan, rd_integers numbers) {
  rd_values operands = {0};
  RD_PUSH(builder->ir->arena, &operands, plan);
  for (int i = 0; i < numbers.count; i++)
    RD_PUSH(builder->ir->arena, &operands, rd_build_index(builder, numbers.items[i]));
  return operands;
}

int rd_add_state(rd_lowering *self, const char *kind, rd_integers numbers, const char *function) {
  redist_arena *arena = self->ir->arena;
  rd_builder *builder = &self->set_up.body;
  rd_values operands = plan_and_numbers(builder, self->set_up.arguments.items[0], numbers);
  if (function)
    RD_PUSH(arena, &operands, rd_build_function_pointer(self->target, builder, function));
  rd_build_function_call(self->target, builder, rd_format(arena, "rt_lowered_add_%s", kind),
                         (rd_types){0}, operands);
  return self->state_count++;
}

const redist_layout *rd_layout_of_tile(rd_lowering *self, MlirValue tile) {
  return rd_layout_of_type(self->ir, self->source, mlirValueGetType(tile));
}

const redist_element *rd_element_of_value(rd_lowering *self, MlirValue value) {
  return rd_element_of_type(self->ir, self->source, mlirValueGetType(value));
}

MlirValue rd_ask_plan(rd_lowering *self, const char *question, rd_integers numbers) {
  rd_ir *ir = self->ir;
  const char *callee = rd_format(ir->arena, "rt_lowered_%s", question);
  rd_text key = {.arena = ir->arena};
  rd_text_append(&key, (const char *)&self->plan, sizeof self->plan);
  rd_text_put(&key, question);
  for (int i = 0; i < numbers.count; i++)
    rd_text_printf(&key, " %lld", (long long)numbers.items[i]);
  MlirValue answer = {rd_map_get_bytes(&self->answers, key.data, key.length)};
  if (mlirValueIsNull(answer)) {
    MlirBlock block = mlirBlockArgumentGetOwner(self->plan);
    rd_builder start = {ir, block, mlirBlockGetFirstOperation(block),
                        mlirOperationGetLocation(self->source)};
    answer = rd_build_call_for(self->target, &start, callee, self->target->index,
                               plan_and_numbers(&start, self->plan, numbers));
    rd_map_put_bytes(&self->answers, key.data, key.length, answer.ptr);
  }
  return answer;
}

bool rd_is_everywhere(const rd_lowering *self, const redist_layout *layout) {
  return self->meshes.count == 1 ||
         (rd_mesh_is_static(layout->mesh) && rd_mesh_is_static(self->all_ranks) &&
          redist_mesh_size(layout->mesh) == redist_mesh_size(self->all_ranks));
}

MlirValue rd_build_is_held(rd_lowering *self, rd_builder *builder, const redist_layout *layout) {
  if (rd_is_everywhere(self, layout))
    return (MlirValue){NULL};
  MlirValue held = rd_ask_plan(self, "is_held", RD_INTEGERS(rd_layout_number(self, layout)));
  return rd_build_compare(builder, "ne", held, rd_build_index(builder, 0));
}

int64_t rd_agreed_extent(const rd_lowering *self, const redist_layout *layout, int dim) {
  return rd_is_everywhere(self, layout) ? rd_uniform_extent(layout, dim) : REDIST_DYNAMIC;
}

static MlirValue ask_extent(rd_lowering *self, const redist_layout *layout, int dim) {
  return rd_ask_plan(self, "extent", RD_INTEGERS(rd_layout_number(self, layout), dim));
}

MlirValue rd_build_local_extent(rd_lowering *self, rd_builder *builder, const redist_layout *layout,
                                int dim) {
  int64_t extent = rd_agreed_extent(self, layout, dim);
  return extent == REDIST_DYNAMIC ? ask_extent(self, layout, dim) : rd_build_index(builder, extent);
}

rd_values rd_open_extents(rd_lowering *self, const redist_layout *layout) {
  rd_values extents = {0};
  for (int d = 0; d < layout->dim_count; d++)
    if (rd_agreed_extent(self, layout, d) == REDIST_DYNAMIC)
      RD_PUSH(self->ir->arena, &extents, ask_extent(self, layout, d));
  return extents;
}

MlirValue rd_build_size(rd_lowering *self, rd_builder *builder, int64_t extent) {
  if (extent >= 0)
    return rd_build_index(builder, extent);
  self->size_count = rd_max(self->size_count, -extent);
  return rd_ask_plan(self, "size", RD_INTEGERS(REDIST_SIZE(extent)));
}
