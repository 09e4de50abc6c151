/* Follows the cuts through each strip loop, from the kernels, which name them, to all other ops. */
#include "schedule/form/strips.h"

#include "schedule/form/ops.h"
#include "schedule/form/strip_rules.h"
#include "support/checked.h"

rd_strips *rd_strips_of(const rd_schedule *schedule, MlirOperation region) {
  return rd_map_get(&schedule->strips, region.ptr);
}

rd_stripping rd_stripping_of(const rd_schedule *schedule, MlirOperation op) {
  const rd_stripping *known = rd_map_get(&schedule->strippings, op.ptr);
  return known ? *known : (rd_stripping){0};
}

const rd_strips *rd_strips_along(const rd_schedule *schedule, MlirOperation op, int loop) {
  rd_stripping around = rd_stripping_of(schedule, op);
  for (int level = 0; level < around.depth; level++)
    if (around.along[level] == loop)
      return around.strips[level];
  return NULL;
}

int64_t rd_trips_in_strip(const rd_schedule *schedule, MlirOperation op, const rd_generic *generic,
                          int loop) {
  const rd_strips *strips = rd_strips_along(schedule, op, loop);
  return rd_min(rd_typical_trips(schedule->ir, generic, loop), strips ? strips->size : INT64_MAX);
}

/* How the tile is cut by that loop, which is around one of its users. */
static int cut_of(const rd_tile *tile, const rd_strips *strips) {
  int level = strips->level;
  return level < tile->made.depth && tile->made.strips[level] == strips ? tile->made.along[level]
                                                                        : RD_UNCUT;
}

bool rd_is_strip_of(const rd_tile *tile, const rd_strips *strips) {
  return cut_of(tile, strips) >= 0 && strips->level < tile->whole_from;
}

bool rd_accumulates(const rd_tile *tile) {
  for (int level = 0; level < tile->made.depth; level++)
    if (tile->made.along[level] == RD_ACCUMULATED)
      return true;
  return false;
}

/* The result that the value is yielded as, or null. */
static MlirValue yielded_as(MlirValue value, MlirOperation region) {
  MlirOperation yield = mlirBlockGetTerminator(rd_body(region, 0));
  for (int k = 0; k < mlirOperationGetNumOperands(yield); k++)
    if (mlirValueEqual(rd_operand(yield, k), value))
      return rd_result(region, k);
  return (MlirValue){NULL};
}

static void narrow(rd_schedule *schedule, rd_tile *tile) {
  redist_arena *arena = schedule->ir->arena;
  redist_layout *layout = RD_COPY(arena, redist_layout, tile->whole, 1);
  redist_dim *dims = RD_COPY(arena, redist_dim, layout->dims, layout->dim_count);
  layout->dims = dims;
  rd_text changes = {.arena = arena};
  for (int level = 0; level < tile->whole_from; level++) {
    const rd_strips *strips = tile->made.strips[level];
    int dim = tile->made.along[level];
    if (dim < 0)
      continue;
    dims[dim] = (redist_dim){.extent = strips->size};
    tile->shape.items[dim] = strips->rows;
    tile->layout = layout;
    if (strips->rows < 0)
      rd_text_printf(&changes, " %d by %d", dim, strips->number);
  }
  int known = schedule->layouts.count;
  tile->layout_index = rd_changing_layout_index(schedule, tile->layout, rd_text_string(&changes));
  for (int level = 0; schedule->layouts.count > known && level < tile->whole_from; level++)
    if (tile->made.along[level] >= 0 && tile->made.strips[level]->rows < 0)
      RD_PUSH(arena, &tile->made.strips[level]->narrowed,
              (rd_narrowed){tile->layout_index, tile->made.along[level]});
}

static bool cut_tile(rd_schedule *schedule, MlirOperation op, MlirValue value, rd_stripping made) {
  rd_tile *tile = rd_tile_in(schedule, value);
  tile->made = made;
  tile->whole_from = made.depth;
  while (tile->whole_from > 0 &&
         !mlirValueIsNull(value = yielded_as(value, made.strips[tile->whole_from - 1]->op)))
    tile->whole_from--;
  for (int level = 0; level < made.depth; level++)
    if (made.along[level] == (level < tile->whole_from ? RD_ACCUMULATED : RD_UNCUT))
      return rd_op_error(schedule->ir, op,
                         "a strip loop must yield what accumulates in it, and can "
                         "yield only what it cuts");
  narrow(schedule, tile);
  return true;
}

static bool refuse_cut(const rd_schedule *schedule, MlirOperation op, int operand) {
  return rd_op_error(schedule->ir, op, "'%s' needs more of operand %d than the current strip",
                     rd_op_name(schedule->ir, op), operand);
}

