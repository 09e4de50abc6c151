/* What scalar code does to reductions. */
#include "transforms/analysis/algebra.h"

#include <math.h>

#include "ir/arith.h"

/* How an op treats operands that are sums. */
typedef enum { OTHER, SUBTRACTS, NEGATES, PICKS_A_PART, MULTIPLIES, DIVIDES } arithmetic;

enum { NONE = -1 };

static const struct operator_rule {
  const char *name;
  int reduction, on_bits; /* The reduction that it is, and the one that it is on i1. */
  arithmetic arithmetic;
} operators[] = {
    {"arith.addf", REDIST_SUM, NONE, OTHER},
    {"arith.addi", REDIST_SUM, REDIST_XOR, OTHER},
    {"complex.add", REDIST_SUM, NONE, OTHER},
    {"arith.mulf", REDIST_PROD, NONE, MULTIPLIES},
    {"arith.muli", REDIST_PROD, REDIST_AND, MULTIPLIES},
    {"complex.mul", REDIST_PROD, NONE, MULTIPLIES},
    {"arith.subf", NONE, NONE, SUBTRACTS},
    {"arith.subi", NONE, NONE, SUBTRACTS},
    {"complex.sub", NONE, NONE, SUBTRACTS},
    {"arith.negf", NONE, NONE, NEGATES},
    {"complex.neg", NONE, NONE, NEGATES},
    {"complex.conj", NONE, NONE, NEGATES},
    {"complex.re", NONE, NONE, PICKS_A_PART},
    {"complex.im", NONE, NONE, PICKS_A_PART},
    {"arith.divf", NONE, NONE, DIVIDES},
    {"arith.minimumf", REDIST_MIN, NONE, OTHER},
    {"arith.maximumf", REDIST_MAX, NONE, OTHER},
    {"arith.minnumf", REDIST_MIN_NUMBER, NONE, OTHER},
    {"arith.maxnumf", REDIST_MAX_NUMBER, NONE, OTHER},
    {"arith.minsi", REDIST_MIN, REDIST_OR, OTHER},
    {"arith.maxsi", REDIST_MAX, REDIST_AND, OTHER},
    {"arith.minui", REDIST_MIN_UNSIGNED, REDIST_AND, OTHER},
    {"arith.maxui", REDIST_MAX_UNSIGNED, REDIST_OR, OTHER},
    {"arith.andi", REDIST_AND, REDIST_AND, OTHER},
    {"arith.ori", REDIST_OR, REDIST_OR, OTHER},
    {"arith.xori", REDIST_XOR, REDIST_XOR, OTHER},
};

static bool is_bit(MlirType type) {
  return mlirTypeIsAInteger(type) && mlirIntegerTypeGetWidth(type) == 1;
}

static struct operator_rule operator_of(MlirOperation op) {
  for (size_t i = 0; i < RD_COUNT(operators); i++) {
    if (!rd_op_is(op, operators[i].name))
      continue;
    struct operator_rule rule = operators[i];
    if (is_bit(mlirValueGetType(rd_result(op, 0))))
      rule = (struct operator_rule){rule.name, rule.on_bits, NONE, OTHER};
    return rule;
  }
  return (struct operator_rule){NULL, NONE, NONE, OTHER};
}

/* Follows the accumulator's only use, through steps of one kind, such as (acc + a) - b. */
bool rd_step_reduction(MlirValue accumulator, MlirValue next, redist_reduction *reduction) {
  int found = NONE;
  while (!mlirOperationIsNull(rd_only_user(accumulator)) && !mlirValueEqual(accumulator, next)) {
    MlirOpOperand use = mlirValueGetFirstUse(accumulator);
    struct operator_rule rule = operator_of(mlirOpOperandGetOwner(use));
    if (rule.arithmetic == SUBTRACTS && mlirOpOperandGetOperandNumber(use) == 0)
      rule.reduction = REDIST_SUM;
    if (rule.reduction == NONE || (found != NONE && found != rule.reduction))
      return false;
    found = rule.reduction;
    accumulator = rd_result(mlirOpOperandGetOwner(use), 0);
  }
  if (found == NONE || mlirOperationIsNull(rd_only_user(accumulator)))
    return false;
  *reduction = (redist_reduction)found;
  return true;
}

bool rd_rounds(MlirType type) {
  type = rd_element_type(type);
  return mlirTypeIsAFloat(type) || mlirTypeIsAComplex(type);
}

redist_reduction rd_masking_reduction(MlirType type) {
  return is_bit(rd_element_type(type)) || rd_rounds(type) ? REDIST_OR : REDIST_SUM;
}

