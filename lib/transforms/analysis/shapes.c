/* How the shapes on the two sides of a reshape meet. */
#include "transforms/analysis/shapes.h"

rd_integers rd_boundaries_of(rd_ir *ir, rd_integers shape) {
  rd_integers products = {0};
  for (int d = 0; d < shape.count; d++)
    RD_PUSH(ir->arena, &products, shape.items[d] * (d ? products.items[d - 1] : 1));
  return products;
}
