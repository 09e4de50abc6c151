/* Long runs are streamed, tiny ones shuffled several at a time, and transposes done in squares. */
#include "runtime/copy/copy_x86.h"

#include <stddef.h>

#ifdef __x86_64__
#include <string.h>
/* Not immintrin.h, which would take longer to compile than all the rest of a program. */
#include <tmmintrin.h>

#include "support/checked.h"

#define RT_AVX2 __attribute__((target("avx2")))

typedef char rt_32_bytes __attribute__((vector_size(32), aligned(1), may_alias));
typedef int rt_8_words __attribute__((vector_size(32), aligned(1), may_alias));

enum { RT_LINE = 64, RT_PREFETCH_BYTES = 2048, RT_LEAST_SHUFFLED_RUNS = 128 };

RT_AVX2 RT_KERNEL void rt_move_line(const char *from, char *to, bool streaming) {
  rt_32_bytes low = *(const rt_32_bytes *)from, high = *(const rt_32_bytes *)(from + 32);
  if (streaming) {
    __asm__("vmovntdq %1, %0" : "=m"(*(rt_32_bytes *)to) : "x"(low));
    __asm__("vmovntdq %1, %0" : "=m"(*(rt_32_bytes *)(to + 32)) : "x"(high));
  } else {
    *(rt_32_bytes *)to = low;
    *(rt_32_bytes *)(to + 32) = high;
  }
}

RT_KERNEL void rt_move_ends(const char *from, char *to, int64_t bytes, int64_t width) {
  memcpy(to, from, (size_t)width);
  memcpy(to + bytes - width, from + bytes - width, (size_t)width);
}

/* At most a line, and no byte more: a line that is streamed must get no other store. */
RT_KERNEL void rt_move_edge(const char *from, char *to, int64_t bytes) {
  if (bytes > 32)
    rt_move_ends(from, to, bytes, 32);
  else if (bytes > 16)
    rt_move_ends(from, to, bytes, 16);
  else if (bytes >= 8)
    rt_move_ends(from, to, bytes, 8);
  else if (bytes >= 4)
    rt_move_ends(from, to, bytes, 4);
  else if (bytes >= 2)
    rt_move_ends(from, to, bytes, 2);
  else if (bytes == 1)
    *to = *from;
}

RT_AVX2 RT_KERNEL void rt_move_run(const char *from, char *to, int64_t bytes, int64_t ahead,
                                   bool streaming) {
  int64_t at = (int64_t)(-(uintptr_t)to % RT_LINE);
  if (streaming)
    rt_move_edge(from, to, at);
  else
    rt_move_line(from, to, false);
  rt_prefetch(from, ahead);
  for (; at + RT_LINE <= bytes; at += RT_LINE) {
    rt_prefetch(from + at, ahead + RT_LINE - 1);
    rt_move_line(from + at, to + at, streaming);
  }
  if (streaming)
    rt_move_edge(from + at, to + at, bytes - at);
  else
    rt_move_line(from + bytes - RT_LINE, to + bytes - RT_LINE, false);
}

RT_AVX2 RT_KERNEL void rt_move_runs(rt_grid g, const char *from, char *to, bool streaming) {
  int64_t turns = RT_PREFETCH_BYTES / g.run + 1;
  bool looks_past_run = g.inner.count > 1 && g.run <= 2 * RT_PREFETCH_BYTES;
  int64_t ahead = looks_past_run ? turns * g.inner.from : RT_PREFETCH_BYTES;
  for (int64_t i = 0; i < g.outer.count; i++)
    for (int64_t j = 0; j < g.inner.count; j++) {
      char *target = to + i * g.outer.to + j * g.inner.to;
      /* The lines at the ends of a run are shared with its neighbours, so they must be read. */
      if (streaming && j + 2 * turns < g.inner.count) {
        const char *later = target + 2 * turns * g.inner.to;
        if ((uintptr_t)later % RT_LINE)
          rt_prefetch(later, 0);
        if ((uintptr_t)(later + g.run) % RT_LINE)
          rt_prefetch(later, g.run);
      }
      rt_move_run(from + i * g.outer.from + j * g.inner.from, target, g.run, ahead, streaming);
    }
}

RT_AVX2 static rt_corner rt_move_long_runs(const rt_grid *grid, const char *from, char *to,
                                           unsigned hints) {
  if (hints & RT_COPY_STREAM && grid->run >= RT_LEAST_STREAMED_RUN)
    rt_move_runs(*grid, from, to, true);
  else
    rt_move_runs(*grid, from, to, false);
  return (rt_corner){grid->outer.count, grid->inner.count};
}

/* Nothing fetches the lines at a run's ends ahead of time here, so only longer runs are streamed.
 */
