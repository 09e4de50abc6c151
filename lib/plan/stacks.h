/* Each dimension's parts as a stack of atoms: digits of the mesh that no part of either layout
 * divides. Two tiles nest on every rank exactly when one stack is a prefix of the other. */
#ifndef RD_PLAN_STACKS_H
#define RD_PLAN_STACKS_H

#include "plan/factors.h"

/* Indices into a list of atoms, major to minor. */
typedef struct {
  uint8_t depth;
  uint8_t items[RD_MAX_DIGITS];
} rd_stack;

/* Whether the meshes have the same rank at each position, whatever their axes. */
bool rd_same_order(const redist_mesh *a, const redist_mesh *b);
/* False if the layouts number their devices differently, or cut an axis in ways that clash. */
bool rd_common_atoms(const redist_layout *a, const redist_layout *b, rd_digits *atoms);
/* Whether the layout uses only a part of an axis that has several different primes. Slicing may
 * then complete the axis, to be cut elsewhere later, which searches over prime atoms miss. */
bool rd_divides_mixed_axis(const redist_layout *layout);

rd_stack rd_stack_of_digits(const rd_digits *atoms, const rd_digits *digits);
rd_stack rd_stack_of_dim(const rd_digits *atoms, const redist_layout *layout, int dim);
rd_digits rd_stack_digits(const rd_stack *stack, const rd_digits *atoms);
/* A bit for each of the first `depth` atoms. */
uint32_t rd_stack_mask(const rd_stack *stack, int depth);
/* The depth to which they agree. */
int rd_stack_common(const rd_stack *a, const rd_stack *b);

#endif
