/* Marks the tiles that need no memory, since their readers compute each cell where they use it. Ops
 * are visited last to first, so a tile's readers are known when its producer is reached. It is
 * fused if it costs next to nothing, or if they read each cell once and all in one kernel:
 *
 *   %t = transpose %x    fused: only a subscript changes
 *   %e = exp %t          stored: two kernels read it
 *   %s = sum %e
 *   %y = %e / %s
 *
 * A reduction of a few terms, such as a distance in space, is fused as a map is. Then maps that
 * could share a pass over memory are joined: see join_maps.c.
 */
#include "schedule/form/inserts.h"
#include "schedule/form/loads.h"
#include "schedule/form/ops.h"
#include "schedule/passes/join_maps.h"
#include "schedule/passes/passes.h"
#include "schedule/passes/work.h"
#include "support/checked.h"

/* The most ops in one kernel, and the most that are repeated for each reader: of a producer that
 * reads no tile, and of one that reads one, counting the producers already fused above it. */
enum { MAX_FUSED_OPS = 256, MAX_GENERATOR_OPS = 8, MAX_REPEATED_OPS = 2 };

typedef struct {
  int fused_ops;
} root;

/* How kernels read a tile. */
typedef struct {
  root *kernel;     /* NULL if none does. */
  rd_indices cell;  /* In terms of that kernel's loops; NULL if there are several readers. */
  bool repeated;    /* Whether a cell may be read more than once. */
  int depth;        /* Of the producers already fused above it. */
  int repeated_ops; /* In those of them that are computed for several readers. */
  MlirBlock block;  /* Of all the readers; null if they are in several. */
} reading;

typedef struct {
  MlirOperation op;
  int operand;
} use;

typedef struct {
  reading read;
  RD_VECTOR(use) in_memory;
} demand;

typedef struct {
  rd_ir *ir;
  rd_map demands; /* By tile. */
} analysis;

static demand *demand_for(analysis *state, MlirValue tile) {
  demand *found = rd_map_get(&state->demands, tile.ptr);
  if (!found)
    rd_map_put(&state->demands, tile.ptr, found = RD_NEW(state->ir->arena, demand, 1));
  return found;
}

static void use_in_memory(analysis *state, MlirOperation op, int operand) {
  RD_PUSH(state->ir->arena, &demand_for(state, rd_operand(op, operand))->in_memory,
          (use){op, operand});
}

static bool same_cell(rd_indices a, rd_indices b, MlirValue tile) {
  for (int d = 0; a && b && d < mlirShapedTypeGetRank(mlirValueGetType(tile)); d++)
    if (!mlirAffineExprEqual(a[d], b[d]))
      return false;
  return a && b;
}

static void use_in_kernel(analysis *state, MlirValue tile, reading read) {
  if (!rd_is_tensor(tile))
    return;
  reading *known = &demand_for(state, tile)->read;
  if (known->kernel && (known->kernel != read.kernel || !same_cell(known->cell, read.cell, tile)))
    read.cell = NULL;
  if (known->kernel && !mlirBlockEqual(known->block, read.block))
    read.block = (MlirBlock){NULL};
  read.repeated_ops = (int)rd_max(read.repeated_ops, known->repeated_ops);
  read.repeated = read.repeated || known->repeated;
  read.depth = (int)rd_max(read.depth, known->depth);
  *known = read;
}

static bool repeats_cells(const rd_generic *generic, const rd_access *access) {
  int loops = 0;
  for (int loop = 0; loop < generic->loop_count; loop++) {
    if (rd_loop_size(generic, loop) == 1)
      continue;
    loops++;
    if (!rd_access_follows(access, loop))
      return true;
  }
  return !rd_access_is_linear(access) || loops > access->dim_count;
}

/* What the generic reads when it runs as `run` says, at `point` if that is known. */
static void read_operands(analysis *state, MlirOperation op, const rd_generic *generic, reading run,
                          rd_indices point) {
  const rd_use *uses = rd_uses_of(state->ir, op);
  for (int i = 0; i < generic->input_count + generic->output_count; i++) {
    const rd_access *access = &generic->accesses[i];
    if (uses[i] == RD_USE_MEMORY)
      use_in_memory(state, op, i);
    if (uses[i] != RD_USE_CELLS)
      continue;
    reading read = run;
    read.cell = point ? rd_cell_at(state->ir, generic, access, point) : NULL;
    read.repeated = run.repeated || (i < generic->input_count && repeats_cells(generic, access));
    read.depth += rd_depth_of(access);
    use_in_kernel(state, access->value, read);
  }
  run.cell = NULL;
  run.repeated = true;
  rd_ops lookups = rd_lookups_in(state->ir, op);
  for (int i = 0; i < lookups.count; i++)
    use_in_kernel(state, rd_operand(lookups.items[i], 0), run);
}

