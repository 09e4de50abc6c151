#include "random_sides.h"

#include <stddef.h>

int64_t below(dice *dice, int64_t bound) {
  dice->state = dice->state * 6364136223846793005U + 1442695040888963407U;
  return (int64_t)((dice->state >> 24) % (uint64_t)bound);
}

static void append(part *own, int d, int64_t index) {
  own->indices[d][own->counts[d]++] = index;
}

static void set_range(part *own, int d, int64_t first, int64_t count, int64_t step) {
  for (own->counts[d] = 0; own->counts[d] < count; first += step)
    append(own, d, first);
}

/* Makes all parts by cutting one in two, again and again. `cut` moves some indices to the half. */
static void bisect(dice *dice, drawn_side *side, void cut(struct dice *, part *, part *, int)) {
  int first = (int)below(dice, world_size);
  for (int d = 0; d < side->dim_count; d++)
    set_range(&side->parts[first], d, 0, side->shape[d], 1);
  for (int made = 1; made < world_size; made++) {
    part *whole = &side->parts[(first + below(dice, made)) % world_size];
    part *half = &side->parts[(first + made) % world_size];
    *half = *whole;
    cut(dice, whole, half, (int)below(dice, side->dim_count));
  }
}

static void cut_box(dice *dice, part *whole, part *half, int d) {
  int64_t kept = below(dice, whole->counts[d] + 1);
  set_range(half, d, whole->indices[d][0] + kept, whole->counts[d] - kept, 1);
  whole->counts[d] = kept;
}

/* Deals the indices in blocks, or at random and in any order. */
static void cut_scattered(dice *dice, part *whole, part *half, int d) {
  int64_t count = whole->counts[d], block = below(dice, 4), *indices = whole->indices[d];
  for (int64_t i = 1; i < count && block == 0; i++) {
    int64_t other = below(dice, i + 1), index = indices[i];
    indices[i] = indices[other];
    indices[other] = index;
  }
  whole->counts[d] = half->counts[d] = 0;
  for (int64_t i = 0; i < count; i++)
    append((block ? i / block % 2 : below(dice, 2)) ? half : whole, d, indices[i]);
}

void draw_boxes(dice *dice, drawn_side *side) {
  bisect(dice, side, cut_box);
}

void draw_scattered(dice *dice, drawn_side *side) {
  bisect(dice, side, cut_scattered);
}

void draw_anything(dice *dice, drawn_side *side) {
  for (part *own = side->parts; own < side->parts + world_size; own++)
    for (int d = 0; d < side->dim_count; d++) {
      static const int64_t steps[] = {1, 1, 1, 2, 3, -1, -2};
      int64_t extent = side->shape[d], first = below(dice, extent), step = steps[below(dice, 7)];
      set_range(own, d, first, below(dice, extent + 2), step);
      if (below(dice, 3) == 0)
        for (int64_t i = 0; i < own->counts[d]; i++)
          own->indices[d][i] = below(dice, extent);
    }
}

void widen(drawn_side *side, const int64_t *widths) {
  for (int rank = 0; rank < world_size; rank++)
    for (int d = 0; d < side->dim_count && part_cells(side, rank) > 0; d++) {
      part *own = &side->parts[rank];
      set_range(own, d, own->indices[d][0] - widths[d], own->counts[d] + 2 * widths[d], 1);
    }
}

int64_t part_cells(const drawn_side *side, int rank) {
  int64_t cells = 1;
  for (int d = 0; d < side->dim_count; d++)
    cells *= side->parts[rank].counts[d];
  return cells;
}

static int64_t wrapped(const drawn_side *side, int rank, int d, int64_t cell) {
  int64_t extent = side->shape[d];
  return (side->parts[rank].indices[d][cell] % extent + extent) % extent;
}

int64_t multiplicity(const drawn_side *side, int rank, int64_t number) {
  int64_t product = 1;
  for (int d = side->dim_count - 1; d >= 0; number /= side->shape[d--]) {
    int64_t count = 0;
    for (int64_t i = 0; i < side->parts[rank].counts[d]; i++)
      count += wrapped(side, rank, d, i) == number % side->shape[d];
    product *= count;
  }
  return product;
}

/* Stretches of adjacent indices, joined where they are alike and evenly spaced. */
static int64_t list_runs(const int64_t *list, int64_t count, redist_run *runs) {
  int64_t made = 0;
  for (int64_t i = 0, length; i < count; i += length) {
    for (length = 1; i + length < count && list[i + length] == list[i] + length;)
      length++;
    redist_run *last = made > 0 ? &runs[made - 1] : NULL;
    if (last && last->length == length && last->count == 1)
      last->stride = list[i] - last->first;
    if (last && last->length == length && list[i] == last->first + last->count * last->stride)
      last->count++;
    else
      runs[made++] = (redist_run){list[i], length, length, 1, 0};
  }
  return made;
}

void describe(dice *dice, const drawn_side *side, described_side *described) {
  const part *own = &side->parts[world_rank];
  int64_t base = below(dice, 2);
  for (int d = 0; d < side->dim_count; d++) {
    int64_t count = own->counts[d], *list = described->lists[d];
    bool is_range = true, periodic = false;
    for (int64_t i = 0; i < count; i++) {
      list[i] = base + own->indices[d][i];
      is_range &= i == 0 || (list[1] != list[0] && list[i] - list[i - 1] == list[1] - list[0]);
      periodic |= wrapped(side, world_rank, d, i) != own->indices[d][i];
    }
    redist_indices *given = &described->indices[d];
    *given = (redist_indices){.count = count, .periodic = periodic};
    if (is_range && below(dice, 2)) {
      given->first = list[0];
      given->step = count > 1 ? list[1] - list[0] : 0;
    } else if (below(dice, 2)) {
      given->list = list;
    } else {
      given->runs = described->runs[d];
      given->count = list_runs(list, count, described->runs[d]);
    }
  }
  bool says_nothing = part_cells(side, world_rank) == 0 && below(dice, 2);
  described->side = (redist_side){.dim_count = side->dim_count,
                                  .shape = side->shape,
                                  .indices = says_nothing ? NULL : described->indices,
                                  .base = base};
}

storage draw_storage(dice *dice, const drawn_side *side, int64_t element_size) {
  storage drawn = {.bytes = element_size};
  int64_t fastest = below(dice, side->dim_count), turn = below(dice, 2) ? 1 : side->dim_count - 1;
  bool is_dense = below(dice, 3) == 0;
  for (int i = 0; i < side->dim_count; i++) {
    int64_t d = (fastest + i * turn) % side->dim_count, count = side->parts[world_rank].counts[d];
    drawn.strides[d] = drawn.bytes * (!is_dense && below(dice, 5) == 0 ? 2 : 1);
    drawn.bytes = drawn.strides[d] * (count + (is_dense ? 0 : below(dice, 3)) + (count == 0));
    if (!is_dense && count > 0 && below(dice, 5) == 0) {
      drawn.first += (count - 1) * drawn.strides[d];
      drawn.strides[d] = -drawn.strides[d];
    }
  }
  return drawn;
}

int64_t locate(const drawn_side *side, const storage *storage, int64_t cell, int64_t *number) {
  int64_t offset = 0;
  *number = 0;
  for (int d = 0; d < side->dim_count; d++) {
    int64_t count = side->parts[world_rank].counts[d];
    offset += cell % count * storage->strides[d];
    *number = *number * side->shape[d] + wrapped(side, world_rank, d, cell % count);
    cell /= count;
  }
  return offset;
}
