/* Layouts in their plainest spelling, each stored once. */
#include "transforms/graph/tiling.h"

#include <string.h>

#include "layout/compare.h"
#include "layout/print.h"
#include "plan/nominal.h"
#include "support/checked.h"

rd_store rd_store_create(redist_arena *arena) {
  rd_map map = {.arena = arena};
  return (rd_store){arena, map, map, map, REDIST_SPLIT_CEIL};
}

const redist_mesh *rd_store_mesh(rd_store *store, const redist_mesh *mesh) {
  const char *text = rd_mesh_string(store->arena, mesh);
  const redist_mesh *known = rd_map_get_bytes(&store->meshes, text, strlen(text));
  if (known)
    return known;
  rd_map_put_bytes(&store->meshes, text, strlen(text), mesh);
  return mesh;
}

bool rd_parts_admit(const rd_parts *parts, const redist_mesh *mesh, redist_part part) {
  for (int p = 0; p < parts->count; p++)
    if (parts->items[p].axis == part.axis && rd_parts_clash(mesh, parts->items[p], part))
      return false;
  return parts->count < REDIST_MAX_AXES;
}

bool rd_parts_add(rd_parts *parts, const redist_mesh *mesh, redist_part part) {
  if (!rd_parts_admit(parts, mesh, part))
    return false;
  parts->items[parts->count++] = part;
  return true;
}

void rd_parts_add_cut(rd_parts *parts, const rd_cut *cut) {
  for (int p = 0; p < cut->dim.part_count; p++)
    rd_parts_add(parts, cut->mesh, cut->dim.parts[p]);
}

/* Keys are lists of words, since structs have padding. */
typedef struct {
  int count;
  int64_t words[16 + REDIST_MAX_DIMS + 4 * REDIST_MAX_AXES];
} key;

static void key_add(key *k, int64_t word) {
  k->words[k->count++] = word;
}

static void key_add_part(key *k, redist_part part) {
  key_add(k, part.axis);
  key_add(k, part.before);
  key_add(k, part.size);
}

static void *key_find(const rd_map *map, const key *k) {
  return rd_map_get_bytes(map, k->words, k->count * sizeof(int64_t));
}

static void key_put(rd_map *map, const key *k, const void *value) {
  rd_map_put_bytes(map, k->words, k->count * sizeof(int64_t), value);
}

static redist_layout layout_of_cut(const rd_cut *cut) {
  return (redist_layout){.mesh = cut->mesh, .dim_count = 1, .dims = &cut->dim};
}

/* One copy of each list, so that a key can hold its address. The length in bytes is odd, which
 * keeps these keys apart from those of cuts. */
static const int64_t *stored_list(rd_store *store, const int64_t *list, int64_t count) {
  size_t bytes = (size_t)count * sizeof *list;
  rd_mark mark = rd_arena_mark(store->arena);
  int64_t *copy = RD_NEW(store->arena, int64_t, count + 1);
  if (bytes)
    memcpy(copy, list, bytes);
  const int64_t *known = rd_map_get_bytes(&store->cuts, copy, bytes + 1);
  if (known) {
    rd_arena_release(store->arena, mark);
    return known;
  }
  rd_map_put_bytes(&store->cuts, copy, bytes + 1, copy);
  return copy;
}

static void key_of_cut(rd_store *store, rd_cut *cut, key *k) {
  redist_dim *dim = &cut->dim;
  bool listed = dim->split == REDIST_SPLIT_INDICES;
  bool sized = listed || dim->split == REDIST_SPLIT_SIZES;
  int64_t blocks = sized ? rd_cut_block_count(cut) : 0;
  dim->indices = listed ? stored_list(store, dim->indices, dim->offsets[blocks]) : NULL;
  dim->offsets = sized ? stored_list(store, dim->offsets, blocks + 1) : NULL;
  k->count = 0;
  key_add(k, (intptr_t)cut->mesh);
  key_add(k, dim->extent);
  key_add(k, dim->split);
  for (int p = 0; p < dim->part_count; p++)
    key_add_part(k, dim->parts[p]);
  const int64_t rest[] = {dim->cycle,         dim->first_block,      (intptr_t)dim->offsets,
                          dim->halo_low,      dim->halo_high,        (intptr_t)dim->indices,
                          dim->window.extent, dim->window.stride,    dim->window.offset,
                          dim->edge,          (intptr_t)cut->readers};
  for (size_t i = 0; i < RD_COUNT(rest); i++)
    key_add(k, rest[i]);
}

