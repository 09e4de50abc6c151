/* chlo.ragged_dot: a dot in which one dimension of the left operand is cut into groups. If that
 * dimension is free, each group has a right operand of its own; if it is summed, a result of its
 * own. Cells past the last group count for nothing. */
#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/reductions/contraction.h"
#include "import/stablehlo/walk/ops.h"

typedef struct {
  rd_hlo_value left, right;
  rd_hlo_dot_dims dims;
  /* The left operand's dimensions that say which group a cell is in; the ragged one is last. */
  rd_integers deciding;
  rd_hlo_value groups; /* Along those. It holds `group_count` for a cell that is in none. */
  int64_t group_count;
} ragged;

/* Counts, along a new last dimension of this extent, what `formula` gives for each cell `a` along
 * the value's last dimension. `b` and `c` are the places in the new dimension and the old one. */
static rd_hlo_value count_pairs(rd_hlo *hlo, rd_hlo_value value, rd_integers outer, int64_t extent,
                                const char *formula) {
  rd_ir *ir = hlo->ir;
  int rank = outer.count + 1;
  rd_hlo_nest nest = rd_hlo_start_nest(hlo, rank + 1, RD_INTEGERS(rank));
  rd_hlo_read(&nest, value,
              rd_list_join(ir, rd_list_range(ir, 0, value.shape.count - 1), RD_INTEGERS(rank)));
  rd_hlo_write(&nest,
               rd_hlo_uniform(rd_hlo_i64(hlo, 0), rd_list_join(ir, outer, RD_INTEGERS(extent))),
               rd_list_range(ir, 0, rank));
  const rd_hlo_scalar *cells = rd_hlo_enter(&nest);
  rd_hlo_scalar terms[3] = {rd_hlo_convert(hlo, cells[0], cells[1].type)};
  terms[1] = rd_hlo_iteration(hlo, rank - 1);
  terms[2] = rd_hlo_iteration(hlo, rank);
  rd_hlo_scalar sum =
      RD_HLO_EVALUATE(hlo, "a + b", cells[1], rd_hlo_evaluate(hlo, formula, terms, 3));
  return *rd_hlo_leave(&nest, &sum);
}

/* `peers` are the dimensions of the ragged one's kind. */
static bool find_groups(rd_hlo *hlo, ragged *r, rd_hlo_value sizes, rd_integers peers,
                        int64_t dim) {
  rd_ir *ir = hlo->ir;
  r->deciding = rd_list_join(ir, r->dims.batch[0],
                             (rd_integers){peers.items, rd_list_find(peers, dim) + 1, 0});
  rd_integers outer = rd_list_pick(ir, r->left.shape, r->deciding);
  int64_t extent = outer.items[--outer.count];
  rd_integers lists = {sizes.shape.items, sizes.shape.count - 1, 0};
  if (!rd_hlo_require(
          hlo,
          rd_hlo_is_integer(sizes.element) && (lists.count == 0 || rd_list_equal(lists, outer)),
          "needs one list of group sizes, or one for each line along its ragged dimension"))
    return false;
  r->group_count = sizes.shape.items[lists.count];
  rd_hlo_value ends = count_pairs(hlo, sizes, lists, r->group_count, "c <= b ? a : 0");
  r->groups = count_pairs(hlo, ends, outer, extent, "a <= b ? 1 : 0");
  return true;
}

/* A copy of the value for each group, with zeros outside that group. */
static rd_hlo_value masked(rd_hlo *hlo, const ragged *r, rd_hlo_value value, rd_integers deciding) {
  rd_ir *ir = hlo->ir;
  int rank = value.shape.count;
  rd_hlo_nest nest = rd_hlo_parallel_nest(
      hlo, rd_list_join(ir, value.shape, RD_INTEGERS(r->group_count)), value.element);
  rd_hlo_read(&nest, value, rd_list_range(ir, 0, rank));
  rd_hlo_read(&nest, r->groups, deciding);
  const rd_hlo_scalar *cells = rd_hlo_enter(&nest);
  rd_hlo_scalar cell =
      RD_HLO_EVALUATE(hlo, "b == c ? a : 0", cells[0], cells[1], rd_hlo_iteration(hlo, rank));
  return *rd_hlo_leave(&nest, &cell);
}

/* Both sides are masked, since zero times infinity is not zero. */
static rd_hlo_value sum_by_groups(rd_hlo *hlo, const ragged *r, MlirType element) {
  rd_ir *ir = hlo->ir;
  rd_integers partners = rd_list_join(ir, r->dims.batch[1], r->dims.summed[1]);
  partners.count = r->deciding.count;
  rd_hlo_value left = masked(hlo, r, r->left, r->deciding),
               right = masked(hlo, r, r->right, partners);
  rd_hlo_dot_dims dims = r->dims;
  dims.batch[0] = rd_list_join(ir, RD_INTEGERS(r->left.shape.count), dims.batch[0]);
  dims.batch[1] = rd_list_join(ir, RD_INTEGERS(r->right.shape.count), dims.batch[1]);
  return rd_hlo_dot(hlo, left, right, dims, element);
}

