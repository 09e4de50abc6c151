/* Untiles loops from the inside out, and fixes the extents of those that stay. */
#include "import/loops/loops.h"

#include "import/loops/peel.h"
#include "import/loops/wide.h"
#include "import/stages.h"
#include "ir/effects.h"
#include "ir/rewrites.h"
#include "redist/layout.h"
#include "support/checked.h"

enum { MAX_ROUNDS = 64 };
/* A loop stays if it is there to keep a tensor from being this much larger than any that it reads
 * or writes, and that tensor would not be small. */
static const double most_growth = 64, few_cells = 1 << 20;

static bool has_fixed_box(const rd_untiler *u, MlirOperation insert) {
  for (int i = 2; i < mlirOperationGetNumOperands(insert); i++)
    if (rd_varies(&u->trips, rd_operand(insert, i)))
      return false;
  return true;
}

static void mark(rd_untiler *u, MlirValue value, rd_wide wide) {
  rd_map_put(&u->wide, value.ptr, RD_COPY(u->ir->arena, rd_wide, &wide, 1));
}

/* The slice of `carried` that the insert puts back, if those two are its only uses. */
static MlirOperation matching_extract(rd_ir *ir, MlirValue carried, MlirOperation insert) {
  rd_ops users = rd_users(ir, carried);
  for (int i = 0; users.count == 2 && i < 2; i++)
    if (rd_op_is(users.items[i], "tensor.extract_slice") && rd_same_box(ir, users.items[i], insert))
      return users.items[i];
  return (MlirOperation){NULL};
}

/* Finds how `carried` becomes `next`. Slices around an accumulator join `kept`, and the result of
 * its update is marked with it. */
static bool trace_carried(rd_untiler *u, MlirValue carried, MlirValue next, rd_map *kept) {
  MlirOperation update = rd_producer(next);
  rd_wide wide = {.kind = RD_WIDE_ACCUMULATOR, .value = carried, .tile = mlirValueGetType(carried)};
  if (mlirOperationIsNull(rd_only_user(next)) ||
      !mlirBlockEqual(rd_defining_block(next), u->trips.body))
    return false;
  if (rd_op_is(update, "tensor.insert_slice") && mlirValueEqual(rd_operand(update, 1), carried)) {
    if (!has_fixed_box(u, update)) {
      wide.kind = RD_WIDE_WRITTEN;
      wide.writer = update;
      mark(u, carried, wide);
      return mlirValueIsABlockArgument(carried);
    }
    MlirOperation extract = matching_extract(u->ir, carried, update);
    if (mlirOperationIsNull(extract))
      return false;
    rd_map_put(kept, extract.ptr, kept);
    rd_map_put(kept, update.ptr, kept);
    return trace_carried(u, rd_result(extract, 0), rd_operand(update, 0), kept);
  }
  rd_ops users = rd_users(u->ir, carried);
  for (int i = 0; i < users.count; i++)
    if (!mlirOperationEqual(users.items[i], update))
      return false;
  mark(u, carried, wide);
  mark(u, next, wide);
  return users.count > 0 && rd_op_is(update, "linalg.generic") &&
         mlirTypeEqual(wide.tile, mlirValueGetType(next));
}

static bool trace_all_carried(rd_untiler *u, rd_map *kept) {
  rd_values yielded = rd_operands(u->ir, mlirBlockGetTerminator(u->trips.body));
  for (int i = 0; i < yielded.count; i++)
    if (!trace_carried(u, mlirBlockGetArgument(u->trips.body, 1 + i), yielded.items[i], kept))
      return false;
  return yielded.count > 0;
}

/* In a ragged loop, an empty tile has its size among its extents. */
static bool widen_empty(rd_untiler *u, MlirOperation op) {
  rd_wide wide = {.value = rd_result(op, 0), .tile = mlirValueGetType(rd_result(op, 0))};
  for (int d = 0, next = 0; d < mlirShapedTypeGetRank(wide.tile); d++) {
    MlirValue size =
        mlirShapedTypeIsDynamicDim(wide.tile, d) ? rd_operand(op, next++) : (MlirValue){NULL};
    if (!rd_varies(&u->trips, size))
      continue;
    if (wide.kind == RD_WIDE_STRIP ||
        !rd_is_in_sizes(&u->trips, rd_sum_of(u->ir, size), &wide.scale, &wide.halo) ||
        wide.scale == 0)
      return false;
    wide.kind = RD_WIDE_STRIP;
    wide.dim = d;
  }
  rd_set_wide(u, wide.value, wide);
  return true;
}

