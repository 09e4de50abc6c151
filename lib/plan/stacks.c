/* Each dimension's parts as a stack of atoms. */
#include "plan/stacks.h"

bool rd_same_order(const redist_mesh *a, const redist_mesh *b) {
  int64_t size = redist_mesh_size(a);
  if (size != redist_mesh_size(b))
    return false;
  if (a->devices != b->devices)
    for (int64_t position = 0; position < size; position++)
      if (redist_mesh_rank(a, position) != redist_mesh_rank(b, position))
        return false;
  return true;
}

bool rd_common_atoms(const redist_layout *a, const redist_layout *b, rd_digits *atoms) {
  *atoms = rd_digits_of_mesh(a->mesh);
  if (a->mesh != b->mesh) {
    rd_digits axes = rd_digits_of_mesh(b->mesh);
    if (!rd_same_order(a->mesh, b->mesh) || !rd_digits_cut_along(atoms, &axes))
      return false;
  }
  return rd_digits_cut_for(atoms, a) && rd_digits_cut_for(atoms, b);
}

bool rd_divides_mixed_axis(const redist_layout *layout) {
  rd_digits axes = rd_digits_of_mesh(layout->mesh);
  for (int i = 0; i < axes.count; i++) {
    rd_digits pieces = {1, {axes.items[i]}}, primes = pieces;
    rd_digits_cut_for(&pieces, layout);
    rd_digits_cut_to_primes(&primes);
    if (pieces.count > 1 && primes.items[0].size != primes.items[primes.count - 1].size)
      return true;
  }
  return false;
}

rd_stack rd_stack_of_digits(const rd_digits *atoms, const rd_digits *digits) {
  rd_stack stack = {0};
  for (int i = 0; i < digits->count; i++)
    for (int atom = 0; atom < atoms->count; atom++)
      if (rd_digit_contains(digits->items[i], atoms->items[atom]))
        stack.items[stack.depth++] = (uint8_t)atom;
  return stack;
}

rd_stack rd_stack_of_dim(const rd_digits *atoms, const redist_layout *layout, int dim) {
  rd_digits digits = rd_digits_of_dim(layout, dim);
  return rd_stack_of_digits(atoms, &digits);
}

rd_digits rd_stack_digits(const rd_stack *stack, const rd_digits *atoms) {
  rd_digits digits = {0};
  for (int i = 0; i < stack->depth; i++)
    rd_digits_push(&digits, atoms->items[stack->items[i]]);
  return digits;
}

uint32_t rd_stack_mask(const rd_stack *stack, int depth) {
  uint32_t mask = 0;
  for (int i = 0; i < depth; i++)
    mask |= 1U << stack->items[i];
  return mask;
}

int rd_stack_common(const rd_stack *a, const rd_stack *b) {
  int depth = 0;
  while (depth < a->depth && depth < b->depth && a->items[depth] == b->items[depth])
    depth++;
  return depth;
}
