/* Making IR. An op belongs to the block that it is built in. */
#ifndef RD_IR_BUILD_H
#define RD_IR_BUILD_H

#include "ir/ir.h"

typedef struct {
  rd_ir *ir;
  MlirBlock block;
  MlirOperation before; /* Null for the end of the block. */
  MlirLocation location;
} rd_builder;

/* These two take the op's location. */
rd_builder rd_before(rd_ir *ir, MlirOperation op);
rd_builder rd_after(rd_ir *ir, MlirOperation op);
rd_builder rd_at_end(rd_ir *ir, MlirBlock block, MlirLocation location);

typedef struct {
  const char *name;
  MlirAttribute value;
} rd_named;
typedef RD_VECTOR(rd_named) rd_attributes;
#define RD_ATTRIBUTES(...) RD_LIST(rd_attributes, rd_named, __VA_ARGS__)

typedef struct {
  const char *name;
  rd_values operands;
  rd_types results;
  rd_attributes attributes; /* Properties go here too. Null values are left out. */
  int region_count;         /* They start empty: see rd_add_block. */
} rd_op_spec;

MlirOperation rd_build(rd_builder *builder, rd_op_spec spec);
/* An op with one result and no attributes. */
MlirValue rd_build_value(rd_builder *builder, const char *name, MlirType type, rd_values operands);
/* An op whose result has the type of its first operand. */
MlirValue rd_build_unary(rd_builder *builder, const char *name, MlirValue operand);
MlirValue rd_build_binary(rd_builder *builder, const char *name, MlirValue a, MlirValue b);
MlirValue rd_build_select(rd_builder *builder, MlirValue condition, MlirValue a, MlirValue b);
/* arith.cmpi or arith.cmpf, with the predicate as MLIR spells it: "slt", "oeq". */
MlirValue rd_build_compare(rd_builder *builder, const char *predicate, MlirValue a, MlirValue b);
MlirValue rd_build_constant(rd_builder *builder, MlirAttribute value);
MlirValue rd_build_integer(rd_builder *builder, MlirType type, int64_t value);
MlirValue rd_build_index(rd_builder *builder, int64_t value);
MlirValue rd_build_float(rd_builder *builder, MlirType type, double value);
/* tensor.dim */
MlirValue rd_build_dim(rd_builder *builder, MlirValue tensor, int dim);
/* Inserts an op that is in no block, such as a clone. */
void rd_insert(rd_builder *builder, MlirOperation op);
/* Moves all but the block's terminator here, and gives the terminator's operands. */
rd_values rd_take_ops(rd_builder *builder, MlirBlock block);
MlirBlock rd_add_block(MlirOperation op, int region, rd_types arguments);
/* Replaces an op that has no regions by one of another name, with the same attributes. */
MlirOperation rd_rename(rd_ir *ir, MlirOperation op, const char *name);
/* Gives the op's uses to `values` and destroys it. */
void rd_replace(MlirOperation op, rd_values values);

MlirAttribute rd_i64_attribute(rd_ir *ir, int64_t value);
MlirAttribute rd_string_attribute(rd_ir *ir, const char *value);
MlirAttribute rd_integers_attribute(rd_ir *ir, rd_integers values);
/* The value of `operandSegmentSizes`. */
MlirAttribute rd_segments_attribute(rd_ir *ir, rd_integers sizes);
MlirType rd_tensor_type(rd_integers shape, MlirType element);

#endif
