/* JAX leaves the rounds of its random generators as a short loop over whole arrays, which makes
 * each round a pass over memory and each rotation a shift by an unknown amount. Such a loop becomes
 * one map, whose body has all the trips:
 *
 *   for 5 trips: x, y, r = x + y, (y << r[0]) ^ x, shuffled r     ->     generic(x, y): 5 rounds
 *   z = x ^ y
 *
 * The body is made on demand, from the results back: a cell of a tensor in a trip is one scalar. */
#include "import/loops/loops.h"
#include "import/loops/trips.h"
#include "ir/generic.h"

enum { MOST_TRIPS = 16, MOST_OPS = 4096 };

/* An index is loop `n` of the new map if n >= 0, and otherwise the constant -1 - n. */
typedef rd_integers cell;

typedef struct {
  rd_ir *ir;
  MlirOperation loop, reader; /* The second is the map that alone reads its results, or null. */
  int64_t first, step, trips;
  int loop_count;
  rd_builder body; /* Has an argument for each input. */
  RD_VECTOR(rd_access) inputs;
  rd_map known;
  int budget; /* Negative after a failure. */
} rounds;

static MlirValue give_up(rounds *self) {
  self->budget = -1;
  return (MlirValue){NULL};
}

static MlirValue value_at(rounds *self, MlirValue value, int64_t trip, cell at);

static MlirValue constant_at(rounds *self, MlirValue tensor, cell at) {
  MlirOperation op = rd_producer(tensor);
  MlirType type = mlirValueGetType(tensor);
  if (!rd_op_is(op, "arith.constant") || at.count != 1 || at.items[0] >= 0 ||
      !mlirTypeEqual(rd_element_type(type), mlirIntegerTypeGet(self->ir->context, 32)) ||
      !mlirAttributeIsADenseIntElements(rd_attribute(op, "value")))
    return (MlirValue){NULL};
  return rd_build_integer(
      &self->body, rd_element_type(type),
      mlirDenseElementsAttrGetInt32Value(rd_attribute(op, "value"), -1 - at.items[0]));
}

static MlirValue input_at(rounds *self, MlirValue value, cell at) {
  MlirValue constant = rd_is_tensor(value) ? constant_at(self, value, at) : value;
  if (!mlirValueIsNull(constant))
    return constant;
  rd_subscript *subscripts = RD_NEW(self->ir->arena, rd_subscript, at.count);
  for (int d = 0; d < at.count; d++) {
    int64_t *strides = RD_NEW(self->ir->arena, int64_t, self->loop_count + 1);
    strides[at.items[d] < 0 ? self->loop_count : at.items[d]] = 1;
    subscripts[d] = rd_linear_subscript(self->ir, self->loop_count, strides,
                                        at.items[d] < 0 ? -1 - at.items[d] : 0);
  }
  RD_PUSH(self->ir->arena, &self->inputs, (rd_access){value, at.count, subscripts});
  return mlirBlockAddArgument(self->body.block, rd_element_type(mlirValueGetType(value)),
                              self->body.location);
}

/* False unless each subscript comes out as a loop or a constant. */
static bool find_cell(rd_ir *ir, const rd_access *access, cell point, cell *at) {
  for (const rd_subscript *each = access->subscripts; each < access->subscripts + access->dim_count;
       each++) {
    int64_t index = each->offset;
    for (int loop = 0; each->loop < 0 && loop < point.count; loop++) {
      if (!each->linear || (each->strides[loop] && point.items[loop] >= 0))
        return false;
      index += each->strides[loop] * (-1 - point.items[loop]);
    }
    if (each->loop < 0 && (!each->linear || index < 0))
      return false;
    RD_PUSH(ir->arena, at, each->loop < 0 ? -1 - index : point.items[each->loop]);
  }
  return true;
}

/* One evaluation of a generic's body; `op` is null for a scalar op of the loop itself. */
typedef struct {
  MlirOperation op;
  rd_generic generic;
  cell point;
  int64_t trip;
  rd_map scalars;
} visit;

static MlirValue scalar_in(rounds *self, visit *place, MlirValue value);

static MlirValue copy_op(rounds *self, visit *place, MlirValue value) {
  MlirOperation op = rd_producer(value);
  if (rd_op_is(op, "linalg.index")) {
    int64_t index = place->point.items[rd_integer_of(rd_attribute(op, "dim"), 0)];
    return index < 0 ? rd_build_index(&self->body, -1 - index)
                     : rd_build_loop_index(&self->body, (int)index);
  }
  if (rd_op_is(op, "tensor.extract") && mlirOperationGetNumOperands(op) == 1)
    return value_at(self, rd_operand(op, 0), place->trip, (cell){0});
  if (!rd_op_in_dialect(op, "arith") || rd_op_touches(op, rd_is_tensor))
    return give_up(self);
  rd_values operands = rd_operands(self->ir, op);
  for (int i = 0; i < operands.count; i++)
    operands.items[i] = scalar_in(self, place, operands.items[i]);
  if (self->budget < 0)
    return give_up(self);
  MlirOperation copy = mlirOperationClone(op);
  mlirOperationSetOperands(copy, operands.count, operands.items);
  rd_insert(&self->body, copy);
  return rd_result(copy, (int)mlirOpResultGetResultNumber(value));
}

