/* Large blocks that a run has freed, kept for its next allocations and for the next run. The C
 * library would return them to the system, which then faults every page in again.
 *
 * All are blocks of malloc, so code that knows nothing of this may free one, or supply one. */
#ifndef RT_SPARE_BLOCKS_H
#define RT_SPARE_BLOCKS_H

#include <stdint.h>

typedef struct {
  void *first;  /* Each block starts with the address of the next. */
  int64_t lent; /* No more blocks are taken back than this. */
} rt_spare_blocks;

/* As malloc and free. */
void *rt_spare_blocks_take(rt_spare_blocks *spare, int64_t bytes);
void rt_spare_blocks_give(rt_spare_blocks *spare, void *block);
int64_t rt_spare_blocks_bytes(const rt_spare_blocks *spare);
void rt_spare_blocks_release(rt_spare_blocks *spare);

#endif
