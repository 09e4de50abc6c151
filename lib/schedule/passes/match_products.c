/* Arranging a contraction for BLAS. Transposes around it become strides where that keeps the
 * products large; an operand is copied only to convert it, or to make small products large. */
#include "schedule/form/products.h"
#include "schedule/passes/passes.h"
#include "schedule/passes/transposes.h"

/* Repeated products with fewer multiplications than this are faster as loops. */
enum { LEAST_REPEATED_PRODUCT = 512 };

typedef struct {
  rd_ir *ir;
  MlirOperation op;
  rd_builder builder;
  rd_access accesses[RD_GEMM_OPERANDS];
  rd_generic generic; /* Over `accesses`. */
  MlirType element;
  MlirValue factors[2]; /* What the body makes of each input. */
  bool from_zero;
} contraction;

/* The body's argument that `factor` comes from through ops of one operand, or -1. */
static int input_of(MlirOperation op, MlirValue factor) {
  while (!mlirValueIsABlockArgument(factor)) {
    MlirOperation producer = rd_producer(factor);
    if (mlirOperationGetNumOperands(producer) != 1 || mlirOperationGetNumResults(producer) != 1 ||
        mlirOperationGetNumRegions(producer) > 0 || rd_op_in_dialect(producer, "tensor"))
      return -1;
    factor = rd_operand(producer, 0);
  }
  bool inside = mlirBlockEqual(mlirBlockArgumentGetOwner(factor), rd_body(op, 0));
  return inside ? (int)mlirBlockArgumentGetArgNumber(factor) : -1;
}

static bool match_body(contraction *found) {
  MlirOperation product = rd_multiplier_of(found->op, &found->generic);
  if (mlirOperationIsNull(product))
    return false;
  int first = input_of(found->op, rd_operand(product, 0));
  if (first < 0 || first > 1 || input_of(found->op, rd_operand(product, 1)) != 1 - first)
    return false;
  found->factors[first] = rd_operand(product, 0);
  found->factors[1 - first] = rd_operand(product, 1);
  found->element = mlirValueGetType(rd_result(product, 0));
  return true;
}

static bool match_loops(const contraction *found) {
  bool has[RD_LOOP_OTHER + 1] = {false};
  for (int loop = 0; loop < found->generic.loop_count; loop++)
    if (rd_typical_trips(found->ir, &found->generic, loop) != 1)
      has[rd_role_of(&found->generic, loop)] = true;
  return has[RD_LOOP_K] && (has[RD_LOOP_M] || has[RD_LOOP_N]);
}

/* The access of a tile that is the transposition of the one that `access` has. */
static rd_access reordered(rd_ir *ir, rd_access access, rd_integers order, MlirValue tile) {
  rd_subscript *subscripts = RD_NEW(ir->arena, rd_subscript, order.count);
  for (int d = 0; d < order.count; d++)
    subscripts[d] = access.subscripts[order.items[d]];
  return (rd_access){tile, order.count, subscripts};
}

static bool use_if_efficient(contraction *found, int operand, rd_access access) {
  rd_access old = found->accesses[operand];
  found->accesses[operand] = access;
  bool efficient = rd_best_gemm_shape(found->ir, &found->generic).efficient;
  if (!efficient)
    found->accesses[operand] = old;
  return efficient;
}

static void look_through_transposes(contraction *found, int operand) {
  for (;;) {
    rd_access access = found->accesses[operand];
    MlirOperation producer = rd_producer(access.value);
    rd_integers order = rd_transposition_of(found->ir, producer);
    if (order.count == 0 ||
        !use_if_efficient(found, operand,
                          reordered(found->ir, access, rd_inverse_order(found->ir, order),
                                    rd_operand(producer, 0))))
      return;
  }
}

static rd_integers identity_order(rd_ir *ir, int count) {
  rd_integers order = {0};
  for (int d = 0; d < count; d++)
    RD_PUSH(ir->arena, &order, d);
  return order;
}

