/* Types in prime atoms and wildcards. */
#include "plan/paper/states.h"

#include <string.h>

#include "plan/stacks.h"

static rd_state state_of(const redist_layout *type, const rd_digits *atoms) {
  rd_state state = {0};
  for (int dim = 0; dim < type->dim_count; dim++) {
    rd_stack stack = rd_stack_of_dim(atoms, type, dim);
    for (int i = 0; i < stack.depth; i++)
      rd_state_push(&state, dim, stack.items[i]);
  }
  return state;
}

static uint32_t named_atoms(const rd_state *state) {
  uint32_t mask = 0;
  for (int i = 0; i < state->count; i++)
    if (state->labels[i] < RD_WILDCARD)
      mask |= 1U << state->labels[i];
  return mask;
}

rd_graph rd_graph_of(const redist_layout *from, const redist_layout *to, const rd_digits *atoms) {
  rd_graph graph = {from, *atoms, state_of(from, atoms), state_of(to, atoms), 0};
  graph.free_atoms = ~named_atoms(&graph.start);
  return graph;
}

int32_t rd_label_size(const rd_graph *graph, uint8_t label) {
  return graph->atoms.items[label % RD_WILDCARD].size;
}

uint8_t rd_wildcard_for(const rd_graph *graph, uint8_t label) {
  uint8_t first = 0;
  while (graph->atoms.items[first].size != rd_label_size(graph, label))
    first++;
  return RD_WILDCARD + first;
}

uint32_t rd_state_pool(const rd_graph *graph, const rd_state *state) {
  return state->permuted ? UINT32_MAX : graph->free_atoms;
}

int rd_state_start(const rd_state *state, int dim) {
  int at = 0;
  while (at < state->count && state->dims[at] < dim)
    at++;
  return at;
}

int64_t rd_state_blocks(const rd_graph *graph, const rd_state *state, int dim) {
  int64_t blocks = 1;
  for (int i = 0; i < state->count; i++)
    if (state->dims[i] == dim)
      blocks *= rd_label_size(graph, state->labels[i]);
  return blocks;
}

static bool may_be(const rd_graph *graph, const rd_state *state, uint8_t label, uint8_t atom) {
  return label == atom || (label >= RD_WILDCARD && (rd_state_pool(graph, state) >> atom & 1) &&
                           rd_label_size(graph, label) == rd_label_size(graph, atom));
}

bool rd_state_leads_to_goal(const rd_graph *graph, const rd_state *state, int dim) {
  const rd_state *goal = &graph->goal;
  for (int i = rd_state_start(state, dim), k = rd_state_start(goal, dim);
       i < state->count && state->dims[i] == dim; i++, k++)
    if (k == goal->count || goal->dims[k] != dim ||
        !may_be(graph, state, state->labels[i], goal->labels[k]))
      return false;
  return true;
}

void rd_state_push(rd_state *state, int dim, uint8_t label) {
  int at = state->count++;
  for (; at > 0 && state->dims[at - 1] > dim; at--) {
    state->dims[at] = state->dims[at - 1];
    state->labels[at] = state->labels[at - 1];
  }
  state->dims[at] = (uint8_t)dim;
  state->labels[at] = label;
}

void rd_state_move(rd_state *state, int from, int to, int count) {
  int end = rd_state_start(state, from + 1);
  rd_state moved = {.permuted = state->permuted};
  for (int i = 0; i < state->count; i++)
    if (i < end - count || i >= end)
      rd_state_push(&moved, state->dims[i], state->labels[i]);
  for (int i = end - count; i < end && to != RD_MESH; i++)
    rd_state_push(&moved, to, state->labels[i]);
  *state = moved;
}

static int depth_of(const rd_state *state, int dim) {
  return rd_state_start(state, dim + 1) - rd_state_start(state, dim);
}

rd_state rd_state_named(const rd_graph *graph, rd_state state, rd_move move, rd_state next) {
  redist_collective_kind kind = rd_move_kind(move);
  if (kind == REDIST_ALLTOALL)
    rd_state_move(&next, move.to, move.from, depth_of(&next, move.to) - depth_of(&state, move.to));
  for (int dim = 0; kind != REDIST_ALLPERMUTE && dim < graph->from->dim_count; dim++) {
    int before = depth_of(&state, dim), after = depth_of(&next, dim);
    memcpy(&state.labels[rd_state_start(&state, dim)], &next.labels[rd_state_start(&next, dim)],
           (size_t)(before < after ? before : after));
  }
  for (int i = 0; i < state.count; i++)
    for (uint8_t atom = 0; state.labels[i] >= RD_WILDCARD; atom++)
      if (!(named_atoms(&state) >> atom & 1) && may_be(graph, &state, state.labels[i], atom))
        state.labels[i] = atom;
  return state;
}

const redist_layout *rd_state_type(redist_arena *arena, const rd_graph *graph,
                                   const rd_state *named) {
  const redist_layout *type = graph->from;
  for (int dim = 0; dim < type->dim_count; dim++) {
    rd_digits digits = {0};
    for (int i = rd_state_start(named, dim); i < rd_state_start(named, dim + 1); i++)
      rd_digits_push(&digits, graph->atoms.items[named->labels[i]]);
    type = rd_type_with(arena, type, dim, &digits);
  }
  return type;
}
