/* The ways in which the planner may divide the digits of a mesh. */
#ifndef RD_PLAN_FACTORS_H
#define RD_PLAN_FACTORS_H

#include "layout/digits.h"
#include "support/arena.h"

/* Cuts at both ends of every part that the layout uses. */
bool rd_digits_cut_for(rd_digits *digits, const redist_layout *layout);
/* Cuts each digit into digits of prime size, the smallest most major. */
void rd_digits_cut_to_primes(rd_digits *digits);
/* From that start, goes through every other order of the primes in each of the `whole` digits: an
 * axis of 6 is 2 x 3 or 3 x 2. False after the last. */
bool rd_digits_next_factoring(rd_digits *primes, const rd_digits *whole);

/* The digit must lie in one axis. */
redist_part rd_digit_part(const redist_mesh *mesh, rd_digit digit);
/* A dimension with the default split rule, and neighbouring parts of an axis merged. */
redist_dim rd_digits_dim(redist_arena *arena, const redist_mesh *mesh, const rd_digits *digits,
                         int64_t extent);

/* Steps to the next order of the items. After the last, sorts them again and gives false. */
bool rd_next_order(int32_t *items, int count);

/* For n >= 2. */
int32_t rd_least_prime(int64_t n);

/* The most that a number of devices has. */
enum { RD_MAX_DIVISORS = 240 };
/* Lists the divisors of a number of devices in ascending order, and returns how many. */
int rd_list_divisors(int32_t n, int32_t *divisors);

#endif
