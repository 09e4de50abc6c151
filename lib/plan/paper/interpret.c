/* The typing rules of the paper's collectives. */
#include <inttypes.h>

#include "layout/compare.h"
#include "layout/print.h"
#include "plan/derive.h"
#include "plan/paper/types.h"
#include "plan/step.h"

#define ILL_TYPED(...) rd_fail(error, REDIST_INVALID, __VA_ARGS__)

redist_status rd_type_check(const redist_layout *type, redist_error *error) {
  RD_TRY(redist_layout_validate(type, error));
  if (!rd_layout_is_static(type) || type->partial_count > 0)
    return rd_fail(error, REDIST_UNSUPPORTED,
                   "the paper's types have known sizes and no pending reductions");
  for (int d = 0; d < type->dim_count; d++)
    if (!rd_dim_is_even(type, d))
      return rd_fail(error, REDIST_UNSUPPORTED,
                     "the paper's types have equal blocks, but dimension %d does not", d);
  return REDIST_OK;
}

const redist_layout *rd_type_with(redist_arena *arena, const redist_layout *type, int dim,
                                  const rd_digits *digits) {
  redist_dim *dims;
  const redist_layout *result = rd_layout_edit(arena, type, &dims);
  dims[dim] = rd_digits_dim(arena, type->mesh, digits, dims[dim].extent);
  return result;
}

rd_digits rd_type_digits(redist_arena *arena, const redist_layout *type, int dim) {
  rd_digits digits = rd_digits_of_dim(type, dim);
  return rd_digits_of_dim(rd_type_with(arena, type, dim, &digits), dim);
}

bool rd_types_equal(redist_arena *arena, const redist_layout *a, const redist_layout *b) {
  for (int d = 0; d < a->dim_count; d++) {
    rd_digits left = rd_type_digits(arena, a, d), right = rd_type_digits(arena, b, d);
    if (!rd_digits_equal(&left, &right))
      return false;
  }
  return true;
}

redist_collective rd_collective_of(redist_arena *arena, const redist_mesh *mesh,
                                   redist_collective_kind kind, int dim, int to_dim,
                                   const rd_digits *digits) {
  redist_dim merged = rd_digits_dim(arena, mesh, digits, 0);
  redist_part *parts = RD_NEW(arena, redist_part, merged.part_count);
  for (int i = 0; i < merged.part_count; i++)
    parts[i] = merged.parts[merged.part_count - 1 - i];
  return (redist_collective){kind, dim, to_dim, merged.part_count, parts, NULL};
}

static redist_status add_axis(redist_arena *arena, const redist_layout **type, int d,
                              redist_part part, redist_error *error) {
  redist_dim *dims;
  const redist_layout *result = rd_layout_edit(arena, *type, &dims);
  redist_part *parts = RD_NEW(arena, redist_part, dims[d].part_count + 1);
  for (int i = 0; i < dims[d].part_count; i++)
    parts[i] = dims[d].parts[i];
  parts[dims[d].part_count] = part;
  dims[d] =
      (redist_dim){.extent = dims[d].extent, .part_count = dims[d].part_count + 1, .parts = parts};
  RD_TRY(redist_layout_validate(result, error));
  int64_t tile = dims[d].extent / redist_block_count(*type, d);
  if (tile % redist_part_size(result->mesh, part) != 0)
    return ILL_TYPED("the tile of %" PRId64 " in dimension %d does not divide by axis %s of size "
                     "%" PRId64,
                     tile, d, rd_part_string(arena, result->mesh, part),
                     redist_part_size(result->mesh, part));
  *type = result;
  return REDIST_OK;
}

static redist_status remove_axis(redist_arena *arena, const redist_layout **type, int d,
                                 redist_part part, redist_error *error) {
  const redist_mesh *mesh = (*type)->mesh;
  redist_dim alone = {.part_count = 1, .parts = &part}, *dims;
  redist_layout holder = {.mesh = mesh, .dim_count = 1, .dims = &alone};
  RD_TRY(redist_layout_validate(&holder, error));
  const redist_layout *result = rd_layout_edit(arena, *type, &dims);
  if (dims[d].part_count == 0)
    return ILL_TYPED("dimension %d is not split", d);
  redist_part last = dims[d].parts[dims[d].part_count - 1];
  if (rd_part_equal(last, part)) {
    dims[d] = (redist_dim){
        .extent = dims[d].extent, .part_count = dims[d].part_count - 1, .parts = dims[d].parts};
    *type = result;
    return REDIST_OK;
  }
  /* It may still be the minor end of the last axis, or several parts that are listed apart. */
  rd_digits digits = rd_type_digits(arena, *type, d), wanted = rd_digits_of_dim(&holder, 0);
  rd_digit *top = &digits.items[digits.count > 0 ? digits.count - 1 : 0], digit = wanted.items[0];
  if (digits.count == 0 || top->stride != digit.stride || top->size % digit.size != 0)
    return ILL_TYPED("the most minor axis of dimension %d is %s, not %s", d,
                     rd_part_string(arena, mesh, last), rd_part_string(arena, mesh, part));
  digits.count--;
  rd_digits_push(&digits, (rd_digit){top->stride * digit.size, top->size / digit.size});
  *type = rd_type_with(arena, *type, d, &digits);
  return REDIST_OK;
}

