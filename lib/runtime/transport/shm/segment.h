/* Memory that other processes of the node can map. It has no name in any file system, so nothing
 * is left behind however the job ends. Only Linux has it; elsewhere every call fails. */
#ifndef RT_SEGMENT_H
#define RT_SEGMENT_H

#include <stdbool.h>
#include <stdint.h>

#include "runtime/base/api.h"

/* A zeroed one is not mapped. */
typedef struct {
  char *base;
  int64_t bytes;
} rt_segment;

/* Tells another process where to find a segment, until its owner withdraws it. */
typedef struct {
  int64_t process, descriptor, device, inode, bytes, reserved;
} rt_segment_offer;

enum { RT_OFFER_WORDS = sizeof(rt_segment_offer) / sizeof(int64_t) };

/* Zeroed. The first `reserved` bytes get their pages now, and the rest when they are touched. On
 * failure, offer->bytes is 0. */
RT_API bool rt_segment_create(int64_t bytes, int64_t reserved, rt_segment *segment,
                              rt_segment_offer *offer);
RT_API bool rt_segment_attach(const rt_segment_offer *offer, rt_segment *segment);
RT_API void rt_segment_withdraw(const rt_segment_offer *offer);
RT_API void rt_segment_detach(rt_segment *segment);

#endif
