/* Datatypes of regions, against the cells that MPI_Pack should pick. */
#include <string.h>

#include "random_region.h"
#include "runtime/transport/mpi/datatype.h"
#include "singleton.h"
#include "unit.h"

TEST(random_ranges) {
  uint64_t seed = 4;
  for (int round = 0; round < 2000; round++) {
    rt_pool pool = {0};
    rt_wire_type wire = {MPI_UINT8_T, 1 + random_below(&seed, 3)};
    int64_t size = wire.repeats;
    sample_region sample = random_region(&pool, size, &seed);
    rt_side side = random_below(&seed, 2) ? RT_FROM : RT_TO;
    int64_t cells = sample.region.cells, first = round % 3 ? random_below(&seed, cells) : 0;
    int64_t count = round % 2 ? 1 + random_below(&seed, cells - first) : cells - first;
    char *tile = random_bytes(&pool, sample.tile_bytes[side], &seed);
    char *packed = RT_NEW(&pool, char, count *size);
    MPI_Datatype type;
    int position = 0;
    assert_int_equal(rt_datatype_create(&sample.region, side, &wire, first, count, &type), RT_OK);
    MPI_Pack(tile, 1, type, packed, (int)(count * size), &position, MPI_COMM_SELF);
    assert_int_equal(position, count * size);
    for (int64_t i = 0; i < count; i++)
      assert_memory_equal(packed + i * size, tile + sample.offsets[side][first + i], (size_t)size);
    MPI_Type_free(&type);
    rt_pool_release(&pool);
  }
}

/* Half of the middle dimension of a [2^20, 2^10, 2^4] tile of bytes. */
static MPI_Datatype slab_type(int64_t first, int64_t count) {
  const rt_piece pieces[] = {{1, 1 << 20, {0}, {0}}, {1, 512, {0}, {0}}, {4, 4, {0}, {4, 4}}};
  const rt_span spans[] = {{1, &pieces[0], 1 << 20, {1 << 14, 1 << 13}},
                           {1, &pieces[1], 512, {16, 16}},
                           {1, &pieces[2], 16, {1, 1}}};
  MPI_Datatype type;
  assert_int_equal(rt_datatype_create(&(rt_region){3, spans, 1, (int64_t)1 << 33}, RT_FROM,
                                      &(rt_wire_type){MPI_UINT8_T, 1}, first, count, &type),
                   RT_OK);
  return type;
}

TEST(three_dimensions_become_one_vector) {
  MPI_Datatype type = slab_type(0, 1 << 30), inner;
  int integers, addresses, types, combiner, shape[2];
  MPI_Aint step;
  MPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
  assert_int_equal(combiner, MPI_COMBINER_HVECTOR);
  MPI_Type_get_contents(type, 2, 1, 1, shape, &step, &inner);
  assert_true(shape[0] == 1 << 17 && shape[1] == 1 << 13 && step == 1 << 14);
  assert_true(inner == MPI_UINT8_T);
  MPI_Type_free(&type);
}

TEST(a_range_past_two_to_the_31) {
  MPI_Datatype type = slab_type(((int64_t)1 << 32) + 5, 1 << 30);
  MPI_Count size, start, extent;
  MPI_Type_size_x(type, &size);
  MPI_Type_get_true_extent_x(type, &start, &extent);
  assert_int_equal(size, 1 << 30);
  assert_int_equal(start, ((int64_t)1 << 33) + 5);
  assert_int_equal(extent, (int64_t)1 << 31);
  MPI_Type_free(&type);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(random_ranges),
                                     cmocka_unit_test(three_dimensions_become_one_vector),
                                     cmocka_unit_test(a_range_past_two_to_the_31)};
  return cmocka_run_group_tests(tests, start_mpi, stop_mpi);
}
