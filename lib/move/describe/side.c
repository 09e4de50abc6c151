/* Lists become runs too, so that a list of a box or of a cyclic block costs no more than those. */
#include "move/describe/side.h"

#include <inttypes.h>
#include <string.h>

#include "redist/notation.h"
#include "support/checked.h"
#include "support/text.h"

typedef struct {
  mv_setup *setup;
  mv_side *side;
  int dim;
  bool periodic;
} reader;

static int64_t cells_so_far(const mv_runs *runs) {
  const redist_run *last = runs->count > 0 ? &runs->items[runs->count - 1] : NULL;
  return last ? last->local + last->count * last->length : 0;
}

static void add_run(redist_arena *arena, mv_runs *runs, redist_run run) {
  if (run.count == 1 || run.stride == run.length)
    run = (redist_run){run.first, run.length * run.count, run.length * run.count, 1, run.local};
  if (runs->count > 0 && run.count == 1) {
    redist_run *last = &runs->items[runs->count - 1];
    int64_t gap = run.first - last->first - (last->count - 1) * last->stride;
    if (last->count == 1 && gap == last->length) {
      last->stride = last->length += run.length;
      return;
    }
    if (run.length == last->length && (last->count == 1 ? gap > run.length : gap == last->stride)) {
      last->stride = gap;
      last->count++;
      return;
    }
  }
  RD_PUSH(arena, runs, run);
}

static redist_status refuse_index(const reader *in, int64_t index) {
  const mv_side *side = in->side;
  return MV_INVALID(in->setup,
                    "index %" PRId64 " of the %s is out of range: dimension %" PRId64
                    " has %" PRId64 " indices, from %" PRId64,
                    index, side->name, in->dim + side->base, side->shape[in->dim], side->base);
}

static bool is_moderate(int64_t number) {
  return number >= -REDIST_MAX_ELEMENTS && number <= REDIST_MAX_ELEMENTS;
}

static redist_status add_stretch(const reader *in, int64_t first, int64_t length) {
  mv_runs *runs = &in->side->runs[in->dim];
  int64_t extent = in->side->shape[in->dim];
  if ((!in->periodic || extent == 0) && (first < 0 || first + length > extent))
    return refuse_index(in, in->side->base + (first < 0 ? first : rd_max(first, extent)));
  for (int64_t taken; length > 0; first += taken, length -= taken) {
    first = rd_modulo(first, extent);
    taken = rd_min(length, extent - first);
    add_run(in->setup->scratch, runs, (redist_run){first, taken, taken, 1, cells_so_far(runs)});
  }
  return REDIST_OK;
}

static redist_status read_run(const reader *in, redist_run run) {
  mv_runs *runs = &in->side->runs[in->dim];
  int64_t reach = 0, cells = 0, extent = in->side->shape[in->dim];
  if (run.count < 0 || run.length < 0)
    return MV_INVALID(in->setup, "dimension %" PRId64 " of the %s has a negative count",
                      in->dim + in->side->base, in->side->name);
  if (run.count == 0 || run.length == 0)
    return REDIST_OK;
  if (!is_moderate(run.first))
    return refuse_index(in, run.first);
  if (!rd_multiply(run.count - 1, run.stride, &reach) || !is_moderate(reach) ||
      !rd_multiply(run.count, run.length, &cells) ||
      !is_moderate(rd_capped_sum(cells, cells_so_far(runs))))
    return rd_fail(&in->setup->error, REDIST_LIMIT,
                   "dimension %" PRId64 " of the %s spans more than 2^56 indices",
                   in->dim + in->side->base, in->side->name);
  run.first -= in->side->base;
  run.local = cells_so_far(runs);
  if (run.count == 1 || run.stride == run.length)
    return add_stretch(in, run.first, cells);
  if (run.stride > run.length && !in->periodic && run.first + reach + run.length > extent) {
    int64_t fitting = rd_max(0, extent - run.length - run.first + run.stride) / run.stride;
    return add_stretch(in, run.first + (run.first < 0 ? 0 : fitting * run.stride), run.length);
  }
  if (run.stride > run.length && run.first >= 0 && run.first + reach + run.length <= extent) {
    add_run(in->setup->scratch, runs, run);
    return REDIST_OK;
  }
  for (int64_t k = 0; k < run.count; k++)
    RD_TRY(add_stretch(in, run.first + k * run.stride, run.length));
  return REDIST_OK;
}

