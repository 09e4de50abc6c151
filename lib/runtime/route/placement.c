/* Sorts the parts of a mesh's axes by what a step uses them for. */
#include "runtime/route/placement.h"

#include <string.h>

RT_API int64_t rt_number_at(const rt_number *number, int64_t position) {
  int64_t value = 0;
  for (int i = 0; i < number->digit_count; i++) {
    rt_digit digit = number->digits[i];
    value = value * digit.size + (int32_t)position / digit.stride % digit.size;
  }
  return value;
}

RT_API int64_t rt_number_offset(const rt_number *number, int64_t value) {
  int64_t offset = 0;
  for (int i = number->digit_count - 1; i >= 0; i--) {
    offset += value % number->digits[i].size * number->digits[i].stride;
    value /= number->digits[i].size;
  }
  return offset;
}

static rt_digit rt_digit_of(const redist_mesh *mesh, redist_part part) {
  return (rt_digit){(int32_t)redist_part_stride(mesh, part), (int32_t)redist_part_size(mesh, part)};
}

static void rt_number_append(rt_number *number, rt_digit digit) {
  if (digit.size == 1)
    return;
  number->range *= digit.size;
  int last = number->digit_count - 1;
  if (last >= 0 && number->digits[last].stride == digit.stride * digit.size)
    number->digits[last] = (rt_digit){digit.stride, number->digits[last].size * digit.size};
  else
    number->digits[number->digit_count++] = digit;
}

/* Raises `best` to the number's most major digit below a stride. */
static void rt_find_digit_below(const rt_number *number, int32_t stride, rt_digit *best) {
  for (int i = 0; i < number->digit_count; i++)
    if (number->digits[i].stride < stride && number->digits[i].stride > best->stride)
      *best = number->digits[i];
}

/* Replicas differ in the gaps between the digits that mean something. */
static void rt_place_replicas(rt_placement *placement) {
  for (int32_t top = (int32_t)redist_mesh_size(placement->layout->mesh); top > 1;) {
    rt_digit used = {0, 0};
    rt_find_digit_below(&placement->kept, top, &used);
    rt_find_digit_below(&placement->term, top, &used);
    for (int d = 0; d < placement->layout->dim_count; d++)
      rt_find_digit_below(&placement->blocks[d], top, &used);
    int32_t bottom = used.size > 0 ? used.stride * used.size : 1;
    rt_number_append(&placement->replica, (rt_digit){bottom, top / bottom});
    top = used.stride;
  }
}

static int rt_place_blocks(rt_pool *pool, const redist_layout *layout, rt_placement *placement) {
  const redist_mesh *mesh = layout->mesh;
  *placement = (rt_placement){.layout = layout, .span = redist_mesh_span(mesh)};
  placement->kept.range = placement->term.range = placement->replica.range = 1;
  placement->blocks = RT_NEW(pool, rt_number, layout->dim_count);
  placement->positions = mesh->devices ? RT_NEW(pool, int, placement->span) : NULL;
  if (!placement->blocks || (mesh->devices && !placement->positions))
    return RT_ERROR_NO_MEMORY;
  for (int d = 0; d < layout->dim_count; d++) {
    placement->blocks[d].range = 1;
    for (int i = 0; i < layout->dims[d].part_count; i++)
      rt_number_append(&placement->blocks[d], rt_digit_of(mesh, layout->dims[d].parts[i]));
  }
  if (mesh->devices) {
    memset(placement->positions, -1, (size_t)placement->span * sizeof(int));
    for (int position = (int)redist_mesh_size(mesh) - 1; position >= 0; position--)
      placement->positions[mesh->devices[position]] = position;
  }
  return RT_OK;
}

/* The step resolves as many leading reductions as leave what the destination keeps pending. */
static int rt_place_partials(rt_placement *from, rt_placement *to) {
  const redist_layout *source = from->layout, *destination = to->layout;
  for (int i = 0; i < destination->partial_count; i++)
    rt_number_append(&to->kept, rt_digit_of(destination->mesh, destination->partials[i].part));
  int64_t pending = 1;
  for (int i = 0; i < source->partial_count; i++)
    pending *= redist_part_size(source->mesh, source->partials[i].part);
  for (int i = 0; i < source->partial_count; i++) {
    rt_digit digit = rt_digit_of(source->mesh, source->partials[i].part);
    if (digit.size == 1 || pending / from->term.range <= to->kept.range) {
      rt_number_append(&from->kept, digit);
      continue;
    }
    if (from->term.range > 1 && from->reduction != source->partials[i].reduction)
      return RT_ERROR_ARGUMENT;
    from->reduction = source->partials[i].reduction;
    rt_number_append(&from->term, digit);
  }
  return from->kept.range == to->kept.range ? RT_OK : RT_ERROR_ARGUMENT;
}