bool rd_can_be_pending(MlirType type) {
  type = rd_element_type(type);
  if (mlirTypeIsAInteger(type))
    return mlirIntegerTypeIsSignless(type) && mlirIntegerTypeGetWidth(type) <= 64;
  if (mlirTypeIsAComplex(type))
    type = mlirComplexTypeGetElementType(type);
  return mlirTypeIsAIndex(type) || mlirTypeIsAF64(type) || mlirTypeIsAF32(type) ||
         mlirTypeIsAF16(type) || mlirTypeIsABF16(type);
}

bool rd_is_idempotent(redist_reduction reduction) {
  return reduction != REDIST_SUM && reduction != REDIST_PROD && reduction != REDIST_XOR;
}

MlirValue rd_build_neutral(rd_builder *builder, MlirType element, redist_reduction reduction) {
  if (reduction == REDIST_OR)
    return rd_build_zero(builder, element);
  if (mlirTypeIsAComplex(element)) {
    MlirType part = mlirComplexTypeGetElementType(element);
    MlirValue real = rd_build_neutral(builder, part, reduction);
    MlirValue imaginary = reduction == REDIST_PROD ? rd_build_float(builder, part, 0) : real;
    return rd_build_value(builder, "complex.create", element, RD_VALUES(real, imaginary));
  }
  /* Only the negative zero leaves both zeros as they are. */
  if (mlirTypeIsAFloat(element))
    return rd_build_float(builder, element, reduction == REDIST_PROD ? 1 : -0.0);
  return rd_build_integer(builder, element, reduction == REDIST_PROD);
}

MlirValue rd_build_zero(rd_builder *builder, MlirType element) {
  if (!mlirTypeIsAComplex(element))
    return mlirTypeIsAFloat(element) ? rd_build_float(builder, element, 0)
                                     : rd_build_integer(builder, element, 0);
  MlirValue part = rd_build_zero(builder, mlirComplexTypeGetElementType(element));
  return rd_build_value(builder, "complex.create", element, RD_VALUES(part, part));
}

/* The real number that a scalar of the generic's body always is, or NaN. Sees through operands
 * that are scalars, splat constants or fills. */
static double constant_of(MlirOperation generic, MlirValue value) {
  if (mlirValueIsABlockArgument(value) &&
      mlirBlockEqual(mlirBlockArgumentGetOwner(value), rd_body(generic, 0)))
    value = rd_operand(generic, (int)mlirBlockArgumentGetArgNumber(value));
  MlirOperation producer = rd_producer(value);
  if (rd_op_is(producer, "linalg.generic") && mlirOperationGetNumResults(producer) == 1) {
    MlirBlock body = rd_body(producer, 0);
    MlirValue yielded = rd_operand(mlirBlockGetTerminator(body), 0);
    if (mlirValueIsABlockArgument(yielded) &&
        mlirBlockEqual(mlirBlockArgumentGetOwner(yielded), body))
      yielded = rd_operand(producer, (int)mlirBlockArgumentGetArgNumber(yielded));
    /* A reduction over nothing keeps its `outs`, whatever it would yield. */
    MlirOperation start =
        rd_producer(rd_operand(producer, (int)mlirOperationGetNumOperands(producer) - 1));
    if (!rd_op_is(start, "tensor.empty"))
      return NAN;
    value = yielded;
    producer = rd_producer(value);
  }
  int64_t integer;
  if (rd_constant_integer(value, &integer))
    return (double)integer;
  if (!rd_op_is(producer, "arith.constant"))
    return NAN;
  MlirAttribute constant = rd_attribute(producer, "value");
  if (mlirAttributeIsADenseElements(constant) && mlirDenseElementsAttrIsSplat(constant))
    constant = mlirDenseElementsAttrGetSplatValue(constant);
  return mlirAttributeIsAFloat(constant) ? mlirFloatAttrGetValueDouble(constant) : NAN;
}

bool rd_fill_survives(MlirOperation generic, redist_reduction reduction) {
  MlirValue yielded = rd_operand(mlirBlockGetTerminator(rd_body(generic, 0)), 0);
  return rd_is_idempotent(reduction) || constant_of(generic, yielded) == (reduction == REDIST_PROD);
}

/* A scalar either does not depend on the pending arguments, or keeps some reductions pending. */
typedef struct {
  bool depends;
  uint32_t pending;
} dependence;

static dependence dependence_of(const rd_map *known, MlirValue value) {
  const dependence *found = rd_map_get(known, value.ptr);
  return found ? *found : (dependence){0};
}

