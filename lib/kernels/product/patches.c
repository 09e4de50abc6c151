/* A block of b stays in the second-level cache, as panels that are one patch wide, while all the
 * rows of a pass by it. A factor is used where it lies unless packing it is needed or repaid: so
 * small and skinny products, and a convolution's input, are never copied. */
#include "kernels/product/patches.h"

#include <stdlib.h>
#include <string.h>

#include "support/checked.h"

enum {
  RT_MOST_PANELS = 16,
  RT_MOST_COLUMNS = RT_PATCH_BYTES / 4, /* Of a panel. */
  RT_BAND_PITCH = 192,                  /* A word of each row of a band: whole lines and patches. */
  RT_MOST_BAND_ROWS = RT_BAND_PITCH / 4,
  RT_FEW_ROWS = 24,       /* Up to here, b is read too seldom to repay packing. */
  RT_STREAMED_WORDS = 32, /* So few rows of b are read at once that all are prefetched. */
  RT_FIRST_CACHE_BYTES = 32 << 10,
  RT_FAR_STEP = 2048 /* Cells this far apart share few sets of the cache. */
};

/* Some columns of the current block. */
typedef struct {
  int64_t first, count;
  int vectors;
  int skipped; /* Lanes before its first column, which repeat earlier ones. */
  const char *b, *excess;
  int64_t b_step;
  int64_t c_offset; /* Of its first column. */
  bool is_direct;   /* Whether the kernels can store to c themselves. */
} rt_panel;

typedef struct {
  const rt_product_job *job;
  int64_t panel_columns, panel_bytes, block_terms;
  int most_panels, band_rows;
  bool packs_a, packs_b;
  char *band, *packed; /* Where the packed rows of a and the panels go. */
  /* The current block. */
  int64_t first_term, term_count, word_count;
  int panel_count;
  rt_panel panels[RT_MOST_PANELS];
  rt_run *a_terms, *a_terms_end, *b_terms, *b_terms_end;
} rt_sweep;

static void rt_find_excess(const rt_sweep *sweep, rt_panel *panel, char *excess) {
  static const uint32_t bias = 0x80808080U;
  rt_run all = {0, sweep->word_count};
  rt_patch patch = {.a = {(const char *)&bias},
                    .b = panel->b,
                    .c = {excess},
                    .runs = &all,
                    .end = &all + 1,
                    .b_step = panel->b_step};
  sweep->job->multiplier->patches[0][panel->vectors - 1](&patch);
  panel->excess = excess;
}

static void rt_pack_panel(rt_sweep *sweep, rt_panel *panel, char *to) {
  const rt_product_job *job = sweep->job;
  const rt_multiplier *multiplier = job->multiplier;
  rt_run columns[RT_MOST_COLUMNS];
  if (!sweep->b_terms_end)
    sweep->b_terms_end =
        rt_axis_runs(&job->axes.k, RT_OF_B, sweep->first_term, sweep->term_count, sweep->b_terms);
  rt_block block = rt_block_of(job, RT_OF_B);
  block.lines = columns;
  block.lines_end = rt_axis_runs(&job->axes.n, RT_OF_B, panel->first, panel->count, columns);
  block.terms = sweep->b_terms;
  block.terms_end = sweep->b_terms_end;
  block.line_count = panel->count;
  block.term_count = sweep->term_count;
  panel->b = to;
  panel->b_step = (int64_t)panel->vectors * multiplier->lanes * multiplier->word_size;
  /* Whatever was there could be subnormal, and slow. */
  if (panel->count & (multiplier->lanes - 1))
    memset(to, 0, (size_t)(sweep->word_count * panel->b_step));
  rt_pack_across(&block, to, panel->b_step);
  if (multiplier->is_biased)
    rt_find_excess(sweep, panel, to + sweep->panel_bytes - RT_PATCH_BYTES);
}

/* Gives the column after them. A panel ends with a line of n, unless that would waste lanes. */
static int64_t rt_make_panels(rt_sweep *sweep, int64_t first) {
  const rt_product_job *job = sweep->job;
  const rt_axis *n = &job->axes.n;
  int lanes = job->multiplier->lanes, size = job->multiplier->word_size;
  int64_t line = n->loops[0].extent;
  bool keeps_to_lines = line >= 2 * lanes && (-line & (lanes - 1)) * 4 <= line;
  sweep->b_terms_end = NULL;
  for (sweep->panel_count = 0; sweep->panel_count < sweep->most_panels && first < n->size;) {
    int64_t left = line - (first < line ? first : first % line);
    int64_t count = rd_min(sweep->panel_columns, keeps_to_lines ? left : n->size - first);
    bool is_plain = count <= left && !(count & (lanes - 1));
    rt_panel *panel = &sweep->panels[sweep->panel_count];
    *panel = (rt_panel){.first = first,
                        .count = count,
                        .vectors = (int)(count + lanes - 1) >> __builtin_ctz((unsigned)lanes),
                        .c_offset = rt_axis_offset(n, RT_OF_C, first),
                        .is_direct = is_plain && rt_axis_step(n, RT_OF_C) == size &&
                                     !job->multiplier->is_complex};
    int spare = (int)(-count & (lanes - 1));
    if (sweep->packs_b || count > left || spare > line - left) {
      rt_pack_panel(sweep, panel, sweep->packed + sweep->panel_count * sweep->panel_bytes);
    } else {
      panel->skipped = spare;
      panel->b_step = rt_axis_step(&job->axes.k, RT_OF_B);
      panel->b = (const char *)job->factors[RT_OF_B].data +
                 rt_axis_offset(n, RT_OF_B, first - spare) + sweep->first_term * panel->b_step;
    }
    sweep->panel_count++;
    first += count;
  }
  return first;
}

