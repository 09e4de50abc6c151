/* dot_general, with the precision that its `algorithm` asks for. */
#include <string.h>

#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/reductions/contraction.h"
#include "import/stablehlo/walk/ops.h"

static MlirType float_type(rd_hlo *hlo, const char *name) {
  MlirType type = hlo->failed ? (MlirType){NULL} : mlirTypeParseGet(hlo->ir->context, rd_ref(name));
  return rd_hlo_require(hlo, !mlirTypeIsNull(type) && mlirTypeIsAFloat(type),
                        "needs floating-point types in its 'algorithm'")
             ? type
             : mlirF32TypeGet(hlo->ir->context);
}

/* tf32 is f32 with fewer digits, and has no arithmetic of its own. */
static rd_hlo_value round_to(rd_hlo *hlo, rd_hlo_value value, MlirType type) {
  if (!mlirTypeIsATF32(type))
    return rd_hlo_convert_all(hlo, value, type);
  return rd_hlo_reduce_precision(
      hlo, rd_hlo_convert_all(hlo, value, mlirF32TypeGet(hlo->ir->context)), 8, 10);
}

/* Rounds the factors, and gives the type to sum in. An algorithm of several passes builds the
 * accumulator's precision from narrower pieces, so its factors keep that precision. */
static MlirType apply_algorithm(rd_hlo *hlo, rd_hlo_values factors) {
  static const char *const names[] = {"lhs_precision_type",
                                      "rhs_precision_type",
                                      "lhs_component_count",
                                      "rhs_component_count",
                                      "accumulation_type",
                                      "num_primitive_operations",
                                      "allow_imprecise_accumulation",
                                      NULL};
  enum { PRECISION = 0, COMPONENTS = 2, ACCUMULATOR = 4, PASSES };
  const char **words = rd_hlo_words(hlo, "algorithm", names);
  MlirType accumulator = float_type(hlo, words[ACCUMULATOR]);
  for (int i = 0; i < 2; i++) {
    rd_hlo_require(hlo, !mlirTypeIsAComplex(factors.items[i].element),
                   "cannot apply an 'algorithm' to complex numbers");
    bool is_whole = strcmp(words[PASSES], "1") == 0 && strcmp(words[COMPONENTS + i], "1") == 0;
    factors.items[i] = round_to(hlo, factors.items[i],
                                is_whole ? float_type(hlo, words[PRECISION + i]) : accumulator);
  }
  return accumulator;
}

void rd_hlo_lower_dot_general(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  static const char *const names[] = {"lhs_batching_dimensions", "rhs_batching_dimensions",
                                      "lhs_contracting_dimensions", "rhs_contracting_dimensions",
                                      NULL};
  const rd_integers *fields = rd_hlo_fields(hlo, "dot_dimension_numbers", names);
  rd_hlo_dot_dims dims = {{fields[0], fields[1]}, {fields[2], fields[3]}};
  MlirType sums = mlirAttributeIsNull(rd_attribute(hlo->op, "algorithm"))
                      ? results->element
                      : apply_algorithm(hlo, operands);
  *results = rd_hlo_convert_all(
      hlo, rd_hlo_dot(hlo, operands.items[0], operands.items[1], dims, sums), results->element);
}
