/* The functions that the header declares. Each forwards to lowered/plan. */
#ifndef RD_LOWER_HEADER_H
#define RD_LOWER_HEADER_H

#include "lower/function/lowering.h"

/* The symbols that a plan is made from. */
typedef struct {
  const char *prefix;
  const char *description, *set_up, *body;
} rd_plan_symbols;

void rd_define_header(rd_lowering *self, const rd_interface *ports, const rd_plan_symbols *plan,
                      int size_count);
/* A `main` over .npy files, for all of these functions. */
void rd_define_main(rd_target *target, const rd_plan_symbols *plans, int count);

#endif
