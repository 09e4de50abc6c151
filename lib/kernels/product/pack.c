/* A block is always read in the order in which it lies, and then turned if need be. The terms that
 * fill up a last word are 0. */
#include "kernels/product/pack.h"

#include <stdlib.h>
#include <string.h>

#include "kernels/scalar.h"
#include "support/checked.h"

enum { RT_TURNED_LINES = 16, RT_TURNED_BYTES = 512, RT_MOST_GROUP = 4 };

static int64_t rt_term_size(const rt_block *block) {
  return block->multiplier->word_size / block->multiplier->group;
}

RT_API bool rt_block_follows_terms(const rt_block *block) {
  return block->line_count == 1 || (block->term_step != 0 && block->terms->count > 1 &&
                                    llabs(block->term_step) < llabs(block->line_step));
}

static void rt_read_grid(const rt_block *block, bool along, char *to, int64_t pitch) {
  const rt_run *outer = along ? block->lines : block->terms;
  const rt_run *outer_end = along ? block->lines_end : block->terms_end;
  const rt_run *inner_end = along ? block->terms_end : block->lines_end;
  rt_lines from = {.line_step = along ? block->line_step : block->term_step,
                   .cell_step = along ? block->term_step : block->line_step};
  for (int64_t size = rt_term_size(block); outer < outer_end; to += outer++->count * pitch) {
    char *cells = to;
    for (const rt_run *inner = along ? block->terms : block->lines; inner < inner_end; inner++) {
      from.data = block->data + outer->offset + inner->offset;
      from.lines = outer->count;
      from.cells = inner->count;
      block->read(&from, cells, pitch);
      cells += inner->count * size;
    }
  }
}

RT_API void rt_pack_along(const rt_block *block, char *to, int64_t pitch) {
  int64_t size = rt_term_size(block), missing = -block->term_count & (block->multiplier->group - 1);
  rt_read_grid(block, true, to, pitch);
  for (int64_t line = 0; missing && line < block->line_count; line++)
    memset(to + line * pitch + block->term_count * size, 0, (size_t)(missing * size));
}

static void rt_pack_turned(const rt_multiplier *multiplier, const rt_lines *from, char *to,
                           int64_t pitch) {
  int64_t size = multiplier->word_size, side = multiplier->lanes;
  rt_lines squares = *from;
  squares.lines = multiplier->transpose ? from->lines & -side : 0;
  squares.cells = from->cells & -side;
  if (squares.lines)
    multiplier->transpose(&squares, to, pitch);
  for (int64_t i = 0; i < from->lines; i++)
    for (int64_t j = i < squares.lines ? squares.cells : 0; j < from->cells; j++)
      for (int64_t at = 0; at < size; at += 4)
        memcpy(to + j * pitch + i * size + at, from->data + i * from->line_step + j * size + at, 4);
}

/* Takes up to `most` points off the front of some runs, of which `used` points are gone. */
static int64_t rt_take_runs(const rt_run **next, const rt_run *end, int64_t *used, int64_t step,
                            int64_t most, rt_run *taken, const rt_run **taken_end) {
  int64_t count = 0;
  for (; count < most && *next < end; taken++) {
    *taken = (rt_run){(*next)->offset + *used * step, rd_min((*next)->count - *used, most - count)};
    count += taken->count;
    *used += taken->count;
    if (*used == (*next)->count) {
      ++*next;
      *used = 0;
    }
  }
  *taken_end = taken;
  return count;
}

static void rt_turn_in_place(const rt_block *block, char *to, int64_t pitch) {
  for (const rt_run *lines = block->lines; lines < block->lines_end; lines++) {
    char *words = to;
    for (const rt_run *terms = block->terms; terms < block->terms_end; terms++) {
      rt_lines from = {block->data + lines->offset + terms->offset, lines->count, block->line_step,
                       terms->count, block->term_step};
      rt_pack_turned(block->multiplier, &from, words, pitch);
      words += terms->count * pitch;
    }
    to += lines->count * block->multiplier->word_size;
  }
}

static void rt_convert_and_turn(const rt_block *block, char *to, int64_t pitch) {
  _Alignas(64) char buffer[RT_TURNED_LINES][RT_TURNED_BYTES];
  rt_run lines[RT_TURNED_LINES], terms[RT_TURNED_BYTES];
  int64_t size = block->multiplier->word_size, terms_used = 0;
  rt_block part = *block;
  part.lines = lines;
  part.terms = terms;
  for (const rt_run *term = block->terms; term < block->terms_end;) {
    part.term_count = rt_take_runs(&term, block->terms_end, &terms_used, block->term_step,
                                   RT_TURNED_BYTES / rt_term_size(block), terms, &part.terms_end);
    int64_t words = rd_ceil_divide(part.term_count, block->multiplier->group), lines_used = 0;
    char *columns = to;
    for (const rt_run *line = block->lines; line < block->lines_end;) {
      part.line_count = rt_take_runs(&line, block->lines_end, &lines_used, block->line_step,
                                     RT_TURNED_LINES, lines, &part.lines_end);
      rt_pack_along(&part, buffer[0], RT_TURNED_BYTES);
      rt_lines from = {buffer[0], part.line_count, RT_TURNED_BYTES, words, size};
      rt_pack_turned(block->multiplier, &from, columns, pitch);
      columns += part.line_count * size;
    }
    to += words * pitch;
  }
}

/* The rows are RT_PATCH_BYTES apart. */
RT_LARGE_KERNEL void rt_interleave_rows(const char *restrict rows, int group, int64_t count,
                                        char *restrict to) {
  if (group == 2)
    for (int64_t i = 0; i < count; i++)
      for (int64_t k = 0; k < 2; k++)
        memcpy(to + 4 * i + 2 * k, rows + k * RT_PATCH_BYTES + 2 * i, 2);
  else
    for (int64_t i = 0; i < count; i++)
      for (int64_t k = 0; k < 4; k++)
        to[4 * i + k] = rows[k * RT_PATCH_BYTES + i];
}

static void rt_convert_and_group(const rt_block *block, char *to, int64_t pitch) {
  enum { MOST_TERMS = 8 * RT_MOST_GROUP };
  _Alignas(64) char buffer[MOST_TERMS][RT_PATCH_BYTES];
  rt_run terms[MOST_TERMS];
  int group = block->multiplier->group;
  int64_t used = 0;
  rt_block part = *block;
  part.terms = terms;
  for (const rt_run *term = block->terms; term < block->terms_end;) {
    int64_t count = rt_take_runs(&term, block->terms_end, &used, block->term_step, MOST_TERMS,
                                 terms, &part.terms_end);
    rt_read_grid(&part, false, buffer[0], RT_PATCH_BYTES);
    for (; count & (group - 1); count++)
      memset(buffer[count], 0, RT_PATCH_BYTES);
    for (int64_t first = 0; first < count; first += group, to += pitch)
      rt_interleave_rows(buffer[first], group, block->line_count, to);
  }
}

RT_API void rt_pack_across(const rt_block *block, char *to, int64_t pitch) {
  const rt_multiplier *multiplier = block->multiplier;
  bool turns = block->line_count > 1 && rt_block_follows_terms(block);
  if (turns && block->is_words && block->term_step == multiplier->word_size)
    rt_turn_in_place(block, to, pitch);
  else if (turns)
    rt_convert_and_turn(block, to, pitch);
  else if (multiplier->group > 1)
    rt_convert_and_group(block, to, pitch);
  else
    rt_read_grid(block, false, to, pitch);
}
