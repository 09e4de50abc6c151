/* How the shapes on the two sides of a reshape meet. */
#include "ir/shapes.h"

rd_integers rd_boundaries_of(rd_ir *ir, rd_integers shape) {
  rd_integers products = {0};
  for (int d = 0; d < shape.count; d++)
    RD_PUSH(ir->arena, &products, shape.items[d] * (d ? products.items[d - 1] : 1));
  return products;
}

bool rd_factor_shape(rd_ir *ir, rd_integers shape, rd_integers other, rd_factoring *factoring) {
  rd_integers ends = rd_boundaries_of(ir, shape), cuts = rd_boundaries_of(ir, other);
  *factoring = (rd_factoring){shape.count, RD_NEW(ir->arena, rd_integers, shape.count)};
  int64_t covered = 1;
  for (int d = 0, c = 0; d < shape.count; d++) {
    for (; c < cuts.count && cuts.items[c] < ends.items[d]; c++) {
      if (cuts.items[c] % covered || ends.items[d] % cuts.items[c])
        return false;
      if (cuts.items[c] > covered)
        RD_PUSH(ir->arena, &factoring->factors[d], cuts.items[c] / covered);
      covered = cuts.items[c];
    }
    RD_PUSH(ir->arena, &factoring->factors[d], ends.items[d] / covered);
    covered = ends.items[d];
  }
  return true;
}

rd_integers rd_factored_shape(rd_ir *ir, rd_factoring factoring) {
  rd_integers shape = {0};
  for (int d = 0; d < factoring.dim_count; d++)
    for (int f = 0; f < factoring.factors[d].count; f++)
      RD_PUSH(ir->arena, &shape, factoring.factors[d].items[f]);
  return shape;
}

bool rd_is_listed(rd_integers dims, int64_t dim) {
  for (int i = 0; i < dims.count; i++)
    if (dims.items[i] == dim)
      return true;
  return false;
}
