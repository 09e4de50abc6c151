/* Names each `?` extent after a size parameter: one that the caller gives, or a computed one. */
#include "transforms/sizes/sizes.h"

#include "ir/build.h"
#include "ir/signature.h"
#include "redist/layout.h"
#include "support/checked.h"
#include "transforms/sizes/size_arguments.h"
#include "transforms/sizes/size_classes.h"

enum { MAX_FORMULA_OPS = 256 };

typedef struct {
  rd_map taken;  /* The parameters that the function names. */
  int64_t count; /* One more than the highest. */
} numbering;

static void take(numbering *numbers, int64_t extent) {
  if (extent >= 0 || extent == REDIST_DYNAMIC)
    return;
  rd_map_put_bytes(&numbers->taken, &extent, sizeof extent, numbers);
  numbers->count = rd_max(numbers->count, REDIST_SIZE(extent) + 1);
}

static int extent_count(const rd_sizes *sizes, MlirValue value) {
  return rd_is_size_argument(sizes, value) ? 1 : rd_unknown_rank(value);
}

static void take_all(rd_sizes *sizes, rd_values values, numbering *numbers) {
  for (int i = 0; i < values.count; i++)
    for (int d = 0; d < extent_count(sizes, values.items[i]); d++)
      take(numbers, rd_size_class_of(sizes, values.items[i], d)->extent);
}

/* Gives the number of parameters so far. */
static int64_t number_arguments(rd_sizes *sizes, rd_values arguments, rd_ops ops) {
  numbering numbers = {.taken = {.arena = sizes->ir->arena}};
  take_all(sizes, arguments, &numbers);
  for (int i = 0; i < ops.count; i++) {
    take_all(sizes, rd_results(sizes->ir, ops.items[i]), &numbers);
    if (rd_op_is(ops.items[i], "redist.size"))
      numbers.count = rd_max(numbers.count, REDIST_SIZE(rd_size_parameter(ops.items[i])) + 1);
  }
  int64_t next = REDIST_SIZE(0);
  for (int i = 0; i < arguments.count; i++)
    for (int d = 0; d < extent_count(sizes, arguments.items[i]); d++) {
      rd_size_class *size = rd_size_class_of(sizes, arguments.items[i], d);
      while (rd_map_get_bytes(&numbers.taken, &next, sizeof next))
        next--;
      if (size->extent == REDIST_DYNAMIC)
        take(&numbers, size->extent = next);
    }
  return numbers.count;
}

static MlirAffineExpr formula_of(rd_sizes *sizes, MlirValue size, int *budget) {
  MlirOperation op = rd_producer(size);
  int64_t number;
  if (rd_is_size_argument(sizes, size))
    return rd_formula_of_extent(&sizes->formulas, rd_size_class_of(sizes, size, 0)->extent);
  if (mlirOperationIsNull(op) || !rd_has_64_bits(size) || --*budget < 0)
    return (MlirAffineExpr){NULL};
  if (rd_constant_integer(size, &number))
    return mlirAffineConstantExprGet(sizes->ir->context, number);
  if (rd_op_is(op, "redist.size"))
    return rd_formula_of_extent(&sizes->formulas, rd_size_parameter(op));
  if (rd_is_dim_query(op, &number))
    return rd_formula_of_extent(&sizes->formulas,
                                rd_size_class_of(sizes, rd_operand(op, 0), (int)number)->extent);
  if (rd_op_is(op, "arith.index_cast"))
    return formula_of(sizes, rd_operand(op, 0), budget);
  if (mlirOperationGetNumOperands(op) != 2)
    return (MlirAffineExpr){NULL};
  MlirAffineExpr left = formula_of(sizes, rd_operand(op, 0), budget);
  return rd_formula_apply(&sizes->formulas, rd_op_name(sizes->ir, op), left,
                          formula_of(sizes, rd_operand(op, 1), budget));
}

