/* What makes a mesh or a layout valid. The limits keep the arithmetic of layout.c in 64 bits. */
#include "layout/validate.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "layout/compare.h"
#include "layout/print.h"
#include "support/checked.h"

#define INVALID(...) rd_fail(error, REDIST_INVALID, __VA_ARGS__)

/* Parts of size 1 aside, a layout has at most one for each prime factor of its device count. */
enum { MAX_PARTS = 64, MAX_SIZE_PARAMETERS = 1 << 16, MAX_TURNS = 64 };
#define MAX_CYCLE ((int64_t)1 << 40)

static int compare_integers(const void *a, const void *b) {
  int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
  return (left > right) - (left < right);
}

static redist_status validate_devices(const redist_mesh *mesh, redist_error *error) {
  if (!rd_mesh_is_static(mesh))
    return INVALID("a mesh with a '?' axis cannot list its devices");
  int64_t size = redist_mesh_size(mesh);
  for (int64_t position = 0; position < size; position++)
    if (mesh->devices[position] < 0 || mesh->devices[position] >= REDIST_MAX_DEVICES)
      return INVALID("device %" PRId32 " is outside 0 to %d", mesh->devices[position],
                     REDIST_MAX_DEVICES - 1);
  bool *seen = calloc((size_t)redist_mesh_span(mesh), sizeof *seen);
  if (!seen)
    return rd_fail(error, REDIST_NO_MEMORY, "out of memory");
  int64_t position = 0;
  for (; position < size && !seen[mesh->devices[position]]; position++)
    seen[mesh->devices[position]] = true;
  free(seen);
  if (position == size)
    return REDIST_OK;
  int device = mesh->devices[position];
  return INVALID("device %d is repeated in the mesh, at positions %" PRId64 " and %" PRId64, device,
                 redist_mesh_position(mesh, device), position);
}

redist_status redist_mesh_validate(const redist_mesh *mesh, redist_error *error) {
  if (!mesh || mesh->axis_count < 0 || (mesh->axis_count && !mesh->axes))
    return INVALID("the mesh is missing");
  if (mesh->axis_count > REDIST_MAX_AXES)
    return rd_fail(error, REDIST_LIMIT, "the mesh has %d axes; the limit is %d", mesh->axis_count,
                   REDIST_MAX_AXES);
  int64_t devices = 1;
  int unknown = 0;
  for (int i = 0; i < mesh->axis_count; i++) {
    redist_axis axis = mesh->axes[i];
    if (!axis.name)
      return INVALID("axis %d of the mesh has no name", i);
    for (int j = 0; j < i; j++)
      if (strcmp(axis.name, mesh->axes[j].name) == 0)
        return INVALID("the mesh has two axes named '%s'", axis.name);
    if (axis.size == REDIST_DYNAMIC)
      unknown++;
    else if (axis.size < 1)
      return INVALID("axis '%s' has size %" PRId64 "; the least is 1", axis.name, axis.size);
    else if (!rd_multiply(devices, axis.size, &devices) || devices > REDIST_MAX_DEVICES)
      return rd_fail(error, REDIST_LIMIT, "the mesh has more devices than the limit of %d",
                     REDIST_MAX_DEVICES);
  }
  if (unknown > 1)
    return rd_fail(error, REDIST_UNSUPPORTED,
                   "the mesh has %d '?' axes; the communicator's size can settle only one",
                   unknown);
  return mesh->devices ? validate_devices(mesh, error) : REDIST_OK;
}

static redist_status validate_part(const redist_mesh *mesh, redist_part part, redist_error *error) {
  if (part.axis < 0 || part.axis >= mesh->axis_count)
    return INVALID("axis %d is out of range: the mesh has %d axes", part.axis, mesh->axis_count);
  redist_axis axis = mesh->axes[part.axis];
  if (part.size == 0 && part.before == 0)
    return REDIST_OK;
  if (axis.size == REDIST_DYNAMIC)
    return INVALID("axis '%s' has no known size, so it has no parts", axis.name);
  if (part.before < 1 || part.size < 1 || axis.size % part.before != 0 ||
      axis.size / part.before % part.size != 0)
    return INVALID("axis '%s' of size %" PRId64 " has no part (%" PRId64 ")%" PRId64, axis.name,
                   axis.size, part.before, part.size);
  return REDIST_OK;
}

static redist_status check_apart(const redist_mesh *mesh, redist_part a, redist_part b,
                                 redist_error *error) {
  if (!rd_parts_clash(mesh, a, b))
    return REDIST_OK;
  const char *name = mesh->axes[a.axis].name;
  if (!a.size || !b.size || (a.before == b.before && a.size == b.size))
    return INVALID("axis '%s' is used twice", name);
  return INVALID("parts (%" PRId64 ")%" PRId64 " and (%" PRId64 ")%" PRId64
                 " of axis '%s' overlap or do not nest",
                 a.before, a.size, b.before, b.size, name);
}

