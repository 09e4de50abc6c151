/* How a call may be split, written like an einsum:
 *
 *   ik, kj -> ij                  a product; k is in no result, so its split leaves a pending sum
 *   ...ij -> ...i; max(j)         any leading dimensions, and another reduction
 *   i{1}j{1,2} -> ij; periodic(i) halos
 *   i*32 _ -> i                   32 cells for each i, and a dimension that is needed whole
 *   ij, j -> ij; whole(j)
 */
#ifndef RD_IR_SPLIT_RULE_H
#define RD_IR_SPLIT_RULE_H

#include "ir/ir.h"
#include "redist/layout.h"

/* What a letter, or one of the dimensions of `...`, stands for. */
typedef struct {
  char letter;
  int64_t extent;
  bool whole, reduces;
  bool cyclic; /* Its blocks need not be intervals. */
  redist_edge edge;
} rd_factor;

typedef struct {
  int factor; /* -1 for `_`. */
  int64_t multiple, halo_low, halo_high;
} rd_rule_dim;

typedef struct {
  RD_VECTOR(rd_factor) factors;
  rd_rule_dim **terms; /* For each tensor, and each of its dimensions. */
  redist_reduction reduction;
} rd_split_rule;

/* Reads a redist.call's rule, against the whole shape of each of rd_call_tensors. A negative
 * extent is unknown. False after an error at the op. */
bool rd_split_rule_read(rd_ir *ir, MlirOperation op, const rd_integers *shapes,
                        rd_split_rule *rule);
/* Whether the dimension has the factor's own extent. */
bool rd_rule_dim_is_plain(rd_rule_dim dim);

#endif
