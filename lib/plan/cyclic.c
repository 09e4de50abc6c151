/* Counts the indices of one strided run that lie in another, as a sum of floors. The sums may wrap
 * around, since only their differences are used, and those fit. */
#include "plan/cyclic.h"

#include "support/checked.h"

/* Of q = (a * i + b) / c, for i from 0 to n. */
typedef struct {
  uint64_t plain;      /* q */
  uint64_t weighted;   /* i * q */
  uint64_t triangular; /* q * (q + 1) / 2 */
} floor_sums;

static uint64_t triangle(uint64_t n) {
  return n % 2 == 0 ? n / 2 * (n + 1) : (n + 1) / 2 * n;
}

/* (n - 1) * n * (n + 1) / 6 */
static uint64_t tetrahedron(uint64_t n) {
  uint64_t factors[] = {n + 1, n, n - 1};
  factors[(n + 1) % 3] /= 3;
  factors[(n + 1) % 2] /= 2;
  return factors[0] * factors[1] * factors[2];
}

/* Euclid's algorithm: take out the whole multiples of c, then count the same points by rows. */
static floor_sums sum_floors(uint64_t a, uint64_t b, uint64_t c, uint64_t n) {
  uint64_t slope = a / c, base = b / c, rows = (a % c * n + b % c) / c;
  floor_sums rest = {0};
  if (rows > 0) {
    floor_sums turned = sum_floors(c, c - b % c - 1, a % c, rows - 1);
    rest = (floor_sums){n * rows - turned.plain, rows * triangle(n) - turned.triangular,
                        n * triangle(rows) - turned.weighted - turned.plain};
  }
  uint64_t steps = triangle(n), squares = 2 * tetrahedron(n) + steps;
  return (floor_sums){
      rest.plain + slope * steps + base * (n + 1),
      rest.weighted + slope * squares + base * steps,
      rest.triangular + triangle(slope) * squares - slope * tetrahedron(n) +
          triangle(base) * (n + 1) + slope * base * steps + slope * rest.weighted +
          base * rest.plain,
  };
}

/* The sum of t / period for all t below z, summed over `count` values of z, `step` apart. */
static uint64_t sum_staircases(int64_t z, int64_t step, int64_t count, int64_t period) {
  floor_sums sums = sum_floors((uint64_t)step, (uint64_t)z, (uint64_t)period, (uint64_t)count - 1);
  return (uint64_t)step * sums.weighted + (uint64_t)z * sums.plain -
         (uint64_t)period * sums.triangular;
}

/* The sum of cells_below, for indices that all lie between the run's two ends. */
static uint64_t sum_cells_below(const redist_run *run, int64_t index, int64_t step, int64_t count) {
  int64_t z = index - run->first + run->stride;
  return sum_staircases(z, step, count, run->stride) -
         sum_staircases(z - run->length, step, count, run->stride);
}

int64_t rd_run_end(const redist_run *run) {
  return run->first + (run->count - 1) * run->stride + run->length;
}

int64_t rd_run_cells_below(const redist_run *run, int64_t index) {
  int64_t distance = rd_min(index, rd_run_end(run)) - run->first;
  if (distance <= 0 || run->count == 1)
    return rd_max(distance, 0);
  return distance / run->stride * run->length + rd_min(distance % run->stride, run->length);
}

static int64_t stretch_overlap(const redist_run *a, int64_t i, const redist_run *b) {
  int64_t start = a->first + i * a->stride;
  return i < 0 || i >= a->count
             ? 0
             : rd_run_cells_below(b, start + a->length) - rd_run_cells_below(b, start);
}

int64_t rd_runs_overlap(const redist_run *a, const redist_run *b) {
  if (a->count > b->count)
    return rd_runs_overlap(b, a);
  if (a->count == 1 || a->first + a->length > rd_run_end(b))
    return stretch_overlap(a, 0, b);
  /* Stretches `first` up to `end` lie between the two ends of b; their neighbours may cross one. */
  int64_t first = rd_min(rd_ceil_divide(rd_max(b->first - a->first, 0), a->stride), a->count);
  int64_t end = rd_min((rd_run_end(b) - a->length - a->first) / a->stride + 1, a->count);
  int64_t cells = stretch_overlap(a, first - 1, b) + stretch_overlap(a, rd_max(end, first), b);
  if (end <= first)
    return cells;
  int64_t start = a->first + first * a->stride;
  return cells + (int64_t)(sum_cells_below(b, start + a->length, a->stride, end - first) -
                           sum_cells_below(b, start, a->stride, end - first));
}
