/* A stack that is only read layer by layer is never made. JAX stacks the indices of every lookup in
 * several dimensions:
 *
 *   s = insert(insert(empty, a, [0, 0]), b, [0, 1]);  x[s[i, 0], s[i, 1]]
 *     ->  x[a[i, 0], b[i, 0]]
 */
#include "transforms/rewrite/stacks.h"

#include "ir/generic.h"
#include "ir/rewrites.h"

enum { MOST_COPIES = 4, MOST_LAYERS = 256 };

typedef struct {
  MlirOperation op;
  int operand;
  rd_access access;
} reading;
typedef RD_VECTOR(reading) readings;

static int64_t extent_of(MlirValue tensor, int dim) {
  return mlirShapedTypeGetDimSize(mlirValueGetType(tensor), dim);
}

/* The dimension of a map's first output that the loop runs along. */
static int output_dim(const rd_generic *map, int loop) {
  const rd_access *output = &map->accesses[map->input_count];
  int dim = 0;
  while (output->subscripts[dim].loop != loop)
    dim++;
  return dim;
}

static bool is_map(const rd_generic *generic) {
  for (int l = 0; l < generic->loop_count; l++)
    if (generic->reduces[l])
      return false;
  return generic->output_count > 0 &&
         generic->accesses[generic->input_count].dim_count == generic->loop_count;
}

/* Whether the subscript is its offset at every point. */
static bool is_fixed(const rd_generic *map, const rd_subscript *subscript) {
  for (int l = 0; subscript->linear && l < map->loop_count; l++)
    if (subscript->strides[l] &&
        extent_of(map->accesses[map->input_count].value, output_dim(map, l)) != 1)
      return false;
  return subscript->linear;
}

static rd_subscript fixed_subscript(rd_ir *ir, const rd_generic *map, int64_t index) {
  return rd_linear_subscript(ir, map->loop_count, RD_NEW(ir->arena, int64_t, map->loop_count),
                             index);
}

/* Takes the access back through the transposition or broadcast that makes its tensor. */
static bool undo_copy(rd_ir *ir, rd_access *access) {
  rd_generic copy = rd_generic_read(ir, rd_producer(access->value));
  if (!is_map(&copy))
    return false;
  const rd_access *input = copy.accesses;
  rd_subscript *subscripts = RD_NEW(ir->arena, rd_subscript, input->dim_count);
  for (int d = 0; d < input->dim_count; d++) {
    if (input->subscripts[d].loop < 0)
      return false;
    subscripts[d] = access->subscripts[output_dim(&copy, input->subscripts[d].loop)];
  }
  *access = (rd_access){input->value, input->dim_count, subscripts};
  return true;
}

typedef enum { UNKNOWN, MISSES, HITS } meeting;

/* Takes the access back to the operand of an insert that has all its cells. */
static meeting undo_insert(rd_ir *ir, const rd_generic *reader, rd_access *access) {
  MlirOperation insert = rd_producer(access->value);
  MlirValue layer = rd_operand(insert, 1);
  rd_subscript *subscripts =
      RD_COPY(ir->arena, rd_subscript, access->subscripts, access->dim_count);
  meeting found = HITS;
  for (int d = 0; d < access->dim_count; d++) {
    int64_t start, extent = extent_of(layer, d);
    if (extent >= 0 && extent == extent_of(access->value, d))
      continue;
    if (extent < 0 || !is_fixed(reader, &subscripts[d]) ||
        !rd_constant_integer(rd_operand(insert, 2 + d), &start) || start < 0)
      return UNKNOWN;
    int64_t index = subscripts[d].offset - start;
    found = index >= 0 && index < extent ? found : MISSES;
    subscripts[d] = fixed_subscript(ir, reader, index);
  }
  *access = found == HITS
                ? (rd_access){layer, access->dim_count, subscripts}
                : (rd_access){rd_operand(insert, 0), access->dim_count, access->subscripts};
  return found;
}

static bool find_layer(rd_ir *ir, const rd_generic *reader, rd_access *access) {
  while (rd_is_copy(rd_producer(access->value)))
    if (!undo_copy(ir, access))
      return false;
  meeting found = MISSES;
  for (int layer = 0; found == MISSES; layer++)
    found = layer < MOST_LAYERS && rd_op_is(rd_producer(access->value), "redist.insert")
                ? undo_insert(ir, reader, access)
                : UNKNOWN;
  return found == HITS;
}

/* Whether every use of the stack, or of a copy of it, could read one layer instead. */
static bool list_readings(rd_ir *ir, MlirValue stack, int copies, readings *found) {
  for (MlirOpOperand use = mlirValueGetFirstUse(stack); !mlirOpOperandIsNull(use);
       use = mlirOpOperandGetNextUse(use)) {
    reading next = {.op = mlirOpOperandGetOwner(use),
                    .operand = (int)mlirOpOperandGetOperandNumber(use)};
    if (!rd_op_is(next.op, "linalg.generic"))
      return false;
    rd_generic reader = rd_generic_read(ir, next.op);
    if (!is_map(&reader) || next.operand >= reader.input_count)
      return false;
    next.access = reader.accesses[next.operand];
    if (find_layer(ir, &reader, &next.access))
      RD_PUSH(ir->arena, found, next);
    else if (copies == MOST_COPIES || !rd_is_copy(next.op) ||
             !list_readings(ir, rd_result(next.op, 0), copies + 1, found))
      return false;
  }
  return true;
}

void rd_unstack(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count; i++) {
    readings found = {0};
    if (rd_op_is(ops.items[i], "redist.insert") &&
        list_readings(ir, rd_result(ops.items[i], 0), 0, &found))
      for (const reading *next = found.items; next < found.items + found.count; next++)
        rd_set_access(ir, next->op, next->operand, next->access);
  }
  rd_remove_dead_ops(ir, function);
}