static bool is_slow(MlirOperation op) {
  return rd_op_in_dialect(op, "math") || rd_op_in_dialect(op, "scf") ||
         rd_op_in_dialect(op, "func") || rd_is_function(op) || rd_op_is(op, "arith.remf") ||
         rd_op_is(op, "tensor.extract");
}

typedef struct {
  int ops, tiles_read, broadcasts; /* The last are among the tiles read. */
} work;

static work work_of(rd_ir *ir, MlirOperation op, const rd_generic *generic) {
  work found = {0};
  rd_ops body = rd_nested_ops(ir, op);
  for (int i = 0; i < body.count; i++)
    found.ops += is_slow(body.items[i]) ? MAX_GENERATOR_OPS + 1 : !rd_is_free(body.items[i]);
  if (!rd_is_single_map(ir, op))
    found.ops += MAX_GENERATOR_OPS + 1;
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++) {
    if (!rd_is_tensor(rd_operand(op, i)) || !rd_body_reads(op, i))
      continue;
    found.tiles_read++;
    found.broadcasts += repeats_cells(generic, &generic->accesses[i]);
  }
  return found;
}

static bool should_fuse(MlirOperation op, work cost, const demand *wanted) {
  const reading *read = &wanted->read;
  bool stored = wanted->in_memory.count > 0;
  if (!read->kernel || read->depth >= RD_MAX_FUSED_DEPTH)
    return false;
  if (cost.tiles_read == 0 && cost.ops <= MAX_GENERATOR_OPS)
    return true;
  if (cost.ops == 0)
    return !stored || read->repeated;
  if (stored || read->repeated || !mlirBlockEqual(mlirOperationGetBlock(op), read->block))
    return false;
  if (read->cell)
    return read->kernel->fused_ops < MAX_FUSED_OPS;
  /* Each reader loads one tile either way, and a pass over memory is saved. */
  return cost.tiles_read - cost.broadcasts <= 1 &&
         read->repeated_ops + cost.ops <= MAX_REPEATED_OPS;
}

static void visit_root(analysis *state, MlirOperation op, const rd_generic *generic) {
  reading own = {.kernel = RD_NEW(state->ir->arena, root, 1), .block = mlirOperationGetBlock(op)};
  read_operands(state, op, generic, own, rd_own_point(state->ir, generic));
}

/* Those who need the tile in memory get a second one, which is not fused. */
static void store_a_twin(analysis *state, MlirOperation op, const rd_generic *generic,
                         const demand *wanted) {
  rd_builder builder = rd_after(state->ir, op);
  MlirOperation twin = mlirOperationClone(op);
  rd_insert(&builder, twin);
  for (int i = 0; i < wanted->in_memory.count; i++)
    mlirOperationSetOperand(wanted->in_memory.items[i].op, wanted->in_memory.items[i].operand,
                            rd_result(twin, 0));
  visit_root(state, twin, generic);
}

static void visit_generic(analysis *state, MlirOperation op) {
  rd_ir *ir = state->ir;
  rd_generic generic = rd_generic_read(ir, op);
  const demand *wanted = demand_for(state, rd_result(op, 0));
  work cost = work_of(ir, op, &generic);
  reading read = wanted->read;
  bool only_shape = !read.kernel && wanted->in_memory.count == 0;
  rd_set_attribute(op, RD_FUSED, mlirAttributeGetNull());
  if (!rd_can_fuse(ir, op, &generic) || !(only_shape || should_fuse(op, cost, wanted))) {
    visit_root(state, op, &generic);
    return;
  }
  if (wanted->in_memory.count > 0)
    store_a_twin(state, op, &generic, wanted);
  rd_set_attribute(op, RD_FUSED, mlirUnitAttrGet(ir->context));
  if (only_shape)
    return;
  read.kernel->fused_ops++;
  read.depth++;
  read.repeated_ops += read.cell ? 0 : cost.ops;
  read_operands(state, op, &generic, read,
                read.cell ? rd_point_of_cell(ir, &generic, read.cell) : NULL);
}

