/* Seeing a contraction as matrix products. Each of m, n and k is the longest run of loops that
 * lie side by side in every operand that has them:
 *
 *   out[b, s, f] += x[b, s, h, d] * w[h, d, f]     m = (b, s), n = (f), k = (h, d): one product
 *   out[b, h, q, k] += x[b, q, h, d] * y[b, k, h, d]   m = (q), n = (k), k = (d), for each b and h
 */
#include "schedule/form/products.h"

#include <math.h>

#include "support/checked.h"

/* From about this size on, BLAS is near its peak. */
enum { EFFICIENT_SIZE = 64 };

typedef struct {
  rd_integers loops;
  int64_t size;
} run;

typedef RD_VECTOR(run) runs;

rd_loop_role rd_role_of(const rd_generic *generic, int loop) {
  bool a = rd_access_follows(&generic->accesses[0], loop);
  bool b = rd_access_follows(&generic->accesses[1], loop);
  bool c = rd_access_follows(&generic->accesses[2], loop);
  return a + b + c != 2 ? RD_LOOP_OTHER : !b ? RD_LOOP_M : !a ? RD_LOOP_N : RD_LOOP_K;
}

/* The one dimension that follows the loop: -1 if none does, and -2 if several do. */
static int dim_of(const rd_access *access, int loop) {
  int dim = -1;
  for (int d = 0; d < access->dim_count; d++)
    if (access->subscripts[d].strides[loop])
      dim = dim == -1 ? d : -2;
  return dim;
}

/* The next dimension after `dim` whose extent is not 1, or the number of dimensions. */
static int next_dim(rd_ir *ir, const rd_access *access, int dim) {
  for (dim++; dim < access->dim_count && rd_typical_extent(ir, access->value, dim) == 1;)
    dim++;
  return dim;
}

static bool comes_next(rd_ir *ir, const rd_generic *generic, int outer, int inner) {
  for (int i = 0; i < RD_GEMM_OPERANDS; i++) {
    const rd_access *access = &generic->accesses[i];
    int first = dim_of(access, outer), second = dim_of(access, inner);
    if (first == -1)
      continue;
    if (first < 0 || second != next_dim(ir, access, first) ||
        access->subscripts[first].strides[outer] != 1 || access->subscripts[second].loop != inner)
      return false;
  }
  return true;
}

/* The loop of the same role that continues the run after `loop`, or before it; else -1. */
static int neighbour(rd_ir *ir, const rd_generic *generic, int loop, bool after) {
  for (int other = 0; other < generic->loop_count; other++)
    if (rd_role_of(generic, other) == rd_role_of(generic, loop) &&
        rd_typical_trips(ir, generic, other) != 1 &&
        comes_next(ir, generic, after ? loop : other, after ? other : loop))
      return other;
  return -1;
}

/* Every longest run with that role, and the empty one. */
static runs runs_of(rd_ir *ir, const rd_generic *generic, rd_loop_role role) {
  runs found = {0};
  RD_PUSH(ir->arena, &found, (run){.size = 1});
  for (int loop = 0; loop < generic->loop_count; loop++) {
    if (rd_role_of(generic, loop) != role || rd_typical_trips(ir, generic, loop) == 1 ||
        neighbour(ir, generic, loop, false) >= 0)
      continue;
    run chain = {.size = 1};
    for (int at = loop; at >= 0; at = neighbour(ir, generic, at, true)) {
      RD_PUSH(ir->arena, &chain.loops, at);
      if (!rd_multiply(chain.size, rd_max(1, rd_typical_trips(ir, generic, at)), &chain.size))
        chain.size = INT64_MAX;
    }
    RD_PUSH(ir->arena, &found, chain);
  }
  return found;
}

static bool is_unit_stride(rd_ir *ir, const rd_access *access, rd_integers loops) {
  int loop = (int)loops.items[loops.count - 1], dim = dim_of(access, loop);
  return dim >= 0 && access->subscripts[dim].strides[loop] == 1 &&
         next_dim(ir, access, dim) == access->dim_count;
}

static bool share_a_dim(const rd_access *access, rd_integers rows, rd_integers columns) {
  for (int i = 0; i < rows.count; i++)
    for (int j = 0; j < columns.count; j++)
      if (dim_of(access, (int)rows.items[i]) == dim_of(access, (int)columns.items[j]))
        return true;
  return false;
}

/* A vector may have any stride. */
static bool is_matrix(rd_ir *ir, const rd_access *access, rd_integers rows, rd_integers columns) {
  return rows.count == 0 || columns.count == 0 ||
         (!share_a_dim(access, rows, columns) &&
          (is_unit_stride(ir, access, rows) || is_unit_stride(ir, access, columns)));
}

/* Sizes count for less beyond the efficient one. */
static double merit(run m, run n, run k) {
  double total = 1;
  const int64_t sizes[] = {m.size, n.size, k.size};
  for (int i = 0; i < RD_GEMM_DIMS; i++)
    total *= (double)rd_min(sizes[i], EFFICIENT_SIZE) + (double)sizes[i] / 1024;
  return total;
}

