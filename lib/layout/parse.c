/* Reads the layout notation. The mesh follows the dimensions that name its axes, so it is read
 * first, and the dimensions on a second visit. */
#include "layout/parse.h"

#include <inttypes.h>
#include <string.h>

#include "layout/print.h"
#include "layout/validate.h"
#include "support/checked.h"

typedef RD_VECTOR(int64_t) integers;

/* Points a failed check at `offset`. */
static void blame(rd_scanner *scanner, size_t offset, redist_status status,
                  const redist_error *found) {
  if (status != REDIST_OK)
    rd_scan_fail(scanner, offset, status, "%s", found->message);
}

static bool room_for(rd_scanner *scanner, int64_t count, int limit, const char *what) {
  return count < limit || rd_scan_fail(scanner, rd_scan_offset(scanner), REDIST_LIMIT,
                                       "more %s than the limit of %d", what, limit);
}

static int scan_axis(rd_scanner *scanner, const redist_mesh *mesh) {
  size_t start = rd_scan_offset(scanner);
  const char *name = rd_scan_name(scanner, "an axis");
  for (int axis = 0; axis < mesh->axis_count; axis++)
    if (strcmp(mesh->axes[axis].name, name) == 0)
      return axis;
  redist_mesh axes_only = {mesh->axis_count, mesh->axes, NULL};
  return rd_scan_fail(scanner, start, REDIST_INVALID, "unknown axis '%s' in %s", name,
                      rd_mesh_string(scanner->arena, &axes_only));
}

redist_part rd_scan_part(rd_scanner *scanner, const redist_mesh *mesh) {
  redist_part part = {.axis = scan_axis(scanner, mesh)};
  size_t start = scanner->at;
  if (!rd_scan_accept(scanner, ":"))
    return part;
  if (!rd_scan_accept(scanner, "(")) {
    scanner->at = start;
    return part;
  }
  part.before = rd_scan_natural(scanner, "the size of the more major part");
  rd_scan_expect(scanner, ")");
  part.size = rd_scan_natural(scanner, "the part's size");
  if (!part.size || !part.before)
    rd_scan_fail(scanner, start, REDIST_INVALID, "the sizes in a part of an axis are at least 1");
  return part;
}

static int scan_rank(rd_scanner *scanner) {
  size_t start = rd_scan_offset(scanner);
  int64_t rank = rd_scan_natural(scanner, "a rank");
  if (rank < REDIST_MAX_DEVICES)
    return (int)rank;
  return rd_scan_fail(scanner, start, REDIST_LIMIT, "rank %" PRId64 " is past the limit of %d",
                      rank, REDIST_MAX_DEVICES - 1);
}

static redist_axis scan_sized_axis(rd_scanner *scanner) {
  redist_axis axis = {.name = rd_scan_name(scanner, "an axis")};
  rd_scan_expect(scanner, "=");
  axis.size =
      rd_scan_accept(scanner, "?") ? REDIST_DYNAMIC : rd_scan_natural(scanner, "the axis's size");
  return axis;
}

static void scan_devices(rd_scanner *scanner, size_t start, redist_mesh *mesh) {
  RD_VECTOR(int32_t) devices = {0};
  rd_scan_expect(scanner, "(");
  while (rd_scan_item(scanner, devices.count, ")") &&
         room_for(scanner, devices.count, REDIST_MAX_DEVICES, "devices"))
    RD_PUSH(scanner->arena, &devices, scan_rank(scanner));
  if (scanner->status != REDIST_OK)
    return;
  int64_t size = 1;
  for (int axis = 0; axis < mesh->axis_count; axis++)
    size *= rd_max(mesh->axes[axis].size, 0);
  /* A '?' axis makes the size 0 here; validation has the message for that. */
  if (devices.count == 0 || (size && devices.count != size)) {
    rd_scan_fail(scanner, start, REDIST_INVALID, "%d devices are listed for a mesh of %" PRId64,
                 devices.count, size);
    return;
  }
  mesh->devices = devices.items;
  redist_error found;
  blame(scanner, start, redist_mesh_validate(mesh, &found), &found);
}

