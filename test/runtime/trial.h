/* One step, described by a line of text, with tiles to run it on:
 *
 *   kind | element | from | to [| order=1,0] [| staging=BYTES] [| sizes=3,4] [| calls=MPI_Bcast]
 */
#ifndef RD_TEST_TRIAL_H
#define RD_TEST_TRIAL_H

#include "redist/base.h"
#include "runtime/program/runtime.h"

typedef struct {
  const char *line, *calls;
  redist_step_kind kind;
  redist_arena *arena;
  redist_layout layouts[2];
  int order[REDIST_MAX_DIMS];
  int64_t sizes[REDIST_MAX_DIMS];
  rt_array ports[2];
  rt_step step;
  rt_program program;
} trial;

/* Ends the job with a message that names the trial, if that is not NULL. */
void require(bool holds, const trial *trial, const char *what);

/* The trial points into itself and borrows the line. */
void trial_parse(trial *self, const char *line);
void trial_free(trial *trial);

typedef enum {
  TRIAL_OWN_BUFFERS,
  TRIAL_SHARED_ARGUMENT,
  TRIAL_SHARED_ON_ODD_RANKS,
  TRIAL_IN_PLACE
} trial_buffers;

/* Runs the step on the values of one round, and checks every byte of both tiles. */
void trial_check(const trial *trial, rt_context *context, trial_buffers buffers, int round);
/* Collective: the replicas of the result of one more run have the same bits. */
void trial_check_replicas(const trial *trial, rt_context *context);

typedef struct {
  const char *transport, *ranks_per_node;
} trial_setting;

enum { TRIAL_SETTING_COUNT = 5 };
extern const trial_setting trial_settings[TRIAL_SETTING_COUNT];
void trial_apply(trial_setting setting);

/* Ends MPI. Under LeakSanitizer it first looks for leaks, while MPI can still reach its own memory.
 */
int trial_finalize(void);

#endif
