/* Rearranges the blocks of a dense tile within its own memory, with a sixteenth of it to spare. */
#ifndef MV_SHUFFLE_H
#define MV_SHUFFLE_H

#include "move/describe/tile.h"

typedef struct mv_shuffle mv_shuffle;

/* Within a stage. The two tiles are dense and have the same number of cells. A block is an interval
 * for each dimension, and the blocks have every cell of each tile once. It borrows them all. */
mv_shuffle *mv_shuffle_prepare(mv_setup *setup, const mv_tile tiles[2], int block_count,
                               const rt_span *const *blocks);
int64_t mv_shuffle_spare_bytes(const mv_shuffle *shuffle);
/* False if out of memory, and then the tile is spoilt. */
bool mv_shuffle_run(mv_shuffle *shuffle, char *tile, char *spare);

#endif
