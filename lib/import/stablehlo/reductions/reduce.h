/* What reductions of whole dimensions, of windows and of prefixes share. */
#ifndef RD_IMPORT_STABLEHLO_REDUCE_H
#define RD_IMPORT_STABLEHLO_REDUCE_H

#include "import/stablehlo/base/nest.h"
#include "import/stablehlo/walk/combiner.h"

typedef struct {
  rd_hlo_combiner combiner;
  rd_hlo_values inputs;
  rd_hlo_value *initial; /* Of rank 0, in the accumulators' types. */
} rd_hlo_reduction;

/* From operands that are the inputs and then their initial values, and from a region. */
bool rd_hlo_read_reduction(rd_hlo *hlo, rd_hlo_values operands, int region,
                           rd_hlo_reduction *reduction);
/* Adds the accumulators to a nest, as results of this shape. */
void rd_hlo_accumulate(rd_hlo_nest *nest, const rd_hlo_reduction *reduction, rd_integers shape,
                       rd_integers loops);
/* Converts accumulators to the types of the op's results. */
void rd_hlo_round_results(rd_hlo *hlo, const rd_hlo_reduction *reduction,
                          const rd_hlo_value *accumulators, rd_hlo_value *results);

/* Along these dimensions. The result is of the working type. */
rd_hlo_value rd_hlo_sum(rd_hlo *hlo, rd_hlo_value value, rd_integers dims);

/* cumulative.c: the windows that hold each cell and all before it along `dim`, or all after it,
 * and are padded with `initial`. For a reduction of one input; gives the accumulator's type. False
 * if it knows no neutral value for the combiner. */
bool rd_hlo_cumulate(rd_hlo *hlo, const rd_hlo_reduction *reduction, rd_hlo_value initial, int dim,
                     bool backwards, rd_hlo_value *totals);

#endif
