/* The order of the passes, and the search for a schedule that fits a memory limit. */
#include "schedule/schedule.h"

#include <mlir-c/Diagnostics.h>
#include <string.h>

#include "schedule/form/attributes.h"
#include "schedule/form/ops.h"
#include "schedule/memory/workspace.h"
#include "schedule/passes/passes.h"
#include "schedule/verify.h"

static const struct {
  const char *name;
  rd_schedule_pass *run;
  rd_progress progress; /* After it. */
} passes[] = {{"redist-simplify-tiles", rd_simplify_tiles, RD_WITH_KERNELS},
              {"redist-match-products", rd_match_products, RD_WITH_KERNELS},
              {"redist-fold-transposes", rd_fold_transposes, RD_WITH_KERNELS},
              {"redist-embed-halos", rd_embed_halos, RD_WITH_KERNELS},
              {"redist-turn-tiles", rd_turn_tiles, RD_WITH_KERNELS},
              {"redist-fuse", rd_fuse, RD_WITH_KERNELS},
              {"redist-recompute", rd_recompute, RD_WITH_KERNELS},
              {"redist-make-strips", rd_make_strips, RD_WITH_KERNELS},
              {"redist-order-ops", rd_order_ops, RD_WITH_KERNELS},
              {"redist-order-loops", rd_order_loops, RD_WITH_KERNELS},
              {"redist-prefetch", rd_prefetch, RD_WITH_KERNELS},
              {"redist-overlap", rd_overlap, RD_WITH_KERNELS},
              {"redist-assign-buffers", rd_assign_buffers, RD_WITH_BUFFERS},
              {"redist-assign-slots", rd_assign_slots, RD_WITH_HOMES}};
enum { PASS_COUNT = RD_COUNT(passes) };

/* Fastest first. They do not depend on the limit, so the least that any needs is a limit that
 * works. */
static const rd_effort efforts[] = {
    {.strip_bytes = 160 << 10,
     .strip_gain = 4,
     .favours_speed = true,
     .reorders = true,
     .overlaps = true},
    {.strip_bytes = 160 << 10, .strip_gain = 4, .favours_speed = true, .reorders = true},
    {.favours_speed = true},
    {.strip_bytes = 512 << 10, .strip_gain = 1.5, .reorders = true},
    {.strip_bytes = 512 << 10, .strip_gain = 1.5, .reorders = true, .part_to_remake = 0.25},
    {.strip_bytes = 128 << 10, .strip_gain = 1.5, .reorders = true, .part_to_remake = 0.5},
    {.strip_bytes = 32 << 10, .strip_gain = 1.5, .reorders = true, .part_to_remake = 0.75},
    {.strip_bytes = 8 << 10, .strip_gain = 1.5, .reorders = true, .part_to_remake = 1}};

static int pass_named(const char *name) {
  int pass = PASS_COUNT - 1;
  while (pass >= 0 && (!name || strcmp(passes[pass].name, name) != 0))
    pass--;
  return pass;
}

static int next_pass(rd_ir *ir, MlirOperation function) {
  return pass_named(rd_string_of(ir, rd_attribute(function, RD_SCHEDULED))) + 1;
}

static rd_schedule *read_so_far(rd_ir *ir, MlirOperation function) {
  int next = next_pass(ir, function);
  if (next > 0 || !rd_has_attribute(function, RD_SCHEDULED))
    return rd_read_schedule(ir, function, next ? passes[next - 1].progress : RD_WITH_KERNELS);
  rd_op_error(ir, function, RD_SCHEDULED " must name the last pass that has run, such as \"%s\"",
              passes[PASS_COUNT - 1].name);
  return NULL;
}

/* Printed IR has no locations, and the comments of the C must not depend on its having been. */
static void keep_origins(rd_ir *ir, MlirOperation module) {
  rd_ops ops = rd_nested_ops(ir, module);
  for (const MlirOperation *op = ops.items; op < ops.items + ops.count; op++) {
    bool makes_tile = false;
    for (int k = 0; k < mlirOperationGetNumResults(*op); k++)
      makes_tile = makes_tile || rd_is_tensor(rd_result(*op, k));
    bool is_callee = rd_op_is(*op, "func.func") && !rd_function_is_public(*op);
    if (is_callee || rd_op_in_dialect(*op, "cf") || (makes_tile && !rd_op_is(*op, "redist.empty")))
      rd_set_attribute(*op, RD_SOURCE, rd_string_attribute(ir, rd_origin_of(ir, *op)));
  }
}

static const rd_schedule *run_passes(rd_ir *ir, MlirOperation function, int first, int end,
                                     const rd_effort *effort) {
  int errors = ir->error_count;
  rd_effort asked = *effort;
  if (rd_has_attribute(function, RD_STRIP_BYTES)) {
    asked.strip_bytes = (double)rd_integer_of(rd_attribute(function, RD_STRIP_BYTES), 0);
    asked.strip_gain = 0;
    asked.favours_speed = false;
  }
  for (int pass = first; pass < end && ir->error_count == errors; pass++) {
    passes[pass].run(ir, function, &asked);
    rd_set_attribute(function, RD_SCHEDULED, rd_string_attribute(ir, passes[pass].name));
  }
  return ir->error_count == errors ? read_so_far(ir, function) : NULL;
}

