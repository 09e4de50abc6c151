/* Who holds what: the one definition, for the compiler and for generated programs. */
#include "redist/layout.h"

#include "support/checked.h"

int64_t redist_mesh_size(const redist_mesh *mesh) {
  int64_t size = 1;
  for (int axis = 0; axis < mesh->axis_count; axis++)
    size *= mesh->axes[axis].size;
  return size;
}

int redist_mesh_rank(const redist_mesh *mesh, int64_t position) {
  return mesh->devices ? mesh->devices[position] : (int)position;
}

int64_t redist_mesh_position(const redist_mesh *mesh, int rank) {
  int64_t size = redist_mesh_size(mesh);
  if (!mesh->devices)
    return rank >= 0 && rank < size ? rank : -1;
  for (int64_t position = 0; position < size; position++)
    if (mesh->devices[position] == rank)
      return position;
  return -1;
}

int redist_mesh_span(const redist_mesh *mesh) {
  int64_t size = redist_mesh_size(mesh), span = size;
  for (int64_t position = 0; mesh->devices && position < size; position++)
    span = rd_max(span, mesh->devices[position] + 1);
  return (int)span;
}

int64_t redist_part_size(const redist_mesh *mesh, redist_part part) {
  return part.size ? part.size : mesh->axes[part.axis].size;
}

int64_t redist_part_stride(const redist_mesh *mesh, redist_part part) {
  int64_t stride = part.size ? mesh->axes[part.axis].size / (part.before * part.size) : 1;
  for (int axis = part.axis + 1; axis < mesh->axis_count; axis++)
    stride *= mesh->axes[axis].size;
  return stride;
}

int64_t redist_part_coordinate(const redist_mesh *mesh, redist_part part, int64_t position) {
  return position / redist_part_stride(mesh, part) % redist_part_size(mesh, part);
}

bool redist_dim_is_contiguous(const redist_dim *dim) {
  return dim->split != REDIST_SPLIT_CYCLIC && dim->split != REDIST_SPLIT_INDICES;
}

int64_t redist_block_count(const redist_layout *layout, int dim) {
  int64_t count = 1;
  for (int i = 0; i < layout->dims[dim].part_count; i++)
    count *= redist_part_size(layout->mesh, layout->dims[dim].parts[i]);
  return count;
}

int64_t redist_block_at(const redist_layout *layout, int dim, int64_t position) {
  int64_t block = 0;
  for (int i = 0; i < layout->dims[dim].part_count; i++) {
    redist_part part = layout->dims[dim].parts[i];
    block = block * redist_part_size(layout->mesh, part) +
            redist_part_coordinate(layout->mesh, part, position);
  }
  return block;
}

typedef struct {
  int64_t begin, end;
} rd_interval;

static rd_interval rd_ceil_share(rd_interval whole, int64_t share, int64_t shares) {
  int64_t length = rd_ceil_divide(whole.end - whole.begin, shares);
  return (rd_interval){rd_min(whole.begin + share * length, whole.end),
                       rd_min(whole.begin + (share + 1) * length, whole.end)};
}

/* A contiguous block as its split rule gives it: of indices, or of a window's consumers. */
static rd_interval rd_split_interval(const redist_layout *layout, int dim, int64_t block) {
  const redist_dim *d = &layout->dims[dim];
  int64_t blocks = redist_block_count(layout, dim);
  rd_interval whole = {0, d->window.stride ? d->window.extent : d->extent};
  if (d->split == REDIST_SPLIT_SIZES)
    return (rd_interval){d->offsets[block], d->offsets[block + 1]};
  if (d->split == REDIST_SPLIT_TRAILING) {
    int64_t length = whole.end / blocks, short_blocks = blocks - whole.end % blocks;
    int64_t begin = block * length + rd_max(0, block - short_blocks);
    return (rd_interval){begin, begin + length + (block >= short_blocks)};
  }
  if (d->split == REDIST_SPLIT_LEADING) {
    int64_t length = whole.end / blocks, long_blocks = whole.end % blocks;
    int64_t begin = block * length + rd_min(block, long_blocks);
    return (rd_interval){begin, begin + length + (block < long_blocks)};
  }
  if (d->split == REDIST_SPLIT_CEIL)
    return rd_ceil_share(whole, block, blocks);
  for (int i = 0; i < d->part_count; i++) {
    int64_t size = redist_part_size(layout->mesh, d->parts[i]);
    blocks /= size;
    whole = rd_ceil_share(whole, block / blocks % size, size);
  }
  return whole;
}

