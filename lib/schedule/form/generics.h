/* What the loops of a linalg.generic on tiles do. */
#ifndef RD_SCHEDULE_GENERICS_H
#define RD_SCHEDULE_GENERICS_H

#include "ir/generic.h"
#include "schedule/form/attributes.h"

typedef enum {
  RD_FORM_MAP,       /* Each point of the loops makes one cell of each output, and all of them. */
  RD_FORM_REDUCTION, /* Every cell of each output is made, by the same further loops. */
  RD_FORM_UPDATE,    /* Any other: the outputs start with their old values, and cells change. */
  RD_FORM_PRODUCT,   /* Has redist.product. */
  RD_FORM_TREE       /* Has redist.tree. */
} rd_form;

rd_form rd_form_of(rd_ir *ir, MlirOperation op, const rd_generic *generic);
/* One of the first three, whatever the attributes. */
rd_form rd_form_of_loops(rd_ir *ir, const rd_generic *generic);
/* Whether the op, which may be null, is a generic of the form RD_FORM_MAP with one output. */
bool rd_is_single_map(rd_ir *ir, MlirOperation op);
/* Whether a reader can compute the op's cells one at a time: it is a map, or a short reduction. */
bool rd_can_fuse(rd_ir *ir, MlirOperation op, const rd_generic *generic);

/* The operand and dimension whose extent is the loop's: an output's, if one follows the loop.
 * NULL if no subscript is just that loop. */
const rd_access *rd_loop_range(const rd_generic *generic, int loop, int *dim);
/* The loop's trips if they are the same on every rank, or else REDIST_DYNAMIC. */
int64_t rd_loop_size(const rd_generic *generic, int loop);
/* A tile's extent, or a guess where that varies or is unknown. For choices of speed only. */
int64_t rd_typical_extent(rd_ir *ir, MlirValue tile, int dim);
int64_t rd_typical_trips(rd_ir *ir, const rd_generic *generic, int loop);
/* Their products over all dimensions, and over all loops. */
double rd_typical_cells(rd_ir *ir, MlirValue tile);
double rd_typical_points(rd_ir *ir, const rd_generic *generic);
/* Whether the access's element changes along the loop. */
bool rd_access_follows(const rd_access *access, int loop);
bool rd_access_is_linear(const rd_access *access);
/* The first dimension whose subscript is just the loop, or -1. */
int rd_dim_of_loop(const rd_access *access, int loop);

/* Whether the body uses the value of the op's operand. */
bool rd_body_reads(MlirOperation op, int operand);
/* The op that alone uses the value of an output and makes its next value; null if there is none. */
MlirOperation rd_combiner_of(MlirOperation op, const rd_generic *generic, int output);
/* The operand of that op which is not the output's value. */
MlirValue rd_term_of(MlirOperation op, const rd_generic *generic, int output);

#endif