/* subgrid(b, c, holding=5) */
static const redist_mesh *scan_subgrid(rd_scanner *scanner, size_t start, const redist_mesh *mesh) {
  int axes[REDIST_MAX_AXES], count = 0, holding = redist_mesh_rank(mesh, 0);
  rd_scan_expect(scanner, "(");
  for (int i = 0; rd_scan_item(scanner, i, ")"); i++) {
    size_t item = rd_scan_offset(scanner);
    if (rd_scan_accept(scanner, "holding") && rd_scan_accept(scanner, "=")) {
      holding = scan_rank(scanner);
    } else if (room_for(scanner, count, REDIST_MAX_AXES, "axes")) {
      scanner->at = item;
      axes[count++] = scan_axis(scanner, mesh);
    }
  }
  redist_error found;
  if (scanner->status == REDIST_OK)
    blame(scanner, start,
          redist_mesh_subgrid(scanner->arena, mesh, count, axes, holding, &mesh, &found), &found);
  return mesh;
}

/* The axes, in parentheses or bare, and the clauses that may follow them. */
static const redist_mesh *scan_mesh(rd_scanner *scanner, bool parenthesised) {
  size_t start = rd_scan_offset(scanner);
  RD_VECTOR(redist_axis) axes = {0};
  while ((parenthesised ? rd_scan_item(scanner, axes.count, ")")
                        : axes.count == 0 || rd_scan_accept(scanner, ",")) &&
         room_for(scanner, axes.count, REDIST_MAX_AXES, "mesh axes"))
    RD_PUSH(scanner->arena, &axes, scan_sized_axis(scanner));
  redist_mesh *mesh = RD_NEW(scanner->arena, redist_mesh, 1);
  *mesh = (redist_mesh){axes.count, axes.items, NULL};
  redist_error found;
  blame(scanner, start, redist_mesh_validate(mesh, &found), &found);
  start = rd_scan_offset(scanner);
  if (rd_scan_accept(scanner, "devices"))
    scan_devices(scanner, start, mesh);
  start = rd_scan_offset(scanner);
  return rd_scan_accept(scanner, "subgrid") ? scan_subgrid(scanner, start, mesh) : mesh;
}

static int64_t scan_extent(rd_scanner *scanner) {
  if (!rd_scan_accept(scanner, "?"))
    return rd_scan_natural(scanner, "an extent");
  int next = rd_scan_peek(scanner);
  if (next < '0' || next > '9')
    return REDIST_DYNAMIC;
  return REDIST_SIZE(rd_min(rd_scan_natural(scanner, "a size parameter"), INT32_MAX));
}

/* Reads `name=` and gives true, if that is next. */
static bool accept_key(rd_scanner *scanner, const char *name) {
  return rd_scan_accept(scanner, name) && rd_scan_expect(scanner, "=");
}

/* sizes(2,3) or indices((0,2),(1,3)). Gives the number of blocks listed. */
static int scan_listed_blocks(rd_scanner *scanner, redist_dim *dim) {
  integers offsets = {0}, indices = {0};
  int64_t end = 0;
  RD_PUSH(scanner->arena, &offsets, 0);
  rd_scan_expect(scanner, "(");
  while (rd_scan_item(scanner, offsets.count - 1, ")") &&
         room_for(scanner, offsets.count - 1, REDIST_MAX_DEVICES, "blocks")) {
    size_t start = rd_scan_offset(scanner);
    if (dim->split == REDIST_SPLIT_INDICES) {
      rd_scan_expect(scanner, "(");
      for (int i = 0; rd_scan_item(scanner, i, ")"); i++)
        RD_PUSH(scanner->arena, &indices, rd_scan_natural(scanner, "an index"));
      end = indices.count;
    } else if (!rd_add(end, rd_scan_natural(scanner, "a block size"), &end)) {
      rd_scan_fail(scanner, start, REDIST_LIMIT, "the sum of the block sizes overflows 64 bits");
    }
    RD_PUSH(scanner->arena, &offsets, end);
  }
  dim->offsets = offsets.items;
  dim->indices = indices.items;
  return offsets.count - 1;
}

