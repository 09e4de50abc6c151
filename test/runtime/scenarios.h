/* The tests of runtime-scenarios, each run by all ranks. */
#ifndef RD_TEST_SCENARIOS_H
#define RD_TEST_SCENARIOS_H

#include "trial.h"

/* Set by main. */
extern int world_rank, world_size;

/* Parses a trial and creates its plan on a communicator, which must succeed. */
rt_context *open_trial(trial *trial, const char *line, MPI_Comm comm);
void close_trial(trial *trial, rt_context *context);

/* Failures. They need four ranks. */
void refusals(void);
void failed_allocations(void);
void no_shared_memory(void);
void killed_rank(void);
void failed_datatypes(void);

/* Long and shared lives. */
void many_rounds(void);
void two_plans(void);
void many_groups(void);
void stress(void);
void sealed_process(void);
void mixed_choices(void);
void untimed_choices(void);
void eager_messages(void);
void whole_messages(void);
void shared_processors(void);

/* Runs in flight. They need four ranks. */
void steps_in_flight(void);
void detached_runs(void);
void one_engine_for_all(void);

/* What is moved and held. */
void least_traffic(void);
void traffic_between_nodes(void);
void bounded_memory(void);
void huge_tile(void);

#endif
