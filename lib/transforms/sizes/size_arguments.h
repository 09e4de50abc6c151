/* `index` arguments that decide an extent. They become size parameters, which f_create takes. */
#ifndef RD_TRANSFORMS_SIZE_ARGUMENTS_H
#define RD_TRANSFORMS_SIZE_ARGUMENTS_H

#include "transforms/sizes/sizes.h"

/* Gives each a size class, as if it were a tensor's one extent. `ops` are all of the function's. */
void rd_find_size_arguments(rd_sizes *sizes, rd_ops ops);
bool rd_is_size_argument(const rd_sizes *sizes, MlirValue value);
/* Whether it is an index or an i64. Arithmetic on narrower integers wraps where sizes do not. */
bool rd_has_64_bits(MlirValue value);

#endif