/* The operand's dimensions sorted by role, and by loop within a role: other, m, k, n. Empty unless
 * each is just one loop. */
static rd_integers plain_order(const contraction *found, int operand) {
  static const rd_loop_role roles[] = {RD_LOOP_OTHER, RD_LOOP_M, RD_LOOP_K, RD_LOOP_N};
  const rd_access *access = &found->accesses[operand];
  rd_integers order = {0};
  for (size_t i = 0; i < RD_COUNT(roles); i++)
    for (int loop = 0; loop < found->generic.loop_count; loop++)
      for (int d = 0; d < access->dim_count; d++)
        if (access->subscripts[d].loop == loop && rd_role_of(&found->generic, loop) == roles[i])
          RD_PUSH(found->ir->arena, &order, d);
  return order.count == access->dim_count ? order : (rd_integers){0};
}

/* Builds again the ops that lead to `factor`, starting from `argument`. */
static MlirValue rebuild_factor(rd_builder *builder, MlirValue factor, MlirValue argument) {
  if (mlirValueIsNull(factor) || mlirValueIsABlockArgument(factor))
    return argument;
  MlirValue operand = rebuild_factor(builder, rd_operand(rd_producer(factor), 0), argument);
  MlirOperation copy = mlirOperationClone(rd_producer(factor));
  mlirOperationSetOperand(copy, 0, operand);
  rd_insert(builder, copy);
  return rd_result(copy, 0);
}

/* `factor` is null for a plain copy. */
static MlirValue build_copy(contraction *found, MlirValue source, rd_integers order, MlirValue into,
                            MlirValue factor) {
  MlirOperation copy = rd_build_transposing(&found->builder, source, order, into);
  rd_builder body = rd_at_end(found->ir, rd_body(copy, 0), found->builder.location);
  rd_build_yield(&body,
                 RD_VALUES(rebuild_factor(&body, factor, mlirBlockGetArgument(body.block, 0))));
  return rd_result(copy, 0);
}

static rd_access copied_access(contraction *found, int operand, rd_integers order) {
  rd_access access = found->accesses[operand];
  MlirValue into = rd_build_transposed_empty(&found->builder, access.value, order, found->element);
  MlirValue factor = operand < 2 ? found->factors[operand] : (MlirValue){NULL};
  return reordered(found->ir, access, order, build_copy(found, access.value, order, into, factor));
}

/* Bit i of `set` says which choice operand i gets. */
static void choose_operands(contraction *found, rd_access choices[2][RD_GEMM_OPERANDS],
                            unsigned set) {
  for (int i = 0; i < RD_GEMM_OPERANDS; i++)
    found->accesses[i] = choices[set >> i & 1][i];
}

/* Tries each set of operands in its plain order, and keeps the first that is efficient, or else
 * the best. The copies that it does not keep are dead. Gives the output's order if it is copied. */
static rd_integers copy_operands(contraction *found) {
  static const unsigned sets[] = {0, 1, 2, 4, 3, 5, 6, 7};
  rd_access choices[2][RD_GEMM_OPERANDS];
  rd_integers orders[RD_GEMM_OPERANDS];
  for (int i = 0; i < RD_GEMM_OPERANDS; i++) {
    bool converts = i < 2 && !mlirValueIsABlockArgument(found->factors[i]);
    rd_integers same = identity_order(found->ir, found->accesses[i].dim_count);
    orders[i] = plain_order(found, i);
    choices[0][i] = converts ? copied_access(found, i, same) : found->accesses[i];
    choices[1][i] = orders[i].count ? copied_access(found, i, orders[i]) : choices[0][i];
  }
  unsigned best = 0;
  rd_gemm_shape shape = {0};
  for (size_t k = 0; k < RD_COUNT(sets) && !shape.efficient; k++) {
    choose_operands(found, choices, sets[k]);
    rd_gemm_shape tried = rd_best_gemm_shape(found->ir, &found->generic);
    if (tried.efficient || tried.merit > 2 * shape.merit) {
      best = sets[k];
      shape = tried;
    }
  }
  choose_operands(found, choices, best);
  return best & 4 ? orders[2] : (rd_integers){0};
}

