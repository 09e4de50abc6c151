/* An interior is split unlike its array, so updating it would copy each tile out and back in.
 * The update is computed on the whole array instead, from halos, and its border is dropped:
 *
 *   u[1:-1] = u[:-2] + u[2:]    ->    e = extend(u, 1, 1);  u = inside ? e[:-2] + e[2:] : u
 */
#include "transforms/rewrite/interiors.h"

#include <string.h>

#include "ir/generic.h"
#include "ir/rewrites.h"
#include "redist/layout.h"
#include "transforms/analysis/algebra.h"
#include "transforms/analysis/loops.h"
#include "transforms/sizes/sizes.h"

enum { MAX_OPS = 256, MAX_UNKNOWN_MARGIN = 16 };

static const double least_interior_share = 0.75;

/* How one dimension or loop grows. All zero if it does not. */
typedef struct {
  int64_t low, high, extent;
} margin;

typedef struct {
  const margin *margins;
  MlirValue wide;
} widened;

/* One attempt. If it fails, what it has built is dead. */
typedef struct {
  rd_ir *ir;
  rd_sizes *sizes;
  rd_map known;   /* From a narrow value. */
  rd_values made; /* The narrow values. */
  bool reads_halo;
} widening;

static bool grows(margin along) {
  return along.low || along.high;
}

static int rank_of(MlirValue tensor) {
  return (int)mlirShapedTypeGetRank(mlirValueGetType(tensor));
}

static MlirType grown_type(rd_ir *ir, MlirValue tensor, const margin *margins) {
  rd_integers shape = rd_shape(ir, mlirValueGetType(tensor));
  for (int d = 0; d < shape.count; d++)
    if (shape.items[d] != REDIST_DYNAMIC)
      shape.items[d] += margins[d].low + margins[d].high;
  return rd_tensor_type(shape, rd_element_type(mlirValueGetType(tensor)));
}

/* Of a generic's result. It asks the `outs`, so that the generic itself may die. */
static MlirValue build_extent(rd_builder *builder, MlirValue result, int dim) {
  MlirOperation op = rd_producer(result);
  int64_t extent = mlirShapedTypeGetDimSize(mlirValueGetType(result), dim);
  return extent != REDIST_DYNAMIC
             ? rd_build_index(builder, extent)
             : rd_build_dim(builder, rd_operand(op, (int)mlirOperationGetNumOperands(op) - 1), dim);
}

static MlirValue build_empty(rd_builder *builder, MlirValue narrow, const margin *margins) {
  MlirType type = grown_type(builder->ir, narrow, margins);
  rd_values sizes = {0};
  for (int d = 0; d < rank_of(narrow); d++) {
    if (!mlirShapedTypeIsDynamicDim(type, d))
      continue;
    MlirValue size = build_extent(builder, narrow, d);
    if (grows(margins[d]))
      size = rd_build_binary(builder, "arith.addi", size,
                             rd_build_index(builder, margins[d].low + margins[d].high));
    RD_PUSH(builder->ir->arena, &sizes, size);
  }
  return rd_build_value(builder, "tensor.empty", type, sizes);
}

static MlirValue build_extended(rd_builder *builder, MlirValue tensor, const margin *margins) {
  rd_ir *ir = builder->ir;
  rd_integers low = {0}, high = {0};
  for (int d = 0; d < rank_of(tensor); d++) {
    RD_PUSH(ir->arena, &low, margins[d].low);
    RD_PUSH(ir->arena, &high, margins[d].high);
  }
  rd_op_spec spec = {"redist.extend", RD_VALUES(tensor), RD_TYPES(grown_type(ir, tensor, margins)),
                     RD_ATTRIBUTES({"low", rd_integers_attribute(ir, low)},
                                   {"high", rd_integers_attribute(ir, high)}),
                     0};
  return rd_result(rd_build(builder, spec), 0);
}

/* False unless the subscript follows at most one growing loop, step for step. */
static bool find_margin(const rd_subscript *subscript, const margin *loops, int loop_count,
                        margin *found) {
  for (int l = 0; l < loop_count; l++) {
    if (!grows(loops[l]) || !mlirAffineExprIsFunctionOfDim(subscript->expression, l))
      continue;
    if (!subscript->linear || subscript->strides[l] != 1 || grows(*found))
      return false;
    *found = loops[l];
  }
  return true;
}

static MlirValue widen(widening *self, MlirValue narrow, const margin *margins);

