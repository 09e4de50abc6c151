/* The cells that go from one tile to another: the product of one span for each dimension. */
#ifndef RT_REGION_H
#define RT_REGION_H

#include <stdint.h>

/* The two tiles. Arrays of two below are indexed by this. */
typedef enum { RT_FROM, RT_TO } rt_side;

/* `count` stretches of `length` adjacent indices of one dimension; both are at least 1. In the
 * tile on a side, stretch k begins at index start[side] + k * stride[side]. */
typedef struct {
  int64_t count, length;
  int64_t start[2], stride[2];
} rt_piece;

/* Pieces may interleave, and may read an index twice; only a reduction's write one twice. */
typedef struct {
  int64_t piece_count;
  const rt_piece *pieces;
  int64_t cells;    /* The sum of count * length. */
  int64_t pitch[2]; /* Bytes between adjacent indices, of either sign. */
} rt_span;

static inline __attribute__((unused)) int64_t rt_span_stretches(const rt_span *span) {
  int64_t stretches = 0;
  for (int64_t i = 0; i < span->piece_count; i++)
    stretches += span->pieces[i].count;
  return stretches;
}

/* Never empty. Its row-major order visits each span piece by piece, the last span fastest. It is
 * copied best if the RT_FROM pitches fall in size from span to span. */
typedef struct {
  int dim_count; /* 0 for a scalar. */
  const rt_span *spans;
  int64_t element_size;
  int64_t cells; /* The product of the spans' cells. */
} rt_region;

#endif
