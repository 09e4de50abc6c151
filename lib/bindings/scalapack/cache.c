/* A rank knows only its own part of a call, so the ranks vote: a plan serves if it fits on all.
 * They see the same calls of a team, and so keep its plans in the same places. */
#include "bindings/scalapack/cache.h"

#include <string.h>
#include <unistd.h>

enum { MOST_TEAMS = 4, MOST_PLANS = 64 /* A vote has a bit for each. */ };

typedef struct {
  redist_move *move;
  uint64_t digest, last_use;
} plan;

/* What is kept for one ordered set of processes. */
typedef struct {
  redist_network *network;
  uint64_t fingerprint, last_use;
  plan plans[MOST_PLANS];
  sl_problem problems[MOST_PLANS]; /* Apart, so that a search reads few cache lines. */
} sl_team;

static struct {
  sl_team teams[MOST_TEAMS];
  uint64_t clock;
  uint64_t process; /* Tells this one from the others. 0 before the first call. */
  int fingerprint_key;
} cache;

/* One rank may drop a team alone, as MPI_Comm_free does not wait for the others. They drop it when
 * they next meet. */
static void drop_team(sl_team *team) {
  if (!team->network)
    return;
  for (int i = 0; i < MOST_PLANS; i++)
    redist_move_destroy(team->plans[i].move);
  redist_network_destroy(team->network);
  memset(team, 0, sizeof *team);
}

static int drop_all(MPI_Comm comm, int key, void *value, void *state) {
  (void)comm, (void)key, (void)value, (void)state;
  for (int i = 0; i < MOST_TEAMS; i++)
    drop_team(&cache.teams[i]);
  return MPI_Comm_free_keyval(&cache.fingerprint_key);
}

static uint64_t scramble(uint64_t bits) {
  bits = (bits ^ bits >> 31) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 29) * 0xBF58476D1CE4E5B9U;
  return bits ^ bits >> 32;
}

static uint64_t digest_of(const sl_problem *problem) {
  uint64_t words[sizeof *problem / sizeof(uint64_t)], sum = 0;
  memcpy(words, problem, sizeof words);
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    sum = sum * 33 + words[i];
  return sum;
}

/* MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF. */
static void open_cache(void) {
  int rank, key;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  cache.process = scramble((uint64_t)getpid() << 32 | (uint32_t)rank) | 1;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, drop_all, &key, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  MPI_Comm_free_keyval(&key);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &cache.fingerprint_key,
                         NULL);
}

/* Of the processes and their order. Collective the first time that a communicator is seen. */
static uint64_t fingerprint_of(MPI_Comm comm) {
  if (cache.process == 0)
    open_cache();
  void *kept;
  int is_known, rank;
  MPI_Comm_get_attr(comm, cache.fingerprint_key, (void *)&kept, &is_known);
  if (is_known)
    return (uintptr_t)kept;
  MPI_Comm_rank(comm, &rank);
  uint64_t sum = scramble(cache.process + (uint64_t)rank);
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, comm);
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): an attribute is a pointer's worth of bits. */
  MPI_Comm_set_attr(comm, cache.fingerprint_key, (void *)(uintptr_t)sum);
  return (uintptr_t)sum;
}

/* The team with that fingerprint, or else the one that has gone unused the longest. */
static sl_team *place_team(uint64_t fingerprint, bool *is_found) {
  sl_team *oldest = cache.teams;
  for (sl_team *team = cache.teams; team < cache.teams + MOST_TEAMS; team++) {
    *is_found = team->network && team->fingerprint == fingerprint;
    if (*is_found)
      return team;
    if (team->last_use < oldest->last_use)
      oldest = team;
  }
  return oldest;
}

static redist_status create_move(const sl_team *team, const sl_problem *problem, redist_move **move,
                                 redist_error *error) {
  redist_side sides[2];
  redist_indices indices[2][2];
  int64_t strides[2][2];
  for (redist_end end = REDIST_SOURCE; end <= REDIST_TARGET; end++) {
    const sl_part *part = &problem->parts[end];
    for (int d = 0; d < 2; d++)
      indices[end][d] = (redist_indices){.count = part->run_counts[d], .runs = part->runs[d]};
    sides[end] = (redist_side){.dim_count = 2,
                               .shape = problem->counts,
                               .indices = part->run_counts[0] > 0 ? indices[end] : NULL,
                               .column_major = true};
    strides[end][0] = problem->element_size;
    strides[end][1] = problem->element_size * part->leading;
  }
  redist_array array = {.element_size = problem->element_size,
                        .source = {.strides = strides[REDIST_SOURCE]},
                        .target = {.strides = strides[REDIST_TARGET]}};
  return redist_move_create_arrays(MPI_COMM_NULL, &sides[REDIST_SOURCE], &sides[REDIST_TARGET], 1,
                                   &array, &(redist_move_options){.network = team->network}, move,
                                   error);
}

redist_status sl_find_move(MPI_Comm comm, const sl_problem *problem, redist_move **move,
                           redist_error *error) {
  uint64_t fingerprint = fingerprint_of(comm), digest = digest_of(problem), fitting = 0;
  bool is_found;
  sl_team *team = place_team(fingerprint, &is_found);
  for (int i = 0; i < MOST_PLANS; i++)
    if (team->plans[i].digest == digest && team->plans[i].move &&
        !memcmp(&team->problems[i], problem, sizeof *problem))
      fitting |= (uint64_t)1 << i;
  uint64_t votes[2] = {is_found, is_found ? fitting : 0};
  MPI_Allreduce(MPI_IN_PLACE, votes, 2, MPI_UINT64_T, MPI_BAND, comm);
  fitting = votes[1];
  if (!votes[0]) {
    drop_team(team);
    if (redist_network_create(comm, &team->network, error) != REDIST_OK)
      return error->status;
  }
  team->fingerprint = fingerprint;
  team->last_use = ++cache.clock;
  plan *chosen = team->plans;
  redist_status status = REDIST_OK;
  if (fitting) {
    chosen = &team->plans[__builtin_ctzll(fitting)];
  } else {
    for (plan *other = team->plans; other < team->plans + MOST_PLANS; other++)
      if (other->last_use < chosen->last_use)
        chosen = other;
    redist_move_destroy(chosen->move);
    *chosen = (plan){.digest = digest};
    team->problems[chosen - team->plans] = *problem;
    status = create_move(team, problem, &chosen->move, error);
  }
  chosen->last_use = ++cache.clock;
  *move = chosen->move;
  return status;
}
