/* Walks back from the values until each path ends at something that the ranks share: an argument,
 * a constant, a coordinate on another axis, or the result of an all-reduce or an all-gather among
 * them. */
#include "import/per_rank/agreement.h"

#include "import/per_rank/partners.h"
#include "ir/control.h"
#include "ir/generic.h"
#include "layout/compare.h"
#include "support/checked.h"

typedef struct {
  rd_ir *ir;
  rd_manual along;
  rd_values open;
  rd_map seen;
} proof;

static void require(proof *self, MlirValue value) {
  if (rd_map_get(&self->seen, value.ptr))
    return;
  rd_map_put(&self->seen, value.ptr, value.ptr);
  RD_PUSH(self->ir->arena, &self->open, value);
}

static void require_all(proof *self, rd_values values) {
  for (int i = 0; i < values.count; i++)
    require(self, values.items[i]);
}

static void require_from_end(proof *self, MlirOperation op, int from_end) {
  require(self, rd_operand(op, (int)mlirOperationGetNumOperands(op) - from_end));
}

/* The value is a result of the control flow, or an argument of one of its blocks. */
static void require_sources(proof *self, MlirOperation control, MlirValue value) {
  require_all(self, rd_deciding_values(self->ir, control));
  bool is_argument = mlirValueIsABlockArgument(value);
  MlirBlock first = rd_body(control, 0);
  bool enters = is_argument && mlirBlockEqual(mlirBlockArgumentGetOwner(value), first);
  int from_end =
      (int)(is_argument ? mlirBlockGetNumArguments(mlirBlockArgumentGetOwner(value)) -
                              mlirBlockArgumentGetArgNumber(value)
                        : mlirOperationGetNumResults(control) - mlirOpResultGetResultNumber(value));
  if (rd_op_is(control, "scf.for") && from_end > mlirOperationGetNumResults(control))
    return; /* The counter. */
  if (enters || rd_op_is(control, "scf.for"))
    require_from_end(self, control, from_end);
  bool is_while = rd_op_is(control, "scf.while");
  for (int r = 0; r < mlirOperationGetNumRegions(control); r++)
    if (!is_while || r == enters)
      require_from_end(self, mlirBlockGetTerminator(rd_body(control, r)), from_end);
}

/* Whether every rank gets all of its group's array, and each group fills the axes of the proof. */
static bool is_shared_result(proof *self, MlirOperation op, rd_manual manual) {
  rd_ir *ir = self->ir;
  const redist_layout *to = rd_layout_of_attribute(ir, op, rd_attribute(op, "to"));
  int rows = to->dim_count - (int)mlirShapedTypeGetRank(mlirValueGetType(rd_result(op, 0)));
  bool whole = to->partial_count == 0 && rows <= 1 &&
               redist_mesh_size(to->mesh) == redist_mesh_size(manual.mesh);
  for (int d = rows; d < to->dim_count; d++)
    whole &= to->dims[d].part_count == 0;
  rd_partners partners = rd_partners_within(ir, op, manual);
  int64_t filled = rd_instances(ir->arena, (rd_manual){manual.mesh, partners.axes}).extent;
  return whole && !(self->along.axes & ~partners.axes) && partners.groups.count == 1 &&
         partners.groups.items[0].size == filled &&
         redist_mesh_size(to->mesh) == filled * (rows ? to->dims[0].extent : 1);
}

/* The value `instance / stride % size`, which is how a rank finds its coordinates. */
typedef struct {
  MlirOperation instance;
  int64_t stride, size; /* A size of 0 stands for no remainder. */
} digit;

static bool is_wide(MlirType type) {
  return mlirTypeIsAIndex(type) ||
         (mlirTypeIsAInteger(type) && mlirIntegerTypeGetWidth(type) >= 32);
}

static bool read_digit(MlirValue value, int depth, digit *found) {
  enum { LONGEST_CHAIN = 4 * REDIST_MAX_AXES };
  MlirOperation op = rd_producer(value);
  *found = (digit){op, 1, 0};
  if (rd_op_is(op, "redist.instance"))
    return true;
  bool divides = rd_op_is(op, "arith.divui");
  bool casts = rd_op_is(op, "arith.index_cast") && is_wide(mlirValueGetType(value));
  int64_t by = 1;
  bool has_constant = (divides || rd_op_is(op, "arith.remui")) &&
                      rd_constant_integer(rd_operand(op, 1), &by) && by > 0;
  if (depth == LONGEST_CHAIN || !(casts || has_constant) ||
      !read_digit(rd_operand(op, 0), depth + 1, found) || found->size % by != 0)
    return false;
  if (has_constant)
    found->size = divides ? found->size / by : by;
  found->stride = divides ? rd_capped_product(found->stride, by) : found->stride;
  return true;
}

