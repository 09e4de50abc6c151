/* What Fortran cannot do by itself: convert a communicator, and read an array's descriptor. */
#include <ISO_Fortran_binding.h>
#include <stddef.h>

#include "redist/move.h"

enum { MOST_DIMS = 15 };

/* redist_tile in redist_c.f90. */
typedef struct {
  void *first;
  const char *element;
  int64_t element_size, extents[MOST_DIMS], strides[MOST_DIMS];
  int dim_count;
} fortran_tile;

/* NULL for a type whose bytes are only moved. */
static const char *name_element(CFI_type_t type) {
  static const struct {
    CFI_type_t type;
    const char *name;
  } elements[] = {{CFI_type_int8_t, "i8"},
                  {CFI_type_int16_t, "i16"},
                  {CFI_type_int32_t, "i32"},
                  {CFI_type_int64_t, "i64"},
                  {CFI_type_float, "f32"},
                  {CFI_type_double, "f64"},
                  {CFI_type_float_Complex, "complex<f32>"},
                  {CFI_type_double_Complex, "complex<f64>"}};
  for (size_t i = 0; i < sizeof elements / sizeof *elements; i++)
    if (elements[i].type == type)
      return elements[i].name;
  return NULL;
}

void redist_fortran_tile(const CFI_cdesc_t *array, fortran_tile *tile) {
  *tile = (fortran_tile){.first = array->base_addr,
                         .element = name_element(array->type),
                         .element_size = (int64_t)array->elem_len,
                         .dim_count = array->rank};
  bool is_empty = false;
  for (int d = 0; d < array->rank; d++) {
    tile->extents[d] = array->dim[d].extent > 0 ? array->dim[d].extent : 0;
    is_empty |= tile->extents[d] == 0;
  }
  /* A stride that is never taken is 0, so that equal tiles have equal strides. */
  for (int d = 0; d < array->rank && !is_empty; d++)
    tile->strides[d] = tile->extents[d] > 1 ? array->dim[d].sm : 0;
}

redist_status redist_fortran_side_extents(MPI_Fint comm, const redist_side *side, int *dim_count,
                                          int64_t *extents, redist_error *error) {
  return redist_side_extents(MPI_Comm_f2c(comm), side, dim_count, extents, error);
}

redist_status redist_fortran_side_indices(MPI_Fint comm, const redist_side *side, int dim,
                                          int64_t *indices, redist_error *error) {
  return redist_side_indices(MPI_Comm_f2c(comm), side, dim, indices, error);
}

redist_status redist_fortran_network_create(MPI_Fint comm, redist_network **network,
                                            redist_error *error) {
  return redist_network_create(MPI_Comm_f2c(comm), network, error);
}

redist_status redist_fortran_move_create(MPI_Fint comm, const redist_side *source,
                                         const redist_side *target, int array_count,
                                         const redist_array *arrays,
                                         const redist_move_options *options, redist_move **move,
                                         redist_error *error) {
  return redist_move_create_arrays(MPI_Comm_f2c(comm), source, target, array_count, arrays, options,
                                   move, error);
}

redist_status redist_fortran_npy_shape(MPI_Fint comm, const char *path, int *dim_count,
                                       int64_t *shape, redist_error *error) {
  return redist_npy_shape(MPI_Comm_f2c(comm), path, dim_count, shape, error);
}

redist_status redist_fortran_npy_read(MPI_Fint comm, const char *path, const redist_side *side,
                                      const redist_array *array, void *tile, redist_error *error) {
  return redist_npy_read(MPI_Comm_f2c(comm), path, side, array, tile, error);
}

redist_status redist_fortran_npy_write(MPI_Fint comm, const char *path, const redist_side *side,
                                       const redist_array *array, const void *tile,
                                       redist_error *error) {
  return redist_npy_write(MPI_Comm_f2c(comm), path, side, array, tile, error);
}