static const rd_cut *store_cut(rd_store *store, rd_cut spelt) {
  key as_spelt, as_plainest;
  key_of_cut(store, &spelt, &as_spelt);
  const rd_cut *known = key_find(&store->cuts, &as_spelt);
  if (known)
    return known;
  rd_cut *cut = RD_COPY(store->arena, rd_cut, &spelt, 1);
  cut->dim.parts = RD_COPY(store->arena, redist_part, spelt.dim.parts, spelt.dim.part_count);
  redist_layout layout = layout_of_cut(cut);
  if (!cut->readers)
    cut->dim = rd_layout_simplify(store->arena, &layout)->dims[0];
  key_of_cut(store, cut, &as_plainest);
  known = key_find(&store->cuts, &as_plainest);
  if (!known) {
    const redist_layout *nominal = rd_layout_nominal(store->arena, &layout);
    cut->tile = (double)rd_largest_tile(nominal);
    cut->blocks = (double)redist_block_count(nominal, 0);
    key_put(&store->cuts, &as_plainest, cut);
    known = cut;
  }
  key_put(&store->cuts, &as_spelt, known);
  return known;
}

const rd_cut *rd_cut_of(rd_store *store, const redist_mesh *mesh, const redist_dim *dim) {
  return store_cut(store, (rd_cut){.dim = *dim, .mesh = mesh});
}

const rd_cut *rd_cut_whole(rd_store *store, const redist_mesh *mesh, int64_t extent) {
  return rd_cut_of(store, mesh, &(redist_dim){.extent = extent});
}

const rd_cut *rd_cut_blocks(rd_store *store, const redist_mesh *mesh, int64_t extent,
                            const redist_part *parts, int part_count) {
  redist_dim dim = {.extent = extent, .part_count = part_count, .parts = parts};
  dim.split = part_count ? store->rule : REDIST_SPLIT_CEIL;
  return rd_cut_of(store, mesh, &dim);
}

const rd_cut *rd_cut_sized(rd_store *store, const rd_cut *like, const int64_t *offsets) {
  redist_dim dim = {.extent = offsets[rd_cut_block_count(like)],
                    .part_count = like->dim.part_count,
                    .parts = like->dim.parts,
                    .split = REDIST_SPLIT_SIZES,
                    .offsets = offsets};
  return rd_cut_of(store, like->mesh, &dim);
}

bool rd_reach_is_inside(rd_reach reach, int64_t loop_extent, int64_t extent) {
  if (loop_extent < 0 || extent < 0)
    return loop_extent == extent && reach.stride == 1 && reach.first == 0 && reach.last == 0;
  int64_t sweep = reach.stride * rd_max(loop_extent - 1, 0);
  return reach.first + rd_min(sweep, 0) >= 0 && reach.last + rd_max(sweep, 0) < extent;
}

