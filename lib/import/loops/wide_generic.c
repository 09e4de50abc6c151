/* A generic on tiles becomes one on wide values. Where it can, one of its loops grows to run over
 * the strips; otherwise it gets a new first loop, over the trips. */
#include <math.h>
#include <stdlib.h>

#include "import/loops/wide.h"
#include "redist/layout.h"

typedef struct {
  rd_untiler *u;
  MlirOperation op;
  rd_generic generic;
  int count; /* Of operands. */
  rd_wide *operands;
  bool accumulates;
} tiled;

/* The loop that grows: its extent is `halo` more than `scale` times the tile's size. */
typedef struct {
  int loop;
  int64_t scale, halo;
} growth;

static int loop_of_index(MlirOperation op) {
  return rd_op_is(op, "linalg.index") ? (int)rd_integer_of(rd_attribute(op, "dim"), -1) : -1;
}

/* Whether the index is the same for a cell, whichever tile computes it: the loop's index in the
 * tile may only be added to where the tile starts. */
static bool is_global(const tiled *t, growth g, MlirValue index) {
  const rd_untiler *u = t->u;
  rd_sum sum = rd_sum_of(u->ir, index), outer = {0};
  int64_t slope = 0, advance;
  for (int i = 0; i < sum.terms.count; i++) {
    rd_term term = sum.terms.items[i];
    for (int f = 0; f < 2 && !mlirValueIsNull(term.factors[f]); f++) {
      MlirOperation producer = rd_producer(term.factors[f]);
      bool is_local = loop_of_index(producer) == g.loop;
      if (rd_is_sum_op(producer) ||
          (is_local && (!mlirValueIsNull(term.factors[1]) || llabs(term.coefficient) > INT32_MAX)))
        return false;
      slope += is_local ? term.coefficient : 0;
    }
    RD_PUSH(u->ir->arena, &outer.terms, term);
  }
  if (slope < 0)
    outer = rd_sum_add(u->ir, (rd_sum){0}, -1, outer);
  return rd_advances_by(&u->trips, outer, &advance) && advance == llabs(slope) * g.scale;
}

static bool has_global_body(const tiled *t, growth g) {
  rd_ops ops = rd_nested_ops(t->u->ir, t->op);
  for (int i = 0; i < ops.count; i++)
    for (int k = 0; !rd_is_sum_op(ops.items[i]) && k < mlirOperationGetNumOperands(ops.items[i]);
         k++) {
      MlirValue value = rd_operand(ops.items[i], k);
      if (mlirTypeIsAIndex(mlirValueGetType(value)) ? !is_global(t, g, value)
                                                    : rd_varies(&t->u->trips, value))
        return false;
    }
  return true;
}

/* The strip that an operand must be, or else no wide value at all. False if it cannot be that. */
static bool find_wanted(const tiled *t, growth g, int operand, rd_wide *wanted) {
  rd_access access = t->generic.accesses[operand];
  rd_wide given = t->operands[operand];
  *wanted = (rd_wide){.kind = RD_WIDE_SAME};
  for (int d = 0; d < access.dim_count; d++) {
    int64_t stride = access.subscripts[d].strides[g.loop];
    if (!access.subscripts[d].linear || stride < 0 || stride > INT32_MAX ||
        (stride > 0 && wanted->kind == RD_WIDE_STRIP))
      return false;
    if (stride > 0)
      *wanted = (rd_wide){.kind = RD_WIDE_STRIP, .dim = d, .scale = stride * g.scale};
  }
  if (wanted->kind == RD_WIDE_SAME)
    return given.kind == RD_WIDE_SAME || given.kind == RD_WIDE_ACCUMULATOR;
  if (given.kind == RD_WIDE_STRIP) {
    wanted->halo = given.halo;
    return given.dim == wanted->dim && given.scale == wanted->scale;
  }
  if (!rd_is_even(t->u) || !rd_is_uniform(given) ||
      mlirShapedTypeIsDynamicDim(given.tile, wanted->dim))
    return false;
  wanted->halo = mlirShapedTypeGetDimSize(given.tile, wanted->dim) - wanted->scale;
  return true;
}

/* Whether the body only combines each accumulator with something else, by an op that allows any
 * order. A program's own reduction is licence for that. */
