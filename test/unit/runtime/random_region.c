/* Regions of every build: whole, strided, interleaved and transposed dimensions. */
#include "random_region.h"

#include "unit.h"

enum { MAX_DIMS = 4 };

/* Gives the pieces their places on one side, and returns the tile's extent. */
static int64_t place_pieces(rt_piece *pieces, int64_t count, int side, uint64_t *seed) {
  int64_t gaps = random_below(seed, 2) ? 1 : 2 + random_below(seed, 5), end = 0, most = 0;
  bool interleaved = random_below(seed, 2);
  for (rt_piece *piece = pieces; piece < pieces + count; piece++) {
    piece->start[side] = end + random_below(seed, gaps);
    piece->stride[side] = piece->length + random_below(seed, gaps);
    end = piece->start[side] + piece->length;
    end += interleaved ? 0 : (piece->count - 1) * piece->stride[side];
    most = piece->count > most ? piece->count : most;
  }
  for (int64_t i = 0; interleaved && i < count; i++)
    pieces[i].stride[side] = end;
  /* Halos that wrap around go backwards, or read the same cells again. */
  if (!random_below(seed, 6)) {
    pieces->start[side] += (pieces->count - 1) * pieces->stride[side];
    pieces->stride[side] *= side == RT_FROM && random_below(seed, 2) ? 0 : -1;
  }
  return (interleaved ? most * end : end) + random_below(seed, gaps);
}

static rt_span random_span(rt_pool *pool, int64_t scale, int64_t extents[2], uint64_t *seed) {
  rt_span span = {.piece_count = random_below(seed, 4) ? 1 : 2 + random_below(seed, 3)};
  /* As a list of indices gives: many pieces of a cell or two. */
  if (scale > 40 && !random_below(seed, 4))
    span.piece_count = scale / (1 + random_below(seed, 2));
  rt_piece *pieces = RT_NEW(pool, rt_piece, span.piece_count);
  for (int64_t i = 0; i < span.piece_count; i++) {
    int64_t cells = 1 + random_below(seed, 1 + scale / span.piece_count);
    pieces[i].length = random_below(seed, 3) ? cells : 1 + random_below(seed, 4);
    pieces[i].count = (cells + pieces[i].length - 1) / pieces[i].length;
    span.cells += pieces[i].count * pieces[i].length;
  }
  for (int side = 0; side < 2; side++)
    extents[side] = place_pieces(pieces, span.piece_count, side, seed);
  span.pieces = pieces;
  return span;
}

static int64_t *list_cells(const rt_region *region, int side, int dim, int64_t offset,
                           int64_t *next) {
  if (dim == region->dim_count) {
    *next = offset;
    return next + 1;
  }
  const rt_span *span = &region->spans[dim];
  for (const rt_piece *piece = span->pieces; piece < span->pieces + span->piece_count; piece++)
    for (int64_t i = 0; i < piece->count * piece->length; i++) {
      int64_t at = piece->start[side] + i / piece->length * piece->stride[side] + i % piece->length;
      next = list_cells(region, side, dim + 1, offset + at * span->pitch[side], next);
    }
  return next;
}

sample_region random_region(rt_pool *pool, int64_t element_size, uint64_t *seed) {
  int dims = (int)random_below(seed, MAX_DIMS + 1), order[2][MAX_DIMS] = {{0}};
  int64_t extents[MAX_DIMS][2];
  rt_span *spans = RT_NEW(pool, rt_span, dims);
  sample_region sample = {{dims, spans, element_size, 1}, .transposes = !random_below(seed, 3)};
  /* Long enough for a transpose to be cut into blocks. */
  bool is_oblong = dims == 2 && element_size <= 4 && !random_below(seed, 2);
  int64_t long_dim = random_below(seed, 2);
  for (int d = 0; d < dims; d++) {
    bool is_long = random_below(seed, dims) < 2 && sample.region.cells * element_size < 1024;
    int64_t longest = is_oblong ? (d == long_dim ? 2500 : 80) : 1200 / (dims * dims);
    spans[d] = random_span(pool, is_long || is_oblong ? longest : 3, extents[d], seed);
    sample.region.cells *= spans[d].cells;
    int other = sample.transposes ? (int)random_below(seed, d + 1) : d;
    order[RT_FROM][d] = d;
    order[RT_TO][d] = order[RT_TO][other];
    order[RT_TO][other] = d;
  }
  for (int side = 0; side < 2; side++) {
    sample.tile_bytes[side] = element_size;
    for (int i = dims - 1; i >= 0; i--) {
      spans[order[side][i]].pitch[side] = sample.tile_bytes[side];
      sample.tile_bytes[side] *= extents[order[side][i]][side];
    }
    sample.offsets[side] = RT_NEW(pool, int64_t, sample.region.cells);
    list_cells(&sample.region, side, 0, 0, sample.offsets[side]);
  }
  return sample;
}

char *random_bytes(rt_pool *pool, int64_t count, uint64_t *seed) {
  int64_t misalignment = random_below(seed, 2) ? 0 : random_below(seed, RT_CACHE_LINE);
  char *bytes = RT_NEW(pool, char, count + misalignment) + misalignment;
  for (int64_t i = 0; i < count; i++)
    bytes[i] = (char)random_below(seed, 256);
  return bytes;
}
