/* Cumulative sums and their kin. JAX writes them as a window as long as the dimension, which takes
 * quadratic time and the whole dimension on every rank. Here it is cut into short blocks:
 *
 *   [1 2 3 | 4 5 6 | 7 8 9]   totals [6 15 24]   totals before each block [0 6 21]
 *
 * and each block goes on from the total before it. The totals are treated the same way, so the work
 * is linear, and only one total for each rank travels. A dimension that was flattened is
 * taken apart again, since its factors may be what is split: the rows' totals go on from row to
 * row. */
#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/reductions/reduce.h"
#include "ir/generic.h"
#include "ir/shapes.h"
#include "support/checked.h"

enum { BEST_BLOCK = 8, LONGEST_BLOCK = 64, DEEPEST_RESHAPE = 8, MOST_FACTORS = 8 };

typedef struct {
  rd_hlo *hlo;
  const rd_hlo_reduction *reduction;
  rd_hlo_scalar neutral; /* Or any value that counts the same however often it is used. */
  bool backwards;
} cumulation;

/* out[i] = start, combined with value[k] for each k up to i: all pairs, for a short dimension. */
static rd_hlo_value by_pairs(const cumulation *c, rd_hlo_value value, int dim, rd_hlo_value start,
                             bool inclusive) {
  static const char *const masks[2][2] = {{"a < b ? c : d", "a <= b ? c : d"},
                                          {"a > b ? c : d", "a >= b ? c : d"}};
  rd_hlo *hlo = c->hlo;
  int rank = value.shape.count;
  rd_integers loops = rd_list_range(hlo->ir, 0, rank);
  rd_hlo_nest nest = rd_hlo_start_nest(hlo, rank + 1, RD_INTEGERS(rank));
  rd_hlo_read(&nest, value, rd_list_splice(hlo->ir, loops, dim, RD_INTEGERS(rank)));
  rd_hlo_write(&nest, start, loops);
  const rd_hlo_scalar *cells = rd_hlo_enter(&nest);
  rd_hlo_scalar cell = rd_hlo_convert(hlo, cells[0], c->neutral.type);
  rd_hlo_scalar source = rd_hlo_iteration(hlo, rank);
  cell = RD_HLO_EVALUATE(hlo, masks[c->backwards][inclusive], source, rd_hlo_iteration(hlo, dim),
                         cell, c->neutral);
  return *rd_hlo_leave(&nest, rd_hlo_combine(hlo, &c->reduction->combiner, &cells[1], &cell));
}

static rd_hlo_value totals_along(const cumulation *c, rd_hlo_value value, int dim) {
  rd_ir *ir = c->hlo->ir;
  int rank = value.shape.count;
  rd_integers kept = rd_list_others(ir, rank, RD_INTEGERS(dim));
  rd_hlo_nest nest = rd_hlo_start_nest(c->hlo, rank, RD_INTEGERS(dim));
  rd_hlo_read(&nest, value, rd_list_range(ir, 0, rank));
  rd_hlo_write(&nest, rd_hlo_uniform(c->neutral, rd_list_pick(ir, value.shape, kept)), kept);
  const rd_hlo_scalar *cells = rd_hlo_enter(&nest);
  return *rd_hlo_leave(&nest, rd_hlo_combine(c->hlo, &c->reduction->combiner, &cells[1], cells));
}

/* A block length that no even split of the dimension cuts through; 0 if there is none. */
static int64_t aligned_block(int64_t extent, int64_t devices) {
  int64_t share = extent / rd_gcd(extent, devices);
  for (int64_t block = BEST_BLOCK; block > 1; block--)
    if (share % block == 0)
      return block;
  for (int64_t block = BEST_BLOCK; block <= LONGEST_BLOCK; block++)
    if (share % block == 0)
      return block;
  return 0;
}

static rd_hlo_value cumulate(const cumulation *c, rd_hlo_value value, int first, int dim,
                             bool inclusive);

/* For each line along `dim`, the total of the lines before it in the dimensions from `first` on. */
static rd_hlo_value totals_before(const cumulation *c, rd_hlo_value value, int first, int dim) {
  if (dim == first)
    return rd_hlo_uniform(c->neutral, value.shape);
  rd_hlo_value before = cumulate(c, totals_along(c, value, dim), first, dim - 1, false);
  return rd_hlo_broadcast(c->hlo, before, value.shape,
                          rd_list_others(c->hlo->ir, value.shape.count, RD_INTEGERS(dim)));
}

/* In row-major order over the dimensions from `first` to `dim`. */
static rd_hlo_value cumulate(const cumulation *c, rd_hlo_value value, int first, int dim,
                             bool inclusive) {
  rd_hlo *hlo = c->hlo;
  int64_t extent = value.shape.items[dim], block = aligned_block(extent, hlo->device_count);
  if (hlo->failed || block == extent || (block == 0 && extent <= LONGEST_BLOCK))
    return by_pairs(c, value, dim, totals_before(c, value, first, dim), inclusive);
  if (block == 0) {
    block = BEST_BLOCK;
    rd_hlo_padding padding = rd_hlo_no_padding(hlo->ir, value.shape.count);
    padding.high.items[dim] = rd_modulo(-extent, block);
    value = rd_hlo_pad(hlo, rd_hlo_convert_all(hlo, value, c->neutral.type), c->neutral, padding);
  }
  rd_hlo_value blocks = rd_hlo_split_dim(hlo, value, dim, value.shape.items[dim] / block);
  rd_hlo_value start = totals_before(c, blocks, first, dim + 1);
  rd_hlo_value whole = rd_hlo_merge_dims(hlo, by_pairs(c, blocks, dim + 1, start, inclusive), dim);
  return rd_hlo_slice_dim(hlo, whole, dim, 0, extent);
}

