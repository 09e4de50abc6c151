/* Keeps a nest for each of the three kinds of copy, since each merges different loops. */
#include "runtime/copy/copy.h"

#include <stdbool.h>

#include "runtime/copy/copy_order.h"
#include "runtime/copy/copy_walk.h"
#include "support/checked.h"

/* Runs too short to stream are gathered in the first-level cache, and a block of a transpose in
 * the second. */
enum { RT_RELAY_BYTES = 8 << 10, RT_BLOCK_RELAY_BYTES = 32 << 10 };

/* A tile of this size does not stay in the cache. */
enum { RT_UNCACHED_BYTES = 6 << 20 };

typedef enum { RT_PACKING, RT_UNPACKING, RT_DIRECT, RT_COPY_KINDS } rt_copy_kind;

/* A stretch of the packed order that is the row-major order of some region. */
typedef struct {
  const rt_nest *nests[RT_COPY_KINDS];
  rt_origin origins[RT_COPY_KINDS];
  int64_t source_run; /* The mean, in bytes. */
  int64_t relay_bytes;
  bool is_relayed; /* Whether a direct copy packs and unpacks, relay_bytes at a time. */
} rt_copy_part;

struct rt_copy {
  int64_t element_size;
  unsigned hints;
  rt_copy_part parts[];
};

/* The compiler counts on these. Each kind of copy has a nest for the element, two for a loop, and
 * three numbers for a stretch. A link and its copy both have the spans and the pieces. */
_Static_assert(sizeof(rt_copy) + sizeof(rt_copy_part) + RT_COPY_KINDS * sizeof(rt_nest) <=
                   RD_COPY_PART_BYTES,
               "a part");
_Static_assert(2 * (sizeof(rt_span) + RT_COPY_KINDS * sizeof(rt_nest)) + sizeof(rt_piece) <=
                   RD_LOOP_BYTES,
               "a loop");
_Static_assert(2 * sizeof(rt_piece) + sizeof(int64_t[RT_COPY_KINDS][3]) <= RD_STRETCH_BYTES,
               "a stretch");

/* The part that holds a byte of the packed order, which becomes relative to that part. */
static const rt_copy_part *rt_copy_find(const rt_copy *copy, int64_t *byte) {
  const rt_copy_part *part = copy->parts;
  for (; *byte >= part->nests[RT_DIRECT]->bytes; part++)
    *byte -= part->nests[RT_DIRECT]->bytes;
  return part;
}

/* The packed side, if there is one, holds the range from its byte `packed_at`. */
static void rt_copy_walk(const rt_copy_part *part, rt_copy_kind kind, rt_walk walk, int64_t first,
                         int64_t bytes, int64_t packed_at) {
  rt_origin origin = part->origins[kind];
  if (kind != RT_DIRECT)
    origin.at[kind == RT_PACKING] += packed_at - first;
  rt_walk_range(&walk, part->nests[kind], origin, first, bytes);
}

/* The hints are about the result, not about a packed buffer. */
static rt_walk rt_packing_walk(const void *from, void *packed, unsigned hints) {
  return (rt_walk){from, packed, hints & RT_COPY_PORTABLE, false};
}

/* Cuts the range at the result's cache lines, so that all of them can be streamed. */
static void rt_copy_relay(const rt_copy_part *part, rt_walk walk, int64_t first, int64_t bytes) {
  _Alignas(RT_CACHE_LINE) char relay[RT_BLOCK_RELAY_BYTES];
  for (int64_t end = first + bytes; first < end; first += bytes) {
    bytes = rd_min(part->relay_bytes, end - first);
    if (part->relay_bytes == RT_RELAY_BYTES && first + bytes < end) {
      rt_origin next = part->origins[RT_UNPACKING];
      rt_nest_locate(part->nests[RT_UNPACKING], first + bytes, &next);
      bytes -= (int64_t)((uintptr_t)(walk.to + next.at[1]) % RT_CACHE_LINE);
    }
    rt_copy_walk(part, RT_PACKING, rt_packing_walk(walk.from, relay, walk.hints), first, bytes, 0);
    rt_copy_walk(part, RT_UNPACKING, (rt_walk){relay, walk.to, walk.hints, false}, first, bytes, 0);
  }
}

static void rt_copy_range(const rt_copy *copy, rt_copy_kind kind, rt_walk walk, int64_t first,
                          int64_t count) {
  for (int64_t done = 0, total = count * copy->element_size, bytes; done < total; done += bytes) {
    int64_t start = first * copy->element_size + done;
    const rt_copy_part *part = rt_copy_find(copy, &start);
    bytes = rd_min(total - done, part->nests[kind]->bytes - start);
    if (kind == RT_DIRECT && part->is_relayed)
      rt_copy_relay(part, walk, start, bytes);
    else
      rt_copy_walk(part, kind, walk, start, bytes, done);
  }
  if (walk.hints & RT_COPY_STREAM)
    rt_grid_fence();
}

RT_API void rt_copy_cells(const rt_copy *copy, const void *from, void *to, int64_t first,
                          int64_t count) {
  rt_copy_range(copy, RT_DIRECT, (rt_walk){from, to, copy->hints, false}, first, count);
}

RT_API void rt_copy_pack(const rt_copy *copy, const void *from, void *packed, int64_t first,
                         int64_t count) {
  rt_copy_range(copy, RT_PACKING, rt_packing_walk(from, packed, copy->hints), first, count);
}

