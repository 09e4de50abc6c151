/* Each rank owns the memory that it writes, and maps that of the ranks that it receives from. */
#include "runtime/transport/shm/node.h"

#include <sched.h>

#include "runtime/base/ranks.h"
#include "support/checked.h"

/* One frame for each peer should stay in the cache, beside the cells that are being copied. */
enum { RT_RING_ROUND_BYTES = 128 << 10, RT_PREFERRED_RING_FRAME = 32 << 10 };

/* Each rank spreads a load of 1 over the processors that its affinity and its cpuset allow. */
static int rt_find_crowding(MPI_Comm machine, bool *crowded) {
  *crowded = false;
#ifdef CPU_COUNT
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
    CPU_ZERO(&allowed);
  float own[CPU_SETSIZE], loads[CPU_SETSIZE], share = 1 / (float)rd_max(1, CPU_COUNT(&allowed));
  for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
    own[cpu] = CPU_ISSET(cpu, &allowed) ? share : 0;
  RT_TRY(RT_MPI(MPI_Allreduce(own, loads, CPU_SETSIZE, MPI_FLOAT, MPI_SUM, machine)));
  for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
    *crowded |= own[cpu] > 0 && loads[cpu] > 1.001F;
#else
  (void)machine;
#endif
  return RT_OK;
}

/* The node is the machine's ranks from `first` on. */
static int rt_node_list_ranks(rt_node *node, MPI_Comm machine, int first, MPI_Comm comm) {
  MPI_Group part, whole;
  RT_TRY(RT_MPI(MPI_Comm_group(machine, &part)));
  int status = RT_MPI(MPI_Comm_group(comm, &whole));
  if (status == RT_OK) {
    for (int rank = first; rank < first + node->size && status == RT_OK; rank++)
      status = RT_MPI(MPI_Group_translate_ranks(part, 1, &rank, whole, &node->ranks[rank - first]));
    MPI_Group_free(&whole);
  }
  MPI_Group_free(&part);
  return status;
}

static int rt_node_make_tables(rt_node *node, rt_pool *pool) {
  for (int side = 0; side < 2; side++) {
    node->rings[side] = RT_NEW(pool, rt_ring, node->size * node->channel_count);
    node->entries[side] = RT_NEW(pool, rt_ring_entry, node->size * node->channel_count);
    if (!node->rings[side] || !node->entries[side])
      return RT_ERROR_NO_MEMORY;
  }
  node->ranks = RT_NEW(pool, int, node->size);
  node->segments = RT_NEW(pool, rt_segment, (node->buffer_count + (int64_t)1) * node->size);
  node->offers = RT_NEW(pool, rt_segment_offer, node->size);
  node->requests = RT_NEW(pool, MPI_Request, 2 * node->size);
  return node->ranks && node->segments && node->offers && node->requests ? RT_OK
                                                                         : RT_ERROR_NO_MEMORY;
}

RT_API int rt_node_join(rt_node *node, const rt_network *network, rt_pool *pool, int buffer_count) {
  MPI_Comm machine;
  RT_TRY(
      RT_MPI(MPI_Comm_split_type(network->comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine)));
  int rank, size, most = network->settings.ranks_per_node;
  MPI_Comm_rank(machine, &rank);
  MPI_Comm_size(machine, &size);
  most = most > 0 ? most : size;
  *node = (rt_node){.size = (int)rd_min(most, size - rank / most * most),
                    .place = rank % most,
                    .channel_count = network->channel_count,
                    .buffer_count = buffer_count};
  int status = rt_find_crowding(machine, &node->crowded);
  if (status == RT_OK)
    status = rt_node_make_tables(node, pool);
  if (status == RT_OK)
    status = rt_node_list_ranks(node, machine, rank - node->place, network->comm);
  MPI_Comm_free(&machine);
  return status;
}

static rt_segment *rt_node_row(const rt_node *node, int64_t buffer) {
  return node->segments + (buffer + 1) * node->size;
}

RT_API void rt_node_leave(rt_node *node) {
  for (int64_t i = 0; node->segments && i < (node->buffer_count + (int64_t)1) * node->size; i++)
    rt_segment_detach(&node->segments[i]);
  *node = (rt_node){.crowded = node->crowded};
}

RT_API rt_ring *rt_node_ring(const rt_node *node, int side, int channel, int rank) {
  int place = rt_find_rank(node->ranks, node->size, rank);
  return place < 0 ? NULL : &node->rings[side][place * node->channel_count + channel];
}

RT_API void rt_node_request_all_rings(const rt_node *node) {
  for (int i = 0; i < node->size * node->channel_count; i++)
    if (i / node->channel_count != node->place)
      node->rings[0][i].capacity = RT_RING_ROUND_BYTES;
}

/* Sends `words` to each place, from `pitch` words apart, and receives as many from each. */
static int rt_node_swap(const rt_node *node, MPI_Comm comm, const void *sent, int pitch,
                        void *received, int words) {
  MPI_Request *requests = node->requests;
  for (int place = 0; place < node->size; place++) {
    RT_TRY(RT_MPI(MPI_Irecv((int64_t *)received + place * words, words, MPI_INT64_T,
                            node->ranks[place], RT_NODE_TAG, comm, &requests[2 * place])));
    RT_TRY(RT_MPI(MPI_Isend((const int64_t *)sent + place * pitch, words, MPI_INT64_T,
                            node->ranks[place], RT_NODE_TAG, comm, &requests[2 * place + 1])));
  }
  for (int i = 0; i < 2 * node->size; i++)
    RT_TRY(RT_MPI(MPI_Wait(&requests[i], MPI_STATUS_IGNORE)));
  return RT_OK;
}