/* The indices that a contiguous block's tile spans, which may reach beyond the array. */
static rd_interval rd_tile_interval(const redist_layout *layout, int dim, int64_t block) {
  const redist_dim *d = &layout->dims[dim];
  rd_interval tile = rd_split_interval(layout, dim, block);
  bool empty = tile.begin == tile.end;
  if (d->window.stride) {
    int64_t first = tile.begin * d->window.stride + d->window.offset;
    int64_t last = empty ? first : (tile.end - 1) * d->window.stride + d->window.offset;
    tile = (rd_interval){rd_min(first, last), rd_max(first, last) + !empty};
  }
  if (!empty)
    tile = (rd_interval){tile.begin - d->halo_low, tile.end + d->halo_high};
  if (d->edge == REDIST_EDGE_CLIP)
    tile = (rd_interval){rd_min(rd_max(tile.begin, 0), d->extent),
                         rd_min(rd_max(tile.end, 0), d->extent)};
  return tile;
}

/* A cyclic block: its whole stretches, and the length of a short one that may follow. */
typedef struct {
  redist_run whole;
  int64_t tail;
} rd_cyclic_block;

static rd_cyclic_block rd_cyclic_block_of(const redist_layout *layout, int dim, int64_t block) {
  const redist_dim *d = &layout->dims[dim];
  int64_t blocks = redist_block_count(layout, dim);
  int64_t turn = rd_modulo(block - d->first_block, blocks), stretches = d->extent / d->cycle;
  int64_t count = stretches / blocks + (turn < stretches % blocks);
  return (rd_cyclic_block){{turn * d->cycle, d->cycle, blocks * d->cycle, count, 0},
                           turn == stretches % blocks ? d->extent % d->cycle : 0};
}

int64_t redist_block_extent(const redist_layout *layout, int dim, int64_t block) {
  const redist_dim *d = &layout->dims[dim];
  if (d->split == REDIST_SPLIT_INDICES)
    return d->offsets[block + 1] - d->offsets[block];
  if (d->split == REDIST_SPLIT_CYCLIC) {
    rd_cyclic_block cyclic = rd_cyclic_block_of(layout, dim, block);
    return cyclic.whole.count * d->cycle + cyclic.tail;
  }
  rd_interval tile = rd_tile_interval(layout, dim, block);
  return tile.end - tile.begin;
}

int64_t redist_block_origin(const redist_layout *layout, int dim, int64_t block) {
  if (redist_dim_is_contiguous(&layout->dims[dim]))
    return rd_tile_interval(layout, dim, block).begin;
  return redist_block_extent(layout, dim, block) ? redist_block_global(layout, dim, block, 0)
                                                 : layout->dims[dim].extent;
}

/* The cursor is the next cell of the tile, here and in the two functions below. */
static bool rd_next_contiguous_run(const redist_layout *layout, int dim, int64_t block,
                                   redist_cover cover, int64_t *cursor, redist_run *run) {
  const redist_dim *d = &layout->dims[dim];
  if (d->extent == 0 || (cover == REDIST_OWNED && d->window.stride))
    return false;
  rd_interval tile = rd_tile_interval(layout, dim, block);
  rd_interval wanted = cover == REDIST_OWNED ? rd_split_interval(layout, dim, block) : tile;
  if (d->edge != REDIST_EDGE_PERIODIC)
    wanted = (rd_interval){rd_max(wanted.begin, 0), rd_min(wanted.end, d->extent)};
  int64_t next = rd_max(wanted.begin, tile.begin + *cursor);
  if (next >= wanted.end)
    return false;
  int64_t first = rd_modulo(next, d->extent), length = rd_min(wanted.end - next, d->extent - first);
  *run = (redist_run){first, length, length, 1, next - tile.begin};
  *cursor = run->local + length;
  return true;
}

static bool rd_next_cyclic_run(const redist_layout *layout, int dim, int64_t block, int64_t *cursor,
                               redist_run *run) {
  rd_cyclic_block cyclic = rd_cyclic_block_of(layout, dim, block);
  int64_t in_whole = cyclic.whole.count * cyclic.whole.length;
  if (*cursor >= in_whole + cyclic.tail)
    return false;
  if (*cursor < in_whole)
    *run = cyclic.whole;
  else
    *run =
        (redist_run){layout->dims[dim].extent - cyclic.tail, cyclic.tail, cyclic.tail, 1, in_whole};
  *cursor = run->local + run->count * run->length;
  return true;
}

