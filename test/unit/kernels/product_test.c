/* Random contractions against plain loops. Values are small integers, so every sum is exact. */
#include "unit.h"

#include <complex.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/product/bf16.h"
#include "kernels/product/integers.h"
#include "runtime/base/rounding.h"

typedef enum { I8, UI8, I16, I32, BF16, F16, F32, F64, C32, C64 } kind;
static const int64_t sizes[] = {1, 1, 2, 4, 2, 2, 4, 8, 8, 16};

static void store(kind type, void *data, int64_t i, double _Complex value) {
  float real = (float)creal(value);
  int32_t integer = (int32_t)creal(value);
  uint16_t half = type == BF16 ? rt_store_bf16(real) : rt_store_f16(real);
  float _Complex narrow = (float _Complex)value;
  const void *bytes = type <= I32                  ? (void *)&integer
                      : type <= F16                ? (void *)&half
                      : type == F32 || type == C32 ? (void *)&narrow
                                                   : (void *)&value;
  memcpy((char *)data + i * sizes[type], bytes, (size_t)sizes[type]);
}

static int below(uint64_t *seed, int bound) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return (int)((*seed >> 33) % (uint64_t)bound);
}

typedef struct {
  int count;
  rt_product_loop loops[8];
  int64_t cells[3], first[3];
} shape;

/* Lays the operand's loops out in a random order, with gaps, windows and reversals in inputs. */
static void lay_out(shape *made, int operand, const unsigned *roles, uint64_t *seed) {
  int order[8];
  for (int i = 0; i < made->count; i++) {
    int other = below(seed, i + 1);
    order[i] = i;
    order[i] = order[other];
    order[other] = i;
  }
  int64_t stride = 1, last = 0;
  for (int i = 0; i < made->count; i++) {
    rt_product_loop *loop = &made->loops[order[i]];
    if (!(roles[order[i]] >> operand & 1))
      continue;
    int oddity = below(seed, 16);
    stride *= oddity == 0 ? 2 : 1;
    int64_t span = stride * (loop->extent ? loop->extent - 1 : 0);
    bool reversed = oddity == 1 && operand < 2;
    loop->strides[operand] = reversed ? -stride : stride;
    made->first[operand] += reversed ? span : 0;
    last += span;
    stride = oddity == 2 && operand < 2 ? stride : last + 1;
  }
  made->cells[operand] = last + 1;
}

static shape random_shape(uint64_t *seed) {
  static const int extents[] = {1, 1, 2, 3, 4, 5, 7, 8, 13, 16, 32, 50, 64, 80, 130, 600, 2100};
  static const unsigned roles[] = {5, 6, 3, 3, 7, 5, 6, 3}; /* The operands that a loop moves. */
  for (;;) {
    shape made = {.count = 3 + below(seed, 6)};
    int64_t points = 1;
    for (int i = 0; i < made.count; i++) {
      made.loops[i].extent = below(seed, 100) ? extents[below(seed, i < 3 ? 17 : 6)] : 0;
      points *= made.loops[i].extent + !made.loops[i].extent;
    }
    if (points > 400000)
      continue;
    for (int operand = 0; operand < 3; operand++)
      lay_out(&made, operand, roles, seed);
    return made;
  }
}

static void add_products(const rt_product_loop *loop, int count, const double _Complex *a,
                         const double _Complex *b, double _Complex *c, bool clears) {
  for (int64_t i = 0; i < (clears && !loop->strides[2] ? 1 : loop->extent); i++) {
    const double _Complex *x = a + i * loop->strides[0], *y = b + i * loop->strides[1];
    double _Complex *z = c + i * loop->strides[2];
    if (count > 1)
      add_products(loop + 1, count - 1, x, y, z, clears);
    else
      *z = clears ? 0 : *z + *x * *y;
  }
}

