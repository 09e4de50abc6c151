/* The regions that reductions, scatters and sorts apply to single cells. */
#ifndef RD_IMPORT_STABLEHLO_COMBINER_H
#define RD_IMPORT_STABLEHLO_COMBINER_H

#include "import/stablehlo/scalars/scalar.h"

/* Lowers a block on scalars, and gives its `result_count` results: after a failure, dummies. */
rd_hlo_scalar *rd_hlo_call_scalar(rd_hlo *hlo, MlirBlock block, const rd_hlo_scalar *arguments,
                                  int argument_count, int result_count);

/* Folds `count` cells into as many accumulators. */
typedef struct {
  MlirBlock body;
  int count;
  const rd_hlo_rule *rule; /* If the body is just this op, on its two arguments. */
  /* What the body works on, and what to accumulate in: f32 for a sum of 16-bit floats. */
  MlirType *types, *accumulators;
} rd_hlo_combiner;

rd_hlo_combiner rd_hlo_read_combiner(rd_hlo *hlo, int region, int count);
/* Converts the cells to the accumulators' types. */
rd_hlo_scalar *rd_hlo_combine(rd_hlo *hlo, const rd_hlo_combiner *combiner,
                              const rd_hlo_scalar *accumulators, const rd_hlo_scalar *cells);
/* The value that the op leaves any other unchanged with. False if none is known. */
bool rd_hlo_neutral(rd_hlo *hlo, const rd_hlo_rule *rule, MlirType type, rd_hlo_scalar *neutral);

/* A private function on scalars, under construction. */
typedef struct {
  rd_hlo *hlo;
  MlirOperation op;
  rd_hlo_scalar *arguments;
  rd_builder outside;
} rd_hlo_helper;

/* Ops are now built in the function. */
rd_hlo_helper rd_hlo_begin_helper(rd_hlo *hlo, const char *stem, rd_types arguments,
                                  MlirType result);
/* Gives the function's symbol. */
MlirAttribute rd_hlo_end_helper(rd_hlo_helper *helper, rd_hlo_scalar result);
/* Instead of that, asks whether upstream folds the result, an i1, to true. The function is gone. */
bool rd_hlo_folds_to_true(rd_hlo_helper *helper, rd_hlo_scalar result);

#endif
