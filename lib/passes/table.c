/* What each pass does. A module in the per-rank form has nothing left to import or partition. */
#include "passes/table.h"

#include "dialect/dialect.h"
#include "dialect/verify.h"
#include "import/import.h"
#include "passes/limit.h"
#include "passes/normalize.h"
#include "schedule/schedule.h"
#include "transforms/partition/partition.h"
#include "transforms/propagate/long_fft.h"
#include "transforms/propagate/place_shifts.h"
#include "transforms/propagate/propagate.h"
#include "transforms/propagate/unflatten.h"
#include "transforms/rewrite/annotations.h"
#include "transforms/rewrite/broadcasts.h"
#include "transforms/rewrite/cells.h"
#include "transforms/rewrite/interiors.h"
#include "transforms/rewrite/invariants.h"
#include "transforms/rewrite/reproducible.h"
#include "transforms/rewrite/reshapes.h"
#include "transforms/rewrite/rolls.h"
#include "transforms/rewrite/splats.h"
#include "transforms/rewrite/stacks.h"
#include "transforms/routing/route.h"
#include "transforms/routing/searches.h"
#include "transforms/routing/sort_keys.h"
#include "transforms/routing/sorted_lookups.h"
#include "transforms/rules/build.h"

static bool import(rd_ir *ir, MlirOperation module, const rd_pass_options *options) {
  (void)options;
  return rd_is_per_rank(module) || rd_import(ir, module);
}

/* What comes between the passes may have been edited. */
static bool is_sound_core_form(rd_ir *ir, MlirOperation module) {
  return rd_check_core_form(ir, module) && rd_verify(ir, module);
}

static bool propagate(rd_ir *ir, MlirOperation module, const rd_pass_options *options) {
  if (rd_is_per_rank(module))
    return true;
  return is_sound_core_form(ir, module) &&
         (!options->reproducible || rd_make_reproducible(ir, module)) &&
         rd_run_within_limit(ir, module, &options->transform, rd_propagate, rd_partition);
}