static bool reads_no_strip(const rd_schedule *schedule, MlirOperation op,
                           const rd_stripping *around) {
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++) {
    const rd_tile *tile = rd_tile_in(schedule, rd_operand(op, i));
    for (int level = 0; tile && level < around->depth; level++)
      if (cut_of(tile, around->strips[level]) != RD_UNCUT)
        return refuse_cut(schedule, op, i);
  }
  return true;
}

static bool join_range(const rd_schedule *schedule, rd_strips *strips, const rd_generic *loops,
                       int loop) {
  int dim = 0;
  const rd_tile *range = rd_tile_in(schedule, rd_loop_range(loops, loop, &dim)->value);
  if (strips->range)
    return rd_same_range(strips->range, strips->range_dim, range, dim);
  int64_t extent = rd_loop_size(loops, loop);
  strips->range = range;
  strips->range_dim = dim;
  strips->rows = extent > 0 && extent % strips->size == 0 ? strips->size : REDIST_DYNAMIC;
  return true;
}

static bool check_cut(const rd_schedule *schedule, MlirOperation op, const rd_generic *loops,
                      rd_stripping outer, int loop) {
  rd_ir *ir = schedule->ir;
  rd_strips *strips = outer.strips[outer.depth];
  if (loop >= 0 && !rd_may_cut_loop(op, loops, loop, &outer))
    return rd_op_error(ir, op, "loop %d cannot be cut into strips without changing the result",
                       loop);
  if (loop >= 0 && !join_range(schedule, strips, loops, loop))
    return rd_op_error(ir, op, "loop %d has another range than the others that these strips cut",
                       loop);
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++) {
    const rd_tile *tile = rd_tile_in(schedule, rd_operand(op, i));
    int cut = tile ? cut_of(tile, strips) : RD_UNCUT;
    if (cut != RD_UNCUT && (loop < 0 || rd_dim_cut_by(&loops->accesses[i], loop) != cut))
      return refuse_cut(schedule, op, i);
  }
  return true;
}

static bool same_cuts(const rd_tile *a, const rd_tile *b, const rd_stripping *around) {
  for (int level = 0; level < around->depth; level++) {
    const rd_strips *strips = around->strips[level];
    if (cut_of(a, strips) != cut_of(b, strips) ||
        rd_is_strip_of(a, strips) != rd_is_strip_of(b, strips))
      return false;
  }
  return true;
}

static bool read_kernel(rd_schedule *schedule, MlirOperation op, rd_stripping around) {
  rd_ir *ir = schedule->ir;
  rd_generic loops = rd_loops_of_kernel(ir, op);
  rd_integers named = rd_integers_of(ir, rd_attribute(op, RD_STRIP_LOOPS));
  rd_stripping cuts = around;
  for (cuts.depth = 0; cuts.depth < around.depth; cuts.depth++) {
    int64_t loop = cuts.depth < named.count ? named.items[cuts.depth] : RD_UNCUT;
    if (loop < RD_UNCUT || loop >= loops.loop_count)
      return rd_op_error(ir, op, RD_STRIP_LOOPS " must name loops of the op, or -1");
    if (!check_cut(schedule, op, &loops, cuts, (int)loop))
      return false;
    cuts.along[cuts.depth] = (int)loop;
  }
  rd_map_put(&schedule->strippings, op.ptr, RD_COPY(ir->arena, rd_stripping, &cuts, 1));
  rd_ops body = rd_nested_ops(ir, op);
  for (int i = 0; i < body.count; i++)
    if (!reads_no_strip(schedule, body.items[i], &around))
      return false;
  for (int k = 0; k < mlirOperationGetNumResults(op); k++) {
    rd_stripping made = cuts;
    for (int level = 0; level < cuts.depth; level++)
      if (cuts.along[level] >= 0)
        made.along[level] = rd_result_dim_cut_by(&loops, k, cuts.along[level]);
    if (!cut_tile(schedule, op, rd_result(op, k), made))
      return false;
    const rd_tile *result = rd_tile_in(schedule, rd_result(op, k));
    int updated = rd_updated_operand(ir, op, k);
    if (updated >= 0 &&
        (rd_tile_in(schedule, rd_operand(op, updated))->layout_index != result->layout_index ||
         (result->whole_from < cuts.depth && !rd_accumulates(result))))
      return rd_op_error(ir, op,
                         "operand %d is updated, so it must be held in the same strips as the "
                         "result, which can be yielded only if it accumulates",
                         updated);
  }
  return true;
}

/* Cuts `value` as that operand is cut. */
static bool follow(rd_schedule *schedule, MlirOperation op, int operand, MlirValue value,
                   rd_stripping made) {
  const rd_tile *from = rd_tile_in(schedule, rd_operand(op, operand));
  const rd_tile *to = rd_tile_in(schedule, value);
  if (!to)
    return true;
  for (int level = 0; level < made.depth; level++) {
    int cut = cut_of(from, made.strips[level]);
    made.along[level] = cut < 0 ? RD_UNCUT : rd_following_dim(op, from, cut, to);
    if (cut != RD_UNCUT && (made.along[level] < 0 || !rd_is_strip_of(from, made.strips[level])))
      return refuse_cut(schedule, op, operand);
  }
  if (!cut_tile(schedule, op, value, made))
    return false;
  return to->whole_from == made.depth ||
         rd_op_error(schedule->ir, op, "a strip loop can yield only the results of kernels");
}

