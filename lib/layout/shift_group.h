/* What a shift is told each time that it runs. */
#ifndef RT_SHIFT_GROUP_H
#define RT_SHIFT_GROUP_H

#include <stdint.h>

/* The next few dimensions of each array, which count as one in row-major order. The source's cell i
 * becomes the result's cell i + offset; if `periodic`, so it does at any multiple of its extent. */
typedef struct {
  int64_t from_dims, to_dims, periodic, offset;
} rt_shift_group;

typedef enum {
  RT_SHIFT_FREE,
  RT_SHIFT_FIXED, /* Every run has the same offsets. */
  RT_SHIFT_LOCAL  /* No cell leaves its rank, so ranks need not run it together. */
} rt_shift_kind;

#endif
