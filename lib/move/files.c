/* Tiles to and from .npy files. Any tile is read directly. To be written, it is first moved into
 * blocks of the file unless it is a layout's, which finds holes and leaves one writer a cell. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "move/describe/facts.h"
#include "move/describe/tile.h"
#include "runner/npy_file.h"
#include "support/text.h"

/* A side with its tile, and the whole array in blocks. */
typedef struct {
  mv_side side;
  const redist_element *element;
  mv_tile tile;
  redist_axis axis;
  redist_mesh mesh;
  redist_dim dims[REDIST_MAX_DIMS];
  redist_layout blocks;
  rt_npy_text *why;
} job;

static void note_file_fault(mv_setup *setup, const rt_npy_text *why) {
  if (why->length > 0 && setup->status == REDIST_OK)
    setup->status = rd_fail(&setup->error, REDIST_FILE_FAILURE, "%s", why->data);
}

/* Splits the first dimension that gives every rank a share, or else the longest. */
static void choose_blocks(int ranks, job *own) {
  static const redist_part whole_axis = {0};
  int split = 0;
  for (int d = 0; d < own->side.dim_count; d++) {
    own->dims[d].extent = own->side.shape[d];
    if (own->dims[split].extent < ranks && own->dims[d].extent > own->dims[split].extent)
      split = d;
  }
  own->dims[split].part_count = 1;
  own->dims[split].parts = &whole_axis;
  own->axis = (redist_axis){"ranks", ranks};
  own->mesh = (redist_mesh){1, &own->axis, NULL};
  own->blocks =
      (redist_layout){.mesh = &own->mesh, .dim_count = own->side.dim_count, .dims = own->dims};
}

static redist_status describe(mv_setup *setup, const char *path, const redist_side *side,
                              const redist_array *array, rt_side end, const void *tile, job *own,
                              mv_facts *facts) {
  const char *name = end == RT_FROM ? "source" : "target";
  if (!path || !array || !array->element)
    return MV_INVALID(setup, "a file needs a path, and an element in the notation");
  RD_TRY(mv_side_read(setup, side, name, end == RT_FROM ? REDIST_OWNED : REDIST_HELD, &own->side));
  RD_TRY(mv_element_read(setup, array, &own->element));
  RD_TRY(mv_tile_read(setup, &own->side, end == RT_FROM ? &array->source : &array->target,
                      own->element->size, &own->tile));
  if (!tile && own->tile.cells > 0)
    return MV_INVALID(setup, "the %s is NULL, but not empty", name);
  if (end == RT_TO && own->side.layout && own->side.layout->partial_count > 0)
    return MV_INVALID(setup, "the target has a pending reduction that the file has not");
  if (end == RT_TO)
    RD_TRY(mv_tile_check_written(setup, &own->tile, name, own->side.base));
  choose_blocks(setup->size, own);
  own->why = RD_NEW(setup->scratch, rt_npy_text, 1);
  mv_facts_note_shape(facts, &own->side);
  mv_facts_note_element(facts, own->element);
  mv_digest_add(&facts->path, path, strlen(path));
  return REDIST_OK;
}

/* Collective and agreed. */
static redist_status begin_job(mv_setup *setup, const char *path, const redist_side *side,
                               const redist_array *array, rt_side end, const void *tile, job *own) {
  mv_facts facts = {0};
  MV_LOCALLY(setup, describe(setup, path, side, array, end, tile, own, &facts));
  return mv_facts_agree(setup, &facts, NULL);
}

redist_status redist_npy_shape(MPI_Comm comm, const char *path, int *dim_count, int64_t *shape,
                               redist_error *error) {
  RD_TRY(mv_check_comm(comm, error));
  mv_setup setup;
  mv_setup_begin(&setup, comm);
  if (!path || !dim_count || !shape)
    setup.status = MV_INVALID(&setup, "the path, or a place for the shape, is NULL");
  if (mv_agree(&setup) != REDIST_OK || !dim_count || !shape)
    return mv_setup_end(&setup, error);
  rt_npy_header header;
  rt_npy_text why = {0};
  int64_t bytes;
  bool is_read = rt_file_read_header(comm, path, &header, &bytes, &why);
  if (is_read && header.dim_count > REDIST_MAX_DIMS) {
    rt_npy_print(&why, "%s: it has more than %d dimensions", path, REDIST_MAX_DIMS);
  } else if (is_read) {
    *dim_count = header.dim_count;
    memcpy(shape, header.extents, (size_t)header.dim_count * sizeof *shape);
  }
  note_file_fault(&setup, &why);
  mv_agree(&setup);
  return mv_setup_end(&setup, error);
}

