/* Strips should stay in the cache. They must also be long enough to read memory in long runs, and
 * to pay for what a product packs again for each. */
#include "schedule/passes/strips/size.h"

#include <math.h>

#include "schedule/form/ops.h"
#include "schedule/form/products.h"
#include "schedule/form/strips.h"

enum {
  LEAST_RUN_BYTES = 1024,
  LEAST_PRODUCT_ROWS = 16,
  LEAST_STREAMED_BYTES = 4 << 20,
  MOST_USES_OF_A_STREAMED_CELL = 4
};

/* With no factor to pack again, strips cost next to nothing. */
static const double GAIN_WITHOUT_FACTORS = 1.5;

typedef struct {
  const rd_strip_group *group;
  double spared, largest; /* Of the tiles that exist only in strips: all, and the largest. */
  double kept;            /* Of the results that the strip loop yields. */
  double factor; /* The largest that a product reads from outside, unless a batch is cut. */
  double again;  /* What products read, and accumulators write, for each strip anew. */
  double least_rows, least_streamed_rows;
  double streamed,
      streamed_cells; /* Of the tiles from outside that several kernels read, strip by strip. */
  double most_points; /* Of a product. */
  rd_map readers;     /* The first of each such tile, or the survey once it is counted. */
} survey;

static double rows_of_a_run(const rd_schedule *schedule, const rd_tile *tile, int dim) {
  double run = (double)tile->element->size;
  for (int d = dim + 1; d < tile->shape.count; d++)
    run *= (double)rd_typical_extent(schedule->ir, tile->value, d);
  return LEAST_RUN_BYTES / fmax(run, 1);
}

bool rd_is_streamed(const rd_schedule *schedule, const rd_tile *tile) {
  return tile && tile->stored && rd_bytes_in_strip(schedule, tile) >= LEAST_STREAMED_BYTES;
}

static void note_run(survey *found, const rd_tile *tile, int dim) {
  const rd_schedule *schedule = found->group->schedule;
  double rows = rows_of_a_run(schedule, tile, dim);
  if (rd_bytes_in_strip(schedule, tile) * 2 >= rd_bytes_in_strip(schedule, found->group->seed))
    found->least_rows = fmax(found->least_rows, rows);
  if (rd_is_streamed(schedule, tile))
    found->least_streamed_rows = fmax(found->least_streamed_rows, rows);
}

/* Whether a further piece goes into the same memory. */
static bool is_unfinished(const rd_strip_group *group, MlirValue value) {
  MlirOperation user = rd_only_user(value);
  return rd_op_is(user, "redist.insert") && rd_member_of(group, user) &&
         mlirValueEqual(rd_operand(user, 0), value);
}

static void note_results(survey *found, MlirOperation op, bool in_loop) {
  const rd_strip_group *group = found->group;
  for (int k = 0; !rd_is_transparent(group->schedule, op) && k < mlirOperationGetNumResults(op);
       k++) {
    const rd_tile *tile = rd_tile_in(group->schedule, rd_result(op, k));
    int cut = rd_cut_in(group, rd_result(op, k));
    if (cut == RD_UNCUT || is_unfinished(group, rd_result(op, k)))
      continue;
    double bytes = rd_bytes_in_strip(group->schedule, tile);
    if (cut == RD_ACCUMULATED)
      found->again += rd_op_is(op, "linalg.generic") ? bytes : 0;
    else
      note_run(found, tile, cut);
    bool kept = cut == RD_ACCUMULATED || (!in_loop && rd_escapes(group, tile->value));
    found->kept += kept ? bytes : 0;
    if (!kept || rd_op_is(op, "scf.for")) {
      found->spared += bytes;
      found->largest = fmax(found->largest, bytes);
    }
  }
}

static void note_product(survey *found, const rd_strip_member *member) {
  const rd_schedule *schedule = found->group->schedule;
  rd_generic generic = rd_generic_read(schedule->ir, member->op);
  bool is_batch = rd_role_of(&generic, member->loop) == RD_LOOP_OTHER;
  if (!is_batch)
    found->least_rows = fmax(found->least_rows, LEAST_PRODUCT_ROWS);
  found->most_points = fmax(found->most_points, rd_typical_points(schedule->ir, &generic));
  for (int i = 0; i < 2; i++) {
    const rd_access *access = &generic.accesses[i];
    double bytes = (double)rd_tile_in(schedule, access->value)->element->size;
    for (int loop = 0; loop < generic.loop_count; loop++)
      if (rd_access_follows(access, loop))
        bytes *= (double)rd_trips_in_strip(schedule, member->op, &generic, loop);
    if (!rd_access_follows(access, member->loop))
      found->again += bytes;
    if (!is_batch && rd_cut_in(found->group, access->value) == RD_UNCUT)
      found->factor = fmax(found->factor, bytes);
  }
}

