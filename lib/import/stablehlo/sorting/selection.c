/* Each cell gets a distinct 64-bit key: its value's rank in the total order, then its place counted
 * backwards. The k greatest keys are found one after another, each as the maximum of those below
 * the last. Maxima vectorise, and across ranks they send one key for each row. */
#include "import/stablehlo/sorting/selection.h"

#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/base/nest.h"

enum { MOST_ROUNDS = 32, MOST_READS = 1 << 17, PLACE_BITS = 31 };

bool rd_hlo_has_few_top_values(rd_hlo_value value, int64_t k) {
  int64_t extent = value.shape.items[value.shape.count - 1];
  return k <= MOST_ROUNDS && k <= extent && k * extent <= MOST_READS &&
         (rd_hlo_is_integer(value.element) || rd_hlo_kind_of(value.element) == RD_HLO_FLOAT) &&
         rd_hlo_width(value.element) <= 32;
}

static rd_hlo_value keys_of(rd_hlo *hlo, rd_hlo_value value) {
  MlirType i64 = rd_hlo_integer_type(hlo, 64);
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, value.shape, i64);
  rd_hlo_read(&nest, value, rd_list_range(hlo->ir, 0, value.shape.count));
  rd_hlo_scalar rank = rd_hlo_evaluate(hlo, "total_order(a)", rd_hlo_enter(&nest), 1);
  rank = rd_hlo_convert(hlo, rank, i64);
  rd_hlo_scalar place = rd_hlo_iteration(hlo, value.shape.count - 1);
  rd_hlo_scalar key =
      RD_HLO_EVALUATE(hlo, "((a + 1) << c) - 1 - b", rank, place, rd_hlo_i64(hlo, PLACE_BITS));
  return *rd_hlo_leave(&nest, &key);
}

/* The greatest key of each row; with `bounds`, the greatest below the row's bound. */
static rd_hlo_value greatest(rd_hlo *hlo, rd_hlo_value keys, const rd_hlo_value *bounds) {
  rd_ir *ir = hlo->ir;
  int last = keys.shape.count - 1;
  rd_integers rows = rd_list_range(ir, 0, last);
  rd_hlo_scalar none = rd_hlo_i64(hlo, INT64_MIN);
  rd_hlo_nest nest = rd_hlo_start_nest(hlo, last + 1, RD_INTEGERS(last));
  rd_hlo_read(&nest, keys, rd_list_range(ir, 0, last + 1));
  if (bounds)
    rd_hlo_read(&nest, *bounds, rows);
  rd_hlo_write(&nest, rd_hlo_uniform(none, rd_list_pick(ir, keys.shape, rows)), rows);
  const rd_hlo_scalar *cells = rd_hlo_enter(&nest);
  rd_hlo_scalar best =
      bounds ? RD_HLO_EVALUATE(hlo, "maximum(c, a < b ? a : d)", cells[0], cells[1], cells[2], none)
             : rd_hlo_evaluate(hlo, "maximum(b, a)", cells, 2);
  return *rd_hlo_leave(&nest, &best);
}

static rd_hlo_scalar value_of_key(rd_hlo *hlo, const rd_hlo_scalar *cells, int count,
                                  const void *data) {
  (void)count;
  MlirType type = *(const MlirType *)data;
  rd_hlo_scalar rank =
      RD_HLO_EVALUATE(hlo, "shift_right_arithmetic(a, b)", *cells, rd_hlo_i64(hlo, PLACE_BITS));
  rank = rd_hlo_convert(hlo, rank, rd_hlo_integer_type(hlo, rd_hlo_width(type)));
  /* On the bits of a float, total_order is its own inverse. */
  return rd_hlo_bitcast(
      hlo, RD_HLO_EVALUATE(hlo, "total_order(a)", rd_hlo_bitcast(hlo, rank, type)), type);
}

static rd_hlo_scalar place_of_key(rd_hlo *hlo, const rd_hlo_scalar *cells, int count,
                                  const void *type) {
  (void)count;
  return rd_hlo_convert(hlo, RD_HLO_EVALUATE(hlo, "not(a) & b", *cells, rd_hlo_i64(hlo, INT32_MAX)),
                        *(const MlirType *)type);
}

void rd_hlo_select_top_values(rd_hlo *hlo, rd_hlo_value value, int64_t k, rd_hlo_value *results) {
  rd_ir *ir = hlo->ir;
  int last = value.shape.count - 1;
  rd_hlo_value keys = keys_of(hlo, value), found;
  rd_values columns = {0};
  for (int64_t i = 0; i < k; i++) {
    found = greatest(hlo, keys, i > 0 ? &found : NULL);
    RD_PUSH(ir->arena, &columns,
            rd_hlo_reshape(hlo, found, rd_list_join(ir, found.shape, RD_INTEGERS(1))).value);
  }
  rd_integers shape = rd_list_splice(ir, value.shape, last, RD_INTEGERS(k));
  rd_hlo_values top = RD_HLO_VALUES(rd_hlo_concatenate(hlo, columns, last, shape, keys.element));
  MlirType place = results[1].element;
  results[0] = rd_hlo_map(hlo, top, shape, value.element, value_of_key, &value.element);
  results[1] = rd_hlo_map(hlo, top, shape, place, place_of_key, &place);
}
