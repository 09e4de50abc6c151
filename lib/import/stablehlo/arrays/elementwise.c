/* Ops that compute each cell from the same cell of their operands. */
#include <math.h>

#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/base/nest.h"
#include "import/stablehlo/walk/blocks.h"
#include "import/stablehlo/walk/combiner.h"
#include "import/stablehlo/walk/ops.h"

rd_hlo_value rd_hlo_map(rd_hlo *hlo, rd_hlo_values operands, rd_integers shape, MlirType element,
                        rd_hlo_cell_function *function, const void *data) {
  bool uniform = true;
  for (int i = 0; i < operands.count; i++)
    uniform &= operands.items[i].uniform;
  if (uniform) {
    rd_hlo_scalar *cells = RD_NEW(hlo->ir->arena, rd_hlo_scalar, operands.count);
    for (int i = 0; i < operands.count; i++)
      cells[i] = rd_hlo_scalar_of(hlo, operands.items[i]);
    return rd_hlo_uniform(function(hlo, cells, operands.count, data), shape);
  }
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, shape, element);
  for (int i = 0; i < operands.count; i++)
    rd_hlo_read(&nest, operands.items[i], rd_list_range(hlo->ir, 0, operands.items[i].shape.count));
  rd_hlo_scalar cell = function(hlo, rd_hlo_enter(&nest), operands.count, data);
  return *rd_hlo_leave(&nest, &cell);
}

/* Only the condition of a select and the bounds of a clamp may have rank 0 instead. */
static bool check_shapes(rd_hlo *hlo, rd_hlo_values operands, rd_integers shape) {
  for (int i = 0; i < operands.count; i++)
    rd_hlo_require(hlo,
                   rd_list_equal(operands.items[i].shape, shape) ||
                       (operands.count == 3 && operands.items[i].shape.count == 0),
                   "needs operands of its result's shape");
  return !hlo->failed;
}

static bool check_elements(rd_hlo *hlo, rd_hlo_values operands) {
  bool selects =
      rd_op_is(hlo->op, "stablehlo.select") || rd_op_is(hlo->op, "chlo.broadcast_select");
  if (selects)
    rd_hlo_require(hlo, rd_hlo_kind_of(operands.items[0].element) == RD_HLO_BOOLEAN,
                   "needs a condition of i1");
  for (int i = selects; i < operands.count; i++)
    rd_hlo_require(hlo, mlirTypeEqual(operands.items[i].element, operands.items[selects].element),
                   "needs operands of one element type");
  return !hlo->failed;
}

static rd_hlo_scalar apply_rule(rd_hlo *hlo, const rd_hlo_scalar *cells, int count,
                                const void *rule) {
  (void)count;
  return rd_hlo_apply(hlo, rule, cells);
}

static rd_hlo_scalar apply_formula(rd_hlo *hlo, const rd_hlo_scalar *cells, int count,
                                   const void *formula) {
  return rd_hlo_evaluate(hlo, formula, cells, count);
}

rd_hlo_value rd_hlo_map_formula(rd_hlo *hlo, rd_hlo_values operands, MlirType element,
                                const char *formula) {
  return rd_hlo_map(hlo, operands, operands.items[0].shape, element, apply_formula, formula);
}

rd_hlo_value rd_hlo_map_rule(rd_hlo *hlo, rd_hlo_values operands, rd_integers shape,
                             MlirType element, const rd_hlo_rule *rule) {
  return rd_hlo_map(hlo, operands, shape, element, apply_rule, rule);
}

void rd_hlo_lower_elementwise(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  if (check_shapes(hlo, operands, results->shape) && check_elements(hlo, operands))
    *results = rd_hlo_map_rule(hlo, operands, results->shape, results->element,
                               rd_hlo_rule_of(rd_hlo_op_name(hlo->ir, hlo->op)));
}

static rd_hlo_scalar high_product(rd_hlo *hlo, const rd_hlo_scalar *cells, int count,
                                  const void *data) {
  (void)count;
  (void)data;
  return rd_hlo_high_product(hlo, cells[0], cells[1]);
}

void rd_hlo_lower_mulhi(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_hlo_require(hlo, rd_hlo_is_integer(operands.items[0].element), "needs integers");
  if (check_shapes(hlo, operands, results->shape) && check_elements(hlo, operands))
    *results = rd_hlo_map(hlo, operands, results->shape, results->element, high_product, NULL);
}

