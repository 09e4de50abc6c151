/* Reading shardings from `shard` ops. Each function fails with a located error. */
#ifndef RD_IMPORT_SHARD_READ_H
#define RD_IMPORT_SHARD_READ_H

#include "import/shard/sharding.h"

typedef struct {
  rd_ir *ir;
  rd_map grids; /* From a name. */
} rd_shard_reader;

rd_shard_reader rd_shard_reader_of(rd_ir *ir, MlirOperation module);

/* Whether it is an op of the dialect that communicates, or asks where its rank is. */
bool rd_shard_is_for_one_rank(MlirOperation op);
/* Whether it is a shard.shard with annotate_for_users. */
bool rd_shard_is_for_users(MlirOperation op);
/* The shard.shard that says in which layout the tensor is. Null, with no error, if none does. */
MlirOperation rd_shard_annotation_of(rd_ir *ir, MlirValue tensor);

/* The shard.sharding behind a shard.shard or a shard.shard_shape, through any shard.get_sharding.
 * Null after an error. */
MlirOperation rd_shard_sharding_of(rd_ir *ir, MlirOperation shard);

/* Reads the grid that the op names. */
bool rd_shard_read_grid(rd_shard_reader *reader, MlirOperation op, rd_sharding *sharding);
/* Of a shard.sharding or a shard.update_halo. */
bool rd_shard_read_sharding(rd_shard_reader *reader, MlirOperation op, rd_sharding *sharding);
/* For an array of that shape. NULL after an error at `op`. */
const redist_layout *rd_shard_layout(rd_ir *ir, MlirOperation op, const rd_sharding *sharding,
                                     rd_integers shape);
/* Of a shard.shard. NULL after an error. */
const redist_layout *rd_shard_annotated_layout(rd_shard_reader *reader, MlirOperation op);

#endif
