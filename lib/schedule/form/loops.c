/* The order of a kernel's loops. */
#include "schedule/form/loops.h"

#include <math.h>

enum { MOST_LANES = 256, FEW_TERMS = 64 };

typedef struct {
  const char *op;
  rd_freedom freedom;
  double neutral;
} combiner_rule;

static const combiner_rule combiners[] = {{"arith.addf", RD_ANY_ORDER_IN_LANES, -0.0},
                                          {"arith.mulf", RD_ANY_ORDER_IN_LANES, 1},
                                          {"arith.maximumf", RD_ANY_ORDER_IN_LANES, -INFINITY},
                                          {"arith.minimumf", RD_ANY_ORDER_IN_LANES, INFINITY},
                                          {"arith.maxnumf", RD_ANY_ORDER_IN_LANES, NAN},
                                          {"arith.minnumf", RD_ANY_ORDER_IN_LANES, NAN},
                                          {"complex.add", RD_ANY_ORDER_IN_LANES, 0},
                                          {"arith.addi", RD_ANY_ORDER, 0},
                                          {"arith.muli", RD_ANY_ORDER, 0},
                                          {"arith.andi", RD_ANY_ORDER, 0},
                                          {"arith.ori", RD_ANY_ORDER, 0},
                                          {"arith.xori", RD_ANY_ORDER, 0},
                                          {"arith.maxsi", RD_ANY_ORDER, 0},
                                          {"arith.minsi", RD_ANY_ORDER, 0},
                                          {"arith.maxui", RD_ANY_ORDER, 0},
                                          {"arith.minui", RD_ANY_ORDER, 0}};

static combiner_rule rule_of(MlirOperation combiner) {
  for (size_t i = 0; i < RD_COUNT(combiners); i++)
    if (rd_op_is(combiner, combiners[i].op))
      return combiners[i];
  return (combiner_rule){.freedom = RD_IN_ORDER};
}

rd_freedom rd_freedom_of(MlirOperation op, const rd_generic *generic) {
  rd_freedom least = RD_ANY_ORDER_IN_LANES;
  for (int k = 0; k < generic->output_count; k++) {
    rd_freedom freedom = rule_of(rd_combiner_of(op, generic, k)).freedom;
    least = freedom < least ? freedom : least;
  }
  return least;
}

int rd_picked_position(MlirOperation op, const rd_generic *generic) {
  int64_t position = rd_integer_of(rd_attribute(op, RD_POSITION), -1);
  int count = generic->output_count, loops = 0;
  if (position < 0 || position >= count || generic->input_count != count)
    return -1;
  for (int loop = 0; loop < generic->loop_count; loop++)
    loops += generic->reduces[loop] && rd_loop_size(generic, loop) != 1;
  MlirBlock body = rd_body(op, 0);
  for (int k = 0; k < count; k++)
    if (!rd_body_reads(op, k) ||
        !mlirTypeEqual(mlirValueGetType(mlirBlockGetArgument(body, k)),
                       mlirValueGetType(mlirBlockGetArgument(body, count + k))))
      return -1;
  MlirType type = mlirValueGetType(mlirBlockGetArgument(body, (int)position));
  return loops == 1 && (mlirTypeIsAInteger(type) || mlirTypeIsAIndex(type)) ? (int)position : -1;
}

double rd_neutral_of(MlirOperation combiner) {
  return rule_of(combiner).neutral;
}

static rd_integers plain_order(rd_ir *ir, MlirOperation op, const rd_generic *generic) {
  const rd_access *output = &generic->accesses[generic->input_count];
  bool as_written = rd_form_of(ir, op, generic) == RD_FORM_UPDATE;
  rd_integers loops = {0};
  for (int d = 0; !as_written && d < output->dim_count; d++)
    if (output->subscripts[d].loop >= 0)
      RD_PUSH(ir->arena, &loops, output->subscripts[d].loop);
  for (int loop = 0; loop < generic->loop_count; loop++)
    if (as_written || generic->reduces[loop])
      RD_PUSH(ir->arena, &loops, loop);
  return loops;
}

