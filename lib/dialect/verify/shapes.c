/* Checks the shapes, elements and attributes of the ops that work on arrays. In the per-rank
 * form, an array's shape is that of its tile's layout. */
#include <inttypes.h>
#include <string.h>

#include "dialect/routed.h"
#include "dialect/verify/checks.h"
#include "support/checked.h"

static rd_integers shape_of(rd_verifier *self, MlirOperation op, MlirValue tensor) {
  rd_integers shape = rd_shape(self->ir, mlirValueGetType(tensor));
  for (int d = 0; self->per_rank && d < shape.count; d++)
    shape.items[d] = rd_tile_layout(self, op, tensor)->dims[d].extent;
  return shape;
}

static MlirType element_of(MlirValue value) {
  return rd_element_type(mlirValueGetType(value));
}

/* An unknown extent may equal anything. */
static bool may_equal(int64_t a, int64_t b) {
  return a < 0 || b < 0 || a == b;
}

static bool shapes_may_equal(rd_integers a, rd_integers b) {
  bool equal = a.count == b.count;
  for (int d = 0; equal && d < a.count; d++)
    equal = may_equal(a.items[d], b.items[d]);
  return equal;
}

static bool fault(rd_verifier *self, MlirOperation op, const char *what) {
  return rd_op_error(self->ir, op, "%s: %s", rd_op_name(self->ir, op), what);
}

static bool check_same_element(rd_verifier *self, MlirOperation op, MlirValue a, MlirValue b) {
  rd_ir *ir = self->ir;
  return mlirTypeEqual(element_of(a), element_of(b)) ||
         fault(self, op,
               rd_format(ir->arena, "the element types %s and %s differ",
                         rd_type_text(ir, element_of(a)), rd_type_text(ir, element_of(b))));
}

static bool check_dimension(rd_verifier *self, MlirOperation op, const char *name, int64_t dim,
                            int dim_count) {
  return (dim >= 0 && dim < dim_count) ||
         fault(self, op,
               rd_format(self->ir->arena, "'%s' names dimension %" PRId64 " of a tensor with %d",
                         name, dim, dim_count));
}

/* Checks that the symbol, from that attribute, names a function of that type. */
static bool check_symbol(rd_verifier *self, MlirOperation op, const char *attribute,
                         MlirAttribute symbol, rd_types inputs, MlirType result) {
  rd_ir *ir = self->ir;
  const char *name = rd_string_of(ir, symbol);
  MlirOperation function = {name ? rd_map_get_bytes(&self->functions, name, strlen(name)) : NULL};
  MlirType type = mlirFunctionTypeGet(ir->context, inputs.count, inputs.items, 1, &result);
  if (!mlirOperationIsNull(function) && mlirTypeEqual(rd_function_type(function), type) &&
      !mlirBlockIsNull(rd_body(function, 0)))
    return true;
  return fault(self, op,
               rd_format(ir->arena, "'%s' must name a function of type %s, with a body", attribute,
                         rd_type_text(ir, type)));
}

static bool check_function(rd_verifier *self, MlirOperation op, const char *attribute,
                           rd_types inputs, MlirType result) {
  return check_symbol(self, op, attribute, rd_attribute(op, attribute), inputs, result);
}

/* -1 if unknown. */
static int64_t element_count(rd_integers shape) {
  int64_t count = 1;
  for (int d = 0; d < shape.count; d++)
    if (shape.items[d] < 0 || !rd_multiply(count, shape.items[d], &count))
      return -1;
  return count;
}

bool rd_check_reshape(rd_verifier *self, MlirOperation op) {
  if (!check_same_element(self, op, rd_operand(op, 0), rd_result(op, 0)))
    return false;
  if (self->per_rank)
    return true; /* There, it is the tiles that must agree. */
  int64_t from = element_count(shape_of(self, op, rd_operand(op, 0)));
  int64_t to = element_count(shape_of(self, op, rd_result(op, 0)));
  return may_equal(from, to) ||
         fault(self, op,
               rd_format(self->ir->arena, "%" PRId64 " elements cannot become %" PRId64, from, to));
}