RT_API void rt_copy_pack_streamed(const rt_copy *copy, const void *from, void *packed,
                                  int64_t first, int64_t count) {
  _Alignas(RT_CACHE_LINE) char relay[RT_BLOCK_RELAY_BYTES];
  unsigned hints = copy->hints | RT_COPY_STREAM;
  int64_t size = copy->element_size;
  for (int64_t done = 0, total = count * size, bytes; done < total; done += bytes) {
    int64_t start = first * size + done;
    const rt_copy_part *part = rt_copy_find(copy, &start);
    bytes = rd_min(total - done, part->nests[RT_PACKING]->bytes - start);
    if (part->source_run >= RT_LEAST_STREAMED_RUN) {
      rt_copy_walk(part, RT_PACKING, (rt_walk){from, packed, hints, false}, start, bytes, done);
    } else {
      bytes = rd_min(bytes, part->relay_bytes);
      rt_copy_walk(part, RT_PACKING, rt_packing_walk(from, relay, hints), start, bytes, 0);
      rt_grid_copy(&(rt_grid){{1, 0, 0}, {1, 0, 0}, bytes}, relay, (char *)packed + done, hints);
    }
  }
  rt_grid_fence();
}

RT_API void rt_copy_unpack(const rt_copy *copy, const void *packed, void *to, int64_t first,
                           int64_t count) {
  rt_copy_range(copy, RT_UNPACKING, (rt_walk){packed, to, copy->hints, false}, first, count);
}

RT_API void rt_copy_repack(const rt_copy *copy, const void *to, void *packed, int64_t first,
                           int64_t count) {
  rt_walk walk = rt_packing_walk(to, packed, copy->hints);
  walk.backwards = true;
  rt_copy_range(copy, RT_UNPACKING, walk, first, count);
}

RT_API int64_t rt_copy_stretch(const rt_copy *copy, rt_side side, int64_t first, int64_t *offset) {
  rt_copy_kind kind = side == RT_FROM ? RT_PACKING : RT_UNPACKING;
  int64_t byte = first * copy->element_size;
  const rt_copy_part *part = rt_copy_find(copy, &byte);
  rt_origin place = part->origins[kind];
  int64_t bytes = rt_nest_locate(part->nests[kind], byte, &place);
  *offset = place.at[side];
  return bytes / copy->element_size;
}

static bool rt_copy_prepare(rt_pool *pool, const rt_region *region, bool transposes, unsigned hints,
                            rt_copy_part *part) {
  static const int sides[RT_COPY_KINDS][2] = {
      {RT_FROM, RT_PACKED}, {RT_PACKED, RT_TO}, {RT_FROM, RT_TO}};
  int64_t runs[RT_COPY_KINDS];
  for (int kind = 0; kind < RT_COPY_KINDS; kind++) {
    part->nests[kind] =
        rt_nest_create(pool, region, sides[kind][0], sides[kind][1], &part->origins[kind]);
    if (!part->nests[kind])
      return false;
    runs[kind] = rt_nest_mean_run(part->nests[kind]);
  }
  bool lengthens =
      runs[RT_DIRECT] < RT_LEAST_STREAMED_RUN && runs[RT_UNPACKING] >= 4 * runs[RT_DIRECT];
  part->is_relayed =
      hints & RT_COPY_STREAM && lengthens && runs[RT_UNPACKING] >= RT_LEAST_STREAMED_RUN;
  part->relay_bytes = transposes ? RT_BLOCK_RELAY_BYTES : RT_RELAY_BYTES;
  part->source_run = runs[RT_PACKING];
  return true;
}

RT_API void rt_copy_start_at(rt_copy *copy, rt_side side, int64_t byte) {
  copy->parts->origins[side == RT_FROM ? RT_PACKING : RT_UNPACKING].at[side] = byte;
  copy->parts->origins[RT_DIRECT].at[side] = byte;
}

RT_API unsigned rt_copy_hints(int64_t tile_bytes) {
  return tile_bytes >= RT_UNCACHED_BYTES ? RT_COPY_STREAM : 0;
}

RT_API rt_copy *rt_copy_create(rt_pool *pool, const rt_region *region, unsigned hints) {
  rt_region ordered[RD_TRANSPOSE_PARTS];
  bool transposes;
  int count = rt_region_order(pool, region, ordered, &transposes);
  rt_copy *copy = rt_pool_allocate(pool, 1, (int64_t)(sizeof *copy + count * sizeof(rt_copy_part)));
  if (!copy || count == 0)
    return NULL;
  copy->element_size = region->element_size;
  copy->hints = hints;
  for (int i = 0; i < count; i++)
    if (!rt_copy_prepare(pool, &ordered[i], transposes, hints, &copy->parts[i]))
      return NULL;
  return copy;
}

RT_API const int32_t *rt_copy_picks(const rt_copy *copy, int64_t cells, int64_t *offset) {
  const rt_nest *nest = copy->parts->nests[RT_UNPACKING];
  *offset = copy->parts->origins[RT_UNPACKING].at[RT_TO];
  bool is_row = nest->count == cells && nest->step[RT_TO] == copy->element_size;
  return is_row ? nest->picks[RT_TO] : NULL;
}
