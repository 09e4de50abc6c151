/* Hands contractions to the kernels. Transposes around one become strides, and widening happens as
 * the factors are packed:
 *
 *   %t = transpose %w
 *   %f = extf %t                 ->     %y = %x @ extf(%w[n, k])  {redist.product}
 *   %y = %x @ %f[k, n]
 *
 * A factor is copied only for a conversion that the kernels lack, or to turn it once before a loop
 * that would turn it in every trip. */
#include <string.h>

#include "layout/compare.h"
#include "schedule/form/products.h"
#include "schedule/passes/passes.h"
#include "schedule/passes/transposes.h"

enum {
  LEAST_PRODUCT = 512,     /* With fewer multiplications, loops are faster. */
  LEAST_SMALL_FACTOR = 17, /* So they are if the smaller factor has fewer cells. */
  FEW_ROWS = 32,           /* Up to here, turning a factor costs as much as multiplying by it. */
  MOST_TURNED_CELLS = 1 << 18
};

typedef struct {
  rd_ir *ir;
  MlirOperation op;
  rd_builder builder;
  rd_access accesses[3];
  rd_generic generic; /* Over `accesses`. */
  MlirOperation multiplier, adder;
  MlirType element;
  MlirValue terms[2]; /* What the body makes of each input. */
  rd_factor factors[2];
  double sizes[RD_LOOP_OTHER + 1]; /* Typical ones, by role. */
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
  MlirOperation product = found->multiplier = rd_multiplier_of(found->op, &found->generic);
  if (mlirOperationIsNull(product))
    return false;
  int first = input_of(found->op, rd_operand(product, 0));
  if (first < 0 || first > 1 || input_of(found->op, rd_operand(product, 1)) != 1 - first)
    return false;
  found->adder = rd_combiner_of(found->op, &found->generic, 0);
  found->terms[first] = rd_operand(product, 0);
  found->terms[1 - first] = rd_operand(product, 1);
  found->element = mlirValueGetType(rd_result(product, 0));
  const rd_factor plain[] = {{found->element, NULL}, {found->element, NULL}};
  return rd_find_product_kernels(found->ir, plain, found->element).multiplier != NULL;
}

/* That of the loop along which the operand's cells lie side by side. */
static rd_loop_role innermost_role(const contraction *found, int operand) {
  const rd_access *access = &found->accesses[operand];
  for (int d = access->dim_count - 1; d >= 0; d--)
    if (rd_typical_extent(found->ir, access->value, d) != 1 && access->subscripts[d].loop >= 0)
      return rd_role_of(&found->generic, access->subscripts[d].loop);
  return RD_LOOP_OTHER;
}

/* Loops are better at a matrix and a vector whose batch is innermost, as in a depthwise
 * convolution. */
static bool is_worth_a_product(contraction *found) {
  double *sizes = found->sizes;
  for (int role = 0; role <= RD_LOOP_OTHER; role++)
    sizes[role] = 1;
  for (int loop = 0; loop < found->generic.loop_count; loop++)
    sizes[rd_role_of(&found->generic, loop)] *=
        (double)rd_typical_trips(found->ir, &found->generic, loop);
  double m = sizes[RD_LOOP_M], n = sizes[RD_LOOP_N], k = sizes[RD_LOOP_K], least = m < n ? m : n;
  return k > 1 && m * n > 1 && m * n * k >= LEAST_PRODUCT && least * k >= LEAST_SMALL_FACTOR &&
         (least > 1 || innermost_role(found, m < n) != RD_LOOP_OTHER);
}

/* The access of a tile that is the transposition of the one that `access` has. */
static rd_access reordered(rd_ir *ir, rd_access access, rd_integers order, MlirValue tile) {
  rd_subscript *subscripts = RD_NEW(ir->arena, rd_subscript, order.count);
  for (int d = 0; d < order.count; d++)
    subscripts[d] = access.subscripts[order.items[d]];
  return (rd_access){tile, order.count, subscripts};
}

/* Puts a conversion before the factor's own. False unless the two are one exact widening. */
static bool prepend(rd_ir *ir, MlirOperation conversion, rd_factor *factor) {
  rd_factor joined = {mlirValueGetType(rd_operand(conversion, 0)), rd_op_name(ir, conversion)};
  bool is_byte = mlirTypeEqual(joined.element, mlirIntegerTypeGet(ir->context, 8));
  bool joins =
      !factor->widening || strcmp(factor->widening, joined.widening) == 0 ||
      (strcmp(factor->widening, "arith.extf") == 0 && rd_op_is(conversion, "arith.sitofp"));
  if (!joins ||
      !(rd_op_is(conversion, "arith.extf") || rd_op_is(conversion, "arith.extsi") ||
        rd_op_is(conversion, "arith.extui") || (rd_op_is(conversion, "arith.sitofp") && is_byte)))
    return false;
  /* An 8-bit float does not hold every byte. */
  MlirType made = mlirValueGetType(rd_result(conversion, 0));
  if (mlirTypeIsAFloat(made) && mlirFloatTypeGetWidth(made) < 16)
    return false;
  *factor = joined;
  return true;
}

