/* A queue of fixed frames in shared memory, from one process to one other. It never blocks. */
#ifndef RT_RING_H
#define RT_RING_H

#include <stdatomic.h>
#include <stdbool.h>

#include "runtime/base/pool.h"

enum { RT_RING_FRAMES = 4 };

/* Where a frame says that the cells are, if not in the shared buffer of that number. */
enum { RT_RING_INLINE = -1, RT_RING_SPILLED = -2 };

typedef struct {
  _Atomic uint64_t number; /* Counts from 1; storing it publishes the frame. */
  int64_t buffer;
  int64_t offset; /* Of the sender's whole tile in a shared buffer, or of the cells in the spill. */
  _Alignas(RT_CACHE_LINE) char cells[];
} rt_ring_frame;

typedef struct {
  _Atomic uint64_t released;
  /* Neighbouring cache lines are fetched in pairs. */
  _Alignas(2 * RT_CACHE_LINE) char frames[];
} rt_ring_memory;

/* One process's end. Both start zeroed, as does the memory. */
typedef struct {
  rt_ring_memory *memory;
  int64_t capacity;        /* The bytes of cells in a frame: a multiple of the cache line. */
  uint64_t used, released; /* Slots so far; the sender's `released` may lag. */
  int neighbour;           /* The other end's place on the node. */
  char *spill;             /* Two halves, each with room for all that a detached run sends. */
  int64_t spill_bytes;     /* Of one half. */
  int last_half;
} rt_ring;

RT_API int64_t rt_ring_bytes(int64_t capacity);

/* The sender's next frame, or NULL while the ring is full. */
RT_API rt_ring_frame *rt_ring_claim(rt_ring *ring);
RT_API void rt_ring_publish(rt_ring *ring);
/* Whether the receiver has released all but so many frames. */
RT_API bool rt_ring_holds_at_most(rt_ring *ring, uint64_t frames);

/* The receiver's next frame, or NULL while the ring is empty. */
RT_API const rt_ring_frame *rt_ring_peek(const rt_ring *ring);
RT_API void rt_ring_release(rt_ring *ring);

#endif
