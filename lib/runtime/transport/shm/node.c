/* Each rank owns the memory that it writes, and maps that of the ranks that it receives from. */
#include "runtime/transport/shm/node.h"

#include <unistd.h>

#include "runtime/base/ranks.h"
#include "support/checked.h"

/* One slot for each peer should stay in the cache, beside the cells that are being copied. */
enum { RT_RING_ROUND_BYTES = 128 << 10, RT_PREFERRED_RING_SLOT = 32 << 10 };

RT_API int rt_node_join(rt_node *node, MPI_Comm comm, int most_ranks) {
  MPI_Comm machine;
  RT_TRY(RT_MPI(MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine)));
  node->comm = machine;
  int ranks;
  MPI_Comm_size(machine, &ranks);
  node->crowded = ranks > sysconf(_SC_NPROCESSORS_ONLN);
  if (most_ranks > 0) {
    MPI_Comm_rank(machine, &node->place);
    int status = RT_MPI(MPI_Comm_split(machine, node->place / most_ranks, 0, &node->comm));
    MPI_Comm_free(&machine);
    RT_TRY(status);
  }
  MPI_Comm_size(node->comm, &node->size);
  return RT_MPI(MPI_Comm_rank(node->comm, &node->place));
}

static int rt_node_list_ranks(rt_node *node, MPI_Comm comm) {
  MPI_Group part, whole;
  RT_TRY(RT_MPI(MPI_Comm_group(node->comm, &part)));
  int status = RT_MPI(MPI_Comm_group(comm, &whole));
  if (status == RT_OK) {
    for (int place = 0; place < node->size && status == RT_OK; place++)
      status = RT_MPI(MPI_Group_translate_ranks(part, 1, &place, whole, &node->ranks[place]));
    MPI_Group_free(&whole);
  }
  MPI_Group_free(&part);
  return status;
}

RT_API int rt_node_prepare(rt_node *node, MPI_Comm comm, rt_pool *pool, int buffer_count) {
  if (node->size == 0)
    return RT_OK;
  node->buffer_count = buffer_count;
  node->ranks = RT_NEW(pool, int, node->size);
  node->rings[0] = RT_NEW(pool, rt_ring, node->size);
  node->rings[1] = RT_NEW(pool, rt_ring, node->size);
  node->segments = RT_NEW(pool, rt_segment, (buffer_count + (int64_t)1) * node->size);
  node->offers = RT_NEW(pool, rt_segment_offer, node->size);
  node->directory = RT_NEW(pool, int64_t, 4 * node->size);
  if (!node->ranks || !node->rings[0] || !node->rings[1] || !node->segments || !node->offers ||
      !node->directory)
    return RT_ERROR_NO_MEMORY;
  return rt_node_list_ranks(node, comm);
}

static rt_segment *rt_node_row(const rt_node *node, int64_t buffer) {
  return node->segments + (buffer + 1) * node->size;
}

RT_API void rt_node_leave(rt_node *node) {
  if (node->size == 0)
    return;
  for (int64_t i = 0; node->segments && i < (node->buffer_count + (int64_t)1) * node->size; i++)
    rt_segment_detach(&node->segments[i]);
  MPI_Comm_free(&node->comm);
  *node = (rt_node){0};
}

static rt_ring *rt_node_find_ring(const rt_node *node, int side, int rank) {
  int place = rt_find_rank(node->ranks, node->size, rank);
  return place < 0 ? NULL : &node->rings[side][place];
}

RT_API void rt_node_request_ring(rt_node *node, int rank, int64_t bytes) {
  rt_ring *ring = rt_node_find_ring(node, 0, rank);
  if (ring)
    ring->capacity = rd_max(ring->capacity, bytes);
}

RT_API rt_ring *rt_node_ring(const rt_node *node, int side, int rank) {
  rt_ring *ring = rt_node_find_ring(node, side, rank);
  return ring && ring->memory ? ring : NULL;
}

/* Fills a row of segments, on every rank of `comm` or on none. */
static int rt_node_share(rt_node *node, MPI_Comm comm, rt_segment *row, int64_t bytes,
                         bool *shared) {
  rt_segment_offer offer = {0};
  int works = bytes == 0 || rt_segment_create(bytes, &row[node->place], &offer), all_work = 0;
  int status = RT_MPI(MPI_Allgather(&offer, RT_OFFER_WORDS, MPI_INT64_T, node->offers,
                                    RT_OFFER_WORDS, MPI_INT64_T, node->comm));
  for (int place = 0; place < node->size && works; place++)
    if (node->rings[1][place].capacity > 0)
      works = status == RT_OK && rt_segment_attach(&node->offers[place], &row[place]);
  /* This also tells each owner that its offer has been taken up. */
  if (MPI_Allreduce(&works, &all_work, 1, MPI_INT, MPI_MIN, comm) != MPI_SUCCESS)
    status = RT_ERROR_MPI;
  rt_segment_withdraw(&offer);
  *shared = status == RT_OK && all_work;
  for (int place = 0; place < node->size && !*shared; place++)
    rt_segment_detach(&row[place]);
  return status;
}

