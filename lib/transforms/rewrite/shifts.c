/* Import leaves a slice as a copy through subscripts or, at a run-time offset, as a lookup:
 *
 *   y[i] = x[i + k]                             ->    y = shift(empty, x, -k)
 *   y[i] = extend(x, high = n, periodic)[i + k] ->    y = shift(empty, x, -k) {periodic}
 *   y = insert(into, x, k)                      ->    y = shift(into, x, k)
 */
#include "transforms/rewrite/shifts.h"

#include "ir/generic.h"
#include "ir/shapes.h"
#include "support/checked.h"
#include "transforms/analysis/algebra.h"

enum { MAX_INDEX_DEPTH = 8 };

/* One index of a slice's source: a loop, or none, less the shift's offset. */
typedef struct {
  int loop;
  rd_offset offset;
} slice_index;

static bool add_constant(rd_offset *offset, int64_t constant, bool negated) {
  return rd_multiply(constant, negated ? -1 : 1, &constant) &&
         rd_add(offset->constant, constant, &offset->constant);
}

static bool read_index(rd_ir *ir, MlirBlock body, MlirValue value, bool negated, int depth,
                       slice_index *index) {
  MlirOperation op = rd_producer(value);
  int64_t constant;
  if (rd_constant_integer(value, &constant))
    return add_constant(&index->offset, constant, !negated);
  if (!mlirBlockEqual(rd_defining_block(value), body)) {
    RD_PUSH(ir->arena, &index->offset.terms[!negated], value);
    return true;
  }
  if (rd_op_is(op, "linalg.index") && !negated && index->loop < 0) {
    index->loop = (int)rd_integer_of(rd_attribute(op, "dim"), 0);
    return true;
  }
  bool subtracts = rd_op_is(op, "arith.subi");
  return depth < MAX_INDEX_DEPTH && (subtracts || rd_op_is(op, "arith.addi")) &&
         read_index(ir, body, rd_operand(op, 0), negated, depth + 1, index) &&
         read_index(ir, body, rd_operand(op, 1), negated != subtracts, depth + 1, index);
}

static bool read_subscript(const rd_subscript *subscript, int loop_count, slice_index *index) {
  for (int l = 0; subscript->linear && l < loop_count; l++) {
    if (subscript->strides[l] != 0 && (subscript->strides[l] != 1 || index->loop >= 0))
      return false;
    index->loop = subscript->strides[l] ? l : index->loop;
  }
  return subscript->linear && add_constant(&index->offset, subscript->offset, true);
}

/* Gives the tensor whose cell the generic yields, or null. */
static MlirValue read_indices(rd_ir *ir, MlirOperation op, const rd_generic *generic,
                              slice_index *indices) {
  MlirBlock body = rd_body(op, 0);
  MlirValue cell = rd_operand(mlirBlockGetTerminator(body), 0);
  MlirOperation lookup = rd_producer(cell);
  bool looks_up = generic->input_count == 0 && rd_op_is(lookup, "tensor.extract") &&
                  mlirBlockEqual(mlirOperationGetBlock(lookup), body);
  if (!looks_up &&
      (generic->input_count != 1 || !mlirValueEqual(cell, mlirBlockGetArgument(body, 0))))
    return (MlirValue){NULL};
  MlirValue source = rd_operand(looks_up ? lookup : op, 0);
  int count = rd_shape(ir, mlirValueGetType(source)).count;
  bool plain = count > 0 && count <= REDIST_MAX_DIMS;
  for (int d = 0; d < count && plain; d++) {
    indices[d] = (slice_index){.loop = -1};
    plain = looks_up ? read_index(ir, body, rd_operand(lookup, 1 + d), false, 0, &indices[d])
                     : read_subscript(&generic->accesses[0].subscripts[d], generic->loop_count,
                                      &indices[d]);
  }
  return plain ? source : (MlirValue){NULL};
}

/* The result's dimensions that follow no index have one cell, and join a neighbour's group. */
static bool group_slice(rd_ir *ir, const slice_index *indices, rd_shift_match *match) {
  rd_integers shape = rd_shape(ir, mlirValueGetType(rd_result(match->op, 0)));
  match->groups.count = rd_shape(ir, mlirValueGetType(match->source)).count;
  for (int g = 0, next = 0; g < match->groups.count; g++) {
    int loop = indices[g].loop;
    int end = g + 1 == match->groups.count ? shape.count : loop < 0 ? next : loop + 1;
    if (loop >= 0 && loop < next)
      return false;
    for (int d = next; d < end; d++)
      if (d != loop && shape.items[d] != 1)
        return false;
    match->groups.items[g] = (rd_shift_group){.from_dims = 1, .to_dims = end - next};
    match->offsets[g] = indices[g].offset;
    next = end;
  }
  return true;
}

static bool look_through_extend(rd_ir *ir, rd_shift_match *match) {
  MlirOperation extend = rd_producer(match->source);
  if (!rd_op_is(extend, "redist.extend"))
    return true;
  rd_integers low = rd_integers_of(ir, rd_attribute(extend, "low"));
  rd_integers high = rd_integers_of(ir, rd_attribute(extend, "high"));
  rd_integers periodic = rd_integers_of(ir, rd_attribute(extend, "periodic"));
  for (int d = 0; d < low.count; d++) {
    match->groups.items[d].periodic = rd_is_listed(periodic, d);
    match->has_zeros |= (low.items[d] || high.items[d]) && !rd_is_listed(periodic, d);
    if (!add_constant(&match->offsets[d], low.items[d], false))
      return false;
  }
  match->source = rd_operand(extend, 0);
  match->is_extended = true;
  return !match->has_zeros || rd_can_be_pending(mlirValueGetType(match->source));
}

