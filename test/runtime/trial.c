/* Parses trials and runs them between guard bytes. */
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "redist/notation.h"
#include "reference.h"
#include "runtime/steps/all_gather.h"
#include "runtime/steps/all_reduce.h"
#include "runtime/steps/all_to_all.h"
#include "runtime/steps/broadcast.h"
#include "runtime/steps/exchange.h"
#include "runtime/steps/gather.h"
#include "runtime/steps/permute.h"
#include "runtime/steps/reduce.h"
#include "runtime/steps/reduce_scatter.h"
#include "runtime/steps/scatter.h"
#include "runtime/steps/slice.h"
#include "runtime/steps/update_halo.h"

#define KIND(name) {#name, rt_##name##_method}

static const struct {
  const char *name;
  rt_method *method;
} kinds[] = {KIND(slice),       KIND(all_gather), KIND(all_to_all), KIND(permute),
             KIND(exchange),    KIND(broadcast),  KIND(scatter),    KIND(gather),
             KIND(update_halo), KIND(reduce),     KIND(all_reduce), KIND(reduce_scatter)};

const trial_setting trial_settings[TRIAL_SETTING_COUNT] = {
    {"auto", ""}, {"mpi", ""}, {"datatype", ""}, {"auto", "2"}, {"auto", "3"}};

void trial_apply(trial_setting setting) {
  setenv("REDIST_TRANSPORT", setting.transport, 1);
  setenv("REDIST_RANKS_PER_NODE", setting.ranks_per_node, 1);
}

void __lsan_do_leak_check(void) __attribute__((weak)); /* NOLINT(bugprone-reserved-identifier) */

int trial_finalize(void) {
  if (__lsan_do_leak_check)
    __lsan_do_leak_check();
  return MPI_Finalize();
}

void require(bool holds, const trial *trial, const char *what) {
  if (holds)
    return;
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const char *transport = getenv("REDIST_TRANSPORT"), *ranks = getenv("REDIST_RANKS_PER_NODE");
  fprintf(stderr, "rank %d (transport '%s', ranks per node '%s'): %s\n  %s\n", rank,
          transport ? transport : "", ranks ? ranks : "", what, trial ? trial->line : "");
  MPI_Abort(MPI_COMM_WORLD, 1);
}

/* Gives the length of the field at *next, without blanks, and moves on. */
static size_t take_field(const char **next, const char **field) {
  *field = *next + strspn(*next, " ");
  size_t length = strcspn(*field, "|\n");
  *next = *field + length + ((*field)[length] != '\0');
  while (length > 0 && (*field)[length - 1] == ' ')
    length--;
  return length;
}

static int parse_numbers(const char *option, int64_t *numbers) {
  int count = 0;
  char *end = strchr(option, '=');
  do
    numbers[count++] = strtoll(end + 1, &end, 10);
  while (*end == ',');
  return count;
}

static void parse_option(trial *trial, const char *option) {
  int64_t numbers[REDIST_MAX_DIMS];
  if (strncmp(option, "order=", 6) == 0) {
    for (int i = parse_numbers(option, numbers) - 1; i >= 0; i--)
      trial->order[i] = (int)numbers[i];
    trial->step.order = trial->order;
  } else if (strncmp(option, "sizes=", 6) == 0) {
    trial->program.size_count = parse_numbers(option, trial->sizes);
  } else if (strncmp(option, "staging=", 8) == 0) {
    parse_numbers(option, &trial->program.staging_bytes);
  } else {
    require(strncmp(option, "calls=", 6) == 0, trial, "unknown option");
    trial->calls = option + 6;
  }
}

void trial_parse(trial *self, const char *line) {
  *self = (trial){.line = line, .arena = redist_arena_create()};
  const char *field;
  size_t length = take_field(&line, &field);
  while (strlen(kinds[self->kind].name) != length ||
         strncmp(kinds[self->kind].name, field, length) != 0)
    require(++self->kind < sizeof kinds / sizeof *kinds, self, "unknown kind");
  self->step = (rt_step){.method = kinds[self->kind].method, .from = 0, .to = 1};
  redist_error error = {0};
  length = take_field(&line, &field);
  require(!redist_element_parse(self->arena, field, length, &self->step.element, &error), self,
          error.message);
  for (int side = 0; side < 2; side++) {
    const redist_layout *layout;
    length = take_field(&line, &field);
    require(
        !redist_layout_parse(self->arena, field, length, self->layouts[0].mesh, &layout, &error),
        self, error.message);
    self->layouts[side] = *layout;
    self->ports[side] = (rt_array){side, self->step.element};
  }
  self->program = (rt_program){.layout_count = 2,
                               .layouts = self->layouts,
                               .argument_count = 1,
                               .result_count = 1,
                               .ports = self->ports,
                               .step_count = 1,
                               .steps = &self->step};
  while (take_field(&line, &field) > 0)
    parse_option(self, field);
}

