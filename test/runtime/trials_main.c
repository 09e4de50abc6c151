/* Runs each trial of a file on every transport and split into nodes, with every kind of buffer. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/check/verify.h"
#include "runtime/transport/network.h"
#include "traffic.h"
#include "trial.h"

/* "calls=" names the collective that every rank calls, or "none". */
static void check_calls(const trial *trial, trial_setting setting) {
  int64_t size = trial->step.element->size;
  require(traffic.largest <= (size > REDIST_MAX_MESSAGE_BYTES ? size : REDIST_MAX_MESSAGE_BYTES),
          trial, "a message is too large");
  require(!traffic.untyped, trial, "a message is untyped");
  /* An element that is larger than a frame of the ring goes by message. */
  if (strcmp(setting.transport, "auto") == 0 && !*setting.ranks_per_node && size <= 256)
    require(traffic.largest == 0, trial, "used MPI within a node");
  bool splits = REDIST_MAX_MESSAGE_BYTES < 1 << 20;
  if (trial->calls && !splits && strcmp(setting.transport, "mpi") == 0) {
    const char *called = traffic.collective ? traffic.collective : "none";
    require(strcspn(trial->calls, " \n") == strlen(called) &&
                strncmp(trial->calls, called, strlen(called)) == 0,
            trial, called);
  }
}

static void run_trial(const trial *trial, trial_setting setting) {
  trial_apply(setting);
  rt_context *context;
  int status = rt_create(MPI_COMM_WORLD, &trial->program, trial->sizes, RT_OK, &context);
  require(status == RT_OK, trial, rt_error_string(status));
#ifdef CHECKED
  require(rt_verify_signatures(context) == RT_OK, trial, "signatures differ");
#endif
  traffic = (traffic_log){0};
  trial_check(trial, context, TRIAL_OWN_BUFFERS, 0);
  check_calls(trial, setting);
  if (strcmp(setting.transport, "auto") == 0)
    trial_check(trial, context,
                *setting.ranks_per_node == '3' ? TRIAL_SHARED_ON_ODD_RANKS : TRIAL_SHARED_ARGUMENT,
                1);
  if (trial->kind == REDIST_STEP_UPDATE_HALO)
    trial_check(trial, context, TRIAL_IN_PLACE, 2);
  if (trial->kind >= REDIST_STEP_REDUCE)
    trial_check_replicas(trial, context);
  rt_destroy(context);
}

#ifdef CHECKED
/* Rank 0 runs another program than the rest, whose messages are of the same size. */
static void expect_mismatch(const char *own, const char *others) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  char line[100];
  snprintf(line, sizeof line, "exchange | %s | [8{x}, 8] mesh(x=2) | [8, 8{x}]",
           rank ? others : own);
  trial trial;
  trial_parse(&trial, line);
  for (int i = 0; i < TRIAL_SETTING_COUNT; i++) {
    trial_apply(trial_settings[i]);
    rt_context *context;
    int status = rt_create(MPI_COMM_WORLD, &trial.program, NULL, RT_OK, &context);
    require(status == RT_OK && rt_verify_signatures(context) == RT_ERROR_SIGNATURE, &trial,
            "a mismatch went unnoticed");
    rt_destroy(context);
  }
  trial_free(&trial);
}
#endif

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
  require(file != NULL, NULL, "usage: runtime-trials FILE");
#ifdef CHECKED
  expect_mismatch("f32", "i32");
  expect_mismatch("{a: i32, b: f32}", "{a: f32, b: i32}");
#endif
  char *line = NULL;
  size_t capacity = 0;
  int count = 0, rank;
  while (getline(&line, &capacity, file) > 0) {
    if (line[0] == '#' || line[0] == '\n')
      continue;
    trial trial;
    trial_parse(&trial, line);
    for (int i = 0; i < TRIAL_SETTING_COUNT; i++)
      run_trial(&trial, trial_settings[i]);
    trial_free(&trial);
    count++;
  }
  free(line);
  fclose(file);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0)
    printf("%d trials passed\n", count);
  return trial_finalize();
}
