/* Finds the values that differ between a loop's trips, and the size of a ragged tile. */
#include "import/loops/trips.h"

#include "redist/layout.h"
#include "support/checked.h"

bool rd_varies(const rd_trips *trips, MlirValue value) {
  return !mlirValueIsNull(value) && rd_map_get(&trips->varying, value.ptr);
}

bool rd_sum_varies(const rd_trips *trips, rd_sum sum) {
  for (int i = 0; i < sum.terms.count; i++)
    if (rd_varies(trips, sum.terms.items[i].factors[0]) ||
        rd_varies(trips, sum.terms.items[i].factors[1]))
      return true;
  return false;
}

bool rd_op_varies(const rd_trips *trips, MlirOperation op) {
  rd_ops ops = rd_nested_ops(trips->ir, op);
  RD_PUSH(trips->ir->arena, &ops, op);
  for (int i = 0; i < ops.count; i++)
    for (int k = 0; k < mlirOperationGetNumOperands(ops.items[i]); k++)
      if (rd_varies(trips, rd_operand(ops.items[i], k)))
        return true;
  return false;
}

static void mark_varying(rd_trips *trips, rd_values values) {
  for (int i = 0; i < values.count; i++)
    rd_map_put(&trips->varying, values.items[i].ptr, values.items[i].ptr);
}

/* The sum when the counter is `counter`. False unless it is linear in that, and in nothing else
 * that varies. */
static bool value_at(const rd_trips *trips, rd_sum sum, rd_sum counter, rd_sum *value) {
  rd_sum rest, slope = rd_sum_coefficient(trips->ir, sum, trips->counter, &rest);
  if (rd_sum_varies(trips, slope) || rd_sum_varies(trips, rest) ||
      !rd_sum_multiply(trips->ir, slope, counter, value))
    return false;
  *value = rd_sum_add(trips->ir, *value, 1, rest);
  return true;
}

static bool advance_of(const rd_trips *trips, rd_sum sum, rd_sum *advance) {
  rd_sum before;
  if (!value_at(trips, sum, (rd_sum){0}, &before) || !value_at(trips, sum, trips->step, advance))
    return false;
  *advance = rd_sum_add(trips->ir, *advance, -1, before);
  return true;
}

bool rd_advances_by(const rd_trips *trips, rd_sum sum, int64_t *scale) {
  rd_sum advance;
  return advance_of(trips, sum, &advance) &&
         rd_sum_ratio(trips->ir, advance, trips->length, scale) && *scale >= 0 &&
         *scale <= INT32_MAX;
}

bool rd_is_in_sizes(const rd_trips *trips, rd_sum sum, int64_t *scale, int64_t *constant) {
  *scale = 0;
  for (int i = 0; i < trips->sizes.count; i++) {
    rd_sum multiple = rd_sum_coefficient(trips->ir, sum, trips->sizes.items[i], &sum);
    if (multiple.terms.count > 0 || multiple.constant < 0 || multiple.constant > INT32_MAX)
      return false;
    *scale += multiple.constant;
  }
  *constant = sum.constant;
  return sum.terms.count == 0;
}

/* Tiling for a number of threads runs from 0 to that number, with a length of `total ceildiv it`.
 */
static bool shares_among_trips(const rd_trips *trips) {
  if (trips->length.terms.count != 1)
    return false;
  rd_ir *ir = trips->ir;
  MlirOperation share = rd_producer(trips->length.terms.items[0].factors[0]);
  return rd_op_is(share, "arith.ceildivsi") &&
         rd_sums_equal(ir, trips->length, rd_sum_of(ir, rd_result(share, 0))) &&
         rd_sums_equal(ir, trips->total, rd_sum_of(ir, rd_operand(share, 0))) && trips->count > 0 &&
         rd_sum_is(rd_sum_of(ir, rd_operand(share, 1)), trips->count);
}

static void note_minimum(rd_trips *trips, MlirValue size, MlirValue length, MlirValue rest) {
  rd_ir *ir = trips->ir;
  rd_sum sum = rd_sum_of(ir, rest), advance, total, left;
  if (rd_varies(trips, length) || !rd_varies(trips, rest) || !advance_of(trips, sum, &advance) ||
      !rd_sum_is(rd_sum_add(ir, advance, 1, rd_sum_of(ir, length)), 0) ||
      !value_at(trips, sum, trips->first, &total) || !value_at(trips, sum, trips->end, &left))
    return;
  if (trips->sizes.count == 0) {
    trips->rest = rest;
    trips->length = rd_sum_of(ir, length);
    trips->total = total;
    trips->covers = (left.terms.count == 0 && left.constant <= 0) || shares_among_trips(trips);
  }
  if (rd_sums_equal(ir, sum, rd_sum_of(ir, trips->rest)))
    RD_PUSH(ir->arena, &trips->sizes, size);
}

static void note_size(rd_trips *trips, MlirOperation op) {
  bool is_minimum = rd_op_is(op, "arith.minsi") || rd_op_is(op, "arith.minui");
  if ((!is_minimum && !rd_op_is(op, "arith.maxsi")) ||
      !mlirTypeIsAIndex(mlirValueGetType(rd_result(op, 0))))
    return;
  for (int side = 0; side < 2; side++) {
    MlirValue bound = rd_operand(op, side), other = rd_operand(op, 1 - side);
    int64_t scale, constant;
    if (is_minimum)
      note_minimum(trips, rd_result(op, 0), bound, other);
    else if (rd_sum_is(rd_sum_of(trips->ir, bound), 0) &&
             rd_is_in_sizes(trips, rd_sum_of(trips->ir, other), &scale, &constant) && scale == 1 &&
             constant == 0)
      RD_PUSH(trips->ir->arena, &trips->sizes, rd_result(op, 0));
  }
}

static int64_t trip_count(const rd_trips *trips) {
  rd_sum span = rd_sum_add(trips->ir, trips->end, -1, trips->first);
  if (span.terms.count > 0 || trips->step.terms.count > 0 || trips->step.constant <= 0)
    return REDIST_DYNAMIC;
  return rd_ceil_divide(rd_max(span.constant, 0), trips->step.constant);
}

rd_trips rd_trips_of(rd_ir *ir, MlirOperation loop) {
  MlirBlock body = rd_body(loop, 0);
  rd_trips trips = {.ir = ir,
                    .op = loop,
                    .body = body,
                    .counter = mlirBlockGetArgument(body, 0),
                    .first = rd_sum_of(ir, rd_operand(loop, RD_FOR_FIRST)),
                    .end = rd_sum_of(ir, rd_operand(loop, RD_FOR_END)),
                    .step = rd_sum_of(ir, rd_operand(loop, RD_FOR_STEP)),
                    .varying = {.arena = ir->arena},
                    .length = {.constant = 1}};
  trips.count = trip_count(&trips);
  mark_varying(&trips, rd_arguments(ir, body));
  rd_ops ops = rd_block_ops(ir, body);
  for (int i = 0; i < ops.count; i++)
    if (rd_op_varies(&trips, ops.items[i])) {
      mark_varying(&trips, rd_results(ir, ops.items[i]));
      note_size(&trips, ops.items[i]);
    }
  return trips;
}

rd_values rd_take_trip(rd_builder *builder, MlirOperation loop, MlirValue counter,
                       const MlirValue *carried) {
  rd_values arguments = rd_arguments(builder->ir, rd_body(loop, 0));
  for (int i = 0; i < arguments.count; i++)
    mlirValueReplaceAllUsesOfWith(arguments.items[i], i == 0 ? counter : carried[i - 1]);
  return rd_take_ops(builder, rd_body(loop, 0));
}
