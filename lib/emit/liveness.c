/* Which tiles need memory, and until when. Ops are visited last to first, so a tile's readers are
 * known when its producer is reached. A producer that maps cells to cells is fused into its
 * readers if it costs next to nothing, or if they read each cell once and all in one kernel:
 *
 *   %t = transpose %x    fused: only a subscript changes
 *   %e = exp %t          stored: two kernels read it
 *   %s = sum %e
 *   %y = %e / %s
 */
#include "emit/liveness.h"

#include <string.h>

#include "emit/forms.h"
#include "emit/kernel/kernel.h"
#include "emit/prepare.h"
#include "support/checked.h"

/* These bound the size of one kernel, and the recursion that writes it. */
enum {
  MAX_FUSED_OPS = 256,
  MAX_FUSED_DEPTH = 64,
  /* A subscript that is not linear may name an index twice, so a chain of them doubles its text. */
  NON_LINEAR_DEPTH = MAX_FUSED_DEPTH / 4,
};
/* The most ops that are repeated for each reader: of a producer that reads no tile, and of one that
 * reads one, counting the producers already fused above it. */
enum { MAX_GENERATOR_OPS = 8, MAX_REPEATED_OPS = 2 };

typedef struct {
  int fused_ops;
} root;

/* How kernels read a tile. */
typedef struct {
  root *kernel;            /* NULL if none does. */
  const char **subscripts; /* In terms of that kernel's loops; NULL if there are several readers. */
  bool repeated;           /* Whether a cell may be read more than once. */
  int depth;               /* Of the producers already fused above it. */
  int repeated_ops;        /* In those of them that are computed for several readers. */
  MlirBlock block;         /* Of all the readers; null if they are in several. */
  int last;                /* The time. */
} reading;

typedef struct {
  rd_function *function;
  rd_ir *ir;
  rd_map readings; /* By tile. */
  int next_position;
} analysis;

static void make_tile(analysis *state, MlirOperation op, MlirValue value, int position) {
  MlirType type = mlirValueGetType(value);
  const redist_element *element = rd_element_of_type(state->ir, op, type);
  const redist_layout *layout = rd_is_tensor(value) ? rd_layout_of_type(state->ir, op, type) : NULL;
  if (!element || !layout)
    return;
  rd_tile *tile = RD_NEW(state->ir->arena, rd_tile, 1);
  *tile = (rd_tile){.value = value,
                    .layout = layout,
                    .layout_index = rd_layout_index(state->function, layout),
                    .element = element,
                    .shape = rd_shape(state->ir, type),
                    .last_use = position};
  rd_map_put(&state->function->tiles, value.ptr, tile);
  rd_map_put(&state->readings, tile, RD_NEW(state->ir->arena, reading, 1));
}

static void number_op(analysis *state, MlirOperation op) {
  rd_op_span *span = RD_NEW(state->ir->arena, rd_op_span, 1);
  rd_map_put(&state->function->spans, op.ptr, span);
  span->start = span->end = ++state->next_position;
  for (int r = 0; r < mlirOperationGetNumRegions(op); r++) {
    MlirBlock block = rd_body(op, r);
    if (mlirBlockIsNull(block))
      continue;
    if (!mlirBlockIsNull(mlirBlockGetNextInRegion(block)))
      rd_op_error(state->ir, op, "cannot translate a region of several blocks: use scf");
    for (int i = 0; i < mlirBlockGetNumArguments(block); i++)
      make_tile(state, op, mlirBlockGetArgument(block, i), span->start);
    rd_ops ops = rd_block_ops(state->ir, block);
    for (int i = 0; i < ops.count; i++)
      number_op(state, ops.items[i]);
    span->end = ++state->next_position;
  }
  for (int i = 0; i < mlirOperationGetNumResults(op); i++)
    make_tile(state, op, rd_result(op, i), span->end);
}

/* A tile that is used in a loop and made outside it lives until the loop ends. */
static void use_until(analysis *state, rd_tile *tile, MlirOperation user, int time) {
  while (!mlirBlockEqual(mlirOperationGetBlock(user), rd_defining_block(tile->value))) {
    user = mlirOperationGetParentOperation(user);
    if (rd_op_is(user, "scf.for") || rd_op_is(user, "scf.while"))
      time = rd_max(time, rd_span_of(state->function, user).end);
  }
  tile->last_use = rd_max(tile->last_use, time);
}