static bool widen_cast(rd_untiler *u, MlirOperation op) {
  rd_wide wide = rd_wide_of(u, rd_operand(op, 0));
  MlirType tile = mlirValueGetType(rd_result(op, 0));
  if (wide.kind != RD_WIDE_STRIP && wide.kind != RD_WIDE_STACK)
    return false;
  if (wide.kind == RD_WIDE_STRIP &&
      mlirShapedTypeGetDimSize(tile, wide.dim) != mlirShapedTypeGetDimSize(wide.tile, wide.dim))
    return false;
  wide.tile = tile;
  wide.value = rd_build_value(&u->at, "tensor.cast", rd_wide_type(u, wide), RD_VALUES(wide.value));
  rd_set_wide(u, rd_result(op, 0), wide);
  return true;
}

static bool widen_reshape(rd_untiler *u, MlirOperation op) {
  rd_wide wide = rd_wide_of(u, rd_operand(op, 0));
  MlirType tile = mlirValueGetType(rd_result(op, 0));
  if (!mlirShapedTypeHasStaticShape(wide.tile) || !mlirShapedTypeHasStaticShape(tile) ||
      !rd_convert_wide(u, &wide, (rd_wide){.kind = RD_WIDE_STACK}))
    return false;
  wide.tile = tile;
  wide.value = rd_build_reshaped(&u->at, wide.value, rd_wide_type(u, wide));
  rd_set_wide(u, rd_result(op, 0), wide);
  return true;
}

/* A pad of a strip's other dimensions. */
static bool widen_pad(rd_untiler *u, MlirOperation op) {
  rd_wide wide = rd_wide_of(u, rd_operand(op, 0));
  rd_ops inside = rd_nested_ops(u->ir, op);
  if (wide.kind != RD_WIDE_STRIP || mlirOperationGetNumOperands(op) > 1 || inside.count > 1 ||
      rd_op_varies(&u->trips, inside.items[0]) ||
      mlirValueIsABlockArgument(rd_operand(inside.items[0], 0)) ||
      rd_integers_of(u->ir, rd_attribute(op, "static_low")).items[wide.dim] != 0 ||
      rd_integers_of(u->ir, rd_attribute(op, "static_high")).items[wide.dim] != 0)
    return false;
  wide.value = rd_result(op, 0);
  wide.tile = mlirValueGetType(wide.value);
  mlirValueSetType(wide.value, rd_wide_type(u, wide));
  rd_set_wide(u, wide.value, wide);
  return true;
}

static const struct {
  const char *name;
  rd_widening *widen;
} widenings[] = {
    {"linalg.generic", rd_widen_generic},
    {"redist.reshape", widen_reshape},
    {"tensor.cast", widen_cast},
    {"tensor.collapse_shape", widen_reshape},
    {"tensor.empty", widen_empty},
    {"tensor.expand_shape", widen_reshape},
    {"tensor.extract_slice", rd_widen_extract_slice},
    {"tensor.insert_slice", rd_widen_insert_slice},
    {"tensor.pad", widen_pad},
};

/* A scalar is judged where an op on tensors uses it. */
static bool widen(rd_untiler *u, MlirOperation op) {
  u->at = rd_before(u->ir, op);
  for (size_t i = 0; i < RD_COUNT(widenings); i++)
    if (rd_op_is(op, widenings[i].name))
      return mlirOperationGetNumResults(op) > 0 && rd_is_tensor(rd_result(op, 0)) &&
             widenings[i].widen(u, op);
  return rd_op_is(op, "tensor.extract") ||
         ((rd_op_in_dialect(op, "arith") || rd_op_in_dialect(op, "math") ||
           rd_op_in_dialect(op, "complex")) &&
          !rd_op_touches(op, rd_is_tensor));
}

/* Whether the sum can be worked out in f_create, and is never negative. */
static bool is_size(rd_ir *ir, rd_sum sum) {
  bool is = sum.constant >= 0;
  for (int i = 0; is && i < sum.terms.count; i++) {
    rd_term term = sum.terms.items[i];
    MlirOperation op = rd_producer(term.factors[0]);
    int64_t divisor;
    bool divides = rd_op_is(op, "arith.divsi") || rd_op_is(op, "arith.floordivsi") ||
                   rd_op_is(op, "arith.ceildivsi");
    is = term.coefficient > 0 && mlirValueIsNull(term.factors[1]) &&
         (rd_op_is(op, "tensor.dim") ||
          (divides && rd_constant_integer(rd_operand(op, 1), &divisor) && divisor > 0 &&
           is_size(ir, rd_sum_of(ir, rd_operand(op, 0)))));
  }
  return is;
}

