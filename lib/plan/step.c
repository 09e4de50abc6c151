/* The names and prices of steps, and the checks that do not depend on a step's kind. */
#include "plan/step.h"

#include <inttypes.h>
#include <string.h>

#include "layout/compare.h"
#include "plan/nominal.h"
#include "redist/notation.h"
#include "support/error.h"

static const char *const names[RD_STEP_KIND_COUNT] = {
    [REDIST_STEP_SLICE] = "slice",
    [REDIST_STEP_ALL_GATHER] = "all_gather",
    [REDIST_STEP_ALL_TO_ALL] = "all_to_all",
    [REDIST_STEP_PERMUTE] = "permute",
    [REDIST_STEP_EXCHANGE] = "exchange",
    [REDIST_STEP_BROADCAST] = "broadcast",
    [REDIST_STEP_SCATTER] = "scatter",
    [REDIST_STEP_GATHER] = "gather",
    [REDIST_STEP_UPDATE_HALO] = "update_halo",
    [REDIST_STEP_REDUCE] = "reduce",
    [REDIST_STEP_ALL_REDUCE] = "all_reduce",
    [REDIST_STEP_REDUCE_SCATTER] = "reduce_scatter",
};

const char *redist_step_name(redist_step_kind kind) {
  return (unsigned)kind < RD_STEP_KIND_COUNT ? names[kind] : "unknown";
}

bool redist_step_named(const char *name, redist_step_kind *kind) {
  for (int k = 0; k < RD_STEP_KIND_COUNT; k++)
    if (strcmp(name, names[k]) == 0) {
      *kind = (redist_step_kind)k;
      return true;
    }
  return false;
}

bool rd_dim_overlaps(const redist_dim *dim) {
  return dim->halo_low != 0 || dim->halo_high != 0 || dim->window.stride != 0;
}

bool rd_layout_overlaps(const redist_layout *layout) {
  for (int d = 0; d < layout->dim_count; d++)
    if (rd_dim_overlaps(&layout->dims[d]))
      return true;
  return false;
}

/* A plain `?` stands for any size parameter. */
static bool same_extent(int64_t a, int64_t b) {
  return a == b || (a < 0 && b < 0 && (a == REDIST_DYNAMIC || b == REDIST_DYNAMIC));
}

bool rd_same_shape(const redist_layout *a, const redist_layout *b) {
  bool same = a->dim_count == b->dim_count;
  for (int d = 0; same && d < a->dim_count; d++)
    same = same_extent(a->dims[d].extent, b->dims[d].extent);
  return same;
}

static redist_status check_dim(const redist_dim *from, const redist_dim *to, int d,
                               redist_error *error) {
  if (from->window.stride != 0)
    return rd_fail(error, REDIST_INVALID,
                   "dimension %d of the source is a window, which can only be a destination", d);
  if (same_extent(from->extent, to->extent))
    return REDIST_OK;
  if (from->extent < 0 || to->extent < 0)
    return rd_fail(error, REDIST_INVALID,
                   "dimension %d does not have the same run-time extent in both layouts", d);
  return rd_fail(error, REDIST_INVALID,
                 "dimension %d has extent %" PRId64 " in the source but %" PRId64
                 " in the destination",
                 d, from->extent, to->extent);
}

redist_status rd_check_ends(const redist_layout *from, const redist_layout *to,
                            redist_error *error) {
  RD_TRY(redist_layout_validate(from, error));
  RD_TRY(redist_layout_validate(to, error));
  if (from->dim_count != to->dim_count)
    return rd_fail(error, REDIST_INVALID, "the source has %d dimensions but the destination has %d",
                   from->dim_count, to->dim_count);
  for (int d = 0; d < from->dim_count; d++)
    RD_TRY(check_dim(&from->dims[d], &to->dims[d], d, error));
  return REDIST_OK;
}

rd_change rd_change_of(redist_arena *arena, const redist_layout *from, const redist_layout *to) {
  const redist_layout *old = rd_layout_nominal(arena, from), *new = rd_layout_nominal(arena, to);
  return (rd_change){from, to,  old == from && new == to,
                     old,  new, rd_traffic_between(arena, old, new)};
}

bool rd_step_reduces(redist_step_kind kind) {
  return kind == REDIST_STEP_REDUCE || kind == REDIST_STEP_ALL_REDUCE ||
         kind == REDIST_STEP_REDUCE_SCATTER;
}

rd_digits rd_resolved_digits(const rd_change *change) {
  return rd_digits_of_partials(change->nominal_from, 0,
                               change->from->partial_count - change->to->partial_count);
}

int64_t rd_step_cost(redist_step_kind kind, const rd_change *change) {
  switch (kind) {
  case REDIST_STEP_SLICE:
    return 0;
  case REDIST_STEP_ALL_GATHER:
  case REDIST_STEP_ALL_TO_ALL:
  case REDIST_STEP_PERMUTE:
    return change->traffic.to_tile;
  case REDIST_STEP_REDUCE:
  case REDIST_STEP_REDUCE_SCATTER:
    return change->traffic.from_tile;
  case REDIST_STEP_ALL_REDUCE:
    return 2 * change->traffic.from_tile;
  default:
    return change->traffic.received;
  }
}

int64_t rd_step_messages(redist_step_kind kind, const rd_change *change) {
  if (!rd_step_reduces(kind))
    return change->traffic.messages;
  rd_digits group = rd_resolved_digits(change);
  return (rd_digits_product(&group) - 1) * (kind == REDIST_STEP_ALL_REDUCE ? 2 : 1);
}

redist_status rd_step_check(redist_arena *arena, redist_step_kind kind, const rd_change *change,
                            redist_error *error) {
  const char *objection = rd_step_objection(arena, kind, change);
  if (objection)
    return rd_fail(error, REDIST_INVALID, "%s cannot give this layout: %s", redist_step_name(kind),
                   objection);
  return REDIST_OK;
}

static redist_status check_and_price(redist_arena *arena, redist_step_kind kind,
                                     const redist_layout *from, const redist_layout *to,
                                     int64_t *cost, redist_error *error) {
  RD_TRY(rd_check_ends(from, to, error));
  rd_mark mark = rd_arena_mark(arena);
  rd_change change = rd_change_of(arena, from, to);
  redist_status status = rd_step_check(arena, kind, &change, error);
  if (cost && status == REDIST_OK)
    *cost = change.known || kind == REDIST_STEP_SLICE ? rd_step_cost(kind, &change) : -1;
  rd_arena_release(arena, mark);
  return status;
}

redist_status redist_step_check(redist_arena *arena, redist_step_kind kind,
                                const redist_layout *from, const redist_layout *to, int64_t *cost,
                                redist_error *error) {
  RD_RETURN_GUARDED(arena, error, check_and_price(arena, kind, from, to, cost, error));
}
