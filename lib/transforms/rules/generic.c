/* The rule of linalg.generic, from its indexing maps and its body. */
#include "transforms/rules/generic.h"

#include "support/checked.h"
#include "transforms/analysis/algebra.h"
#include "transforms/rules/extend.h"
#include "transforms/rules/fold.h"

enum { MAX_REMAKE_OPS = 8, MAX_REMAKE_BODY = 16 };

static const double contraction_effort = 1.0 / 64;

static int access_count(const rd_generic *generic) {
  return generic->input_count + generic->output_count;
}

static bool mentions(const rd_subscript *subscript, int loop) {
  return mlirAffineExprIsFunctionOfDim(subscript->expression, loop);
}

static int mention_count(const rd_access *access, int loop) {
  int count = 0;
  for (int d = 0; d < access->dim_count; d++)
    count += mentions(&access->subscripts[d], loop);
  return count;
}

static void add_loops(rd_graph *graph, rd_node *node, const rd_generic *generic) {
  for (int l = 0; l < generic->loop_count; l++)
    rd_add_loop(graph, node, (rd_loop){.extent = 1, .reduces = generic->reduces[l]});
  for (int a = 0; a < access_count(generic); a++) {
    const rd_access *access = &generic->accesses[a];
    for (int d = 0; d < access->dim_count; d++)
      if (access->subscripts[d].loop >= 0)
        node->loops.items[access->subscripts[d].loop].extent =
            rd_tensor_of(graph, access->value)->extents[d];
    /* A rank can own no block of a diagonal, nor share one cell of a result with another. */
    for (int l = 0; l < generic->loop_count; l++) {
      int count = mention_count(access, l);
      bool overwrites = a >= generic->input_count && count > 0 && generic->reduces[l];
      node->loops.items[l].whole |= count > 1 || overwrites;
      node->unruled |= count > 1;
    }
  }
}

static rd_dim_rule unruled_dim(rd_node *node, const rd_subscript *subscript, int loop_count) {
  for (int l = 0; l < loop_count; l++)
    if (mentions(subscript, l)) {
      node->loops.items[l].whole = true;
      node->unruled = true;
    }
  return (rd_dim_rule){0};
}

/* The longest loop of a subscript may be split; the others make its reach wider. */
static int leading_loop(const rd_node *node, const rd_subscript *subscript, int loop_count) {
  int best = -1;
  int64_t best_length = 0;
  for (int l = 0; l < loop_count; l++) {
    rd_loop loop = node->loops.items[l];
    int64_t length = loop.extent < 0 ? INT64_MAX : 2 * loop.extent + !loop.reduces;
    if (subscript->strides[l] && (best < 0 || length > best_length)) {
      best = l;
      best_length = length;
    }
  }
  return best;
}

static bool has_reach(const rd_node *node, const rd_subscript *subscript, int loop_count) {
  if (!subscript->linear)
    return false;
  int leading = leading_loop(node, subscript, loop_count);
  for (int l = 0; l < loop_count; l++)
    if (subscript->strides[l] && l != leading && node->loops.items[l].extent < 0)
      return false;
  return true;
}

static rd_dim_rule shifted_dim(rd_node *node, const rd_subscript *subscript, int loop_count) {
  int leading = leading_loop(node, subscript, loop_count);
  rd_dim_rule dim = leading < 0 ? (rd_dim_rule){0} : rd_follows(leading);
  dim.shifted = true;
  dim.reach = (rd_reach){.stride = leading < 0 ? 1 : subscript->strides[leading],
                         .first = subscript->offset,
                         .last = subscript->offset};
  for (int l = 0; l < loop_count; l++) {
    if (l == leading || subscript->strides[l] == 0)
      continue;
    int64_t sweep = subscript->strides[l] * rd_max(node->loops.items[l].extent - 1, 0);
    dim.reach.first += rd_min(sweep, 0);
    dim.reach.last += rd_max(sweep, 0);
    node->loops.items[l].whole = true;
  }
  return dim;
}

