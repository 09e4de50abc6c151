/* A comparator that orders by values that each cell gives alone has keys, which sort by radix:
 *
 *   f(a0) < f(b0) or (f(a0) == f(b0) and g(a1) > g(b1))    ->    keys = [f, not g]
 */
#include "transforms/routing/sort_keys.h"

#include "ir/functions.h"
#include "ir/slices.h"

/* Expressions may share their parts, so a comparison of two could take exponential time. */
enum { MOST_STEPS = 4096, MOST_KEYS = 16 };

typedef struct {
  MlirValue of_first; /* The compared expression of the first cell. */
  int operand;
  bool descends, is_unsigned;
} key;

typedef struct {
  int steps;
  int operand, side; /* Of the arguments that the left expression uses, or -1. */
  bool mirrors;      /* Whether the right one uses those of the other cell, or the same. */
} matcher;

static bool has_same_attributes(MlirOperation a, MlirOperation b) {
  bool same = mlirIdentifierEqual(mlirOperationGetName(a), mlirOperationGetName(b)) &&
              mlirOperationGetNumOperands(a) == mlirOperationGetNumOperands(b) &&
              mlirOperationGetNumAttributes(a) == mlirOperationGetNumAttributes(b);
  for (intptr_t i = 0; same && i < mlirOperationGetNumAttributes(a); i++) {
    MlirNamedAttribute left = mlirOperationGetAttribute(a, i),
                       right = mlirOperationGetAttribute(b, i);
    same = mlirIdentifierEqual(left.name, right.name) &&
           mlirAttributeEqual(left.attribute, right.attribute);
  }
  return same;
}

static bool match(matcher *self, MlirValue left, MlirValue right) {
  if (self->steps++ > MOST_STEPS ||
      !mlirTypeEqual(mlirValueGetType(left), mlirValueGetType(right)) ||
      mlirValueIsABlockArgument(left) != mlirValueIsABlockArgument(right))
    return false;
  if (mlirValueIsABlockArgument(left)) {
    int number = (int)mlirBlockArgumentGetArgNumber(left);
    bool is_first = self->operand < 0 || 2 * self->operand + self->side == number;
    self->operand = number / 2;
    self->side = number % 2;
    return is_first && mlirBlockArgumentGetArgNumber(right) == (number ^ self->mirrors);
  }
  MlirOperation a = rd_producer(left), b = rd_producer(right);
  bool same = mlirOperationGetNumRegions(a) == 0 && has_same_attributes(a, b) &&
              !rd_op_is(a, "func.call") &&
              mlirOpResultGetResultNumber(left) == mlirOpResultGetResultNumber(right);
  for (int i = 0; same && i < mlirOperationGetNumOperands(a); i++)
    same = match(self, rd_operand(a, i), rd_operand(b, i));
  return same;
}

/* Whether the op compares one expression of each cell. Fills in all but the key's direction. */
static bool compares_cells(MlirOperation op, key *found) {
  if (!rd_op_is(op, "arith.cmpi") && !rd_op_is(op, "arith.cmpf"))
    return false;
  matcher self = {.operand = -1, .mirrors = true};
  if (!match(&self, rd_operand(op, 0), rd_operand(op, 1)) || self.operand < 0)
    return false;
  *found = (key){rd_operand(op, self.side), self.operand, .descends = self.side};
  MlirType type = mlirValueGetType(found->of_first);
  return mlirTypeIsAInteger(type) ? mlirIntegerTypeGetWidth(type) <= 64
                                  : mlirTypeIsAF64(type) || mlirTypeIsAF32(type) ||
                                        mlirTypeIsAF16(type) || mlirTypeIsABF16(type);
}

static bool is_order(MlirValue value, key *found) {
  enum { SLT = 2, SGT = 4, ULT = 6, UGT = 8, OGT = 2, OLT = 4 };
  MlirOperation op = rd_producer(value);
  if (!compares_cells(op, found))
    return false;
  int64_t predicate = rd_integer_of(rd_attribute(op, "predicate"), -1);
  bool is_float = rd_op_is(op, "arith.cmpf");
  bool greater = is_float ? predicate == OGT : predicate == SGT || predicate == UGT;
  found->descends ^= greater;
  found->is_unsigned = !is_float && predicate >= ULT;
  return greater || (is_float ? predicate == OLT : predicate == SLT || predicate == ULT);
}

static bool is_tie(MlirValue value, const key *order) {
  MlirOperation op = rd_producer(value);
  key tie;
  return compares_cells(op, &tie) &&
         rd_integer_of(rd_attribute(op, "predicate"), -1) == rd_op_is(op, "arith.cmpf") &&
         match(&(matcher){.operand = -1}, tie.of_first, order->of_first);
}

