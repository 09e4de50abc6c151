/* A rank knows only its own part of a call, so the ranks vote: a plan serves if it fits on all.
 * They see the same calls of a team, and so keep its plans in the same places. */
#include "bindings/scalapack/cache.h"

#include <string.h>
#include <unistd.h>

enum { MOST_TEAMS = 4, MOST_PLANS = 64 /* A vote has a bit for each. */ };

typedef struct {
  redist_move *move;
  uint64_t last_use;
  sl_problem problem;
} plan;

struct sl_team {
  redist_network *network;
  uint64_t fingerprint, last_use;
  MPI_Comm comm; /* The caller's, in this call. */
  plan plans[MOST_PLANS];
};

static struct {
  sl_team teams[MOST_TEAMS];
  uint64_t clock;
  uint64_t process; /* Tells this one from the others. 0 before the first call. */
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
  return MPI_SUCCESS;
}

static uint64_t scramble(uint64_t bits) {
  bits = (bits ^ bits >> 31) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 29) * 0xBF58476D1CE4E5B9U;
  return bits ^ bits >> 32;
}

/* MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF. */
static void open_cache(void) {
  int rank, key;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  cache.process = scramble((uint64_t)getpid() << 32 | (uint32_t)rank) | 1;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, drop_all, &key, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  MPI_Comm_free_keyval(&key);
}

static uint64_t reduce(MPI_Comm comm, MPI_Op operation, uint64_t own) {
  uint64_t all = 0;
  MPI_Allreduce(&own, &all, 1, MPI_UINT64_T, operation, comm);
  return all;
}

redist_status sl_find_team(MPI_Comm comm, sl_team **team, redist_error *error) {
  if (cache.process == 0)
    open_cache();
  int rank;
  MPI_Comm_rank(comm, &rank);
  uint64_t fingerprint = reduce(comm, MPI_SUM, scramble(cache.process + (uint64_t)rank));
  sl_team *found = NULL, *oldest = cache.teams;
  for (sl_team *other = cache.teams; other < cache.teams + MOST_TEAMS; other++) {
    if (other->network && other->fingerprint == fingerprint)
      found = other;
    if (other->last_use < oldest->last_use)
      oldest = other;
  }
  *team = found ? found : oldest;
  redist_status status = REDIST_OK;
  if (!reduce(comm, MPI_BAND, found != NULL)) {
    drop_team(*team);
    status = redist_network_create(comm, &(*team)->network, error);
  }
  (*team)->fingerprint = fingerprint;
  (*team)->last_use = ++cache.clock;
  (*team)->comm = comm;
  return status;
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
  return redist_move_create_arrays(team->comm, &sides[REDIST_SOURCE], &sides[REDIST_TARGET], 1,
                                   &array, &(redist_move_options){.network = team->network}, move,
                                   error);
}

redist_status sl_find_move(sl_team *team, const sl_problem *problem, redist_move **move,
                           redist_error *error) {
  uint64_t fitting = 0;
  plan *chosen = team->plans;
  for (int i = 0; i < MOST_PLANS; i++) {
    plan *other = &team->plans[i];
    fitting |= (uint64_t)(other->move && !memcmp(&other->problem, problem, sizeof *problem)) << i;
    if (other->last_use < chosen->last_use)
      chosen = other;
  }
  fitting = reduce(team->comm, MPI_BAND, fitting);
  redist_status status = REDIST_OK;
  if (fitting) {
    chosen = &team->plans[__builtin_ctzll(fitting)];
  } else {
    redist_move_destroy(chosen->move);
    *chosen = (plan){.problem = *problem};
    status = create_move(team, problem, &chosen->move, error);
  }
  chosen->last_use = ++cache.clock;
  *move = chosen->move;
  return status;
}
