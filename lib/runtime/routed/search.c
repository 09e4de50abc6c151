/* Every rank gets the few cells that a search reads while its interval spans several blocks. From
 * there, the query goes to the one rank that can finish it. So each query meets the same cells as
 * on one rank, even if the table is not sorted. */
#include "runtime/routed/search.h"

#include "runtime/routed/cells.h"
#include "runtime/routed/owners.h"
#include "runtime/routed/room.h"
#include "runtime/routed/rounds.h"

typedef struct {
  const rt_tile *table, *queries;
  int64_t cell_size, query_size, answer_size;
  rt_cellwise *compare;
} rt_search_settings;

/* An interval that the search may come to. A leaf lies in one block, and a fork in several. */
typedef struct {
  int64_t low, high;
  int64_t owner;       /* Of a leaf; -1 for a fork. */
  int64_t fork;        /* Forks are numbered in the order of their middles. */
  int64_t branches[2]; /* By goes_left. */
} rt_search_node;

typedef struct {
  rt_search_settings settings;
  rt_rounds rounds;
  rt_owners owners;
  rt_errand_room room;
  int64_t node_count, fork_count;
  rt_search_node *nodes;
  int64_t *middles;        /* The cell of this rank's tile for each fork that it owns. */
  rt_parcel *forks[2];     /* What it shows each member, and what it is shown. */
  char *own_cells, *cells; /* In the middles of its own forks, and of all. */
  char *asked, *probed;    /* A piece of queries, and of the cells to compare them with. */
} rt_search;

_Static_assert(sizeof(rt_search_node) + sizeof(int64_t) <= RT_NODE_BYTES,
               "the compiler counts on this");

static int64_t rt_middle_of(int64_t low, int64_t high) {
  return low + (high - low) / 2;
}

/* Gives the node's number. Until the tables are there, it only counts. */
static int64_t rt_add_search_node(rt_search *search, int64_t low, int64_t high) {
  rt_search_node node = {low, high, rt_owner_of(&search->owners, low), 0, {0, 0}};
  int64_t number = search->node_count++, middle = rt_middle_of(low, high);
  if (high > search->owners.starts[node.owner + 1]) {
    node.owner = -1;
    node.branches[true] = rt_add_search_node(search, low, middle);
    node.fork = search->fork_count++;
    int64_t owner = rt_owner_of(&search->owners, middle);
    if (search->nodes) {
      rt_parcel *shown = &search->forks[RT_AWAY][owner];
      if (owner == search->rounds.post.own)
        search->middles[shown->count] = middle - search->owners.starts[owner];
      shown->first = node.fork - shown->count++;
    }
    node.branches[false] = rt_add_search_node(search, middle, high);
  }
  if (search->nodes)
    search->nodes[number] = node;
  return number;
}

static int rt_grow_search_tree(rt_context *context, rt_search *search) {
  const rt_search_settings *settings = &search->settings;
  const rt_post *post = &search->rounds.post;
  int64_t extent = settings->table->layout->dims->extent;
  rt_add_search_node(search, 0, extent);
  search->nodes = rt_allocate(context, search->node_count, sizeof *search->nodes);
  search->middles = rt_allocate(context, search->fork_count, sizeof *search->middles);
  search->forks[RT_HOME] = rt_allocate(context, post->size, sizeof(rt_parcel));
  search->forks[RT_AWAY] = rt_allocate(context, post->size, sizeof(rt_parcel));
  search->own_cells = rt_allocate(context, search->fork_count, settings->cell_size);
  search->cells = rt_allocate(context, search->fork_count, settings->cell_size);
  if (!search->nodes || !search->middles || !search->forks[RT_HOME] || !search->forks[RT_AWAY] ||
      !search->own_cells || !search->cells)
    return RT_ERROR_NO_MEMORY;
  search->node_count = search->fork_count = 0;
  rt_add_search_node(search, 0, extent);
  for (int member = 0; member < post->size; member++)
    search->forks[RT_HOME][member].count = search->forks[RT_AWAY][post->own].count;
  return RT_OK;
}

RT_API int rt_prepare_routed_search(rt_context *context, const rt_tile *tiles,
                                    const rt_routine_settings *given, void **state) {
  rt_search *search = *state = rt_allocate(context, 1, sizeof *search);
  if (!search)
    return RT_ERROR_NO_MEMORY;
  search->settings = (rt_search_settings){
      &tiles[given->layouts[1]], &tiles[given->layouts[0]], given->sizes[1],
      given->sizes[0],           given->sizes[2],           (rt_cellwise *)given->functions[0]};
  const rt_search_settings *settings = &search->settings;
  RT_TRY(rt_rounds_open(context, (int)given->step, &search->rounds));
  if (search->rounds.post.size == 0)
    return RT_OK;
  RT_TRY(rt_owners_open(context, settings->table->layout, 0, &search->owners));
  RT_TRY(rt_grow_search_tree(context, search));
  search->asked = rt_allocate(context, RT_PIECE, settings->query_size);
  search->probed = rt_allocate(context, RT_PIECE, settings->cell_size);
  search->room =
      rt_search_room(settings->table->layout, settings->queries->layout, settings->query_size,
                     settings->answer_size, rt_is_limited(context));
  return search->asked && search->probed ? rt_reserve_common(context, search->room.bytes)
                                         : RT_ERROR_NO_MEMORY;
}