static void use_in_memory(analysis *state, MlirOperation user, MlirValue value) {
  rd_tile *tile = rd_tile_of(state->function, value);
  if (!tile)
    return;
  tile->stored = true;
  use_until(state, tile, user, rd_span_of(state->function, user).start);
}

static bool same_subscripts(const char **a, const char **b, int count) {
  for (int d = 0; a && b && d < count; d++)
    if (strcmp(a[d], b[d]) != 0)
      return false;
  return a && b;
}

static void use_in_kernel(analysis *state, MlirOperation user, MlirValue value, reading read) {
  rd_tile *tile = rd_tile_of(state->function, value);
  if (!tile)
    return;
  reading *known = rd_map_get(&state->readings, tile);
  if (known->kernel && (known->kernel != read.kernel ||
                        !same_subscripts(known->subscripts, read.subscripts, tile->shape.count)))
    read.subscripts = NULL;
  if (known->kernel && !mlirBlockEqual(known->block, read.block))
    read.block = (MlirBlock){NULL};
  read.repeated_ops = rd_max(read.repeated_ops, known->repeated_ops);
  read.repeated = read.repeated || known->repeated;
  read.depth = rd_max(read.depth, known->depth);
  *known = read;
  use_until(state, tile, user, read.last);
  tile->last_read = rd_max(tile->last_read, read.last);
}

static bool is_linear(const rd_access *access) {
  for (int d = 0; d < access->dim_count; d++)
    if (!access->subscripts[d].linear)
      return false;
  return true;
}

static bool repeats_cells(const analysis *state, const rd_generic *generic,
                          const rd_access *access) {
  int loops = 0;
  for (int loop = 0; loop < generic->loop_count; loop++) {
    if (rd_loop_size(state->function, generic, loop) == 1)
      continue;
    loops++;
    if (!rd_access_follows(access, loop))
      return true;
  }
  return !is_linear(access) || loops > access->dim_count;
}

/* What the generic reads when it runs as `run` says, at the point `loops` if that is known. */
static void read_operands(analysis *state, MlirOperation op, const rd_generic *generic,
                          rd_form form, reading run, const char **loops) {
  for (int i = 0; i < generic->input_count + generic->output_count; i++) {
    const rd_access *access = &generic->accesses[i];
    bool is_output = i >= generic->input_count;
    if (is_output && form == RD_FORM_UPDATE) {
      use_in_memory(state, op, access->value);
    } else if (rd_body_reads(op, i) || (is_output && form != RD_FORM_MAP)) {
      reading read = run;
      read.subscripts =
          loops ? rd_subscripts_at(state->ir->arena, access, generic->loop_count, loops) : NULL;
      read.repeated = run.repeated || (!is_output && repeats_cells(state, generic, access));
      read.depth += is_linear(access) ? 0 : NON_LINEAR_DEPTH;
      use_in_kernel(state, op, access->value, read);
    }
  }
  run.subscripts = NULL;
  run.repeated = true;
  rd_ops body = rd_nested_ops(state->ir, op);
  for (int i = 0; i < body.count; i++)
    if (rd_op_is(body.items[i], "tensor.extract"))
      use_in_kernel(state, op, rd_operand(body.items[i], 0), run);
}

static bool is_free(MlirOperation op) {
  static const char *const names[] = {"linalg.yield",     "linalg.index",
                                      "arith.constant",   "complex.constant",
                                      "arith.index_cast", "redist.global_index"};
  for (size_t i = 0; i < RD_COUNT(names); i++)
    if (rd_op_is(op, names[i]))
      return true;
  return false;
}

typedef struct {
  int ops, tiles_read, broadcasts; /* The last are among the tiles read. */
} work;

static bool is_slow(MlirOperation op) {
  return rd_op_in_dialect(op, "math") || rd_op_in_dialect(op, "scf") ||
         rd_op_is(op, "tensor.extract");
}

static work work_of(const analysis *state, MlirOperation op, const rd_generic *generic) {
  work found = {0};
  rd_ops body = rd_nested_ops(state->ir, op);
  for (int i = 0; i < body.count; i++)
    found.ops += is_slow(body.items[i]) ? MAX_GENERATOR_OPS + 1 : !is_free(body.items[i]);
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++) {
    if (!rd_is_tensor(rd_operand(op, i)) || !rd_body_reads(op, i))
      continue;
    found.tiles_read++;
    found.broadcasts += repeats_cells(state, generic, &generic->accesses[i]);
  }
  return found;
}