const rd_cut *rd_cut_window(rd_store *store, int64_t extent, const rd_cut *readers,
                            rd_reach reach) {
  const redist_dim *loop = &readers->dim;
  bool aligned = reach.stride == 1 && loop->extent == extent;
  if (aligned && reach.first == 0 && reach.last == 0)
    return readers;
  bool spans_all = reach.stride == 1 && reach.first == 0 && loop->extent > 0 &&
                   loop->extent + reach.last == extent;
  if (loop->part_count == 0 && (spans_all || reach.edge == REDIST_EDGE_CLIP))
    return rd_cut_whole(store, readers->mesh, extent);
  /* Such as pooling: each block of the loop reads inside one block of the dimension. */
  if (rd_cut_is_even(readers) && reach.first >= 0 && reach.last < reach.stride &&
      loop->extent * reach.stride == extent)
    return rd_cut_blocks(store, readers->mesh, extent, loop->parts, loop->part_count);
  rd_cut cut = {.dim = *loop, .mesh = readers->mesh, .readers = readers, .reach = reach};
  cut.dim.extent = extent;
  cut.dim.edge = reach.edge;
  if (aligned && reach.first <= 0 && reach.last >= 0) {
    cut.dim.halo_low = -reach.first;
    cut.dim.halo_high = reach.last;
  } else {
    cut.dim.window = (redist_window){loop->extent, reach.stride, reach.first};
    cut.dim.halo_high = reach.last - reach.first;
  }
  return store_cut(store, cut);
}

static bool cut_overlaps(const rd_cut *cut) {
  return cut->dim.halo_low || cut->dim.halo_high || cut->dim.window.stride;
}

const rd_cut *rd_cut_plain(rd_store *store, const rd_cut *cut) {
  if (!cut_overlaps(cut))
    return cut;
  redist_dim dim = cut->dim;
  if (dim.window.stride && dim.window.extent != dim.extent)
    return rd_cut_blocks(store, cut->mesh, dim.extent, dim.parts, dim.part_count);
  dim.halo_low = dim.halo_high = 0;
  dim.window = (redist_window){0};
  dim.edge = REDIST_EDGE_ZERO;
  return rd_cut_of(store, cut->mesh, &dim);
}

int64_t rd_cut_block_count(const rd_cut *cut) {
  int64_t count = 1;
  for (int p = 0; p < cut->dim.part_count; p++) {
    redist_part part = cut->dim.parts[p];
    int64_t size = part.size ? part.size : cut->mesh->axes[part.axis].size;
    if (size == REDIST_DYNAMIC)
      return REDIST_DYNAMIC;
    count *= size;
  }
  return count;
}

bool rd_cut_is_even(const rd_cut *cut) {
  int64_t blocks = rd_cut_block_count(cut);
  return cut->dim.extent >= 0 && blocks > 0 && cut->dim.extent % blocks == 0 &&
         cut->dim.split == REDIST_SPLIT_CEIL && !cut_overlaps(cut);
}

bool rd_cut_may_be_empty(const rd_cut *cut) {
  int64_t blocks = rd_cut_block_count(cut);
  if (cut->dim.extent < 0 || blocks < 0)
    return true;
  redist_layout layout = layout_of_cut(cut);
  for (int64_t block = 0; block < blocks; block++)
    if (redist_block_extent(&layout, 0, block) == 0)
      return true;
  return false;
}

static bool part_starts_with(const redist_mesh *mesh, redist_part part, redist_part start) {
  int64_t size = part.size ? part.size : mesh->axes[part.axis].size;
  return part.axis == start.axis && start.size && rd_max(part.before, 1) == start.before &&
         size % start.size == 0;
}

bool rd_cut_refines(const rd_cut *fine, const rd_cut *coarse) {
  int count = coarse->dim.part_count;
  if (fine->mesh != coarse->mesh || fine->dim.part_count < count)
    return false;
  for (int p = 0; p < count; p++) {
    redist_part part = fine->dim.parts[p], start = coarse->dim.parts[p];
    if (!rd_part_equal(part, start) &&
        !(p == count - 1 && part_starts_with(fine->mesh, part, start)))
      return false;
  }
  return true;
}