static bool takes_any_order(const tiled *t) {
  static const char *const ops[] = {
      "arith.addf",    "arith.addi",  "arith.mulf",     "arith.muli",     "arith.andi",
      "arith.ori",     "arith.xori",  "arith.maximumf", "arith.minimumf", "arith.maxnumf",
      "arith.minnumf", "arith.maxsi", "arith.minsi",    "arith.maxui",    "arith.minui",
      "complex.add",   "complex.mul"};
  MlirBlock body = rd_body(t->op, 0);
  for (int i = 0; i < t->generic.output_count; i++) {
    MlirOperation step = rd_only_user(mlirBlockGetArgument(body, t->generic.input_count + i));
    bool is_listed = false;
    for (size_t k = 0; k < RD_COUNT(ops); k++)
      is_listed |= rd_op_is(step, ops[k]);
    if (!is_listed || mlirOperationIsNull(rd_only_user(rd_result(step, 0))) ||
        !mlirValueEqual(rd_result(step, 0), rd_operand(mlirBlockGetTerminator(body), i)))
      return false;
  }
  return true;
}

static bool may_grow(const tiled *t, growth g) {
  if (!t->accumulates)
    return !t->generic.reduces[g.loop] && g.halo >= 0;
  bool keeps_order = true;
  for (int loop = 0; loop < g.loop; loop++)
    keeps_order &= !t->generic.reduces[loop];
  for (int i = 0; i < t->count; i++)
    if ((t->operands[i].kind == RD_WIDE_ACCUMULATOR) != (i >= t->generic.input_count))
      return false;
  return g.halo == 0 && (keeps_order || takes_any_order(t));
}

/* Fills `wanted` for each operand, if this loop can run over the strip that operand `first` is. */
static bool can_grow(const tiled *t, int first, int loop, rd_wide *wanted) {
  rd_wide strip = t->operands[first];
  int64_t stride = t->generic.accesses[first].subscripts[strip.dim].strides[loop];
  if (stride <= 0 || strip.scale % stride != 0)
    return false;
  growth g = {loop, strip.scale / stride, -1};
  for (int i = 0; i < t->count; i++) {
    if (!find_wanted(t, g, i, &wanted[i]))
      return false;
    if (wanted[i].kind == RD_WIDE_STRIP &&
        t->generic.accesses[i].subscripts[wanted[i].dim].loop == loop)
      g.halo = wanted[i].halo;
  }
  return may_grow(t, g) && has_global_body(t, g);
}

static void set_results(const tiled *t, MlirOperation wide_op) {
  for (int i = 0; i < t->generic.output_count; i++) {
    rd_wide result = t->operands[t->generic.input_count + i];
    result.value = rd_result(wide_op, i);
    if (t->accumulates)
      result.kind = RD_WIDE_UNUSABLE;
    t->u->largest_made = fmax(t->u->largest_made, t->accumulates ? 0 : rd_wide_cells(t->u, result));
    rd_set_wide(t->u, rd_result(t->op, i), result);
  }
}

static bool grow_a_loop(const tiled *t) {
  int first = 0;
  while (first < t->count && t->operands[first].kind != RD_WIDE_STRIP)
    first++;
  rd_wide *wanted = RD_NEW(t->u->ir->arena, rd_wide, t->count);
  bool found = false;
  for (int loop = 0; first < t->count && !found && loop < t->generic.loop_count; loop++)
    found = can_grow(t, first, loop, wanted);
  if (!found)
    return false;
  for (int i = 0; i < t->count; i++) {
    if (wanted[i].kind == RD_WIDE_STRIP)
      rd_convert_wide(t->u, &t->operands[i], wanted[i]);
    mlirOperationSetOperand(t->op, i, t->operands[i].value);
    if (i >= t->generic.input_count)
      mlirValueSetType(rd_result(t->op, i - t->generic.input_count),
                       mlirValueGetType(t->operands[i].value));
  }
  set_results(t, t->op);
  return true;
}

/* Computes in a generic's body, from the index of its first loop, what the trips compute outside.
 */
typedef struct {
  rd_untiler *u;
  rd_builder body;
  MlirValue trip;
  rd_map sunk;
  bool failed;
} sinker;