/* Takes a piece of the queries to their leaves, all a step at a time. */
static void rt_descend(const rt_search *search, const char *queries, int64_t count,
                       int64_t *reached) {
  const rt_search_settings *settings = &search->settings;
  const rt_search_node *nodes = search->nodes;
  int64_t open[RT_PIECE], forks[RT_PIECE];
  uint8_t goes_left[RT_PIECE];
  for (int64_t i = 0; i < count; i++) {
    reached[i] = 0;
    open[i] = i;
    forks[i] = nodes->fork;
  }
  for (int64_t left = nodes->owner < 0 ? count : 0; left > 0;) {
    rt_pick_cells(search->asked, queries, open, left, settings->query_size);
    rt_pick_cells(search->probed, search->cells, forks, left, settings->cell_size);
    settings->compare(search->asked, search->probed, goes_left, left);
    int64_t still = 0;
    for (int64_t k = 0; k < left; k++) {
      int64_t i = open[k];
      reached[i] = nodes[reached[i]].branches[goes_left[k]];
      open[still] = i;
      forks[still] = nodes[reached[i]].fork;
      still += nodes[reached[i]].owner < 0;
    }
    left = still;
  }
}

/* For a piece of the queries that have arrived. They go in step, so that their loads overlap. A
 * search that has ended reads its last cell again, which changes nothing. */
static void rt_finish_search(const rt_search *search, const char *table, const char *queries,
                             int64_t count, char *answers) {
  const rt_search_settings *settings = &search->settings;
  int64_t origin = settings->table->origins[0], length = settings->table->count;
  int64_t lows[RT_PIECE], highs[RT_PIECE], middles[RT_PIECE], longest = 0;
  uint8_t goes_left[RT_PIECE];
  rt_descend(search, queries, count, middles);
  for (int64_t i = 0; i < count; i++) {
    /* Ranks whose libraries round differently could disagree on a query's leaf. */
    const rt_search_node *leaf = &search->nodes[middles[i]];
    bool is_own = leaf->owner == search->rounds.post.own;
    lows[i] = is_own ? leaf->low - origin : 0;
    highs[i] = is_own ? leaf->high - origin : length;
    middles[i] = rt_middle_of(lows[i], highs[i]);
    longest = rd_max(longest, highs[i] - lows[i]);
  }
  for (int steps = rt_bit_length((uint64_t)longest); steps > 0; steps--) {
    rt_pick_cells(search->probed, table, middles, count, settings->cell_size);
    settings->compare(queries, search->probed, goes_left, count);
    for (int64_t i = 0; i < count; i++) {
      int64_t left = -(int64_t)goes_left[i];
      lows[i] += (middles[i] - lows[i]) & ~left;
      highs[i] += (middles[i] - highs[i]) & left;
      middles[i] = lows[i] + (int64_t)((uint64_t)(highs[i] - lows[i]) / 2);
    }
  }
  for (int64_t i = 0; i < count; i++)
    highs[i] += origin;
  rt_put_numbers(answers, highs, NULL, count, settings->answer_size);
}

static int rt_search_batch(rt_search *search, const char *table, const char *queries, int64_t count,
                           char *answers) {
  rt_rounds *rounds = &search->rounds;
  const rt_errand_room *room = &search->room;
  int64_t query_size = search->settings.query_size, answer_size = search->settings.answer_size;
  char *common = rt_common_slot(rounds->post.context);
  char *tags[] = {common + room->tags[RT_HOME], common + room->tags[RT_AWAY]};
  char *rows[] = {common + room->rows[RT_HOME], common + room->rows[RT_AWAY]};
  int64_t *seats = (int64_t *)(common + room->seats);
  for (int64_t at = 0; at < count; at += RT_PIECE)
    rt_descend(search, queries + at * query_size, rd_min(RT_PIECE, count - at), seats + at);
  for (int64_t i = 0; i < count; i++)
    seats[i] = search->nodes[seats[i]].owner;
  rt_rounds_count(rounds, seats, count);
  RT_TRY(rt_rounds_plan(rounds, room->batch));
  rt_rounds_seat(rounds, seats, count);
  rt_put_cells(tags[RT_HOME], queries, seats, count, query_size);
  while (rt_rounds_next(rounds)) {
    RT_TRY(rt_rounds_forth(rounds, query_size, tags));
    for (int64_t at = 0; at < rounds->arrived; at += RT_PIECE)
      rt_finish_search(search, table, tags[RT_AWAY] + at * query_size,
                       rd_min(RT_PIECE, rounds->arrived - at), rows[RT_AWAY] + at * answer_size);
    RT_TRY(rt_rounds_back(rounds, answer_size, rows));
  }
  rt_pick_cells(answers, rows[RT_HOME], seats, count, answer_size);
  return RT_OK;
}

RT_API int rt_perform_routed_search(void *state, void *const *arrays) {
  rt_search *search = state;
  void *queries = arrays[0], *table = arrays[1], *answers = arrays[2];
  const rt_search_settings *settings = &search->settings;
  const rt_post *post = &search->rounds.post;
  if (post->size == 0)
    return RT_OK;
  if (post->size == 1) {
    for (int64_t at = 0; at < settings->queries->count; at += RT_PIECE)
      rt_finish_search(search, table, (const char *)queries + at * settings->query_size,
                       rd_min(RT_PIECE, settings->queries->count - at),
                       (char *)answers + at * settings->answer_size);
    return RT_OK;
  }
  rt_pick_cells(search->own_cells, table, search->middles, search->forks[RT_HOME]->count,
                settings->cell_size);
  RT_TRY(rt_post_swap(post, search->forks[RT_HOME], search->forks[RT_AWAY], settings->cell_size,
                      search->own_cells, search->cells));
  for (int64_t first = 0; first < search->room.most_items; first += search->room.batch) {
    int64_t count = rd_min(search->room.batch, settings->queries->count - first);
    RT_TRY(count > 0 ? rt_search_batch(search, table,
                                       (const char *)queries + first * settings->query_size, count,
                                       (char *)answers + first * settings->answer_size)
                     : rt_search_batch(search, table, NULL, 0, NULL));
  }
  return RT_OK;
}