redist_status redist_npy_read(MPI_Comm comm, const char *path, const redist_side *side,
                              const redist_array *array, void *tile, redist_error *error) {
  RD_TRY(mv_check_comm(comm, error));
  mv_setup setup;
  job own = {0};
  mv_setup_begin(&setup, comm);
  if (begin_job(&setup, path, side, array, RT_TO, tile, &own) != REDIST_OK)
    return mv_setup_end(&setup, error);
  rt_npy_cells cells = {.is_empty = own.side.cells == 0};
  for (int d = 0; d < own.side.dim_count; d++) {
    cells.dims[d].runs = own.side.runs[d].items;
    cells.dims[d].run_count = own.side.runs[d].count;
    cells.dims[d].pitch = own.tile.pitches[d];
  }
  rt_file_array file;
  rt_file_array_init(&file, comm, &own.blocks, own.element);
  file.cells = &cells;
  rt_file_read(path, &file, tile, own.why);
  note_file_fault(&setup, own.why);
  mv_agree(&setup);
  return mv_setup_end(&setup, error);
}

/* Collective and agreed. A draft takes the file's place once it is whole. */
static void write_tile(mv_setup *setup, const char *path, const job *own,
                       const redist_layout *layout, const void *tile) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  long long tag[2] = {getpid(), now.tv_nsec};
  mv_note_mpi(setup, MPI_Bcast(tag, 2, MPI_LONG_LONG, 0, setup->comm));
  const char *draft = NULL;
  MV_LOCALLY(setup, (draft = rd_format(setup->scratch, "%s.%lld.%lld.part", path, tag[0], tag[1]),
                     REDIST_OK));
  if (mv_agree(setup) != REDIST_OK)
    return;
  rt_file_array file;
  rt_file_array_init(&file, setup->comm, layout, own->element);
  bool is_written = rt_file_write(draft, path, &file, tile, own->why);
  if (setup->rank == 0 && is_written && rename(draft, path) != 0)
    rt_npy_print(own->why, "%s: cannot replace: %s", path, strerror(errno));
  if (setup->rank == 0 && (!is_written || own->why->length > 0))
    remove(draft);
  note_file_fault(setup, own->why);
  mv_agree(setup);
}

/* Collective. Whether all ranks have the tiles of one layout, as generated code would. */
static bool is_layout_everywhere(mv_setup *setup, const job *own) {
  const redist_layout *layout = own->side.layout;
  mv_digest digest = {{0}};
  MV_LOCALLY(setup, (mv_side_digest(setup, &own->side, &digest), REDIST_OK));
  uint64_t bits[] = {setup->status == REDIST_OK && layout && layout->partial_count == 0 &&
                         mv_tile_is_row_major(&own->tile),
                     digest.halves[0], ~digest.halves[0]};
  mv_note_mpi(setup, MPI_Allreduce(MPI_IN_PLACE, bits, 3, MPI_UINT64_T, MPI_BAND, setup->comm));
  return bits[0] && bits[1] == ~bits[2];
}

static redist_status make_block(mv_setup *setup, const job *own, void **block) {
  *block = rd_allocate(setup->scratch, (size_t)redist_tile_extents(&own->blocks, setup->rank, NULL),
                       (size_t)own->element->size);
  return REDIST_OK;
}

redist_status redist_npy_write(MPI_Comm comm, const char *path, const redist_side *side,
                               const redist_array *array, const void *tile, redist_error *error) {
  RD_TRY(mv_check_comm(comm, error));
  mv_setup setup;
  job own = {0};
  mv_setup_begin(&setup, comm);
  if (begin_job(&setup, path, side, array, RT_FROM, tile, &own) != REDIST_OK)
    return mv_setup_end(&setup, error);
  if (is_layout_everywhere(&setup, &own)) {
    write_tile(&setup, path, &own, own.side.layout, tile);
    return mv_setup_end(&setup, error);
  }
  redist_array moved = {array->element, 0, array->source, {0}};
  redist_move *move;
  void *block = NULL;
  if (mv_agree(&setup) != REDIST_OK)
    return mv_setup_end(&setup, error);
  setup.status = redist_move_create_arrays(comm, side, &(redist_side){.layout = &own.blocks}, 1,
                                           &moved, NULL, &move, &setup.error);
  if (setup.status != REDIST_OK)
    return mv_setup_end(&setup, error);
  MV_LOCALLY(&setup, make_block(&setup, &own, &block));
  if (mv_agree(&setup) == REDIST_OK) {
    setup.status = redist_move_run(move, tile, block, &setup.error);
    write_tile(&setup, path, &own, &own.blocks, block);
  }
  redist_move_destroy(move);
  return mv_setup_end(&setup, error);
}
