/* The ops that redist.shift can stand for. */
#ifndef RD_TRANSFORMS_REWRITE_SHIFTS_H
#define RD_TRANSFORMS_REWRITE_SHIFTS_H

#include "dialect/shift.h"

/* An offset: a constant, and values that are added or subtracted. */
typedef struct {
  int64_t constant;
  rd_values terms[2];
} rd_offset;

typedef enum { RD_SHIFTS_OUT, RD_SHIFTS_IN, RD_SHIFTS_SHAPE } rd_shift_use;

typedef struct {
  MlirOperation op;
  rd_shift_use use; /* For a slice, an insert or a reshape. */
  MlirValue source;
  bool is_fixed;    /* Its offsets are constants. */
  bool is_extended; /* The op reads the source through a redist.extend, */
  bool has_zeros;   /* which adds zeros. */
  rd_shift_groups groups;
  rd_offset offsets[REDIST_MAX_DIMS];
} rd_shift_match;

/* False unless the op is a slice without strides, a redist.insert, or a static redist.reshape. */
bool rd_match_shift(rd_ir *ir, MlirOperation op, rd_shift_match *match);
/* Builds the shift before the op, which stays as it is. */
MlirValue rd_build_matched_shift(rd_ir *ir, const rd_shift_match *match);

#endif
