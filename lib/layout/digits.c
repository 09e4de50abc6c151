/* The one definition, for the planner and for generated programs. */
#include "layout/digits.h"

#include <string.h>

RD_PASTED int64_t rd_digit_top(rd_digit digit) {
  return (int64_t)digit.stride * digit.size;
}

RD_PASTED void rd_digits_push(rd_digits *digits, rd_digit digit) {
  if (digit.size > 1)
    digits->items[digits->count++] = digit;
}

RD_PASTED void rd_digits_push_part(rd_digits *digits, const redist_mesh *mesh, redist_part part) {
  rd_digits_push(digits, (rd_digit){(int32_t)redist_part_stride(mesh, part),
                                    (int32_t)redist_part_size(mesh, part)});
}

RD_PASTED rd_digits rd_digits_of_mesh(const redist_mesh *mesh) {
  rd_digits digits = {0};
  for (int axis = 0; axis < mesh->axis_count; axis++)
    rd_digits_push_part(&digits, mesh, (redist_part){.axis = axis});
  return digits;
}

RD_PASTED rd_digits rd_digits_of_dim(const redist_layout *layout, int dim) {
  rd_digits digits = {0};
  for (int i = 0; i < layout->dims[dim].part_count; i++)
    rd_digits_push_part(&digits, layout->mesh, layout->dims[dim].parts[i]);
  return digits;
}

RD_PASTED rd_digits rd_digits_of_partials(const redist_layout *layout, int first, int count) {
  rd_digits digits = {0};
  for (int i = first; i < first + count; i++)
    rd_digits_push_part(&digits, layout->mesh, layout->partials[i].part);
  return digits;
}

RD_PASTED rd_digits rd_digits_used(const redist_layout *layout) {
  rd_digits used = rd_digits_of_partials(layout, 0, layout->partial_count);
  for (int d = 0; d < layout->dim_count; d++)
    for (int i = 0; i < layout->dims[d].part_count; i++)
      rd_digits_push_part(&used, layout->mesh, layout->dims[d].parts[i]);
  return used;
}

RD_PASTED rd_digits rd_digits_unused(const redist_layout *layout) {
  rd_digits all = rd_digits_of_mesh(layout->mesh), used = rd_digits_used(layout), unused = {0};
  rd_digits_cut_along(&all, &used);
  for (int i = 0; i < all.count; i++) {
    bool taken = false;
    for (int k = 0; k < used.count; k++)
      taken |= rd_digit_contains(used.items[k], all.items[i]);
    if (!taken)
      rd_digits_push(&unused, all.items[i]);
  }
  return unused;
}

RD_PASTED bool rd_digits_equal(const rd_digits *a, const rd_digits *b) {
  bool same = a->count == b->count;
  for (int i = 0; same && i < a->count; i++)
    same = a->items[i].stride == b->items[i].stride && a->items[i].size == b->items[i].size;
  return same;
}

RD_PASTED int64_t rd_digits_product(const rd_digits *digits) {
  int64_t product = 1;
  for (int i = 0; i < digits->count; i++)
    product *= digits->items[i].size;
  return product;
}

RD_PASTED int64_t rd_digits_value(const rd_digits *digits, int64_t position) {
  int32_t value = 0;
  for (int i = 0; i < digits->count; i++) {
    rd_digit digit = digits->items[i];
    value = value * digit.size + (int32_t)position / digit.stride % digit.size;
  }
  return value;
}

RD_PASTED int64_t rd_digits_offset(const rd_digits *digits, int64_t value) {
  int64_t offset = 0;
  for (int i = digits->count - 1; i >= 0; i--) {
    offset += value % digits->items[i].size * digits->items[i].stride;
    value /= digits->items[i].size;
  }
  return offset;
}

RD_PASTED rd_digits rd_digits_joined(rd_digits digits) {
  rd_digits joined = {0};
  for (int i = 0; i < digits.count; i++) {
    rd_digit digit = digits.items[i];
    if (joined.count > 0 && joined.items[joined.count - 1].stride == rd_digit_top(digit))
      digit.size *= joined.items[--joined.count].size;
    rd_digits_push(&joined, digit);
  }
  return joined;
}

RD_PASTED bool rd_digit_contains(rd_digit outer, rd_digit inner) {
  return inner.stride >= outer.stride && rd_digit_top(inner) <= rd_digit_top(outer) &&
         inner.stride % outer.stride == 0 && rd_digit_top(outer) % rd_digit_top(inner) == 0;
}

RD_PASTED bool rd_digits_cut(rd_digits *digits, int64_t stride) {
  for (int i = 0; i < digits->count; i++) {
    rd_digit digit = digits->items[i];
    if (stride <= digit.stride || stride >= rd_digit_top(digit))
      continue;
    if (stride % digit.stride != 0 || rd_digit_top(digit) % stride != 0)
      return false;
    memmove(&digits->items[i + 1], &digits->items[i], (size_t)(digits->count - i) * sizeof digit);
    digits->count++;
    digits->items[i] = (rd_digit){(int32_t)stride, (int32_t)(rd_digit_top(digit) / stride)};
    digits->items[i + 1] = (rd_digit){digit.stride, (int32_t)(stride / digit.stride)};
    break;
  }
  return true;
}

RD_PASTED bool rd_digits_cut_along(rd_digits *digits, const rd_digits *others) {
  for (int i = 0; i < others->count; i++)
    if (!rd_digits_cut(digits, others->items[i].stride) ||
        !rd_digits_cut(digits, rd_digit_top(others->items[i])))
      return false;
  return true;
}