/* Each axis must lie wholly below the digit, or wholly above it. */
static bool is_digit_of_other_axes(proof *self, digit found) {
  rd_manual manual;
  if (!rd_manual_read(self->ir, found.instance, rd_attribute(found.instance, "ranks"), &manual) ||
      !rd_mesh_equal(manual.mesh, self->along.mesh))
    return false;
  int64_t stride = 1, period = rd_capped_product(found.stride, found.size);
  for (int axis = manual.mesh->axis_count - 1; axis >= 0; axis--) {
    if (!(manual.axes >> axis & 1))
      continue;
    bool above = period > 0 && stride % period == 0;
    stride *= manual.mesh->axes[axis].size;
    if (self->along.axes >> axis & 1 && !above && found.stride % stride != 0)
      return false;
  }
  return true;
}

static bool follow_region_op(proof *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  rd_manual manual;
  if (!rd_manual_read(ir, op, rd_attribute(op, "ranks"), &manual) ||
      !rd_mesh_equal(manual.mesh, self->along.mesh))
    return false;
  if (rd_op_is(op, "redist.collective"))
    return is_shared_result(self, op, manual);
  uint32_t split = rd_axes_in_use(rd_layout_of_attribute(ir, op, rd_attribute(op, "layout")));
  bool enters = rd_op_is(op, "redist.to_local");
  /* An array's replicas are only as equal as the region that made it has left them. */
  uint32_t replicas = manual.axes & ~split;
  if (enters || replicas || self->along.axes & ~manual.axes)
    require(self, rd_operand(op, 0));
  return enters ? !(split & self->along.axes) : !(replicas & ~self->along.axes);
}

/* A library, which may round differently on each machine, has no part in these. */
static bool is_plain(rd_ir *ir, MlirOperation op) {
  static const char *const names[] = {"linalg.index",   "linalg.yield",  "math.absf",
                                      "math.absi",      "math.sqrt",     "redist.annotate",
                                      "redist.reshape", "redist.insert", "redist.size"};
  if (rd_op_is(op, "linalg.generic")) {
    rd_generic generic = rd_generic_read(ir, op);
    bool reduces = false;
    for (int loop = 0; loop < generic.loop_count; loop++)
      reduces |= generic.reduces[loop];
    return !reduces || generic.input_count < 2;
  }
  for (size_t i = 0; i < RD_COUNT(names); i++)
    if (rd_op_is(op, names[i]))
      return true;
  return rd_op_in_dialect(op, "arith") || rd_op_in_dialect(op, "tensor") ||
         rd_op_in_dialect(op, "scf");
}

static bool follow(proof *self, MlirValue value) {
  rd_ir *ir = self->ir;
  bool is_argument = mlirValueIsABlockArgument(value);
  MlirOperation op =
      is_argument ? mlirBlockGetParentOperation(rd_defining_block(value)) : rd_producer(value);
  if (rd_is_control_flow(op)) {
    require_sources(self, op, value);
    return true;
  }
  if (is_argument) /* Of the function, or of a generic whose operands are required. */
    return true;
  digit found;
  if (read_digit(value, 0, &found))
    return is_digit_of_other_axes(self, found);
  if (rd_op_in_dialect(op, "redist") && rd_has_attribute(op, "ranks"))
    return follow_region_op(self, op);
  if (rd_op_is(op, "linalg.generic"))
    require_all(self, rd_operands(ir, mlirBlockGetTerminator(rd_body(op, 0))));
  require_all(self, rd_operands(ir, op));
  return is_plain(ir, op);
}

bool rd_ranks_agree(rd_ir *ir, rd_values values, rd_manual along) {
  proof self = {ir, along, .seen = {.arena = ir->arena}};
  require_all(&self, values);
  while (self.open.count > 0)
    if (!follow(&self, self.open.items[--self.open.count]))
      return false;
  return true;
}
