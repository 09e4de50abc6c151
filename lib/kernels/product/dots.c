/* The columns of b are packed, and a few rows of a meet each of them while they are in the cache.
 */
#include "kernels/product/dots.h"

#include "support/checked.h"

/* The packed columns and the converted rows each take half of the least room. */
enum {
  RT_DOT_ROW_BYTES = RT_LEAST_ROOM / 2,
  RT_DOT_BYTES = RT_DOT_ROW_BYTES / RT_MOST_DOT_COLUMNS
};

static void rt_dot_rows(const rt_product_job *job, const rt_lines *rows, int64_t first_row,
                        const char *columns, int64_t pitch, bool add) {
  const rt_product_axes *axes = &job->axes;
  char *c = job->c + rt_axis_offset(&axes->m, RT_OF_C, first_row);
  for (int64_t j = 0; j < axes->n.size; j++)
    job->multiplier->dot(rows, columns + j * pitch, c + rt_axis_offset(&axes->n, RT_OF_C, j),
                         rt_axis_step(&axes->m, RT_OF_C), add);
}

/* For some terms within one run. */
static void rt_dot_terms(const rt_product_job *job, int64_t first, int64_t count) {
  const rt_product_axes *axes = &job->axes;
  int64_t size = job->multiplier->word_size, pitch = (count * size + 63) & -64;
  rt_run lines[RT_MOST_DOT_COLUMNS], terms = {rt_axis_offset(&axes->k, RT_OF_B, first), count};
  rt_block block = rt_block_of(job, RT_OF_B);
  block.lines = lines;
  block.lines_end = rt_axis_runs(&axes->n, RT_OF_B, 0, axes->n.size, lines);
  block.terms = &terms;
  block.terms_end = &terms + 1;
  block.line_count = axes->n.size;
  block.term_count = count;
  rt_pack_along(&block, job->room, pitch);

  block = rt_block_of(job, RT_OF_A);
  block.data += rt_axis_offset(&axes->k, RT_OF_A, first);
  char *converted = job->room + axes->n.size * pitch;
  int64_t line = axes->m.loops[0].extent, most = rd_max(4, RT_DOT_ROW_BYTES / pitch & -4);
  if (block.is_words && axes->n.size == 1)
    most = line;
  for (int64_t start = 0; start < axes->m.size; start += line)
    for (int64_t i = start; i < start + line; i += most) {
      rt_lines rows = {block.data + rt_axis_offset(&axes->m, RT_OF_A, i),
                       rd_min(most, start + line - i), block.line_step, count, block.term_step};
      if (!block.is_words) {
        block.read(&rows, converted, pitch);
        rows = (rt_lines){converted, rows.lines, pitch, count, size};
      }
      rt_dot_rows(job, &rows, i, job->room, pitch, job->add || first > 0);
    }
}

RT_API void rt_multiply_by_dots(const rt_product_job *job) {
  const rt_axis *k = &job->axes.k;
  int64_t line = k->loops[0].extent, most = RT_DOT_BYTES / job->multiplier->word_size;
  for (int64_t start = 0; start < k->size; start += line)
    for (int64_t first = start; first < start + line; first += most)
      rt_dot_terms(job, first, rd_min(most, start + line - first));
}