static MlirValue scalar_in(rounds *self, visit *place, MlirValue value) {
  if (mlirOperationIsNull(place->op) ||
      !mlirBlockEqual(rd_defining_block(value), rd_body(place->op, 0)))
    return value_at(self, value, place->trip, (cell){0});
  MlirValue made = {rd_map_get(&place->scalars, value.ptr)};
  if (!mlirValueIsNull(made) || --self->budget < 0)
    return made;
  if (mlirValueIsABlockArgument(value)) {
    const rd_access *access = &place->generic.accesses[mlirBlockArgumentGetArgNumber(value)];
    cell at = {0};
    made = find_cell(self->ir, access, place->point, &at)
               ? value_at(self, access->value, place->trip, at)
               : give_up(self);
  } else {
    made = copy_op(self, place, value);
  }
  rd_map_put(&place->scalars, value.ptr, made.ptr);
  return made;
}

/* Whether it is a generic whose outputs all have its loops as their dimensions, in order. */
static bool is_plain_map(rd_ir *ir, MlirOperation op) {
  if (!rd_op_is(op, "linalg.generic"))
    return false;
  rd_generic generic = rd_generic_read(ir, op);
  for (int k = 0; k < generic.output_count; k++) {
    const rd_access *output = &generic.accesses[generic.input_count + k];
    if (output->dim_count != generic.loop_count)
      return false;
    for (int d = 0; d < output->dim_count; d++)
      if (output->subscripts[d].loop != d)
        return false;
  }
  return true;
}

static MlirValue result_at(rounds *self, MlirValue value, int64_t trip, cell at) {
  MlirOperation op = rd_producer(value);
  visit place = {.point = at, .trip = trip, .scalars = {.arena = self->ir->arena}};
  if (!is_plain_map(self->ir, op))
    return copy_op(self, &place, value);
  place.op = op;
  place.generic = rd_generic_read(self->ir, op);
  MlirOperation yield = mlirBlockGetTerminator(rd_body(op, 0));
  return scalar_in(self, &place, rd_operand(yield, (int)mlirOpResultGetResultNumber(value)));
}

/* The loop's carried value `index` at the start of the trip. */
static MlirValue carried_at(rounds *self, int index, int64_t trip, cell at) {
  MlirOperation yield = mlirBlockGetTerminator(rd_body(self->loop, 0));
  return trip == 0 ? value_at(self, rd_operand(self->loop, RD_FOR_CARRIED + index), 0, at)
                   : value_at(self, rd_operand(yield, index), trip - 1, at);
}

static MlirValue value_at(rounds *self, MlirValue value, int64_t trip, cell at) {
  bool inside = mlirBlockEqual(rd_defining_block(value), rd_body(self->loop, 0));
  rd_integers key = {0};
  RD_PUSH(self->ir->arena, &key, (intptr_t)value.ptr);
  RD_PUSH(self->ir->arena, &key, inside ? trip : 0);
  for (int d = 0; d < at.count; d++)
    RD_PUSH(self->ir->arena, &key, at.items[d]);
  size_t bytes = (size_t)key.count * sizeof *key.items;
  MlirValue made = {rd_map_get_bytes(&self->known, key.items, bytes)};
  if (!mlirValueIsNull(made) || --self->budget < 0)
    return made;
  int argument = mlirValueIsABlockArgument(value) ? (int)mlirBlockArgumentGetArgNumber(value) : -1;
  if (inside && argument == 0)
    made = rd_build_integer(&self->body, mlirValueGetType(value), self->first + trip * self->step);
  else if (inside && argument > 0)
    made = carried_at(self, argument - 1, trip, at);
  else if (argument < 0 && mlirOperationEqual(rd_producer(value), self->loop))
    made = carried_at(self, (int)mlirOpResultGetResultNumber(value), self->trips, at);
  else if (inside && rd_op_is(rd_producer(value), "arith.constant") && rd_is_tensor(value))
    made = mlirValueIsNull(made = constant_at(self, value, at)) ? give_up(self) : made;
  else
    made = inside ? result_at(self, value, trip, at) : input_at(self, value, at);
  rd_map_put_bytes(&self->known, key.items, bytes, made.ptr);
  return made;
}