/* Whether the tile, or an earlier state of its memory, is one of those that were seen. */
static bool shares_memory(rd_ir *ir, MlirValue tile, const rd_map *seen) {
  for (int steps = 0; !rd_map_get(seen, tile.ptr); steps++) {
    MlirOperation op = rd_producer(tile);
    if (mlirOperationIsNull(op) || steps == MAX_FUSED_OPS)
      return steps == MAX_FUSED_OPS;
    int from = rd_rule_of(op).storage == RD_VIEWS
                   ? 0
                   : rd_updated_operand(ir, op, (int)mlirOpResultGetResultNumber(tile));
    if (from < 0)
      return false;
    tile = rd_operand(op, from);
  }
  return true;
}

/* Fused, such a source would be read while it is overwritten, so the whole tile would be copied. */
static bool may_read_destination(rd_ir *ir, MlirOperation insert) {
  rd_map seen = {.arena = ir->arena};
  rd_values waiting = {0};
  RD_PUSH(ir->arena, &waiting, rd_operand(insert, 1));
  while (waiting.count > 0 && seen.count < MAX_FUSED_OPS) {
    MlirValue tile = waiting.items[--waiting.count];
    MlirOperation op = rd_producer(tile);
    if (!rd_is_tensor(tile) || rd_op_is(op, "redist.empty") || rd_map_get(&seen, tile.ptr))
      continue;
    rd_map_put(&seen, tile.ptr, tile.ptr);
    bool is_looked_through = !mlirOperationIsNull(op) && rd_rule_of(op).storage == RD_VIEWS;
    if (rd_op_is(op, "linalg.generic")) {
      rd_generic generic = rd_generic_read(ir, op);
      is_looked_through = rd_can_fuse(ir, op, &generic);
    }
    rd_values inputs = is_looked_through ? rd_inputs_of(ir, op) : (rd_values){0};
    for (int i = 0; i < inputs.count; i++)
      RD_PUSH(ir->arena, &waiting, inputs.items[i]);
  }
  return waiting.count > 0 || shares_memory(ir, rd_operand(insert, 0), &seen);
}

static void visit_insert(analysis *state, MlirOperation op) {
  rd_ir *ir = state->ir;
  MlirValue source = rd_operand(op, 1);
  use_in_memory(state, op, 0);
  if (may_read_destination(ir, op)) {
    use_in_memory(state, op, 1);
    return;
  }
  rd_integers shape = rd_shape(ir, mlirValueGetType(source));
  MlirAffineExpr *cell = RD_NEW(ir->arena, MlirAffineExpr, shape.count);
  for (int d = 0; d < shape.count; d++)
    cell[d] = shape.items[d] == 1 ? mlirAffineConstantExprGet(ir->context, 0)
                                  : mlirAffineDimExprGet(ir->context, d);
  use_in_kernel(state, source,
                (reading){RD_NEW(ir->arena, root, 1), cell, .block = mlirOperationGetBlock(op)});
}

static void visit_op(analysis *state, MlirOperation op) {
  if (rd_op_is(op, "linalg.generic")) {
    visit_generic(state, op);
    return;
  }
  if (rd_inserts_by_kernel(state->ir, op)) {
    visit_insert(state, op);
    return;
  }
  for (int r = (int)mlirOperationGetNumRegions(op) - 1; r >= 0; r--) {
    rd_ops ops = rd_block_ops(state->ir, rd_body(op, r));
    for (int i = ops.count - 1; i >= 0; i--)
      visit_op(state, ops.items[i]);
  }
  const rd_use *uses = rd_uses_of(state->ir, op);
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    if (uses[i] == RD_USE_MEMORY && rd_is_tensor(rd_operand(op, i)))
      use_in_memory(state, op, i);
}

void rd_fuse(rd_ir *ir, MlirOperation function, const rd_effort *effort) {
  visit_op(&(analysis){ir, {.arena = ir->arena}}, function);
  if (effort->favours_speed && rd_join_maps(ir, function))
    visit_op(&(analysis){ir, {.arena = ir->arena}}, function);
}
