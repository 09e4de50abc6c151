/* A bitonic network that sorts places, and looks up the inputs to compare them. Each stage pairs
 * cell i with cell i ^ mask and leaves the lesser in front, so a length need not be a power of two:
 *
 *   size   2 | 4  4 | 8  8  8 | ...
 *   mask   1 | 3  1 | 7  2  1 | ...
 */
#include "import/stablehlo/sorting/wide_sort.h"

#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/base/nest.h"
#include "import/stablehlo/walk/combiner.h"
#include "import/stablehlo/walk/control.h"

/* The cell at this place of the current line. */
static rd_hlo_scalar cell_of_line(rd_hlo *hlo, rd_hlo_value value, int dim, rd_hlo_scalar place) {
  rd_values subscripts = {0};
  for (int d = 0; d < value.shape.count; d++)
    RD_PUSH(hlo->ir->arena, &subscripts,
            d == dim ? rd_hlo_index(hlo, place) : rd_build_loop_index(&hlo->at, d));
  return rd_hlo_cell_at(hlo, value, subscripts);
}

rd_hlo_value rd_hlo_reorder(rd_hlo *hlo, rd_hlo_value value, rd_hlo_value order, int dim) {
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, value.shape, value.element);
  rd_hlo_read(&nest, order, rd_list_range(hlo->ir, 0, value.shape.count));
  rd_hlo_scalar cell = cell_of_line(hlo, value, dim, *rd_hlo_enter(&nest));
  return *rd_hlo_leave(&nest, &cell);
}

typedef struct {
  rd_hlo_values inputs;
  int dim;
  MlirBlock comparator;
} network;

static rd_hlo_scalar precedes(rd_hlo *hlo, const network *n, rd_hlo_scalar a, rd_hlo_scalar b) {
  int count = 2 * n->inputs.count;
  rd_hlo_scalar *cells = RD_NEW(hlo->ir->arena, rd_hlo_scalar, count);
  for (int i = 0; i < count; i++)
    cells[i] = cell_of_line(hlo, n->inputs.items[i / 2], n->dim, i % 2 ? b : a);
  rd_hlo_scalar before = *rd_hlo_call_scalar(hlo, n->comparator, cells, count, 1);
  rd_hlo_require(hlo, rd_hlo_kind_of(before.type) == RD_HLO_BOOLEAN,
                 "needs a body that returns i1");
  return before;
}

static rd_hlo_value exchange(rd_hlo *hlo, const network *n, rd_hlo_value order, rd_hlo_scalar mask,
                             rd_hlo_scalar length) {
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, order.shape, order.element);
  rd_hlo_enter(&nest);
  rd_hlo_scalar own = rd_hlo_iteration(hlo, n->dim);
  rd_hlo_scalar partner = RD_HLO_EVALUATE(hlo, "p = xor(a, b); p < c ? p : a", own, mask, length);
  rd_hlo_scalar pair[] = {cell_of_line(hlo, order, n->dim, own),
                          cell_of_line(hlo, order, n->dim, partner)};
  rd_hlo_scalar earlier = rd_hlo_evaluate(hlo, "minimum(a, b)", pair, 2);
  rd_hlo_scalar later = rd_hlo_evaluate(hlo, "maximum(a, b)", pair, 2);
  rd_hlo_scalar kept = RD_HLO_EVALUATE(hlo, "(a < b) == c ? d : e", own, partner,
                                       precedes(hlo, n, later, earlier), later, earlier);
  return *rd_hlo_leave(&nest, &kept);
}

enum { ORDER, SIZE, MASK };

static rd_hlo_scalar run_stage(rd_hlo *hlo, rd_hlo_value *values, const void *data) {
  const network *n = data;
  rd_hlo_scalar length = rd_hlo_i64(hlo, values[ORDER].shape.items[n->dim]);
  rd_hlo_scalar size = rd_hlo_scalar_of(hlo, values[SIZE]);
  rd_hlo_scalar mask = rd_hlo_scalar_of(hlo, values[MASK]);
  values[ORDER] = exchange(hlo, n, values[ORDER], mask, length);
  values[SIZE].value = RD_HLO_EVALUATE(hlo, "b == 1 ? 2 * a : a", size, mask).value;
  values[MASK].value =
      RD_HLO_EVALUATE(hlo, "b == 1 ? 2 * a - 1 : b == a - 1 ? a >> 2 : b >> 1", size, mask).value;
  return RD_HLO_EVALUATE(hlo, "b > 1 | a < c", size, mask, length);
}

rd_hlo_value rd_hlo_sort_by_network(rd_hlo *hlo, rd_hlo_values inputs, rd_hlo_value order, int dim,
                                    MlirBlock comparator) {
  rd_hlo_value size = rd_hlo_uniform(rd_hlo_i64(hlo, 2), (rd_integers){0});
  rd_hlo_value mask = rd_hlo_uniform(rd_hlo_i64(hlo, 1), (rd_integers){0});
  return rd_hlo_repeat(hlo, RD_HLO_VALUES(order, size, mask), run_stage,
                       &(network){inputs, dim, comparator})[ORDER];
}