/* Mixing bits is the mark of a generator. Other loops keep their shape, and their layouts. */
static bool is_rounds(rounds *self) {
  int64_t end, span;
  if (!rd_constant_integer(rd_operand(self->loop, 0), &self->first) ||
      !rd_constant_integer(rd_operand(self->loop, 1), &end) ||
      !rd_constant_integer(rd_operand(self->loop, 2), &self->step) || self->step != 1 ||
      self->first < 0 || __builtin_sub_overflow(end, self->first, &span) || span < 1 ||
      span > MOST_TRIPS)
    return false;
  self->trips = span;
  bool mixes = false;
  rd_ops ops = rd_nested_ops(self->ir, self->loop);
  for (const MlirOperation *op = ops.items; op < ops.items + ops.count; op++) {
    mixes = mixes || rd_op_is(*op, "arith.xori");
    if (!rd_op_in_dialect(*op, "arith") && !rd_op_in_dialect(*op, "linalg") &&
        !rd_op_in_dialect(*op, "tensor") && !rd_op_is(*op, "scf.yield"))
      return false;
  }
  return mixes;
}

/* The results to make: the reader's if there is one. Empty unless they have one known shape. */
static rd_values wanted_values(rounds *self) {
  rd_values results = rd_results(self->ir, self->loop), used = {0};
  for (int k = 0; k < results.count; k++) {
    if (!rd_is_used(results.items[k]))
      continue;
    MlirOperation user = rd_only_user(results.items[k]);
    self->reader =
        used.count == 0 || mlirOperationEqual(user, self->reader) ? user : (MlirOperation){NULL};
    RD_PUSH(self->ir->arena, &used, results.items[k]);
    MlirType type = mlirValueGetType(results.items[k]);
    if (!rd_is_tensor(results.items[k]) || !mlirShapedTypeHasStaticShape(type) ||
        !mlirTypeEqual(type, mlirValueGetType(used.items[0])))
      return (rd_values){0};
  }
  if (used.count > 1 && is_plain_map(self->ir, self->reader) &&
      mlirOperationGetNumResults(self->reader) == 1 &&
      mlirBlockEqual(mlirOperationGetBlock(self->reader), mlirOperationGetBlock(self->loop)) &&
      mlirTypeEqual(mlirValueGetType(rd_result(self->reader, 0)), mlirValueGetType(used.items[0])))
    return rd_results(self->ir, self->reader);
  self->reader = (MlirOperation){NULL};
  return used;
}

static void replace_by_map(rounds *self, rd_values wanted) {
  rd_ir *ir = self->ir;
  bool has_reader = !mlirOperationIsNull(self->reader);
  rd_builder at = rd_before(ir, has_reader ? self->reader : self->loop);
  int input_count = self->inputs.count;
  for (int k = 0; k < wanted.count; k++) {
    MlirValue empty =
        rd_build_value(&at, "tensor.empty", mlirValueGetType(wanted.items[k]), (rd_values){0});
    RD_PUSH(ir->arena, &self->inputs, rd_access_identity(ir, empty, self->loop_count));
  }
  MlirOperation map = rd_build_generic(
      &at, &(rd_generic){self->loop_count, NULL, input_count, wanted.count, self->inputs.items});
  rd_builder body = rd_at_end(ir, rd_body(map, 0), at.location);
  for (int i = 0; i < input_count; i++)
    mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(self->body.block, i),
                                  mlirBlockGetArgument(body.block, i));
  rd_build_yield(&body, rd_take_ops(&body, self->body.block));
  for (int k = 0; k < wanted.count; k++)
    mlirValueReplaceAllUsesOfWith(wanted.items[k], rd_result(map, k));
  if (has_reader)
    mlirOperationDestroy(self->reader);
  mlirOperationDestroy(self->loop);
}

static void join_rounds(rd_ir *ir, MlirOperation loop) {
  rounds self = {.ir = ir, .loop = loop, .known = {.arena = ir->arena}, .budget = MOST_OPS};
  rd_values wanted = is_rounds(&self) ? wanted_values(&self) : (rd_values){0}, made = {0};
  if (wanted.count == 0)
    return;
  rd_integers shape = rd_shape(ir, mlirValueGetType(wanted.items[0]));
  cell at = {0};
  self.loop_count = shape.count;
  for (int d = 0; d < shape.count; d++)
    RD_PUSH(ir->arena, &at, d);
  self.body = rd_at_end(ir, mlirBlockCreate(0, NULL, NULL), mlirOperationGetLocation(loop));
  for (int k = 0; k < wanted.count; k++)
    RD_PUSH(ir->arena, &made,
            mlirOperationIsNull(self.reader) ? value_at(&self, wanted.items[k], 0, at)
                                             : result_at(&self, wanted.items[k], 0, at));
  if (self.budget >= 0) {
    rd_build_yield(&self.body, made);
    replace_by_map(&self, wanted);
  }
  mlirBlockDestroy(self.body.block);
}

bool rd_join_rounds(rd_ir *ir, MlirOperation module) {
  rd_ops ops = rd_nested_ops(ir, module), loops = {0};
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], "scf.for"))
      RD_PUSH(ir->arena, &loops, ops.items[i]);
  for (int i = 0; i < loops.count; i++)
    join_rounds(ir, loops.items[i]);
  return true;
}