rd_loop_order rd_loop_order_of(rd_ir *ir, MlirOperation op, const rd_generic *generic) {
  rd_loop_order order = {.across = (int)rd_integer_of(rd_attribute(op, RD_ACROSS), -1),
                         .lanes = (int)rd_integer_of(rd_attribute(op, RD_LANES), 0)};
  rd_integers loops = rd_has_attribute(op, RD_LOOPS)
                          ? rd_integers_of(ir, rd_attribute(op, RD_LOOPS))
                          : plain_order(ir, op, generic);
  for (int i = 0; i < loops.count; i++) {
    int loop = (int)loops.items[i];
    if (rd_loop_size(generic, loop) == 1)
      continue;
    RD_PUSH(ir->arena, &order.all, loop);
    RD_PUSH(ir->arena, generic->reduces[loop] ? &order.reduced : &order.kept, loop);
    order.interleaved = order.interleaved || (!generic->reduces[loop] && order.reduced.count > 0);
    order.cells_in_lanes = order.lanes > 0 && !generic->reduces[loop];
  }
  return order;
}

bool rd_is_short_sum(MlirOperation op, const rd_generic *generic, const rd_loop_order *order) {
  int64_t terms = 1;
  for (int i = 0; i < order->reduced.count; i++) {
    int64_t size = rd_loop_size(generic, (int)order->reduced.items[i]);
    if (size < 0 || size > FEW_TERMS || terms * size > FEW_TERMS)
      return false;
    terms *= size;
  }
  return order->kept.count > 0 && generic->output_count == 1 &&
         rd_op_is(rd_combiner_of(op, generic, 0), "arith.addf");
}

static bool names_each_loop(const rd_generic *generic, rd_integers loops) {
  for (int loop = 0; loop < generic->loop_count; loop++) {
    int times = 0;
    for (int i = 0; i < loops.count; i++) {
      if (loops.items[i] < 0 || loops.items[i] >= generic->loop_count)
        return false;
      times += loops.items[i] == loop;
    }
    if (times > 1 || (times == 0 && rd_loop_size(generic, loop) != 1))
      return false;
  }
  return generic->loop_count > 0 || loops.count == 0;
}

static bool is_outer_loop(rd_integers loops, int64_t loop) {
  for (int i = 0; i + 1 < loops.count; i++)
    if (loops.items[i] == loop)
      return true;
  return false;
}

bool rd_check_loop_order(rd_ir *ir, MlirOperation op, const rd_generic *generic) {
  bool has_loops = rd_has_attribute(op, RD_LOOPS), has_across = rd_has_attribute(op, RD_ACROSS);
  bool has_lanes = rd_has_attribute(op, RD_LANES);
  if (!has_loops && !has_across && !has_lanes)
    return true;
  rd_form form = rd_form_of(ir, op, generic);
  if (form != RD_FORM_MAP && form != RD_FORM_REDUCTION)
    return rd_op_error(ir, op, "only the loops of a map or of a plain reduction can be ordered");
  if (has_loops && !names_each_loop(generic, rd_integers_of(ir, rd_attribute(op, RD_LOOPS))))
    return rd_op_error(ir, op, RD_LOOPS " must name once each loop that may run more than once");
  rd_loop_order order = rd_loop_order_of(ir, op, generic);
  rd_freedom freedom = rd_freedom_of(op, generic);
  for (int i = 1; freedom == RD_IN_ORDER && i < order.reduced.count; i++)
    if (order.reduced.items[i] < order.reduced.items[i - 1])
      return rd_op_error(ir, op, RD_LOOPS " reorders a reduction that is not associative");
  int64_t across = rd_integer_of(rd_attribute(op, RD_ACROSS), -1);
  if (has_across && (form != RD_FORM_MAP || !is_outer_loop(order.all, across)))
    return rd_op_error(ir, op, RD_ACROSS " must be a loop of a map, and not the innermost");
  int64_t lanes = rd_integer_of(rd_attribute(op, RD_LANES), 0);
  if (has_lanes && (lanes < 2 || lanes > MOST_LANES || (lanes & (lanes - 1))))
    return rd_op_error(ir, op, RD_LANES " must be a power of two from 2 to %d", MOST_LANES);
  if (has_lanes && has_across)
    return rd_op_error(ir, op, RD_LANES " cannot be combined with " RD_ACROSS);
  if (has_lanes && !order.cells_in_lanes && !order.interleaved &&
      rd_picked_position(op, generic) < 0 &&
      (freedom != RD_ANY_ORDER_IN_LANES || order.reduced.count == 0))
    return rd_op_error(ir, op,
                       RD_LANES
                       " needs an associative reduction of floats, a fold with " RD_POSITION
                       " or a loop of the output innermost");
  if (has_lanes && order.interleaved && generic->reduces[order.all.items[order.all.count - 1]])
    return rd_op_error(ir, op, RD_LANES " cannot run along a reduction that is interleaved");
  return true;
}
