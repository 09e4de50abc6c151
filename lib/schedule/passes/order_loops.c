/* Chooses the order of each kernel's loops from what it loads: the innermost should be long, and
 * follow memory.
 *
 *   y[j] += x[i, j]      loops = [i, j]: y accumulates in memory, a row of x at a time,
 *                        or in lanes if it is short
 *   y[i] += x[i, j]      loops = [i, j], in 32 lanes
 *   y[i] += x[i + j]     loops = [j, i], in lanes of 64 cells of y, unless j is short
 *   y[i] max= x[i, j]    loops = [j, i] if j is short, in lanes of 32 rows; so is a heavy map
 *   y[i, j] = x[j, i]    loops = [i, j], in square blocks across i
 */
#include "schedule/form/loads.h"
#include "schedule/form/loops.h"
#include "schedule/form/strips.h"
#include "schedule/form/trees.h"
#include "schedule/passes/passes.h"
#include "schedule/passes/work.h"
#include "schedule/verify.h"

enum {
  SHORT_LOOP = 8,
  LANES = 32,
  FEW_LANES = 8,
  MOST_CELLS_IN_LANES = 64,
  SHORT_ROW = 16,
  LEAST_VECTOR = 4
};

typedef struct {
  const rd_schedule *schedule;
  MlirOperation op;
  rd_generic generic;
  rd_loads loads;
} choice;

static int64_t trips(const choice *state, int loop) {
  return rd_trips_in_strip(state->schedule, state->op, &state->generic, loop);
}

static int innermost(rd_integers loops) {
  return (int)loops.items[loops.count - 1];
}

/* How many dimensions lie inside the outermost one that follows the loop; -1 if none does. */
static int depth_in(const rd_load *load, int loop) {
  int depth = -1, inside = 0;
  for (int d = load->tile->shape.count - 1; d >= 0; d--) {
    if (mlirAffineExprIsFunctionOfDim(load->cell[d], loop))
      depth = inside;
    inside += load->tile->shape.items[d] != 1;
  }
  return depth;
}

/* The load that follows the most points, or NULL. */
static const rd_load *main_load(const choice *state, rd_integers loops) {
  const rd_load *best = NULL;
  double most = 0;
  for (int i = 0; i < state->loads.count; i++) {
    const rd_load *load = &state->loads.items[i];
    double points = 1;
    for (int k = 0; k < loops.count; k++)
      if (depth_in(load, (int)loops.items[k]) >= 0)
        points *= (double)trips(state, (int)loops.items[k]);
    if (points > most) {
      most = points;
      best = load;
    }
  }
  return best;
}

/* A stable sort into the load's order in memory. Loops that it does not follow go first. */
static void sort_as_in(const rd_load *load, rd_integers loops) {
  for (int i = 1; load && i < loops.count; i++)
    for (int k = i; k > 0; k--) {
      int64_t inner = loops.items[k], outer = loops.items[k - 1];
      if ((unsigned)depth_in(load, (int)inner) <= (unsigned)depth_in(load, (int)outer))
        break;
      loops.items[k] = outer;
      loops.items[k - 1] = inner;
    }
}

/* Roughly how many accesses would be scattered with that loop innermost. */
static int price(const choice *state, int loop) {
  int scattered = trips(state, loop) < SHORT_LOOP ? 1 + state->loads.count : 0;
  for (int i = 0; i < state->loads.count; i++)
    scattered += depth_in(&state->loads.items[i], loop) > 0;
  return scattered;
}

static int find_across(const choice *state, rd_integers kept) {
  if (kept.count < 2 || trips(state, innermost(kept)) <= SHORT_LOOP)
    return -1;
  for (int i = 0; i < state->loads.count; i++) {
    const rd_load *load = &state->loads.items[i];
    if (depth_in(load, innermost(kept)) <= 0)
      continue;
    for (int k = 0; k + 1 < kept.count; k++)
      if (depth_in(load, (int)kept.items[k]) == 0)
        return (int)kept.items[k];
  }
  return -1;
}

/* The loops as the main load has them, with those that reduce in their order, around the output's
 * innermost. */
