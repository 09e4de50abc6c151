/* Which ops can run a strip at a time, and how. */
#include "schedule/form/strip_rules.h"

#include "layout/compare.h"
#include "schedule/form/inserts.h"
#include "schedule/form/loops.h"
#include "support/checked.h"

rd_strip_kind rd_strip_kind_of(rd_ir *ir, MlirOperation op) {
  static const char *const following[] = {"redist.sort", "redist.reshape", "redist.copy", "scf.for",
                                          "scf.yield"};
  static const char *const repeating[] = {"redist.empty", "redist.size", "tensor.extract",
                                          "tensor.dim", "redist.combine"};
  if (rd_op_is(op, "linalg.generic")) {
    rd_generic generic = rd_generic_read(ir, op);
    rd_form form = rd_form_of(ir, op, &generic);
    return form == RD_FORM_TREE || form == RD_FORM_UPDATE ? RD_STRIP_NEVER : RD_STRIP_KERNEL;
  }
  if (rd_op_is(op, "redist.index_update") || rd_is_fixed_insert(ir, op) ||
      (rd_op_is(op, "redist.empty") && rd_has_attribute(op, RD_STRIP_LOOPS)))
    return RD_STRIP_KERNEL;
  if (rd_op_is_any(op, following, RD_COUNT(following)))
    return RD_STRIP_FOLLOWS;
  return rd_op_is_any(op, repeating, RD_COUNT(repeating)) || rd_op_in_dialect(op, "arith") ||
                 rd_op_in_dialect(op, "math") || rd_op_in_dialect(op, "complex")
             ? RD_STRIP_REPEATS
             : RD_STRIP_NEVER;
}

/* An insert runs over its source, and an empty tile over itself. The result is the one output. */
static rd_generic loops_of_piece(rd_ir *ir, MlirOperation op) {
  int count = (int)mlirOperationGetNumOperands(op);
  int loop_count = (int)mlirShapedTypeGetRank(mlirValueGetType(rd_result(op, 0)));
  bool inserts = rd_op_is(op, "redist.insert");
  rd_integers loops = {0};
  for (int d = 0; d < loop_count; d++)
    RD_PUSH(ir->arena, &loops, !inserts || rd_insert_spans(ir, op, d) ? d : -1);
  rd_access *accesses = RD_NEW(ir->arena, rd_access, count + 1);
  for (int i = 0; i < count; i++)
    accesses[i].value = rd_operand(op, i);
  if (inserts) {
    accesses[0] = rd_access_loops(ir, rd_operand(op, 0), loop_count, loops);
    accesses[1] = rd_access_identity(ir, rd_operand(op, 1), loop_count);
  }
  accesses[count] = rd_access_loops(ir, rd_result(op, 0), loop_count, loops);
  return (rd_generic){loop_count, RD_NEW(ir->arena, bool, loop_count), count, 1, accesses};
}

/* A scatter runs over its updates, and any cell of its target may change at any point. */
static rd_generic loops_of_scatter(rd_ir *ir, MlirOperation op) {
  int count = (int)mlirOperationGetNumOperands(op);
  int loop_count = (int)mlirShapedTypeGetRank(mlirValueGetType(rd_operand(op, 1)));
  rd_access *accesses = RD_NEW(ir->arena, rd_access, count);
  bool *reduces = RD_NEW(ir->arena, bool, loop_count);
  accesses[0].value = rd_operand(op, 0);
  accesses[1] = rd_access_identity(ir, rd_operand(op, 1), loop_count);
  for (int i = 2; i < count; i++)
    accesses[i] = rd_access_loops(ir, rd_operand(op, i), loop_count,
                                  rd_integers_of(ir, rd_attribute(op, "index_dimensions")));
  for (int loop = 0; loop < loop_count; loop++)
    reduces[loop] = true;
  return (rd_generic){loop_count, reduces, count, 0, accesses};
}

rd_generic rd_loops_of_kernel(rd_ir *ir, MlirOperation op) {
  if (rd_op_is(op, "linalg.generic"))
    return rd_generic_read(ir, op);
  return rd_op_is(op, "redist.index_update") ? loops_of_scatter(ir, op) : loops_of_piece(ir, op);
}

int rd_dim_cut_by(const rd_access *access, int loop) {
  int dim = rd_dim_of_loop(access, loop);
  for (int d = 0; dim >= 0 && d < access->dim_count; d++)
    if (d != dim &&
        rd_access_follows(&(rd_access){.dim_count = 1, .subscripts = &access->subscripts[d]}, loop))
      return RD_UNCUT;
  return dim < 0 ? RD_UNCUT : dim;
}

int rd_result_dim_cut_by(const rd_generic *loops, int result, int loop) {
  return loops->reduces[loop] ? RD_ACCUMULATED
                              : rd_dim_of_loop(&loops->accesses[loops->input_count + result], loop);
}

bool rd_may_cut_loop(MlirOperation op, const rd_generic *loops, int loop,
                     const rd_stripping *outer) {
  bool in_order = !rd_op_is(op, "linalg.generic") || rd_freedom_of(op, loops) == RD_IN_ORDER;
  for (int level = 0; level < outer->depth; level++) {
    int other = outer->along[level];
    if (other == loop || (in_order && other >= 0 && loops->reduces[other] && loops->reduces[loop]))
      return false;
  }
  if (!loops->reduces[loop])
    return loops->output_count == 0 || rd_result_dim_cut_by(loops, 0, loop) >= 0;
  for (int before = 0; in_order && before < loop; before++)
    if (loops->reduces[before] && rd_loop_size(loops, before) != 1)
      return false;
  return !rd_has_attribute(op, RD_FUSED);
}

static int64_t extent_of(const rd_tile *tile, int dim) {
  return mlirShapedTypeGetDimSize(mlirValueGetType(tile->value), dim);
}

bool rd_same_range(const rd_tile *a, int a_dim, const rd_tile *b, int b_dim) {
  return rd_mesh_equal(a->whole->mesh, b->whole->mesh) &&
         extent_of(a, a_dim) == extent_of(b, b_dim) &&
         (extent_of(a, a_dim) >= 0 || rd_dims_equivalent(a->whole, a_dim, b->whole, b_dim));
}

/* Whether the dimensions before those two have as many cells in both tiles. */
static bool start_alike(const rd_tile *a, int a_dim, const rd_tile *b, int b_dim) {
  int same = 0;
  while (same < a_dim && same < b_dim && rd_same_range(a, same, b, same))
    same++;
  int64_t cells[] = {1, 1};
  for (int side = 0; side < 2; side++)
    for (int d = same; d < (side ? b_dim : a_dim); d++) {
      int64_t extent = extent_of(side ? b : a, d);
      if (extent < 0 || !rd_multiply(cells[side], extent, &cells[side]))
        return false;
    }
  return cells[0] == cells[1];
}

int rd_following_dim(MlirOperation op, const rd_tile *from, int dim, const rd_tile *to) {
  if (rd_op_is(op, "redist.sort"))
    return dim == rd_integer_of(rd_attribute(op, "dimension"), 0) ? RD_UNCUT : dim;
  if (!rd_op_is(op, "redist.reshape"))
    return dim;
  for (int d = 0; d < to->shape.count; d++)
    if (rd_same_range(from, dim, to, d) && start_alike(from, dim, to, d))
      return d;
  return RD_UNCUT;
}