static bool read_block(rd_schedule *schedule, MlirBlock block, rd_stripping around);

static bool read_follower(rd_schedule *schedule, MlirOperation op, rd_stripping around) {
  bool is_loop = rd_op_is(op, "scf.for");
  int count = (int)mlirOperationGetNumResults(op);
  int first = (int)mlirOperationGetNumOperands(op) - count;
  for (int k = 0; k < count; k++)
    if (!follow(schedule, op, first + k, rd_result(op, k), around) ||
        (is_loop &&
         !follow(schedule, op, first + k, mlirBlockGetArgument(rd_body(op, 0), 1 + k), around)))
      return false;
  if (is_loop && !read_block(schedule, rd_body(op, 0), around))
    return false;
  for (int k = 0; k < count; k++) {
    MlirValue other =
        is_loop ? rd_operand(mlirBlockGetTerminator(rd_body(op, 0)), k) : rd_result(op, 0);
    if (rd_is_tensor(other) &&
        !same_cuts(rd_tile_in(schedule, other), rd_tile_in(schedule, rd_result(op, k)), &around))
      return rd_op_error(schedule->ir, op, "the tiles of '%s' must be cut alike",
                         rd_op_name(schedule->ir, op));
  }
  return true;
}

static bool read_region(rd_schedule *schedule, MlirOperation op, rd_stripping around) {
  rd_ir *ir = schedule->ir;
  rd_strips *strips = RD_NEW(ir->arena, rd_strips, 1);
  *strips = (rd_strips){.op = op,
                        .number = (int)schedule->strips.count,
                        .level = around.depth,
                        .size = rd_integer_of(rd_attribute(op, RD_STRIP_SIZE), 0)};
  if (strips->size < 1 || strips->size > INT32_MAX || around.depth == RD_MAX_STRIP_DEPTH)
    return rd_op_error(ir, op,
                       "scf.execute_region needs a " RD_STRIP_SIZE " from 1 to 2^31 - 1, "
                       "and nests at most %d deep",
                       RD_MAX_STRIP_DEPTH);
  rd_map_put(&schedule->strips, op.ptr, strips);
  rd_stripping inside = around;
  inside.strips[inside.depth++] = strips;
  if (!read_block(schedule, rd_body(op, 0), inside))
    return false;
  for (int k = 0; k < mlirOperationGetNumResults(op); k++) {
    MlirValue value = rd_operand(mlirBlockGetTerminator(rd_body(op, 0)), k);
    const rd_tile *tile = rd_tile_in(schedule, value);
    if (!tile || cut_of(tile, strips) == RD_UNCUT ||
        !mlirValueEqual(yielded_as(value, op), rd_result(op, k)))
      return rd_op_error(ir, op, "a strip loop yields only tiles that it cuts, each of them once");
    rd_stripping made = tile->made;
    made.depth = around.depth;
    if (!cut_tile(schedule, op, rd_result(op, k), made))
      return false;
  }
  return strips->range || rd_op_error(ir, op, "a strip loop needs a kernel with " RD_STRIP_LOOPS);
}

static bool read_op(rd_schedule *schedule, MlirOperation op, rd_stripping around) {
  rd_ir *ir = schedule->ir;
  if (rd_op_is(op, "scf.execute_region"))
    return read_region(schedule, op, around);
  if (rd_integers_of(ir, rd_attribute(op, RD_STRIP_LOOPS)).count > around.depth)
    return rd_op_error(ir, op, RD_STRIP_LOOPS " has more entries than there are strip loops");
  if (around.depth == 0) {
    for (int r = 0; r < mlirOperationGetNumRegions(op); r++)
      if (!read_block(schedule, rd_body(op, r), around))
        return false;
    return true;
  }
  switch (rd_strip_kind_of(ir, op)) {
  case RD_STRIP_KERNEL:
    return read_kernel(schedule, op, around);
  case RD_STRIP_FOLLOWS:
    return read_follower(schedule, op, around);
  case RD_STRIP_REPEATS:
    return reads_no_strip(schedule, op, &around);
  default:
    return rd_op_error(ir, op, "this '%s' cannot run in a strip loop", rd_op_name(ir, op));
  }
}

static bool read_block(rd_schedule *schedule, MlirBlock block, rd_stripping around) {
  rd_ops ops = rd_block_ops(schedule->ir, block);
  for (int i = 0; i < ops.count; i++)
    if (!read_op(schedule, ops.items[i], around))
      return false;
  return true;
}

bool rd_read_strips(rd_schedule *schedule) {
  return read_block(schedule, rd_body(schedule->function, 0), (rd_stripping){0});
}