static bool rd_next_listed_run(const redist_dim *d, int64_t block, int64_t *cursor,
                               redist_run *run) {
  int64_t left = d->offsets[block + 1] - d->offsets[block] - *cursor, length = 1, count = 1;
  if (left <= 0)
    return false;
  const int64_t *next = d->indices + d->offsets[block] + *cursor;
  while (length < left && next[length] == next[0] + length)
    length++;
  int64_t stride = length < left ? next[length] - next[0] : length;
  /* The indices ascend, so a stretch whose two ends are in place is whole. */
  while ((count + 1) * length <= left && next[count * length] == next[0] + count * stride &&
         next[(count + 1) * length - 1] == next[count * length] + length - 1)
    count++;
  *run = (redist_run){next[0], length, count > 1 ? stride : length, count, *cursor};
  *cursor += count * length;
  return true;
}

bool redist_block_next_run(const redist_layout *layout, int dim, int64_t block, redist_cover cover,
                           int64_t *cursor, redist_run *run) {
  if (layout->dims[dim].split == REDIST_SPLIT_CYCLIC)
    return rd_next_cyclic_run(layout, dim, block, cursor, run);
  if (layout->dims[dim].split == REDIST_SPLIT_INDICES)
    return rd_next_listed_run(&layout->dims[dim], block, cursor, run);
  return rd_next_contiguous_run(layout, dim, block, cover, cursor, run);
}

int64_t redist_block_global(const redist_layout *layout, int dim, int64_t block, int64_t local) {
  const redist_dim *d = &layout->dims[dim];
  if (local < 0 || local >= redist_block_extent(layout, dim, block) || d->extent == 0)
    return -1;
  if (d->split == REDIST_SPLIT_INDICES)
    return d->indices[d->offsets[block] + local];
  if (d->split == REDIST_SPLIT_CYCLIC) {
    redist_run whole = rd_cyclic_block_of(layout, dim, block).whole;
    return whole.first + local / d->cycle * whole.stride + local % d->cycle;
  }
  int64_t global = rd_tile_interval(layout, dim, block).begin + local;
  if (d->edge == REDIST_EDGE_PERIODIC)
    return rd_modulo(global, d->extent);
  return global >= 0 && global < d->extent ? global : -1;
}

static int64_t rd_find_listed(const redist_dim *d, int64_t block, int64_t global) {
  int64_t low = d->offsets[block], high = d->offsets[block + 1];
  while (low < high) {
    int64_t middle = low + (high - low) / 2;
    if (d->indices[middle] == global)
      return middle - d->offsets[block];
    if (d->indices[middle] < global)
      low = middle + 1;
    else
      high = middle;
  }
  return -1;
}

int64_t redist_block_local(const redist_layout *layout, int dim, int64_t block, int64_t global) {
  const redist_dim *d = &layout->dims[dim];
  if (global < 0 || global >= d->extent || d->window.stride)
    return -1;
  if (d->split == REDIST_SPLIT_INDICES)
    return rd_find_listed(d, block, global);
  if (d->split == REDIST_SPLIT_CYCLIC) {
    int64_t blocks = redist_block_count(layout, dim), stretch = global / d->cycle;
    if ((stretch + d->first_block) % blocks != block)
      return -1;
    return stretch / blocks * d->cycle + global % d->cycle;
  }
  rd_interval owned = rd_split_interval(layout, dim, block);
  if (global < owned.begin || global >= owned.end)
    return -1;
  return global - rd_tile_interval(layout, dim, block).begin;
}

int64_t redist_tile_extents(const redist_layout *layout, int rank, int64_t *extents) {
  int64_t position = redist_mesh_position(layout->mesh, rank), elements = 1;
  bool empty = position < 0, fits = true;
  for (int dim = 0; dim < layout->dim_count; dim++) {
    int64_t extent =
        position < 0 ? 0 : redist_block_extent(layout, dim, redist_block_at(layout, dim, position));
    if (extents)
      extents[dim] = extent;
    empty = empty || extent == 0;
    fits = fits && rd_multiply(elements, extent, &elements);
  }
  if (empty)
    return 0;
  return fits ? elements : -1;
}
