/* Constants that are not written out cell by cell, and values that may be anything. */
#include "import/tensor/lowering.h"

#include "ir/resources.h"

/* Null for a type that has no arithmetic. */
static MlirValue build_zero(rd_builder *builder, MlirType type) {
  if (mlirTypeIsAComplex(type)) {
    MlirValue part = build_zero(builder, mlirComplexTypeGetElementType(type));
    return mlirValueIsNull(part)
               ? part
               : rd_build_value(builder, "complex.create", type, RD_VALUES(part, part));
  }
  if (mlirTypeIsAFloat(type))
    return rd_build_float(builder, type, 0);
  return mlirTypeIsAIndex(type) || (mlirTypeIsAInteger(type) && mlirIntegerTypeIsSignless(type))
             ? rd_build_integer(builder, type, 0)
             : (MlirValue){NULL};
}

/* A constant for each dimension, of the coordinates along it. MLIR takes the first value that a
 * cell is given, so any later one is sent out of range. */
static void add_coordinates(rd_builder *builder, rd_integers cells, int rank, rd_values *operands) {
  rd_ir *ir = builder->ir;
  int count = cells.count / rank;
  rd_map seen = {.arena = ir->arena};
  int64_t *columns = RD_NEW(ir->arena, int64_t, cells.count);
  for (int64_t i = 0; i < count; i++) {
    const int64_t *cell = &cells.items[i * rank];
    bool repeats = rd_map_get_bytes(&seen, cell, (size_t)rank * sizeof *cell);
    rd_map_put_bytes(&seen, cell, (size_t)rank * sizeof *cell, cell);
    for (int64_t d = 0; d < rank; d++)
      columns[d * count + i] = repeats ? -1 : cell[d];
  }
  MlirType type = rd_tensor_type(RD_INTEGERS(count), mlirIntegerTypeGet(ir->context, 64));
  for (int64_t d = 0; d < rank; d++)
    RD_PUSH(ir->arena, operands,
            rd_build_constant(builder,
                              mlirDenseElementsAttrInt64Get(type, count, &columns[d * count])));
}

/* The values are scattered into zeros, so no rank holds more than they and its own tile take. */
static MlirValue build_sparse(rd_builder *builder, MlirAttribute sparse) {
  rd_ir *ir = builder->ir;
  MlirType type = mlirAttributeGetType(sparse);
  MlirAttribute values = mlirSparseElementsAttrGetValues(sparse);
  int rank = (int)mlirShapedTypeGetRank(type);
  MlirValue zero = build_zero(builder, rd_element_type(type));
  if (mlirValueIsNull(zero))
    return zero;
  MlirValue zeros = rd_build_splat(builder, type, (rd_values){0}, zero);
  if (mlirElementsAttrGetNumElements(values) == 0)
    return zeros;
  MlirValue updates = rd_build_constant(builder, values);
  if (rank == 0)
    return rd_build_splat(builder, type, (rd_values){0},
                          rd_build_lookup(builder, updates, RD_VALUES(rd_build_index(builder, 0))));
  rd_values operands = RD_VALUES(zeros, updates);
  add_coordinates(builder, rd_integers_of(ir, mlirSparseElementsAttrGetIndices(sparse)), rank,
                  &operands);
  rd_integers indexed = {0};
  for (int d = 0; d < rank; d++)
    RD_PUSH(ir->arena, &indexed, -1);
  rd_op_spec spec = {"redist.index_update", operands, RD_TYPES(type),
                     RD_ATTRIBUTES({"dimensions", rd_integers_attribute(ir, indexed)},
                                   {"index_dimensions", rd_integers_attribute(ir, RD_INTEGERS(0))}),
                     0};
  return rd_result(rd_build(builder, spec), 0);
}

MlirValue rd_lower_constant(rd_builder *builder, MlirOperation op) {
  MlirAttribute value = rd_attribute(op, "value");
  if (!mlirShapedTypeHasStaticShape(mlirAttributeGetType(value)))
    return (MlirValue){NULL};
  if (mlirAttributeIsASparseElements(value))
    return build_sparse(builder, value);
  if (!mlirAttributeIsADenseResourceElements(value))
    return (MlirValue){NULL};
  MlirAttribute dense = rd_read_resource(builder->ir, op, value);
  return mlirAttributeIsNull(dense) ? (MlirValue){NULL} : rd_build_constant(builder, dense);
}

/* Zeros are as good as anything, and are the same on every rank. */
MlirValue rd_lower_poison(rd_builder *builder, MlirOperation op) {
  MlirType type = mlirValueGetType(rd_result(op, 0));
  if (!rd_is_tensor(rd_result(op, 0)))
    return build_zero(builder, type);
  if (!mlirShapedTypeHasStaticShape(type)) {
    rd_op_error(builder->ir, op, "ub.poison cannot have a '?' extent; use tensor.empty");
    return (MlirValue){NULL};
  }
  MlirValue zero = build_zero(builder, rd_element_type(type));
  return mlirValueIsNull(zero) ? rd_build_value(builder, "tensor.empty", type, (rd_values){0})
                               : rd_build_splat(builder, type, (rd_values){0}, zero);
}