/* Fills a row of segments, on every rank of `comm` or on none. */
static int rt_node_share(rt_node *node, MPI_Comm comm, rt_segment *row, int64_t bytes,
                         int64_t reserved, bool *shared) {
  rt_segment_offer offer = {0};
  int works = bytes == 0 || rt_segment_create(bytes, reserved, &row[node->place], &offer);
  int status = rt_node_swap(node, comm, &offer, 0, node->offers, RT_OFFER_WORDS), all_work = 0;
  for (int i = 0; i < node->size * node->channel_count && works; i++) {
    int place = i / node->channel_count;
    if (node->rings[1][i].capacity > 0 && !row[place].base)
      works = status == RT_OK && rt_segment_attach(&node->offers[place], &row[place]);
  }
  /* This also tells each owner that its offer has been taken up. */
  if (MPI_Allreduce(&works, &all_work, 1, MPI_INT, MPI_MIN, comm) != MPI_SUCCESS)
    status = RT_ERROR_MPI;
  rt_segment_withdraw(&offer);
  *shared = status == RT_OK && all_work;
  for (int place = 0; place < node->size && !*shared; place++)
    rt_segment_detach(&row[place]);
  return status;
}

/* Cuts what the rings of one channel ask for down to its budget. */
static void rt_node_lay_out_rings(rt_node *node, int channel, int64_t budget) {
  int end = node->size * node->channel_count, ring_count = 0;
  for (int i = channel; i < end; i += node->channel_count)
    ring_count += node->rings[0][i].capacity > 0;
  ring_count += ring_count == 0;
  int64_t most = rd_min((budget / ring_count - rt_ring_bytes(0)) / RT_RING_FRAMES,
                        rd_max(RT_PREFERRED_RING_FRAME, RT_RING_ROUND_BYTES / ring_count));
  int64_t most_lines = rd_max(0, most / RT_CACHE_LINE);
  for (int i = channel; i < end; i += node->channel_count) {
    int64_t lines = rd_ceil_divide(node->rings[0][i].capacity, RT_CACHE_LINE);
    int64_t capacity = rd_min(lines, most_lines) * RT_CACHE_LINE;
    node->entries[0][i] = (rt_ring_entry){.capacity = capacity, .offset = node->ring_bytes};
    node->ring_bytes += capacity > 0 ? rt_ring_bytes(capacity) : 0;
  }
}

/* Spills follow the rings. Gives the bytes of the whole segment. */
static int64_t rt_node_lay_out_spills(const rt_node *node) {
  int64_t bytes = node->ring_bytes;
  for (int i = 0; i < node->size * node->channel_count; i++) {
    rt_ring_entry *entry = &node->entries[0][i];
    entry->spill_bytes = entry->capacity > 0 ? node->rings[0][i].spill_bytes : 0;
    entry->spill_offset = bytes;
    bytes = rd_capped_sum(bytes, rd_capped_product(2, entry->spill_bytes));
  }
  return bytes;
}

RT_API int rt_node_open_rings(rt_node *node, MPI_Comm comm, int64_t budget) {
  if (node->size == 0)
    return RT_OK;
  for (int channel = 0; channel < node->channel_count; channel++)
    rt_node_lay_out_rings(node, channel, budget / node->channel_count);
  int64_t bytes = rt_node_lay_out_spills(node);
  int words = node->channel_count * (int)(sizeof(rt_ring_entry) / sizeof(int64_t));
  RT_TRY(rt_node_swap(node, comm, node->entries[0], words, node->entries[1], words));
  for (int side = 0; side < 2; side++)
    for (int i = 0; i < node->size * node->channel_count; i++)
      node->rings[side][i] = (rt_ring){.capacity = node->entries[side][i].capacity,
                                       .neighbour = i / node->channel_count,
                                       .spill_bytes = node->entries[side][i].spill_bytes};
  bool shared;
  RT_TRY(rt_node_share(node, comm, node->segments, bytes, node->ring_bytes, &shared));
  if (!shared)
    rt_node_leave(node);
  for (int side = 0; side < 2; side++)
    for (int i = 0; i < node->size * node->channel_count; i++) {
      rt_ring *ring = &node->rings[side][i];
      char *base = node->segments[side == 0 ? node->place : ring->neighbour].base;
      if (ring->capacity == 0)
        continue;
      ring->memory = (rt_ring_memory *)(base + node->entries[side][i].offset);
      ring->spill = base + node->entries[side][i].spill_offset;
    }
  return RT_OK;
}

RT_API void *rt_node_share_buffer(rt_node *node, MPI_Comm comm, int buffer, int64_t bytes) {
  if (node->size == 0)
    return NULL;
  bool shared;
  rt_segment *row = rt_node_row(node, buffer);
  rt_node_share(node, comm, row, rd_max(1, bytes), rd_max(1, bytes), &shared);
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
