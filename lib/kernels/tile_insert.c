/* Writing one tile into another at global offsets, a dimension at a time. */
#include "kernels/tile_insert.h"

#include <string.h>

#include "support/checked.h"

typedef struct {
  const rt_tile *source, *into;
  const int64_t *offsets;
  int64_t from_strides[REDIST_MAX_DIMS], to_strides[REDIST_MAX_DIMS]; /* In bytes. */
} rt_insertion;

static void rt_insert_dim(const rt_insertion *job, int dim, const char *from, char *to);

static void rt_insert_cells(const rt_insertion *job, int dim, int64_t count, const char *from,
                            char *to) {
  if (dim + 1 == job->source->layout->dim_count)
    memcpy(to, from, (size_t)(count * job->to_strides[dim]));
  else
    for (int64_t i = 0; i < count; i++)
      rt_insert_dim(job, dim + 1, from + i * job->from_strides[dim], to + i * job->to_strides[dim]);
}

/* Writes `length` cells that go to consecutive global indices from `first`. */
static void rt_insert_stretch(const rt_insertion *job, int dim, int64_t first, int64_t length,
                              const char *from, char *to) {
  const rt_tile *into = job->into;
  int64_t from_stride = job->from_strides[dim], to_stride = job->to_strides[dim], cursor = 0;
  redist_run owned;
  if (!redist_dim_is_contiguous(&into->layout->dims[dim])) {
    for (int64_t i = 0; i < length; i++) {
      int64_t local = rt_local_index(into, dim, first + i);
      if (local >= 0)
        rt_insert_cells(job, dim, 1, from + i * from_stride, to + local * to_stride);
    }
  } else if (redist_block_next_run(into->layout, dim, into->blocks[dim], REDIST_OWNED, &cursor,
                                   &owned)) {
    int64_t start = rd_max(first, owned.first);
    int64_t end = rd_min(first + length, owned.first + owned.length);
    if (start < end)
      rt_insert_cells(job, dim, end - start, from + (start - first) * from_stride,
                      to + (owned.local + start - owned.first) * to_stride);
  }
}

static void rt_insert_dim(const rt_insertion *job, int dim, const char *from, char *to) {
  const rt_tile *source = job->source;
  redist_run run;
  for (int64_t cursor = 0;
       redist_block_next_run(source->layout, dim, source->blocks[dim], REDIST_HELD, &cursor, &run);)
    for (int64_t i = 0; i < run.count; i++)
      rt_insert_stretch(job, dim, job->offsets[dim] + run.first + i * run.stride, run.length,
                        from + (run.local + i * run.length) * job->from_strides[dim], to);
}

RT_API void rt_insert(const rt_tile *source, const rt_tile *into, const int64_t *offsets,
                      int64_t element_size, const void *from, void *to) {
  if (source->count == 0 || into->count == 0)
    return;
  rt_insertion job = {.source = source, .into = into, .offsets = offsets};
  for (int d = 0; d < source->layout->dim_count; d++) {
    if (offsets[d] >= into->layout->dims[d].extent || offsets[d] <= -source->layout->dims[d].extent)
      return;
    job.from_strides[d] = rt_tile_stride(source, d) * element_size;
    job.to_strides[d] = rt_tile_stride(into, d) * element_size;
  }
  if (source->layout->dim_count == 0)
    memcpy(to, from, (size_t)element_size);
  else
    rt_insert_dim(&job, 0, from, to);
}