bool rd_check_extend(rd_verifier *self, MlirOperation op) {
  enum { MAX_TURNS = 16 }; /* So that the windows that read it are within a layout's own limit. */
  rd_ir *ir = self->ir;
  rd_integers shape = shape_of(self, op, rd_operand(op, 0));
  rd_integers low = rd_integers_of(ir, rd_attribute(op, "low"));
  rd_integers high = rd_integers_of(ir, rd_attribute(op, "high"));
  rd_integers periodic = rd_integers_of(ir, rd_attribute(op, "periodic"));
  if (low.count != shape.count || high.count != shape.count)
    return fault(self, op, "'low' and 'high' need one integer for each dimension");
  for (int d = 0; d < shape.count; d++) {
    int64_t added, *extent = &shape.items[d];
    if (low.items[d] < 0 || high.items[d] < 0 || !rd_add(low.items[d], high.items[d], &added) ||
        (*extent >= 0 && !rd_add(*extent, added, extent)))
      return fault(self, op, "'low' and 'high' must not be negative, nor overflow");
  }
  for (int i = 0; i < periodic.count; i++) {
    int64_t d = periodic.items[i];
    if (!check_dimension(self, op, "periodic", d, shape.count))
      return false;
    int64_t added = low.items[d] + high.items[d];
    if (shape.items[d] >= 0 && rd_ceil_divide(added, MAX_TURNS) > shape.items[d] - added)
      return fault(self, op,
                   rd_format(ir->arena, "a periodic dimension may gain at most %d times its extent",
                             MAX_TURNS));
  }
  if (!shapes_may_equal(shape, shape_of(self, op, rd_result(op, 0))))
    return fault(self, op, "each extent of the result must be the operand's plus 'low' and 'high'");
  return check_same_element(self, op, rd_operand(op, 0), rd_result(op, 0));
}

/* For an op that gives its first operand, changed by its second. */
static bool check_update(rd_verifier *self, MlirOperation op) {
  if (!mlirTypeEqual(mlirValueGetType(rd_operand(op, 0)), mlirValueGetType(rd_result(op, 0))))
    return fault(self, op, "the result must have the type of the first operand");
  return check_same_element(self, op, rd_operand(op, 0), rd_operand(op, 1));
}

bool rd_check_insert(rd_verifier *self, MlirOperation op) {
  rd_integers into = shape_of(self, op, rd_operand(op, 0));
  rd_integers source = shape_of(self, op, rd_operand(op, 1));
  if (source.count != into.count || mlirOperationGetNumOperands(op) != 2 + into.count)
    return fault(self, op, "it takes two tensors of one rank, and an offset for each dimension");
  for (int d = 0; d < into.count; d++) {
    int64_t offset = 0;
    rd_constant_integer(rd_operand(op, 2 + d), &offset);
    if (offset < 0 || (into.items[d] >= 0 && offset > into.items[d] - rd_max(source.items[d], 0)))
      return fault(self, op,
                   rd_format(self->ir->arena, "dimension %d is written out of bounds", d));
  }
  return check_update(self, op);
}

static bool check_indices(rd_verifier *self, MlirOperation op, const rd_indexing *indexing) {
  rd_integers values = shape_of(self, op, indexing->values), spanned = {0};
  for (int i = 0; i < indexing->index_dimensions.count; i++) {
    int64_t dim = indexing->index_dimensions.items[i];
    if (!check_dimension(self, op, "index_dimensions", dim, values.count))
      return false;
    RD_PUSH(self->ir->arena, &spanned, values.items[dim]);
  }
  for (int i = 0; i < indexing->indices.count; i++) {
    MlirType element = element_of(indexing->indices.items[i]);
    if (!shapes_may_equal(spanned, shape_of(self, op, indexing->indices.items[i])) ||
        !(mlirTypeIsAInteger(element) || mlirTypeIsAIndex(element)))
      return fault(self, op, "indices must be integers that span the updates' 'index_dimensions'");
    if (rd_is_routed(op) && !rd_is_routable_index(element))
      return fault(self, op, "indices must have 32 or 64 bits");
  }
  return true;
}

bool rd_check_lookup(rd_verifier *self, MlirOperation op) {
  rd_indexing indexing = rd_indexing_of(self->ir, op);
  rd_integers table = shape_of(self, op, indexing.table), dims = indexing.dimensions;
  rd_integers values = shape_of(self, op, indexing.values);
  int indexed = 0;
  for (int d = 0; d < dims.count; d++)
    indexed += dims.items[d] == -1;
  if (dims.count != table.count || indexing.indices.count != indexed ||
      (rd_is_routed(op) && indexed == 0))
    return fault(self, op,
                 "'dimensions' needs an entry for each dimension, and each -1 a tensor of indices");
  for (int d = 0; d < dims.count; d++) {
    if (dims.items[d] == -1)
      continue;
    if (!check_dimension(self, op, "dimensions", dims.items[d], values.count))
      return false;
    if (!may_equal(table.items[d], values.items[dims.items[d]]))
      return fault(self, op, "'dimensions' pairs two dimensions of different extents");
  }
  return check_indices(self, op, &indexing) &&
         check_same_element(self, op, indexing.table, indexing.values);
}

bool rd_check_index_update(rd_verifier *self, MlirOperation op) {
  MlirType element = element_of(rd_operand(op, 0));
  return rd_check_lookup(self, op) && check_update(self, op) &&
         (mlirAttributeIsNull(rd_attribute(op, "combiner")) ||
          check_function(self, op, "combiner", RD_TYPES(element, element), element));
}

