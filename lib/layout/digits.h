/* Mesh parts as digits of a device's position. Generated programs embed this too. */
#ifndef RD_LAYOUT_DIGITS_H
#define RD_LAYOUT_DIGITS_H

#include "redist/layout.h"
#include "support/checked.h"

/* Digits have size 2 or more and do not overlap. An axis `?` adds one, however large it is. */
enum { RD_MAX_DIGITS = 21 };
_Static_assert(REDIST_MAX_DEVICES < 1 << RD_MAX_DIGITS, "every mesh must fit");

/* position / stride % size */
typedef struct {
  int32_t stride, size;
} rd_digit;

/* Major to minor, they spell a number. */
typedef struct {
  int count;
  rd_digit items[RD_MAX_DIGITS];
} rd_digits;

/* The stride of the next more major digit. */
RD_PASTED int64_t rd_digit_top(rd_digit digit);
RD_PASTED bool rd_digit_contains(rd_digit outer, rd_digit inner);

/* These leave out a digit of size 1, and need a mesh of known size. */
RD_PASTED void rd_digits_push(rd_digits *digits, rd_digit digit);
RD_PASTED void rd_digits_push_part(rd_digits *digits, const redist_mesh *mesh, redist_part part);
RD_PASTED rd_digits rd_digits_of_mesh(const redist_mesh *mesh);
RD_PASTED rd_digits rd_digits_of_dim(const redist_layout *layout, int dim);
RD_PASTED rd_digits rd_digits_of_partials(const redist_layout *layout, int first, int count);
/* What splits a dimension or holds a pending reduction; and the rest, in which replicas differ. */
RD_PASTED rd_digits rd_digits_used(const redist_layout *layout);
RD_PASTED rd_digits rd_digits_unused(const redist_layout *layout);

RD_PASTED bool rd_digits_equal(const rd_digits *a, const rd_digits *b);
/* How many values they have. */
RD_PASTED int64_t rd_digits_product(const rd_digits *digits);
/* Their value at a position, and what a value adds to a position. */
RD_PASTED int64_t rd_digits_value(const rd_digits *digits, int64_t position);
RD_PASTED int64_t rd_digits_offset(const rd_digits *digits, int64_t value);

/* With neighbours joined, even across axes, digits that spell the same number are equal. */
RD_PASTED rd_digits rd_digits_joined(rd_digits digits);
/* Divides the digit that straddles this stride. False if it does not divide there. */
RD_PASTED bool rd_digits_cut(rd_digits *digits, int64_t stride);
/* Cuts at both ends of each of `others`. */
RD_PASTED bool rd_digits_cut_along(rd_digits *digits, const rd_digits *others);

#endif