static bool should_fuse(MlirOperation op, work cost, const rd_tile *tile, const reading *read) {
  if (!read->kernel || read->depth >= MAX_FUSED_DEPTH)
    return false;
  if (cost.tiles_read == 0 && cost.ops <= MAX_GENERATOR_OPS)
    return true;
  if (cost.ops == 0)
    return !tile->stored || read->repeated;
  if (tile->stored || read->repeated || !mlirBlockEqual(mlirOperationGetBlock(op), read->block))
    return false;
  if (read->subscripts)
    return read->kernel->fused_ops < MAX_FUSED_OPS;
  /* Each reader loads one tile either way, and a pass over memory is saved. */
  return cost.tiles_read - cost.broadcasts <= 1 &&
         read->repeated_ops + cost.ops <= MAX_REPEATED_OPS;
}

static void visit_contraction(analysis *state, MlirOperation op) {
  int count = mlirAttributeIsNull(rd_attribute(op, RD_FROM_ZERO_MARK)) ? 3 : 2;
  for (int i = 0; i < count; i++)
    use_in_memory(state, op, rd_operand(op, i));
}

static void visit_generic(analysis *state, MlirOperation op) {
  redist_arena *arena = state->ir->arena;
  rd_generic generic = rd_generic_read(state->ir, op);
  rd_form form = rd_form_of(state->ir, op, &generic);
  for (int loop = 0, dim = 0; loop < generic.loop_count; loop++)
    if (!rd_loop_range(&generic, loop, &dim))
      rd_op_error(state->ir, op, "loop %d has no range: no subscript is just d%d", loop, loop);
  if (form == RD_FORM_CONTRACTION) {
    visit_contraction(state, op);
    return;
  }
  if (form == RD_FORM_MAP && generic.output_count == 1) {
    rd_tile *tile = rd_tile_of(state->function, rd_result(op, 0));
    reading read = *(reading *)rd_map_get(&state->readings, tile);
    if (!read.kernel && !tile->stored) {
      tile->fused = true; /* Only its shape is used. */
      return;
    }
    work cost = work_of(state, op, &generic);
    tile->fused = should_fuse(op, cost, tile, &read);
    if (tile->fused) {
      read.kernel->fused_ops++;
      read.depth++;
      read.repeated_ops += read.subscripts ? 0 : cost.ops;
      read.last = tile->last_use;
      read_operands(state, op, &generic, form, read,
                    read.subscripts ? rd_loops_at(arena, &generic, read.subscripts) : NULL);
      if (!tile->stored)
        return;
    }
  }
  reading own = {.kernel = RD_COPY(arena, root, &(root){0}, 1),
                 .block = mlirOperationGetBlock(op),
                 .last = rd_span_of(state->function, op).start};
  read_operands(state, op, &generic, form, own, rd_loop_names(arena, generic.loop_count));
}

static void visit_op(analysis *state, MlirOperation op) {
  if (rd_op_is(op, "linalg.generic")) {
    visit_generic(state, op);
  } else if (!rd_op_is(op, "tensor.dim")) {
    for (int r = (int)mlirOperationGetNumRegions(op) - 1; r >= 0; r--) {
      MlirBlock block = rd_body(op, r);
      rd_ops ops = mlirBlockIsNull(block) ? (rd_ops){0} : rd_block_ops(state->ir, block);
      for (int i = ops.count - 1; i >= 0; i--)
        visit_op(state, ops.items[i]);
    }
    for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
      use_in_memory(state, op, rd_operand(op, i));
  }
  for (int i = 0; i < mlirOperationGetNumResults(op); i++) {
    rd_tile *tile = rd_tile_of(state->function, rd_result(op, i));
    const reading *read = tile ? rd_map_get(&state->readings, tile) : NULL;
    if (tile && !tile->fused && (read->kernel || !rd_op_is(op, "redist.empty")))
      tile->stored = true;
  }
}

bool rd_analyse_tiles(rd_function *function) {
  rd_ir *ir = function->module->ir;
  analysis state = {.function = function, .ir = ir, .readings = {.arena = ir->arena}};
  int errors = ir->error_count;
  number_op(&state, function->op);
  if (ir->error_count > errors)
    return false;
  visit_op(&state, function->op);
  return true;
}