static redist_status read_indices(const reader *in, const redist_indices *given) {
  if (given->list && given->runs)
    return MV_INVALID(in->setup, "dimension %" PRId64 " of the %s has both a list and runs",
                      in->dim + in->side->base, in->side->name);
  if (given->count < 0 || (!given->list && !given->runs))
    return read_run(in,
                    (redist_run){given->first, 1, given->step ? given->step : 1, given->count, 0});
  for (int64_t i = 0; given->runs && i < given->count; i++)
    RD_TRY(read_run(in, given->runs[i]));
  for (int64_t i = 0, length; given->list && i < given->count; i += length) {
    const int64_t *list = given->list + i;
    for (length = 1; i + length < given->count && is_moderate(list[0]); length++)
      if (list[length] != list[0] + length)
        break;
    RD_TRY(read_run(in, (redist_run){list[0], length, length, 1, 0}));
  }
  return REDIST_OK;
}

static redist_status read_own_indices(mv_setup *setup, const redist_side *given, mv_side *side) {
  if (given->dim_count < 0 || given->dim_count > REDIST_MAX_DIMS)
    return rd_fail(&setup->error, REDIST_LIMIT, "the %s has %d dimensions; the limit is %d",
                   side->name, given->dim_count, REDIST_MAX_DIMS);
  if (!given->shape && (given->dim_count > 0 || !given->indices))
    return MV_INVALID(setup, "the %s has neither a layout nor a shape", side->name);
  side->dim_count = given->dim_count;
  side->cells = given->indices != NULL;
  for (int d = 0; d < side->dim_count; d++) {
    side->shape[d] = given->shape[d];
    if (side->shape[d] < 0 || side->shape[d] > REDIST_MAX_ELEMENTS)
      return MV_INVALID(setup, "dimension %" PRId64 " of the %s has the extent %" PRId64,
                        d + side->base, side->name, side->shape[d]);
    if (given->indices)
      RD_TRY(
          read_indices(&(reader){setup, side, d, given->indices[d].periodic}, &given->indices[d]));
    side->extents[d] = cells_so_far(&side->runs[d]);
  }
  return REDIST_OK;
}

static redist_status resolve_mesh(mv_setup *setup, mv_side *side) {
  const redist_mesh *given = side->layout->mesh;
  redist_axis *axes = RD_COPY(setup->scratch, redist_axis, given->axes, given->axis_count);
  redist_mesh *mesh = RD_COPY(setup->scratch, redist_mesh, given, 1);
  redist_layout *layout = RD_COPY(setup->scratch, redist_layout, side->layout, 1);
  mesh->axes = axes;
  layout->mesh = mesh;
  side->layout = layout;
  int64_t fixed = 1;
  for (int i = 0; i < mesh->axis_count; i++)
    fixed *= axes[i].size == REDIST_DYNAMIC ? 1 : axes[i].size;
  for (int i = 0; i < mesh->axis_count; i++)
    if (axes[i].size == REDIST_DYNAMIC)
      axes[i].size = rd_max(1, setup->size / fixed);
  if (redist_mesh_span(mesh) > setup->size)
    return MV_INVALID(setup, "the mesh of the %s needs %d ranks, and the communicator has %d",
                      side->name, redist_mesh_span(mesh), setup->size);
  return REDIST_OK;
}

static redist_status name_fault(mv_setup *setup, const mv_side *side, redist_status status) {
  redist_error cause = setup->error;
  if (status == REDIST_OK)
    return status;
  return rd_fail_at(&setup->error, status, cause.offset, "the layout of the %s: %s", side->name,
                    cause.message);
}