/* Gives a lookup in a wide value the subscript of its trip. */
static MlirOperation look_up_in_trip(sinker *s, MlirOperation lookup, rd_wide table) {
  rd_builder at = rd_before(s->u->ir, lookup);
  rd_values indices = {0};
  for (int d = 0; d < mlirOperationGetNumOperands(lookup); d++) {
    if (table.kind == RD_WIDE_STACK && d == table.dim)
      RD_PUSH(at.ir->arena, &indices, s->trip);
    if (d + 1 < mlirOperationGetNumOperands(lookup))
      RD_PUSH(at.ir->arena, &indices, rd_operand(lookup, d + 1));
  }
  if (table.kind == RD_WIDE_STRIP)
    indices.items[table.dim] = rd_build_binary(
        &at, "arith.addi", indices.items[table.dim],
        rd_build_binary(&at, "arith.muli", s->trip, rd_build_index(&at, table.scale)));
  MlirValue cell = rd_build_lookup(&at, table.value, indices);
  mlirValueReplaceAllUsesOfWith(rd_result(lookup, 0), cell);
  return rd_producer(cell);
}

static MlirOperation sink_operands(sinker *s, MlirOperation op);

static MlirValue sink(sinker *s, MlirValue value) {
  MlirValue sunk = {rd_map_get(&s->sunk, value.ptr)};
  if (!mlirValueIsNull(sunk) || !rd_varies(&s->u->trips, value))
    return mlirValueIsNull(sunk) ? value : sunk;
  MlirOperation copy = mlirOperationClone(rd_producer(value));
  rd_insert(&s->body, copy);
  rd_builder after = s->body;
  s->body.before = copy;
  sunk = rd_result(sink_operands(s, copy), (int)mlirOpResultGetResultNumber(value));
  s->body = after;
  rd_map_put(&s->sunk, value.ptr, sunk.ptr);
  return sunk;
}

/* Gives the op that now does the work. */
static MlirOperation sink_operands(sinker *s, MlirOperation op) {
  rd_wide table = {.kind = RD_WIDE_SAME};
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++) {
    MlirValue value = rd_operand(op, i);
    if (rd_is_tensor(value))
      table = rd_wide_of(s->u, value);
    else
      mlirOperationSetOperand(op, i, sink(s, value));
  }
  if (table.kind == RD_WIDE_SAME)
    return op;
  s->failed |= !rd_op_is(op, "tensor.extract") || table.kind > RD_WIDE_STACK;
  return s->failed ? op : look_up_in_trip(s, op, table);
}

static bool move_body(const tiled *t, MlirOperation wide_op, const int *places) {
  rd_untiler *u = t->u;
  MlirBlock from = rd_body(t->op, 0), to = rd_body(wide_op, 0);
  rd_ops ops = rd_nested_ops(u->ir, t->op);
  sinker s = {u, rd_at_end(u->ir, to, u->at.location), .sunk = {.arena = u->ir->arena}};
  s.trip = rd_build_loop_index(&s.body, 0);
  MlirValue counter = rd_build_binary(
      &s.body, "arith.addi", rd_operand(u->trips.op, RD_FOR_FIRST),
      rd_build_binary(&s.body, "arith.muli", s.trip, rd_operand(u->trips.op, RD_FOR_STEP)));
  rd_map_put(&s.sunk, u->trips.counter.ptr, counter.ptr);
  for (int i = 0; i < t->count; i++)
    mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(from, i),
                                  places[i] < 0 ? t->operands[i].value
                                                : mlirBlockGetArgument(to, places[i]));
  for (int i = 0; i < ops.count; i++) {
    if (loop_of_index(ops.items[i]) >= 0)
      rd_set_attribute(ops.items[i], "dim",
                       rd_i64_attribute(u->ir, loop_of_index(ops.items[i]) + 1));
    sink_operands(&s, ops.items[i]);
  }
  rd_build_yield(&s.body, rd_take_ops(&s.body, from));
  return !s.failed;
}

static rd_access stacked_access(const tiled *t, int operand) {
  rd_ir *ir = t->u->ir;
  rd_access access = t->generic.accesses[operand];
  rd_wide wide = t->operands[operand];
  RD_VECTOR(rd_subscript) subscripts = {0};
  for (int d = 0; d <= access.dim_count; d++) {
    if (wide.kind == RD_WIDE_STACK && d == wide.dim)
      RD_PUSH(ir->arena, &subscripts,
              (rd_subscript){.expression = mlirAffineDimExprGet(ir->context, 0)});
    if (d < access.dim_count)
      RD_PUSH(ir->arena, &subscripts,
              (rd_subscript){.expression =
                                 mlirAffineExprShiftDims(access.subscripts[d].expression,
                                                         (uint32_t)t->generic.loop_count, 1, 0)});
  }
  return (rd_access){wide.value, subscripts.count, subscripts.items};
}

/* The output that an accumulator among the inputs is updated through, as in `sum = sum + tile`;
 * -1 unless each cell is read just before it is replaced. */
