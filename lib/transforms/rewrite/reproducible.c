/* A sum over several loops becomes a chain of trees, one for each loop:
 *
 *   out[i] += x[i, j, k] * y[k]     ->    t[i, j] = tree over k of x[i, j, k] * y[k]
 *                                         out[i] += tree over j of t[i, j]
 *
 * The order of the loops depends on the shapes alone, never on a layout. */
#include "transforms/rewrite/reproducible.h"

#include <string.h>

#include "ir/generic.h"
#include "redist/layout.h"
#include "support/checked.h"

/* A loop counts as no longer than this, which leaves little for the next tree. */
enum { LONG_LOOP = 1024 };

typedef struct {
  const char *op, *tree;
  double neutral;
} operation;

static const operation operations[] = {{"arith.addf", "sum", -0.0},
                                       {"arith.mulf", "prod", 1},
                                       {"complex.add", "sum", -0.0},
                                       {"complex.mul", "prod", 1}};

static const operation *operation_of(MlirOperation op) {
  for (size_t i = 0; i < RD_COUNT(operations); i++)
    if (rd_op_is(op, operations[i].op))
      return &operations[i];
  return NULL;
}

static bool is_inexact(MlirType type) {
  return mlirTypeIsAFloat(type) || mlirTypeIsAComplex(type);
}

static MlirValue yielded(MlirOperation generic, int output) {
  return rd_operand(mlirBlockGetTerminator(rd_body(generic, 0)), output);
}

static MlirValue running_value(MlirOperation op, const rd_generic *generic, int output) {
  return mlirBlockGetArgument(rd_body(op, 0), generic->input_count + output);
}

/* The op if the output is op(out, term), and neither `out` nor that has another use; or null. */
static MlirOperation combining_op(rd_ir *ir, MlirOperation op, const rd_generic *generic,
                                  int output) {
  MlirValue value = yielded(op, output);
  rd_ops users = rd_users(ir, running_value(op, generic, output));
  bool combines = users.count == 1 && mlirOperationEqual(users.items[0], rd_producer(value)) &&
                  rd_users(ir, value).count == 1;
  return combines ? users.items[0] : (MlirOperation){0};
}

static void remove_unused_ops(rd_ir *ir, MlirBlock body) {
  rd_ops ops = rd_block_ops(ir, body);
  for (int i = ops.count - 2; i >= 0; i--) {
    rd_values results = rd_results(ir, ops.items[i]);
    bool used = results.count == 0;
    for (int r = 0; r < results.count; r++)
      used = used || rd_is_used(results.items[r]);
    if (!used)
      mlirOperationDestroy(ops.items[i]);
  }
}

/* A generic with the inputs of `source` that accumulates one of its outputs into `into`. */
static MlirOperation extract_output(rd_builder *builder, MlirOperation source, int output,
                                    const bool *reduces, rd_access into) {
  rd_ir *ir = builder->ir;
  rd_generic generic = rd_generic_read(ir, source);
  int inputs = generic.input_count;
  rd_access *accesses = RD_COPY(ir->arena, rd_access, generic.accesses, inputs + 1);
  accesses[inputs] = into;
  MlirOperation op =
      rd_build_generic(builder, &(rd_generic){generic.loop_count, reduces, inputs, 1, accesses});
  MlirBlock body = rd_body(op, 0);

  MlirOperation copy = mlirOperationClone(source);
  MlirBlock old_body = rd_body(copy, 0);
  for (int a = 0; a <= inputs; a++)
    mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(old_body, a < inputs ? a : a + output),
                                  mlirBlockGetArgument(body, a));
  MlirValue value = yielded(copy, output);
  rd_ops ops = rd_block_ops(ir, old_body);
  for (int i = 0; i < ops.count - 1; i++) {
    mlirOperationRemoveFromParent(ops.items[i]);
    mlirBlockAppendOwnedOperation(body, ops.items[i]);
  }
  rd_builder end = rd_at_end(ir, body, builder->location);
  rd_build_yield(&end, RD_VALUES(value));
  mlirOperationDestroy(ops.items[ops.count - 1]);
  remove_unused_ops(ir, body);
  mlirOperationDestroy(copy);
  return op;
}

/* Where a loop's extent comes from. */
typedef struct {
  MlirValue tensor;
  int dim;
  int64_t extent;
} loop_source;

static loop_source source_of_loop(rd_ir *ir, const rd_generic *generic, int loop) {
  loop_source source = {.extent = REDIST_DYNAMIC};
  for (int a = 0; a < generic->input_count + generic->output_count; a++) {
    const rd_access *access = &generic->accesses[a];
    for (int d = 0; d < access->dim_count; d++)
      if (access->subscripts[d].loop == loop && source.extent == REDIST_DYNAMIC)
        source =
            (loop_source){access->value, d, rd_shape(ir, mlirValueGetType(access->value)).items[d]};
  }
  return source;
}