static bool is_worth_blas(const rd_gemm_shape *shape) {
  double size = (double)shape->sizes[0] * (double)shape->sizes[1] * (double)shape->sizes[2];
  return shape->loops[RD_LOOP_K].count > 0 &&
         shape->loops[RD_LOOP_M].count + shape->loops[RD_LOOP_N].count > 0 &&
         (shape->outer.count == 0 || size >= LEAST_REPEATED_PRODUCT);
}

/* Writes straight into the transposition of the result, if that is its only use. Gives the value
 * that the contraction then stands for. */
static MlirValue absorb_transpose(contraction *found) {
  MlirValue result = rd_result(found->op, 0);
  MlirOperation user = rd_only_user(result);
  rd_integers order = rd_transposition_of(found->ir, user);
  if (order.count == 0 || !mlirValueEqual(rd_operand(user, 0), result))
    return result;
  rd_access old = found->accesses[2];
  MlirValue into = rd_build_empty(&found->builder, mlirValueGetType(rd_result(user, 0)));
  MlirValue first = build_copy(found, old.value, order, into, (MlirValue){NULL});
  return use_if_efficient(found, 2, reordered(found->ir, old, order, first)) ? rd_result(user, 0)
                                                                             : result;
}

static MlirValue build_product(contraction *found, const rd_gemm_shape *shape) {
  MlirOperation op = rd_build_generic(&found->builder, &found->generic);
  rd_builder body = rd_at_end(found->ir, rd_body(op, 0), found->builder.location);
  rd_values scalars = rd_arguments(found->ir, body.block);
  bool complex = mlirTypeIsAComplex(found->element);
  MlirValue product = rd_build_binary(&body, complex ? "complex.mul" : "arith.mulf",
                                      scalars.items[0], scalars.items[1]);
  rd_build_yield(&body, RD_VALUES(rd_build_binary(&body, complex ? "complex.add" : "arith.addf",
                                                  scalars.items[2], product)));
  rd_set_gemm_shape(found->ir, op, shape);
  rd_set_attribute(op, RD_SOURCE, rd_attribute(found->op, RD_SOURCE));
  if (found->from_zero && rd_gemm_writes_once(&found->generic, shape))
    rd_set_attribute(op, RD_FROM_ZERO, mlirUnitAttrGet(found->ir->context));
  return rd_result(op, 0);
}

static void match_product(rd_ir *ir, MlirOperation op) {
  contraction found = {
      .ir = ir, .op = op, .builder = rd_before(ir, op), .generic = rd_generic_read(ir, op)};
  if (!rd_suits_blas(&found.generic) || rd_form_of(ir, op, &found.generic) != RD_FORM_REDUCTION ||
      !match_body(&found) || !match_loops(&found))
    return;
  for (int i = 0; i < RD_GEMM_OPERANDS; i++)
    found.accesses[i] = found.generic.accesses[i];
  found.generic.accesses = found.accesses;
  found.from_zero = rd_is_all_zero(ir, found.accesses[2].value);
  look_through_transposes(&found, 0);
  look_through_transposes(&found, 1);
  MlirValue replaced = absorb_transpose(&found);
  rd_integers order = copy_operands(&found);
  rd_gemm_shape shape = rd_best_gemm_shape(ir, &found.generic);
  if (!is_worth_blas(&shape))
    return;
  MlirValue result = build_product(&found, &shape);
  if (order.count > 0)
    result =
        build_copy(&found, result, rd_inverse_order(ir, order),
                   rd_build_empty(&found.builder, mlirValueGetType(replaced)), (MlirValue){NULL});
  mlirValueReplaceAllUsesOfWith(replaced, result);
}

void rd_match_products(rd_ir *ir, MlirOperation function, const rd_effort *effort) {
  (void)effort;
  rd_rewrite_each(ir, function, "linalg.generic", match_product);
}
