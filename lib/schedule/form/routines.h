/* Ops that the run time performs, with a state in the plan: see runtime/program/routine.h. */
#ifndef RD_SCHEDULE_ROUTINES_H
#define RD_SCHEDULE_ROUTINES_H

#include "ir/layouts.h"

/* A private function of the module. */
typedef struct {
  MlirAttribute symbol; /* Null for none. */
  bool orders;          /* Whether it is called as an rt_before, and not as an rt_cellwise. */
} rd_routine_function;

typedef struct {
  const char *name; /* Of rt_prepare_<name> and rt_perform_<name>. */
  const char *header;
  rd_values reads;
  bool updates;               /* Whether its result is its first operand, changed in place. */
  const redist_layout *group; /* NULL unless it is routed. */
  rd_integers constants;
  RD_VECTOR(rd_routine_function) functions;
} rd_routine;

bool rd_is_routine(MlirOperation op);
rd_routine rd_routine_of(rd_ir *ir, MlirOperation op);

typedef struct {
  int64_t common; /* Of the slot that all share. */
  int64_t own;
} rd_routine_bytes;

/* Both are -1 if they depend on run-time sizes. */
rd_routine_bytes rd_bytes_of_routine(rd_ir *ir, MlirOperation op, bool is_limited);

#endif
