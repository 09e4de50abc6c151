/* What choices cost. */
#include "transforms/prices/prices.h"

#include <math.h>

#include "plan/model.h"
#include "plan/options.h"

static const double unit_bytes = 8, refused = 1e15, unwanted = 1e11;
static const double per_change = 4; /* So that one step beats two that move as much. */
static const double per_copied_element = 1.0 / 256, per_stored_element = 1.0 / 2048;
static const double shift_rounds = 3; /* The ranks agree on the offsets before cells move. */
/* A routed op counts its items before it sends them, and a sort finds its cuts by samples. */
static const double routing_rounds = 3, per_routed_item = 6, tag_bytes = 4, samples_per_member = 64;
static const double most_dealt = 1e9; /* Keeps the sizes of a stand-in change in range. */
static const double per_excess_element = 0.5;
/* A shared halo brings corners that nobody reads, which is worth it while they are few. */
static const double corner_allowance = 1.04, few_corner_cells = 64;
/* Less time than this is lost in the noise of a run, so saving it in work or in latency only breaks
 * ties, and the bytes decide. Adding such work counts for more, since a whole region that repeats
 * its work adds it many times. */
static const double slight_time = 32768, slight_time_share = 1.0 / 256, added_work_share = 0.25;

static double beyond(double amount, double allowance) {
  return amount > allowance ? amount - allowance : 0;
}

static double discounted(double time) {
  return time * slight_time_share + beyond(time, slight_time);
}

rd_traffic_price rd_price_of_estimate(const rd_graph *graph, rd_estimate estimate) {
  if (!estimate.possible)
    return (rd_traffic_price){refused, refused};
  double per_second =
      rd_options_or_defaults(graph->options->planner).profile.copy_bytes_per_second / unit_bytes;
  double price = per_change + discounted(estimate.starting_seconds * per_second) +
                 estimate.moving_seconds * per_second;
  return (rd_traffic_price){(double)estimate.cost, estimate.cost ? fmin(price, refused / 2) : 0};
}

static rd_traffic_price planned_traffic(rd_graph *graph, int64_t element_bytes,
                                        const rd_tiling *from, const rd_tiling *to) {
  return rd_price_of_estimate(graph, rd_estimate_change(graph->arena, &from->layout, &to->layout,
                                                        element_bytes, graph->options->planner));
}

static const rd_tiling *without_partial(rd_store *store, const rd_tiling *tiling, int index) {
  rd_draft draft = rd_draft_of(tiling);
  draft.partial_count--;
  for (int p = index; p < draft.partial_count; p++)
    draft.partials[p] = draft.partials[p + 1];
  return rd_tiling_of_draft(store, &draft);
}

/* The pending reduction to create last: of mixed ones, only the first applied can be. */
static int missing_partial(const rd_tiling *from, const rd_tiling *to) {
  const redist_partial *partials = to->layout.partials;
  int missing = -1;
  bool mixed = false;
  for (int p = to->layout.partial_count - 1; p >= 0; p--) {
    if (from->layout.mesh != to->layout.mesh || !rd_tiling_has_partial(from, partials[p]))
      missing = p;
    mixed |= partials[p].reduction != partials[0].reduction;
  }
  return missing > 0 && mixed ? 0 : missing;
}

const rd_tiling *rd_waypoint(rd_graph *graph, const rd_tiling *from, const rd_tiling *to) {
  if (to->layout.partial_count == 0)
    return NULL;
  int missing = missing_partial(from, to);
  if (missing < 0 && planned_traffic(graph, 1, from, to).price < refused)
    return NULL;
  return without_partial(&graph->store, to, missing < 0 ? 0 : missing);
}

rd_traffic_price rd_change_traffic(rd_graph *graph, const rd_tensor *tensor, const rd_tiling *from,
                                   const rd_tiling *to) {
  if (from == to)
    return (rd_traffic_price){0};
  const uintptr_t key[] = {(uintptr_t)from, (uintptr_t)to, (uintptr_t)tensor->element->size};
  const rd_traffic_price *known = rd_map_get_bytes(&graph->changes, key, sizeof key);
  if (known)
    return *known;
  const rd_tiling *waypoint = rd_waypoint(graph, from, to);
  rd_traffic_price traffic = waypoint ? rd_change_traffic(graph, tensor, from, waypoint)
                                      : planned_traffic(graph, tensor->element->size, from, to);
  rd_map_put_bytes(&graph->changes, key, sizeof key,
                   RD_COPY(graph->arena, rd_traffic_price, &traffic, 1));
  return traffic;
}