RT_API int rt_place(rt_pool *pool, const redist_layout *from, const redist_layout *to,
                    rt_placement sides[2]) {
  if (from->dim_count != to->dim_count)
    return RT_ERROR_ARGUMENT;
  for (int d = 0; d < from->dim_count; d++)
    if (from->dims[d].extent != to->dims[d].extent || from->dims[d].window.stride != 0)
      return RT_ERROR_ARGUMENT;
  RT_TRY(rt_place_blocks(pool, from, &sides[0]));
  RT_TRY(rt_place_blocks(pool, to, &sides[1]));
  RT_TRY(rt_place_partials(&sides[0], &sides[1]));
  rt_place_replicas(&sides[0]);
  rt_place_replicas(&sides[1]);
  return RT_OK;
}

RT_API int64_t rt_position_of(const rt_placement *placement, int rank) {
  if (rank >= placement->span)
    return -1;
  return placement->positions ? placement->positions[rank] : rank;
}

RT_API int rt_term_holder(const rt_placement *placement, int64_t position, int64_t term) {
  position -= rt_number_offset(&placement->term, rt_number_at(&placement->term, position));
  return redist_mesh_rank(placement->layout->mesh,
                          position + rt_number_offset(&placement->term, term));
}

RT_API int64_t rt_turn(int64_t taker, int64_t replicas) {
  int64_t digit_sum = 0;
  for (; taker > 0 && replicas > 1; taker /= replicas)
    digit_sum += taker % replicas;
  return digit_sum % replicas;
}

static bool rt_same_number(const rt_number *a, const rt_number *b) {
  return a->digit_count == b->digit_count &&
         memcmp(a->digits, b->digits, (size_t)a->digit_count * sizeof(rt_digit)) == 0;
}

static bool rt_same_blocks(const redist_layout *from, const redist_layout *to, int dim) {
  const redist_dim *a = &from->dims[dim], *b = &to->dims[dim];
  if (a->halo_low || a->halo_high || b->halo_low || b->halo_high || b->window.stride)
    return false;
  for (int64_t block = redist_block_count(from, dim) - 1; block >= 0; block--) {
    int64_t cursors[2] = {0, 0};
    for (bool more = true; more;) {
      redist_run runs[2];
      more = redist_block_next_run(from, dim, block, REDIST_OWNED, &cursors[0], &runs[0]);
      if (more != redist_block_next_run(to, dim, block, REDIST_OWNED, &cursors[1], &runs[1]) ||
          (more && memcmp(&runs[0], &runs[1], sizeof runs[0]) != 0))
        return false;
    }
  }
  return true;
}

static bool rt_same_positions(const rt_placement sides[2]) {
  for (int rank = 0; rank < sides[0].span && sides[0].layout->mesh != sides[1].layout->mesh; rank++)
    if (rt_position_of(&sides[0], rank) != rt_position_of(&sides[1], rank))
      return false;
  return sides[0].span == sides[1].span;
}

static bool rt_has_digit(const rt_number *number, rt_digit part) {
  for (int i = 0; i < number->digit_count; i++) {
    rt_digit whole = number->digits[i];
    if (part.stride % whole.stride == 0 &&
        whole.stride * whole.size % (part.stride * part.size) == 0)
      return true;
  }
  return false;
}

RT_API bool rt_keeps_replicas(const rt_placement sides[2]) {
  for (int i = 0; i < sides[0].replica.digit_count; i++)
    if (!rt_has_digit(&sides[1].replica, sides[0].replica.digits[i]))
      return false;
  return rt_same_positions(sides);
}

RT_API bool rt_same_tiles(const rt_placement sides[2]) {
  const redist_layout *from = sides[0].layout, *to = sides[1].layout;
  if (!rt_same_positions(sides) || !rt_same_number(&sides[0].kept, &sides[1].kept))
    return false;
  for (int d = 0; d < from->dim_count; d++)
    if (!rt_same_number(&sides[0].blocks[d], &sides[1].blocks[d]) || !rt_same_blocks(from, to, d))
      return false;
  return true;
}