static void describe_input(rd_graph *graph, rd_pin *pin, const rd_access *access, int loop_count) {
  bool all_ruled = true;
  for (int d = 0; d < access->dim_count; d++) {
    const rd_subscript *subscript = &access->subscripts[d];
    if (subscript->loop >= 0) {
      pin->dims[d] = rd_follows(subscript->loop);
    } else if (has_reach(pin->node, subscript, loop_count)) {
      pin->dims[d] = shifted_dim(pin->node, subscript, loop_count);
    } else {
      pin->dims[d] = unruled_dim(pin->node, subscript, loop_count);
      all_ruled = false;
    }
  }
  for (int d = 0; d < access->dim_count && !all_ruled; d++)
    if (pin->dims[d].reach.stride < 0)
      pin->dims[d] = unruled_dim(pin->node, &access->subscripts[d], loop_count);
  MlirOperation producer = rd_producer(access->value);
  if (all_ruled && pin->node->fold != RD_FOLD_TREE && rd_op_is(producer, "redist.extend"))
    rd_look_through_extend(graph, pin, producer);
  for (int d = 0; d < access->dim_count; d++) {
    rd_dim_rule *dim = &pin->dims[d];
    if (dim->shifted && dim->loop_count == 0 && dim->reach.first == 0 &&
        access->subscripts[d].offset == 0 && pin->tensor->extents[d] == 1)
      *dim = (rd_dim_rule){0};
  }
}

static void describe_output(rd_pin *pin, const rd_access *access, int loop_count) {
  for (int d = 0; d < access->dim_count; d++) {
    const rd_subscript *subscript = &access->subscripts[d];
    pin->dims[d] = subscript->loop >= 0 ? rd_follows(subscript->loop)
                                        : unruled_dim(pin->node, subscript, loop_count);
  }
}

/* Whether a tile that is no window gives the loop its length. */
static bool is_anchored(const rd_node *node, int loop, int pin_count) {
  for (int s = 0; s < pin_count; s++) {
    const rd_pin *pin = node->pins.items[s];
    for (int d = 0; !rd_pin_is_shifted(pin) && d < pin->tensor->dim_count; d++)
      if (pin->dims[d].loop_count && pin->dims[d].first_loop == loop)
        return true;
  }
  return false;
}

static void mark_flexible(rd_node *node, const rd_generic *generic) {
  for (int s = 0; s < node->pins.count; s++) {
    rd_pin *pin = node->pins.items[s];
    pin->flexible = rd_pin_is_shifted(pin) && !node->unruled;
    for (int d = 0; pin->flexible && d < pin->tensor->dim_count; d++) {
      int loop = generic->accesses[pin->operand].subscripts[d].loop;
      pin->flexible = loop < 0 || is_anchored(node, loop, node->pins.count);
    }
  }
}

/* Whether the generic's result depends on the values of that `outs` operand. */
static bool reads_output(MlirOperation op, const rd_generic *generic, int output) {
  const rd_access *access = &generic->accesses[generic->input_count + output];
  if (rd_is_used(mlirBlockGetArgument(rd_body(op, 0), generic->input_count + output)))
    return true;
  for (int d = 0; d < access->dim_count; d++)
    if (access->subscripts[d].loop < 0 &&
        mlirShapedTypeGetDimSize(mlirValueGetType(access->value), d) != 1)
      return true;
  for (int l = 0; l < generic->loop_count; l++)
    if (generic->reduces[l] || mention_count(access, l) != 1)
      return true;
  return false;
}

/* A lookup whose value is the generic's whole result can give a neutral value where a rank does
 * not own the cell. */
static rd_pin *maskable_result(rd_node *node, const rd_generic *generic, MlirOperation lookup) {
  MlirOperation yield = mlirBlockGetTerminator(rd_body(node->op, 0));
  if (generic->output_count != 1 || reads_output(node->op, generic, 0) ||
      !mlirValueEqual(rd_operand(yield, 0), rd_result(lookup, 0)))
    return NULL;
  MlirOpOperand use = mlirValueGetFirstUse(rd_result(lookup, 0));
  if (!mlirOpOperandIsNull(mlirOpOperandGetNextUse(use)))
    return NULL;
  for (int s = 0; s < node->pins.count; s++) {
    rd_pin *pin = node->pins.items[s];
    if (pin->makes && rd_can_be_pending(mlirValueGetType(pin->tensor->value)))
      return pin;
  }
  return NULL;
}