double rd_shift_price(rd_graph *graph, const rd_pin *source, const rd_tiling *from) {
  const rd_tiling *to = rd_pin_tiling(rd_made_after(source));
  rd_profile profile = rd_options_or_defaults(graph->options->planner).profile;
  rd_mark mark = rd_arena_mark(graph->arena);
  rd_change change =
      rd_shift_change(graph->arena, &from->layout, &to->layout, source->node->groups);
  rd_times times =
      rd_step_times(&profile, REDIST_STEP_EXCHANGE, &change, source->tensor->element->size);
  rd_arena_release(graph->arena, mark);
  rd_estimate estimate = {true, change.traffic.received, shift_rounds * times.starting,
                          times.moving};
  return rd_price_of_estimate(graph, estimate).price;
}

/* Of a change in which each of the group's ranks deals so many cells to all. */
static double dealing_price(rd_graph *graph, const rd_tensor *like, const rd_cut *group,
                            double cells) {
  rd_store *store = &graph->store;
  int64_t members = (int64_t)group->blocks;
  int64_t extents[] = {members * (int64_t)fmin(ceil(cells / group->blocks), most_dealt), members};
  const rd_tiling *ends[2];
  for (int d = 0; d < 2; d++) {
    rd_draft draft = rd_draft_of(rd_tiling_whole(store, group->mesh, 2, extents));
    draft.cuts[d] =
        rd_cut_blocks(store, group->mesh, extents[d], group->dim.parts, group->dim.part_count);
    ends[d] = rd_tiling_of_draft(store, &draft);
  }
  return rd_change_traffic(graph, like, ends[0], ends[1]).price;
}

double rd_routing_price(rd_graph *graph, const rd_tensor *table, const rd_cut *group, double items,
                        double cells) {
  double size = (double)table->element->size;
  return dealing_price(graph, table, group, cells + items * tag_bytes / size) +
         routing_rounds * dealing_price(graph, table, group, 1) + items * per_routed_item +
         2 * cells * size / unit_bytes;
}

static double own_routing_price(rd_graph *graph, const rd_node *node, const rd_choice *choice) {
  const rd_tensor *table = node->pins.items[0]->tensor;
  double cells = choice->work->tile;
  if (node->routing != RD_ROUTED_SORT)
    return rd_routing_price(graph, table, choice->group,
                            choice->tilings[node->pins.count - 2]->tile, cells);
  double samples = cells / choice->group->tile * choice->group->blocks * samples_per_member;
  return rd_routing_price(graph, table, choice->group, samples, samples) +
         dealing_price(graph, table, choice->group, cells * node->pins.count / 2);
}

/* Local work costs partly by the element and partly by the byte. */
static double weight(const rd_tensor *tensor) {
  return ((double)tensor->element->size + 4) / 8;
}

static double excess(const rd_graph *graph, const rd_tensor *tensor, const rd_tiling *tiling) {
  return beyond(tiling->tile, graph->ample_bytes / (double)tensor->element->size);
}

static double storage(const rd_graph *graph, const rd_tensor *tensor, const rd_tiling *tiling) {
  return weight(tensor) *
         (tiling->tile * per_stored_element + excess(graph, tensor, tiling) * per_excess_element);
}

double rd_tile_price(const rd_graph *graph, const rd_tensor *tensor, const rd_tiling *tiling) {
  return tiling->tile * per_copied_element + storage(graph, tensor, tiling);
}

bool rd_one_change_is_better(rd_graph *graph, const rd_tensor *tensor, const rd_tiling *from,
                             const rd_tiling *a, const rd_tiling *b, const rd_tiling *both) {
  double apart = rd_change_traffic(graph, tensor, from, a).price +
                 rd_change_traffic(graph, tensor, from, b).price;
  double saved_copy = (a->tile + b->tile - both->tile) * per_copied_element;
  return rd_change_traffic(graph, tensor, from, both).price <=
         apart * corner_allowance + few_corner_cells + saved_copy;
}