static rd_integers interleave(const choice *state, const rd_loop_order *order) {
  rd_integers loops = {0};
  sort_as_in(main_load(state, order->all), order->all);
  for (int i = 0, next_reduced = 0; i < order->all.count; i++) {
    int64_t loop = order->all.items[i];
    if (state->generic.reduces[loop])
      loop = order->reduced.items[next_reduced++];
    if (loop != innermost(order->kept))
      RD_PUSH(state->schedule->ir->arena, &loops, loop);
  }
  RD_PUSH(state->schedule->ir->arena, &loops, innermost(order->kept));
  return loops;
}

/* Whether neighbouring cells of the output share most of their terms, as in a moving average. */
static bool slides(const choice *state, const rd_loop_order *order) {
  const rd_load *load = main_load(state, order->all);
  if (!load || depth_in(load, innermost(order->kept)) != 0)
    return false;
  int dim = load->tile->shape.count - 1;
  while (load->tile->shape.items[dim] == 1)
    dim--;
  rd_subscript last =
      rd_subscript_of(state->schedule->ir, load->cell[dim], state->generic.loop_count);
  return last.linear && last.strides[innermost(order->kept)] == 1 &&
         last.strides[innermost(order->reduced)] != 0;
}

static void put_terms_inside(rd_loop_order *order) {
  for (int i = 0; i < order->reduced.count; i++)
    order->all.items[order->kept.count + i] = order->reduced.items[i];
}

/* Lanes along a loop of the output, each of which takes all terms of one cell in order. */
static void put_cells_in_lanes(rd_loop_order *order, int loop, int lanes) {
  int count = 0;
  for (int i = 0; i < order->kept.count; i++)
    if (order->kept.items[i] != loop)
      order->all.items[count++] = order->kept.items[i];
  for (int i = 0; i < order->reduced.count; i++)
    order->all.items[count++] = order->reduced.items[i];
  order->all.items[count] = loop;
  order->lanes = lanes;
}

/* The innermost long loop of the output, if each of its trips makes only a few cells; or -1. */
static int find_rows(const choice *state, rd_integers kept) {
  int64_t cells = 1;
  for (int i = kept.count - 1; i >= 0 && cells <= MOST_CELLS_IN_LANES; i--) {
    int64_t length = trips(state, (int)kept.items[i]);
    if (length >= LANES)
      return (int)kept.items[i];
    cells *= length;
  }
  return -1;
}

static bool is_ragged(int64_t row) {
  return row < SHORT_ROW && row % LEAST_VECTOR != 0;
}

/* Whether the arithmetic outweighs loading and storing the cells one by one. */
static bool is_heavy(const choice *state) {
  enum { OPS_OF_A_FUNCTION = 32, OPS_OF_AN_ACCESS = 6 };
  rd_ops bodies = rd_bodies_of(state->schedule, state->op);
  int64_t ops = 0;
  for (int i = 0; i < bodies.count; i++) {
    rd_ops body = rd_nested_ops(state->schedule->ir, bodies.items[i]);
    for (int k = 0; k < body.count; k++)
      ops += rd_is_function(body.items[k]) ? OPS_OF_A_FUNCTION : !rd_is_free(body.items[k]);
  }
  return ops >= OPS_OF_AN_ACCESS * (int64_t)(state->loads.count + state->generic.output_count);
}

static void order_map(const choice *state, rd_loop_order *order) {
  int rows = find_rows(state, order->kept);
  int64_t row = rows >= 0 ? trips(state, innermost(order->kept)) : 0;
  if (row > LEAST_VECTOR && is_ragged(row) && is_heavy(state))
    put_cells_in_lanes(order, rows, LANES);
  else
    order->across = find_across(state, order->kept);
}

/* Whether neither the terms nor the output's innermost loop would fill vectors that follow memory.
 * C compilers manage plain sums, and integers, by themselves. */