static void note_read(survey *found, const rd_strip_member *member, int operand) {
  const rd_schedule *schedule = found->group->schedule;
  const rd_tile *tile = rd_tile_in(schedule, rd_operand(member->op, operand));
  note_run(found, tile, member->reads[operand]);
  if (!rd_is_streamed(schedule, tile) || rd_cut_in(found->group, tile->value) != RD_UNCUT)
    return;
  const void *first = rd_map_get(&found->readers, tile);
  if (first == member || first == found)
    return;
  rd_map_put(&found->readers, tile, first ? (const void *)found : member);
  if (first) {
    found->streamed += rd_bytes_in_strip(schedule, tile);
    found->streamed_cells += rd_typical_cells(schedule->ir, tile->value);
  }
}

static void note_member(survey *found, MlirOperation op, bool in_loop) {
  const rd_strip_member *member = rd_member_of(found->group, op);
  if (!member)
    return;
  note_results(found, op, in_loop);
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    if (member->reads[i] >= 0 && rd_tile_in(found->group->schedule, rd_operand(op, i))->stored)
      note_read(found, member, i);
  if (rd_has_attribute(op, RD_PRODUCT))
    note_product(found, member);
  rd_ops body = rd_op_is(op, "scf.for") ? rd_block_ops(found->group->schedule->ir, rd_body(op, 0))
                                        : (rd_ops){0};
  for (int i = 0; i < body.count; i++)
    note_member(found, body.items[i], true);
}

/* A size that divides the extent makes every shape a constant. */
static int64_t round_size(double wanted, int64_t extent) {
  int64_t size = (int64_t)exp2(round(log2(wanted)));
  for (int64_t other = size; extent > 0 && other > size / 2; other--)
    if (extent % other == 0)
      return other;
  return size;
}

rd_strip_plan rd_plan_strips(const rd_strip_group *group, const rd_effort *effort) {
  survey found = {.group = group, .least_rows = 1, .readers = {.arena = group->cuts.arena}};
  for (int m = 0; m < group->members.count; m++)
    note_member(&found, group->members.items[m]->op, false);
  if (found.kept == 0) /* The chain ends in a loop whose results nothing needs. */
    return (rd_strip_plan){0};
  double gain =
      found.factor > 0 ? effort->strip_gain : fmin(effort->strip_gain, GAIN_WITHOUT_FACTORS);
  bool spares =
      rd_bytes_in_strip(group->schedule, group->seed) > RD_STRIPS_OF_A_SEED * effort->strip_bytes &&
      found.spared >= gain * found.kept &&
      !(found.factor > 0 && effort->favours_speed &&
        found.largest <= effort->strip_gain * fmax(found.factor, found.kept));
  if (!spares) {
    /* Kernels that only wait for memory still gain if all but the first find a strip in the cache.
     */
    if (!effort->favours_speed || found.streamed == 0 ||
        found.most_points > MOST_USES_OF_A_STREAMED_CELL * found.streamed_cells)
      return (rd_strip_plan){0};
    found.spared += found.streamed;
    found.least_rows =
        fmax(found.least_streamed_rows, found.most_points > 0 ? LEAST_PRODUCT_ROWS : 1);
  }
  MlirValue seed = group->seed->value;
  double extent = (double)rd_typical_extent(group->schedule->ir, seed, group->dim);
  double row = found.spared / extent, rows = fmax(effort->strip_bytes / row, 1);
  if (effort->favours_speed)
    rows = fmax(rows, fmax(found.least_rows, 2 * found.again / row));
  int64_t size = round_size(fmin(rows, INT32_MAX / 2),
                            mlirShapedTypeGetDimSize(mlirValueGetType(seed), group->dim));
  return (rd_strip_plan){2 * (double)size <= extent ? size : 0, found.spared};
}
