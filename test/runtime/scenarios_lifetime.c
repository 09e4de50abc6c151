/* Plans that are made often, live together, or run for long. */
#include <dirent.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "faults.h"
#include "runtime/steps/all_gather.h"
#include "scenarios.h"

enum { ROUNDS = 5000 };

typedef struct {
  int64_t comm, type, group, files, blocks;
} resources;

/* MPI reuses the numbers of freed handles, so the next number shows how many are alive. */
static resources count_resources(void) {
  MPI_Comm comm;
  MPI_Datatype type;
  MPI_Group group;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Type_contiguous(2, MPI_INT, &type);
  MPI_Comm_group(comm, &group);
  resources now = {MPI_Comm_c2f(comm) & 0xFFFFF, MPI_Type_c2f(type) & 0xFFFFF,
                   MPI_Group_c2f(group) & 0xFFFFF, 0, faults.live_blocks};
  MPI_Group_free(&group);
  MPI_Type_free(&type);
  MPI_Comm_free(&comm);
  DIR *files = opendir("/proc/self/fd");
  while (files && readdir(files))
    now.files++;
  if (files)
    closedir(files);
  return now;
}

void many_rounds(void) {
  trial trials[2];
  trial_parse(&trials[0], "all_to_all | {a: i8, b: f32} | [8{x}, 8] mesh(x=?) | [8, 8{x}]");
  trial_parse(&trials[1], "all_reduce | i32 | [8] mesh(x=?) partial(x: sum) | [8]");
  resources before = {0};
  for (int round = -2 * TRIAL_SETTING_COUNT; round < ROUNDS; round++) {
    if (round == 0)
      before = count_resources();
    const trial *trial = &trials[abs(round) % 2];
    trial_apply(trial_settings[abs(round) % TRIAL_SETTING_COUNT]);
    rt_context *context;
    require(rt_create(MPI_COMM_WORLD, &trial->program, NULL, RT_OK, &context) == RT_OK, trial,
            "create failed");
    trial_check(trial, context, TRIAL_SHARED_ARGUMENT, round);
    rt_destroy(context);
  }
  resources after = count_resources();
  enum { SLACK = 50 };
  require(after.comm < before.comm + SLACK, NULL, "communicators leaked");
  require(after.type < before.type + SLACK, NULL, "datatypes leaked");
  require(after.group < before.group + SLACK, NULL, "groups leaked");
  require(after.files == before.files, NULL, "files leaked");
  require(after.blocks == before.blocks && faults.live_mappings == 0, NULL, "memory leaked");
  trial_free(&trials[0]);
  trial_free(&trials[1]);
}

/* While the plans run, the caller has a wildcard receive open and a large send in flight. Rank 0
 * waits for that send before it joins in, so waiting ranks must keep MPI working. */
static void run_beside_callers_messages(const trial *trials, rt_context *const *contexts) {
  enum { LARGE = 1 << 18 };
  static int sent[LARGE], received[LARGE];
  MPI_Request requests[2];
  MPI_Status status;
  sent[LARGE - 1] = world_rank;
  MPI_Irecv(received, LARGE, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[0]);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Isend(sent, LARGE, MPI_INT, (world_rank + 1) % world_size, 1, MPI_COMM_WORLD, &requests[1]);
  if (world_rank == 0)
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  for (int round = 0; round < 6; round++)
    if (contexts[round % 3])
      trial_check(&trials[round % 3], contexts[round % 3], TRIAL_OWN_BUFFERS, round);
  MPI_Wait(&requests[0], &status);
  MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  int previous = (world_rank + world_size - 1) % world_size;
  require(status.MPI_SOURCE == previous && received[LARGE - 1] == previous, NULL,
          "the caller's message went astray");
}

