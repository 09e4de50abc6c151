/* The cheapest sequence of the paper's collectives, by A* search. Costs are counted in units of
 * the array's size over the number of devices. */
#include "layout/compare.h"
#include "plan/paper/states.h"
#include "plan/stacks.h"
#include "plan/step.h"
#include "support/checked.h"
#include "support/error.h"
#include "support/map.h"

/* These keep a search under a second and 256 MiB. */
enum { MAX_EDGES = 800000, MAX_NODES = 300000 };

typedef struct node {
  rd_state state;
  rd_move move; /* From `before`. */
  const struct node *before;
  int64_t cost, estimate; /* Up to here, and up to the goal at the least. */
  int length;
  bool superseded;
} node;

typedef struct {
  redist_arena *arena;
  rd_graph graph;
  int64_t devices, least_tile, goal_tile, largest_tile;
  int64_t to_beat;
  int64_t edges, nodes;
  rd_map best;            /* From a state to its cheapest node. */
  RD_VECTOR(node *) heap; /* The open nodes. */
} search;

/* Among equals the one that is further along goes first, and then the shorter. */
static bool precedes(const node *a, const node *b) {
  if (a->estimate != b->estimate)
    return a->estimate < b->estimate;
  return a->cost != b->cost ? a->cost > b->cost : a->length < b->length;
}