/* An operand either has the array's extents already, or is as narrow as the loops. */
static MlirValue widen_operand(widening *self, rd_builder *builder, const rd_access *access,
                               const margin *loops, int loop_count) {
  margin *margins = RD_NEW(self->ir->arena, margin, access->dim_count);
  const int64_t *extents = rd_extents_of(self->sizes, access->value);
  int growing = 0, bare = 0, full = 0;
  for (int d = 0; d < access->dim_count; d++) {
    if (!find_margin(&access->subscripts[d], loops, loop_count, &margins[d]))
      return (MlirValue){NULL};
    if (!grows(margins[d]))
      continue;
    growing++;
    bare += access->subscripts[d].loop >= 0;
    full += extents[d] == margins[d].extent;
  }
  if (growing == 0)
    return access->value;
  if (full < growing)
    return bare == growing ? widen(self, access->value, margins) : (MlirValue){NULL};
  self->reads_halo = true;
  return build_extended(builder, access->value, margins);
}

/* Whether the body is the same at every point, and safe on any values. */
static bool may_run_anywhere(rd_ir *ir, MlirOperation op) {
  rd_ops nested = rd_nested_ops(ir, op);
  for (int i = 0; i < nested.count; i++)
    if (rd_may_fault(nested.items[i]) || rd_op_is(nested.items[i], "linalg.index") ||
        rd_op_is(nested.items[i], "scf.for"))
      return false;
  return true;
}

static MlirValue widen_generic(widening *self, MlirOperation op, const margin *margins) {
  rd_ir *ir = self->ir;
  rd_generic generic = rd_generic_read(ir, op);
  if (generic.output_count != 1 || !may_run_anywhere(ir, op))
    return (MlirValue){NULL};
  const rd_access *output = &generic.accesses[generic.input_count];
  margin *loops = RD_NEW(ir->arena, margin, generic.loop_count);
  bool *seen = RD_NEW(ir->arena, bool, generic.loop_count);
  for (int d = 0; d < output->dim_count; d++) {
    int loop = output->subscripts[d].loop;
    if (loop < 0 || seen[loop])
      return (MlirValue){NULL};
    seen[loop] = true;
    loops[loop] = margins[d];
  }
  bool reads_output = output->dim_count < generic.loop_count ||
                      rd_is_used(mlirBlockGetArgument(rd_body(op, 0), generic.input_count));
  rd_builder builder = rd_before(ir, op);
  rd_values operands = rd_operands(ir, op);
  for (int i = 0; i < operands.count; i++) {
    operands.items[i] =
        i == generic.input_count && !reads_output
            ? build_empty(&builder, rd_result(op, 0), margins)
            : widen_operand(self, &builder, &generic.accesses[i], loops, generic.loop_count);
    if (mlirValueIsNull(operands.items[i]))
      return operands.items[i];
  }
  MlirOperation copy = mlirOperationClone(op);
  mlirOperationSetOperands(copy, operands.count, operands.items);
  mlirValueSetType(rd_result(copy, 0), mlirValueGetType(operands.items[generic.input_count]));
  rd_insert(&builder, copy);
  return rd_result(copy, 0);
}

/* A tensor with `narrow` inside those margins and anything around it; null if there is none. */
static MlirValue widen(widening *self, MlirValue narrow, const margin *margins) {
  const widened *known = rd_map_get(&self->known, narrow.ptr);
  if (known)
    return memcmp(known->margins, margins, (size_t)rank_of(narrow) * sizeof *margins) == 0
               ? known->wide
               : (MlirValue){NULL};
  if (!rd_op_is(rd_producer(narrow), "linalg.generic") || self->made.count == MAX_OPS)
    return (MlirValue){NULL};
  RD_PUSH(self->ir->arena, &self->made, narrow);
  widened entry = {margins, widen_generic(self, rd_producer(narrow), margins)};
  rd_map_put(&self->known, narrow.ptr, RD_COPY(self->ir->arena, widened, &entry, 1));
  return entry.wide;
}

/* Whether anything but `update` needs arithmetic that would then be done twice. */
static bool repeats_work(const widening *self, MlirOperation update) {
  for (int i = 0; i < self->made.count; i++) {
    MlirBlock body = rd_body(rd_producer(self->made.items[i]), 0);
    if (rd_op_is(mlirBlockGetFirstOperation(body), "linalg.yield"))
      continue;
    rd_ops users = rd_users(self->ir, self->made.items[i]);
    for (int u = 0; u < users.count; u++)
      if (!mlirOperationEqual(users.items[u], update) &&
          !(rd_op_is(users.items[u], "linalg.generic") &&
            rd_map_get(&self->known, rd_result(users.items[u], 0).ptr)))
        return true;
  }
  return false;
}