void trial_free(trial *trial) {
  redist_arena_destroy(trial->arena);
}

/* Leaves a tile aligned as malloc aligns, and no better. */
enum { GUARD = 48, GUARD_BYTE = 0xC3 };

static int64_t tile_bytes(const trial *trial, const rt_context *context, int side) {
  return redist_tile_extents(rt_layout(context, side), rt_rank(context), NULL) *
         trial->step.element->size;
}

static unsigned char *guarded_tile(int64_t bytes) {
  unsigned char *block = malloc((size_t)bytes + 2 * (size_t)GUARD);
  if (!block)
    abort();
  memset(block, GUARD_BYTE, (size_t)bytes + 2 * (size_t)GUARD);
  return block + GUARD;
}

static void free_guarded_tile(const trial *trial, unsigned char *tile, int64_t bytes) {
  for (int i = 0; i < GUARD; i++)
    require(tile[-1 - i] == GUARD_BYTE && tile[bytes + i] == GUARD_BYTE, trial,
            "wrote outside a tile");
  free(tile - GUARD);
}

/* Gives a hash of the result. */
static uint64_t run_and_check(const trial *trial, rt_context *context, trial_buffers buffers,
                              int round) {
  int64_t bytes[2] = {tile_bytes(trial, context, 0), tile_bytes(trial, context, 1)};
  unsigned char *original = guarded_tile(bytes[0]), *own = guarded_tile(bytes[0]), *from = own;
  unsigned char *result = guarded_tile(bytes[1]);
  if (buffers == TRIAL_SHARED_ARGUMENT || buffers == TRIAL_SHARED_ON_ODD_RANKS) {
    unsigned char *shared = rt_shared_argument(context, 0);
    require(shared != NULL, trial, "no shared argument");
    from = buffers == TRIAL_SHARED_ARGUMENT || rt_rank(context) % 2 ? shared : own;
  }
  reference_fill(trial, context, round, original);
  memcpy(from, original, (size_t)bytes[0]);
  unsigned char *to = buffers == TRIAL_IN_PLACE ? from : result;
  if (!rt_is_idle(context))
    require(rt_run_step(context, 0, from, to) == RT_OK, trial, "the step failed");
  require(to == from || memcmp(from, original, (size_t)bytes[0]) == 0, trial, "changed its source");
  reference_check(trial, context, round, to);
  uint64_t hash = 0;
  for (int64_t i = 0; i < bytes[1] && round < 0; i++)
    hash = hash * 1099511628211U + to[i];
  /* A peer that is still reading would now see other values. */
  memset(from, 0xEE, (size_t)bytes[0]);
  free_guarded_tile(trial, original, bytes[0]);
  free_guarded_tile(trial, own, bytes[0]);
  free_guarded_tile(trial, result, bytes[1]);
  return hash;
}

void trial_check(const trial *trial, rt_context *context, trial_buffers buffers, int round) {
  run_and_check(trial, context, buffers, round);
}

void trial_check_replicas(const trial *trial, rt_context *context) {
  enum { MOST_RANKS = 64 };
  uint64_t own[2] = {reference_tile_name(context),
                     run_and_check(trial, context, TRIAL_OWN_BUFFERS, -1)};
  uint64_t all[MOST_RANKS][2];
  int size;
  MPI_Comm_size(rt_comm(context), &size);
  require(size <= MOST_RANKS, trial, "too many ranks");
  MPI_Allgather(own, 2, MPI_UINT64_T, all, 2, MPI_UINT64_T, rt_comm(context));
  for (int rank = 0; rank < size; rank++)
    require(all[rank][0] != own[0] || all[rank][1] == own[1], trial, "replicas differ");
}