static bool has_short_rows(const choice *state, const rd_loop_order *order, rd_freedom freedom) {
  int64_t length = trips(state, innermost(order->reduced)), terms = 1;
  for (int i = 0; i < order->reduced.count && terms < 2 * LANES; i++)
    terms *= trips(state, (int)order->reduced.items[i]);
  if (terms >= 2 * LANES || (price(state, innermost(order->kept)) == 0 &&
                             !is_ragged(trips(state, innermost(order->kept)))))
    return false;
  if (rd_is_short_sum(state->op, &state->generic, order))
    return length < SHORT_ROW && is_heavy(state);
  return freedom != RD_ANY_ORDER || length < SHORT_ROW;
}

static void order_reduction(const choice *state, rd_loop_order *order, rd_freedom freedom) {
  if (freedom != RD_IN_ORDER)
    sort_as_in(main_load(state, order->all), order->reduced);
  int64_t length = trips(state, innermost(order->reduced));
  int64_t width = order->kept.count > 0 ? trips(state, innermost(order->kept)) : 0;
  bool picks = rd_picked_position(state->op, &state->generic) >= 0;
  bool is_window = width >= 2 * LANES && slides(state, order);
  if (is_window && rd_is_short_sum(state->op, &state->generic, order)) {
    put_terms_inside(order);
    return;
  }
  bool is_short = picks ? length <= SHORT_LOOP
                        : width > 0 && length < 2 * LANES &&
                              price(state, innermost(order->kept)) == 0 &&
                              price(state, innermost(order->reduced)) == 0;
  if (is_window || (width >= 2 * LANES && is_short)) {
    put_cells_in_lanes(order, innermost(order->kept), picks ? LANES : MOST_CELLS_IN_LANES);
    return;
  }
  int rows = find_rows(state, order->kept);
  if (rows >= 0 && has_short_rows(state, order, freedom)) {
    put_cells_in_lanes(order, rows, LANES);
    return;
  }
  if (order->kept.count > 0 &&
      price(state, innermost(order->kept)) < price(state, innermost(order->reduced))) {
    order->all = interleave(state, order);
    if (width >= FEW_LANES && width <= MOST_CELLS_IN_LANES &&
        order->all.items[order->kept.count - 1] == order->reduced.items[0])
      order->lanes = 1 << (64 - __builtin_clzll((uint64_t)width - 1));
    return;
  }
  put_terms_inside(order);
  /* Merging candidates costs more than merging totals. */
  if ((freedom == RD_ANY_ORDER_IN_LANES || picks) && length >= 2 * FEW_LANES)
    order->lanes = length >= (picks ? 8 : 2) * LANES ? LANES : FEW_LANES;
}

static void order_loops(const rd_schedule *schedule, MlirOperation op) {
  rd_ir *ir = schedule->ir;
  choice state = {.schedule = schedule, .op = op, .generic = rd_generic_read(ir, op)};
  rd_form form = rd_form_of(ir, op, &state.generic);
  if (form == RD_FORM_TREE)
    rd_choose_tree_walk(schedule, op);
  if ((form != RD_FORM_MAP && form != RD_FORM_REDUCTION) || rd_has_attribute(op, RD_LOOPS))
    return;
  state.loads = rd_loads_of(schedule, op);
  rd_loop_order order = rd_loop_order_of(ir, op, &state.generic);
  if (order.reduced.count > 0)
    order_reduction(&state, &order, rd_freedom_of(op, &state.generic));
  else if (form == RD_FORM_MAP)
    order_map(&state, &order);
  MlirAttribute none = mlirAttributeGetNull();
  rd_set_attribute(op, RD_LOOPS, rd_integers_attribute(ir, order.all));
  rd_set_attribute(op, RD_ACROSS, order.across < 0 ? none : rd_i64_attribute(ir, order.across));
  rd_set_attribute(op, RD_LANES, order.lanes ? rd_i64_attribute(ir, order.lanes) : none);
}

void rd_order_loops(rd_ir *ir, MlirOperation function, const rd_effort *effort) {
  (void)effort;
  const rd_schedule *schedule = rd_read_schedule(ir, function, RD_WITH_KERNELS);
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; schedule && i < ops.count; i++)
    if (rd_op_is(ops.items[i], "linalg.generic") && !rd_has_attribute(ops.items[i], RD_FUSED))
      order_loops(schedule, ops.items[i]);
}
