/* redist.index_update: loops over the updates, which write the cells that this rank has. */
#include "layout/compare.h"
#include "lower/build/scf.h"
#include "lower/build/tensors.h"
#include "lower/function/types.h"
#include "lower/ops/indices.h"
#include "lower/ops/ops.h"

enum { INTO, UPDATES, INDICES };

typedef struct {
  rd_lowering *lowering;
  MlirOperation op;
  const redist_layout *result, *updates;
  rd_loop_nest nest;
  int next_indices;
} scatter;

static MlirValue build_looked_up(scatter *self) {
  rd_builder *body = &self->nest.body;
  rd_integers dims = rd_integers_of(body->ir, rd_attribute(self->op, "index_dimensions"));
  rd_values at = {0};
  for (int i = 0; i < dims.count; i++)
    RD_PUSH(body->ir->arena, &at, self->nest.indices.items[dims.items[i]]);
  MlirValue index = rd_build_extract_cell(body, rd_operand(self->op, self->next_indices++), at);
  if (mlirTypeIsAIndex(mlirValueGetType(index)))
    return index;
  return rd_build_value(body, "arith.index_cast", self->lowering->target->index, RD_VALUES(index));
}

/* The result's cell along one dimension, or -1. It follows that of the updates, or is looked up. */
static MlirValue build_cell(scatter *self, int dim, int along) {
  rd_builder *body = &self->nest.body;
  const redist_dim *own = &self->result->dims[dim];
  if (along >= 0 && rd_dims_equivalent(self->updates, along, self->result, dim) && !own->halo_low &&
      !own->halo_high)
    return self->nest.indices.items[along];
  MlirValue global = along < 0 ? build_looked_up(self)
                               : rd_build_global(self->lowering, body, self->updates, along,
                                                 self->nest.indices.items[along]);
  return rd_build_local(self->lowering, body, self->result, dim, global);
}

/* A null condition is true. */
static MlirValue build_both(rd_builder *builder, MlirValue a, MlirValue b) {
  return mlirValueIsNull(a)   ? b
         : mlirValueIsNull(b) ? a
                              : rd_build_binary(builder, "arith.andi", a, b);
}

static rd_values build_update(scatter *self) {
  rd_builder *body = &self->nest.body;
  rd_ir *ir = body->ir;
  rd_integers dims = rd_integers_of(ir, rd_attribute(self->op, "dimensions"));
  rd_values cell = {0};
  MlirValue here = {NULL}, tile = self->nest.carried.items[0];
  for (int d = 0; d < dims.count; d++) {
    RD_PUSH(ir->arena, &cell, build_cell(self, d, (int)dims.items[d]));
    here = build_both(body, here,
                      rd_build_compare(body, "sge", cell.items[d], rd_build_index(body, 0)));
  }
  rd_scf write = rd_scf_if(body, here, RD_VALUES(tile));
  MlirValue value =
      rd_build_extract_cell(&write.body, rd_operand(self->op, UPDATES), self->nest.indices);
  const char *combiner = rd_string_of(ir, rd_attribute(self->op, "combiner"));
  if (combiner)
    value =
        rd_build_call_for(self->lowering->target, &write.body, combiner, mlirValueGetType(value),
                          RD_VALUES(rd_build_extract_cell(&write.body, tile, cell), value));
  return rd_scf_end(&write, RD_VALUES(rd_build_insert_cell(&write.body, value, tile, cell)));
}

void rd_lower_index_update(rd_lowering *lowering, MlirOperation op) {
  rd_builder at = rd_before(lowering->ir, op);
  scatter self = {lowering, op, rd_layout_of_tile(lowering, rd_result(op, 0)),
                  rd_layout_of_tile(lowering, rd_operand(op, UPDATES)), .next_indices = INDICES};
  MlirValue into = rd_build_as_tile(&at, rd_operand(op, INTO), mlirValueGetType(rd_result(op, 0)));
  MlirValue held = rd_build_is_held(lowering, &at, self.result);
  rd_scf holders = rd_scf_if(
      &at, build_both(&at, held, rd_build_is_held(lowering, &at, self.updates)), RD_VALUES(into));
  rd_values extents = {0};
  for (int d = 0; d < self.updates->dim_count; d++)
    RD_PUSH(lowering->ir->arena, &extents,
            rd_build_local_extent(lowering, &holders.body, self.updates, d));
  rd_values first = RD_VALUES(into);
  self.nest = rd_scf_nest(&holders.body, extents, first);
  rd_replace(op, rd_scf_end(&holders, rd_scf_end_nest(&self.nest, build_update(&self))));
}