bool rd_check_search(rd_verifier *self, MlirOperation op) {
  MlirValue queries = rd_operand(op, 0), table = rd_operand(op, 1), answers = rd_result(op, 0);
  rd_integers cells = shape_of(self, op, table);
  if (cells.count != 1 || cells.items[0] <= 0)
    return fault(self, op, "the table must have one dimension, of a known extent above 0");
  if (!shapes_may_equal(shape_of(self, op, queries), shape_of(self, op, answers)) ||
      !rd_is_routable_index(element_of(answers)))
    return fault(self, op, "it gives an integer of 32 or 64 bits for each query");
  return check_function(self, op, "comparator", RD_TYPES(element_of(queries), element_of(table)),
                        mlirIntegerTypeGet(self->ir->context, 1));
}

static bool check_keys(rd_verifier *self, MlirOperation op) {
  MlirAttribute keys = rd_attribute(op, "keys");
  rd_integers operands = rd_integers_of(self->ir, rd_attribute(op, "key_operands"));
  bool paired = mlirAttributeIsNull(keys) ? operands.count == 0
                                          : mlirAttributeIsAArray(keys) &&
                                                mlirArrayAttrGetNumElements(keys) == operands.count;
  for (int k = 0; k < operands.count; k++)
    paired &= operands.items[k] >= 0 && operands.items[k] < mlirOperationGetNumOperands(op);
  if (!paired)
    return fault(self, op, "'key_operands' must number an operand for each of the 'keys'");
  for (int k = 0; k < operands.count; k++)
    if (!check_symbol(self, op, "keys", mlirArrayAttrGetElement(keys, k),
                      RD_TYPES(element_of(rd_operand(op, (int)operands.items[k]))),
                      mlirIntegerTypeGet(self->ir->context, 64)))
      return false;
  return true;
}

bool rd_check_sort(rd_verifier *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  rd_values operands = rd_operands(ir, op), results = rd_results(ir, op);
  bool paired = operands.count > 0 && operands.count == results.count;
  for (int i = 0; paired && i < operands.count; i++)
    paired = rd_is_tensor(operands.items[i]) && rd_is_tensor(results.items[i]);
  if (!paired)
    return fault(self, op, "it takes one or more tensors, and gives as many");
  rd_integers shape = shape_of(self, op, operands.items[0]);
  rd_types compared = {0};
  for (int i = 0; i < operands.count; i++) {
    if (!shapes_may_equal(shape, shape_of(self, op, operands.items[i])) ||
        !shapes_may_equal(shape, shape_of(self, op, results.items[i])))
      return fault(self, op, "all its tensors must have one shape");
    if (!check_same_element(self, op, operands.items[i], results.items[i]))
      return false;
    RD_PUSH(ir->arena, &compared, element_of(operands.items[i]));
    RD_PUSH(ir->arena, &compared, element_of(operands.items[i]));
  }
  return check_dimension(self, op, "dimension", rd_integer_of(rd_attribute(op, "dimension"), -1),
                         shape.count) &&
         check_function(self, op, "comparator", compared, mlirIntegerTypeGet(ir->context, 1)) &&
         check_keys(self, op);
}

bool rd_check_fft(rd_verifier *self, MlirOperation op) {
  const char *kind = rd_string_of(self->ir, rd_attribute(op, "kind"));
  bool to_real = strcmp(kind, "inverse_real") == 0, real = to_real || strcmp(kind, "real") == 0;
  if (!real && strcmp(kind, "forward") != 0 && strcmp(kind, "inverse") != 0)
    return fault(self, op, "'kind' must be forward, inverse, real or inverse_real");
  MlirValue signal = to_real ? rd_result(op, 0) : rd_operand(op, 0);
  MlirValue spectrum = to_real ? rd_operand(op, 0) : rd_result(op, 0);
  MlirType complex = element_of(spectrum);
  if (!mlirTypeIsAComplex(complex) ||
      !mlirTypeEqual(element_of(signal), real ? mlirComplexTypeGetElementType(complex) : complex))
    return fault(self, op, "the element types do not suit its 'kind'");
  rd_integers shape = shape_of(self, op, signal);
  int64_t dim = rd_integer_of(rd_attribute(op, "dimension"), -1);
  if (!check_dimension(self, op, "dimension", dim, shape.count))
    return false;
  if (real && shape.items[dim] > 0)
    shape.items[dim] = shape.items[dim] / 2 + 1;
  return shapes_may_equal(shape, shape_of(self, op, spectrum)) ||
         fault(self, op, "the shapes must be equal, but that n reals have n/2+1 coefficients");
}

bool rd_check_combine(rd_verifier *self, MlirOperation op) {
  return check_function(self, op, "combiner", rd_types_of(self->ir, rd_operands(self->ir, op)),
                        mlirValueGetType(rd_result(op, 0)));
}

bool rd_check_size(rd_verifier *self, MlirOperation op) {
  return rd_integer_of(rd_attribute(op, "index"), -1) >= 0 ||
         fault(self, op, "'index' counts the size parameters from 0");
}
