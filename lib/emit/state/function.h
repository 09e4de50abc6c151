/* One public function while it is translated: its schedule, and its pieces of C. */
#ifndef RD_EMIT_FUNCTION_H
#define RD_EMIT_FUNCTION_H

#include "dialect/ports.h"
#include "emit/text/module.h"
#include "schedule/form/tiles.h"

/* An argument or a result. A scalar has a layout with no dimensions. */
typedef struct {
  const char *name;
  int layout_index;
  const redist_element *element; /* As the header gives it. */
} rd_port_info;

/* A line of the report. */
typedef struct {
  const char *name, *source;
  const redist_layout *from, *to;
  const redist_element *element;
  int64_t cost; /* Of one run; -1 if it depends on run-time sizes. */
  int64_t runs; /* In one call; -1 if only the data can tell. */
  MlirOperation op;
} rd_communication;

/* A member of the plan. f_create calls `create`, which gives a status that the ranks then agree
 * on; it may use `context`, `tiles` and `plan`. `destroy`, if any, must accept a zeroed member. */
typedef struct {
  const char *declaration, *create, *destroy;
} rd_member;

struct rd_function {
  rd_module *module;
  redist_arena *arena;
  MlirOperation op;
  rd_schedule *schedule; /* Its layouts are `tiles` in generated code. */
  const char *symbol;    /* In the IR. */
  const char *prefix;    /* In C: <prefix>_create, and the static <prefix>_program. */
  int size_count, argument_count, result_count; /* What the caller passes. */
  rd_strings sizes;                             /* Each size parameter as C, computed ones too. */
  rd_interface interface;
  RD_VECTOR(rd_port_info) ports; /* The arguments, then the results. */
  rd_strings steps;              /* Initialisers of rt_step. */
  RD_VECTOR(rd_member) members;
  RD_VECTOR(rd_communication) communications;
  int64_t runs; /* How often a call reaches the op being translated, as in rd_communication. */
  int64_t cost; /* Of the block so far, with unknown trip counts as 1; -1 if it is unknown. */
  rd_ops sites;
  int in_flight;     /* The steps that have been started and not waited for. */
  bool overlaps;     /* Whether there has been any. */
  rd_integers boxed; /* The loops of the current kernel that `boxes` cuts. */
  int variable_count;
  rd_map kernel_names; /* By their text. */
  rd_code kernels;     /* Constants and static functions. */
  rd_code run;         /* The body of f_run, which has `plan`, `context` and `tiles`. */
};

/* NULL for a scalar. */
rd_tile *rd_tile_of(const rd_function *function, MlirValue value);
/* A layout as a comment gives it. */
const char *rd_describe_layout(const rd_function *function, const redist_layout *layout);
/* A name such as "v7" that is new in the function. */
const char *rd_new_variable(rd_function *function, const char *stem);

/* Adds a member of that type to the plan, and gives its entry; `name` becomes "plan->fft0". */
rd_member *rd_add_member(rd_function *function, const char *type, const char *stem,
                         const char **name);
/* Of one run; -1 if that depends on run-time sizes, or is too large. */
int64_t rd_communication_bytes(const rd_communication *entry);
/* Counts communication in the report. Fills in `op`, `source` and `runs`. */
void rd_add_communication(rd_function *function, MlirOperation op, rd_communication entry);
/* Writes a statement of f_run that returns the status of `call` if it is an error. */
void rd_emit_checked(rd_function *function, const char *call);
/* The place of a loop of the current kernel in `boxed`, or -1. */
int rd_box_axis(const rd_function *function, int64_t loop);
/* Writes one that waits for a started step. */
void rd_finish_step(rd_function *function, const char *step);
/* Writes one that copies the tile, unless it is at `to` already. */
void rd_emit_copy(rd_function *function, const char *to, const rd_tile *from);
/* Whether every rank that is not idle is in the tile's mesh. */
bool rd_is_held_by_all(const rd_function *function, const rd_tile *tile);
/* Writes statements of f_run that only the ranks in the tile's mesh execute. */
void rd_emit_on_holders(rd_function *function, const rd_tile *tile, const rd_code *statements);

#endif