static bool prepend_all(rd_ir *ir, MlirValue term, rd_factor *factor) {
  for (; !mlirValueIsABlockArgument(term); term = rd_operand(rd_producer(term), 0))
    if (!prepend(ir, rd_producer(term), factor))
      return false;
  return true;
}

/* The value that a map yields, if it makes each cell from the same cell of its one input. */
static MlirValue converted_by(rd_ir *ir, MlirOperation op) {
  MlirValue none = {NULL};
  if (!rd_is_single_map(ir, op) || mlirOperationGetNumOperands(op) != 2 ||
      !rd_is_tensor(rd_operand(op, 0)))
    return none;
  rd_generic generic = rd_generic_read(ir, op);
  const rd_access *in = &generic.accesses[0], *out = &generic.accesses[1];
  if (in->dim_count != out->dim_count ||
      !rd_layouts_equivalent(rd_layout_of(ir, in->value), rd_layout_of(ir, rd_result(op, 0))))
    return none;
  for (int d = 0; d < in->dim_count; d++)
    if (in->subscripts[d].loop < 0 || in->subscripts[d].loop != out->subscripts[d].loop)
      return none;
  MlirValue yielded = rd_operand(mlirBlockGetTerminator(rd_body(op, 0)), 0);
  return input_of(op, yielded) == 0 ? yielded : none;
}

/* Goes back from an input through transposes and, if `widens`, through widening. */
static void look_through(contraction *found, int operand, bool widens) {
  rd_ir *ir = found->ir;
  for (rd_access *access = &found->accesses[operand];;) {
    MlirOperation producer = rd_producer(access->value);
    rd_integers order = rd_transposition_of(ir, producer);
    MlirValue converted = widens ? converted_by(ir, producer) : (MlirValue){NULL};
    rd_factor factor = found->factors[operand];
    if (order.count > 0) {
      *access = reordered(ir, *access, rd_inverse_order(ir, order), rd_operand(producer, 0));
    } else if (!mlirValueIsNull(converted) && prepend_all(ir, converted, &factor)) {
      access->value = rd_operand(producer, 0);
      found->factors[operand] = factor;
    } else {
      return;
    }
  }
}

