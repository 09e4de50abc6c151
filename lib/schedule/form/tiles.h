/* A function's schedule as plain data: its tiles, when each is alive, and the memory that holds it.
 * Times are the positions of ops, which are numbered in order. */
#ifndef RD_SCHEDULE_TILES_H
#define RD_SCHEDULE_TILES_H

#include "ir/layouts.h"
#include "plan/workspace.h"

typedef struct rd_tile rd_tile;

/* An op with regions spans those inside it. */
typedef struct {
  int start, end;
} rd_lifetime;

/* A layout that holds a strip along that dimension, whose last strip is shorter. */
typedef struct {
  int layout_index, dim;
} rd_narrowed;

/* A strip loop. */
typedef struct {
  MlirOperation op;
  int number, level;  /* In the function, and among the strip loops around it. */
  int64_t size, rows; /* The second is the first if all strips are as long, else REDIST_DYNAMIC. */
  const rd_tile *range;
  int range_dim;
  RD_VECTOR(rd_narrowed) narrowed;
} rd_strips;

enum { RD_MAX_STRIP_DEPTH = 4, RD_UNCUT = -1, RD_ACCUMULATED = -2 };

/* Strip loops from the outermost in, and what each cuts: a kernel's loop or a tile's dimension. */
typedef struct {
  int depth;
  rd_strips *strips[RD_MAX_STRIP_DEPTH];
  int along[RD_MAX_STRIP_DEPTH];
} rd_stripping;

/* A pointer, which holds one tile after another, and the memory that it starts at. */
typedef struct rd_buffer {
  int number;          /* -1 for an argument or a constant, which cannot be written. */
  const char *name;    /* For the emitter to fill in. */
  const rd_tile *tile; /* The first that it holds; all are of one size. */
  int first, last;     /* When the memory is reserved. */
  int busy_until;      /* The last use of the values that it holds now. */
  int last_read;       /* The last time that a kernel loads from it. */
  /* Buffers whose pointers are swapped form a group, and are reserved together. */
  struct rd_buffer *group;
  bool swapped;
  int slot, result; /* Its home; -1 for the one that does not apply. */
} rd_buffer;

struct rd_tile {
  MlirValue value;
  const redist_element *element;
  /* These three describe its memory, which in a strip loop may hold just a strip of `whole`. */
  const redist_layout *layout;
  int layout_index;
  rd_integers shape;
  const redist_layout *whole;
  int whole_index;
  rd_stripping made;
  int whole_from; /* The strip loops from this level in yield it. */
  bool fused;     /* Kernels compute its cells where they need them. */
  bool stored;    /* Neither holds if only its shape is used. */
  int last_use, last_read;
  rd_buffer *buffer;
};

typedef struct {
  rd_ir *ir;
  MlirOperation function;
  RD_VECTOR(const redist_layout *) layouts;
  RD_VECTOR(const redist_mesh *) meshes;
  int size_count;                      /* The size parameters that the layouts name. */
  rd_map layout_indices, layouts_seen; /* By spelling and by address. */
  rd_map tiles, times, strips, strippings;
  rd_ops op_at; /* The op that starts at each time, or one of whose regions ends there. */

  /* From memory/. Bytes are the fullest rank's, or -1 if they depend on run-time sizes. */
  RD_VECTOR(rd_buffer *) buffers; /* Those that can be written, in the order of their first use. */
  int slot_count;
  int64_t slot_bytes, scratch_bytes;
  int64_t common_bytes; /* The part of the scratch that sorts and routed ops take turns in. */
  /* When each argument is last read, and then when each result's memory is first written, as in
   * rt_program. */
  rd_integers port_times;
  int64_t memory_limit;   /* -1 for none. */
  rd_workspace workspace; /* Under a limit only, and without what depends on run-time sizes. */
} rd_schedule;

/* Finds the tiles and their times, and no strips or buffers yet. NULL after an error. */
rd_schedule *rd_read_tiles(rd_ir *ir, MlirOperation function);
/* For a new op that copies `like` just before `user`, which is the copy's only use. */
rd_tile *rd_add_copy(rd_schedule *schedule, MlirOperation copy, const rd_tile *like,
                     MlirOperation user);

/* NULL for a scalar. */
rd_tile *rd_tile_in(const rd_schedule *schedule, MlirValue value);
rd_lifetime rd_time_of(const rd_schedule *schedule, MlirOperation op);
/* Null for the first of its block. */
MlirOperation rd_previous_op(const rd_schedule *schedule, MlirOperation op);
/* The layout's place in `layouts`, where it is added if it is new. */
int rd_layout_index(rd_schedule *schedule, const redist_layout *layout);
/* The same for one whose tile changes as the program runs; `how` tells such layouts apart. */
int rd_changing_layout_index(rd_schedule *schedule, const redist_layout *layout, const char *how);

/* Of the largest tile, or -1 if that depends on run-time sizes. */
int64_t rd_tile_cells(const rd_tile *tile);
int64_t rd_tile_bytes(const rd_tile *tile);
/* Whether each rank has as many elements of one as of the other, of the same type. */
bool rd_same_size(const rd_tile *a, const rd_tile *b);

#endif