typedef struct {
  MlirOperation generic;
  bool reassociates; /* Every op may, whatever its flags say. */
  rd_map known;
} body_walk;

/* Shares times an infinity are infinities of both signs, or NaN where a share is zero. */
static bool is_finite_factor(const body_walk *walk, MlirOperation product, int operand) {
  MlirValue factor = rd_operand(product, operand);
  return !rd_rounds(mlirValueGetType(factor)) || isfinite(constant_of(walk->generic, factor)) ||
         rd_arith_flags_of(product).never_infinite;
}

/* Shares may be huge where their sum is small. So even adding two sums share by share can overflow,
 * or lose one of them, where the program does not. Integers are safe as long as they may wrap. */
static bool may_work_on_shares(const body_walk *walk, MlirOperation op) {
  rd_arith_flags flags = rd_arith_flags_of(op);
  return rd_rounds(mlirValueGetType(rd_result(op, 0))) ? walk->reassociates || flags.reassociates
                                                       : !flags.never_wraps;
}

static uint32_t passed_by_select(const body_walk *walk, MlirOperation op) {
  uint32_t pending = dependence_of(&walk->known, rd_operand(op, 0)).depends ? 0 : UINT32_MAX;
  for (int i = 1; i <= 2; i++)
    pending &= constant_of(walk->generic, rd_operand(op, i)) == 0
                   ? 1U << REDIST_SUM | 1U << REDIST_OR
                   : dependence_of(&walk->known, rd_operand(op, i)).pending;
  return pending;
}

static uint32_t passed_by(const body_walk *walk, MlirOperation op) {
  if (rd_op_is(op, "arith.select"))
    return passed_by_select(walk, op);
  const uint32_t sum = 1U << REDIST_SUM;
  dependence in[2] = {{0}};
  for (int i = 0; i < mlirOperationGetNumOperands(op) && i < 2; i++)
    in[i] = dependence_of(&walk->known, rd_operand(op, i));
  struct operator_rule rule = operator_of(op);
  uint32_t both = in[0].pending & in[1].pending;
  uint32_t scaled = in[1].depends ? 0 : in[0].pending & sum;
  if (rule.arithmetic == PICKS_A_PART)
    return in[0].pending & (sum | 1U << REDIST_OR);
  bool exact = rule.reduction != NONE && rd_is_idempotent((redist_reduction)rule.reduction);
  if (!exact && !may_work_on_shares(walk, op))
    return 0;
  switch (rule.arithmetic) {
  case SUBTRACTS:
    return both & sum;
  case NEGATES:
    return scaled;
  case DIVIDES:
    /* Shares divided by zero are infinities of both signs, whose sum is NaN. */
    return fabs(constant_of(walk->generic, rd_operand(op, 1))) > 0 ? scaled : 0;
  case MULTIPLIES:
    if (in[0].depends && in[1].depends)
      return both & 1U << REDIST_PROD;
    return is_finite_factor(walk, op, in[0].depends) ? in[in[1].depends].pending & sum : 0;
  default:
    return rule.reduction == NONE ? 0 : both & 1U << rule.reduction;
  }
}

uint32_t rd_linear_reductions(rd_ir *ir, MlirOperation generic, rd_integers arguments,
                              bool reassociates) {
  static const dependence anything = {true, UINT32_MAX};
  MlirBlock body = rd_body(generic, 0);
  body_walk walk = {generic, reassociates, {.arena = ir->arena}};
  for (int i = 0; i < arguments.count; i++)
    rd_map_put(&walk.known, mlirBlockGetArgument(body, arguments.items[i]).ptr, &anything);
  rd_ops ops = rd_block_ops(ir, body);
  for (int i = 0; i + 1 < ops.count; i++) {
    MlirOperation op = ops.items[i];
    if (mlirOperationGetNumRegions(op) || mlirOperationGetNumResults(op) != 1)
      return 0;
    dependence result = {0};
    for (int o = 0; o < mlirOperationGetNumOperands(op); o++)
      result.depends |= dependence_of(&walk.known, rd_operand(op, o)).depends;
    if (!result.depends)
      continue;
    result.pending = passed_by(&walk, op);
    if (!result.pending)
      return 0;
    rd_map_put(&walk.known, rd_result(op, 0).ptr, RD_COPY(ir->arena, dependence, &result, 1));
  }
  return dependence_of(&walk.known, rd_operand(ops.items[ops.count - 1], 0)).pending;
}

bool rd_accumulator_reassociates(MlirValue accumulator) {
  MlirOperation step = rd_only_user(accumulator);
  return !mlirOperationIsNull(step) && rd_arith_flags_of(step).reassociates;
}