static redist_status check_permute(const redist_layout *type, const redist_layout *result,
                                   redist_error *error) {
  RD_TRY(rd_type_check(result, error));
  RD_TRY(rd_check_ends(type, result, error));
  if (!rd_mesh_equal(type->mesh, result->mesh))
    return ILL_TYPED("its type is on another mesh");
  for (int d = 0; d < type->dim_count; d++)
    if (redist_block_count(type, d) != redist_block_count(result, d))
      return ILL_TYPED("dimension %d would go from %" PRId64 " tiles to %" PRId64, d,
                       redist_block_count(type, d), redist_block_count(result, d));
  return REDIST_OK;
}

static redist_status check_dims(const redist_layout *type, const redist_collective *collective,
                                redist_error *error) {
  bool moves = collective->kind == REDIST_ALLTOALL;
  int dims[] = {collective->dim, collective->to_dim};
  for (int i = 0; i <= moves; i++)
    if (dims[i] < 0 || dims[i] >= type->dim_count)
      return ILL_TYPED("there is no dimension %d", dims[i]);
  if (moves && dims[0] == dims[1])
    return ILL_TYPED("it needs two different dimensions");
  if (collective->part_count < 0 || (collective->part_count > 0 && !collective->parts))
    return ILL_TYPED("its list of %d axes is missing", collective->part_count);
  if (collective->part_count > 0)
    return REDIST_OK;
  if (collective->kind == REDIST_DYNSLICE)
    return ILL_TYPED("it needs an axis");
  return type->dims[dims[0]].part_count > 0 ? REDIST_OK
                                            : ILL_TYPED("dimension %d is not split", dims[0]);
}

redist_status rd_collective_apply(redist_arena *arena, const redist_layout *type,
                                  const redist_collective *collective, const redist_layout **result,
                                  redist_error *error) {
  if (collective->kind == REDIST_ALLPERMUTE)
    return check_permute(type, *result = collective->type, error);
  RD_TRY(check_dims(type, collective, error));
  const redist_dim *dim = &type->dims[collective->dim];
  int count = collective->part_count > 0 ? collective->part_count : 1;
  const redist_part *parts =
      collective->part_count > 0 ? collective->parts : &dim->parts[dim->part_count - 1];
  for (int i = 0; i < count && collective->kind != REDIST_DYNSLICE; i++)
    RD_TRY(remove_axis(arena, &type, collective->dim, parts[i], error));
  int target = collective->kind == REDIST_ALLTOALL ? collective->to_dim : collective->dim;
  for (int i = count - 1; i >= 0 && collective->kind != REDIST_ALLGATHER; i--)
    RD_TRY(add_axis(arena, &type, target, parts[i], error));
  *result = type;
  return REDIST_OK;
}

static redist_status interpret(redist_arena *arena, const redist_layout *type,
                               redist_sequence sequence, const redist_step **result,
                               redist_error *error) {
  static const redist_step_kind kinds[] = {[REDIST_DYNSLICE] = REDIST_STEP_SLICE,
                                           [REDIST_ALLGATHER] = REDIST_STEP_ALL_GATHER,
                                           [REDIST_ALLTOALL] = REDIST_STEP_ALL_TO_ALL,
                                           [REDIST_ALLPERMUTE] = REDIST_STEP_PERMUTE};
  RD_TRY(rd_type_check(type, error));
  if (sequence.count < 0 || (sequence.count > 0 && !sequence.collectives))
    return ILL_TYPED("the list of %d collectives is missing", sequence.count);
  redist_step *steps = RD_NEW(arena, redist_step, sequence.count);
  for (int i = 0; i < sequence.count; i++) {
    const redist_collective *collective = &sequence.collectives[i];
    redist_step *step = &steps[i];
    redist_error fault;
    if ((unsigned)collective->kind >= RD_COUNT(kinds))
      return ILL_TYPED("step %d is of no known kind", i + 1);
    if (rd_collective_apply(arena, type, collective, &step->layout, &fault) != REDIST_OK)
      return ILL_TYPED("step %d, %s, is ill-typed on %s: %s", i + 1,
                       rd_collective_name(collective->kind), rd_type_string(arena, type),
                       fault.message);
    type = step->layout;
    step->kind = kinds[collective->kind];
    step->tile = rd_largest_tile(type);
    step->cost = collective->kind == REDIST_DYNSLICE ? 0 : step->tile;
  }
  *result = steps;
  return REDIST_OK;
}

redist_status redist_interpret(redist_arena *arena, const redist_layout *from,
                               redist_sequence sequence, const redist_step **steps,
                               redist_error *error) {
  RD_RETURN_GUARDED(arena, error, interpret(arena, from, sequence, steps, error));
}
