/* What the run time chooses from timings and from the machine. */
#include <stdlib.h>

#include "faults.h"
#include "runtime/program/context.h"
#include "scenarios.h"

/* For four ranks. Sets each one's turn in the contest, so that every pair of choices meets
 * at the two ends of a link. */
void mixed_choices(void) {
  static const char *const lines[] = {
      "all_to_all | f64 | [80{x}, 120] mesh(x=4) | [80, 120{x}]",
      "all_to_all | i32 | [3, 50{x}, 301] mesh(x=4) | [3, 50, 301{x}] | staging=65536",
      "all_to_all | f64 | [200{x}, 90] mesh(x=2, y=2) | [200, 90{x} halo(9)] | staging=65536",
      "all_gather | i16 | [90, 200{x}] mesh(x=2, y=2) | [90, 200]",
      "exchange | f64 | [9, 1440{x} cyclic(24)] mesh(x=4) | [9, 1440{x} cyclic(40)]",
      "exchange | f32 | [300{x} cyclic(2), 64] mesh(x=4) | [300{x} cyclic(3), 64] | staging=65536",
      "exchange | f64 | [50, 700{x} cyclic(17)] mesh(x=4) | [50, 700{x} cyclic(23)]",
      "exchange | {a: i8, b: f64[9]} | [40{x}, 40] mesh(x=4) | [40, 40{x} cyclic(3)]"};
  enum { LINES = sizeof lines / sizeof *lines };
  for (int i = 0; i < 2 * LINES; i++) {
    trial_apply(i < LINES ? (trial_setting){"mpi", ""} : (trial_setting){"auto", "1"});
    trial trial;
    rt_context *context = open_trial(&trial, lines[i % LINES], MPI_COMM_WORLD);
    rt_transfer *transfer = context->tasks->phases[0];
    require(transfer->contest.last_way == RT_WAY_TYPED, &trial, "has no datatypes to try");
    for (int round = 0; round < RT_WAYS * RT_WAYS; round++) {
      rt_way way = (round + round / RT_WAYS * (world_rank + world_rank / RT_WAYS)) % RT_WAYS;
      transfer->contest.turn = 2 * (int)way;
      trial_check(&trial, context, TRIAL_OWN_BUFFERS, round);
      require(transfer->way == way, &trial, "took another way");
    }
    close_trial(&trial, context);
  }
}

void untimed_choices(void) {
  setenv("REDIST_TUNE", "off", 1);
  trial_apply((trial_setting){"mpi", ""});
  trial trial;
  rt_context *context = open_trial(
      &trial, "all_to_all | f64 | [80{x}, 120] mesh(x=4) | [80, 120{x}]", MPI_COMM_WORLD);
  for (int round = 0; round < 2 * RT_WAYS; round++) {
    trial_check(&trial, context, TRIAL_OWN_BUFFERS, round);
    require(context->tasks->phases[0]->way == RT_WAY_PACKED, &trial, "tried another way");
  }
  close_trial(&trial, context);
  unsetenv("REDIST_TUNE");
}

/* For four ranks. Open MPI's limit for eager messages is 64 KiB over TCP, and 4 KiB in a node. */
static void check_eagerness(bool is_eager) {
  static const char *const lines[] = {"exchange | f64 | [400{x}, 400] mesh(x=4) | [400, 400{x}]",
                                      "permute | i16 | [80000{x}] mesh(x=2, y=2) | [80000{y}]"};
  trial_apply((trial_setting){"mpi", ""});
  for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
    trial trial;
    rt_context *context = open_trial(&trial, lines[i], MPI_COMM_WORLD);
    const rt_links *sends = &context->tasks->phases[0]->remote[RT_FROM];
    for (int k = 0; k < sends->count; k++)
      require((sends->items[k]->chunk < sends->items[k]->region.cells) == is_eager, &trial,
              "misjudged the size of messages");
    trial_check(&trial, context, TRIAL_OWN_BUFFERS, 0);
    close_trial(&trial, context);
  }
}

void eager_messages(void) {
  check_eagerness(true);
}

void whole_messages(void) {
  check_eagerness(false);
}

/* For four ranks. A rank must give up its processor at once if it shares that. */
void shared_processors(void) {
  static const struct {
    uint64_t processors[4];
    bool crowded[4];
  } cases[] = {{{1, 2, 4, 8}, {false, false, false, false}},
               {{15, 15, 15, 15}, {false, false, false, false}},
               {{3, 3, 12, 12}, {false, false, false, false}},
               {{7, 7, 7, 7}, {true, true, true, true}},
               {{1, 1, 254, 254}, {true, true, false, false}}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    faults.processors = cases[i].processors[world_rank];
    trial trial;
    rt_context *context =
        open_trial(&trial, "exchange | i8 | [8{x}] mesh(x=4) | [8]", MPI_COMM_WORLD);
    require(context->engine.node.crowded == cases[i].crowded[world_rank], &trial,
            "misjudged the crowding");
    close_trial(&trial, context);
  }
  faults.processors = 0;
}