/* The extents that a reshape merged into the dimension, before any elementwise work; or none. */
static rd_integers merged_extents(rd_ir *ir, MlirValue value, int dim, int depth) {
  MlirOperation op = rd_producer(value);
  rd_factoring factoring;
  if (rd_op_is(op, "redist.reshape") &&
      rd_factor_shape(ir, rd_shape(ir, mlirValueGetType(value)),
                      rd_shape(ir, mlirValueGetType(rd_operand(op, 0))), &factoring))
    return factoring.factors[dim];
  if (!rd_op_is(op, "linalg.generic") || depth == DEEPEST_RESHAPE)
    return (rd_integers){0};
  rd_generic generic = rd_generic_read(ir, op);
  int loop = generic.accesses[generic.input_count + mlirOpResultGetResultNumber(value)]
                 .subscripts[dim]
                 .loop;
  for (int i = 0; i < generic.input_count && loop >= 0; i++)
    for (int d = 0; d < generic.accesses[i].dim_count; d++) {
      if (generic.accesses[i].subscripts[d].loop != loop)
        continue;
      rd_integers extents = merged_extents(ir, generic.accesses[i].value, d, depth + 1);
      if (extents.count > 1)
        return extents;
    }
  return (rd_integers){0};
}

static rd_hlo_value cumulate_factors(const cumulation *c, rd_hlo_value value, int dim) {
  rd_ir *ir = c->hlo->ir;
  rd_integers extents = value.uniform || rd_list_product(value.shape) == 0
                            ? (rd_integers){0}
                            : merged_extents(ir, value.value, dim, 0);
  if (extents.count < 2 || extents.count > MOST_FACTORS)
    return cumulate(c, value, dim, dim, true);
  rd_hlo_value unflattened =
      rd_hlo_reshape(c->hlo, value, rd_list_splice(ir, value.shape, dim, extents));
  return rd_hlo_reshape(c->hlo, cumulate(c, unflattened, dim, dim + extents.count - 1, true),
                        value.shape);
}

/* Whether combining the initial value with itself folds to that value, as for a neutral one. */
static bool is_idempotent(rd_hlo *hlo, const rd_hlo_combiner *combiner, rd_hlo_value initial) {
  MlirOperation constant = rd_producer(initial.value);
  if (!initial.uniform ||
      !(rd_op_is(constant, "arith.constant") || rd_op_is(constant, "complex.constant")))
    return false;
  rd_hlo_helper test = rd_hlo_begin_helper(hlo, "test", (rd_types){0}, rd_hlo_integer_type(hlo, 1));
  constant = mlirOperationClone(constant);
  rd_insert(&hlo->at, constant);
  rd_hlo_scalar once = rd_hlo_convert(hlo, (rd_hlo_scalar){rd_result(constant, 0), initial.element},
                                      combiner->accumulators[0]);
  return rd_hlo_folds_to_true(
      &test, RD_HLO_EVALUATE(hlo, "a == b", *rd_hlo_combine(hlo, combiner, &once, &once), once));
}

typedef struct {
  cumulation sums;
  int dim;
  int64_t extent;
} repetition;

/* A window has the initial value once, and once more for each cell of padding. Its powers come by
 * repeated squaring. */
static rd_hlo_scalar add_initial_values(rd_hlo *hlo, const rd_hlo_scalar *cells, int count,
                                        const void *data) {
  (void)count;
  const repetition *r = data;
  const rd_hlo_combiner *combiner = &r->sums.reduction->combiner;
  rd_hlo_scalar times = RD_HLO_EVALUATE(hlo, r->sums.backwards ? "a + 1" : "b - a",
                                        rd_hlo_iteration(hlo, r->dim), rd_hlo_i64(hlo, r->extent));
  rd_hlo_scalar total = cells[0], power = cells[1];
  for (int64_t bit = 1; bit <= r->extent; bit *= 2) {
    total = RD_HLO_EVALUATE(hlo, "(a & b) != 0 ? c : d", times, rd_hlo_i64(hlo, bit),
                            *rd_hlo_combine(hlo, combiner, &total, &power), total);
    power = *rd_hlo_combine(hlo, combiner, &power, &power);
  }
  return total;
}

static bool applies(const rd_hlo_combiner *combiner, const char *op) {
  return combiner->rule == rd_hlo_find_rule(op);
}

bool rd_hlo_cumulate(rd_hlo *hlo, const rd_hlo_reduction *reduction, rd_hlo_value initial, int dim,
                     bool backwards, rd_hlo_value *totals) {
  const rd_hlo_combiner *combiner = &reduction->combiner;
  rd_hlo_value input = reduction->inputs.items[0];
  cumulation c = {hlo, reduction, rd_hlo_scalar_of(hlo, reduction->initial[0]), backwards};
  if (applies(combiner, "maximum") || applies(combiner, "minimum") || applies(combiner, "and") ||
      applies(combiner, "or") || is_idempotent(hlo, combiner, initial)) {
    *totals = cumulate_factors(&c, input, dim);
    return true;
  }
  if (!applies(combiner, "add") && !applies(combiner, "multiply") && !applies(combiner, "xor"))
    return false;
  c.neutral = rd_hlo_number(hlo, c.neutral.type, applies(combiner, "multiply"));
  *totals = rd_hlo_map(hlo, RD_HLO_VALUES(cumulate_factors(&c, input, dim), reduction->initial[0]),
                       input.shape, c.neutral.type, add_initial_values,
                       &(repetition){c, dim, input.shape.items[dim]});
  return true;
}