/* The innermost loop that has a quarter of the longest's extent. If the first loop is split,
 * ranks exchange nodes for all that remains, and outer loops are split most often. */
static int first_loop(rd_ir *ir, const rd_generic *generic) {
  int64_t *extents = RD_NEW(ir->arena, int64_t, generic->loop_count), longest = 0;
  for (int l = 0; l < generic->loop_count; l++) {
    extents[l] = generic->reduces[l] ? source_of_loop(ir, generic, l).extent : -1;
    extents[l] = extents[l] == REDIST_DYNAMIC ? LONG_LOOP : rd_min(extents[l], LONG_LOOP);
    longest = rd_max(longest, extents[l]);
  }
  int loop = generic->loop_count - 1;
  while (4 * extents[loop] < longest)
    loop--;
  return loop;
}

static MlirValue build_neutral(rd_builder *builder, const operation *operation, MlirType type) {
  if (!mlirTypeIsAComplex(type))
    return rd_build_float(builder, type, operation->neutral);
  MlirType part = mlirComplexTypeGetElementType(type);
  MlirValue real = rd_build_float(builder, part, operation->neutral);
  return rd_build_value(builder, "complex.create", type,
                        RD_VALUES(real, rd_build_float(builder, part, -0.0)));
}

/* A tensor of neutral values, with a dimension for each of the loops. */
static MlirValue build_start(rd_builder *builder, const rd_generic *generic, rd_integers loops,
                             const operation *operation, MlirType element) {
  rd_ir *ir = builder->ir;
  rd_integers shape = {0};
  rd_values sizes = {0};
  for (int d = 0; d < loops.count; d++) {
    loop_source source = source_of_loop(ir, generic, (int)loops.items[d]);
    RD_PUSH(ir->arena, &shape, source.extent);
    if (source.extent == REDIST_DYNAMIC)
      RD_PUSH(ir->arena, &sizes,
              rd_build_value(builder, "tensor.dim", mlirIndexTypeGet(ir->context),
                             RD_VALUES(source.tensor, rd_build_index(builder, source.dim))));
  }
  MlirValue empty = rd_build_value(builder, "tensor.empty", rd_tensor_type(shape, element), sizes);
  rd_access access = rd_access_identity(ir, empty, loops.count);
  MlirOperation fill = rd_build_generic(builder, &(rd_generic){loops.count, NULL, 0, 1, &access});
  rd_builder body = rd_at_end(ir, rd_body(fill, 0), builder->location);
  rd_build_yield(&body, RD_VALUES(build_neutral(&body, operation, element)));
  return rd_result(fill, 0);
}

/* The access in a generic that lacks one loop, which the access does not use. */
static rd_access without_loop(rd_ir *ir, rd_access access, int loop_count, int dropped) {
  rd_subscript *subscripts = RD_NEW(ir->arena, rd_subscript, access.dim_count);
  int64_t *strides = RD_NEW(ir->arena, int64_t, loop_count);
  for (int d = 0; d < access.dim_count; d++) {
    for (int l = 0; l < loop_count - 1; l++)
      strides[l] = access.subscripts[d].strides[l + (l >= dropped)];
    subscripts[d] = rd_linear_subscript(ir, loop_count - 1, strides, access.subscripts[d].offset);
  }
  access.subscripts = subscripts;
  return access;
}

/* Moves one reduction loop of a one-output generic into a tree, and gives what reduces the rest. */
static MlirOperation split_loop(rd_ir *ir, MlirOperation op, const operation *operation) {
  rd_builder builder = rd_before(ir, op);
  rd_generic generic = rd_generic_read(ir, op);
  int count = generic.loop_count, loop = first_loop(ir, &generic);
  bool *first = RD_NEW(ir->arena, bool, count), *rest = RD_NEW(ir->arena, bool, count);
  rd_integers others = {0};
  for (int l = 0; l < count; l++) {
    first[l] = l == loop;
    if (l != loop) {
      rest[others.count] = generic.reduces[l];
      RD_PUSH(ir->arena, &others, l);
    }
  }
  MlirType element = mlirValueGetType(yielded(op, 0));
  MlirValue start = build_start(&builder, &generic, others, operation, element);
  MlirOperation inner =
      extract_output(&builder, op, 0, first, rd_access_loops(ir, start, count, others));
  rd_set_attribute(inner, "redist.tree", rd_string_attribute(ir, operation->tree));

  rd_access accesses[] = {rd_access_identity(ir, rd_result(inner, 0), count - 1),
                          without_loop(ir, generic.accesses[generic.input_count], count, loop)};
  MlirOperation outer = rd_build_generic(&builder, &(rd_generic){count - 1, rest, 1, 1, accesses});
  rd_builder body = rd_at_end(ir, rd_body(outer, 0), builder.location);
  rd_values values = rd_arguments(ir, body.block);
  rd_build_yield(
      &body, RD_VALUES(rd_build_binary(&body, operation->op, values.items[1], values.items[0])));
  rd_replace(op, RD_VALUES(rd_result(outer, 0)));
  return outer;
}

