/* A periodic halo of one cell round each rank's cube. The peer is what a solver on a Cartesian grid
 * does: one dimension after another, it packs a face of every field for each neighbour, even if
 * that is the rank itself. */
#include <string.h>

#include "exchange.h"

enum { DIMS = 3 };

typedef struct {
  const bench_exchange *exchange;
  double *cells;
  int64_t widths[DIMS], extents[DIMS], pitches[DIMS], field_cells;
  double *sent[2], *received[2];
} halo;

/* Packs or unpacks one layer of every field. Gives its cells. */
static int move_face(const halo *self, int dim, int64_t layer, double *restrict packed,
                     bool packs) {
  int outer = dim == 0 ? 1 : 0, inner = dim == 2 ? 1 : 2;
  int64_t count = self->extents[inner], pitch = self->pitches[inner], done = 0;
  for (int field = 0; field < self->exchange->fields; field++)
    for (int64_t i = 0; i < self->extents[outer]; i++, done += count) {
      double *restrict row = self->cells + field * self->field_cells + layer * self->pitches[dim] +
                             i * self->pitches[outer];
      if (pitch == 1)
        memcpy(packs ? packed + done : row, packs ? row : packed + done,
               (size_t)count * sizeof *row);
      else if (packs)
        for (int64_t j = 0; j < count; j++)
          packed[done + j] = row[j * pitch];
      else
        for (int64_t j = 0; j < count; j++)
          row[j * pitch] = packed[done + j];
    }
  return (int)done;
}

static void exchange_by_hand(void *state) {
  const halo *self = state;
  int rank = bench_rank();
  for (int dim = 0; dim < DIMS; dim++) {
    if (self->widths[dim] == 0)
      continue;
    int peer = dim == self->exchange->split_dim ? !rank : rank;
    int count = (int)(self->exchange->fields * self->field_cells / self->extents[dim]);
    int64_t last = self->extents[dim] - 1;
    MPI_Request requests[4];
    for (int end = 0; end < 2; end++)
      MPI_Irecv(self->received[end], count, MPI_DOUBLE, peer, !end, MPI_COMM_WORLD, &requests[end]);
    for (int end = 0; end < 2; end++)
      MPI_Isend(self->sent[end], move_face(self, dim, end ? last - 1 : 1, self->sent[end], true),
                MPI_DOUBLE, peer, end, MPI_COMM_WORLD, &requests[2 + end]);
    MPI_Status statuses[4];
    MPI_Waitall(4, requests, statuses);
    for (int end = 0; end < 2; end++)
      move_face(self, dim, end ? last : 0, self->received[end], false);
  }
}

static void fill(const halo *self, const int64_t *shape, const redist_indices *held,
                 bench_arrays *arrays) {
  double *before = RD_NEW(arrays->arena, double, arrays->cell_count);
  double *after = RD_NEW(arrays->arena, double, arrays->cell_count);
  for (int64_t cell = 0; cell < arrays->cell_count; cell++) {
    int64_t number = cell / self->field_cells;
    bool is_owned = true;
    for (int d = 0; d < DIMS; d++) {
      int64_t at = cell / self->pitches[d] % self->extents[d];
      number = number * shape[d] + (held[d].first + at + shape[d]) % shape[d];
      is_owned &= at >= self->widths[d] && at < self->extents[d] - self->widths[d];
    }
    after[cell] = (double)number;
    before[cell] = is_owned ? after[cell] : -1;
  }
  arrays->before = before;
  arrays->after = after;
}

void bench_prepare_halo(const bench_exchange *exchange, bench_arrays *arrays) {
  redist_arena *arena = arrays->arena;
  halo *self = RD_NEW(arena, halo, 1);
  *self = (halo){.exchange = exchange, .field_cells = 1};
  int64_t shape[DIMS], strides[DIMS], corner = 0, extent = exchange->extent;
  redist_indices owned[DIMS], held[DIMS];
  for (int d = DIMS - 1; d >= 0; d--) {
    bool is_split = d == exchange->split_dim;
    self->widths[d] = is_split || exchange->has_all_faces;
    self->extents[d] = extent + 2 * self->widths[d];
    self->pitches[d] = self->field_cells;
    self->field_cells *= self->extents[d];
    shape[d] = is_split ? 2 * extent : extent;
    strides[d] = self->pitches[d] * (int64_t)sizeof(double);
    corner += self->widths[d] * self->pitches[d];
    owned[d] = (redist_indices){.count = extent, .first = is_split ? bench_rank() * extent : 0};
    held[d] = (redist_indices){
        .count = self->extents[d], .first = owned[d].first - self->widths[d], .periodic = true};
  }
  arrays->cell_count = exchange->fields * self->field_cells;
  arrays->cells = self->cells = (double *)bench_buffer(arena, arrays->cell_count * 8);
  fill(self, shape, held, arrays);
  redist_array fields[BENCH_MOST_FIELDS];
  for (int field = 0; field < exchange->fields; field++) {
    fields[field] = (redist_array){.element = "f64", .source = {.strides = strides}};
    arrays->targets[field] = self->cells + field * self->field_cells;
    arrays->sources[field] = self->cells + field * self->field_cells + corner;
  }
  redist_error error;
  if (redist_move_create_arrays(MPI_COMM_WORLD,
                                &(redist_side){.dim_count = DIMS, .shape = shape, .indices = owned},
                                &(redist_side){.dim_count = DIMS, .shape = shape, .indices = held},
                                exchange->fields, fields, NULL, &arrays->move, &error))
    bench_require(false, "%s", error.message);
  for (int end = 0; end < 2; end++) {
    self->sent[end] = RD_NEW(arena, double, arrays->cell_count / extent);
    self->received[end] = RD_NEW(arena, double, arrays->cell_count / extent);
  }
  arrays->peer = (bench_contender){.name = "isend", .state = self, .run = exchange_by_hand};
}
