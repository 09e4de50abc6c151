/* Untiling gives each tensor in a loop's body a wide counterpart, which holds its values of all
 * trips, and each op a counterpart on those. The body then runs once, with the counter at its first
 * value and a ragged size at its total.
 *
 *   for i = 0 to 8 step 2              a = x[0:8]        (a strip: its tiles lie end to end)
 *     a = x[i:i+2]                     s = sum(reshape(a, [4, 2]), 1)                (a stack)
 *     y[i/2] = sum(a)                  y[0:4] = s
 *
 * A function that fails may leave anything behind: it works on a copy of the loop. */
#ifndef RD_IMPORT_LOOPS_WIDE_H
#define RD_IMPORT_LOOPS_WIDE_H

#include "import/loops/trips.h"
#include "import/tensor/lowering.h"

typedef enum {
  RD_WIDE_SAME,    /* It is the same on every trip. */
  RD_WIDE_STRIP,   /* Along `dim`, a trip's tile starts `scale * length` after the last one's. */
  RD_WIDE_STACK,   /* A new dimension `dim` counts the trips. Only in an even loop. */
  RD_WIDE_WRITTEN, /* It is carried, and each trip replaces a tile of its own. */
  RD_WIDE_ACCUMULATOR, /* It is carried, or a fixed slice of that, and one generic updates it. */
  RD_WIDE_UNUSABLE
} rd_wide_kind;

typedef struct {
  rd_wide_kind kind;
  MlirValue value;
  MlirType tile; /* Its type on one trip. */
  int dim;
  int64_t scale, halo;  /* A strip's tile has `halo` more cells than the distance between tiles. */
  MlirOperation writer; /* The insert into one that is written. */
} rd_wide;

typedef struct {
  rd_trips trips;
  rd_ir *ir;
  rd_builder at;  /* Before the op at hand. */
  rd_mixed count; /* Of an even loop's trips. */
  rd_map wide;
  /* In cells: the largest tensor that the loop takes a slice of, and the largest that it makes. */
  double largest_sliced, largest_made;
} rd_untiler;

static inline bool rd_is_even(const rd_untiler *u) {
  return u->trips.sizes.count == 0;
}

rd_wide rd_wide_of(const rd_untiler *u, MlirValue value);
/* Gives the uses of `old` to the wide value, which may be `old` itself. */
void rd_set_wide(rd_untiler *u, MlirValue old, rd_wide wide);
MlirType rd_wide_type(const rd_untiler *u, rd_wide wide);
/* With a guess for unknown extents. */
double rd_wide_cells(const rd_untiler *u, rd_wide wide);
/* The extent that tiles of this size cover in an even loop, if they are `scale` apart. */
rd_mixed rd_build_covered(rd_untiler *u, int64_t size, int64_t scale);

/* Whether it is the same on every trip, and all its cells are equal or undefined. */
bool rd_is_uniform(rd_wide wide);
/* Makes a value of the kind, dimension, scale and halo of `wanted`. False if it cannot. */
bool rd_convert_wide(rd_untiler *u, rd_wide *wide, rd_wide wanted);
/* Leaves a stack as it is, and makes one of anything else. */
bool rd_stack(rd_untiler *u, rd_wide *wide);

/* Each widens one kind of op, or gives false. */
typedef bool rd_widening(rd_untiler *u, MlirOperation op);
rd_widening rd_widen_extract_slice, rd_widen_insert_slice, rd_widen_generic;
/* Whether two slices have the same offsets, sizes and strides. */
bool rd_same_box(rd_ir *ir, MlirOperation a, MlirOperation b);

#endif
