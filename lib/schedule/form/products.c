/* The kernels take any loops with any strides, so only the types limit what is a product. */
#include "schedule/form/products.h"

#include <math.h>
#include <string.h>

#include "kernels/product/product.h"

/* For each multiplier, the factors that it takes. Earlier ones are faster. */
static const struct {
  const char *multiplier, *result;
  struct {
    const char *element, *widening, *reader;
  } factors[4];
} multipliers[] = {
    {"f32",
     "f32",
     {{"f32", NULL, NULL},
      {"bf16", "arith.extf", "bf16"},
      {"f16", "arith.extf", "f16"},
      {"i8", "arith.sitofp", "i8"}}},
    {"f64", "f64", {{"f64", NULL, NULL}, {"f32", "arith.extf", "f32"}}},
    {"complex_f32", "complex<f32>", {{"complex<f32>", NULL, NULL}}},
    {"complex_f64", "complex<f64>", {{"complex<f64>", NULL, NULL}}},
    {"i8", "i32", {{"i8", "arith.extsi", NULL}}},
    {"i16",
     "i32",
     {{"i16", "arith.extsi", NULL}, {"i8", "arith.extsi", "i8"}, {"i8", "arith.extui", "ui8"}}},
    {"i32", "i32", {{"i32", NULL, NULL}}}};

rd_loop_role rd_role_of(const rd_generic *generic, int loop) {
  bool a = rd_access_follows(&generic->accesses[0], loop);
  bool b = rd_access_follows(&generic->accesses[1], loop);
  bool c = rd_access_follows(&generic->accesses[2], loop);
  return a + b + c != 2 ? RD_LOOP_OTHER : !b ? RD_LOOP_M : !a ? RD_LOOP_N : RD_LOOP_K;
}

bool rd_has_product_loops(rd_ir *ir, const rd_generic *generic) {
  if (generic->input_count != 2 || generic->output_count != 1 ||
      generic->loop_count > RT_MOST_PRODUCT_LOOPS)
    return false;
  for (const rd_access *access = generic->accesses; access < generic->accesses + 2; access++)
    if (!rd_is_tensor(access->value) || !rd_access_is_linear(access))
      return false;
  return rd_form_of_loops(ir, generic) == RD_FORM_REDUCTION;
}

MlirOperation rd_multiplier_of(MlirOperation op, const rd_generic *generic) {
  static const char *const pairs[][2] = {
      {"arith.addf", "arith.mulf"}, {"arith.addi", "arith.muli"}, {"complex.add", "complex.mul"}};
  MlirOperation sum = rd_combiner_of(op, generic, 0);
  for (size_t i = 0; i < RD_COUNT(pairs); i++)
    if (rd_op_is(sum, pairs[i][0]) &&
        rd_op_is(rd_producer(rd_term_of(op, generic, 0)), pairs[i][1]))
      return rd_producer(rd_term_of(op, generic, 0));
  return (MlirOperation){NULL};
}

static bool is_type(rd_ir *ir, MlirType type, const char *name) {
  return name && mlirTypeEqual(type, mlirTypeParseGet(ir->context, rd_ref(name)));
}

static bool same_name(const char *a, const char *b) {
  return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool takes(rd_ir *ir, size_t multiplier, rd_factor factor, const char **reader) {
  for (size_t i = 0; i < RD_COUNT(multipliers->factors); i++)
    if (same_name(factor.widening, multipliers[multiplier].factors[i].widening) &&
        is_type(ir, factor.element, multipliers[multiplier].factors[i].element)) {
      *reader = multipliers[multiplier].factors[i].reader;
      return true;
    }
  return false;
}

rd_product_kernels rd_find_product_kernels(rd_ir *ir, const rd_factor *factors, MlirType result) {
  for (size_t i = 0; i < RD_COUNT(multipliers); i++) {
    rd_product_kernels found = {multipliers[i].multiplier,
                                {NULL},
                                mlirTypeIsAInteger(result),
                                mlirTypeIsABF16(factors[0].element) &&
                                    mlirTypeIsABF16(factors[1].element)};
    if (is_type(ir, result, multipliers[i].result) && takes(ir, i, factors[0], &found.readers[0]) &&
        takes(ir, i, factors[1], &found.readers[1]))
      return found;
  }
  return (rd_product_kernels){0};
}

rd_product_kernels rd_product_kernels_of(rd_ir *ir, MlirOperation op, const rd_generic *generic) {
  MlirOperation product = rd_multiplier_of(op, generic);
  if (mlirOperationIsNull(product))
    return (rd_product_kernels){0};
  rd_factor factors[2];
  for (int i = 0; i < 2; i++) {
    MlirValue input = mlirBlockGetArgument(rd_body(op, 0), i), factor = rd_operand(product, i);
    factors[i] = (rd_factor){mlirValueGetType(input), NULL};
    if (!mlirValueIsABlockArgument(factor) &&
        mlirOperationGetNumOperands(rd_producer(factor)) == 1) {
      factors[i].widening = rd_op_name(ir, rd_producer(factor));
      factor = rd_operand(rd_producer(factor), 0);
    }
    if (!mlirValueEqual(factor, input))
      return (rd_product_kernels){0};
  }
  return rd_find_product_kernels(ir, factors, mlirValueGetType(rd_result(product, 0)));
}

static bool is_zero(MlirAttribute number) {
  if (mlirAttributeIsAArray(number))
    return is_zero(mlirArrayAttrGetElement(number, 0)) &&
           is_zero(mlirArrayAttrGetElement(number, 1));
  if (mlirAttributeIsAInteger(number))
    return mlirIntegerAttrGetValueInt(number) == 0;
  return mlirAttributeIsAFloat(number) && mlirFloatAttrGetValueDouble(number) == 0 &&
         !signbit(mlirFloatAttrGetValueDouble(number));
}

bool rd_is_all_zero(rd_ir *ir, MlirValue tile) {
  MlirValue value = tile;
  while (rd_is_tensor(value)) {
    MlirOperation fill = rd_producer(value);
    if (!rd_is_single_map(ir, fill))
      return false;
    value = rd_operand(mlirBlockGetTerminator(rd_body(fill, 0)), 0);
    if (mlirValueIsABlockArgument(value) &&
        mlirBlockEqual(mlirBlockArgumentGetOwner(value), rd_body(fill, 0)))
      value = rd_operand(fill, (int)mlirBlockArgumentGetArgNumber(value));
  }
  MlirOperation constant = rd_producer(value);
  return (rd_op_is(constant, "arith.constant") || rd_op_is(constant, "complex.constant")) &&
         is_zero(rd_attribute(constant, "value"));
}

bool rd_check_product(rd_ir *ir, MlirOperation op, const rd_generic *generic) {
  if (!rd_has_attribute(op, RD_PRODUCT))
    return true;
  if (!rd_has_product_loops(ir, generic) || !rd_product_kernels_of(ir, op, generic).multiplier)
    return rd_op_error(ir, op,
                       RD_PRODUCT " needs a reduction `out + a * b` with linear subscripts, in "
                                  "types that the kernels multiply");
  if (rd_has_attribute(op, RD_FROM_ZERO) && !rd_is_all_zero(ir, rd_operand(op, 2)))
    return rd_op_error(ir, op, RD_FROM_ZERO " needs an output of zeros");
  return true;
}