static bool has_loop(const rd_gemm_shape *shape, rd_loop_role role, int loop) {
  for (int i = 0; role != RD_LOOP_OTHER && i < shape->loops[role].count; i++)
    if (shape->loops[role].items[i] == loop)
      return true;
  return false;
}

static bool are_matrices(rd_ir *ir, const rd_generic *generic, rd_integers m, rd_integers n,
                         rd_integers k) {
  const rd_access *a = &generic->accesses[0], *b = a + 1, *c = a + 2;
  return is_matrix(ir, a, m, k) && is_matrix(ir, b, k, n) && is_matrix(ir, c, m, n);
}

static void find_outer_loops(rd_ir *ir, const rd_generic *generic, rd_gemm_shape *shape) {
  shape->efficient = true;
  for (int loop = 0; loop < generic->loop_count; loop++) {
    rd_loop_role role = rd_role_of(generic, loop);
    if (rd_typical_trips(ir, generic, loop) == 1 || has_loop(shape, role, loop))
      continue;
    RD_PUSH(ir->arena, &shape->outer, loop);
    if (role != RD_LOOP_OTHER && shape->sizes[role] < EFFICIENT_SIZE)
      shape->efficient = false;
  }
}

rd_gemm_shape rd_best_gemm_shape(rd_ir *ir, const rd_generic *generic) {
  runs ms = runs_of(ir, generic, RD_LOOP_M), ns = runs_of(ir, generic, RD_LOOP_N);
  runs ks = runs_of(ir, generic, RD_LOOP_K);
  rd_gemm_shape shape = {0};
  for (const run *m = ms.items; m < ms.items + ms.count; m++)
    for (const run *n = ns.items; n < ns.items + ns.count; n++)
      for (const run *k = ks.items; k < ks.items + ks.count; k++)
        if (merit(*m, *n, *k) > shape.merit &&
            are_matrices(ir, generic, m->loops, n->loops, k->loops))
          shape = (rd_gemm_shape){.loops = {m->loops, n->loops, k->loops},
                                  .sizes = {m->size, n->size, k->size},
                                  .merit = merit(*m, *n, *k)};
  find_outer_loops(ir, generic, &shape);
  return shape;
}

bool rd_suits_blas(const rd_generic *generic) {
  if (generic->input_count != 2 || generic->output_count != 1)
    return false;
  for (const rd_access *access = generic->accesses; access < generic->accesses + 2; access++) {
    if (!rd_is_tensor(access->value))
      return false;
    for (int d = 0; d < access->dim_count; d++)
      for (int loop = 0; loop < generic->loop_count; loop++)
        if (!access->subscripts[d].linear || access->subscripts[d].strides[loop] < 0)
          return false;
  }
  MlirType real = rd_element_type(mlirValueGetType(generic->accesses[2].value));
  if (mlirTypeIsAComplex(real))
    real = mlirComplexTypeGetElementType(real);
  return mlirTypeIsAF32(real) || mlirTypeIsAF64(real);
}

bool rd_gemm_writes_once(const rd_generic *generic, const rd_gemm_shape *shape) {
  for (int i = 0; i < shape->outer.count; i++)
    if (!rd_access_follows(&generic->accesses[2], (int)shape->outer.items[i]))
      return false;
  return true;
}

MlirOperation rd_multiplier_of(MlirOperation op, const rd_generic *generic) {
  MlirOperation sum = rd_combiner_of(op, generic, 0), none = {NULL};
  if (!rd_op_is(sum, "arith.addf") && !rd_op_is(sum, "complex.add"))
    return none;
  MlirOperation product = rd_producer(rd_term_of(op, generic, 0));
  return rd_op_is(product, "arith.mulf") || rd_op_is(product, "complex.mul") ? product : none;
}

static bool is_zero(MlirAttribute number) {
  if (mlirAttributeIsAArray(number))
    return is_zero(mlirArrayAttrGetElement(number, 0)) &&
           is_zero(mlirArrayAttrGetElement(number, 1));
  return mlirAttributeIsAFloat(number) && mlirFloatAttrGetValueDouble(number) == 0 &&
         !signbit(mlirFloatAttrGetValueDouble(number));
}

bool rd_is_all_zero(rd_ir *ir, MlirValue tile) {
  MlirValue value = tile;
  while (rd_is_tensor(value)) {
    MlirOperation fill = rd_producer(value);
    if (!rd_is_single_map(ir, fill))
      return false;
    value = rd_operand(mlirBlockGetTerminator(rd_body(fill, 0)), 0);
    if (mlirValueIsABlockArgument(value) &&
        mlirBlockEqual(mlirBlockArgumentGetOwner(value), rd_body(fill, 0)))
      value = rd_operand(fill, (int)mlirBlockArgumentGetArgNumber(value));
  }
  MlirOperation constant = rd_producer(value);
  return (rd_op_is(constant, "arith.constant") || rd_op_is(constant, "complex.constant")) &&
         is_zero(rd_attribute(constant, "value"));
}

