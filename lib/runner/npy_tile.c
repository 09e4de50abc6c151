/* A tile is cut into pieces that are contiguous in the file. They move in rounds of one file view
 * and one call, so memory and counts stay bounded whatever the tile's size. */
#include "runner/npy_tile.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/transport/mpi/errors.h"
#include "support/checked.h"

enum { RT_NPY_ROUND_PIECES = 1 << 16, RT_NPY_ROUND_BYTES = 8 << 20 };

typedef struct {
  int64_t file_offset, tile_offset, staged_offset; /* In bytes. */
  int64_t count;
} rt_npy_piece;

typedef struct {
  const rt_npy_file *file;
  const redist_layout *layout;
  const rt_npy_cells *cells;
  char *tile;
  bool writing;
  int error;

  /* For each dimension, in the file's order from major to minor. Strides are in bytes. */
  struct {
    int dim;
    int64_t block, file_stride, tile_stride;
  } walk[RT_NPY_MAX_DIMS];
  int64_t size, tile_step; /* Of an element in the file; between a piece's elements in the tile. */

  /* The round so far. */
  int piece_count, range_count;
  int64_t element_count, element_limit;
  rt_npy_piece *pieces;
  MPI_Aint *range_offsets;
  int *range_bytes;
  char *staged;
} rt_npy_transfer;

static void rt_npy_note(rt_npy_transfer *transfer, int error) {
  if (transfer->error == MPI_SUCCESS)
    transfer->error = error;
}

static int rt_npy_compare_pieces(const void *a, const void *b) {
  int64_t left = ((const rt_npy_piece *)a)->file_offset;
  int64_t right = ((const rt_npy_piece *)b)->file_offset;
  return (left > right) - (left < right);
}

/* A view must ascend, but a periodic halo goes back to cells that the tile may hold already.
 * So the view is the union of the pieces. Gives its size in bytes. */
static int rt_npy_merge_pieces(rt_npy_transfer *transfer) {
  if (transfer->piece_count > 1)
    qsort(transfer->pieces, (size_t)transfer->piece_count, sizeof(rt_npy_piece),
          rt_npy_compare_pieces);
  int64_t total = 0, end = -1;
  transfer->range_count = 0;
  for (int p = 0; p < transfer->piece_count; p++) {
    rt_npy_piece *piece = &transfer->pieces[p];
    if (piece->file_offset > end) {
      end = transfer->range_offsets[transfer->range_count] = piece->file_offset;
      transfer->range_bytes[transfer->range_count++] = 0;
    }
    piece->staged_offset = total - (end - piece->file_offset);
    int64_t growth = rd_max(0, piece->file_offset + piece->count * transfer->size - end);
    transfer->range_bytes[transfer->range_count - 1] += (int)growth;
    end += growth;
    total += growth;
  }
  return (int)total;
}

/* MPI_BYTE after a failure. */
static MPI_Datatype rt_npy_make_view(rt_npy_transfer *transfer) {
  MPI_Errhandler world = rt_errors_return(MPI_COMM_WORLD), self = rt_errors_return(MPI_COMM_SELF);
  MPI_Datatype view;
  int error = MPI_Type_create_hindexed(transfer->range_count, transfer->range_bytes,
                                       transfer->range_offsets, MPI_BYTE, &view);
  if (error == MPI_SUCCESS) {
    error = MPI_Type_commit(&view);
    if (error != MPI_SUCCESS)
      MPI_Type_free(&view);
  }
  rt_errors_restore(MPI_COMM_SELF, self);
  rt_errors_restore(MPI_COMM_WORLD, world);
  rt_npy_note(transfer, error);
  return error == MPI_SUCCESS ? view : MPI_BYTE;
}

