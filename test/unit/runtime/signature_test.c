/* Signatures of elements and of MPI's own constructors. */
#include <string.h>

#include "redist/notation.h"
#include "runtime/check/signature_decode.h"
#include "runtime/transport/mpi/signature.h"
#include "singleton.h"
#include "unit.h"

static rt_signature decode(MPI_Datatype type, int64_t count) {
  rt_signature signature;
  assert_int_equal(rt_signature_decode(type, count, &signature), RT_OK);
  return signature;
}

static void expect_period(MPI_Datatype type, int64_t period, int64_t repeats, MPI_Datatype last) {
  rt_signature signature = decode(type, 1);
  assert_int_equal(signature.period, period);
  assert_int_equal(signature.repeats, repeats);
  assert_true(repeats == 0 || rt_signature_at(&signature, period * repeats - 1) == last);
  rt_signature_free(&signature);
}

static int compare(MPI_Datatype a, int64_t a_count, MPI_Datatype b, int64_t b_count) {
  rt_signature first = decode(a, a_count), second = decode(b, b_count);
  int status = rt_signature_compare(&first, &second);
  rt_signature_free(&first);
  rt_signature_free(&second);
  return status;
}

static MPI_Datatype pair(MPI_Datatype a, int a_count, MPI_Datatype b, int b_count) {
  MPI_Datatype type;
  MPI_Type_create_struct(2, (int[]){a_count, b_count}, (MPI_Aint[]){0, 64}, (MPI_Datatype[]){a, b},
                         &type);
  return type;
}

static MPI_Datatype vector(int count, MPI_Datatype item) {
  MPI_Datatype type;
  MPI_Type_vector(count, 1, 2, item, &type);
  return type;
}

TEST(every_constructor) {
  MPI_Datatype record = pair(MPI_DOUBLE, 2, MPI_CHAR, 1), types[9];
  const int two[] = {2, 4}, places[] = {0, 9}, sizes[] = {4, 6}, zeros[] = {0, 0};
  const MPI_Aint offsets[] = {0, 900};
  MPI_Type_contiguous(6, record, &types[0]);
  MPI_Type_create_hvector(2, 3, 800, record, &types[1]);
  MPI_Type_indexed(2, two, places, record, &types[2]);
  MPI_Type_create_hindexed(2, two, offsets, record, &types[3]);
  MPI_Type_create_indexed_block(2, 3, places, record, &types[4]);
  MPI_Type_create_subarray(2, sizes, (int[]){2, 3}, zeros, MPI_ORDER_C, record, &types[5]);
  MPI_Type_create_darray(4, 1, 2, sizes, (int[]){MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_CYCLIC},
                         (int[]){1, 1}, (int[]){2, 2}, MPI_ORDER_C, record, &types[6]);
  MPI_Type_create_resized(types[0], 0, 8, &types[7]);
  MPI_Type_dup(types[1], &types[8]);
  for (int i = 0; i < 9; i++)
    expect_period(types[i], 3, 6, MPI_CHAR);
  expect_period(MPI_2INT, 1, 2, MPI_INT);
  expect_period(vector(0, record), 0, 0, MPI_CHAR);
  expect_period(pair(record, 0, MPI_FLOAT, 5), 1, 5, MPI_FLOAT);
}

TEST(a_billion_records) {
  const int billion = 1000000000;
  MPI_Datatype records = vector(billion, pair(MPI_DOUBLE, 1, MPI_INT, 1));
  MPI_Datatype swapped = vector(billion - 1, pair(MPI_INT, 1, MPI_DOUBLE, 1));
  MPI_Datatype shifted = pair(pair(MPI_DOUBLE, 1, swapped, 1), 1, MPI_INT, 1);
  expect_period(records, 2, billion, MPI_INT);
  expect_period(shifted, 2, billion, MPI_INT);
  expect_period(vector(1000, pair(records, 1, MPI_CHAR, 1)), 2 * billion + 1, 1000, MPI_CHAR);
  assert_int_equal(compare(shifted, 3, MPI_DOUBLE_INT, 3 * (int64_t)billion), RT_OK);
  assert_int_equal(compare(swapped, 1, MPI_DOUBLE_INT, billion - 1), RT_ERROR_SIGNATURE);
}

TEST(equal_sizes_do_not_match) {
  assert_int_equal(compare(MPI_INT, 4, MPI_FLOAT, 4), RT_ERROR_SIGNATURE);
  assert_int_equal(compare(MPI_INT, 4, MPI_BYTE, 16), RT_ERROR_SIGNATURE);
  assert_int_equal(compare(MPI_INT, 4, MPI_2INT, 2), RT_OK);
  assert_int_equal(compare(MPI_INT, 0, MPI_FLOAT, 0), RT_OK);
}

/* `picture` has an x for each byte of the element that is not padding. */
static void expect_wire(const char *text, int64_t repeats, MPI_Datatype last, const char *picture) {
  redist_arena *arena = redist_arena_create();
  const redist_element *element;
  rt_wire_type wire;
  assert_int_equal(redist_element_parse(arena, text, strlen(text), &element, NULL), REDIST_OK);
  assert_int_equal(rt_wire_type_create(element, &wire), RT_OK);
  assert_int_equal(wire.repeats, repeats);
  rt_signature signature = decode(wire.type, 1);
  assert_true(rt_signature_at(&signature, signature.word.length - 1) == last);
  rt_signature_free(&signature);

  char from[128], to[128] = "";
  memset(from, 'x', sizeof from);
  memset(to, '.', 2 * (size_t)element->size);
  MPI_Sendrecv(from, 2 * (int)repeats, wire.type, 0, 0, to, 2 * (int)repeats, wire.type, 0, 0,
               MPI_COMM_SELF, MPI_STATUS_IGNORE);
  assert_string_equal(to + element->size, picture);
  rt_wire_type_free(&wire);
  redist_arena_destroy(arena);
}

TEST(elements) {
  expect_wire("f64", 1, MPI_DOUBLE, "xxxxxxxx");
  expect_wire("bf16", 1, MPI_UINT16_T, "xx");
  expect_wire("i128", 2, MPI_UINT64_T, "xxxxxxxxxxxxxxxx");
  expect_wire("complex<f32>", 2, MPI_FLOAT, "xxxxxxxx");
  expect_wire("point{at: f32[2], size: f32}", 3, MPI_FLOAT, "xxxxxxxxxxxx");
  expect_wire("particle{mass: f64, id: i32}", 1, MPI_INT32_T, "xxxxxxxxxxxx....");
  expect_wire("twice{a: i8, b: i16, c: i8, d: i16}", 2, MPI_INT16_T, "x.xxx.xx");
  expect_wire("three{items: item{a: i16, b: i8}[3]}", 3, MPI_INT8_T, "xxx.xxx.xxx.");
  expect_wire("rows{a: item{a: i16, b: i8}[2], n: f32}", 1, MPI_FLOAT, "xxx.xxx.xxxx");
}

/* The types repeat twice, but not at equal distances, so no datatype could count them. */
TEST(uneven_periods_travel_together) {
  expect_wire("r{a: i8, b: inner{x: i8, y: i32}, c: i8, d: i8, e: i32}", 1, MPI_INT32_T,
              "x...x...xxxxxx..xxxx");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_constructor), cmocka_unit_test(a_billion_records),
      cmocka_unit_test(equal_sizes_do_not_match), cmocka_unit_test(elements),
      cmocka_unit_test(uneven_periods_travel_together)};
  return cmocka_run_group_tests(tests, start_mpi, stop_mpi);
}