/* Each row looks up its group's matrix, so the work does not grow with the number of groups. */
static rd_hlo_value multiply_by_groups(rd_hlo *hlo, const ragged *r, int group_dim,
                                       rd_hlo_value result) {
  rd_ir *ir = hlo->ir;
  int rank = result.shape.count, summed = r->dims.summed[0].count;
  rd_integers left = rd_list_join(ir, r->dims.batch[0], r->dims.summed[0]);
  rd_integers right = rd_list_join(ir, rd_list_join(ir, r->dims.batch[1], r->dims.summed[1]),
                                   RD_INTEGERS(group_dim));
  rd_integers left_free = rd_list_others(ir, r->left.shape.count, left);
  rd_integers right_free = rd_list_others(ir, r->right.shape.count, right);
  rd_integers outer = rd_list_join(ir, r->dims.batch[0], left_free);
  if (!rd_hlo_require(
          hlo,
          rd_list_equal(result.shape, rd_list_join(ir, rd_list_pick(ir, r->left.shape, outer),
                                                   rd_list_pick(ir, r->right.shape, right_free))) &&
              r->right.shape.items[group_dim] == r->group_count,
          "has a result or groups that do not match its operands"))
    return result;
  /* The dimension that each loop runs along; -1 where it has none. */
  rd_integers none = rd_list_filled(ir, right_free.count, -1);
  left = rd_list_join(ir, rd_list_join(ir, outer, none), r->dims.summed[0]);
  right = rd_list_join(ir, r->dims.batch[1], rd_list_filled(ir, left_free.count, -1));
  right = rd_list_join(ir, rd_list_join(ir, right, right_free), r->dims.summed[1]);

  rd_hlo_nest nest = rd_hlo_start_nest(hlo, rank + summed, rd_list_range(ir, rank, summed));
  rd_integers loops = rd_list_places(ir, r->left.shape.count, left);
  rd_hlo_read(&nest, r->left, loops);
  rd_hlo_read(&nest, r->groups, rd_list_pick(ir, loops, r->deciding));
  rd_hlo_scalar zero = rd_hlo_number(hlo, rd_hlo_working_type(result.element), 0);
  rd_hlo_write(&nest, rd_hlo_uniform(zero, result.shape), rd_list_range(ir, 0, rank));
  const rd_hlo_scalar *cells = rd_hlo_enter(&nest);
  rd_values subscripts = {0};
  for (int d = 0; d < r->right.shape.count; d++)
    RD_PUSH(ir->arena, &subscripts,
            d == group_dim ? rd_hlo_index(hlo, rd_hlo_clamp(hlo, cells[1], r->group_count - 1))
                           : rd_build_loop_index(&hlo->at, rd_list_find(right, d)));
  rd_hlo_scalar terms[5] = {rd_hlo_convert(hlo, cells[0], zero.type), [2] = cells[2], cells[1]};
  terms[1] = rd_hlo_convert(hlo, rd_hlo_cell_at(hlo, r->right, subscripts), zero.type);
  terms[4] = rd_hlo_i64(hlo, r->group_count);
  rd_hlo_scalar sum = rd_hlo_evaluate(hlo, "c + (d < e ? a * b : 0)", terms, (int)RD_COUNT(terms));
  return rd_hlo_convert_all(hlo, *rd_hlo_leave(&nest, &sum), result.element);
}

static bool check_dims(rd_hlo *hlo, const ragged *r, rd_integers ragged_dims,
                       rd_integers group_dims) {
  rd_ir *ir = hlo->ir;
  rd_integers left = rd_list_join(ir, r->dims.batch[0], r->dims.summed[0]);
  rd_integers right = rd_list_join(ir, r->dims.batch[1], r->dims.summed[1]);
  return rd_hlo_require(
      hlo,
      rd_list_is_dims(left, r->left.shape.count) &&
          r->dims.batch[0].count == r->dims.batch[1].count &&
          rd_list_is_dims(rd_list_join(ir, right, group_dims), r->right.shape.count) &&
          rd_list_equal(rd_list_pick(ir, r->left.shape, left),
                        rd_list_pick(ir, r->right.shape, right)) &&
          ragged_dims.count == 1 && rd_list_is_dims(ragged_dims, r->left.shape.count) &&
          group_dims.count == (rd_list_find(left, ragged_dims.items[0]) < 0),
      "has dimension numbers that do not fit its operands");
}

void rd_hlo_lower_ragged_dot(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  static const char *const names[] = {"lhs_batching_dimensions",
                                      "rhs_batching_dimensions",
                                      "lhs_contracting_dimensions",
                                      "rhs_contracting_dimensions",
                                      "lhs_ragged_dimensions",
                                      "rhs_group_dimensions",
                                      NULL};
  enum { RAGGED = 4, GROUP };
  rd_ir *ir = hlo->ir;
  const rd_integers *fields = rd_hlo_fields(hlo, "ragged_dot_dimension_numbers", names);
  rd_hlo_values factors = {operands.items, 2, 0};
  rd_hlo_widen_factors(hlo, factors);
  ragged r = {operands.items[0], operands.items[1],
              .dims = {{fields[0], fields[1]}, {fields[2], fields[3]}}};
  rd_hlo_require(hlo, operands.items[2].shape.count > 0, "needs a list of group sizes");
  if (hlo->failed || !check_dims(hlo, &r, fields[RAGGED], fields[GROUP]) ||
      rd_hlo_sums_nothing(hlo, factors, results))
    return;
  int64_t dim = fields[RAGGED].items[0];
  rd_integers free = rd_list_others(ir, r.left.shape.count, rd_list_join(ir, fields[0], fields[2]));
  if (rd_list_find(r.dims.batch[0], dim) >= 0)
    *results = rd_hlo_dot(hlo, r.left, r.right, r.dims, results->element);
  else if (fields[GROUP].count == 0 &&
           find_groups(hlo, &r, operands.items[2], r.dims.summed[0], dim))
    *results = sum_by_groups(hlo, &r, results->element);
  else if (fields[GROUP].count == 1 && find_groups(hlo, &r, operands.items[2], free, dim))
    *results = multiply_by_groups(hlo, &r, (int)fields[GROUP].items[0], *results);
}