static void rt_npy_move_staged(rt_npy_transfer *transfer, int bytes) {
  MPI_File file = transfer->file->file;
  MPI_Datatype view = bytes > 0 ? rt_npy_make_view(transfer) : MPI_BYTE;
  bytes = view == MPI_BYTE ? 0 : bytes;
  rt_npy_note(transfer, MPI_File_set_view(file, transfer->file->data_offset, MPI_BYTE, view,
                                          "native", MPI_INFO_NULL));
  MPI_Status status;
  /* Open MPI 4.1's collective read corrupts data when ranks' views overlap, as halos make them. */
  if (transfer->writing)
    rt_npy_note(transfer, MPI_File_write_all(file, transfer->staged, bytes, MPI_BYTE, &status));
  else
    rt_npy_note(transfer, MPI_File_read(file, transfer->staged, bytes, MPI_BYTE, &status));
  if (bytes > 0) {
    int moved = 0;
    if (transfer->error == MPI_SUCCESS)
      MPI_Get_count(&status, MPI_BYTE, &moved);
    rt_npy_note(transfer, moved == bytes ? MPI_SUCCESS : MPI_ERR_IO);
    MPI_Type_free(&view);
  }
}

/* Collective. False when no rank had anything left to move. */
static bool rt_npy_round(rt_npy_transfer *transfer) {
  int bytes = rt_npy_merge_pieces(transfer), most = 0;
  MPI_Allreduce(&bytes, &most, 1, MPI_INT, MPI_MAX, transfer->file->comm);
  if (most == 0)
    return false;
  const rt_npy_piece *pieces = transfer->pieces;
  for (int p = 0; p < transfer->piece_count && transfer->writing; p++)
    memcpy(transfer->staged + pieces[p].staged_offset, transfer->tile + pieces[p].tile_offset,
           (size_t)(pieces[p].count * transfer->size));
  rt_npy_move_staged(transfer, bytes);
  for (int p = 0; p < transfer->piece_count && !transfer->writing; p++)
    rt_npy_unpack(&transfer->file->type, transfer->tile + pieces[p].tile_offset,
                  transfer->tile_step, transfer->staged + pieces[p].staged_offset, pieces[p].count);
  transfer->piece_count = 0;
  transfer->element_count = 0;
  return true;
}

static void rt_npy_add_piece(rt_npy_transfer *transfer, int64_t file_offset, int64_t tile_offset,
                             int64_t count) {
  while (count > 0) {
    int64_t taken = rd_min(count, transfer->element_limit - transfer->element_count);
    rt_npy_piece *next = &transfer->pieces[transfer->piece_count];
    if (transfer->piece_count > 0 &&
        next[-1].file_offset + next[-1].count * transfer->size == file_offset &&
        next[-1].tile_offset + next[-1].count * transfer->tile_step == tile_offset) {
      next[-1].count += taken;
    } else {
      *next = (rt_npy_piece){file_offset, tile_offset, 0, taken};
      transfer->piece_count++;
    }
    transfer->element_count += taken;
    if (transfer->piece_count == RT_NPY_ROUND_PIECES ||
        transfer->element_count == transfer->element_limit)
      rt_npy_round(transfer);
    file_offset += taken * transfer->size;
    tile_offset += taken * transfer->tile_step;
    count -= taken;
  }
}

static bool rt_npy_next_run(const rt_npy_transfer *transfer, int depth, int64_t *cursor,
                            redist_run *run) {
  int dim = transfer->walk[depth].dim;
  if (!transfer->cells)
    return redist_block_next_run(transfer->layout, dim, transfer->walk[depth].block,
                                 transfer->writing ? REDIST_OWNED : REDIST_HELD, cursor, run);
  if (*cursor == transfer->cells->dims[dim].run_count)
    return false;
  *run = transfer->cells->dims[dim].runs[(*cursor)++];
  return true;
}

static void rt_npy_walk(rt_npy_transfer *transfer, int depth, int64_t file_offset,
                        int64_t tile_offset) {
  int64_t file_stride = transfer->walk[depth].file_stride;
  int64_t tile_stride = transfer->walk[depth].tile_stride, cursor = 0;
  for (redist_run run; rt_npy_next_run(transfer, depth, &cursor, &run);) {
    for (int64_t stretch = 0; stretch < run.count; stretch++) {
      int64_t in_file = file_offset + (run.first + stretch * run.stride) * file_stride;
      int64_t in_tile = tile_offset + (run.local + stretch * run.length) * tile_stride;
      if (depth + 1 == transfer->layout->dim_count)
        rt_npy_add_piece(transfer, in_file, in_tile, run.length);
      else
        for (int64_t i = 0; i < run.length; i++)
          rt_npy_walk(transfer, depth + 1, in_file + i * file_stride, in_tile + i * tile_stride);
    }
  }
}

