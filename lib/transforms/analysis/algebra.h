/* What scalar code does to reductions: which one it is, and which pending ones pass through it. */
#ifndef RD_TRANSFORMS_ALGEBRA_H
#define RD_TRANSFORMS_ALGEBRA_H

#include "ir/build.h"
#include "redist/layout.h"

/* Whether `next` is a standard combination of `accumulator` with something independent of it. */
bool rd_step_reduction(MlirValue accumulator, MlirValue next, redist_reduction *reduction);

/* These take a scalar or a tensor type. */
bool rd_rounds(MlirType type);
/* A reduction that gives back one value exactly, if all the others are neutral. */
bool rd_masking_reduction(MlirType type, redist_reduction *reduction);

/* Whether combining copies of a value gives that value. */
bool rd_is_idempotent(redist_reduction reduction);
/* For `or` and the reductions that are not idempotent, on a type that has a masking reduction. */
MlirValue rd_build_neutral(rd_builder *builder, MlirType element, redist_reduction reduction);
MlirValue rd_build_zero(rd_builder *builder, MlirType element);
/* Whether the generic yields one constant that stays the same when its copies are combined. */
bool rd_fill_survives(MlirOperation generic, redist_reduction reduction);

/* A bit for each reduction that may stay pending in the generic's result when it is pending in
 * just the listed body arguments. */
uint32_t rd_linear_reductions(rd_ir *ir, MlirOperation generic, rd_integers arguments);

#endif
