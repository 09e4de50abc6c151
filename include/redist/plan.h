/* Planning a change of layout. Needs neither MLIR nor MPI. */
#ifndef REDIST_PLAN_H
#define REDIST_PLAN_H

#include "redist/base.h"
#include "redist/element.h"
#include "redist/layout.h"
#include "redist/step.h"

/* Lives in the arena that made it. */
typedef struct redist_options redist_options;

REDIST_API redist_status redist_options_create(redist_arena *arena, redist_options **options,
                                               redist_error *error);
/* "strategy" (auto, collectives, direct), "memory-limit" (bytes, or with KiB, MiB or GiB) or
 * "profile" (a JSON file). */
REDIST_API redist_status redist_options_set(redist_options *options, const char *name,
                                            const char *value, redist_error *error);

/* Counts are elements on the busiest rank; -1 where sizes are unknown until run time. */
typedef struct {
  redist_step_kind kind;
  const redist_layout *layout; /* After the step. */
  int64_t cost, messages;
  int64_t tile;        /* After the step. */
  double seconds;      /* As the profile predicts. */
  int64_t reserved[3]; /* For later releases; 0. */
} redist_step;

/* Only the library makes these. Later releases may add members at the end. */
typedef struct {
  int step_count; /* 0 when the layouts are equivalent and have no halo. */
  const redist_step *steps;
  int64_t cost, floor, peak; /* `floor` is what a rank needs and lacks; `peak`, the largest tile. */
  int64_t messages;
  double seconds;
  int64_t workspace_bytes; /* Beyond the two end tiles: intermediate tiles, tables and staging. */
  bool search_complete; /* False if the search was not exhaustive, so a cheaper plan may exist. */
  const redist_layout *from, *to;
  const redist_element *element;
} redist_plan;

/* The plan lives in the arena and borrows from the two layouts. `options` may be NULL. */
REDIST_API redist_status redist_plan_change(redist_arena *arena, const redist_layout *from,
                                            const redist_layout *to, const redist_element *element,
                                            const redist_options *options, const redist_plan **plan,
                                            redist_error *error);

/* Whether that kind of step can turn one layout into the other, and at what cost. */
REDIST_API redist_status redist_step_check(redist_arena *arena, redist_step_kind kind,
                                           const redist_layout *from, const redist_layout *to,
                                           int64_t *cost, redist_error *error);

/* Checks the caller's own steps, of which it reads only `kind` and `layout`, and prices them. */
REDIST_API redist_status redist_plan_from_steps(redist_arena *arena, const redist_layout *from,
                                                int step_count, const redist_step *steps,
                                                const redist_element *element,
                                                const redist_options *options,
                                                const redist_plan **plan, redist_error *error);

/* An equivalent plan in which neighbouring steps are merged, and each run of slice, all_to_all,
 * permute and all_gather has its slices first and its gathers last. */
REDIST_API redist_status redist_plan_normalize(redist_arena *arena, const redist_plan *plan,
                                               const redist_options *options,
                                               const redist_plan **normal, redist_error *error);

/* For people: a line for each step, then the totals beside the floor and gathering everything. */
REDIST_API redist_status redist_plan_describe(redist_arena *arena, const redist_plan *plan,
                                              const char **text, redist_error *error);

/* Such as "all_to_all". */
REDIST_API const char *redist_step_name(redist_step_kind kind);
REDIST_API bool redist_step_named(const char *name, redist_step_kind *kind);

#endif