/* For `order or (tie and rest)`, gives the rest; otherwise null. */
static MlirValue take_key(MlirValue value, key *found) {
  MlirOperation either = rd_producer(value);
  for (int i = 0; rd_op_is(either, "arith.ori") && i < 2; i++) {
    MlirOperation both = rd_producer(rd_operand(either, 1 - i));
    for (int k = 0; rd_op_is(both, "arith.andi") && k < 2; k++)
      if (is_order(rd_operand(either, i), found) && is_tie(rd_operand(both, k), found))
        return rd_operand(both, 1 - k);
  }
  return (MlirValue){NULL};
}

/* An integer in the float's order, in which both zeros are equal. NaN has no order, and goes last.
 */
static MlirValue build_rank(rd_builder *at, MlirValue number) {
  MlirContext context = at->ir->context;
  unsigned width = mlirTypeIsAF64(mlirValueGetType(number)) ? 64 : 32;
  if (mlirFloatTypeGetWidth(mlirValueGetType(number)) < width)
    number = rd_build_value(at, "arith.extf", mlirF32TypeGet(context), RD_VALUES(number));
  MlirType type = mlirIntegerTypeGet(context, width);
  MlirValue most = rd_build_integer(at, type, width == 64 ? INT64_MAX : INT32_MAX);
  MlirValue zero = rd_build_integer(at, type, 0);
  MlirValue bits = rd_build_value(at, "arith.bitcast", type, RD_VALUES(number));
  MlirValue size = rd_build_binary(at, "arith.andi", bits, most);
  MlirValue rank = rd_build_select(at, rd_build_compare(at, "slt", bits, zero),
                                   rd_build_binary(at, "arith.subi", zero, size), size);
  return rd_build_select(at, rd_build_compare(at, "uno", number, number), most, rank);
}

static MlirAttribute define_key(rd_ir *ir, MlirOperation sort, MlirBlock comparator, key found) {
  MlirValue cell = mlirBlockGetArgument(comparator, 2 * (intptr_t)found.operand);
  rd_scalar_definition function =
      rd_begin_scalar_function(ir, sort, "key", RD_TYPES(mlirValueGetType(cell)));
  rd_builder *at = &function.body;
  rd_map copies = {.arena = ir->arena};
  rd_map_put(&copies, cell.ptr, function.arguments.items[0].ptr);
  rd_copy_ops(at, rd_backward_slice(ir, comparator, RD_VALUES(found.of_first)).ops, &copies);
  MlirValue value = rd_copy_of(&copies, found.of_first);
  if (!mlirTypeIsAInteger(mlirValueGetType(value)))
    value = build_rank(at, value);
  MlirType i64 = mlirIntegerTypeGet(ir->context, 64);
  if (!mlirTypeEqual(mlirValueGetType(value), i64))
    value = rd_build_value(at, found.is_unsigned ? "arith.extui" : "arith.extsi", i64,
                           RD_VALUES(value));
  int64_t flipped = (found.is_unsigned ? 0 : INT64_MIN) ^ -(int64_t)found.descends;
  return rd_end_scalar_function(
      &function, rd_build_binary(at, "arith.xori", value, rd_build_integer(at, i64, flipped)));
}

static void find_keys(rd_ir *ir, MlirOperation sort) {
  MlirBlock comparator = rd_body(rd_function_named(sort, rd_attribute(sort, "comparator")), 0);
  MlirValue rest = rd_operand(mlirBlockGetTerminator(comparator), 0);
  key keys[MOST_KEYS];
  int count = 0;
  for (; !is_order(rest, &keys[count]); count++) {
    rest = take_key(rest, &keys[count]);
    if (mlirValueIsNull(rest) || count + 1 == MOST_KEYS)
      return;
  }
  MlirAttribute symbols[MOST_KEYS];
  rd_integers operands = {0};
  for (int k = 0; k <= count; k++) {
    symbols[k] = define_key(ir, sort, comparator, keys[k]);
    RD_PUSH(ir->arena, &operands, keys[k].operand);
  }
  rd_set_attribute(sort, "keys", mlirArrayAttrGet(ir->context, operands.count, symbols));
  rd_set_attribute(sort, "key_operands", rd_integers_attribute(ir, operands));
}

void rd_find_sort_keys(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function);
  for (const MlirOperation *op = ops.items; op < ops.items + ops.count; op++)
    if (rd_op_is(*op, "redist.sort") && !rd_has_attribute(*op, "keys"))
      find_keys(ir, *op);
}
