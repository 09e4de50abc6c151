/* Walks an rt_tree across its results, as generated C does, but stops whenever it needs leaves. */
#include "kernels/tree.h"

#include <string.h>

#include "lowered/kernels/kernels.h"

enum { SCRATCH_BYTES = 256 << 10, LIMITED_SCRATCH_BYTES = 16 << 10, LEAF_ROWS = 16 };

typedef struct {
  rt_tree_spec spec;
  rt_tree tree;
  char *leaves;
  int64_t capacity; /* Of `leaves`, in cells. */
  int64_t request[RT_REQUEST_NUMBERS];
  int64_t at; /* The global index of the box's next leaf. */
  char *top;  /* The first free row of the box's stack of nodes. */
} walk;

static int create_walk(rt_lowered *plan, const void *settings, void *state) {
  walk *self = state;
  self->spec = *(const rt_tree_spec *)settings;
  RT_TRY(rt_tree_create(plan->context, &self->spec, &self->tree));
  self->capacity = LEAF_ROWS * rd_max(self->tree.most_width, LEAF_ROWS);
  self->leaves = rt_allocate(plan->context, self->capacity, self->spec.element->size);
  return self->leaves ? RT_OK : RT_ERROR_NO_MEMORY;
}

static void destroy_walk(void *state) {
  rt_tree_destroy(&((walk *)state)->tree);
}

RT_API void rt_lowered_add_tree(rt_lowered *plan, int64_t input, int64_t dim, int64_t result,
                                int64_t element,
                                void (*absorb)(void *left, const void *right, int64_t count)) {
  const rt_description *description = &plan->description;
  rt_tree_spec spec = {.absorb = absorb,
                       .element = description->elements[element],
                       .input_layout = (int)input,
                       .input_dim = (int)dim,
                       .result_layout = (int)result,
                       .line_dim = -1,
                       .scratch_bytes = description->program.memory_limit > 0
                                            ? LIMITED_SCRATCH_BYTES
                                            : SCRATCH_BYTES};
  /* Room for the deepest tree over one result, however large its element. */
  spec.scratch_bytes = rd_max(spec.scratch_bytes, 1024 * spec.element->size);
  rt_lowered_add_state(plan, sizeof(walk), &spec, create_walk, destroy_walk);
}

static size_t row_bytes(const walk *self) {
  return (size_t)(self->tree.width * self->spec.element->size);
}

static void push_leaves(walk *self) {
  size_t row = row_bytes(self);
  for (int64_t leaf = 0; leaf < self->request[RT_LEAF_COUNT]; leaf++, self->top += row) {
    memcpy(self->top, self->leaves + leaf * row, row);
    self->at++;
    for (int64_t size = 1; rt_tree_has_sibling(self->tree.box.low, self->at, size); size *= 2) {
      self->spec.absorb(self->top - row, self->top, self->tree.width);
      self->top -= row;
    }
  }
}

/* Goes on to the next box that has leaves. False after the last. */
static bool advance(walk *self, bool in_batch, char *roots) {
  rt_tree *tree = &self->tree;
  for (; in_batch || rt_tree_next_batch(tree); in_batch = false) {
    while (rt_tree_next_box(tree)) {
      self->at = tree->box.low;
      self->top = tree->box.cells;
      if (self->at < tree->box.high)
        return true;
    }
    memcpy(roots + tree->batch.result * self->spec.element->size, tree->rows, row_bytes(self));
  }
  return false;
}

RT_API void rt_lowered_tree(rt_lowered *plan, const int64_t *numbers, void *const *tiles) {
  walk *self = plan->states[numbers[0]].data;
  rt_tree *tree = &self->tree;
  if (plan->status != RT_OK)
    return;
  bool started = self->request[RT_LEAF_COUNT] > 0;
  if (started)
    push_leaves(self);
  else
    rt_tree_start(tree);
  self->request[RT_LEAF_COUNT] = 0;
  if ((started && self->at < tree->box.high) || advance(self, started, tiles[0])) {
    self->request[RT_FIRST_LEAF] = self->at - tree->low;
    self->request[RT_LEAF_COUNT] = rd_min(tree->box.high - self->at, self->capacity / tree->width);
    self->request[RT_FIRST_RESULT] = tree->batch.result;
    self->request[RT_RESULT_COUNT] = tree->width;
  }
  plan->status = tree->status;
}

RT_API int64_t rt_lowered_tree_request(const rt_lowered *plan, int64_t state, int64_t number) {
  return ((const walk *)plan->states[state].data)->request[number];
}

RT_API void *rt_lowered_tree_leaves(const rt_lowered *plan, int64_t state) {
  return ((const walk *)plan->states[state].data)->leaves;
}