RT_AVX2 static void rt_move_list(const rt_run_list *list, const char *from, char *to,
                                 bool streaming) {
  const rt_run_list l = *list;
  for (int64_t i = 0; i < l.count; i++) {
    const char *source = from + l.from[i] * l.cell_bytes;
    char *target = to + l.to[i] * l.cell_bytes;
    int64_t bytes = (l.before[i + 1] - l.before[i]) * l.cell_bytes;
    if (bytes <= RT_LINE) {
      rt_prefetch(source, RT_PREFETCH_BYTES);
      rt_move_edge(source, target, bytes);
    } else if (streaming && bytes >= 2 * RT_LEAST_STREAMED_RUN) {
      rt_move_run(source, target, bytes, RT_PREFETCH_BYTES, true);
    } else {
      rt_move_run(source, target, bytes, RT_PREFETCH_BYTES, false);
    }
  }
}

static bool rt_has_avx2(unsigned hints) {
  return !(hints & RT_COPY_PORTABLE) && __builtin_cpu_supports("avx2");
}

RT_API bool rt_x86_copy_list(const rt_run_list *list, const char *from, char *to, unsigned hints) {
  if (rt_has_avx2(hints))
    rt_move_list(list, from, to, hints & RT_COPY_STREAM);
  return rt_has_avx2(hints);
}

RT_KERNEL __m128i rt_load(const char *from) {
  return _mm_loadu_si128((const __m128i *)from);
}

/* How many runs lie within 16 bytes on both sides. */
static int64_t rt_runs_per_vector(const rt_grid *grid) {
  int64_t widest = rd_max(grid->inner.from, grid->inner.to);
  return rd_min(grid->inner.from, grid->inner.to) < grid->run ? 0 : (16 - grid->run) / widest + 1;
}

/* How to move a vector of runs, or two vectors at once. */
typedef struct {
  int64_t from_step, to_step; /* Of one vector. */
  char places[32];            /* For each byte of a vector, where it comes from. */
  int words[8];               /* Moves the second vector up to `to_step`. */
} rt_shuffle;

static rt_shuffle rt_shuffle_for(const rt_grid *grid, int64_t runs) {
  rt_shuffle s = {.from_step = runs * grid->inner.from, .to_step = runs * grid->inner.to};
  for (int64_t k = 0; k < runs; k++)
    for (int64_t byte = 0; byte < grid->run; byte++)
      s.places[k * grid->inner.to + byte] = (char)(k * grid->inner.from + byte);
  memcpy(s.places + 16, s.places, 16);
  for (int i = 0; i < 8; i++)
    s.words[i] = i < s.to_step / 4 ? i : (int)(i + 4 - s.to_step / 4);
  return s;
}

RT_AVX2 RT_KERNEL void rt_shuffle_singly(const rt_shuffle *s, const char *from, char *to,
                                         int64_t vectors) {
  const __m128i places = rt_load(s->places);
  const int64_t from_step = s->from_step, to_step = s->to_step;
#pragma GCC unroll 4
  for (; vectors > 0; vectors--, from += from_step, to += to_step)
    _mm_storeu_si128((__m128i *)to, _mm_shuffle_epi8(rt_load(from), places));
}

RT_AVX2 RT_KERNEL void rt_shuffle_in_pairs(const rt_shuffle *s, const char *from, char *to,
                                           int64_t vectors) {
  const rt_32_bytes places = *(const rt_32_bytes *)s->places;
  const rt_8_words words = *(const rt_8_words *)s->words;
  const int64_t from_step = s->from_step, to_step = s->to_step;
#pragma GCC unroll 2
  for (; vectors > 0; vectors -= 2, from += 2 * from_step, to += 2 * to_step) {
    rt_32_bytes both;
    rt_prefetch(from, RT_PREFETCH_BYTES);
    __asm__("vinserti128 $1, %2, %t1, %0"
            : "=x"(both)
            : "x"(rt_load(from)), "m"(*(const char (*)[16])(from + from_step)));
    both = __builtin_ia32_pshufb256(both, places);
    rt_8_words packed = __builtin_ia32_permvarsi256((rt_8_words)both, words);
    memcpy(to, &packed, 16);
  }
}

/* For a result with no gaps. A vector may reach into the runs that follow its own, so the last few
 * are left. */
RT_AVX2 static rt_corner rt_shuffle_runs(const rt_grid *grid, const char *from, char *to,
                                         unsigned hints) {
  (void)hints;
  int64_t runs = rt_runs_per_vector(grid);
  int64_t vectors = (grid->inner.count - 16 / grid->run - 1) / (2 * runs) * 2;
  const rt_shuffle s = rt_shuffle_for(grid, runs);
  for (int64_t i = 0; i < grid->outer.count; i++) {
    const char *source = from + i * grid->outer.from;
    char *target = to + i * grid->outer.to;
    if (s.to_step == 4 || s.to_step == 8)
      rt_shuffle_in_pairs(&s, source, target, vectors);
    else
      rt_shuffle_singly(&s, source, target, vectors);
  }
  return (rt_corner){grid->outer.count, vectors * runs};
}

/* No instruction stores only some bytes of a vector quickly, so runs with gaps between them take a
 * store each. They can still share a load. */
