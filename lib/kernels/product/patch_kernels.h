/* The definitions of a multiplier's kernels, for any type and CPU. */
#ifndef RT_PATCH_KERNELS_H
#define RT_PATCH_KERNELS_H

#include <string.h>

#include "kernels/product/multiplier.h"
#include "kernels/scalar.h"
#include "kernels/vector/vectors.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): types and attributes */

/* `head` starts a function, and `accumulate(sum, a, b)` adds the products of two vectors. */
#define RT_DEFINE_PATCH(name, head, cpu, type, accumulate, biased, rows, vectors)                  \
  head void name##_##rows##x##vectors(const rt_patch *patch) {                                     \
    RT_VECTOR_TYPE(vector, type, cpu);                                                             \
    /* A word may be no number, so it is broadcast as an integer. */                               \
    typedef __typeof__(_Generic((type)0, double: (uint64_t)0, default: (uint32_t)0)) word          \
        __attribute__((may_alias));                                                                \
    RT_VECTOR_TYPE(bits, word, cpu);                                                               \
    vector sums[rows][vectors], terms[vectors];                                                    \
    const char *a[rows], *b = patch->b;                                                            \
    const int64_t a_step = patch->a_step, b_step = patch->b_step;                                  \
    RT_UNROLLED for (int i = 0; i < rows; i++) {                                                   \
      a[i] = patch->a[i];                                                                          \
      RT_UNROLLED for (int j = 0; j < vectors; j++) {                                              \
        __builtin_prefetch(patch->c[i] + j * sizeof(vector));                                      \
        sums[i][j] = biased && patch->excess ? -((const vector *)patch->excess)[j] : (vector){0};  \
      }                                                                                            \
    }                                                                                              \
    for (const rt_run *run = patch->runs; run < patch->end; run++)                                 \
      for (int64_t left = run->count, at = run->offset; left; left--, at += a_step, b += b_step) { \
        RT_UNROLLED for (int j = 0; j < vectors; j++) terms[j] = ((const vector *)b)[j];           \
        RT_UNROLLED for (int i = 0; i < rows; i++) {                                               \
          vector factor = (vector)(*(const word *)(a[i] + at) | (bits){0});                        \
          RT_UNROLLED for (int j = 0; j < vectors; j++) accumulate(sums[i][j], factor, terms[j]);  \
        }                                                                                          \
      }                                                                                            \
    if (patch->add)                                                                                \
      RT_UNROLLED for (int i = 0; i < rows * vectors; i++) sums[i / vectors][i % vectors] +=       \
          ((const vector *)patch->c[i / vectors])[i % vectors];                                    \
    RT_UNROLLED for (int i = 0; i < rows; i++) {                                                   \
      vector *row = (vector *)patch->c[i];                                                         \
      RT_UNROLLED for (int j = 0; j < vectors; j++) row[j] = sums[i][j];                           \
    }                                                                                              \
  }

/* The widest patch fills 32 registers with AVX-512, and 16 without. */
#define RT_VECTORS_base 2
#define RT_VECTORS_avx2 2
#define RT_VECTORS_avx512 4
#define RT_WIDTHS_base(each, ...) each(__VA_ARGS__, 1) each(__VA_ARGS__, 2)
#define RT_WIDTHS_avx2 RT_WIDTHS_base
#define RT_WIDTHS_avx512(each, ...)                                                                \
  RT_WIDTHS_base(each, __VA_ARGS__) each(__VA_ARGS__, 3) each(__VA_ARGS__, 4)
#define RT_PATCH_NAME(name, rows, vectors) name##_##rows##x##vectors,