static double folded_blocks(const rd_node *node, const rd_choice *choice) {
  double blocks = 1;
  for (int l = 0; l < node->loops.count; l++)
    if (node->loops.items[l].reduces)
      blocks *= choice->work->cuts[l]->blocks;
  return blocks;
}

static double work(const rd_node *node, const rd_choice *choice) {
  double amount = node->effort;
  for (int l = 0; l < node->loops.count; l++)
    if (!node->loops.items[l].idle)
      amount *= choice->work->cuts[l]->tile;
  return choice->fold == RD_FOLD_RELAYED ? amount * folded_blocks(node, choice) : amount;
}

/* How many all-reduces of each result the node's own communication amounts to. */
static double fold_rounds(const rd_node *node, const rd_choice *choice) {
  if (choice->folded.count == 0 || choice->fold == RD_FOLD_PENDING)
    return 0;
  if (choice->fold == RD_FOLD_TREE)
    return 1;
  return folded_blocks(node, choice) / (choice->fold == RD_FOLD_RELAYED ? 1 : 2);
}

static double all_reduce_price(rd_graph *graph, const rd_choice *choice, const rd_pin *result) {
  const rd_tiling *made = choice->tilings[result->index];
  rd_draft shares = rd_draft_of(made);
  for (int p = 0; p < choice->folded.count; p++)
    shares.partials[shares.partial_count++] = (redist_partial){choice->folded.items[p], REDIST_SUM};
  return rd_change_traffic(graph, result->tensor, rd_tiling_of_draft(&graph->store, &shares), made)
      .price;
}

double rd_choice_price(rd_graph *graph, const rd_node *node, const rd_choice *choice) {
  double amount = work(node, choice), rounds = fold_rounds(node, choice);
  double price = discounted(amount) + beyond(amount, node->first_work) * added_work_share;
  for (int s = 0; s < node->pins.count; s++) {
    const rd_pin *pin = node->pins.items[s];
    if (pin->makes)
      price += storage(graph, pin->tensor, choice->tilings[s]) +
               (rounds > 0 ? rounds * all_reduce_price(graph, choice, pin) : 0);
  }
  if (choice->group)
    price += own_routing_price(graph, node, choice);
  else if (node->routing && graph->options->routes == RD_ROUTES_ALWAYS)
    price += unwanted;
  if (node->transposes)
    price += weight(node->pins.items[0]->tensor) * choice->work->tile;
  /* At equal traffic, resolve early: that rounds as the program was written. */
  if (choice->pending && node->kind == RD_NODE_GENERIC)
    price += 1.0 / 16;
  return price * node->runs;
}

bool rd_choice_is_dear(const rd_graph *graph, const rd_node *node, const rd_choice *choice) {
  for (int s = 0; s < node->pins.count; s++)
    if (excess(graph, node->pins.items[s]->tensor, choice->tilings[s]) > 0)
      return true;
  return work(node, choice) > slight_time || fold_rounds(node, choice) > 0 || choice->group;
}

/* Small tiles, and those up to the largest of the first choices, cost no memory that matters. */
static double ample_bytes(const rd_graph *graph) {
  double largest = RD_SLIGHT_BYTES;
  for (int t = 0; t < graph->tensors.count; t++) {
    const rd_tensor *tensor = graph->tensors.items[t];
    if (!rd_node_is_placed(tensor->maker->node))
      continue;
    double bytes = (double)tensor->element->size * rd_pin_tiling(tensor->maker)->tile;
    largest = bytes > largest ? bytes : largest;
    for (int w = 0; w < tensor->wants.count; w++) {
      bytes = (double)tensor->element->size * tensor->wants.items[w].tiling->tile;
      largest = bytes > largest && !tensor->wants.items[w].as_made ? bytes : largest;
    }
  }
  double limit = (double)rd_options_or_defaults(graph->options->planner).memory_limit / 2;
  return limit >= 0 && limit < largest ? limit : largest;
}

void rd_set_baseline(rd_graph *graph) {
  graph->ample_bytes = ample_bytes(graph);
  for (int n = 0; n < graph->nodes.count; n++) {
    rd_node *node = graph->nodes.items[n];
    if (rd_node_is_placed(node))
      node->first_work = work(node, node->choice);
  }
}