static void check(const rt_multiplier *multiplier, const kind *types, rt_reader *read_a,
                  rt_reader *read_b, uint64_t seed) {
  void *panels = aligned_alloc(64, RT_PANEL_BYTES);
  for (int trial = 0; trial < 60; trial++) {
    shape made = random_shape(&seed);
    double _Complex *values[3];
    char *data[3];
    for (int k = 0; k < 3; k++) {
      values[k] = malloc((size_t)made.cells[k] * sizeof **values);
      data[k] = malloc((size_t)(made.cells[k] * sizes[types[k]]));
      int range = types[2] == I32 ? 256 : 8, least = types[k] == UI8 ? 0 : -range / 2;
      for (int64_t i = 0; i < made.cells[k]; i++) {
        values[k][i] = least + below(&seed, range) + (types[k] >= C32 ? below(&seed, 5) * I : 0);
        store(types[k], data[k], i, values[k][i]);
      }
    }
    bool add = below(&seed, 2);
    rt_factor a = {data[0] + made.first[0] * sizes[types[0]], sizes[types[0]], read_a};
    rt_factor b = {data[1] + made.first[1] * sizes[types[1]], sizes[types[1]], read_b};
    (types[0] == BF16 && types[1] == BF16 ? rt_multiply_bf16 : rt_multiply)(
        multiplier, below(&seed, 2) ? panels : NULL, NULL, &a, &b, data[2], add, made.count,
        made.loops);
    for (int clears = !add; clears >= 0; clears--)
      add_products(made.loops, made.count, values[0] + made.first[0], values[1] + made.first[1],
                   values[2], clears);
    for (int64_t i = 0; i < made.cells[2]; i++) {
      char want[16];
      store(types[2], want, 0, values[2][i]);
      if (memcmp(want, data[2] + i * sizes[types[2]], (size_t)sizes[types[2]]) != 0)
        fail_msg("trial %d, cell %d is not %g", trial, (int)i, creal(values[2][i]));
    }
    for (int k = 0; k < 3; k++) {
      free(values[k]);
      free(data[k]);
    }
  }
  free(panels);
}

TEST(floats) {
  for (uint64_t seed = 1; seed <= 4; seed++)
    check(rt_products_of_f32(), (kind[]){F32, F32, F32}, NULL, NULL, seed);
  check(rt_products_of_f64(), (kind[]){F64, F64, F64}, NULL, NULL, 5);
}

TEST(complex_numbers) {
  check(rt_products_of_complex_f32(), (kind[]){C32, C32, C32}, NULL, NULL, 6);
  check(rt_products_of_complex_f64(), (kind[]){C64, C64, C64}, NULL, NULL, 7);
}

TEST(narrow_floats) {
  check(rt_products_of_f32(), (kind[]){BF16, F16, F32}, rt_bf16_as_f32(), rt_f16_as_f32(), 8);
  check(rt_products_of_f32(), (kind[]){F32, I8, F32}, NULL, rt_i8_as_f32(), 9);
  check(rt_products_of_f64(), (kind[]){F32, F64, F64}, rt_f32_as_f64(), NULL, 10);
}

/* One row of a and one column of b have the given value in one term, among ones and zeros. */
static void check_bf16_term(float x, float y) {
  enum { M = 37, N = 50, K = 45, ROW = 20, COLUMN = 49, TERM = 43 };
  uint16_t a[M][K], b[K][N];
  float c[M][N];
  for (int k = 0; k < K; k++) {
    for (int i = 0; i < M; i++)
      a[i][k] = rt_store_bf16(i != ROW ? (float)(k % 3) : k == TERM ? x : k == TERM - 1 ? 1 : 0);
    for (int j = 0; j < N; j++)
      b[k][j] = rt_store_bf16(j != COLUMN ? (float)(j % 4) : k == TERM ? y : 0);
  }
  rt_multiply_bf16(rt_products_of_f32(), NULL, NULL, &(rt_factor){a, 2, rt_bf16_as_f32()},
                   &(rt_factor){b, 2, rt_bf16_as_f32()}, c, false, 3,
                   (rt_product_loop[]){{M, {K, 0, N}}, {N, {0, 1, 1}}, {K, {1, N, 0}}});
  assert_true(c[ROW][COLUMN] == x * y);
  for (int j = 0; j < COLUMN; j++)
    assert_true(c[M - 1][j] == (float)(K * (j % 4)));
}

TEST(pairs_of_bf16) {
  for (uint64_t seed = 16; seed <= 19; seed++)
    check(rt_products_of_f32(), (kind[]){BF16, BF16, F32}, rt_bf16_as_f32(), rt_bf16_as_f32(),
          seed);
  check_bf16_term(3, 5);
  check_bf16_term(INFINITY, 2);
  check_bf16_term(0x1p-130F, 0x1p100F);
  check_bf16_term(0x1p100F, 0x1p-130F);
  check_bf16_term(0x1p-70F, 0x1p-60F);
}

TEST(integers) {
  for (uint64_t seed = 11; seed <= 12; seed++)
    check(rt_products_of_i8(), (kind[]){I8, I8, I32}, NULL, NULL, seed);
  check(rt_products_of_i16(), (kind[]){UI8, I8, I32}, rt_ui8_as_i16(), rt_i8_as_i16(), 13);
  check(rt_products_of_i16(), (kind[]){I16, I16, I32}, NULL, NULL, 14);
  check(rt_products_of_i32(), (kind[]){I32, I32, I32}, NULL, NULL, 15);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(floats), cmocka_unit_test(complex_numbers),
                                     cmocka_unit_test(narrow_floats),
                                     cmocka_unit_test(pairs_of_bf16), cmocka_unit_test(integers)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
