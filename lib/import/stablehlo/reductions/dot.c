/* dot_general, with the precision that its `algorithm` asks for, and its older spellings. */
#include <string.h>

#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/base/lists.h"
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

void rd_hlo_lower_dot(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_hlo_dot_dims dims = {
      .summed = {RD_INTEGERS(operands.items[0].shape.count - 1), RD_INTEGERS(0)}};
  *results = rd_hlo_dot(hlo, operands.items[0], operands.items[1], dims, results->element);
}

/* Each letter of an einsum is a loop: first those of the result, then those that are summed. */
typedef struct {
  rd_integers letters, extents;
} einsum_loops;

/* Reads one term, such as "ij", of a tensor with this shape, and gives each dimension's loop. */
static rd_integers read_term(rd_hlo *hlo, const char *term, rd_integers shape,
                             einsum_loops *loops) {
  rd_integers places = {0};
  for (; (*term | 32) >= 'a' && (*term | 32) <= 'z' && places.count < shape.count; term++) {
    if (rd_list_find(loops->letters, *term) < 0) {
      RD_PUSH(hlo->ir->arena, &loops->letters, (unsigned char)*term);
      RD_PUSH(hlo->ir->arena, &loops->extents, shape.items[places.count]);
    }
    int loop = rd_list_find(loops->letters, *term);
    rd_hlo_require(hlo, loops->extents.items[loop] == shape.items[places.count],
                   "has different extents for the letter '%c'", *term);
    RD_PUSH(hlo->ir->arena, &places, loop);
  }
  rd_hlo_require(hlo, places.count == shape.count && (!*term || *term == ',' || *term == '-'),
                 "needs a letter for each dimension in its 'einsum_config'");
  return places;
}

void rd_hlo_lower_einsum(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_ir *ir = hlo->ir;
  const char *config = rd_string_of(ir, rd_attribute(hlo->op, "einsum_config"));
  const char *arrow = config ? strstr(config, "->") : NULL;
  const char *comma = config ? strchr(config, ',') : NULL;
  if (!arrow || (comma != NULL) != (operands.count == 2)) {
    rd_hlo_require(hlo, false, "needs an 'einsum_config' such as \"ij,jk->ik\"");
    return;
  }
  einsum_loops loops = {0};
  int rank = results->shape.count;
  rd_hlo_require(hlo, rd_list_is_dims(read_term(hlo, arrow + 2, results->shape, &loops), rank),
                 "repeats a letter of its result");
  rd_hlo_widen_factors(hlo, operands);
  rd_hlo_value one =
      rd_hlo_uniform(rd_hlo_number(hlo, operands.items[0].element, 1), (rd_integers){0});
  rd_hlo_values factors = RD_HLO_VALUES(operands.items[0], comma ? operands.items[1] : one);
  rd_integers left = read_term(hlo, config, factors.items[0].shape, &loops);
  rd_integers right = read_term(hlo, comma ? comma + 1 : "", factors.items[1].shape, &loops);
  if (hlo->failed || rd_hlo_sums_nothing(hlo, factors, results))
    return;
  if (!comma && loops.letters.count == rank) {
    *results = rd_hlo_broadcast(hlo, factors.items[0], results->shape, left);
    return;
  }
  rd_hlo_nest nest = rd_hlo_start_nest(hlo, loops.letters.count,
                                       rd_list_range(ir, rank, loops.letters.count - rank));
  rd_hlo_read(&nest, factors.items[0], left);
  rd_hlo_read(&nest, factors.items[1], right);
  *results = rd_hlo_leave_products(
      &nest, rd_hlo_enter_products(&nest, results->shape, results->element), results->element);
}
