/* `index` values as sums of terms, so that offsets and sizes can be compared however they are
 * spelled. The arithmetic wraps, as that of indices does. */
#ifndef RD_IMPORT_LOOPS_SUMS_H
#define RD_IMPORT_LOOPS_SUMS_H

#include "ir/build.h"

/* The coefficient times one or two values. A missing second factor is null. */
typedef struct {
  int64_t coefficient;
  MlirValue factors[2];
} rd_term;

typedef struct {
  int64_t constant;
  RD_VECTOR(rd_term) terms;
} rd_sum;

/* Whether the op is one that rd_sum_of can look through. */
bool rd_is_sum_op(MlirOperation op);
/* Whether two values are one, or are computed alike from the same values. */
bool rd_same_index(MlirValue a, MlirValue b);

rd_sum rd_sum_of(rd_ir *ir, MlirValue value);
/* a + scale * b */
rd_sum rd_sum_add(rd_ir *ir, rd_sum a, int64_t scale, rd_sum b);
/* False if a term would have more than two factors. */
bool rd_sum_multiply(rd_ir *ir, rd_sum a, rd_sum b, rd_sum *product);
/* Writes `sum` as factor * (the result) + *rest. */
rd_sum rd_sum_coefficient(rd_ir *ir, rd_sum sum, MlirValue factor, rd_sum *rest);

bool rd_sum_is(rd_sum sum, int64_t constant);
bool rd_sums_equal(rd_ir *ir, rd_sum a, rd_sum b);
/* Whether a is a whole multiple of b. */
bool rd_sum_ratio(rd_ir *ir, rd_sum a, rd_sum b, int64_t *ratio);

MlirValue rd_build_sum(rd_builder *builder, rd_sum sum);

#endif