/* Checks a part against those that come before part `index` of dimension `dim`. */
static redist_status validate_new_part(const redist_layout *layout, redist_part part, int dim,
                                       int index, redist_error *error) {
  RD_TRY(validate_part(layout->mesh, part, error));
  for (int d = 0; d <= dim && d < layout->dim_count; d++)
    for (int i = 0; i < (d < dim ? layout->dims[d].part_count : index); i++)
      RD_TRY(check_apart(layout->mesh, layout->dims[d].parts[i], part, error));
  return REDIST_OK;
}

static bool has_static_blocks(const redist_layout *layout, const redist_dim *dim) {
  for (int i = 0; i < dim->part_count; i++)
    if (redist_part_size(layout->mesh, dim->parts[i]) == REDIST_DYNAMIC)
      return false;
  return true;
}

/* The blocks' lists, each ascending and in range, must hold every index once. */
static redist_status validate_indices(const redist_dim *dim, int d, int64_t blocks,
                                      redist_error *error) {
  int64_t count = dim->offsets[blocks];
  if (count && !dim->indices)
    return INVALID("dimension %d lacks its list of indices", d);
  for (int64_t block = 0; block < blocks; block++)
    for (int64_t i = dim->offsets[block]; i < dim->offsets[block + 1]; i++) {
      if (dim->indices[i] < 0 || dim->indices[i] >= dim->extent)
        return INVALID("dimension %d of extent %" PRId64 " has no index %" PRId64, d, dim->extent,
                       dim->indices[i]);
      if (i > dim->offsets[block] && dim->indices[i] <= dim->indices[i - 1])
        return INVALID("dimension %d: block %" PRId64 " lists index %" PRId64 " after %" PRId64
                       "; indices must ascend",
                       d, block, dim->indices[i], dim->indices[i - 1]);
    }
  int64_t *sorted = calloc((size_t)count + 1, sizeof *sorted), next = 0;
  if (!sorted)
    return rd_fail(error, REDIST_NO_MEMORY, "out of memory");
  for (int64_t i = 0; i < count; i++)
    sorted[i] = dim->indices[i];
  qsort(sorted, (size_t)count, sizeof *sorted, compare_integers);
  while (next < count && sorted[next] == next)
    next++;
  bool repeated = next < count && sorted[next] < next;
  free(sorted);
  if (repeated)
    return INVALID("dimension %d: index %" PRId64 " is in two blocks", d, next - 1);
  if (next < dim->extent)
    return INVALID("dimension %d of extent %" PRId64 ": index %" PRId64 " is in no block", d,
                   dim->extent, next);
  return REDIST_OK;
}

static redist_status validate_listed(const redist_layout *layout, int d, redist_error *error) {
  const redist_dim *dim = &layout->dims[d];
  int64_t total = dim->window.stride ? dim->window.extent : dim->extent;
  if (total < 0 || !has_static_blocks(layout, dim))
    return INVALID("dimension %d lists its blocks, so its extent and axes cannot be '?'", d);
  if (!dim->offsets || dim->offsets[0] != 0)
    return INVALID("dimension %d needs block offsets that start at 0", d);
  int64_t blocks = redist_block_count(layout, d);
  for (int64_t block = 0; block < blocks; block++)
    if (dim->offsets[block + 1] < dim->offsets[block])
      return INVALID("dimension %d: block %" PRId64 " starts at %" PRId64 " but ends at %" PRId64,
                     d, block, dim->offsets[block], dim->offsets[block + 1]);
  if (dim->split == REDIST_SPLIT_INDICES)
    return validate_indices(dim, d, blocks, error);
  if (dim->offsets[blocks] != total)
    return INVALID("dimension %d: the block sizes add up to %" PRId64 ", not its extent %" PRId64,
                   d, dim->offsets[blocks], total);
  return REDIST_OK;
}

static redist_status validate_cyclic(const redist_layout *layout, int d, redist_error *error) {
  const redist_dim *dim = &layout->dims[d];
  if (dim->cycle < 1 || dim->cycle > MAX_CYCLE)
    return INVALID("dimension %d: a cyclic block of %" PRId64 " is outside 1 to 2^40", d,
                   dim->cycle);
  int64_t blocks =
      has_static_blocks(layout, dim) ? redist_block_count(layout, d) : REDIST_MAX_DEVICES;
  if (dim->first_block < 0 || dim->first_block >= blocks)
    return INVALID("dimension %d: the first block, %" PRId64 ", is not one of its %" PRId64, d,
                   dim->first_block, blocks);
  return REDIST_OK;
}

static bool within_limit(int64_t value) {
  return value >= -REDIST_MAX_ELEMENTS && value <= REDIST_MAX_ELEMENTS;
}

static bool is_extent(int64_t extent) {
  return extent == REDIST_DYNAMIC || extent >= -MAX_SIZE_PARAMETERS;
}