/* The table `name`, by height and width. */
#define RT_DEFINE_PATCHES(name, head, cpu, ...)                                                    \
  RT_WIDTHS_##cpu(RT_DEFINE_PATCH, name, head, cpu, __VA_ARGS__, 1)                                \
      RT_WIDTHS_##cpu(RT_DEFINE_PATCH, name, head, cpu, __VA_ARGS__, 4) RT_WIDTHS_##cpu(           \
          RT_DEFINE_PATCH, name, head, cpu, __VA_ARGS__,                                           \
          6) static rt_patch_kernel *const name[RT_PATCH_HEIGHTS][RT_PATCH_VECTORS] = {            \
          {RT_WIDTHS_##cpu(RT_PATCH_NAME, name, 1)},                                               \
          {RT_WIDTHS_##cpu(RT_PATCH_NAME, name, 4)},                                               \
          {RT_WIDTHS_##cpu(RT_PATCH_NAME, name, 6)}};

/* Four lines at once, whose sums are then folded together. The last vector of a line overlaps the
 * one before, unless there is none. */
#define RT_DEFINE_DOT(name, cpu, type, size, accumulate)                                           \
  RT_ON_##cpu void name(const rt_lines *lines, const char *x, char *c, int64_t c_step, bool add) { \
    RT_VECTOR_TYPE(vector, type, cpu);                                                             \
    enum { LANES = sizeof(vector) / size };                                                        \
    const int64_t cells = lines->cells, whole = cells & -LANES, count = lines->lines;              \
    const int64_t last = cells - LANES, rest = whole ? 0 : cells;                                  \
    vector places;                                                                                 \
    RT_UNROLLED for (int i = 0; i < LANES; i++) places[i] = (type)i;                               \
    const __typeof__(places < places) is_new = places >= (type)(whole - last);                     \
    for (int64_t first = 0; first < count; first += 4) {                                           \
      const type *line[4], *other = (const type *)x;                                               \
      vector sums[4] = {{0}};                                                                      \
      RT_UNROLLED for (int i = 0; i < 4; i++) line[i] =                                            \
          (const type *)(lines->data +                                                             \
                         (first + i < count ? first + i : first) * lines->line_step);              \
      for (int64_t k = 0; k < whole; k += LANES) {                                                 \
        vector factor = *(const vector *)(other + k);                                              \
        RT_UNROLLED for (int i = 0; i < 4; i++) {                                                  \
          vector term = *(const vector *)(line[i] + k);                                            \
          accumulate(sums[i], factor, term);                                                       \
        }                                                                                          \
      }                                                                                            \
      RT_UNROLLED for (int i = 0; i < 4; i++) if (whole && whole < cells) {                        \
        vector terms = *(const vector *)(line[i] + last) * *(const vector *)(other + last);        \
        sums[i] += (vector)((__typeof__(is_new))terms & is_new);                                   \
      }                                                                                            \
      RT_UNROLLED for (int i = 0; i < 2; i++) sums[i] =                                            \
          RT_UNZIP(cpu, size, sums[2 * i], sums[2 * i + 1], 0) +                                   \
          RT_UNZIP(cpu, size, sums[2 * i], sums[2 * i + 1], 1);                                    \
      RT_UNROLLED for (int left = LANES / 2; left > 1; left /= 2) sums[0] =                        \
          RT_UNZIP(cpu, size, sums[0], sums[1], 0) + RT_UNZIP(cpu, size, sums[0], sums[1], 1);     \
      RT_UNROLLED for (int i = 0; i < 4; i++) if (first + i < count) {                             \
        type sum = sums[i / LANES][i % LANES], *cell = (type *)(c + (first + i) * c_step);         \
        _Pragma("GCC unroll 1") for (int64_t k = 0; k < rest; k++) sum += line[i][k] * other[k];   \
        *cell = add ? *cell + sum : sum;                                                           \
      }                                                                                            \
    }                                                                                              \
  }

/* For whole squares. */
#define RT_DEFINE_TRANSPOSER(name, cpu, type, size)                                                \
  RT_ON_##cpu void name(const rt_lines *from, char *to, int64_t pitch) {                           \
    RT_VECTOR_TYPE(vector, type, cpu);                                                             \
    enum { LANES = sizeof(vector) / size };                                                        \
    const rt_lines lines = *from;                                                                  \
    for (int64_t i = 0; i < lines.lines; i += LANES)                                               \
      for (int64_t j = 0; j < lines.cells; j += LANES) {                                           \
        vector square[LANES];                                                                      \
        RT_UNROLLED for (int k = 0; k < LANES; k++) square[k] =                                    \
            *(const vector *)(lines.data + (i + k) * lines.line_step + j * size);                  \
        RT_TRANSPOSE(cpu, size, square)                                                            \
        RT_UNROLLED for (int k = 0; k < LANES; k++) *                                              \
            (vector *)(to + (j + k) * pitch + i * size) = square[k];                               \
      }                                                                                            \
  }

/* The statements of an rt_reader. `convert` makes a `to_type` of a `from_type`. Pieces of a fixed
 * length vectorise with no set-up, which lines as short as a patch could not repay. */
#define RT_READ_LINES(from_type, to_type, convert)                                                 \
  enum { PIECE = 64 / sizeof(to_type) };                                                           \
  const rt_lines lines = *from;                                                                    \
  const int64_t whole = lines.cell_step == sizeof(from_type) ? lines.cells & -PIECE : 0;           \
  for (int64_t i = 0; i < lines.lines; i++) {                                                      \
    const char *line = lines.data + i * lines.line_step;                                           \
    to_type *cells = (to_type *)(to + i * pitch);                                                  \
    for (int64_t j = 0; j < whole; j += PIECE)                                                     \
      _Pragma("GCC unroll 1") RT_INDEPENDENT for (int k = 0; k < PIECE; k++) cells[j + k] =        \
          convert(((const from_type *)line)[j + k]);                                               \
    for (int64_t j = whole; j < lines.cells; j++) {                                                \
      cells[j] = convert(*(const from_type *)(line + j * lines.cell_step));                        \
      __asm__(""); /* Not worth the time that vectorising takes. */                                \
    }                                                                                              \
  }

#define RT_DEFINE_READER(name, cpu, from_type, to_type, convert)                                   \
  RT_ON_##cpu void name(const rt_lines *from, char *to, int64_t pitch) {                           \
    RT_READ_LINES(from_type, to_type, convert)                                                     \
  }

#define RT_DEFINE_STORE(name, cpu, type)                                                           \
  RT_ON_##cpu void name(const char *row, int64_t count, char *c, int64_t c_step, bool add) {       \
    if (!add && c_step == sizeof(type) && count >= 8)                                              \
      memcpy(c, row, (size_t)count * sizeof(type));                                                \
    else                                                                                           \
      for (const type *sum = (const type *)row; count > 0; count--, c += c_step, sum++)            \
        *(type *)c = add ? *(type *)c + *sum : *sum;                                               \
  }

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
