/* What changes from one trip of an scf.for to the next. */
#ifndef RD_IMPORT_LOOPS_TRIPS_H
#define RD_IMPORT_LOOPS_TRIPS_H

#include "import/loops/sums.h"

enum { RD_FOR_FIRST, RD_FOR_END, RD_FOR_STEP, RD_FOR_CARRIED }; /* Its operands. */

/* A ragged loop cuts its last tile short, with `min(length, rest)` or `max(0, that)`, where `rest`
 * falls by `length` on each trip. Any other loop is even, and has a `length` of 1. */
typedef struct {
  rd_ir *ir;
  MlirOperation op;
  MlirBlock body;
  MlirValue counter;
  rd_sum first, end, step;
  int64_t count; /* REDIST_DYNAMIC unless the bounds are constant. */
  rd_map varying;
  rd_values sizes; /* The values that hold this trip's share of `length`, if it is ragged. */
  MlirValue rest;
  rd_sum length, total; /* The second is `rest` on the first trip. */
  bool covers;          /* Whether the trips of a ragged loop are known to use up `total`. */
} rd_trips;

rd_trips rd_trips_of(rd_ir *ir, MlirOperation loop);

/* For a value defined outside the body, or by an op directly in it. */
bool rd_varies(const rd_trips *trips, MlirValue value);
bool rd_sum_varies(const rd_trips *trips, rd_sum sum);
/* Whether the op or one inside it uses such a value. */
bool rd_op_varies(const rd_trips *trips, MlirOperation op);

/* Whether the sum grows by the same multiple of `length` on each trip. */
bool rd_advances_by(const rd_trips *trips, rd_sum sum, int64_t *scale);
/* Whether the sum is a constant and a multiple of a ragged loop's size. */
bool rd_is_in_sizes(const rd_trips *trips, rd_sum sum, int64_t *scale, int64_t *constant);

/* Moves the body's ops to the builder, as one trip with these values for the counter and what is
 * carried, and gives what that trip yields. The caller then destroys the loop. */
rd_values rd_take_trip(rd_builder *builder, MlirOperation loop, MlirValue counter,
                       const MlirValue *carried);

#endif