static bool count_trips(rd_untiler *u) {
  const rd_trips *trips = &u->trips;
  u->count.constant = rd_is_even(u) ? trips->count : REDIST_DYNAMIC;
  if (!rd_is_even(u))
    return trips->covers && (trips->total.terms.count > 0 || trips->total.constant > 0);
  if (trips->count != REDIST_DYNAMIC)
    return trips->count > 0;
  rd_sum span = rd_sum_add(u->ir, trips->end, -1, trips->first);
  if (trips->step.terms.count > 0 || trips->step.constant <= 0 || !is_size(u->ir, span))
    return false;
  u->at = rd_before(u->ir, mlirBlockGetFirstOperation(trips->body));
  u->count.value = rd_build_binary(&u->at, "arith.ceildivsi", rd_build_sum(&u->at, span),
                                   rd_operand(trips->op, RD_FOR_STEP));
  return true;
}

static bool widen_body(rd_untiler *u) {
  rd_map kept = {.arena = u->ir->arena};
  if (!trace_all_carried(u, &kept) || !count_trips(u))
    return false;
  rd_ops ops = rd_block_ops(u->ir, u->trips.body);
  for (int i = 0; i < ops.count - 1; i++) {
    MlirOperation op = ops.items[i];
    if (rd_has_effects(op) || mlirOperationGetNumResults(op) == 0 ||
        (rd_op_varies(&u->trips, op) && !rd_map_get(&kept, op.ptr) && !widen(u, op)))
      return false;
  }
  return u->largest_made <= few_cells || u->largest_made <= most_growth * u->largest_sliced;
}

/* Spares most loops the copy. */
static bool takes_tiles(rd_ir *ir, MlirOperation loop) {
  rd_ops ops = rd_block_ops(ir, rd_body(loop, 0));
  bool slices = false;
  for (int i = 0; i < ops.count; i++)
    slices |= rd_op_is(ops.items[i], "tensor.extract_slice") ||
              rd_op_is(ops.items[i], "tensor.insert_slice");
  return slices;
}

static bool untile(rd_ir *ir, MlirOperation loop) {
  if (!takes_tiles(ir, loop))
    return false;
  rd_builder at = rd_before(ir, loop);
  MlirOperation copy = mlirOperationClone(loop);
  rd_insert(&at, copy);
  rd_untiler u = {.trips = rd_trips_of(ir, copy), .ir = ir, .wide = {.arena = ir->arena}};
  bool widened = widen_body(&u);
  if (widened) {
    /* Each size follows the first `rest`, so that stands before all their uses. */
    for (int i = 0; i < u.trips.sizes.count; i++)
      mlirValueReplaceAllUsesOfWith(u.trips.sizes.items[i], u.trips.rest);
    rd_remove_dead_ops(ir, copy);
    rd_values operands = rd_operands(ir, loop);
    rd_replace(loop, rd_take_trip(&at, copy, operands.items[RD_FOR_FIRST],
                                  operands.items + RD_FOR_CARRIED));
  }
  mlirOperationDestroy(copy);
  return widened;
}

static bool is_counted_loop(MlirOperation op) {
  return rd_op_is(op, "scf.for") && mlirTypeIsAIndex(mlirValueGetType(rd_operand(op, 0))) &&
         mlirAttributeIsNull(rd_attribute(op, "unsignedCmp")) && !rd_is_in_generic(op);
}

/* Changes loops that do not hold one another: the innermost that can be untiled, or else the
 * outermost whose extents vary. */
static bool change_loops(rd_ir *ir, MlirOperation parent, bool untiles) {
  bool changed = false;
  for (int r = 0; r < mlirOperationGetNumRegions(parent); r++) {
    MlirBlock block = rd_body(parent, r);
    rd_ops ops = mlirBlockIsNull(block) ? (rd_ops){0} : rd_block_ops(ir, block);
    for (int i = 0; i < ops.count; i++) {
      MlirOperation op = ops.items[i];
      bool is_loop = is_counted_loop(op);
      changed |= (is_loop && !untiles && rd_fix_extents(ir, op)) || change_loops(ir, op, untiles) ||
                 (is_loop && untiles && untile(ir, op));
    }
  }
  return changed;
}

bool rd_untile_loops(rd_ir *ir, MlirOperation module) {
  for (int round = 0; round < MAX_ROUNDS; round++) {
    if (!change_loops(ir, module, true) && !change_loops(ir, module, false))
      break;
    if (!rd_fold_upstream_ops(ir, module) || !rd_lower_upstream_ops(ir, module))
      return false;
  }
  return true;
}
