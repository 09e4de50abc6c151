/* A linalg.generic stays one. A subscript that only shifts or strides one loop becomes a slice of
 * the operand, because upstream tiles, fuses and vectorises best where subscripts are bare loops:
 *
 *   generic ins(%x[i + 2])   ->   %s = tensor.extract_slice %x[2] [n] [1]
 *                                 generic ins(%s[i])
 */
#include "lower/build/scf.h"
#include "lower/build/tensors.h"
#include "lower/function/types.h"
#include "lower/ops/ops.h"
#include "lower/ops/points.h"

typedef struct {
  rd_lowering *lowering;
  MlirOperation op;
  rd_generic generic;
  rd_values extents; /* Of the loops. */
  rd_values outputs;
} job;

/* The loop that alone moves the subscript, and forwards; or -1. */
static int sliced_loop(const rd_subscript *subscript, int loop_count) {
  int found = -1;
  for (int loop = 0; subscript->linear && subscript->loop < 0 && loop < loop_count; loop++) {
    if (subscript->strides[loop] < 0 || (subscript->strides[loop] > 0 && found >= 0))
      return -1;
    found = subscript->strides[loop] > 0 ? loop : found;
  }
  return found;
}

/* Makes the access one of a slice, which has no dimensions if none is needed. */
static rd_slice slice_access(const job *self, rd_builder *builder, rd_access *access) {
  rd_ir *ir = builder->ir;
  int loop_count = self->generic.loop_count;
  rd_subscript *subscripts =
      RD_COPY(ir->arena, rd_subscript, access->subscripts, access->dim_count);
  rd_slice slice = {0};
  bool needed = false;
  for (int d = 0; d < access->dim_count; d++)
    needed |= sliced_loop(&subscripts[d], loop_count) >= 0;
  for (int d = 0; needed && d < access->dim_count; d++) {
    int loop = sliced_loop(&subscripts[d], loop_count);
    MlirValue offset = rd_build_index(builder, loop < 0 ? 0 : subscripts[d].offset);
    if (loop < 0) {
      const redist_layout *layout = rd_layout_of_tile(self->lowering, access->value);
      rd_slice_add(builder, &slice, offset,
                   rd_build_local_extent(self->lowering, builder, layout, d), 1);
      continue;
    }
    rd_slice_add(builder, &slice, offset, self->extents.items[loop], subscripts[d].strides[loop]);
    subscripts[d] = rd_subscript_of(ir, mlirAffineDimExprGet(ir->context, loop), loop_count);
  }
  if (needed)
    *access = (rd_access){rd_build_extract_slice(builder, access->value, slice, 0),
                          access->dim_count, subscripts};
  return slice;
}

static bool *find_reductions(rd_ir *ir, const rd_generic *generic) {
  bool *reduces = RD_NEW(ir->arena, bool, generic->loop_count);
  for (int k = 0; k < generic->output_count; k++) {
    const rd_access *output = &generic->accesses[generic->input_count + k];
    for (int loop = 0; loop < generic->loop_count; loop++) {
      bool own = false;
      for (int d = 0; d < output->dim_count; d++)
        own |= output->subscripts[d].loop == loop;
      reduces[loop] |= !own;
    }
  }
  return reduces;
}

static rd_values build_on_slices(const job *self, rd_builder *builder) {
  rd_ir *ir = builder->ir;
  rd_generic sliced = self->generic;
  int count = sliced.input_count + sliced.output_count;
  rd_access *accesses = RD_COPY(ir->arena, rd_access, sliced.accesses, count);
  rd_slice *slices = RD_NEW(ir->arena, rd_slice, count);
  for (int i = 0; i < count; i++)
    slices[i] = slice_access(self, builder, &accesses[i]);
  sliced.accesses = accesses;
  sliced.reduces = find_reductions(ir, &sliced);

  MlirOperation op = rd_build_generic(builder, &sliced);
  rd_builder body = rd_at_end(ir, rd_body(op, 0), builder->location);
  for (int i = 0; i < count; i++)
    mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(rd_body(self->op, 0), i),
                                  mlirBlockGetArgument(body.block, i));
  rd_build_yield(&body, rd_take_ops(&body, rd_body(self->op, 0)));
  rd_values results = rd_results(ir, op);
  for (int k = 0; k < results.count; k++)
    if (slices[sliced.input_count + k].sizes.count > 0)
      results.items[k] = rd_build_insert_slice(builder, results.items[k], self->outputs.items[k],
                                               slices[sliced.input_count + k]);
  return results;
}

static rd_values build_as_loops(const job *self, rd_builder *builder) {
  const rd_generic *generic = &self->generic;
  rd_loop_nest nest = rd_scf_nest(builder, self->extents, self->outputs);
  rd_values cells = rd_take_point(&nest.body, self->op, generic, nest.indices, nest.carried);
  for (int k = 0; k < cells.count; k++) {
    rd_values indices =
        rd_build_subscripts(&nest.body, &generic->accesses[generic->input_count + k], nest.indices);
    cells.items[k] =
        rd_build_insert_cell(&nest.body, cells.items[k], nest.carried.items[k], indices);
  }
  return rd_scf_end_nest(&nest, cells);
}

/* A row of bytes is a tensor, and so cannot be in the body of a generic. */
static bool has_rows_of_bytes(rd_lowering *self, MlirOperation op) {
  rd_ops ops = rd_nested_ops(self->ir, op);
  RD_PUSH(self->ir->arena, &ops, op);
  for (int i = 0; i < ops.count; i++)
    for (int k = 0; k < mlirOperationGetNumOperands(ops.items[i]); k++)
      if (rd_is_row_of_bytes(self, mlirValueGetType(rd_operand(ops.items[i], k))))
        return true;
  return false;
}

void rd_lower_generic(rd_lowering *lowering, MlirOperation op) {
  rd_ir *ir = lowering->ir;
  rd_builder at = rd_before(ir, op);
  job self = {lowering, op, .generic = rd_generic_read(ir, op)};
  for (int k = 0; k < self.generic.output_count; k++)
    RD_PUSH(ir->arena, &self.outputs, rd_operand(op, self.generic.input_count + k));
  for (int loop = 0; loop < self.generic.loop_count; loop++) {
    int64_t extent;
    RD_PUSH(ir->arena, &self.extents, rd_build_loop_extent(lowering, &at, &self.generic, loop));
    if (rd_constant_integer(self.extents.items[loop], &extent) && extent == 0) {
      rd_replace(op, self.outputs);
      return;
    }
  }
  MlirValue held = rd_build_is_held(lowering, &at, rd_layout_of_tile(lowering, rd_result(op, 0)));
  rd_scf holders = rd_scf_if(&at, held, self.outputs);
  rd_replace(op, rd_scf_end(&holders, has_rows_of_bytes(lowering, op)
                                          ? build_as_loops(&self, &holders.body)
                                          : build_on_slices(&self, &holders.body)));
}
