/* Local search over the whole function. One node's new choice seldom pays by itself, so a move
 * lets its neighbours follow, cheapest first and uphill if need be, and then keeps the best
 * prefix of those steps. A budget that grows with the function keeps the time linear. */
#include "transforms/propagate/improve.h"

#include <stdlib.h>

#include "transforms/graph/candidates.h"
#include "transforms/prices/prices.h"
#include "transforms/prices/supply.h"

enum {
  BASE_BUDGET = 2000000, /* In layouts priced. */
  BUDGET_PER_NODE = 60,
  PER_ESTIMATE = 100, /* A change of layout that the planner has not priced before. */
  MAX_STEPS = 256,
  MAX_FOLLOWERS = 32,
  MAX_FRONTIER = 128
};

typedef struct {
  bool moves_parts; /* Besides adopting the neighbours' layouts. */
  int climbs;       /* How many steps may add traffic, since the best so far. */
  int repeats;      /* While it gains. */
  bool aligns;      /* Blocks of listed lengths come last, since few splits follow from them. */
} effort;

/* Quick rounds come first, so that a large function is improved throughout. */
static const effort rounds[] = {{false, 1, 1, false}, {true, 1, 1, false},  {false, 4, 1, false},
                                {true, 4, 1, false},  {true, 12, 4, false}, {false, 12, 2, true}};

typedef struct {
  rd_node *node;
  const rd_choice *choice;
  double change; /* In the function's price. */
} step;

typedef struct {
  double price, traffic;
} bill;

typedef struct {
  const rd_tensor *tensor;
  bill before;
} rebilling;

typedef struct {
  rd_graph *graph;
  bill *bills; /* For each tensor. */
  rd_supply supply;
  RD_VECTOR(step) history; /* With each node's earlier choice. */
  RD_VECTOR(rebilling) rebillings;
  RD_VECTOR(step) frontier;
  RD_VECTOR(const rd_choice *) candidates;
  int *moved_in, move; /* For each node: the last move that changed it. */
  effort effort;
  int64_t budget;
} search;

static bool is_free(const rd_node *node) {
  return rd_node_is_placed(node) && node->kind != RD_NODE_ARGUMENT &&
         node->kind != RD_NODE_RESULT && node->kind != RD_NODE_OPAQUE &&
         (!node->annotation || node->annotation->open);
}

static bill bill_of(search *state, const rd_tensor *tensor) {
  bill total = {0};
  if (!rd_node_is_placed(tensor->maker->node))
    return total;
  state->budget -= tensor->wants.count;
  size_t estimates = state->graph->changes.count;
  rd_find_supply(state->graph, tensor, rd_pin_tiling(tensor->maker), &state->supply);
  for (int l = 0; l < state->supply.legs.count; l++) {
    rd_leg leg = state->supply.legs.items[l];
    rd_traffic_price traffic = rd_change_traffic(state->graph, tensor, leg.from, leg.to);
    total.price += tensor->runs * (traffic.price + rd_tile_price(state->graph, tensor, leg.to));
    total.traffic += tensor->runs * traffic.price;
  }
  for (int m = 0; m < tensor->movers.count; m++) {
    const rd_pin *pin = tensor->movers.items[m];
    const rd_tiling *from = state->supply.served.items[rd_find_want(pin, rd_pin_tiling(pin))];
    double price = pin->node->runs * rd_shift_price(state->graph, pin, from);
    total.price += price;
    total.traffic += price;
    state->budget--;
  }
  state->budget -= (int64_t)(state->graph->changes.count - estimates) * PER_ESTIMATE;
  return total;
}

static void set_choice(rd_graph *graph, rd_node *node, const rd_choice *choice) {
  for (int s = 0; s < node->pins.count; s++) {
    const rd_pin *pin = node->pins.items[s];
    if (!pin->makes && choice->tilings[s] != node->choice->tilings[s]) {
      rd_count_reader(graph, pin, node->choice->tilings[s], -1);
      rd_count_reader(graph, pin, choice->tilings[s], 1);
    }
  }
  node->choice = choice;
}

/* Returns the change in price. */
static double take_step(search *state, rd_node *node, const rd_choice *choice) {
  rd_graph *graph = state->graph;
  const rd_choice *before = node->choice;
  double change = rd_choice_price(graph, node, choice) - rd_choice_price(graph, node, before);
  state->budget--;
  RD_PUSH(graph->arena, &state->history, (step){node, before, 0});
  set_choice(graph, node, choice);
  for (int s = 0; s < node->pins.count; s++) {
    const rd_tensor *tensor = node->pins.items[s]->tensor;
    if (choice->tilings[s] == before->tilings[s] && !node->pins.items[s]->as_made)
      continue;
    bill *entry = &state->bills[tensor->index];
    RD_PUSH(graph->arena, &state->rebillings, (rebilling){tensor, *entry});
    change -= entry->price;
    *entry = bill_of(state, tensor);
    change += entry->price;
  }
  return change;
}