static int reduction_count(const rd_generic *generic) {
  int count = 0;
  for (int l = 0; l < generic->loop_count; l++)
    count += generic->reduces[l];
  return count;
}

static MlirValue rewrite_output(rd_ir *ir, MlirOperation source, const rd_generic *generic,
                                int output) {
  rd_builder builder = rd_before(ir, source);
  const operation *operation = operation_of(combining_op(ir, source, generic, output));
  MlirOperation op = extract_output(&builder, source, output, generic->reduces,
                                    generic->accesses[generic->input_count + output]);
  if (!operation)
    return rd_result(op, 0);
  for (int loops = reduction_count(generic); loops > 1; loops--)
    op = split_loop(ir, op, operation);
  rd_set_attribute(op, "redist.tree", rd_string_attribute(ir, operation->tree));
  return rd_result(op, 0);
}

/* Whether each subscript is a parallel loop or 0, and each parallel loop is there. */
static bool is_plain_output(const rd_generic *generic, const rd_access *access) {
  int loops = 0;
  for (int d = 0; d < access->dim_count; d++) {
    const rd_subscript *subscript = &access->subscripts[d];
    if (subscript->loop >= 0 ? generic->reduces[subscript->loop]
                             : !mlirAffineExprIsAConstant(subscript->expression))
      return false;
    loops += subscript->loop >= 0;
  }
  return loops + reduction_count(generic) == generic->loop_count;
}

/* Whether the outputs are independent reductions, of which some round. */
static bool wants_trees(rd_ir *ir, MlirOperation op, const rd_generic *generic) {
  bool rounds = false;
  for (int o = 0; o < generic->output_count; o++) {
    MlirOperation combine = combining_op(ir, op, generic, o);
    if (mlirOperationIsNull(combine) ||
        !is_plain_output(generic, &generic->accesses[generic->input_count + o]))
      return false;
    rounds = rounds || operation_of(combine);
  }
  return rounds;
}

/* Whether the op may round: it gives a float, and does not just choose one. */
static bool may_round(rd_ir *ir, MlirOperation op) {
  const char *name = rd_op_name(ir, op);
  return mlirOperationGetNumResults(op) > 0 && is_inexact(mlirValueGetType(rd_result(op, 0))) &&
         !rd_op_is(op, "arith.select") && !rd_op_is(op, "arith.constant") &&
         !strstr(name, "arith.min") && !strstr(name, "arith.max");
}

/* Whether an op that may round takes what is derived from `value`. */
static bool reaches_rounding(rd_ir *ir, MlirValue value, rd_map *seen) {
  rd_ops users = rd_users(ir, value);
  for (int u = 0; u < users.count; u++) {
    MlirOperation user = users.items[u];
    if (rd_map_get(seen, user.ptr))
      continue;
    rd_map_put(seen, user.ptr, user.ptr);
    if (may_round(ir, user) || rd_op_is(user, "scf.yield") ||
        (mlirOperationGetNumResults(user) > 0 && reaches_rounding(ir, rd_result(user, 0), seen)))
      return true;
  }
  return false;
}

static void rewrite_generic(rd_ir *ir, MlirOperation op) {
  rd_generic generic = rd_generic_read(ir, op);
  if (!mlirAttributeIsNull(rd_attribute(op, "redist.tree")))
    return;
  if (reduction_count(&generic) > 0 && wants_trees(ir, op, &generic)) {
    rd_values results = {0};
    for (int o = 0; o < generic.output_count; o++)
      RD_PUSH(ir->arena, &results, rewrite_output(ir, op, &generic, o));
    rd_replace(op, results);
    return;
  }
  /* Without this mark, any other body is folded in index order. */
  rd_map seen = {.arena = ir->arena};
  for (int o = 0; o < generic.output_count; o++)
    if (reaches_rounding(ir, running_value(op, &generic, o), &seen))
      mlirOperationRemoveAttributeByName(op, rd_ref("redist.associative"));
}

static void warn_if_uncovered(rd_ir *ir, MlirOperation op) {
  if (rd_op_is(op, "redist.fft"))
    rd_op_warning(ir, op,
                  "reproducible=true does not cover FFTs: FFTW's rounding depends on the "
                  "shape of a tile");
}

bool rd_make_reproducible(rd_ir *ir, MlirOperation module) {
  rd_set_attribute(module, "redist.reproducible", mlirUnitAttrGet(ir->context));
  rd_ops ops = rd_nested_ops(ir, module);
  for (int i = 0; i < ops.count; i++) {
    if (rd_op_is(ops.items[i], "linalg.generic"))
      rewrite_generic(ir, ops.items[i]);
    else
      warn_if_uncovered(ir, ops.items[i]);
  }
  return ir->error_count == 0;
}