static int updating_output(const tiled *t, int input) {
  MlirValue accumulator = t->operands[input].value;
  MlirAttribute maps = rd_attribute(t->op, "indexing_maps");
  for (int loop = 0; loop < t->generic.loop_count; loop++)
    if (t->generic.reduces[loop])
      return -1;
  for (int i = t->generic.input_count; i < t->count; i++) {
    MlirValue result = rd_result(t->op, i - t->generic.input_count);
    const rd_wide *source = rd_map_get(&t->u->wide, result.ptr);
    MlirAttribute map = mlirArrayAttrGetElement(maps, i);
    if (source && mlirValueEqual(source->value, accumulator) &&
        mlirAttributeEqual(map, mlirArrayAttrGetElement(maps, input)) &&
        mlirAffineMapIsPermutation(mlirAffineMapAttrGetValue(map)) &&
        (mlirValueEqual(t->operands[i].value, accumulator) ||
         !rd_is_used(mlirBlockGetArgument(rd_body(t->op, 0), i))))
      return i;
  }
  return -1;
}

/* Makes the operands what the wide generic takes. `sources` has the operand whose cell stands for
 * each one's, or -1 for a scalar that the body is to compute. */
static bool stack_operands(const tiled *t, int *sources) {
  bool counts_trips = false;
  for (int i = 0; i < t->count; i++) {
    rd_wide *operand = &t->operands[i];
    bool is_input = i < t->generic.input_count;
    sources[i] = rd_is_tensor(operand->value) ? i : -1;
    if (is_input && operand->kind == RD_WIDE_ACCUMULATOR) {
      sources[i] = updating_output(t, i);
      if (sources[i] < 0)
        return false;
      t->operands[sources[i]] = *operand;
    } else if (!is_input && t->accumulates) {
      if (operand->kind != RD_WIDE_ACCUMULATOR)
        return false;
    } else if (sources[i] >= 0 && (!is_input || operand->kind != RD_WIDE_SAME)) {
      if (!rd_stack(t->u, operand))
        return false;
      counts_trips = true;
    }
  }
  return counts_trips;
}

static bool add_a_loop(const tiled *t) {
  redist_arena *arena = t->u->ir->arena;
  int *sources = RD_NEW(arena, int, t->count), *places = RD_NEW(arena, int, t->count);
  if (!rd_is_even(t->u) || !stack_operands(t, sources))
    return false;
  RD_VECTOR(rd_access) accesses = {0};
  for (int i = 0; i < t->count; i++)
    if (sources[i] == i) {
      places[i] = accesses.count;
      RD_PUSH(arena, &accesses, stacked_access(t, i));
    }
  for (int i = 0; i < t->count; i++)
    places[i] = sources[i] < 0 ? -1 : places[sources[i]];
  bool *reduces = RD_NEW(arena, bool, t->generic.loop_count + 1);
  for (int loop = 0; loop <= t->generic.loop_count; loop++)
    reduces[loop] = loop == 0 ? t->accumulates : t->generic.reduces[loop - 1];
  int outputs = t->generic.output_count;
  MlirOperation wide_op =
      rd_build_generic(&t->u->at, &(rd_generic){t->generic.loop_count + 1, reduces,
                                                accesses.count - outputs, outputs, accesses.items});
  if (!move_body(t, wide_op, places))
    return false;
  set_results(t, wide_op);
  return true;
}

bool rd_widen_generic(rd_untiler *u, MlirOperation op) {
  tiled t = {u, op, rd_generic_read(u->ir, op), .count = (int)mlirOperationGetNumOperands(op)};
  t.operands = RD_NEW(u->ir->arena, rd_wide, t.count);
  for (int i = 0; i < t.count; i++) {
    t.operands[i] = rd_wide_of(u, rd_operand(op, i));
    t.accumulates |= t.operands[i].kind == RD_WIDE_ACCUMULATOR;
  }
  /* Each result of an update must go on to the next trip as the accumulator that it came from. */
  for (int i = 0; t.accumulates && i < t.generic.output_count; i++) {
    const rd_wide *source = rd_map_get(&u->wide, rd_result(op, i).ptr);
    rd_wide output = t.operands[t.generic.input_count + i];
    if (!source ||
        (output.kind == RD_WIDE_ACCUMULATOR && !mlirValueEqual(source->value, output.value)))
      return false;
  }
  return grow_a_loop(&t) || add_a_loop(&t);
}