static rd_integers identity_order(rd_ir *ir, int count) {
  rd_integers order = {0};
  for (int d = 0; d < count; d++)
    RD_PUSH(ir->arena, &order, d);
  return order;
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
static MlirValue build_copy(rd_builder *builder, MlirValue source, rd_integers order,
                            MlirValue into, MlirValue factor) {
  MlirOperation copy = rd_build_transposing(builder, source, order, into);
  rd_builder body = rd_at_end(builder->ir, rd_body(copy, 0), builder->location);
  rd_build_yield(&body,
                 RD_VALUES(rebuild_factor(&body, factor, mlirBlockGetArgument(body.block, 0))));
  return rd_result(copy, 0);
}

/* Gives the input the result's type, by a copy if it has another. */
static void convert_first(contraction *found, int operand) {
  rd_access *access = &found->accesses[operand];
  found->factors[operand] = (rd_factor){found->element, NULL};
  if (mlirValueIsABlockArgument(found->terms[operand])) {
    look_through(found, operand, false);
    return;
  }
  rd_integers same = identity_order(found->ir, access->dim_count);
  MlirValue into = rd_build_transposed_empty(&found->builder, access->value, same, found->element);
  access->value = build_copy(&found->builder, access->value, same, into, found->terms[operand]);
}

/* Bit i of `narrow` leaves input i to the kernels to widen. False if they cannot. */
static bool try_inputs(contraction *found, unsigned narrow) {
  contraction tried = *found;
  for (int i = 0; i < 2; i++) {
    tried.factors[i] = (rd_factor){found->element, NULL};
    if (narrow >> i & 1) {
      if (!prepend_all(found->ir, found->terms[i], &tried.factors[i]))
        return false;
      look_through(&tried, i, true);
    }
  }
  if (!rd_find_product_kernels(found->ir, tried.factors, found->element).multiplier)
    return false;
  *found = tried;
  for (int i = 0; i < 2; i++)
    if (!(narrow >> i & 1))
      convert_first(found, i);
  return true;
}

/* The outermost loop around the op that does not make the tile; null if there is none, or if memory
 * is limited. */
static MlirOperation loop_to_leave(MlirOperation op, MlirValue tile) {
  MlirOperation loop = {NULL};
  while (!mlirBlockEqual(mlirOperationGetBlock(op), rd_defining_block(tile))) {
    op = mlirOperationGetParentOperation(op);
    loop = rd_op_is(op, "scf.for") || rd_op_is(op, "scf.while") ? op : loop;
  }
  while (!rd_op_is(op, "func.func"))
    op = mlirOperationGetParentOperation(op);
  return rd_has_attribute(op, RD_MEMORY_LIMIT) ? (MlirOperation){NULL} : loop;
}

/* As in the gradient of a recurrent net, where a few rows meet the transposed weights. */
static void turn_before_loop(contraction *found, int operand) {
  rd_access *access = &found->accesses[operand];
  rd_loop_role own = operand ? RD_LOOP_N : RD_LOOP_M;
  const double *sizes = found->sizes;
  MlirOperation loop = loop_to_leave(found->op, access->value);
  if (mlirOperationIsNull(loop) || found->factors[operand].widening ||
      innermost_role(found, operand) != RD_LOOP_K || innermost_role(found, 2) != own ||
      sizes[own] < FEW_ROWS || sizes[operand ? RD_LOOP_M : RD_LOOP_N] > FEW_ROWS ||
      sizes[own] * sizes[RD_LOOP_K] * sizes[RD_LOOP_OTHER] > MOST_TURNED_CELLS)
    return;
  rd_integers order = {0};
  for (int last = 0; last < 2; last++)
    for (int d = 0; d < access->dim_count; d++) {
      int along = access->subscripts[d].loop;
      if ((along >= 0 && rd_role_of(&found->generic, along) == own) == last)
        RD_PUSH(found->ir->arena, &order, d);
    }
  rd_builder builder = rd_before(found->ir, loop);
  MlirValue into = rd_build_transposed_empty(&builder, access->value, order, found->element);
  *access = reordered(found->ir, *access, order,
                      build_copy(&builder, access->value, order, into, (MlirValue){NULL}));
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
  found->accesses[2] =
      reordered(found->ir, old, order,
                build_copy(&found->builder, old.value, order, into, (MlirValue){NULL}));
  return rd_result(user, 0);
}

static MlirValue build_product(contraction *found) {
  rd_ir *ir = found->ir;
  MlirOperation op = rd_build_generic(&found->builder, &found->generic);
  rd_builder body = rd_at_end(ir, rd_body(op, 0), found->builder.location);
  MlirValue *scalars = rd_arguments(ir, body.block).items, terms[] = {scalars[0], scalars[1]};
  for (int i = 0; i < 2; i++)
    if (found->factors[i].widening)
      terms[i] =
          rd_build_value(&body, found->factors[i].widening, found->element, RD_VALUES(terms[i]));
  MlirValue product = rd_build_binary(&body, rd_op_name(ir, found->multiplier), terms[0], terms[1]);
  const char *add = rd_op_name(ir, found->adder);
  rd_build_yield(&body, RD_VALUES(rd_build_binary(&body, add, scalars[2], product)));
  rd_set_attribute(op, RD_PRODUCT, mlirUnitAttrGet(ir->context));
  rd_set_attribute(op, RD_SOURCE, rd_attribute(found->op, RD_SOURCE));
  if (rd_is_all_zero(ir, found->accesses[2].value))
    rd_set_attribute(op, RD_FROM_ZERO, mlirUnitAttrGet(ir->context));
  return rd_result(op, 0);
}

static void match_product(rd_ir *ir, MlirOperation op) {
  contraction found = {
      .ir = ir, .op = op, .builder = rd_before(ir, op), .generic = rd_generic_read(ir, op)};
  if (!rd_has_product_loops(ir, &found.generic) ||
      rd_form_of(ir, op, &found.generic) != RD_FORM_REDUCTION || !match_body(&found))
    return;
  for (int i = 0; i < 3; i++)
    found.accesses[i] = found.generic.accesses[i];
  found.generic.accesses = found.accesses;
  if (!is_worth_a_product(&found))
    return;
  for (unsigned narrow = 3; !try_inputs(&found, narrow);)
    narrow--;
  MlirValue replaced = absorb_transpose(&found);
  turn_before_loop(&found, 0);
  turn_before_loop(&found, 1);
  mlirValueReplaceAllUsesOfWith(replaced, build_product(&found));
}

void rd_match_products(rd_ir *ir, MlirOperation function, const rd_effort *effort) {
  (void)effort;
  rd_rewrite_each(ir, function, "linalg.generic", match_product);
}
