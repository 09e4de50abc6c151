/* Copies of random regions in random ranges, against a copy cell by cell. */
#include <string.h>

#include "random_region.h"
#include "runtime/copy/copy.h"
#include "unit.h"

enum { ROUNDS = 1500, GUARD = 64 };

typedef struct {
  rt_pool pool;
  sample_region sample;
  const rt_copy *copy;
  int64_t cells, size;
  char *from, *to, *expected;
} trial;

static trial start_trial(uint64_t *seed) {
  static const int64_t sizes[] = {1, 1, 2, 2, 3, 4, 4, 8, 8, 12, 16, 40};
  trial t = {.size = sizes[random_below(seed, sizeof sizes / sizeof sizes[0])]};
  t.sample = random_region(&t.pool, t.size, seed);
  t.cells = t.sample.region.cells;
  t.copy = rt_copy_create(&t.pool, &t.sample.region, (unsigned)random_below(seed, 4));
  t.from = random_bytes(&t.pool, t.sample.tile_bytes[RT_FROM], seed);
  t.to = random_bytes(&t.pool, t.sample.tile_bytes[RT_TO] + GUARD, seed);
  t.expected = RT_NEW(&t.pool, char, t.sample.tile_bytes[RT_TO] + GUARD);
  memcpy(t.expected, t.to, (size_t)t.sample.tile_bytes[RT_TO] + GUARD);
  for (int64_t i = 0; i < t.cells; i++)
    memcpy(t.expected + t.sample.offsets[RT_TO][i], t.from + t.sample.offsets[RT_FROM][i],
           (size_t)t.size);
  return t;
}

static void finish_trial(trial *t) {
  assert_int_equal(memcmp(t->to, t->expected, (size_t)t->sample.tile_bytes[RT_TO] + GUARD), 0);
  rt_pool_release(&t->pool);
}

static int64_t random_length(int64_t remaining, uint64_t *seed) {
  return random_below(seed, 3) ? 1 + random_below(seed, remaining) : remaining;
}

/* Ranges that take different routes must still cover each cell between them. */
TEST(ranges_by_any_route) {
  uint64_t seed = 2;
  for (int round = 0; round < ROUNDS; round++) {
    trial t = start_trial(&seed);
    for (int64_t end = t.cells, count; end > 0; end -= count) {
      count = random_length(end, &seed);
      if (random_below(&seed, 2)) {
        rt_copy_cells(t.copy, t.from, t.to, end - count, count);
        continue;
      }
      char *packed = random_bytes(&t.pool, count * t.size + GUARD, &seed), guard[GUARD];
      memcpy(guard, packed + count * t.size, GUARD);
      (round % 2 ? rt_copy_pack : rt_copy_pack_streamed)(t.copy, t.from, packed, end - count,
                                                         count);
      assert_memory_equal(guard, packed + count * t.size, GUARD);
      rt_copy_unpack(t.copy, packed, t.to, end - count, count);
    }
    finish_trial(&t);
  }
}

TEST(stretches_follow_the_packed_order) {
  uint64_t seed = 3;
  for (int round = 0; round < ROUNDS / 5; round++) {
    trial t = start_trial(&seed);
    char *packed = random_bytes(&t.pool, t.cells * t.size, &seed);
    rt_copy_pack(t.copy, t.from, packed, 0, t.cells);
    for (int64_t first = 0, count, offset; first < t.cells; first += count) {
      count = random_length(rt_copy_stretch(t.copy, RT_FROM, first, &offset), &seed);
      assert_memory_equal(t.from + offset, packed + first * t.size, (size_t)(count * t.size));
    }
    for (int64_t first = 0, count, offset; first < t.cells; first += count) {
      count = rt_copy_stretch(t.copy, RT_TO, first, &offset);
      memcpy(t.to + offset, packed + first * t.size, (size_t)(count * t.size));
    }
    finish_trial(&t);
  }
}

TEST(repacking_undoes_unpacking) {
  uint64_t seed = 5;
  for (int round = 0; round < ROUNDS / 3; round++) {
    trial t = start_trial(&seed);
    for (int64_t first = 0, count; first < t.cells; first += count) {
      count = random_length(t.cells - first, &seed);
      char *packed = RT_NEW(&t.pool, char, count *t.size);
      rt_copy_repack(t.copy, t.expected, packed, first, count);
      rt_copy_unpack(t.copy, packed, t.to, first, count);
    }
    finish_trial(&t);
  }
}

TEST(a_dense_side_is_one_stretch) {
  const int64_t many = (int64_t)1 << 33;
  const rt_piece rows = {1, many, {0, 5}, {0, 0}};
  const rt_piece columns[] = {{2, 3, {1, 0}, {4, 3}}, {1, 2, {10, 6}, {0, 0}}};
  const rt_span spans[] = {{1, &rows, many, {48, 32}}, {2, columns, 8, {4, 4}}};
  rt_pool pool = {0};
  const rt_copy *copy = rt_copy_create(&pool, &(rt_region){2, spans, 4, 8 * many}, 0);
  int64_t offset;
  assert_int_equal(rt_copy_stretch(copy, RT_TO, 3, &offset), 8 * many - 3);
  assert_int_equal(offset, 5 * 32 + 12);
  assert_int_equal(rt_copy_stretch(copy, RT_FROM, 8 * many - 4, &offset), 2);
  assert_int_equal(offset, (many - 1) * 48 + 6 * 4);
  rt_pool_release(&pool);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ranges_by_any_route), cmocka_unit_test(stretches_follow_the_packed_order),
      cmocka_unit_test(repacking_undoes_unpacking), cmocka_unit_test(a_dense_side_is_one_stretch)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