/* The parts of redist-propagate, each by itself. */
#define REWRITE(name)                                                                              \
  static bool name(rd_ir *ir, MlirOperation module, const rd_pass_options *options) {              \
    (void)options;                                                                                 \
    return rd_is_per_rank(module) ||                                                               \
           (is_sound_core_form(ir, module) && rd_rewrite_functions(ir, module, rd_##name));        \
  }
REWRITE(bind_annotations)
REWRITE(fill_splats)
REWRITE(merge_reshapes)
REWRITE(find_searches)
REWRITE(sort_lookups)
REWRITE(find_sort_keys)
REWRITE(fetch_cells)
REWRITE(unflatten)
REWRITE(unstack)
REWRITE(merge_rolls)
REWRITE(widen_interiors)
REWRITE(place_shifts)
REWRITE(factor_long_ffts)
REWRITE(hoist_invariants)
REWRITE(unshare_broadcasts)

static bool make_reproducible(rd_ir *ir, MlirOperation module, const rd_pass_options *options) {
  (void)options;
  return rd_is_per_rank(module) ||
         (is_sound_core_form(ir, module) && rd_make_reproducible(ir, module));
}

static bool route(rd_ir *ir, MlirOperation module, const rd_pass_options *options) {
  if (rd_is_per_rank(module))
    return true;
  rd_ops functions = is_sound_core_form(ir, module) ? rd_global_functions(ir, module) : (rd_ops){0};
  for (int f = 0; f < functions.count; f++)
    rd_route_ops(ir, functions.items[f], &options->transform);
  return ir->error_count == 0;
}

static bool spread_splits(rd_ir *ir, MlirOperation module, const rd_pass_options *options) {
  return rd_is_per_rank(module) || (is_sound_core_form(ir, module) &&
                                    rd_choose_layouts(ir, module, &options->transform, false));
}

static bool choose_layouts(rd_ir *ir, MlirOperation module, const rd_pass_options *options) {
  return rd_is_per_rank(module) || (is_sound_core_form(ir, module) &&
                                    rd_choose_layouts(ir, module, &options->transform, true));
}

static bool partition_if_needed(rd_ir *ir, MlirOperation module,
                                const rd_transform_options *options) {
  return rd_is_per_rank(module) || rd_partition(ir, module, options);
}

static bool partition(rd_ir *ir, MlirOperation module, const rd_pass_options *options) {
  return (rd_is_per_rank(module) || is_sound_core_form(ir, module)) &&
         rd_run_within_limit(ir, module, &options->transform, partition_if_needed, NULL);
}

static bool normalize(rd_ir *ir, MlirOperation module, const rd_pass_options *options) {
  return rd_verify(ir, module) && rd_check_unscheduled(ir, module, options->pass) &&
         (!rd_is_per_rank(module) ||
          rd_run_within_limit(ir, module, &options->transform, rd_normalize, NULL));
}

static bool verify(rd_ir *ir, MlirOperation module, const rd_pass_options *options) {
  (void)options;
  return rd_verify(ir, module) && rd_verify_schedules(ir, module);
}

static bool is_sound_per_rank_form(rd_ir *ir, MlirOperation module, const char *pass) {
  if (rd_is_per_rank(module))
    return rd_verify(ir, module);
  return rd_op_error(ir, module, "%s needs the per-rank form: run --redist-pipeline first", pass);
}

static bool schedule(rd_ir *ir, MlirOperation module, const rd_pass_options *options) {
  return is_sound_per_rank_form(ir, module, options->pass) && rd_schedule_module(ir, module);
}

static bool schedule_in_part(rd_ir *ir, MlirOperation module, const rd_pass_options *options) {
  return is_sound_per_rank_form(ir, module, options->pass) &&
         rd_schedule_by_pass(ir, module, options->pass);
}

const rd_pass rd_passes[] = {
    {"redist-pipeline", "Import, propagate, partition and verify", NULL, true, false},
    {"redist-import", "Turn shard, Shardy and StableHLO into the core form", import, false, true},
    {"redist-propagate", "Choose a layout for every tensor", propagate, true, true},
    {"redist-make-reproducible", "Turn floating-point sums and products into fixed trees",
     make_reproducible, false, false},
    {"redist-bind-annotations",
     "Give arguments, results and producers the layouts of their annotations", bind_annotations,
     false, false},
    {"redist-fill-splats", "Turn constants of one value into fills", fill_splats, false, false},
    {"redist-find-searches", "Make one op of a loop that halves intervals", find_searches, false,
     false},
    {"redist-sort-lookups", "Sort a line along with the places that it is looked up by",
     sort_lookups, false, false},
    {"redist-find-sort-keys", "Give sorts the keys that their comparators order by", find_sort_keys,
     false, false},
    {"redist-merge-reshapes", "Merge the dimensions that the two sides of a reshape do not share",
     merge_reshapes, false, false},
    {"redist-fetch-cells", "Read single cells by lookups", fetch_cells, false, false},
    {"redist-unflatten", "Let the readers of a flattened tensor work on its split dimensions",
     unflatten, false, false},
    {"redist-unstack", "Read the layers of a stack that nothing needs whole", unstack, false,
     false},
    {"redist-merge-rolls", "Read a roll along several dimensions from one extended tensor",
     merge_rolls, false, false},
    {"redist-widen-interiors", "Compute stencils on whole arrays, not on their interiors",
     widen_interiors, false, false},
    {"redist-place-shifts", "Turn slices, inserts and reshapes that would gather into shifts",
     place_shifts, false, false},
    {"redist-factor-ffts", "Rewrite FFTs that would gather as shorter ones", factor_long_ffts,
     false, false},
    {"redist-route", "Send the cells of sorts, lookups and scatters where the data says", route,
     true, false},
    {"redist-hoist-invariants", "Lift out of loops what they do not change", hoist_invariants,
     false, false},
    {"redist-unshare-broadcasts", "Give each reader of a broadcast its own copy",
     unshare_broadcasts, false, false},
    {"redist-spread-splits", "Let the splits of annotations flow, with no regard to prices",
     spread_splits, true, false},
    {"redist-choose-layouts", "Let splits flow, and then search for cheaper ones", choose_layouts,
     true, false},
    {"redist-partition", "Write one rank's program, with its steps", partition, true, true},
    {"redist-normalize", "Merge runs of steps and put them in normal form", normalize, true, false},
    {"redist-verify", "Check layouts against types and ops", verify, false, true},
    {"redist-schedule", "Decide kernels, their order and their memory, for C", schedule, false,
     false},
    {"redist-simplify-tiles", "Turn splats into fills, and drop unread tiles", schedule_in_part,
     false, false},
    {"redist-match-products", "Make contractions calls of BLAS", schedule_in_part, false, false},
    {"redist-fold-transposes", "Have steps store their tiles transposed", schedule_in_part, false,
     false},
    {"redist-embed-halos", "Make tiles inside their halos", schedule_in_part, false, false},
    {"redist-turn-tiles", "Have loops keep many short rows as a few long ones", schedule_in_part,
     false, false},
    {"redist-fuse", "Mark the tiles that their readers compute", schedule_in_part, false, false},
    {"redist-recompute", "Make again the tiles that would wait across the peak", schedule_in_part,
     false, false},
    {"redist-make-strips", "Run chains of ops a strip at a time", schedule_in_part, false, false},
    {"redist-order-ops", "Order ops for a low peak of memory", schedule_in_part, false, false},
    {"redist-order-loops", "Order each kernel's loops", schedule_in_part, false, false},
    {"redist-prefetch", "Fetch a loop's first tile a trip ahead", schedule_in_part, false, false},
    {"redist-overlap", "Start steps early, and wait for them late", schedule_in_part, false, false},
    {"redist-assign-buffers", "Give tiles buffers, in place where that is safe", schedule_in_part,
     false, false},
    {"redist-assign-slots", "Place buffers in the workspace and in results", schedule_in_part,
     false, false},
    {0}};
