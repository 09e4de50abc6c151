/* One public function while it is translated: its tiles, their buffers and its pieces of C. */
#ifndef RD_EMIT_FUNCTION_H
#define RD_EMIT_FUNCTION_H

#include "emit/text/module.h"
#include "plan/workspace.h"

typedef struct rd_tile rd_tile;

/* A pointer variable of f_run and the memory that it starts at. Times are op positions. */
typedef struct rd_buffer {
  const char *name;
  const rd_tile *tile; /* The first that it holds; all are of one size. */
  bool writable;       /* False for arguments and constants, which need no memory. */
  int first, last;     /* When the memory is reserved. */
  int busy_until;      /* The last read of the values that it holds now. */
  int last_read;       /* The last time that a kernel reads it other than as an updated operand. */
  /* Buffers whose pointers are swapped form a group, and are reserved together. */
  struct rd_buffer *group;
  bool swapped;
  int slot, result; /* Where it starts; -1 for the one that does not apply. */
} rd_buffer;

/* A tensor value. */
struct rd_tile {
  MlirValue value;
  const redist_layout *layout;
  int layout_index; /* Into the function's layouts, and into `tiles` in generated code. */
  const redist_element *element;
  rd_integers shape;
  bool fused;              /* Kernels compute its elements where they need them, */
  bool stored;             /* and something needs it in memory. Either, both or neither may hold. */
  int last_use, last_read; /* The second as in rd_buffer. */
  rd_buffer *buffer;       /* Once it is stored. */
};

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
  const char *symbol; /* In the IR. */
  const char *prefix; /* In C: <prefix>_create, and the static <prefix>_program. */
  int size_count, argument_count, result_count; /* What the caller passes. */
  rd_strings sizes;                             /* Each size parameter as C, computed ones too. */
  RD_VECTOR(rd_port_info) ports;                /* The arguments, then the results. */
  RD_VECTOR(const redist_layout *) layouts;
  RD_VECTOR(const redist_mesh *) meshes;
  rd_map layout_indices, layouts_seen; /* By spelling and by address. */
  rd_map tiles, spans;
  RD_VECTOR(rd_buffer *) buffers;
  int slot_count;
  int64_t slot_bytes;     /* On the fullest rank; -1 if it depends on run-time sizes. */
  int64_t scratch_bytes;  /* What ops allocate for themselves; -1 likewise. */
  int64_t memory_limit;   /* -1 for none. */
  rd_workspace workspace; /* Counted only under a limit, without what depends on run-time sizes. */
  rd_map counted_steps;
  rd_strings steps; /* Initialisers of rt_step. */
  RD_VECTOR(rd_member) members;
  RD_VECTOR(rd_communication) communications;
  int64_t runs; /* How often a call reaches the op being translated, as in rd_communication. */
  int64_t cost; /* Of the block so far, with unknown trip counts as 1; -1 if it is unknown. */
  int variable_count, kernel_count;
  rd_code kernels; /* Constants and static functions. */
  rd_code run;     /* The body of f_run, which has `plan`, `context` and `tiles`. */
};

/* The ops of a function are numbered in order; one with regions spans those inside it. */
typedef struct {
  int start, end;
} rd_op_span;

rd_op_span rd_span_of(const rd_function *function, MlirOperation op);
/* Adds the layout to the function's table if it is new. */
int rd_layout_index(rd_function *function, const redist_layout *layout);
/* NULL for a scalar. */
rd_tile *rd_tile_of(const rd_function *function, MlirValue value);
/* The element of a scalar or of a tile. */
const redist_element *rd_element_of(rd_module *module, MlirValue value);
/* The number of elements in the largest tile, or -1 if that depends on run-time sizes. */
int64_t rd_tile_cells(const rd_tile *tile);
/* A name such as "v7" that is new in the function. */
const char *rd_new_variable(rd_function *function, const char *stem);

/* Adds a member of that type to the plan, and gives its entry; `name` becomes "plan->fft0". */
rd_member *rd_add_member(rd_function *function, const char *type, const char *stem,
                         const char **name);
/* Counts communication in the report. Fills in `source` and `runs`. */
void rd_add_communication(rd_function *function, MlirOperation op, rd_communication entry);
/* Writes a statement of f_run that returns the status of `call` if it is an error. */
void rd_emit_checked(rd_function *function, const char *call);
/* Whether every rank that is not idle is in the tile's mesh. */
bool rd_is_held_by_all(const rd_function *function, const rd_tile *tile);
/* Writes statements of f_run that only the ranks in the tile's mesh execute. */
void rd_emit_on_holders(rd_function *function, const rd_tile *tile, const rd_code *statements);

#endif