static void open_node(search *state, node *opened) {
  RD_PUSH(state->arena, &state->heap, opened);
  node **heap = state->heap.items;
  int at = state->heap.count - 1;
  for (; at > 0 && precedes(opened, heap[(at - 1) / 2]); at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = opened;
}

static node *take_node(search *state) {
  node **heap = state->heap.items, *first = heap[0], *last = heap[--state->heap.count];
  int at = 0;
  for (int child = 1; child < state->heap.count; at = child, child = 2 * at + 1) {
    child += child + 1 < state->heap.count && precedes(heap[child + 1], heap[child]);
    if (!precedes(heap[child], last))
      break;
    heap[at] = heap[child];
  }
  heap[at] = last;
  return first;
}

static int64_t tile_of(const search *state, const rd_state *type) {
  int64_t blocks = 1;
  for (int i = 0; i < type->count; i++)
    blocks *= rd_label_size(&state->graph, type->labels[i]);
  return state->devices / blocks;
}

/* Each dimension with too many blocks needs a step of its own. So does each with a wrong axis,
 * unless one permute serves them all. The last step gives a tile no smaller than the goal's. */
static int64_t least_remaining(const search *state, const rd_state *type) {
  const rd_graph *graph = &state->graph;
  int64_t oversplit = 0, wrong = 0;
  for (int i = 0; i < type->count; i++) {
    int dim = type->dims[i];
    if ((i > 0 && type->dims[i - 1] == dim) || rd_state_leads_to_goal(graph, type, dim))
      continue;
    wrong++;
    oversplit += rd_state_blocks(graph, &graph->goal, dim) % rd_state_blocks(graph, type, dim) != 0;
  }
  return wrong == 0 ? 0 : (rd_min(wrong, oversplit + 1) - 1) * state->least_tile + state->goal_tile;
}

static void reach(search *state, const node *before, int from, int to, const rd_state *type) {
  state->edges++;
  rd_move move = {from, to, {0}};
  int64_t tile = tile_of(state, type);
  int64_t cost = before ? before->cost + (rd_move_kind(move) == REDIST_DYNSLICE ? 0 : tile) : 0;
  if (tile > state->largest_tile)
    return;
  node *known = rd_map_get_bytes(&state->best, type, sizeof *type);
  if (known && known->cost <= cost)
    return;
  int64_t estimate = cost + least_remaining(state, type);
  if (estimate >= state->to_beat)
    return;
  if (known)
    known->superseded = true;
  node *reached = RD_NEW(state->arena, node, 1);
  *reached = (node){*type, move, before, cost, estimate, before ? before->length + 1 : 0, false};
  state->nodes++;
  rd_map_put_bytes(&state->best, type, sizeof *type, reached);
  open_node(state, reached);
}

static bool has_room(const search *state, const rd_state *type, int dim, int64_t factor) {
  int64_t blocks = rd_state_blocks(&state->graph, type, dim) * factor;
  return state->graph.from->dims[dim].extent % blocks == 0;
}

/* How many more times a label may be used. */
static int spare_uses(const rd_graph *graph, const rd_state *type, uint8_t label) {
  uint32_t pool = rd_state_pool(graph, type);
  int spare = label < RD_WILDCARD && !(pool >> label & 1);
  for (int atom = 0; label >= RD_WILDCARD && atom < graph->atoms.count; atom++)
    spare += (pool >> atom & 1) && rd_wildcard_for(graph, atom) == label;
  for (int i = 0; i < type->count; i++)
    spare -= type->labels[i] == label;
  return spare;
}

static void add_slices(search *state, const node *at, uint8_t label) {
  if (spare_uses(&state->graph, &at->state, label) <= 0)
    return;
  for (int dim = 0; dim < state->graph.from->dim_count; dim++)
    if (has_room(state, &at->state, dim, rd_label_size(&state->graph, label))) {
      rd_state next = at->state;
      rd_state_push(&next, dim, label);
      reach(state, at, RD_MESH, dim, &next);
    }
}

/* The allgathers and alltoalls that take a dimension's labels from `first` on. */
static void add_moves(search *state, const node *at, int first) {
  int from = at->state.dims[first], count = rd_state_start(&at->state, from + 1) - first;
  int64_t factor = 1;
  for (int i = first; i < first + count; i++)
    factor *= rd_label_size(&state->graph, at->state.labels[i]);
  for (int to = RD_MESH; to < state->graph.from->dim_count; to++)
    if (to == RD_MESH || (to != from && has_room(state, &at->state, to, factor))) {
      rd_state next = at->state;
      rd_state_move(&next, from, to, count);
      reach(state, at, from, to, &next);
    }
}

static bool out_of_budget(const search *state) {
  return state->edges > MAX_EDGES || state->nodes > MAX_NODES;
}

/* A permute frees every name, and may put each dimension's primes in any order. */
static void add_permutes(search *state, const node *at, rd_state *next, int first) {
  if (first == next->count) {
    reach(state, at, RD_MESH, RD_MESH, next);
    return;
  }
  int count = rd_state_start(next, next->dims[first] + 1) - first;
  int32_t labels[RD_MAX_DIGITS];
  for (int i = 0; i < count; i++) {
    int32_t label = rd_wildcard_for(&state->graph, at->state.labels[first + i]);
    int k = i;
    for (; k > 0 && labels[k - 1] > label; k--)
      labels[k] = labels[k - 1];
    labels[k] = label;
  }
  do {
    for (int i = 0; i < count; i++)
      next->labels[first + i] = (uint8_t)labels[i];
    add_permutes(state, at, next, first + count);
  } while (!out_of_budget(state) && rd_next_order(labels, count));
}

static void expand(search *state, const node *at) {
  for (int atom = 0; atom < state->graph.atoms.count; atom++) {
    add_slices(state, at, atom);
    if (rd_wildcard_for(&state->graph, atom) == RD_WILDCARD + atom)
      add_slices(state, at, RD_WILDCARD + atom);
  }
  for (int first = 0; first < at->state.count; first++)
    add_moves(state, at, first);
  rd_state permuted = at->state;
  permuted.permuted = true;
  if (!at->before || rd_move_kind(at->move) != REDIST_ALLPERMUTE)
    add_permutes(state, at, &permuted, 0);
}

/* NULL unless there is a path that costs less than state->to_beat. */
static const node *find_path(search *state) {
  state->best = (rd_map){.arena = state->arena};
  state->heap.count = 0;
  reach(state, NULL, RD_MESH, RD_MESH, &state->graph.start);
  while (state->heap.count > 0 && !out_of_budget(state)) {
    const node *at = take_node(state);
    if (at->estimate == at->cost && at->state.count == state->graph.goal.count)
      return at;
    if (!at->superseded)
      expand(state, at);
  }
  return NULL;
}

static redist_sequence sequence_of(redist_arena *arena, const rd_graph *graph, const node *at) {
  rd_chain chain = {RD_NEW(arena, rd_typed_move, at->length), at->length, at->length};
  for (rd_state named = graph->goal; at->before; at = at->before) {
    chain.items[at->length - 1] = (rd_typed_move){at->move, rd_state_type(arena, graph, &named)};
    named = rd_state_named(graph, at->before->state, at->move, named);
  }
  return rd_chain_sequence(arena, graph->from, &chain);
}

static int64_t block_total(const redist_layout *type) {
  int64_t blocks = 1;
  for (int dim = 0; dim < type->dim_count; dim++)
    blocks *= redist_block_count(type, dim);
  return blocks;
}

static search search_for(redist_arena *arena, const redist_layout *from, const redist_layout *to) {
  int64_t devices = redist_mesh_size(from->mesh), most_blocks = 1;
  for (int dim = 0; dim < from->dim_count; dim++)
    most_blocks = rd_gcd(most_blocks * rd_gcd(from->dims[dim].extent, devices), devices);
  return (search){.arena = arena,
                  .devices = devices,
                  .least_tile = devices / most_blocks,
                  .goal_tile = devices / block_total(to),
                  .largest_tile = devices / rd_min(block_total(from), block_total(to))};
}

/* Replaces *sequence by the cheapest, and says whether the search was complete. */
static bool improve(search *state, const redist_layout *from, const redist_layout *to,
                    redist_sequence *sequence) {
  rd_digits whole;
  if (!rd_common_atoms(from, to, &whole))
    return false;
  rd_digits primes = whole;
  rd_digits_cut_to_primes(&primes);
  do {
    state->graph = rd_graph_of(from, to, &primes);
    const node *goal = find_path(state);
    if (goal) {
      *sequence = sequence_of(state->arena, &state->graph, goal);
      state->to_beat = goal->cost;
    }
  } while (!out_of_budget(state) && rd_digits_next_factoring(&primes, &whole));
  return !out_of_budget(state) && !rd_divides_mixed_axis(from) && !rd_divides_mixed_axis(to);
}

static redist_status redistribute(redist_arena *arena, const redist_layout *from,
                                  const redist_layout *to, redist_sequence *sequence,
                                  bool *complete, redist_error *error) {
  RD_TRY(rd_type_check(from, error));
  RD_TRY(rd_type_check(to, error));
  RD_TRY(rd_check_ends(from, to, error));
  if (!rd_mesh_equal(from->mesh, to->mesh))
    return rd_fail(error, REDIST_UNSUPPORTED, "the paper's collectives stay on one mesh");
  from = rd_layout_simplify(arena, from);
  to = rd_layout_simplify(arena, to);
  search state = search_for(arena, from, to);
  const redist_step *steps;
  *sequence = rd_normal_form_between(arena, from, to);
  RD_TRY(redist_interpret(arena, from, *sequence, &steps, error));
  for (int i = 0; i < sequence->count; i++)
    state.to_beat +=
        steps[i].kind == REDIST_STEP_SLICE ? 0 : state.devices / block_total(steps[i].layout);
  bool finished = improve(&state, from, to, sequence);
  if (complete)
    *complete = finished;
  return REDIST_OK;
}

redist_status redist_redistribute(redist_arena *arena, const redist_layout *from,
                                  const redist_layout *to, redist_sequence *sequence,
                                  bool *complete, redist_error *error) {
  RD_RETURN_GUARDED(arena, error, redistribute(arena, from, to, sequence, complete, error));
}