static void rt_list_rows(const rt_axis *m, int operand, int64_t first, int64_t count,
                         const char *data, const char **rows) {
  rt_run runs[RT_MOST_BAND_ROWS], *end = rt_axis_runs(m, operand, first, count, runs);
  for (const rt_run *run = runs; run < end; run++)
    for (int64_t i = 0; i < run->count; i++)
      *rows++ = data + run->offset + i * rt_axis_step(m, operand);
}

/* Gives the step along the sum. */
static int64_t rt_pack_band(const rt_sweep *sweep, int64_t first, int64_t count,
                            const char **rows) {
  const rt_product_job *job = sweep->job;
  rt_run lines[RT_MOST_BAND_ROWS];
  rt_block block = rt_block_of(job, RT_OF_A);
  block.lines = lines;
  block.lines_end = rt_axis_runs(&job->axes.m, RT_OF_A, first, count, lines);
  block.terms = sweep->a_terms;
  block.terms_end = sweep->a_terms_end;
  block.line_count = count;
  block.term_count = sweep->term_count;
  bool along = rt_block_follows_terms(&block);
  int64_t size = job->multiplier->word_size, pitch = along ? sweep->word_count * size : size;
  if (along)
    rt_pack_along(&block, sweep->band, pitch);
  else
    rt_pack_across(&block, sweep->band, RT_BAND_PITCH);
  for (int64_t i = 0; i < count; i++)
    rows[i] = sweep->band + i * pitch;
  return along ? size : RT_BAND_PITCH;
}

static void rt_store_patch(const rt_product_job *job, const rt_panel *panel, const char *sums,
                           const char *const *rows, int count, bool add) {
  const rt_multiplier *multiplier = job->multiplier;
  rt_run runs[RT_MOST_COLUMNS];
  rt_run *end = rt_axis_runs(&job->axes.n, RT_OF_C, panel->first, panel->count, runs);
  for (const rt_run *run = runs; run < end; sums += run++->count * multiplier->word_size)
    for (int i = 0; i < count; i++)
      multiplier->store(sums + (i << multiplier->is_complex) * RT_PATCH_BYTES, run->count,
                        (char *)rows[i] + run->offset, rt_axis_step(&job->axes.n, RT_OF_C), add);
}

/* Some rows, no more than a patch has, against every panel. */
static void rt_multiply_rows(const rt_sweep *sweep, rt_patch *patch, const char *const *a,
                             const char *const *c, int count) {
  const rt_product_job *job = sweep->job;
  const rt_multiplier *multiplier = job->multiplier;
  _Alignas(64) char sums[RT_PATCH_ROWS][RT_PATCH_BYTES];
  int complex_rows = multiplier->is_complex, height = count << complex_rows;
  bool add = job->add || sweep->first_term > 0;
  for (int i = 0; i < RT_PATCH_ROWS; i++)
    patch->a[i] =
        a[rd_min(i >> complex_rows, count - 1)] + (i & complex_rows) * multiplier->word_size / 2;
  rt_patch_kernel *const *kernels = multiplier->patches[(height > 1) + (height > 4)];
  for (const rt_panel *panel = sweep->panels; panel < sweep->panels + sweep->panel_count; panel++) {
    for (int i = 0; i < RT_PATCH_ROWS; i++)
      patch->c[i] = panel->is_direct ? (char *)c[rd_min(i, count - 1)] + panel->c_offset : sums[i];
    patch->b = panel->b;
    patch->b_step = panel->b_step;
    patch->excess = panel->excess;
    patch->add = add && panel->is_direct;
    kernels[panel->vectors - 1](patch);
    if (!panel->is_direct)
      rt_store_patch(job, panel, sums[0] + panel->skipped * multiplier->word_size, c, count, add);
  }
}