typedef struct {
  int steps, rebillings;
} checkpoint;

static checkpoint now(const search *state) {
  return (checkpoint){state->history.count, state->rebillings.count};
}

static void go_back(search *state, checkpoint to) {
  while (state->history.count > to.steps) {
    step last = state->history.items[--state->history.count];
    set_choice(state->graph, last.node, last.choice);
  }
  while (state->rebillings.count > to.rebillings) {
    rebilling last = state->rebillings.items[--state->rebillings.count];
    state->bills[last.tensor->index] = last.before;
  }
}

static void consider(search *state, rd_node *node, const rd_choice *choice, step *best) {
  if (!choice || choice == node->choice || choice == best->choice)
    return;
  checkpoint start = now(state);
  double change = take_step(state, node, choice);
  go_back(state, start);
  if (!best->choice || change < best->change)
    *best = (step){node, choice, change};
}

/* Offers the pin's node a step that suits the tiling. */
static void invite(search *state, const rd_pin *pin, const rd_tiling *tiling) {
  rd_node *node = pin->node;
  if (!is_free(node) || state->moved_in[node->index] == state->move || rd_pin_tiling(pin) == tiling)
    return;
  step best = {0};
  const rd_choice *adopted = rd_choice_adopt(state->graph, node->choice, pin, tiling, false);
  consider(state, node, adopted, &best);
  if (state->effort.aligns)
    consider(state, node, rd_choice_align(state->graph, adopted, pin, tiling), &best);
  if (tiling->layout.partial_count || node->choice->pending)
    consider(state, node, rd_choice_adopt(state->graph, node->choice, pin, tiling, true), &best);
  if (!best.choice)
    return;
  for (int f = 0; f < state->frontier.count; f++)
    if (state->frontier.items[f].node == node) {
      state->frontier.items[f] = best;
      return;
    }
  if (state->frontier.count < MAX_FRONTIER)
    RD_PUSH(state->graph->arena, &state->frontier, best);
}

static void invite_neighbours(search *state, const rd_node *node, const rd_choice *before) {
  for (int s = 0; s < node->pins.count; s++) {
    const rd_tensor *tensor = node->pins.items[s]->tensor;
    const rd_tiling *tiling = node->choice->tilings[s];
    if (tensor->maker->node->remake_ops ||
        (tiling == before->tilings[s] && state->bills[tensor->index].traffic == 0))
      continue;
    invite(state, tensor->maker, tiling);
    for (int r = 0; r < tensor->readers.count && r < MAX_FOLLOWERS; r++)
      invite(state, tensor->readers.items[r], tiling);
  }
}

static step take_cheapest(search *state) {
  step *steps = state->frontier.items;
  int best = 0;
  for (int f = 1; f < state->frontier.count; f++)
    if (steps[f].change < steps[best].change)
      best = f;
  step cheapest = steps[best];
  steps[best] = steps[--state->frontier.count];
  return cheapest;
}

/* Keeps the move if it gains. */
static bool try_move(search *state, rd_node *node, const rd_choice *choice) {
  state->move++;
  state->history.count = state->rebillings.count = state->frontier.count = 0;
  RD_PUSH(state->graph->arena, &state->frontier, (step){node, choice, 0});
  checkpoint best = now(state);
  double total = 0, lowest = 0, noise = 1e-6;
  int climbs = 0;
  while (state->frontier.count && state->history.count < MAX_STEPS &&
         climbs <= state->effort.climbs && state->budget > 0) {
    step next = take_cheapest(state);
    const rd_choice *before = next.node->choice;
    double change = take_step(state, next.node, next.choice);
    state->moved_in[next.node->index] = state->move;
    total += change;
    noise += (change < 0 ? -change : change) * 1e-12;
    climbs += change > 0 && change * 16 > total - lowest;
    if (total < lowest - noise) {
      lowest = total;
      best = now(state);
      climbs = 0;
    }
    invite_neighbours(state, next.node, before);
  }
  go_back(state, best);
  return best.steps > 0;
}

static void propose(search *state, const rd_node *node, const rd_choice *choice) {
  for (int c = 0; c < state->candidates.count; c++)
    if (state->candidates.items[c] == choice)
      return;
  if (choice && choice != node->choice)
    RD_PUSH(state->graph->arena, &state->candidates, choice);
}

