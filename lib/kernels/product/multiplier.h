/* What a product needs of a type and a CPU. The result is made a patch at a time in registers: a
 * few rows, for each of which a word of a is broadcast, by a few vectors of words of b. */
#ifndef RT_MULTIPLIER_H
#define RT_MULTIPLIER_H

#include "kernels/product/axes.h"

enum {
  RT_PATCH_ROWS = 6,
  RT_PATCH_VECTORS = 4,
  RT_PATCH_BYTES = 256, /* Of the widest row. */
  RT_PATCH_HEIGHTS = 3  /* There are kernels for 1, 4 and 6 rows. */
};

/* Rows past the last repeat it. Steps and offsets are in bytes. */
typedef struct {
  const char *a[RT_PATCH_ROWS], *b;
  char *c[RT_PATCH_ROWS];
  const rt_run *runs, *end; /* Of the sum, with offsets into the rows of a. */
  int64_t a_step, b_step;
  const char *excess; /* Only for a biased multiplier: what to take from each row, or NULL. */
  bool add;
} rt_patch;

typedef void rt_patch_kernel(const rt_patch *patch);

/* For each line, its product with the vector `x` goes to a cell of c. */
typedef void rt_dot_kernel(const rt_lines *lines, const char *x, char *c, int64_t c_step, bool add);

/* Moves `count` sums from a row of a patch to cells of c. */
typedef void rt_patch_store(const char *row, int64_t count, char *c, int64_t c_step, bool add);

/* Word j of line i becomes word i of line j. */
typedef void rt_transposer(const rt_lines *from, char *to, int64_t pitch);

struct rt_multiplier {
  int word_size; /* That of an element of c too. */
  int group;     /* How many successive terms of a sum share a word. */
  int lanes;     /* Words in a vector. */
  int vectors;   /* In the widest patch. */
  /* A complex row is two real ones in a patch, which `store` combines. */
  bool is_complex;
  /* Each term of a is read with 128 added, as the instruction wants it unsigned. */
  bool is_biased;
  rt_reader *read[2]; /* For a and b, from the type that the multiplier is named for. */
  rt_patch_kernel *const (*patches)[RT_PATCH_VECTORS];
  rt_patch_store *store;
  rt_transposer *transpose; /* Or NULL. */
  rt_dot_kernel *dot;       /* Or NULL. */
  /* If not NULL, it may do a product that is faster by a library, and says whether it has. */
  bool (*library)(const rt_multiplier *multiplier, const rt_product_axes *axes, const char *a,
                  const char *b, char *c, bool add);
};

#endif