static bool match_slice(rd_ir *ir, rd_shift_match *match) {
  if (mlirOperationGetNumResults(match->op) != 1 || mlirOperationGetNumOperands(match->op) > 2)
    return false;
  rd_generic generic = rd_generic_read(ir, match->op);
  const rd_access *output = &generic.accesses[generic.input_count];
  bool in_order = output->dim_count == generic.loop_count;
  for (int d = 0; d < output->dim_count; d++)
    in_order &= output->subscripts[d].loop == d;
  slice_index indices[REDIST_MAX_DIMS];
  match->source = in_order ? read_indices(ir, match->op, &generic, indices) : (MlirValue){NULL};
  return !mlirValueIsNull(match->source) && group_slice(ir, indices, match) &&
         look_through_extend(ir, match);
}

static bool match_insert(rd_ir *ir, rd_shift_match *match) {
  match->use = RD_SHIFTS_IN;
  match->source = rd_operand(match->op, 1);
  match->groups.count = (int)mlirOperationGetNumOperands(match->op) - 2;
  for (int g = 0; g < match->groups.count && g < REDIST_MAX_DIMS; g++) {
    match->groups.items[g] = (rd_shift_group){.from_dims = 1, .to_dims = 1};
    if (!rd_constant_integer(rd_operand(match->op, 2 + g), &match->offsets[g].constant))
      RD_PUSH(ir->arena, &match->offsets[g].terms[0], rd_operand(match->op, 2 + g));
  }
  return match->groups.count <= REDIST_MAX_DIMS;
}

/* A group ends where dimensions of both shapes do. */
static bool match_reshape(rd_ir *ir, rd_shift_match *match) {
  match->use = RD_SHIFTS_SHAPE;
  match->source = rd_operand(match->op, 0);
  MlirType from = mlirValueGetType(match->source), to = mlirValueGetType(rd_result(match->op, 0));
  if (!mlirShapedTypeHasStaticShape(from) || !mlirShapedTypeHasStaticShape(to))
    return false;
  rd_integers ends[] = {rd_boundaries_of(ir, rd_shape(ir, from)),
                        rd_boundaries_of(ir, rd_shape(ir, to))};
  if (ends[0].count == 0 || ends[1].count == 0 || ends[0].count > REDIST_MAX_DIMS)
    return false;
  int64_t cells = ends[0].items[ends[0].count - 1];
  for (int a = 0, b = 0, first_a = 0, first_b = 0; cells > 0 && first_a < ends[0].count;) {
    if (ends[0].items[a] != ends[1].items[b]) {
      ++*(ends[0].items[a] < ends[1].items[b] ? &a : &b);
      continue;
    }
    bool is_last = ends[0].items[a] == cells;
    a = is_last ? ends[0].count : a + 1;
    b = is_last ? ends[1].count : b + 1;
    match->groups.items[match->groups.count++] =
        (rd_shift_group){.from_dims = a - first_a, .to_dims = b - first_b};
    first_a = a;
    first_b = b;
  }
  return cells > 0;
}

bool rd_match_shift(rd_ir *ir, MlirOperation op, rd_shift_match *match) {
  bool (*read)(rd_ir *, rd_shift_match *) = rd_op_is(op, "linalg.generic")   ? match_slice
                                            : rd_op_is(op, "redist.insert")  ? match_insert
                                            : rd_op_is(op, "redist.reshape") ? match_reshape
                                                                             : NULL;
  if (!read)
    return false;
  *match = (rd_shift_match){.op = op, .use = RD_SHIFTS_OUT, .is_fixed = true};
  if (!read(ir, match))
    return false;
  for (int g = 0; g < match->groups.count; g++)
    match->is_fixed &= match->offsets[g].terms[0].count + match->offsets[g].terms[1].count == 0;
  return true;
}

static MlirValue build_offset(rd_builder *builder, const rd_offset *offset) {
  MlirValue sum = rd_build_index(builder, offset->constant);
  for (int sign = 0; sign < 2; sign++)
    for (int i = 0; i < offset->terms[sign].count; i++)
      sum = rd_build_binary(builder, sign ? "arith.subi" : "arith.addi", sum,
                            offset->terms[sign].items[i]);
  return sum;
}

static MlirValue build_into(rd_builder *builder, const rd_shift_match *match) {
  MlirOperation op = match->op;
  if (match->use == RD_SHIFTS_IN)
    return rd_operand(op, 0);
  MlirType type = mlirValueGetType(rd_result(op, 0));
  rd_values sizes = {0};
  for (int d = 0; d < mlirShapedTypeGetRank(type); d++)
    if (mlirShapedTypeIsDynamicDim(type, d))
      RD_PUSH(builder->ir->arena, &sizes,
              rd_build_dim(builder, rd_operand(op, (int)mlirOperationGetNumOperands(op) - 1), d));
  MlirValue empty = rd_build_value(builder, "tensor.empty", type, sizes);
  return match->has_zeros
             ? rd_build_fill(builder, empty, rd_build_zero(builder, rd_element_type(type)))
             : empty;
}

MlirValue rd_build_matched_shift(rd_ir *ir, const rd_shift_match *match) {
  rd_builder builder = rd_before(ir, match->op);
  MlirValue offsets[REDIST_MAX_DIMS];
  for (int g = 0; g < match->groups.count; g++)
    offsets[g] = build_offset(&builder, &match->offsets[g]);
  return rd_build_shift(&builder, build_into(&builder, match), match->source, &match->groups,
                        offsets);
}