rd_draft rd_draft_of(const rd_tiling *tiling) {
  rd_draft draft;
  draft.mesh = tiling->layout.mesh;
  draft.dim_count = tiling->layout.dim_count;
  draft.partial_count = tiling->layout.partial_count;
  for (int d = 0; d < draft.dim_count; d++)
    draft.cuts[d] = tiling->cuts[d];
  for (int p = 0; p < draft.partial_count; p++)
    draft.partials[p] = tiling->layout.partials[p];
  return draft;
}

static const rd_tiling *new_tiling(redist_arena *arena, const rd_draft *draft) {
  rd_tiling *tiling = RD_NEW(arena, rd_tiling, 1);
  redist_dim *dims = RD_NEW(arena, redist_dim, draft->dim_count);
  tiling->cuts = RD_COPY(arena, const rd_cut *, draft->cuts, draft->dim_count);
  tiling->layout =
      (redist_layout){draft->mesh,
                      draft->dim_count,
                      dims,
                      draft->partial_count,
                      RD_COPY(arena, redist_partial, draft->partials, draft->partial_count),
                      NULL};
  tiling->tile = 1;
  for (int d = 0; d < draft->dim_count; d++) {
    dims[d] = draft->cuts[d]->dim;
    tiling->tile *= draft->cuts[d]->tile;
    tiling->overlaps |= cut_overlaps(draft->cuts[d]);
    tiling->serves |= draft->cuts[d]->readers != NULL;
  }
  return tiling;
}

const rd_tiling *rd_tiling_of_draft(rd_store *store, const rd_draft *draft) {
  key k;
  k.count = 0;
  key_add(&k, (intptr_t)draft->mesh);
  for (int d = 0; d < draft->dim_count; d++)
    key_add(&k, (intptr_t)draft->cuts[d]);
  for (int p = 0; p < draft->partial_count; p++) {
    key_add_part(&k, draft->partials[p].part);
    key_add(&k, draft->partials[p].reduction);
  }
  const rd_tiling *tiling = key_find(&store->tilings, &k);
  if (!tiling) {
    tiling = new_tiling(store->arena, draft);
    key_put(&store->tilings, &k, tiling);
  }
  return tiling;
}

const rd_tiling *rd_tiling_of_layout(rd_store *store, const redist_layout *layout,
                                     const int64_t *extents) {
  rd_draft draft = {.mesh = rd_store_mesh(store, layout->mesh), .dim_count = layout->dim_count};
  for (int d = 0; d < layout->dim_count; d++) {
    redist_dim dim = layout->dims[d];
    dim.extent = extents[d];
    draft.cuts[d] = rd_cut_of(store, draft.mesh, &dim);
  }
  if (layout->partial_count)
    layout = rd_layout_simplify(store->arena, layout);
  for (int p = 0; p < layout->partial_count; p++)
    draft.partials[draft.partial_count++] = layout->partials[p];
  return rd_tiling_of_draft(store, &draft);
}

const rd_tiling *rd_tiling_whole(rd_store *store, const redist_mesh *mesh, int dim_count,
                                 const int64_t *extents) {
  rd_draft draft = {.mesh = mesh, .dim_count = dim_count};
  for (int d = 0; d < dim_count; d++)
    draft.cuts[d] = rd_cut_whole(store, mesh, extents[d]);
  return rd_tiling_of_draft(store, &draft);
}

const rd_tiling *rd_tiling_plain(rd_store *store, const rd_tiling *tiling) {
  if (!tiling->overlaps)
    return tiling;
  rd_draft draft = rd_draft_of(tiling);
  for (int d = 0; d < draft.dim_count; d++)
    draft.cuts[d] = rd_cut_plain(store, draft.cuts[d]);
  return rd_tiling_of_draft(store, &draft);
}

bool rd_tiling_has_partial(const rd_tiling *tiling, redist_partial partial) {
  for (int p = 0; p < tiling->layout.partial_count; p++) {
    redist_partial own = tiling->layout.partials[p];
    if (own.reduction == partial.reduction && rd_part_equal(own.part, partial.part))
      return true;
  }
  return false;
}