/* Each channel has its own rings and staging. */
static int64_t least_limit(const rd_schedule *schedule, const rd_effort *effort) {
  enum { CHANNELS_BYTES = 2 << 20 };
  return rd_capped_sum(rd_workspace_least(schedule->workspace),
                       effort->overlaps ? CHANNELS_BYTES : 0);
}

static void take_schedule(MlirOperation function, MlirOperation copy) {
  mlirRegionTakeBody(mlirOperationGetRegion(function, 0), mlirOperationGetRegion(copy, 0));
  rd_set_attribute(function, RD_SCHEDULED, rd_attribute(copy, RD_SCHEDULED));
  rd_set_attribute(function, RD_HOMES, rd_attribute(copy, RD_HOMES));
  mlirOperationDestroy(copy);
}

/* Tries each effort on a copy of the function, and keeps the first that fits. */
static void fit_function(rd_ir *ir, MlirOperation function, rd_excess *excess) {
  rd_builder builder = rd_before(ir, function);
  rd_excess least = {.least_limit = INT64_MAX};
  for (size_t i = 0; i < RD_COUNT(efforts); i++) {
    MlirOperation copy = mlirOperationClone(function);
    rd_insert(&builder, copy);
    const rd_schedule *schedule =
        run_passes(ir, copy, next_pass(ir, copy), PASS_COUNT, &efforts[i]);
    if (!schedule || least_limit(schedule, &efforts[i]) <= schedule->memory_limit) {
      excess->costs_time = excess->costs_time || !efforts[i].favours_speed;
      take_schedule(function, copy);
      return;
    }
    if (!efforts[i].overlaps &&
        (!least.message || rd_workspace_least(schedule->workspace) < least.least_limit))
      least = (rd_excess){rd_workspace_least(schedule->workspace), builder.location,
                          rd_describe_excess(schedule), true};
    mlirOperationDestroy(copy);
    if (!efforts[i].overlaps &&
        (schedule->slot_bytes == 0 || next_pass(ir, function) == PASS_COUNT))
      break;
  }
  if (least.least_limit > excess->least_limit)
    *excess = least;
}

static rd_ops public_functions(rd_ir *ir, MlirOperation module) {
  rd_ops all = rd_functions(ir, module), functions = {0};
  for (int i = 0; i < all.count; i++)
    if (rd_function_is_public(all.items[i]))
      RD_PUSH(ir->arena, &functions, all.items[i]);
  return functions;
}

bool rd_try_schedules(rd_ir *ir, MlirOperation module, rd_excess *excess) {
  *excess = (rd_excess){0};
  rd_ops functions = public_functions(ir, module);
  for (const MlirOperation *op = functions.items; op < functions.items + functions.count; op++) {
    const rd_schedule *given = read_so_far(ir, *op);
    if (given && given->memory_limit >= 0)
      fit_function(ir, *op, excess);
    else if (given && next_pass(ir, *op) < PASS_COUNT)
      run_passes(ir, *op, next_pass(ir, *op), PASS_COUNT, efforts);
  }
  keep_origins(ir, module);
  return ir->error_count == 0;
}

bool rd_schedule_module(rd_ir *ir, MlirOperation module) {
  rd_excess excess;
  if (!rd_try_schedules(ir, module, &excess))
    return false;
  if (excess.message)
    mlirEmitError(excess.location, excess.message);
  return !excess.message;
}

bool rd_schedule_by_pass(rd_ir *ir, MlirOperation module, const char *name) {
  int pass = pass_named(name);
  rd_ops functions = public_functions(ir, module);
  for (const MlirOperation *op = functions.items; op < functions.items + functions.count; op++)
    if (read_so_far(ir, *op) && next_pass(ir, *op) <= pass)
      run_passes(ir, *op, pass, pass + 1,
                 passes[pass].run == rd_recompute ? &efforts[RD_COUNT(efforts) - 1] : efforts);
  keep_origins(ir, module);
  return ir->error_count == 0;
}

bool rd_verify_schedules(rd_ir *ir, MlirOperation module) {
  rd_ops functions = public_functions(ir, module);
  for (int i = 0; i < functions.count; i++)
    if (rd_has_attribute(functions.items[i], RD_SCHEDULED))
      read_so_far(ir, functions.items[i]);
  return ir->error_count == 0;
}

bool rd_check_unscheduled(rd_ir *ir, MlirOperation module, const char *pass) {
  rd_ops functions = public_functions(ir, module);
  for (int i = 0; i < functions.count; i++)
    if (rd_has_attribute(functions.items[i], RD_SCHEDULED))
      rd_op_error(ir, functions.items[i], "%s must run before redist-schedule", pass);
  return ir->error_count == 0;
}