static redist_status read_layout(mv_setup *setup, const redist_side *given, redist_cover cover,
                                 mv_side *side) {
  side->layout = given->layout;
  RD_TRY(name_fault(setup, side,
                    given->layout ? redist_layout_validate(given->layout, &setup->error)
                                  : redist_layout_parse(setup->scratch, given->notation,
                                                        strlen(given->notation), NULL,
                                                        &side->layout, &setup->error)));
  RD_TRY(resolve_mesh(setup, side));
  const redist_layout *layout = side->layout;
  RD_TRY(name_fault(setup, side, redist_layout_validate(layout, &setup->error)));
  int64_t position = redist_mesh_position(layout->mesh, setup->rank);
  side->dim_count = layout->dim_count;
  side->cells = position >= 0;
  for (int d = 0; d < layout->dim_count; d++) {
    side->shape[d] = layout->dims[d].extent;
    if (side->shape[d] < 0 || layout->dims[d].window.extent < 0)
      return MV_INVALID(setup, "the %s has an extent '?'; write the number", side->name);
    if (cover == REDIST_OWNED && layout->dims[d].window.stride)
      return MV_INVALID(setup, "the %s has a window, which only a target may have", side->name);
    if (position < 0)
      continue;
    int64_t block = redist_block_at(layout, d, position), cursor = 0;
    side->extents[d] = redist_block_extent(layout, d, block);
    for (redist_run run; redist_block_next_run(layout, d, block, cover, &cursor, &run);)
      add_run(setup->scratch, &side->runs[d], run);
  }
  return REDIST_OK;
}

redist_status mv_side_read(mv_setup *setup, const redist_side *given, const char *name,
                           redist_cover cover, mv_side *side) {
  if (!given || !!given->notation + !!given->layout + (given->shape || given->indices) > 1)
    return MV_INVALID(setup, "the %s must be one of a notation, a layout and own indices", name);
  if (!is_moderate(given->base))
    return MV_INVALID(setup, "the %s has the base %" PRId64, name, given->base);
  *side = (mv_side){.name = name, .base = given->base, .column_major = given->column_major};
  RD_TRY(given->notation || given->layout ? read_layout(setup, given, cover, side)
                                          : read_own_indices(setup, given, side));
  side->tile_cells = side->cells;
  int64_t bound = 1;
  for (int d = 0; d < side->dim_count; d++) {
    bound = rd_capped_product(bound, rd_max(1, side->extents[d]));
    if (bound > REDIST_MAX_ELEMENTS)
      return rd_fail(&setup->error, REDIST_LIMIT, "the %s's tile has more than 2^56 cells", name);
    side->tile_cells *= side->extents[d];
    side->cells *= mv_side_covered(side, d).length;
  }
  return REDIST_OK;
}

redist_run mv_side_covered(const mv_side *side, int dim) {
  const mv_runs *runs = &side->runs[dim];
  int64_t first = runs->count > 0 ? runs->items->local : 0, cells = cells_so_far(runs) - first;
  return (redist_run){first, cells, cells, 1, first};
}

int64_t mv_side_index(const mv_side *side, int dim, int64_t cell) {
  const redist_run *run = side->runs[dim].items;
  while (cell >= run->local + run->count * run->length)
    run++;
  cell -= run->local;
  return side->base + run->first + cell / run->length * run->stride + cell % run->length;
}

const char *mv_tuple(redist_arena *arena, int dim_count, const int64_t *numbers) {
  rd_text text = {.arena = arena};
  for (int d = 0; d < dim_count; d++)
    rd_text_printf(&text, "%s%" PRId64, d ? ", " : "", numbers[d]);
  return rd_format(arena, "[%s]", rd_text_string(&text));
}

void mv_side_digest(mv_setup *setup, const mv_side *side, mv_digest *digest) {
  const char *text = "";
  if (side->layout && redist_layout_print(setup->scratch, side->layout, &text, NULL) != REDIST_OK)
    rd_exhausted(setup->scratch);
  mv_digest_add(digest, text, strlen(text));
}