static const char *const role_names[RD_GEMM_DIMS] = {"m", "n", "k"};

void rd_set_gemm_shape(rd_ir *ir, MlirOperation op, const rd_gemm_shape *shape) {
  MlirNamedAttribute roles[RD_GEMM_DIMS];
  for (int i = 0; i < RD_GEMM_DIMS; i++)
    roles[i] = mlirNamedAttributeGet(mlirIdentifierGet(ir->context, rd_ref(role_names[i])),
                                     rd_integers_attribute(ir, shape->loops[i]));
  rd_set_attribute(op, RD_BLAS, mlirDictionaryAttrGet(ir->context, RD_GEMM_DIMS, roles));
}

rd_gemm_shape rd_gemm_shape_of(rd_ir *ir, MlirOperation op, const rd_generic *generic) {
  rd_gemm_shape shape = {0};
  MlirAttribute roles = rd_attribute(op, RD_BLAS);
  for (int i = 0; i < RD_GEMM_DIMS && mlirAttributeIsADictionary(roles); i++)
    shape.loops[i] =
        rd_integers_of(ir, mlirDictionaryAttrGetElementByName(roles, rd_ref(role_names[i])));
  find_outer_loops(ir, generic, &shape);
  return shape;
}

static bool is_run(rd_ir *ir, const rd_generic *generic, rd_integers loops, rd_loop_role role) {
  for (int i = 0; i < loops.count; i++)
    if (loops.items[i] < 0 || loops.items[i] >= generic->loop_count ||
        rd_role_of(generic, (int)loops.items[i]) != role ||
        (i > 0 && !comes_next(ir, generic, (int)loops.items[i - 1], (int)loops.items[i])))
      return false;
  return true;
}

static bool multiplies_inputs(MlirOperation op, const rd_generic *generic) {
  MlirOperation product = rd_multiplier_of(op, generic);
  for (int i = 0; i < 2 && !mlirOperationIsNull(product); i++)
    if (!mlirValueEqual(rd_operand(product, i), mlirBlockGetArgument(rd_body(op, 0), i)))
      return false;
  return !mlirOperationIsNull(product);
}

bool rd_check_product(rd_ir *ir, MlirOperation op, const rd_generic *generic) {
  if (!rd_has_attribute(op, RD_BLAS))
    return true;
  if (!rd_suits_blas(generic) || !multiplies_inputs(op, generic) ||
      rd_form_of_loops(ir, generic) != RD_FORM_REDUCTION)
    return rd_op_error(ir, op,
                       RD_BLAS " needs a reduction `out + a * b` of f32, f64 or their "
                               "complex numbers, with subscripts that only grow");
  rd_gemm_shape shape = rd_gemm_shape_of(ir, op, generic);
  for (int i = 0; i < RD_GEMM_DIMS; i++)
    if (!is_run(ir, generic, shape.loops[i], (rd_loop_role)i))
      return rd_op_error(ir, op,
                         RD_BLAS ": the loops of %s must have that role, and lie side by "
                                 "side in memory",
                         role_names[i]);
  if (!are_matrices(ir, generic, shape.loops[RD_LOOP_M], shape.loops[RD_LOOP_N],
                    shape.loops[RD_LOOP_K]))
    return rd_op_error(ir, op, RD_BLAS ": each matrix needs rows or columns that are contiguous");
  if (rd_has_attribute(op, RD_FROM_ZERO) &&
      (!rd_is_all_zero(ir, rd_operand(op, 2)) || !rd_gemm_writes_once(generic, &shape)))
    return rd_op_error(ir, op,
                       RD_FROM_ZERO " needs an output of zeros, and one product for each cell");
  return true;
}

/* False if there are none before it. */
static bool drop_loops_before(rd_gemm_shape *shape, int loop) {
  for (rd_integers *loops = shape->loops; loops < shape->loops + RD_GEMM_DIMS; loops++)
    for (int i = 1; i < loops->count; i++)
      if (loops->items[i] == loop) {
        *loops = (rd_integers){loops->items + i, loops->count - i, 0};
        return true;
      }
  return false;
}

static rd_gemm_shape shape_if_any(rd_ir *ir, MlirOperation op) {
  if (!rd_has_attribute(op, RD_BLAS))
    return (rd_gemm_shape){0};
  rd_generic generic = rd_generic_read(ir, op);
  return rd_gemm_shape_of(ir, op, &generic);
}

bool rd_product_may_be_cut(rd_ir *ir, MlirOperation op, int loop) {
  rd_gemm_shape shape = shape_if_any(ir, op);
  return !drop_loops_before(&shape, loop);
}

void rd_let_product_be_cut(rd_ir *ir, MlirOperation op, int loop) {
  rd_gemm_shape shape = shape_if_any(ir, op);
  if (drop_loops_before(&shape, loop))
    rd_set_gemm_shape(ir, op, &shape);
}