/* For a `?` dimension of a tensor.empty or a redist.extend, and the `rank`th of those. */
static MlirAffineExpr formula_of_dim(rd_sizes *sizes, MlirOperation op, int dim, int rank) {
  rd_ir *ir = sizes->ir;
  if (rd_op_is(op, "tensor.empty"))
    return formula_of(sizes, rd_operand(op, rank), &(int){MAX_FORMULA_OPS});
  int64_t added = rd_integers_of(ir, rd_attribute(op, "low")).items[dim] +
                  rd_integers_of(ir, rd_attribute(op, "high")).items[dim];
  return rd_formula_apply(
      &sizes->formulas, "arith.addi",
      rd_formula_of_extent(&sizes->formulas,
                           rd_size_class_of(sizes, rd_operand(op, 0), dim)->extent),
      rd_formula_of_extent(&sizes->formulas, added));
}

/* `op` makes the extent, and its users may have given it a value already. */
static void define_extent(rd_sizes *sizes, MlirOperation op, rd_size_class *size,
                          MlirAffineExpr formula) {
  if (mlirAffineExprIsNull(formula))
    return;
  if (size->extent != REDIST_DYNAMIC) {
    if (!rd_formulas_equate(&sizes->formulas, formula,
                            rd_formula_of_extent(&sizes->formulas, size->extent)))
      rd_op_error(sizes->ir, op,
                  "an extent of this tensor can never equal the one that its users need");
  } else if (size->depth >= rd_branch_depth(op)) {
    size->extent = rd_extent_of_formula(&sizes->formulas, formula);
  }
}

static void compute_extents(rd_sizes *sizes, MlirOperation op) {
  MlirValue tensor = rd_result(op, 0);
  for (int d = 0, next = 0; d < rd_unknown_rank(tensor); d++)
    if (mlirShapedTypeIsDynamicDim(mlirValueGetType(tensor), d))
      define_extent(sizes, op, rd_size_class_of(sizes, tensor, d),
                    formula_of_dim(sizes, op, d, next++));
}

static const char *unproved_claim(MlirOperation op) {
  if (rd_op_is(op, "scf.if"))
    return "this chooses between tensors whose sizes may differ, but a tensor's size must be known "
           "before the function runs";
  if (rd_op_is(op, "scf.for") || rd_op_is(op, "scf.while"))
    return "this loop may change the size of a tensor that it carries, but a tensor's size must be "
           "known before the function runs";
  return "this op needs two sizes to be equal, but they may differ when its branch does not run";
}

/* By now, equal formulas have given equal extents. */
static bool check_claims(rd_sizes *sizes, MlirOperation op) {
  for (rd_size_claim *claim = rd_map_get(&sizes->claims, op.ptr); claim; claim = claim->next) {
    if (!rd_sizes_are_equal(claim->a, claim->b))
      return rd_op_error(sizes->ir, op,
                         "%s; if they are always equal, give them one name, such as ?0, in the "
                         "arguments' layouts",
                         unproved_claim(op));
    if (claim->result && !claim->proved)
      define_extent(sizes, op, rd_size_root(claim->result),
                    rd_formula_of_extent(&sizes->formulas, rd_size_root(claim->a)->extent));
  }
  return true;
}

static MlirValue build_size(rd_builder *builder, int64_t extent) {
  if (extent >= 0)
    return rd_build_index(builder, extent);
  rd_op_spec spec = {
      .name = "redist.size",
      .results = RD_TYPES(mlirIndexTypeGet(builder->ir->context)),
      .attributes = RD_ATTRIBUTES({"index", rd_i64_attribute(builder->ir, REDIST_SIZE(extent))})};
  return rd_result(rd_build(builder, spec), 0);
}