void rd_hlo_lower_compare(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  static const char *const directions[] = {"EQ", "NE", "LT", "LE", "GT", "GE", NULL};
  static const char *const symbols[] = {"==", "!=", "<", "<=", ">", ">="};
  static const char *const orders[] = {"TOTALORDER", "FLOAT", "SIGNED", "UNSIGNED", "NOTYPE", NULL};
  const char *symbol = symbols[rd_hlo_choice(hlo, "comparison_direction", directions)];
  bool total = !mlirAttributeIsNull(rd_attribute(hlo->op, "compare_type")) &&
               rd_hlo_choice(hlo, "compare_type", orders) == 0;
  const char *formula = total
                            ? rd_format(hlo->ir->arena, "total_order(a) %s total_order(b)", symbol)
                            : rd_format(hlo->ir->arena, "a %s b", symbol);
  if (check_shapes(hlo, operands, results->shape) && check_elements(hlo, operands))
    *results = rd_hlo_map_formula(hlo, operands, results->element, formula);
}

static rd_hlo_scalar convert_cell(rd_hlo *hlo, const rd_hlo_scalar *cells, int count,
                                  const void *type) {
  (void)count;
  return rd_hlo_convert(hlo, *cells, *(const MlirType *)type);
}

rd_hlo_value rd_hlo_convert_all(rd_hlo *hlo, rd_hlo_value value, MlirType element) {
  if (hlo->failed || rd_hlo_relabel(&value, element))
    return value;
  return rd_hlo_map(hlo, RD_HLO_VALUES(value), value.shape, element, convert_cell, &element);
}

void rd_hlo_lower_convert(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  *results = rd_hlo_convert_all(hlo, operands.items[0], results->element);
}

typedef struct {
  int64_t exponent, mantissa;
} float_format;

static rd_hlo_scalar reduce_precision(rd_hlo *hlo, const rd_hlo_scalar *cells, int count,
                                      const void *data) {
  (void)count;
  const float_format *format = data;
  rd_hlo_scalar value = *cells;
  int width = rd_hlo_width(value.type);
  int mantissa = width == 64 ? 52 : width == 32 ? 23 : mlirTypeIsAF16(value.type) ? 10 : 7;
  if (format->mantissa < mantissa)
    value = RD_HLO_EVALUATE(
        hlo,
        "x = bits(a); last = 1 << b; odd = x >> b & 1;"
        "a != a ? a : from_bits(x + (last >> 1) - 1 + odd & -last)",
        value,
        rd_hlo_number(hlo, rd_hlo_integer_type(hlo, width), (double)(mantissa - format->mantissa)));
  if (format->exponent >= width - 1 - mantissa)
    return value;
  int bias = (1 << (format->exponent - 1)) - 1;
  rd_hlo_scalar too_large = rd_hlo_number(hlo, value.type, ldexp(1, bias + 1));
  return RD_HLO_EVALUATE(hlo, "abs(a) >= b ? a * inf : abs(a) < c ? a * 0 : a", value, too_large,
                         rd_hlo_number(hlo, value.type, ldexp(1, 1 - bias)));
}

rd_hlo_value rd_hlo_reduce_precision(rd_hlo *hlo, rd_hlo_value value, int64_t exponent_bits,
                                     int64_t mantissa_bits) {
  return rd_hlo_map(hlo, RD_HLO_VALUES(value), value.shape, value.element, reduce_precision,
                    &(float_format){exponent_bits, mantissa_bits});
}

void rd_hlo_lower_reduce_precision(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_hlo_value value = operands.items[0];
  int64_t exponent_bits = rd_hlo_integer(hlo, "exponent_bits", 1);
  int64_t mantissa_bits = rd_hlo_integer(hlo, "mantissa_bits", 0);
  rd_hlo_require(hlo, rd_hlo_kind_of(value.element) == RD_HLO_FLOAT, "is not supported on %s",
                 rd_type_text(hlo->ir, value.element));
  if (!hlo->failed)
    *results = rd_hlo_reduce_precision(hlo, value, exponent_bits, mantissa_bits);
}

static rd_hlo_scalar apply_body(rd_hlo *hlo, const rd_hlo_scalar *cells, int count,
                                const void *body) {
  return *rd_hlo_call_scalar(hlo, *(const MlirBlock *)body, cells, count, 1);
}

void rd_hlo_lower_map(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  MlirBlock body = rd_hlo_region(hlo, hlo->op, 0);
  if (check_shapes(hlo, operands, results->shape))
    *results = rd_hlo_map(hlo, operands, results->shape, results->element, apply_body, &body);
}
