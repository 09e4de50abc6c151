/* Runs the scenarios that are named on the command line. */
#include <stdio.h>
#include <string.h>

#include "scenarios.h"

int world_rank, world_size;

rt_context *open_trial(trial *trial, const char *line, MPI_Comm comm) {
  trial_parse(trial, line);
  rt_context *context;
  int status = rt_create(comm, &trial->program, trial->sizes, RT_OK, &context);
  require(status == RT_OK, trial, rt_error_string(status));
  return context;
}

void close_trial(trial *trial, rt_context *context) {
  rt_destroy(context);
  trial_free(trial);
}

#define SCENARIO(name) {#name, name}

static const struct {
  const char *name;
  void (*run)(void);
} scenarios[] = {SCENARIO(refusals),
                 SCENARIO(failed_allocations),
                 SCENARIO(no_shared_memory),
                 SCENARIO(killed_rank),
                 SCENARIO(many_rounds),
                 SCENARIO(two_plans),
                 SCENARIO(many_groups),
                 SCENARIO(stress),
                 SCENARIO(least_traffic),
                 SCENARIO(bounded_memory),
                 SCENARIO(huge_tile),
                 SCENARIO(sealed_process),
                 SCENARIO(mixed_choices),
                 SCENARIO(untimed_choices),
                 SCENARIO(eager_messages),
                 SCENARIO(whole_messages),
                 SCENARIO(failed_datatypes),
                 SCENARIO(shared_processors),
                 SCENARIO(steps_in_flight),
                 SCENARIO(detached_runs),
                 SCENARIO(one_engine_for_all),
                 SCENARIO(traffic_between_nodes),
                 {NULL, NULL}};

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &world_size);
  for (int i = 1; i < argc; i++) {
    int found = 0;
    while (strcmp(scenarios[found].name, argv[i]) != 0)
      require(scenarios[++found].name != NULL, NULL, "no such scenario");
    trial_apply(trial_settings[0]);
    scenarios[found].run();
    if (world_rank == 0)
      printf("%s passed\n", argv[i]);
  }
  return trial_finalize();
}
