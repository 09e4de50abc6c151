/* The compiler writes the text, and the library's link version vouches for its grammar. */
#include "lowered/plan/description.h"

#include <stdlib.h>
#include <string.h>

#include "layout/compare.h"
#include "layout/replicas.h"
#include "redist/notation.h"
#include "redist/plan.h"
#include "runtime/program/computed.h"
#include "runtime/program/shift.h"
#include "runtime/routed/post.h"
#include "runtime/steps/methods.h"
#include "support/arena.h"
#include "support/checked.h"
#include "support/error.h"

static const struct {
  const char *name;
  int64_t (*apply)(int64_t, int64_t);
} operators[] = {{"add", rt_size_add},
                 {"mul", rt_size_mul},
                 {"mod", rt_size_mod},
                 {"floordiv", rt_size_floordiv},
                 {"ceildiv", rt_size_ceildiv}};

/* Steps over the word, if it comes next. */
static bool take_word(const char **at, const char *word) {
  size_t length = strlen(word);
  if (strncmp(*at, word, length) != 0 || (*at)[length] != ' ')
    return false;
  *at += length + 1;
  return true;
}

static int64_t take_number(const char **at) {
  char *end;
  int64_t number = strtoll(*at, &end, 10);
  *at = end + (*end == ' ');
  return number;
}

static int64_t take_formula(const char **at, const int64_t *sizes) {
  for (size_t i = 0; i < RD_COUNT(operators); i++)
    if (take_word(at, operators[i].name)) {
      int64_t left = take_formula(at, sizes);
      return operators[i].apply(left, take_formula(at, sizes));
    }
  return take_word(at, "size") ? sizes[take_number(at)] : take_number(at);
}

void rt_description_compute_sizes(const rt_description *description, int64_t *sizes) {
  const rt_program *program = &description->program;
  for (int k = 0; k < program->computed_count; k++) {
    const char *formula = description->formulas[k];
    sizes[program->size_count - program->computed_count + k] = take_formula(&formula, sizes);
  }
}

typedef struct {
  redist_arena *arena;
  rt_description *description;
  rd_meshes meshes;
  RD_VECTOR(redist_layout) layouts;
  RD_VECTOR(const redist_element *) elements;
  RD_VECTOR(const char *) formulas;
  RD_VECTOR(rt_array) ports;
  RD_VECTOR(rt_step) steps;
  RD_VECTOR(rt_buffer) buffers;
} reader;

static redist_status read_layout(reader *self, const char *at) {
  const redist_layout *layout;
  RD_TRY(redist_layout_parse(self->arena, at, strcspn(at, "\n"), NULL, &layout, NULL));
  RD_PUSH(self->arena, &self->layouts, *layout);
  /* The run time does some work once for each mesh that it finds at a new address. */
  rd_add_mesh(self->arena, &self->meshes, layout->mesh);
  for (int i = 0; i < self->meshes.count; i++)
    if (rd_mesh_equal(self->meshes.items[i], layout->mesh))
      self->layouts.items[self->layouts.count - 1].mesh = self->meshes.items[i];
  return REDIST_OK;
}

static redist_status read_element(reader *self, const char *at) {
  const redist_element *element;
  RD_TRY(redist_element_parse(self->arena, at, strcspn(at, "\n"), &element, NULL));
  RD_PUSH(self->arena, &self->elements, element);
  return REDIST_OK;
}

static redist_status take_array(const reader *self, const char **at, rt_array *array) {
  int64_t layout = take_number(at), element = take_number(at);
  if (layout >= self->layouts.count || element >= self->elements.count)
    return REDIST_INVALID;
  *array = (rt_array){(int)layout, self->elements.items[element]};
  return REDIST_OK;
}

static redist_status read_port(reader *self, const char *at, int *count) {
  rt_array port;
  RD_TRY(take_array(self, &at, &port));
  RD_PUSH(self->arena, &self->ports, port);
  ++*count;
  return REDIST_OK;
}

static redist_status read_buffer(reader *self, const char *at) {
  rt_buffer buffer = {0};
  RD_TRY(take_array(self, &at, &buffer.array));
  buffer.slot = (int)take_number(&at);
  RD_PUSH(self->arena, &self->buffers, buffer);
  int *slot_count = &self->description->program.slot_count;
  *slot_count = (int)rd_max(*slot_count, buffer.slot + 1);
  return REDIST_OK;
}

static redist_status read_step(reader *self, const char *at) {
  const char *name = rd_string(self->arena, at, strcspn(at, " \n"));
  redist_step_kind kind = REDIST_STEP_EXCHANGE;
  rt_method *method = strcmp(name, "shift") == 0       ? rt_shift_method
                      : strcmp(name, "post") == 0      ? rt_post_method
                      : redist_step_named(name, &kind) ? rt_method_of(kind)
                                                       : NULL;
  if (!method || !take_word(&at, name))
    return REDIST_INVALID;
  int64_t from = take_number(&at);
  rt_array to;
  RD_TRY(take_array(self, &at, &to));
  RD_VECTOR(int) order = {0};
  while (*at != '\n' && order.count < REDIST_MAX_DIMS)
    RD_PUSH(self->arena, &order, (int)take_number(&at));
  RD_PUSH(self->arena, &self->steps,
          (rt_step){.method = method,
                    .from = (int)from,
                    .to = to.layout,
                    .element = to.element,
                    .order = order.items});
  return REDIST_OK;
}

static redist_status read_line(reader *self, const char *at) {
  rt_program *program = &self->description->program;
  if (take_word(&at, "layout"))
    return read_layout(self, at);
  if (take_word(&at, "element"))
    return read_element(self, at);
  if (take_word(&at, "argument"))
    return read_port(self, at, &program->argument_count);
  if (take_word(&at, "result"))
    return read_port(self, at, &program->result_count);
  if (take_word(&at, "step"))
    return read_step(self, at);
  if (take_word(&at, "buffer"))
    return read_buffer(self, at);
  if (take_word(&at, "computed"))
    RD_PUSH(self->arena, &self->formulas, at);
  else if (take_word(&at, "sizes"))
    program->size_count = (int)take_number(&at);
  else if (take_word(&at, "states"))
    self->description->state_count = (int)take_number(&at);
  else if (take_word(&at, "may_fail"))
    program->may_fail = take_number(&at);
  else if (take_word(&at, "memory_limit"))
    program->memory_limit = take_number(&at);
  else
    return REDIST_INVALID;
  return REDIST_OK;
}

static redist_status read_lines(reader *self, const char *text) {
  for (const char *end; (end = strchr(text, '\n')); text = end + 1)
    RD_TRY(read_line(self, text));
  rt_program *program = &self->description->program;
  program->size_count += program->computed_count = self->formulas.count;
  program->layout_count = self->layouts.count;
  program->layouts = self->layouts.items;
  program->ports = self->ports.items;
  program->step_count = self->steps.count;
  program->steps = self->steps.items;
  program->buffer_count = self->buffers.count;
  program->buffers = self->buffers.items;
  self->description->elements = self->elements.items;
  self->description->formulas = self->formulas.items;
  return REDIST_OK;
}

static redist_status read_guarded(reader *self, const char *text) {
  RD_RETURN_GUARDED(self->arena, NULL, read_lines(self, text));
}

int rt_description_read(redist_arena *arena, const char *text, rt_description *description) {
  *description = (rt_description){0};
  redist_status status = read_guarded(&(reader){.arena = arena, .description = description}, text);
  return status == REDIST_OK          ? RT_OK
         : status == REDIST_NO_MEMORY ? RT_ERROR_NO_MEMORY
                                      : RT_ERROR_ARGUMENT;
}
