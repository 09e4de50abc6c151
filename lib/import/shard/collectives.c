/* The collectives of the `shard` dialect. Where it leaves a result undefined, that is zeros. */
#include <string.h>

#include "import/empty.h"
#include "import/per_rank/collective.h"
#include "import/per_rank/region.h"
#include "import/shard/halo.h"
#include "import/shard/rank_op.h"
#include "ir/generic.h"
#include "support/checked.h"

static const MlirValue failed = {NULL};
static const rd_holding copied = {.kind = RD_COPIED};

static rd_values outcome(rd_rank_op *self, MlirValue value) {
  return (rd_values){RD_COPY(self->at.ir->arena, MlirValue, &value, 1), !mlirValueIsNull(value), 0};
}

static rd_integers axes_of(rd_rank_op *self) {
  return rd_integers_of(self->at.ir, rd_attribute(self->op, "grid_axes"));
}

static rd_groups groups_along(rd_rank_op *self, rd_integers axes) {
  redist_part parts[REDIST_MAX_AXES] = {{0}};
  for (int i = 0; i < axes.count; i++)
    parts[i].axis = (int)axes.items[i];
  return rd_groups_along(self->at.ir->arena, self->grid, parts, axes.count);
}

static rd_holding split(rd_rank_op *self, const char *name) {
  int64_t dim = rd_integer_of(rd_attribute(self->op, name), -1);
  return (rd_holding){.kind = RD_SPLIT, .dim = dim >= 0 && dim < REDIST_MAX_DIMS ? (int)dim : -1};
}

/* Upstream's partitioner often casts away what is known of a tile. */
static MlirValue input_of(rd_rank_op *self) {
  MlirValue input = rd_operand(self->op, 0);
  MlirOperation cast = rd_producer(input);
  return rd_op_is(cast, "tensor.cast") && rd_is_tensor(rd_operand(cast, 0)) &&
                 mlirShapedTypeHasStaticShape(mlirValueGetType(rd_operand(cast, 0)))
             ? rd_operand(cast, 0)
             : input;
}

static MlirValue move(rd_rank_op *self, rd_holding from, rd_holding to, MlirValue tensor) {
  return mlirValueIsNull(tensor)
             ? failed
             : rd_build_collective(&self->at, self->op, self->manual,
                                   groups_along(self, axes_of(self)), from, to, tensor);
}

/* A generic over the tensor's cells, whose body is then built at `body`. */
static MlirOperation map_cells(rd_rank_op *self, MlirValue tensor, MlirType element,
                               rd_builder *body) {
  rd_ir *ir = self->at.ir;
  rd_integers shape = rd_shape(ir, mlirValueGetType(tensor));
  MlirValue empty = rd_build_empty_like(&self->at, rd_tensor_type(shape, element), tensor, -1);
  rd_access accesses[] = {rd_access_identity(ir, tensor, shape.count),
                          rd_access_identity(ir, empty, shape.count)};
  MlirOperation op = rd_build_generic(&self->at, &(rd_generic){shape.count, NULL, 1, 1, accesses});
  *body = rd_at_end(ir, rd_body(op, 0), self->at.location);
  return op;
}

static bool is_signless(MlirType type) {
  return mlirTypeIsAInteger(type) && mlirIntegerTypeIsSignless(type);
}

/* NULL if there is none. */
static const char *conversion(MlirType from, MlirType to) {
  if (mlirTypeIsAFloat(from) && mlirTypeIsAFloat(to))
    return mlirFloatTypeGetWidth(from) < mlirFloatTypeGetWidth(to)   ? "arith.extf"
           : mlirFloatTypeGetWidth(from) > mlirFloatTypeGetWidth(to) ? "arith.truncf"
                                                                     : NULL;
  bool is_bit = is_signless(from) && mlirIntegerTypeGetWidth(from) == 1;
  if (is_signless(from) && is_signless(to))
    return mlirIntegerTypeGetWidth(from) > mlirIntegerTypeGetWidth(to) ? "arith.trunci"
           : is_bit                                                    ? "arith.extui"
                                                                       : "arith.extsi";
  if (is_signless(from) && mlirTypeIsAFloat(to))
    return is_bit ? "arith.uitofp" : "arith.sitofp";
  return mlirTypeIsAFloat(from) && is_signless(to) ? "arith.fptosi" : NULL;
}

