/* Reading IR, and the state that one run of a pass or of the emitter shares. */
#ifndef RD_IR_IR_H
#define RD_IR_IR_H

#include <mlir-c/BuiltinAttributes.h>
#include <mlir-c/BuiltinTypes.h>
#include <mlir-c/IR.h>
#include <stdbool.h>

#include "support/map.h"
#include "support/text.h"

typedef struct {
  MlirContext context;
  redist_arena *arena;
  rd_map layouts, elements; /* Parsed once for each attribute or type. */
  MlirAttribute iterator_types[2];
  int error_count;
  bool silent; /* Counts errors, and shows no diagnostic. */
} rd_ir;

/* Runs `body` with an arena of its own. False if it is, or if it reported an error. */
bool rd_ir_run(MlirOperation module, bool (*body)(rd_ir *, MlirOperation, void *), void *data);

/* Diagnostics at the op's location. rd_op_error returns false. */
bool rd_op_error(rd_ir *ir, MlirOperation op, const char *format, ...) RD_PRINTF(3, 4);
void rd_op_warning(rd_ir *ir, MlirOperation op, const char *format, ...) RD_PRINTF(3, 4);
void rd_op_remark(rd_ir *ir, MlirOperation op, const char *format, ...) RD_PRINTF(3, 4);

/* Lists borrow their items, and grow in an arena with RD_PUSH. */
typedef RD_VECTOR(MlirOperation) rd_ops;
typedef RD_VECTOR(MlirValue) rd_values;
typedef RD_VECTOR(MlirType) rd_types;
typedef RD_VECTOR(int64_t) rd_integers;

#define RD_LIST(list, type, ...)                                                                   \
  ((list){(type[]){__VA_ARGS__}, (int)RD_COUNT(((type[]){__VA_ARGS__})), 0})
#define RD_VALUES(...) RD_LIST(rd_values, MlirValue, __VA_ARGS__)
#define RD_TYPES(...) RD_LIST(rd_types, MlirType, __VA_ARGS__)
#define RD_INTEGERS(...) RD_LIST(rd_integers, int64_t, __VA_ARGS__)

MlirStringRef rd_ref(const char *string);
bool rd_ref_is(MlirStringRef ref, const char *string);

const char *rd_op_name(rd_ir *ir, MlirOperation op);
/* False for a null op. */
bool rd_op_is(MlirOperation op, const char *name);
bool rd_op_is_any(MlirOperation op, const char *const *names, size_t count);
bool rd_op_in_dialect(MlirOperation op, const char *dialect);
MlirValue rd_operand(MlirOperation op, int index);
MlirValue rd_result(MlirOperation op, int index);
rd_values rd_operands(rd_ir *ir, MlirOperation op);
rd_values rd_results(rd_ir *ir, MlirOperation op);
rd_values rd_arguments(rd_ir *ir, MlirBlock block);
/* Whether the test holds for any operand or result. */
bool rd_op_touches(MlirOperation op, bool (*test)(MlirValue));
rd_types rd_types_of(rd_ir *ir, rd_values values);
/* The first block of one of the op's regions. */
MlirBlock rd_body(MlirOperation op, int region);
/* Null for a block argument. */
MlirOperation rd_producer(MlirValue value);
MlirBlock rd_defining_block(MlirValue value);
/* Null unless the value has exactly one use. */
MlirOperation rd_only_user(MlirValue value);
/* One entry for each use. */
rd_ops rd_users(rd_ir *ir, MlirValue value);
bool rd_is_used(MlirValue value);

/* Snapshots, so the caller may rewrite as it goes. */
rd_ops rd_block_ops(rd_ir *ir, MlirBlock block);
/* Every op below `root`, each after those that it contains. */
rd_ops rd_nested_ops(rd_ir *ir, MlirOperation root);
/* The module's func.func ops that have a body. */
rd_ops rd_functions(rd_ir *ir, MlirOperation module);
bool rd_function_is_public(MlirOperation function);

/* Finds properties too. Null when absent. */
MlirAttribute rd_attribute(MlirOperation op, const char *name);
bool rd_has_attribute(MlirOperation op, const char *name);
void rd_set_attribute(MlirOperation op, const char *name, MlirAttribute value);
/* An integer or boolean attribute. */
int64_t rd_integer_of(MlirAttribute attribute, int64_t otherwise);
/* A string or a flat symbol reference; NULL for anything else. */
const char *rd_string_of(rd_ir *ir, MlirAttribute attribute);
/* A dense array, dense integer elements or an array of integers; empty for anything else. */
rd_integers rd_integers_of(rd_ir *ir, MlirAttribute attribute);
/* Whether an arith.constant of integer or index type makes the value. */
bool rd_constant_integer(MlirValue value, int64_t *integer);

/* Attributes of a function's arguments and results. Setting a null value removes one. */
typedef enum { RD_ARGUMENT, RD_RESULT } rd_port;
MlirAttribute rd_port_attribute(MlirOperation function, rd_port port, int index, const char *name);
void rd_set_port_attribute(rd_ir *ir, MlirOperation function, rd_port port, int index,
                           const char *name, MlirAttribute value);
MlirType rd_function_type(MlirOperation function);

/* Whether it is a ranked tensor. */
bool rd_is_tensor(MlirValue value);
/* Unknown extents are REDIST_DYNAMIC. A scalar has none. */
rd_integers rd_shape(rd_ir *ir, MlirType type);
/* A scalar type is its own element type. */
MlirType rd_element_type(MlirType type);

const char *rd_attribute_text(rd_ir *ir, MlirAttribute attribute);
const char *rd_type_text(rd_ir *ir, MlirType type);

#endif
