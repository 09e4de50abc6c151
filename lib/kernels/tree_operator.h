/* The inner loops of a tree reduction, made for one combiner so that they vectorise. */
#ifndef RT_TREE_OPERATOR_H
#define RT_TREE_OPERATOR_H

#include <stdint.h>

#include "kernels/scalar.h"

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || __FLT_EVAL_METHOD__ == 2
#define RT_TREE_ROUNDS_AS_WRITTEN 0
#else
#define RT_TREE_ROUNDS_AS_WRITTEN 1
#endif
#define RT_TREE_REQUIRE_EXACT_ROUNDING                                                             \
  _Static_assert(RT_TREE_ROUNDS_AS_WRITTEN,                                                        \
                 "reproducible=true cannot be kept with -ffast-math or x87 arithmetic")

#define RT_TREE_ONE_NAN(value) (isnan(value) ? NAN : (value))

/* A short loop that stays rolled becomes a vector; compilers would unroll it first, and fail. */
#define RT_TREE_UNROLL _Pragma("GCC unroll 32")
#define RT_TREE_ROLLED _Pragma("GCC unroll 1")
#ifdef __clang__
#define RT_TREE_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define RT_TREE_SHUFFLE(a, b, ...)                                                                 \
  __builtin_shuffle(a, b,                                                                          \
                    (__typeof__(((a) < (b))[0]) __attribute__((vector_size(32)))){__VA_ARGS__})
#endif

/* GCC would turn a loop that copies leaves into a memcpy, which keeps them out of registers. */
#if defined(__OPTIMIZE__) && !defined(__clang__)
#define RT_TREE_KERNEL                                                                             \
  static RT_CLONED __attribute__((optimize("O3", "no-tree-loop-distribute-patterns")))
#else
#define RT_TREE_KERNEL RT_LARGE_KERNEL
#endif

/* The cell may lie past the end of the tile. */
#define RT_TREE_PREFETCH(tile, cell)                                                               \
  __builtin_prefetch((const void *)((uintptr_t)(tile) + (uintptr_t)(cell) * sizeof *(tile)))

/* NOLINTBEGIN(bugprone-macro-parentheses): types and operators cannot be in parentheses */

/* From `type name(type, type)`, two forms of left[i] = name(left[i], right[i]). */
#define RT_TREE_OPERATOR(name, type)                                                               \
  RT_SCALAR void name##_rows(type *restrict left, const type *restrict right, int64_t count) {     \
    RT_TREE_ROLLED                                                                                 \
    for (int64_t i = 0; i < count; i++)                                                            \
      left[i] = name(left[i], right[i]);                                                           \
  }                                                                                                \
  static __attribute__((unused)) void name##_absorb(void *left, const void *right,                 \
                                                    int64_t count) {                               \
    int64_t most = count & -16; /* At -O2, GCC vectorises only a loop that leaves no rest. */      \
    name##_rows(left, right, most);                                                                \
    name##_rows((type *)left + most, (const type *)right + most, count - most);                    \
  }

/* Each of these combines the neighbours in two vectors, and gives one. All but the last level stay
 * within the vectors' 128-bit halves, where shuffles are cheap; the last combines those halves. */
#define RT_TREE_PAIRS_float(a, op, b)                                                              \
  (RT_TREE_SHUFFLE(a, b, 0, 2, 8, 10, 4, 6, 12, 14)                                                \
       op RT_TREE_SHUFFLE(a, b, 1, 3, 9, 11, 5, 7, 13, 15))
#define RT_TREE_HALVES_float(a, op, b)                                                             \
  (RT_TREE_SHUFFLE(a, b, 0, 1, 2, 3, 8, 9, 10, 11)                                                 \
       op RT_TREE_SHUFFLE(a, b, 4, 5, 6, 7, 12, 13, 14, 15))
#define RT_TREE_PAIRS_double(a, op, b)                                                             \
  (RT_TREE_SHUFFLE(a, b, 0, 4, 2, 6) op RT_TREE_SHUFFLE(a, b, 1, 5, 3, 7))
#define RT_TREE_HALVES_double(a, op, b)                                                            \
  (RT_TREE_SHUFFLE(a, b, 0, 1, 4, 5) op RT_TREE_SHUFFLE(a, b, 2, 3, 6, 7))

typedef float rt_tree_floats __attribute__((vector_size(32), aligned(4), may_alias));
typedef double rt_tree_doubles __attribute__((vector_size(32), aligned(8), may_alias));

/* nodes[lane] = the tree over leaves[lane][0] to leaves[lane][7], for eight lanes. */
#define RT_TREE_EIGHTS_float(nodes, op, leaves)                                                    \
  do {                                                                                             \
    rt_tree_floats *v = (rt_tree_floats *)(leaves);                                                \
    RT_TREE_UNROLL                                                                                 \
    for (int i = 0; i < 8; i += 4) {                                                               \
      v[i] = RT_TREE_PAIRS_float(v[i], op, v[i + 1]);                                              \
      v[i + 2] = RT_TREE_PAIRS_float(v[i + 2], op, v[i + 3]);                                      \
      v[i] = RT_TREE_PAIRS_float(v[i], op, v[i + 2]);                                              \
    }                                                                                              \
    *(rt_tree_floats *)(nodes) = RT_TREE_HALVES_float(v[0], op, v[4]);                             \
  } while (0)
#define RT_TREE_EIGHTS_double(nodes, op, leaves)                                                   \
  RT_TREE_UNROLL                                                                                   \
  for (int half = 0; half < 8; half += 4) {                                                        \
    rt_tree_doubles *v = (rt_tree_doubles *)(leaves)[half];                                        \
    RT_TREE_UNROLL                                                                                 \
    for (int i = 0; i < 2; i++) {                                                                  \
      v[i] = RT_TREE_PAIRS_double(v[i], op, v[i + 2]);                                             \
      v[i + 4] = RT_TREE_PAIRS_double(v[i + 4], op, v[i + 6]);                                     \
      v[i] = RT_TREE_HALVES_double(v[i], op, v[i + 4]);                                            \
    }                                                                                              \
    *(rt_tree_doubles *)((nodes) + half) = v[0] op v[1];                                           \
  }

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
