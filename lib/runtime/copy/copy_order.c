/* Sorts interleaved pieces, and visits a transpose in blocks that are compact in both tiles. */
#include "runtime/copy/copy_order.h"

#include <stdlib.h>
#include <string.h>

#include "support/checked.h"

/* Few enough rows of the result for their pages to stay in the TLB, and runs worth streaming. */
enum { RT_READ_BLOCK_CELLS = 1024, RT_WRITTEN_BLOCK_BYTES = 512 };

enum { RT_TINY_RUN = 32, RT_LONG_ROW = 24 };

/* -1 if no dimension has two cells. */
static int rt_fastest_dim(const rt_region *region, rt_side side) {
  int fastest = -1;
  for (int d = 0; d < region->dim_count; d++)
    if (region->spans[d].cells > 1 &&
        (fastest < 0 ||
         llabs(region->spans[d].pitch[side]) <= llabs(region->spans[fastest].pitch[side])))
      fastest = d;
  return fastest;
}

/* Part of a span, as a loop over blocks and the span within one. */
typedef struct {
  rt_span across, within;
  rt_piece pieces[2];
} rt_blocked_span;

/* The whole blocks, then the rest. Gives how many there are of the two. */
static int rt_span_block(const rt_span *span, int64_t block, rt_blocked_span parts[2]) {
  bool is_cut = span->piece_count == 1 && span->pieces->count == 1 && span->cells > block;
  int count = is_cut && span->cells % block ? 2 : 1;
  for (int i = 0; i < count; i++) {
    rt_blocked_span *part = &parts[i];
    int64_t blocks = is_cut && i == 0 ? span->cells / block : 1;
    int64_t skipped = i == 0 ? 0 : span->cells / block * block;
    part->pieces[0] = (rt_piece){.count = 1, .length = blocks};
    part->across = (rt_span){1, &part->pieces[0], blocks, {0, 0}};
    part->within = *span;
    if (!is_cut)
      continue;
    part->pieces[1] = *span->pieces;
    part->within.pieces = &part->pieces[1];
    part->within.cells = part->pieces[1].length = i == 0 ? block : span->cells - skipped;
    for (int side = 0; side < 2; side++) {
      part->across.pitch[side] = block * span->pitch[side];
      part->pieces[1].start[side] += skipped;
    }
  }
  return count;
}

/* One dimension is read fastest, and another written fastest. Each is cut into whole blocks and
 * a rest, and the loops become: the other dimensions, the read blocks, the written blocks, then
 * the read and the written dimension within a block. Packed data is thus already transposed. */
static int rt_region_block(rt_pool *pool, const rt_region *region, int read, int written,
                           rt_region *blocked) {
  rt_blocked_span *parts = RT_NEW(pool, rt_blocked_span, 4);
  if (!parts)
    return 0;
  /* Narrow elements get shorter runs, or a block would read too little of each row. */
  int64_t size = region->element_size;
  int64_t written_block = rd_ceil_divide(RT_WRITTEN_BLOCK_BYTES / (size < 4 ? 2 : 1), size);
  int reads = rt_span_block(&region->spans[read], RT_READ_BLOCK_CELLS, parts);
  int writes = rt_span_block(&region->spans[written], written_block, parts + 2);
  for (int i = 0; i < reads * writes; i++) {
    const rt_blocked_span *r = &parts[i / writes], *w = &parts[2 + i % writes];
    rt_span *spans = RT_NEW(pool, rt_span, region->dim_count + 2), *next = spans;
    if (!spans)
      return 0;
    for (int d = 0; d < region->dim_count; d++)
      if (d != read && d != written)
        *next++ = region->spans[d];
    next[0] = r->across;
    next[1] = w->across;
    next[2] = r->within;
    next[3] = w->within;
    blocked[i] = (rt_region){region->dim_count + 2, spans, region->element_size, 1};
    for (int d = 0; d < blocked[i].dim_count; d++)
      blocked[i].cells *= spans[d].cells;
  }
  return reads * writes;
}

static int rt_compare_pieces(const void *left, const void *right) {
  int64_t a = ((const rt_piece *)left)->start[RT_TO], b = ((const rt_piece *)right)->start[RT_TO];
  /* Both ends of a link must come to one order, also where a reduction writes an index twice. */
  if (a == b) {
    a = ((const rt_piece *)left)->start[RT_FROM];
    b = ((const rt_piece *)right)->start[RT_FROM];
  }
  return (a > b) - (a < b);
}

/* Piece by piece, two block-cyclic layouts cross a row many times, which defeats the processor's
 * prefetching. So unless there are too many stretches, each becomes a piece, in ascending order. */
static bool rt_span_keep(rt_pool *pool, rt_span *span, int64_t cell_bytes) {
  const rt_piece *old = span->pieces;
  int64_t count = span->piece_count, stretches = rt_span_stretches(span);
  /* Long rows of tiny runs do better in the kernels for one length. */
  bool is_tiny =
      span->cells * cell_bytes < RT_TINY_RUN * stretches && stretches >= RT_LONG_ROW * count;
  bool is_sorted = stretches <= RD_MOST_SORTED_STRETCHES && !is_tiny;
  span->piece_count = is_sorted ? stretches : count;
  rt_piece *pieces = RT_NEW(pool, rt_piece, span->piece_count), *next = pieces;
  if (!pieces)
    return false;
  span->pieces = memcpy(pieces, old, (size_t)count * sizeof *pieces);
  if (!is_sorted)
    return true;
  for (const rt_piece *p = old; p < old + count; p++)
    for (int64_t k = 0; k < p->count; k++)
      *next++ = (rt_piece){
          1, p->length, {p->start[0] + k * p->stride[0], p->start[1] + k * p->stride[1]}, {0, 0}};
  qsort(pieces, (size_t)stretches, sizeof *pieces, rt_compare_pieces);
  return true;
}

RT_API int rt_region_order(rt_pool *pool, const rt_region *region,
                           rt_region ordered[RD_TRANSPOSE_PARTS], bool *transposes) {
  int read = rt_fastest_dim(region, RT_FROM), written = rt_fastest_dim(region, RT_TO);
  *transposes = read != written;
  rt_span *spans = RT_NEW(pool, rt_span, region->dim_count);
  if (!spans)
    return 0;
  int64_t cell_bytes = region->element_size;
  for (int d = region->dim_count - 1; d >= 0; d--) {
    spans[d] = region->spans[d];
    if (spans[d].piece_count > 1 && !rt_span_keep(pool, &spans[d], cell_bytes))
      return 0;
    cell_bytes *= spans[d].cells;
  }
  rt_region kept = ordered[0] =
      (rt_region){region->dim_count, spans, region->element_size, region->cells};
  return *transposes ? rt_region_block(pool, &kept, read, written, ordered) : 1;
}