/* Gives the number of blocks listed, or -1. */
static int scan_split(rd_scanner *scanner, redist_dim *dim) {
  for (int split = REDIST_SPLIT_CEIL; split <= REDIST_SPLIT_LEADING; split++)
    if (rd_scan_accept(scanner, rd_split_name((redist_split)split))) {
      dim->split = (redist_split)split;
      break;
    }
  if (dim->split == REDIST_SPLIT_SIZES || dim->split == REDIST_SPLIT_INDICES)
    return scan_listed_blocks(scanner, dim);
  if (dim->split == REDIST_SPLIT_CYCLIC) {
    rd_scan_expect(scanner, "(");
    dim->cycle = rd_scan_natural(scanner, "the length of a cyclic block");
    if (rd_scan_accept(scanner, ",") &&
        (accept_key(scanner, "first") || rd_scan_expected(scanner, "'first='")))
      dim->first_block = rd_scan_natural(scanner, "a block");
    rd_scan_expect(scanner, ")");
  }
  return -1;
}

static redist_window scan_window(rd_scanner *scanner) {
  rd_scan_expect(scanner, "(");
  redist_window window = {.extent = scan_extent(scanner), .stride = 1};
  while (rd_scan_item(scanner, 1, ")")) {
    size_t start = rd_scan_offset(scanner);
    if (accept_key(scanner, "stride"))
      window.stride = rd_scan_integer(scanner, "a stride");
    else if (accept_key(scanner, "offset"))
      window.offset = rd_scan_integer(scanner, "an offset");
    else
      rd_scan_expected(scanner, "'stride=' or 'offset='");
    if (window.stride == 0)
      rd_scan_fail(scanner, start, REDIST_INVALID, "a window's stride cannot be 0");
  }
  return window;
}

static void scan_reach(rd_scanner *scanner, redist_dim *dim) {
  if (rd_scan_accept(scanner, "window"))
    dim->window = scan_window(scanner);
  if (rd_scan_accept(scanner, "halo")) {
    rd_scan_expect(scanner, "(");
    dim->halo_low = rd_scan_natural(scanner, "the width of a halo");
    dim->halo_high = rd_scan_accept(scanner, ",") ? rd_scan_natural(scanner, "the width of a halo")
                                                  : dim->halo_low;
    rd_scan_expect(scanner, ")");
  }
  if (rd_scan_accept(scanner, "periodic"))
    dim->edge = REDIST_EDGE_PERIODIC;
  else if (rd_scan_accept(scanner, "clip"))
    dim->edge = REDIST_EDGE_CLIP;
}

/* Validation reads one offset for each block, so the count is checked before it. */
static void check_block_count(rd_scanner *scanner, size_t start, const redist_layout *layout, int d,
                              int listed) {
  int64_t blocks = 1;
  for (int i = 0; i < layout->dims[d].part_count; i++) {
    int64_t size = redist_part_size(layout->mesh, layout->dims[d].parts[i]);
    if (size < 0 || !rd_multiply(blocks, size, &blocks))
      return; /* Validation refuses these parts before it reads an offset. */
  }
  if (blocks != listed)
    rd_scan_fail(scanner, start, REDIST_INVALID,
                 "dimension %d lists %d blocks, but its axes make %" PRId64, d, listed, blocks);
}

static void scan_dim(rd_scanner *scanner, const redist_layout *layout, redist_dim *dim, int d) {
  size_t start = rd_scan_offset(scanner);
  dim->extent = scan_extent(scanner);
  RD_VECTOR(redist_part) parts = {0};
  if (rd_scan_accept(scanner, "{"))
    while (rd_scan_item(scanner, parts.count, "}") &&
           room_for(scanner, parts.count, 2 * REDIST_MAX_AXES, "axes"))
      RD_PUSH(scanner->arena, &parts, rd_scan_part(scanner, layout->mesh));
  dim->part_count = parts.count;
  dim->parts = parts.items;
  int listed = scan_split(scanner, dim);
  scan_reach(scanner, dim);
  if (scanner->status == REDIST_OK && listed >= 0)
    check_block_count(scanner, start, layout, d, listed);
  redist_error found;
  if (scanner->status == REDIST_OK)
    blame(scanner, start, rd_dim_validate(layout, d, &found), &found);
}

