/* Tensors that cost less to make again than to move. */
#ifndef RD_TRANSFORMS_PARTITION_REMAKE_H
#define RD_TRANSFORMS_PARTITION_REMAKE_H

#include "transforms/partition/tiles.h"

MlirValue rd_remake(rd_site *site, const rd_tensor *tensor, const rd_tiling *tiling);

#endif