static redist_status validate_reach(const redist_dim *dim, int d, redist_error *error) {
  bool reaches = dim->halo_low || dim->halo_high || dim->window.stride;
  if (reaches && !redist_dim_is_contiguous(dim))
    return INVALID("dimension %d: '%s' blocks cannot have a halo or a window", d,
                   rd_split_name(dim->split));
  if (dim->halo_low < 0 || dim->halo_high < 0)
    return INVALID("dimension %d: the halo (%" PRId64 ",%" PRId64 ") is negative", d, dim->halo_low,
                   dim->halo_high);
  if ((unsigned)dim->edge > REDIST_EDGE_CLIP || !is_extent(dim->window.extent))
    return INVALID("dimension %d has an unknown edge or a negative window", d);
  int64_t span = 0;
  if (!within_limit(dim->halo_low) || !within_limit(dim->halo_high) ||
      !within_limit(dim->window.offset) ||
      !rd_multiply(dim->window.stride, rd_max(dim->window.extent, 1), &span) || !within_limit(span))
    return rd_fail(error, REDIST_LIMIT, "dimension %d: the halo or window overflows", d);
  int64_t reach = dim->halo_low + dim->halo_high + rd_max(span, -span);
  if (dim->edge == REDIST_EDGE_PERIODIC && dim->extent > 0 && reach / dim->extent > MAX_TURNS)
    return rd_fail(error, REDIST_LIMIT,
                   "dimension %d: a periodic tile may go round the array at most %d times", d,
                   MAX_TURNS);
  return REDIST_OK;
}

/* Counts as though empty and unknown extents were 1, so that no stride overflows either. */
static redist_status validate_size(const redist_layout *layout, int last, redist_error *error) {
  int64_t elements = 1;
  for (int d = 0; d <= last; d++) {
    const redist_dim *dim = &layout->dims[d];
    int64_t window = rd_max(dim->window.extent, 0) * dim->window.stride;
    int64_t extent = rd_max(rd_max(dim->extent, 1), rd_max(window, -window));
    if (!rd_add(extent, dim->halo_low + dim->halo_high, &extent) ||
        !rd_multiply(elements, extent, &elements) || elements > REDIST_MAX_ELEMENTS)
      return rd_fail(error, REDIST_LIMIT,
                     "the array's size overflows at dimension %d: the limit is 2^56 elements", d);
  }
  return REDIST_OK;
}

redist_status rd_dim_validate(const redist_layout *layout, int d, redist_error *error) {
  const redist_dim *dim = &layout->dims[d];
  if (!is_extent(dim->extent))
    return INVALID("dimension %d has a negative extent, or a '?' numbered %d or more", d,
                   MAX_SIZE_PARAMETERS);
  if (dim->part_count < 0 || dim->part_count > MAX_PARTS || (dim->part_count && !dim->parts))
    return INVALID("dimension %d must list 0 to %d axes", d, MAX_PARTS);
  for (int i = 0; i < dim->part_count; i++)
    RD_TRY(validate_new_part(layout, dim->parts[i], d, i, error));
  if ((unsigned)dim->split > REDIST_SPLIT_LEADING)
    return INVALID("dimension %d has an unknown kind of split", d);
  RD_TRY(validate_reach(dim, d, error));
  RD_TRY(validate_size(layout, d, error));
  if (dim->split == REDIST_SPLIT_SIZES || dim->split == REDIST_SPLIT_INDICES)
    return validate_listed(layout, d, error);
  return dim->split == REDIST_SPLIT_CYCLIC ? validate_cyclic(layout, d, error) : REDIST_OK;
}

redist_status rd_partials_validate(const redist_layout *layout, redist_error *error) {
  if (layout->partial_count < 0 || layout->partial_count > MAX_PARTS ||
      (layout->partial_count && !layout->partials))
    return INVALID("a layout must list 0 to %d pending reductions", MAX_PARTS);
  for (int i = 0; i < layout->partial_count; i++) {
    redist_partial partial = layout->partials[i];
    if ((unsigned)partial.reduction > REDIST_MAX_NUMBER)
      return INVALID("pending reduction %d has an unknown operator", i);
    RD_TRY(validate_new_part(layout, partial.part, layout->dim_count, 0, error));
    for (int j = 0; j < i; j++)
      RD_TRY(check_apart(layout->mesh, layout->partials[j].part, partial.part, error));
  }
  return REDIST_OK;
}

redist_status redist_layout_validate(const redist_layout *layout, redist_error *error) {
  if (!layout || layout->dim_count < 0 || (layout->dim_count && !layout->dims))
    return INVALID("the layout is missing");
  if (layout->reserved)
    return rd_fail(error, REDIST_UNSUPPORTED, "the layout's member 'reserved' must be NULL");
  RD_TRY(redist_mesh_validate(layout->mesh, error));
  if (layout->dim_count > REDIST_MAX_DIMS)
    return rd_fail(error, REDIST_LIMIT, "the array has %d dimensions; the limit is %d",
                   layout->dim_count, REDIST_MAX_DIMS);
  for (int d = 0; d < layout->dim_count; d++)
    RD_TRY(rd_dim_validate(layout, d, error));
  return rd_partials_validate(layout, error);
}