static void replace_dim_query(rd_sizes *sizes, MlirOperation op) {
  rd_ir *ir = sizes->ir;
  int64_t dim;
  if (!rd_is_dim_query(op, &dim)) {
    rd_op_error(ir, op, "tensor.dim needs a constant dimension of its tensor");
    return;
  }
  int64_t extent = rd_size_class_of(sizes, rd_operand(op, 0), (int)dim)->extent;
  if (extent == REDIST_DYNAMIC) {
    rd_op_error(ir, op, "this size must follow from the sizes of the arguments");
    return;
  }
  rd_builder builder = rd_before(ir, op);
  rd_replace(op, RD_VALUES(build_size(&builder, extent)));
}

static void replace_size_arguments(rd_sizes *sizes, MlirOperation function) {
  rd_ir *ir = sizes->ir;
  MlirBlock body = rd_body(function, 0);
  for (int i = (int)mlirBlockGetNumArguments(body) - 1; i >= 0; i--) {
    MlirValue argument = mlirBlockGetArgument(body, i);
    if (!rd_is_size_argument(sizes, argument))
      continue;
    rd_builder builder = rd_before(ir, mlirBlockGetFirstOperation(body));
    MlirValue size = build_size(&builder, rd_size_class_of(sizes, argument, 0)->extent);
    if (!mlirTypeIsAIndex(mlirValueGetType(argument)))
      size =
          rd_build_value(&builder, "arith.index_cast", mlirValueGetType(argument), RD_VALUES(size));
    mlirValueReplaceAllUsesOfWith(argument, size);
    rd_map_put(&sizes->classes, argument.ptr, NULL);
    mlirBlockEraseArgument(body, (unsigned)i);
    rd_repeat_port_attributes(ir, function, RD_ARGUMENT, i, 0);
    rd_update_function_type(ir, function);
  }
}

bool rd_sizes_solve(rd_ir *ir, MlirOperation function, rd_sizes *sizes) {
  *sizes = (rd_sizes){.ir = ir, .classes = {.arena = ir->arena}, .claims = {.arena = ir->arena}};
  int errors = ir->error_count;
  rd_values arguments = rd_arguments(ir, rd_body(function, 0));
  rd_ops ops = rd_nested_ops(ir, function);
  rd_find_size_arguments(sizes, ops);
  if (!rd_tie_sizes(sizes, function, ops) ||
      !rd_formulas_read(ir, function, number_arguments(sizes, arguments, ops), &sizes->formulas))
    return false;
  for (int i = 0; i < ops.count && check_claims(sizes, ops.items[i]); i++)
    if (rd_op_is(ops.items[i], "tensor.empty") || rd_op_is(ops.items[i], "redist.extend"))
      compute_extents(sizes, ops.items[i]);
  return ir->error_count == errors;
}

bool rd_sizes_apply(rd_sizes *sizes, MlirOperation function) {
  rd_ir *ir = sizes->ir;
  int errors = ir->error_count;
  rd_formulas_write(&sizes->formulas, function);
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], "tensor.dim"))
      replace_dim_query(sizes, ops.items[i]);
  replace_size_arguments(sizes, function);
  return ir->error_count == errors;
}

const int64_t *rd_extents_of(rd_sizes *sizes, MlirValue tensor) {
  rd_integers shape = rd_shape(sizes->ir, mlirValueGetType(tensor));
  for (int d = 0; d < shape.count; d++)
    if (shape.items[d] == REDIST_DYNAMIC)
      shape.items[d] = rd_size_class_of(sizes, tensor, d)->extent;
  return shape.items;
}

bool rd_extents_differ_by(rd_sizes *sizes, int64_t a, int64_t b, int64_t *difference) {
  rd_formulas *formulas = &sizes->formulas;
  MlirAffineExpr formula = rd_formula_apply(
      formulas, "arith.subi", rd_formula_of_extent(formulas, a), rd_formula_of_extent(formulas, b));
  if (mlirAffineExprIsNull(formula) || !mlirAffineExprIsAConstant(formula))
    return false;
  *difference = mlirAffineConstantExprGetValue(formula);
  return true;
}