/* Of a redist.insert or a redist.extend; NULL unless they are constant and thin. */
static const margin *margins_of(widening *self, MlirOperation update, MlirValue interior) {
  rd_ir *ir = self->ir;
  const int64_t *inner = rd_extents_of(self->sizes, interior);
  const int64_t *outer = rd_extents_of(self->sizes, rd_result(update, 0));
  rd_integers lows = rd_integers_of(ir, rd_attribute(update, "low"));
  margin *margins = RD_NEW(ir->arena, margin, rank_of(interior));
  double share = 1;
  for (int d = 0; d < rank_of(interior); d++) {
    int64_t low = lows.count ? lows.items[d] : -1, added;
    if (lows.count == 0)
      rd_constant_integer(rd_operand(update, 2 + d), &low);
    if (low < 0 || !rd_extents_differ_by(self->sizes, outer[d], inner[d], &added) || added < low ||
        (outer[d] < 0 ? added > MAX_UNKNOWN_MARGIN : inner[d] <= 0))
      return NULL;
    if (added)
      margins[d] = (margin){low, added - low, outer[d]};
    share *= outer[d] < 0 ? 1 : (double)inner[d] / (double)outer[d];
  }
  return share >= least_interior_share ? margins : NULL;
}

/* `border` is null for zeros. */
static MlirValue build_choice(rd_ir *ir, MlirOperation update, MlirValue interior,
                              const margin *margins, MlirValue wide, MlirValue border) {
  rd_builder builder = rd_before(ir, update);
  int loop_count = rank_of(wide);
  MlirValue empty = build_empty(&builder, interior, margins);
  if (mlirValueIsNull(border))
    border = rd_build_zero(&builder, rd_element_type(mlirValueGetType(wide)));
  rd_access accesses[] = {rd_access_identity(ir, wide, loop_count),
                          rd_access_identity(ir, border, loop_count),
                          rd_access_identity(ir, empty, loop_count)};
  MlirOperation op = rd_build_generic(&builder, &(rd_generic){loop_count, NULL, 2, 1, accesses});
  rd_builder body = rd_at_end(ir, rd_body(op, 0), builder.location);
  rd_builder outside = rd_before(ir, op);
  MlirValue inside = rd_build_integer(&body, mlirIntegerTypeGet(ir->context, 1), 1);
  for (int d = 0; d < loop_count; d++) {
    if (!grows(margins[d]))
      continue;
    MlirValue cell = rd_build_binary(&body, "arith.subi", rd_build_loop_index(&body, d),
                                     rd_build_index(&body, margins[d].low));
    MlirValue length = build_extent(&outside, interior, d);
    inside =
        rd_build_binary(&body, "arith.andi", inside, rd_build_compare(&body, "ult", cell, length));
  }
  rd_build_yield(&body,
                 RD_VALUES(rd_build_select(&body, inside, mlirBlockGetArgument(body.block, 0),
                                           mlirBlockGetArgument(body.block, 1))));
  return rd_result(op, 0);
}

static bool is_update(rd_ir *ir, MlirOperation op) {
  return (rd_op_is(op, "redist.insert") ||
          (rd_op_is(op, "redist.extend") &&
           rd_integers_of(ir, rd_attribute(op, "periodic")).count == 0)) &&
         rd_can_be_pending(mlirValueGetType(rd_result(op, 0)));
}

/* Whether only stencils read it, as with layers of padded convolutions. It is then never stored. */
static bool is_only_halo(rd_ir *ir, MlirValue extended, const margin *margins) {
  for (MlirOpOperand use = mlirValueGetFirstUse(extended); !mlirOpOperandIsNull(use);
       use = mlirOpOperandGetNextUse(use)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (!rd_op_is(user, "linalg.generic"))
      return false;
    rd_access access = rd_generic_read(ir, user).accesses[mlirOpOperandGetOperandNumber(use)];
    for (int d = 0; d < access.dim_count; d++)
      if (grows(margins[d]) && access.subscripts[d].loop >= 0)
        return false;
  }
  return true;
}

static void try_to_widen(rd_ir *ir, rd_sizes *sizes, MlirOperation update) {
  widening self = {.ir = ir, .sizes = sizes, .known = {.arena = ir->arena}};
  bool inserts = rd_op_is(update, "redist.insert");
  MlirValue interior = rd_operand(update, inserts);
  const margin *margins = margins_of(&self, update, interior);
  if (!margins || (!inserts && is_only_halo(ir, rd_result(update, 0), margins)) ||
      !mlirTypeEqual(grown_type(ir, interior, margins), mlirValueGetType(rd_result(update, 0))))
    return;
  MlirValue wide = widen(&self, interior, margins);
  if (mlirValueIsNull(wide) || !self.reads_halo || repeats_work(&self, update))
    return;
  mlirValueReplaceAllUsesOfWith(rd_result(update, 0),
                                build_choice(ir, update, interior, margins, wide,
                                             inserts ? rd_operand(update, 0) : (MlirValue){NULL}));
}

void rd_widen_interiors(rd_ir *ir, MlirOperation function) {
  rd_sizes sizes;
  if (!rd_sizes_solve(ir, function, &sizes))
    return;
  /* Backwards, and with nothing destroyed until the end, so that `sizes` knows every operand. */
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = ops.count - 1; i >= 0; i--)
    if (is_update(ir, ops.items[i]))
      try_to_widen(ir, &sizes, ops.items[i]);
  rd_remove_dead_ops(ir, function);
}