static void describe_lookup(rd_graph *graph, rd_node *node, const rd_generic *generic,
                            MlirOperation lookup) {
  rd_pin *table = rd_add_read(graph, node, lookup, 0);
  rd_pin *masked = maskable_result(node, generic, lookup);
  uint64_t tied = 0;
  for (int d = 0; d < table->tensor->dim_count; d++) {
    MlirOperation index = rd_producer(rd_operand(lookup, 1 + d));
    int64_t extent = table->tensor->extents[d];
    int loop =
        rd_op_is(index, "linalg.index") ? (int)rd_integer_of(rd_attribute(index, "dim"), 0) : -1;
    if (loop >= 0 && loop < 64 && !(tied >> loop & 1) && node->loops.items[loop].extent == extent) {
      table->dims[d] = rd_follows(loop);
      tied |= (uint64_t)1 << loop;
    } else if (masked && extent != 1) {
      masked->accumulates = true;
      masked->reduction = rd_masking_reduction(mlirValueGetType(masked->tensor->value));
      table->dims[d] = rd_follows(
          rd_add_loop(graph, node, (rd_loop){.extent = extent, .reduces = true, .idle = true}));
    }
  }
}

/* Fills, iotas and short chains of elementwise work on those. */
static int count_remake_ops(const rd_node *node, int body_ops) {
  int ops = 1;
  for (int l = 0; l < node->loops.count; l++)
    if (node->loops.items[l].reduces || node->loops.items[l].whole)
      return 0;
  for (int s = 0; s < node->pins.count; s++) {
    const rd_pin *pin = node->pins.items[s];
    if (pin->makes)
      continue;
    int more = pin->tensor->maker->node->remake_ops;
    if (more == 0 || rd_pin_is_shifted(pin) || !mlirOperationEqual(pin->user, node->op))
      return 0;
    ops += more;
  }
  bool single = mlirOperationGetNumResults(node->op) == 1;
  return single && ops <= MAX_REMAKE_OPS && body_ops <= MAX_REMAKE_BODY ? ops : 0;
}

void rd_generic_rule(rd_graph *graph, rd_node *node) {
  MlirOperation op = node->op;
  rd_generic generic = rd_generic_read(graph->ir, op);
  if (!mlirAttributeIsNull(rd_attribute(op, "redist.tree")))
    node->fold = RD_FOLD_TREE;
  add_loops(graph, node, &generic);
  for (int a = 0; a < generic.input_count; a++)
    if (rd_is_tensor(generic.accesses[a].value))
      describe_input(graph, rd_add_read(graph, node, op, a), &generic.accesses[a],
                     generic.loop_count);
  for (int o = 0; o < generic.output_count; o++) {
    int operand = generic.input_count + o;
    if (reads_output(op, &generic, o))
      describe_output(rd_add_read(graph, node, op, operand), &generic.accesses[operand],
                      generic.loop_count);
    rd_pin *result = rd_add_make(graph, node, rd_result(op, o));
    result->operand = operand;
    describe_output(result, &generic.accesses[operand], generic.loop_count);
  }
  mark_flexible(node, &generic);
  bool reduces = false;
  for (int l = 0; l < generic.loop_count; l++)
    reduces |= generic.reduces[l];
  if (reduces)
    rd_describe_fold(graph, node, &generic);
  if (reduces && generic.input_count > 1 && generic.loop_count > 2)
    node->effort = contraction_effort;
  rd_ops nested = rd_nested_ops(graph->ir, op);
  for (int i = 0; i < nested.count; i++)
    if (rd_op_is(nested.items[i], "tensor.extract"))
      describe_lookup(graph, node, &generic, nested.items[i]);
  node->remake_ops = count_remake_ops(node, nested.count);
}