static void rt_multiply_block(const rt_sweep *sweep) {
  const rt_product_job *job = sweep->job;
  const rt_axis *m = &job->axes.m;
  const char *a[RT_MOST_BAND_ROWS], *c[RT_MOST_BAND_ROWS];
  rt_run all = {0, sweep->word_count};
  rt_patch patch;
  patch.runs = sweep->packs_a ? &all : sweep->a_terms;
  patch.end = sweep->packs_a ? &all + 1 : sweep->a_terms_end;
  patch.a_step = rt_axis_step(&job->axes.k, RT_OF_A);
  int height = RT_PATCH_ROWS >> job->multiplier->is_complex;
  for (int64_t first = 0; first < m->size; first += sweep->band_rows) {
    int count = (int)rd_min(sweep->band_rows, m->size - first);
    if (sweep->packs_a)
      patch.a_step = rt_pack_band(sweep, first, count, a);
    else
      rt_list_rows(m, RT_OF_A, first, count, job->factors[RT_OF_A].data, a);
    rt_list_rows(m, RT_OF_C, first, count, job->c, c);
    /* Eight rows are two patches of four, and not one of six and another of four. */
    for (int i = 0, rows; i < count; i += rows) {
      rows = count - i == 8 && height == 6 ? 4 : (int)rd_min(height, count - i);
      rt_multiply_rows(sweep, &patch, a + i, c + i, rows);
      rt_take_pause(job->pause);
    }
  }
}

static void rt_choose_packing(rt_sweep *sweep) {
  const rt_product_job *job = sweep->job;
  const rt_product_axes *axes = &job->axes;
  int64_t size = job->multiplier->word_size, b_step = llabs(rt_axis_step(&axes->k, RT_OF_B));
  bool is_cached = b_step <= RT_PATCH_BYTES || b_step * axes->k.size <= RT_FIRST_CACHE_BYTES;
  sweep->packs_b = !rt_is_words(job, RT_OF_B) || rt_axis_step(&axes->n, RT_OF_B) != size ||
                   !rt_axis_is_even(&axes->k, RT_OF_B) ||
                   (axes->m.size > RT_FEW_ROWS && !is_cached);
  sweep->packs_a = !rt_is_words(job, RT_OF_A) ||
                   (llabs(rt_axis_step(&axes->k, RT_OF_A)) >= RT_FAR_STEP &&
                    axes->n.size > sweep->panel_columns && axes->m.size > RT_PATCH_ROWS);
}

static void rt_choose_blocks(rt_sweep *sweep) {
  const rt_product_job *job = sweep->job;
  const rt_multiplier *multiplier = job->multiplier;
  const rt_product_axes *axes = &job->axes;
  int64_t width = sweep->panel_columns * multiplier->word_size;
  int64_t per_word = width + (sweep->packs_a ? RT_BAND_PITCH : 0), words = RT_MOST_BLOCK_WORDS;
  while (words * per_word + RT_PATCH_BYTES > job->room_bytes)
    words /= 2;
  if (axes->m.size <= RT_FEW_ROWS && axes->n.size > sweep->panel_columns &&
      llabs(rt_axis_step(&axes->n, RT_OF_B)) < llabs(rt_axis_step(&axes->k, RT_OF_B)))
    words = RT_STREAMED_WORDS;
  /* The runs of a block are listed, and with groups there could be too many. */
  int64_t terms = words * rd_min(multiplier->group, axes->k.loops[0].extent);
  if (axes->k.size > terms)
    terms = (rd_ceil_divide(axes->k.size, rd_ceil_divide(axes->k.size, terms)) + 15) & -16;
  sweep->block_terms = rd_min(terms, axes->k.size);
  words = (sweep->block_terms + multiplier->group - 1) >> (multiplier->group / 2);
  sweep->band = job->room;
  sweep->packed = job->room + (sweep->packs_a ? words * RT_BAND_PITCH : 0);
  sweep->panel_bytes = words * width + (multiplier->is_biased ? RT_PATCH_BYTES : 0);
  int64_t room = job->room + job->room_bytes - sweep->packed;
  sweep->most_panels = room >= RT_MOST_PANELS * sweep->panel_bytes
                           ? RT_MOST_PANELS
                           : (int)(room / sweep->panel_bytes);
  if (sweep->most_panels > 4)
    sweep->most_panels &= -4;
}

RT_API void rt_multiply_by_patches(const rt_product_job *job) {
  const rt_multiplier *multiplier = job->multiplier;
  const rt_axis *k = &job->axes.k;
  rt_run terms[2][RT_MOST_BLOCK_WORDS + 1];
  rt_sweep sweep;
  sweep.job = job;
  sweep.a_terms = terms[RT_OF_A];
  sweep.b_terms = terms[RT_OF_B];
  sweep.panel_columns = (int64_t)multiplier->vectors * multiplier->lanes;
  sweep.band_rows = RT_BAND_PITCH >> __builtin_ctz((unsigned)multiplier->word_size);
  rt_choose_packing(&sweep);
  rt_choose_blocks(&sweep);
  for (sweep.first_term = 0; sweep.first_term < k->size; sweep.first_term += sweep.term_count) {
    sweep.term_count = rd_min(sweep.block_terms, k->size - sweep.first_term);
    sweep.word_count = (sweep.term_count + multiplier->group - 1) >> (multiplier->group / 2);
    sweep.a_terms_end = rt_axis_runs(k, RT_OF_A, sweep.first_term, sweep.term_count, sweep.a_terms);
    for (int64_t column = 0; column < job->axes.n.size;) {
      column = rt_make_panels(&sweep, column);
      rt_multiply_block(&sweep);
    }
  }
}