static MlirValue converted(rd_rank_op *self, MlirValue tensor, MlirType element) {
  rd_ir *ir = self->at.ir;
  MlirType own = rd_element_type(mlirValueGetType(tensor));
  if (mlirTypeEqual(own, element))
    return tensor;
  if (!conversion(own, element)) {
    rd_op_error(ir, self->op, "'%s' cannot convert %s to %s", rd_op_name(ir, self->op),
                rd_type_text(ir, own), rd_type_text(ir, element));
    return failed;
  }
  rd_builder body;
  MlirOperation op = map_cells(self, tensor, element, &body);
  rd_build_yield(&body, RD_VALUES(rd_build_value(&body, conversion(own, element), element,
                                                 RD_VALUES(mlirBlockGetArgument(body.block, 0)))));
  return rd_result(op, 0);
}

static MlirValue averaged(rd_rank_op *self, MlirValue sum, MlirType element) {
  int count = groups_along(self, axes_of(self)).size;
  rd_builder body;
  MlirOperation op = map_cells(self, sum, element, &body);
  MlirValue cell = mlirBlockGetArgument(body.block, 0);
  cell = mlirTypeIsAFloat(element)
             ? rd_build_binary(&body, "arith.divf", cell, rd_build_float(&body, element, count))
             : rd_build_binary(&body, "arith.divsi", cell, rd_build_integer(&body, element, count));
  rd_build_yield(&body, RD_VALUES(cell));
  return rd_result(op, 0);
}

static MlirValue reduce_to(rd_rank_op *self, rd_holding to) {
  static const redist_reduction kinds[] = {REDIST_SUM, REDIST_MAX, REDIST_MIN, REDIST_PROD,
                                           REDIST_SUM, REDIST_AND, REDIST_OR,  REDIST_XOR};
  static const char *const names[] = {"sum",     "max",         "min",        "product",
                                      "average", "bitwise_and", "bitwise_or", "bitwise_xor"};
  rd_ir *ir = self->at.ir;
  MlirAttribute attribute = rd_attribute(self->op, "reduction");
  const char *text = mlirAttributeIsNull(attribute) ? "sum" : rd_attribute_text(ir, attribute);
  MlirType element = rd_element_type(mlirValueGetType(rd_result(self->op, 0)));
  size_t k = 0;
  while (k < RD_COUNT(names) && !strstr(text, names[k]))
    k++;
  bool averages = strstr(text, "average");
  if (k == RD_COUNT(names) || (averages && !mlirTypeIsAFloat(element) && !is_signless(element))) {
    rd_op_error(ir, self->op, "the reduction %s of %s is not supported", text,
                rd_type_text(ir, element));
    return failed;
  }
  MlirValue reduced = move(self, (rd_holding){.kind = RD_PENDING, .reduction = kinds[k]}, to,
                           converted(self, input_of(self), element));
  return averages && !mlirValueIsNull(reduced) ? averaged(self, reduced, element) : reduced;
}

/* The root's number in its group, as an `index`. `holding` is rooted only if that is a constant. */
static MlirValue read_root(rd_rank_op *self, rd_holding *holding) {
  int operand = 1;
  rd_integers axes = axes_of(self);
  rd_values given = rd_rank_op_list(self, "root", &operand);
  MlirValue coordinates[REDIST_MAX_AXES];
  *holding = (rd_holding){.kind = RD_ROOTED};
  for (int i = 0; i < axes.count; i++) {
    int64_t size = self->grid->axes[axes.items[i]].size, coordinate;
    coordinates[axes.items[i]] = given.items[i];
    if (rd_constant_integer(given.items[i], &coordinate) && coordinate >= 0 && coordinate < size)
      holding->root = (int)(holding->root * size + coordinate);
    else
      holding->kind = RD_COPIED;
  }
  return rd_build_linear_index(&self->at, self->grid, (rd_values){coordinates, 0, 0}, axes);
}

/* Routes are fixed when the plan is made, so with a root that is known only at run time every
 * member acts as the root, and each rank then picks the true one's. */