RT_KERNEL rt_corner rt_deal_words(rt_grid g, const char *from, char *to, int size) {
  const int runs = 8 / size;
  const int64_t words = g.inner.count / runs;
  for (int64_t i = 0; i < g.outer.count; i++) {
    const char *source = from + i * g.outer.from;
    char *target = to + i * g.outer.to;
#pragma GCC unroll 2
    for (int64_t j = 0; j < words; j++) {
      uint64_t word;
      memcpy(&word, source + 8 * j, 8);
      rt_prefetch(target + j * runs * g.inner.to, RT_PREFETCH_BYTES);
#pragma GCC unroll 8
      for (int k = 0; k < runs; k++, word >>= 8 * size)
        memcpy(target + (j * runs + k) * g.inner.to, &word, (size_t)size);
    }
  }
  return (rt_corner){g.outer.count, words * runs};
}

static rt_corner rt_deal_runs(const rt_grid *grid, const char *from, char *to, unsigned hints) {
  (void)hints;
  if (grid->run == 1)
    return rt_deal_words(*grid, from, to, 1);
  return grid->run == 2 ? rt_deal_words(*grid, from, to, 2) : rt_deal_words(*grid, from, to, 4);
}

RT_API rt_corner_kernel *rt_x86_kernel(const rt_grid *grid, unsigned hints) {
  if (!rt_has_avx2(hints))
    return NULL;
  if (grid->run > RT_LINE)
    return rt_move_long_runs;
  if (grid->run >= 8 || grid->inner.count < RT_LEAST_SHUFFLED_RUNS)
    return NULL;
  if (grid->inner.to == grid->run)
    return rt_runs_per_vector(grid) > 1 ? rt_shuffle_runs : NULL;
  return grid->inner.from == grid->run && 8 % grid->run == 0 ? rt_deal_runs : NULL;
}

RT_KERNEL __m128i rt_interleave(__m128i a, __m128i b, int size, bool high) {
  if (size == 1)
    return high ? _mm_unpackhi_epi8(a, b) : _mm_unpacklo_epi8(a, b);
  if (size == 2)
    return high ? _mm_unpackhi_epi16(a, b) : _mm_unpacklo_epi16(a, b);
  if (size == 4)
    return high ? _mm_unpackhi_epi32(a, b) : _mm_unpacklo_epi32(a, b);
  return high ? _mm_unpackhi_epi64(a, b) : _mm_unpacklo_epi64(a, b);
}

/* Interleaving the two halves of n vectors, log2(n) times over, transposes them. */
RT_KERNEL void rt_transpose_square(const char *from, int64_t from_pitch, char *to, int64_t to_pitch,
                                   int size) {
  const int n = 16 / size;
  __m128i rows[5][16];
#pragma GCC unroll 16
  for (int i = 0; i < n; i++)
    rows[0][i] = rt_load(from + i * from_pitch);
  const int rounds = __builtin_ctz((unsigned)n);
#pragma GCC unroll 4
  for (int round = 0; round < rounds; round++)
#pragma GCC unroll 16
    for (int i = 0; i < n; i++)
      rows[round + 1][i] = rt_interleave(rows[round][i / 2], rows[round][(i + n) / 2], size, i % 2);
#pragma GCC unroll 16
  for (int i = 0; i < n; i++)
    _mm_storeu_si128((__m128i *)(to + i * to_pitch), rows[rounds][i]);
}

RT_KERNEL rt_corner rt_transpose_squares(rt_grid g, const char *from, char *to, int size) {
  const int n = 16 / size;
  rt_corner corner = {g.outer.count / n * n, g.inner.count / n * n};
  for (int64_t i = 0; i < corner.outer; i += n) {
    if (i * size % RT_LINE == 0)
      for (int64_t j = 0; j < corner.inner; j++)
        rt_prefetch(from + i * size, (j + 2 * g.inner.count) * g.inner.from);
    for (int64_t j = 0; j < corner.inner; j += n)
      rt_transpose_square(from + i * size + j * g.inner.from, g.inner.from,
                          to + i * g.outer.to + j * size, g.outer.to, size);
  }
  return corner;
}

static rt_corner rt_transpose_band(const rt_grid *grid, const char *from, char *to,
                                   unsigned hints) {
  (void)hints;
  switch (grid->run) {
  case 1:
    return rt_transpose_squares(*grid, from, to, 1);
  case 2:
    return rt_transpose_squares(*grid, from, to, 2);
  case 4:
    return rt_transpose_squares(*grid, from, to, 4);
  case 8:
    return rt_transpose_squares(*grid, from, to, 8);
  default:
    return rt_transpose_squares(*grid, from, to, 16);
  }
}

RT_API rt_corner_kernel *rt_x86_transposer(const rt_grid *grid) {
  return 16 % grid->run == 0 ? rt_transpose_band : NULL;
}

RT_API void rt_grid_fence(void) {
  _mm_sfence();
}

#else

RT_API rt_corner_kernel *rt_x86_kernel(const rt_grid *grid, unsigned hints) {
  (void)grid, (void)hints;
  return NULL;
}

RT_API rt_corner_kernel *rt_x86_transposer(const rt_grid *grid) {
  (void)grid;
  return NULL;
}

RT_API bool rt_x86_copy_list(const rt_run_list *list, const char *from, char *to, unsigned hints) {
  (void)list, (void)from, (void)to, (void)hints;
  return false;
}

RT_API void rt_grid_fence(void) {}

#endif