static void scan_partials(rd_scanner *scanner, redist_layout *layout) {
  RD_VECTOR(redist_partial) partials = {0};
  rd_scan_expect(scanner, "(");
  while (rd_scan_item(scanner, partials.count, ")")) {
    size_t start = rd_scan_offset(scanner);
    redist_partial partial = {.part = rd_scan_part(scanner, layout->mesh)};
    rd_scan_expect(scanner, ":");
    size_t named = rd_scan_offset(scanner);
    const char *name = rd_scan_name(scanner, "a reduction");
    if (!rd_reduction_named(name, &partial.reduction))
      rd_scan_fail(scanner, named, REDIST_INVALID,
                   "unknown reduction '%s': expected sum, prod, min, max, and, or, xor, umin, "
                   "umax, minnum or maxnum",
                   name);
    RD_PUSH(scanner->arena, &partials, partial);
    layout->partial_count = partials.count;
    layout->partials = partials.items;
    redist_error found;
    if (scanner->status == REDIST_OK)
      blame(scanner, start, rd_partials_validate(layout, &found), &found);
  }
}

/* Moves past the dimensions, whose only ']' outside quotes is their last byte. */
static void skip_dims(rd_scanner *scanner) {
  for (int next = rd_scan_peek(scanner); next >= 0 && next != ']'; next = rd_scan_peek(scanner)) {
    rd_mark mark = rd_arena_mark(scanner->arena);
    if (next == '"' || next == '\'')
      rd_scan_name(scanner, "a name");
    else
      scanner->at++;
    rd_arena_release(scanner->arena, mark);
  }
  rd_scan_expect(scanner, "]");
}

static redist_status check_length(size_t length, redist_error *error) {
  if (length <= REDIST_MAX_NOTATION_BYTES)
    return REDIST_OK;
  return rd_fail(error, REDIST_LIMIT, "the notation is longer than the limit of %d MiB",
                 REDIST_MAX_NOTATION_BYTES >> 20);
}

static redist_status parse_layout(rd_scanner scanner, const redist_mesh *mesh,
                                  const redist_layout **parsed) {
  rd_scan_expect(&scanner, "[");
  size_t dims_start = scanner.at;
  skip_dims(&scanner);
  if (rd_scan_accept(&scanner, "mesh") && rd_scan_expect(&scanner, "("))
    mesh = scan_mesh(&scanner, true);
  else if (!mesh)
    rd_scan_expected(&scanner, "a mesh, such as 'mesh(x=2, y=3)'");
  RD_TRY(scanner.status);
  size_t mesh_end = scanner.at;

  redist_dim dims[REDIST_MAX_DIMS] = {0};
  redist_layout layout = {.mesh = mesh, .dims = dims};
  scanner.at = dims_start;
  while (rd_scan_item(&scanner, layout.dim_count, "]") &&
         room_for(&scanner, layout.dim_count, REDIST_MAX_DIMS, "dimensions")) {
    int d = layout.dim_count++;
    scan_dim(&scanner, &layout, &dims[d], d);
  }
  RD_TRY(scanner.status);

  scanner.at = mesh_end;
  if (rd_scan_accept(&scanner, "partial"))
    scan_partials(&scanner, &layout);
  RD_TRY(rd_scan_finish(&scanner));
  layout.dims = RD_COPY(scanner.arena, redist_dim, dims, layout.dim_count);
  *parsed = RD_COPY(scanner.arena, redist_layout, &layout, 1);
  return REDIST_OK;
}

redist_status redist_layout_parse(redist_arena *arena, const char *text, size_t length,
                                  const redist_mesh *mesh, const redist_layout **layout,
                                  redist_error *error) {
  RD_TRY(check_length(length, error));
  if (mesh)
    RD_TRY(redist_mesh_validate(mesh, error));
  RD_RETURN_GUARDED(arena, error, parse_layout(rd_scan(arena, text, length, error), mesh, layout));
}

static redist_status parse_mesh(rd_scanner scanner, const redist_mesh **parsed) {
  bool parenthesised = rd_scan_accept(&scanner, "mesh") && rd_scan_accept(&scanner, "(");
  if (!parenthesised)
    scanner.at = 0;
  const redist_mesh *mesh = scan_mesh(&scanner, parenthesised);
  RD_TRY(rd_scan_finish(&scanner));
  *parsed = mesh;
  return REDIST_OK;
}

redist_status redist_mesh_parse(redist_arena *arena, const char *text, size_t length,
                                const redist_mesh **mesh, redist_error *error) {
  RD_TRY(check_length(length, error));
  RD_RETURN_GUARDED(arena, error, parse_mesh(rd_scan(arena, text, length, error), mesh));
}
