/* The common indices are counted as a sum of floors, and visited a period at a time. The sums may
 * wrap around, since only their differences are used, and those fit. */
#include "layout/runs.h"

#include "support/tables.h"

/* Of q = (a * i + b) / c, for i from 0 to n. */
typedef struct {
  uint64_t plain;      /* q */
  uint64_t weighted;   /* i * q */
  uint64_t triangular; /* q * (q + 1) / 2 */
} rd_floor_sums;

static uint64_t rd_triangle(uint64_t n) {
  return n % 2 == 0 ? n / 2 * (n + 1) : (n + 1) / 2 * n;
}

/* (n - 1) * n * (n + 1) / 6 */
static uint64_t rd_tetrahedron(uint64_t n) {
  uint64_t factors[] = {n + 1, n, n - 1};
  factors[(n + 1) % 3] /= 3;
  factors[(n + 1) % 2] /= 2;
  return factors[0] * factors[1] * factors[2];
}

/* Euclid's algorithm: take out the whole multiples of c, then count the same points by rows. */
static rd_floor_sums rd_sum_floors(uint64_t a, uint64_t b, uint64_t c, uint64_t n) {
  uint64_t slope = a / c, base = b / c, rows = (a % c * n + b % c) / c;
  rd_floor_sums rest = {0};
  if (rows > 0) {
    rd_floor_sums turned = rd_sum_floors(c, c - b % c - 1, a % c, rows - 1);
    rest = (rd_floor_sums){n * rows - turned.plain, rows * rd_triangle(n) - turned.triangular,
                           n * rd_triangle(rows) - turned.weighted - turned.plain};
  }
  uint64_t steps = rd_triangle(n), squares = 2 * rd_tetrahedron(n) + steps;
  return (rd_floor_sums){
      rest.plain + slope * steps + base * (n + 1),
      rest.weighted + slope * squares + base * steps,
      rest.triangular + rd_triangle(slope) * squares - slope * rd_tetrahedron(n) +
          rd_triangle(base) * (n + 1) + slope * base * steps + slope * rest.weighted +
          base * rest.plain,
  };
}

/* The sum of t / period for all t below z, summed over `count` values of z, `step` apart. */
static uint64_t rd_sum_staircases(int64_t z, int64_t step, int64_t count, int64_t period) {
  rd_floor_sums sums =
      rd_sum_floors((uint64_t)step, (uint64_t)z, (uint64_t)period, (uint64_t)count - 1);
  return (uint64_t)step * sums.weighted + (uint64_t)z * sums.plain -
         (uint64_t)period * sums.triangular;
}

/* The sum of cells_below, for indices that all lie between the run's two ends. */
static uint64_t rd_sum_cells_below(const redist_run *run, int64_t index, int64_t step,
                                   int64_t count) {
  int64_t z = index - run->first + run->stride;
  return rd_sum_staircases(z, step, count, run->stride) -
         rd_sum_staircases(z - run->length, step, count, run->stride);
}

RD_PASTED int64_t rd_run_end(const redist_run *run) {
  return run->first + (run->count - 1) * run->stride + run->length;
}

RD_PASTED int64_t rd_run_cells_below(const redist_run *run, int64_t index) {
  int64_t distance = rd_min(index, rd_run_end(run)) - run->first;
  if (distance <= 0 || run->count == 1)
    return rd_max(distance, 0);
  return distance / run->stride * run->length + rd_min(distance % run->stride, run->length);
}

static int64_t rd_stretch_overlap(const redist_run *a, int64_t i, const redist_run *b) {
  int64_t start = a->first + i * a->stride;
  return i < 0 || i >= a->count
             ? 0
             : rd_run_cells_below(b, start + a->length) - rd_run_cells_below(b, start);
}

RD_PASTED int64_t rd_runs_overlap(const redist_run *a, const redist_run *b) {
  if (a->count > b->count)
    return rd_runs_overlap(b, a);
  if (a->count == 1 || a->first + a->length > rd_run_end(b))
    return rd_stretch_overlap(a, 0, b);
  /* Stretches `first` up to `end` lie between the two ends of b; their neighbours may cross one. */
  int64_t first = rd_min(rd_ceil_divide(rd_max(b->first - a->first, 0), a->stride), a->count);
  int64_t end = rd_min((rd_run_end(b) - a->length - a->first) / a->stride + 1, a->count);
  int64_t cells =
      rd_stretch_overlap(a, first - 1, b) + rd_stretch_overlap(a, rd_max(end, first), b);
  if (end <= first)
    return cells;
  int64_t start = a->first + first * a->stride;
  return cells + (int64_t)(rd_sum_cells_below(b, start + a->length, a->stride, end - first) -
                           rd_sum_cells_below(b, start, a->stride, end - first));
}

typedef struct {
  rd_run_visit *visit;
  void *data;
} rd_visitor;

static void rd_visit(rd_visitor visitor, redist_run common) {
  if (common.length > 0)
    visitor.visit(visitor.data, common);
}

/* Visits what a run has of [low, high), and of the same interval in the next periods. */
static void rd_visit_interval(rd_visitor visitor, const redist_run *run, int64_t low, int64_t high,
                              int64_t periods, int64_t period) {
  int64_t start = run->first + (low - run->first) / run->stride * run->stride;
  while (start < high) {
    int64_t begin = rd_max(start, low), length = rd_min(start + run->length, high) - begin;
    if (periods == 1 && length == run->length) {
      int64_t whole = (high - start - length) / run->stride + 1;
      rd_visit(visitor, (redist_run){begin, length, run->stride, whole, 0});
      start += whole * run->stride;
    } else {
      rd_visit(visitor, (redist_run){begin, length, period, periods, 0});
      start += run->stride;
    }
  }
}

/* The same, for what both runs have. */
static void rd_visit_window(rd_visitor visitor, const redist_run *coarse, const redist_run *fine,
                            int64_t low, int64_t high, int64_t periods, int64_t period) {
  int64_t start = coarse->first + (low - coarse->first) / coarse->stride * coarse->stride;
  for (; start < high; start += coarse->stride) {
    int64_t begin = rd_max(start, low), end = rd_min(start + coarse->length, high);
    if (begin < end)
      rd_visit_interval(visitor, fine, begin, end, periods, period);
  }
}

/* Two strided runs meet in a pattern that repeats with the least common multiple of their strides.
 * A visit can follow either that period or the finer stride: take the longer visits. */
RD_PASTED void rd_runs_meet(const redist_run *a, const redist_run *b, rd_run_visit *visit,
                            void *data) {
  bool are_strided = a->count > 1 && b->count > 1;
  if (are_strided && rd_runs_overlap(a, b) == 0)
    return;
  rd_visitor visitor = {visit, data};
  const redist_run *coarse = a->stride > b->stride ? a : b, *fine = coarse == a ? b : a;
  int64_t low = rd_max(a->first, b->first), high = rd_min(rd_run_end(a), rd_run_end(b)), period;
  if (are_strided && rd_multiply(a->stride / rd_gcd(a->stride, b->stride), b->stride, &period)) {
    int64_t periods = (high - low) / period;
    int64_t batch = rd_max(RD_BATCH_INDICES / period, periods / RD_MOST_BATCHES);
    while (batch > rd_max(1, coarse->length / fine->stride) && periods > 1) {
      int64_t taken = rd_min(batch, periods);
      rd_visit_window(visitor, coarse, fine, low, low + period, taken, period);
      low += taken * period;
      periods -= taken;
    }
  }
  if (low < high)
    rd_visit_window(visitor, coarse, fine, low, high, 1, 0);
}