static void propose_adoption(search *state, const rd_pin *pin, const rd_tiling *tiling) {
  const rd_node *node = pin->node;
  const rd_choice *adopted = rd_choice_adopt(state->graph, node->choice, pin, tiling, false);
  propose(state, node, adopted);
  if (state->effort.aligns)
    propose(state, node, rd_choice_align(state->graph, adopted, pin, tiling));
  propose(state, node, rd_choice_adopt(state->graph, node->choice, pin, tiling, true));
}

static void propose_adoptions(search *state, const rd_node *node) {
  for (int s = 0; s < node->pins.count; s++) {
    const rd_pin *pin = node->pins.items[s];
    const rd_tensor *tensor = pin->tensor;
    if (tensor->maker->node->remake_ops)
      continue;
    propose_adoption(state, pin, rd_pin_tiling(tensor->maker));
    for (int w = 0; w < tensor->wants.count && w < MAX_FOLLOWERS; w++)
      propose_adoption(state, pin, tensor->wants.items[w].tiling);
  }
}

static void propose_part(search *state, rd_node *node, const rd_choice *base, redist_part part) {
  for (int l = -1; l < node->loops.count; l++) {
    propose(state, node, rd_choice_move(state->graph, node, base, part, l, false));
    propose(state, node, rd_choice_move(state->graph, node, base, part, l, true));
  }
}

static void propose_moves(search *state, rd_node *node) {
  const redist_layout *work = &node->choice->work->layout;
  for (int a = 0; a < work->mesh->axis_count; a++)
    if (work->mesh->axes[a].size != 1)
      propose_part(state, node, node->choice, (redist_part){.axis = a});
  for (int l = 0; l < work->dim_count; l++)
    for (int p = 0; p < work->dims[l].part_count; p++)
      if (work->dims[l].parts[p].size)
        propose_part(state, node, node->choice, work->dims[l].parts[p]);
}

typedef struct {
  rd_node *node;
  double stake;
} seed;

/* About the most that a move from this node can gain. */
static double stake_of(const search *state, const rd_node *node) {
  double stake = rd_choice_is_dear(state->graph, node, node->choice)
                     ? rd_choice_price(state->graph, node, node->choice)
                     : 0;
  for (int s = 0; s < node->pins.count; s++)
    stake += state->bills[node->pins.items[s]->tensor->index].traffic;
  return stake;
}

static int by_stake(const void *left, const void *right) {
  const seed *a = left, *b = right;
  if (a->stake != b->stake)
    return a->stake > b->stake ? -1 : 1;
  return a->node->index - b->node->index;
}

static bool improve_node(search *state, rd_node *node) {
  bool gained = false;
  state->candidates.count = 0;
  propose_adoptions(state, node);
  if (state->effort.moves_parts)
    propose_moves(state, node);
  for (int c = 0; c < state->candidates.count && state->budget > 0; c++)
    if (state->candidates.items[c] != node->choice)
      gained |= try_move(state, node, state->candidates.items[c]);
  return gained;
}

static bool run_round(search *state) {
  rd_graph *graph = state->graph;
  seed *seeds = RD_NEW(graph->arena, seed, graph->nodes.count + 1);
  size_t count = 0;
  for (int n = 0; n < graph->nodes.count; n++)
    if (is_free(graph->nodes.items[n]))
      seeds[count++] = (seed){graph->nodes.items[n], stake_of(state, graph->nodes.items[n])};
  qsort(seeds, count, sizeof *seeds, by_stake);
  bool gained = false;
  for (size_t s = 0; s < count && state->budget > 0; s++)
    if (stake_of(state, seeds[s].node) > 0)
      gained |= improve_node(state, seeds[s].node);
  return gained;
}

void rd_improve(rd_graph *graph) {
  rd_count_readers(graph);
  bool any_free = false;
  for (int n = 0; n < graph->nodes.count; n++)
    any_free |= is_free(graph->nodes.items[n]);
  if (!any_free)
    return;
  search state = {.graph = graph,
                  .bills = RD_NEW(graph->arena, bill, graph->tensors.count),
                  .moved_in = RD_NEW(graph->arena, int, graph->nodes.count)};
  rd_set_baseline(graph);
  for (int t = 0; t < graph->tensors.count; t++)
    state.bills[t] = bill_of(&state, graph->tensors.items[t]);
  state.budget = BASE_BUDGET + (int64_t)BUDGET_PER_NODE * graph->nodes.count;
  for (size_t r = 0; r < RD_COUNT(rounds); r++) {
    state.effort = rounds[r];
    while (state.effort.repeats > 0 && run_round(&state))
      state.effort.repeats--;
  }
}
