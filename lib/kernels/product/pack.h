/* Copying a block of a factor to scratch space, as the words that the kernels take. */
#ifndef RT_PRODUCT_PACK_H
#define RT_PRODUCT_PACK_H

#include "kernels/product/multiplier.h"

enum { RT_MOST_BLOCK_WORDS = 512 /* Along the sum. */ };

/* Some rows of a or columns of b, each with some terms of the sum. */
typedef struct {
  const rt_multiplier *multiplier;
  const char *data;
  rt_reader *read;
  bool is_words; /* Whether the factor could be used as it lies. */
  const rt_run *lines, *lines_end, *terms, *terms_end;
  int64_t line_step, term_step, line_count, term_count;
} rt_block;

/* Whether the terms of a line lie closer together than the lines do. */
RT_API bool rt_block_follows_terms(const rt_block *block);
/* Each line's words side by side, and lines `pitch` bytes apart. */
RT_API void rt_pack_along(const rt_block *block, char *to, int64_t pitch);
/* The first words of all lines side by side, the second ones `pitch` bytes on, and so on. There are
 * at most RT_PATCH_BYTES of them. */
RT_API void rt_pack_across(const rt_block *block, char *to, int64_t pitch);

#endif
