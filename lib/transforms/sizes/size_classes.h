/* The classes of extents that must be equal. */
#ifndef RD_TRANSFORMS_SIZE_CLASSES_H
#define RD_TRANSFORMS_SIZE_CLASSES_H

#include "transforms/sizes/sizes.h"

typedef struct rd_size_class {
  struct rd_size_class *parent;
  int64_t extent; /* As rd_extents_of gives it. */
  int depth;      /* The fewest scf.if ops around any of its tensors. */
} rd_size_class;

/* Two extents that redist needs to be equal, though the program does not say that they always are.
 * That must be proved: to unite them would change what the program means. */
struct rd_size_claim {
  rd_size_class *a, *b;
  rd_size_class *result; /* If not NULL, control flow makes it one of the two. */
  bool proved;
  rd_size_claim *next;
};

/* `ops` are all of the function's. False after an error. */
bool rd_tie_sizes(rd_sizes *sizes, MlirOperation function, rd_ops ops);
/* A scalar that is a size has the one dimension 0. */
rd_size_class *rd_size_class_of(rd_sizes *sizes, MlirValue tensor, int dim);
rd_size_class *rd_size_root(rd_size_class *size);
bool rd_sizes_are_equal(rd_size_class *a, rd_size_class *b);
/* The number of scf.if ops around the op. */
int rd_branch_depth(MlirOperation op);

/* The rank of a tensor that has a `?` extent; 0 for any other value. */
int rd_unknown_rank(MlirValue value);
/* Whether it is a tensor.dim of a constant dimension. */
bool rd_is_dim_query(MlirOperation op, int64_t *dim);
/* The REDIST_SIZE that a redist.size gives. */
int64_t rd_size_parameter(MlirOperation size);

#endif
