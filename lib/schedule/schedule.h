/* The stage between the per-rank form and C, which decides how each function runs. Every entry
 * takes a module that has passed rd_verify, and works on its public functions. */
#ifndef RD_SCHEDULE_SCHEDULE_H
#define RD_SCHEDULE_SCHEDULE_H

#include "ir/ir.h"

/* Runs the passes that each function has not had, spending time to fit its memory limit. */
bool rd_schedule_module(rd_ir *ir, MlirOperation module);
/* Runs one of them, such as "redist-fuse", on the functions that have not had it or a later one. */
bool rd_schedule_by_pass(rd_ir *ir, MlirOperation module, const char *name);
/* Checks the functions that have had any. */
bool rd_verify_schedules(rd_ir *ir, MlirOperation module);
/* Reports an error if there is one, for a pass that would spoil its schedule. */
bool rd_check_unscheduled(rd_ir *ir, MlirOperation module, const char *pass);

/* The function that exceeds its memory limit and needs most. */
typedef struct {
  int64_t least_limit; /* 0 if all fit. */
  MlirLocation location;
  const char *message; /* In the arena of `ir`. */
  bool costs_time;     /* Whether some function is slower for its limit. */
} rd_excess;

/* As rd_schedule_module, but a limit that is too low is no error. */
bool rd_try_schedules(rd_ir *ir, MlirOperation module, rd_excess *excess);

#endif