static MlirValue spread_from_root(rd_rank_op *self, rd_holding to) {
  rd_ir *ir = self->at.ir;
  rd_holding from;
  MlirValue root = read_root(self, &from), input = input_of(self);
  if (from.kind == RD_ROOTED)
    return move(self, from, to, input);
  MlirType element = rd_element_type(mlirValueGetType(input));
  rd_integers shape = rd_shape(ir, mlirValueGetType(input)), row = {0};
  for (int d = -1; d < shape.count; d++)
    RD_PUSH(ir->arena, &row, d < 0 ? 1 : shape.items[d]);
  to.dim++;
  MlirValue rows = move(
      self, (rd_holding){.kind = RD_SPLIT}, to,
      rd_build_value(&self->at, "redist.reshape", rd_tensor_type(row, element), RD_VALUES(input)));
  if (mlirValueIsNull(rows))
    return failed;
  row = rd_shape(ir, mlirValueGetType(rows));
  MlirType type = rd_tensor_type((rd_integers){row.items + 1, shape.count, 0}, element);
  rd_access output =
      rd_access_identity(ir, rd_build_empty_like(&self->at, type, rows, 0), shape.count);
  rd_values place = {0};
  RD_PUSH(ir->arena, &place, rows);
  RD_PUSH(
      ir->arena, &place,
      rd_build_binary(&self->at, "arith.minui", root, rd_build_index(&self->at, row.items[0] - 1)));
  MlirOperation pick = rd_build_generic(&self->at, &(rd_generic){shape.count, NULL, 0, 1, &output});
  rd_builder body = rd_at_end(ir, rd_body(pick, 0), self->at.location);
  for (int d = 0; d < shape.count; d++)
    RD_PUSH(ir->arena, &place, rd_build_loop_index(&body, d));
  rd_build_yield(&body, RD_VALUES(rd_build_value(&body, "tensor.extract", element, place)));
  return rd_result(pick, 0);
}

static rd_holding on_root(rd_rank_op *self) {
  rd_holding holding;
  read_root(self, &holding);
  return holding;
}

rd_values rd_shard_all_gather(rd_rank_op *self) {
  return outcome(self, move(self, split(self, "gather_axis"), copied, input_of(self)));
}

/* A slice step reads only the rank's own tile, so the members' inputs may differ. */
rd_values rd_shard_all_slice(rd_rank_op *self) {
  return outcome(self, move(self, copied, split(self, "slice_axis"), input_of(self)));
}

rd_values rd_shard_all_to_all(rd_rank_op *self) {
  return outcome(self,
                 move(self, split(self, "concat_axis"), split(self, "split_axis"), input_of(self)));
}

rd_values rd_shard_all_reduce(rd_rank_op *self) {
  return outcome(self, reduce_to(self, copied));
}

rd_values rd_shard_reduce_scatter(rd_rank_op *self) {
  return outcome(self, reduce_to(self, split(self, "scatter_axis")));
}

rd_values rd_shard_broadcast(rd_rank_op *self) {
  return outcome(self, spread_from_root(self, copied));
}

rd_values rd_shard_scatter(rd_rank_op *self) {
  return outcome(self, spread_from_root(self, split(self, "scatter_axis")));
}

rd_values rd_shard_gather(rd_rank_op *self) {
  return outcome(self, move(self, split(self, "gather_axis"), on_root(self), input_of(self)));
}

rd_values rd_shard_reduce(rd_rank_op *self) {
  return outcome(self, reduce_to(self, on_root(self)));
}

rd_values rd_shard_shift(rd_rank_op *self) {
  rd_ir *ir = self->at.ir;
  int64_t axis = rd_integer_of(rd_attribute(self->op, "shift_axis"), 0);
  rd_groups lines = groups_along(self, RD_INTEGERS(axis)), pairs = {.size = 2};
  int64_t offset = rd_integer_of(rd_attribute(self->op, "offset"), 0);
  bool rotates = !mlirAttributeIsNull(rd_attribute(self->op, "rotate"));
  if (!rotates && (offset >= lines.size || offset <= -lines.size))
    return outcome(self, input_of(self)); /* It is undefined on every rank. */
  for (int i = 0; i < lines.ranks.count; i++) {
    int64_t first = i - i % lines.size, target = i % lines.size + offset % lines.size;
    if (!rotates && (target < 0 || target >= lines.size))
      continue;
    RD_PUSH(ir->arena, &pairs.ranks, lines.ranks.items[i]);
    RD_PUSH(ir->arena, &pairs.ranks, lines.ranks.items[first + rd_modulo(target, lines.size)]);
  }
  return outcome(self,
                 rd_build_collective(&self->at, self->op, self->manual, pairs,
                                     (rd_holding){.kind = RD_ROOTED, .root = 0},
                                     (rd_holding){.kind = RD_ROOTED, .root = 1}, input_of(self)));
}

rd_values rd_shard_tile_halo(rd_rank_op *self) {
  MlirValue tile = input_of(self);
  const redist_layout *layout = rd_shard_tile_layout(self->reader, self->op, tile);
  if (!layout)
    return outcome(self, failed);
  rd_manual others = rd_manual_everywhere(layout->mesh);
  others.axes &= ~rd_axes_in_use(layout);
  layout = rd_layout_stacked(self->at.ir->arena, rd_instances(self->at.ir->arena, others), layout);
  return outcome(self, rd_build_collective_between(&self->at, self->manual, layout, layout, tile));
}
