/* The classes of extents that must be equal. */
#ifndef RD_TRANSFORMS_SIZE_CLASSES_H
#define RD_TRANSFORMS_SIZE_CLASSES_H

#include "transforms/sizes/sizes.h"

typedef struct rd_size_class {
  struct rd_size_class *parent;
  int64_t extent; /* As rd_extents_of gives it. */
} rd_size_class;

/* `ops` are all of the function's. False after an error. */
bool rd_tie_sizes(rd_sizes *sizes, MlirOperation function, rd_ops ops);
rd_size_class *rd_size_class_of(rd_sizes *sizes, MlirValue tensor, int dim);

/* The rank of a tensor that has a `?` extent; 0 for any other value. */
int rd_unknown_rank(MlirValue value);
/* Whether it is a tensor.dim of a constant dimension. */
bool rd_is_dim_query(MlirOperation op, int64_t *dim);
/* The REDIST_SIZE that a redist.size gives. */
int64_t rd_size_parameter(MlirOperation size);

#endif