static void rt_npy_walk_tile(rt_npy_transfer *transfer, int64_t position) {
  const redist_layout *layout = transfer->layout;
  int last = layout->dim_count - 1;
  int64_t tile_stride = transfer->file->type.element->size, file_stride = transfer->size;
  for (int d = last; d >= 0; d--) {
    int depth = transfer->file->fortran_order ? last - d : d;
    transfer->walk[depth].dim = d;
    transfer->walk[depth].block = redist_block_at(layout, d, position);
    transfer->walk[depth].tile_stride =
        transfer->cells ? transfer->cells->dims[d].pitch : tile_stride;
    if (!transfer->cells)
      tile_stride *= redist_block_extent(layout, d, transfer->walk[depth].block);
  }
  for (int depth = last; depth >= 0; depth--) {
    transfer->walk[depth].file_stride = file_stride;
    file_stride *= layout->dims[transfer->walk[depth].dim].extent;
  }
  transfer->tile_step = last < 0 ? tile_stride : transfer->walk[last].tile_stride;
  if (last < 0)
    rt_npy_add_piece(transfer, 0, 0, 1);
  else
    rt_npy_walk(transfer, 0, 0, 0);
}

/* Whether the position is 0 along every part of the mesh that splits no dimension. */
static bool rt_npy_is_first_replica(const redist_layout *layout, int64_t position) {
  int64_t first = 0;
  for (int d = 0; d < layout->dim_count; d++) {
    for (int p = 0; p < layout->dims[d].part_count; p++) {
      redist_part part = layout->dims[d].parts[p];
      first += redist_part_coordinate(layout->mesh, part, position) *
               redist_part_stride(layout->mesh, part);
    }
  }
  return position == first;
}

static int rt_npy_move_tile(const rt_npy_file *file, const redist_layout *layout,
                            const rt_npy_cells *cells, char *tile, bool writing) {
  int rank = 0;
  MPI_Comm_rank(file->comm, &rank);
  int64_t position = redist_mesh_position(layout->mesh, rank), size = rt_npy_type_size(&file->type);
  rt_npy_transfer transfer = {.file = file,
                              .layout = layout,
                              .cells = cells,
                              .tile = tile,
                              .writing = writing,
                              .size = size};
  if (size > 0 && (cells ? !cells->is_empty : redist_tile_extents(layout, rank, NULL) > 0) &&
      (!writing || rt_npy_is_first_replica(layout, position))) {
    transfer.element_limit = rd_max(1, RT_NPY_ROUND_BYTES / size);
    transfer.pieces = malloc(RT_NPY_ROUND_PIECES * sizeof(rt_npy_piece));
    transfer.range_offsets = malloc(RT_NPY_ROUND_PIECES * sizeof(MPI_Aint));
    transfer.range_bytes = malloc(RT_NPY_ROUND_PIECES * sizeof(int));
    transfer.staged = size <= INT_MAX ? malloc((size_t)(transfer.element_limit * size)) : NULL;
    if (transfer.pieces && transfer.range_offsets && transfer.range_bytes && transfer.staged)
      rt_npy_walk_tile(&transfer, position);
    else
      transfer.error = MPI_ERR_NO_MEM;
  }
  while (rt_npy_round(&transfer)) {
    /* The last round, and then empty ones while other ranks have more. */
  }
  free(transfer.pieces);
  free(transfer.range_offsets);
  free(transfer.range_bytes);
  free(transfer.staged);
  return transfer.error;
}

RT_API int rt_npy_read_tile(const rt_npy_file *file, const redist_layout *layout,
                            const rt_npy_cells *cells, void *tile) {
  return rt_npy_move_tile(file, layout, cells, tile, false);
}

RT_API int rt_npy_write_tile(const rt_npy_file *file, const redist_layout *layout,
                             const void *tile) {
  return rt_npy_move_tile(file, layout, NULL, (char *)tile, true);
}
