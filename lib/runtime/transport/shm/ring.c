/* Each word has one writer, and release stores pair with acquire loads. */
#include "runtime/transport/shm/ring.h"

#include <stddef.h>

RT_API int64_t rt_ring_bytes(int64_t capacity) {
  return (int64_t)sizeof(rt_ring_memory) +
         RT_RING_FRAMES * ((int64_t)sizeof(rt_ring_frame) + capacity);
}

static rt_ring_frame *rt_ring_next(const rt_ring *ring) {
  size_t pitch = sizeof(rt_ring_frame) + (size_t)ring->capacity;
  return (rt_ring_frame *)(ring->memory->frames + ring->used % RT_RING_FRAMES * pitch);
}

/* Reads the receiver's cache line only when the last reading is not enough. */
RT_API bool rt_ring_holds_at_most(rt_ring *ring, uint64_t frames) {
  if (ring->used - ring->released > frames)
    ring->released = atomic_load_explicit(&ring->memory->released, memory_order_acquire);
  return ring->used - ring->released <= frames;
}

RT_API rt_ring_frame *rt_ring_claim(rt_ring *ring) {
  return rt_ring_holds_at_most(ring, RT_RING_FRAMES - 1) ? rt_ring_next(ring) : NULL;
}

RT_API void rt_ring_publish(rt_ring *ring) {
  rt_ring_frame *frame = rt_ring_next(ring);
  atomic_store_explicit(&frame->number, ++ring->used, memory_order_release);
}

RT_API const rt_ring_frame *rt_ring_peek(const rt_ring *ring) {
  rt_ring_frame *frame = rt_ring_next(ring);
  return atomic_load_explicit(&frame->number, memory_order_acquire) > ring->used ? frame : NULL;
}

RT_API void rt_ring_release(rt_ring *ring) {
  atomic_store_explicit(&ring->memory->released, ++ring->used, memory_order_release);
}