/* Cuts the requests down to the budget. Each entry is a ring's capacity and its offset. */
static int64_t rt_node_lay_out_rings(const rt_node *node, int64_t budget, int64_t *entries) {
  int ring_count = 0;
  for (int place = 0; place < node->size; place++)
    ring_count += node->rings[0][place].capacity > 0;
  ring_count += ring_count == 0;
  int64_t most = rd_min((budget / ring_count - rt_ring_bytes(0)) / RT_RING_SLOTS,
                        rd_max(RT_PREFERRED_RING_SLOT, RT_RING_ROUND_BYTES / ring_count));
  int64_t most_lines = rd_max(0, most / RT_CACHE_LINE), bytes = 0;
  for (int place = 0; place < node->size; place++) {
    int64_t lines = rd_ceil_divide(node->rings[0][place].capacity, RT_CACHE_LINE);
    int64_t capacity = rd_min(lines, most_lines) * RT_CACHE_LINE;
    entries[2 * place] = capacity;
    entries[2 * place + 1] = bytes;
    bytes += capacity > 0 ? rt_ring_bytes(capacity) : 0;
  }
  return bytes;
}

/* Reads back, through the sender's own mapping, a word that only this ring can hold. */
static void rt_probe_sender(const rt_segment_offer *offer, int64_t offset, rt_ring_memory *memory) {
  int64_t found = 0, address = offer->address + offset + (int64_t)offsetof(rt_ring_memory, probe);
  memory->probe = ~offer->inode;
  if (rt_read_process(offer->process, address, &found, sizeof found) && found == memory->probe)
    memory->readable = offer->process;
}

RT_API int rt_node_open_rings(rt_node *node, MPI_Comm comm, int64_t budget) {
  if (node->size == 0)
    return RT_OK;
  int64_t *entries[2] = {node->directory, node->directory + 2 * node->size};
  int64_t bytes = rt_node_lay_out_rings(node, budget, entries[0]);
  RT_TRY(RT_MPI(MPI_Alltoall(entries[0], 2, MPI_INT64_T, entries[1], 2, MPI_INT64_T, node->comm)));
  for (int side = 0; side < 2; side++)
    for (int place = 0; place < node->size; place++)
      node->rings[side][place] =
          (rt_ring){.capacity = entries[side][2 * place], .neighbour = place};
  bool shared;
  RT_TRY(rt_node_share(node, comm, node->segments, bytes, &shared));
  if (!shared)
    rt_node_leave(node);
  for (int side = 0; side < 2; side++)
    for (int place = 0; place < node->size; place++) {
      char *base = node->segments[side == 0 ? node->place : place].base;
      rt_ring *ring = &node->rings[side][place];
      if (ring->capacity > 0)
        ring->memory = (rt_ring_memory *)(base + entries[side][2 * place + 1]);
      if (ring->capacity > 0 && side == 1)
        rt_probe_sender(&node->offers[place], entries[side][2 * place + 1], ring->memory);
    }
  return RT_OK;
}

RT_API int64_t rt_node_ring_bytes(const rt_node *node) {
  return node->size > 0 ? node->segments[node->place].bytes : 0;
}

RT_API void *rt_node_share_buffer(rt_node *node, MPI_Comm comm, int buffer, int64_t bytes) {
  if (node->size == 0)
    return NULL;
  bool shared;
  rt_segment *row = rt_node_row(node, buffer);
  rt_node_share(node, comm, row, rd_max(1, bytes), &shared);
  return row[node->place].base;
}

RT_API int rt_node_find_buffer(const rt_node *node, const void *address, int64_t *offset) {
  for (int buffer = 0; buffer < node->buffer_count; buffer++) {
    const rt_segment *segment = &rt_node_row(node, buffer)[node->place];
    uintptr_t distance = (uintptr_t)address - (uintptr_t)segment->base;
    if (distance < (uintptr_t)segment->bytes) {
      *offset = (int64_t)distance;
      return buffer;
    }
  }
  return RT_RING_INLINE;
}

RT_API const char *rt_node_buffer(const rt_node *node, int64_t buffer, int place) {
  return rt_node_row(node, buffer)[place].base;
}