void two_plans(void) {
  static const char line[] = "exchange | i32 | [40{x}, 30] mesh(x=?) | [40, 30{x} cyclic(4)]";
  MPI_Comm comms[3] = {MPI_COMM_WORLD, MPI_COMM_WORLD};
  MPI_Comm_split(MPI_COMM_WORLD, world_rank > 0 ? 0 : MPI_UNDEFINED, -world_rank, &comms[2]);
  for (int setting = 0; setting < TRIAL_SETTING_COUNT; setting++) {
    trial_apply(trial_settings[setting]);
    trial trials[3];
    rt_context *contexts[3] = {NULL};
    for (int i = 0; i < 3 && comms[i] != MPI_COMM_NULL; i++)
      contexts[i] = open_trial(&trials[i], line, comms[i]);
    run_beside_callers_messages(trials, contexts);
    for (int i = 0; i < 3 && contexts[i]; i++)
      close_trial(&trials[i], contexts[i]);
  }
  if (comms[2] != MPI_COMM_NULL)
    MPI_Comm_free(&comms[2]);
}

/* A program of many steps, some of them equal, shares its staging and its communicators. */
void many_groups(void) {
  enum { STEPS = 3000, LAYOUTS = 1500 };
  static redist_layout layouts[LAYOUTS];
  static rt_step steps[STEPS];
  trial trial;
  trial_parse(&trial, "all_gather | i32 | [8, 6{x}] mesh(x=2, y=?) | [8, 6]");
  for (int i = 0; i < LAYOUTS; i++)
    layouts[i] = trial.layouts[i % 2];
  for (int i = 0; i < STEPS; i++)
    steps[i] =
        (rt_step){rt_all_gather_method, 2 * i % LAYOUTS, 1, trial.step.element, NULL, 0, false};
  trial.program.layouts = layouts;
  trial.program.layout_count = LAYOUTS;
  trial.program.steps = steps;
  trial.program.step_count = STEPS;
  trial_apply((trial_setting){"mpi", ""});
  resources before = count_resources();
  rt_context *context;
  require(rt_create(MPI_COMM_WORLD, &trial.program, NULL, RT_OK, &context) == RT_OK, &trial,
          "create failed");
  require(count_resources().comm < before.comm + 50, &trial, "a communicator for each step");
  trial_check(&trial, context, TRIAL_OWN_BUFFERS, 0);
  close_trial(&trial, context);
}

static uint32_t next_random(uint64_t *seed) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(*seed >> 33);
}

/* Back-to-back runs with no barrier, on links that fill the rings several times over. */
void stress(void) {
  static const char *const lines[] = {
      "exchange | i32 | [70{x}, 90] mesh(x=?) | [70, 90{x}] | staging=65536",
      "exchange | {a: i64[64]} | [64{x}] mesh(x=?) | [64] | staging=65536",
      "broadcast | i64 | [5] mesh() | [5] mesh(x=?)",
      "all_reduce | i64 | [1100] mesh(x=?) partial(x: sum) | [1100] | staging=65536"};
  uint64_t seed = (uint64_t)world_rank;
  for (size_t i = 0; i < 2 * sizeof lines / sizeof *lines; i++) {
    trial_apply((trial_setting){"auto", i % 2 ? "3" : ""});
    trial trial;
    rt_context *context = open_trial(&trial, lines[i / 2], MPI_COMM_WORLD);
    rt_shared_argument(context, 0);
    for (int round = 0; round < ROUNDS / 8; round++) {
      if (next_random(&seed) % 40 == 0)
        usleep(next_random(&seed) % 400);
      trial_check(&trial, context,
                  next_random(&seed) % 2 ? TRIAL_OWN_BUFFERS : TRIAL_SHARED_ARGUMENT, round);
    }
    close_trial(&trial, context);
  }
}

/* A rank that stops being dumpable can no longer be read through /proc or process_vm_readv. */
void sealed_process(void) {
  trial trial;
  rt_context *context =
      open_trial(&trial, "exchange | i64 | [60000{x} sizes(50000, 10000)] mesh(x=2) | [60000{x}]",
                 MPI_COMM_WORLD);
  for (int round = 0; round < 8; round++) {
    if (round == 3 && world_rank == 0)
      require(prctl(PR_SET_DUMPABLE, 0) == 0, &trial, "prctl failed");
    trial_check(&trial, context, round < 6 ? TRIAL_OWN_BUFFERS : TRIAL_SHARED_ARGUMENT, round / 4);
  }
  prctl(PR_SET_DUMPABLE, 1);
  close_trial(&trial, context);
}
