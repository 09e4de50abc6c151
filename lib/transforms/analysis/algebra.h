/* What scalar code does to reductions: which one it is, and which pending ones pass through it. */
#ifndef RD_TRANSFORMS_ALGEBRA_H
#define RD_TRANSFORMS_ALGEBRA_H

#include "ir/build.h"
#include "redist/layout.h"

/* Whether `next` is a standard combination of `accumulator` with something independent of it. */
bool rd_step_reduction(MlirValue accumulator, MlirValue next, redist_reduction *reduction);

/* These take a scalar or a tensor type. */
bool rd_rounds(MlirType type);
/* Whether the run time can reduce its elements, and code can make neutral ones. */
bool rd_can_be_pending(MlirType type);
/* The reduction that gives back one value bit for bit, if all the others are neutral. For floats
 * that is the `or` of their bits, which no arithmetic lets through. */
redist_reduction rd_masking_reduction(MlirType type);

/* Whether combining copies of a value gives that value. */
bool rd_is_idempotent(redist_reduction reduction);
/* For `or` and the reductions that are not idempotent, on a type that can be pending. */
MlirValue rd_build_neutral(rd_builder *builder, MlirType element, redist_reduction reduction);
MlirValue rd_build_zero(rd_builder *builder, MlirType element);
/* Whether the generic yields one constant that stays the same when its copies are combined. */
bool rd_fill_survives(MlirOperation generic, redist_reduction reduction);

/* A bit for each reduction that may stay pending in the generic's result when it is pending in
 * just the listed body arguments. With `reassociates`, each op counts as `fastmath<reassoc>`. */
uint32_t rd_linear_reductions(rd_ir *ir, MlirOperation generic, rd_integers arguments,
                              bool reassociates);
/* Whether the op that takes this body argument has `fastmath<reassoc>`. */
bool rd_accumulator_reassociates(MlirValue accumulator);

#endif
