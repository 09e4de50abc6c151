/* Rewrites leave the search better choices; then every tensor gets its layout.
 *
 *   x: [64, 32{m}];  y = matmul(x, w);  return y: [64{m}, 8]
 *     ->  w: [32{m}, 8];  y = matmul(x, w) {redist.work = [64, 8, 32{m}]}
 */
#include "transforms/propagate/propagate.h"

#include "transforms/graph/record.h"
#include "transforms/propagate/improve.h"
#include "transforms/propagate/long_fft.h"
#include "transforms/propagate/place_shifts.h"
#include "transforms/propagate/spread.h"
#include "transforms/propagate/unflatten.h"
#include "transforms/propagate/warn.h"
#include "transforms/rewrite/annotations.h"
#include "transforms/rewrite/broadcasts.h"
#include "transforms/rewrite/cells.h"
#include "transforms/rewrite/donations.h"
#include "transforms/rewrite/interiors.h"
#include "transforms/rewrite/invariants.h"
#include "transforms/rewrite/reshapes.h"
#include "transforms/rewrite/rolls.h"
#include "transforms/rewrite/splats.h"
#include "transforms/rewrite/stacks.h"
#include "transforms/routing/route.h"
#include "transforms/routing/searches.h"
#include "transforms/routing/sort_keys.h"
#include "transforms/routing/sorted_lookups.h"
#include "transforms/rules/build.h"

/* Routing comes between the two lists. */
static rd_rewrite *const early_rewrites[] = {
    rd_bind_annotations, rd_fill_splats,  rd_find_searches,   rd_sort_lookups, rd_find_sort_keys,
    rd_fetch_cells,      rd_unflatten,    rd_merge_reshapes,  rd_unstack,      rd_merge_rolls,
    rd_widen_interiors,  rd_place_shifts, rd_factor_long_ffts};
static rd_rewrite *const late_rewrites[] = {rd_hoist_invariants, rd_unshare_broadcasts};

bool rd_rewrite_functions(rd_ir *ir, MlirOperation module, rd_rewrite *rewrite) {
  int errors = ir->error_count;
  rd_ops functions = rd_global_functions(ir, module);
  for (int f = 0; f < functions.count; f++)
    rewrite(ir, functions.items[f]);
  return ir->error_count == errors;
}

static void choose(rd_ir *ir, MlirOperation function, const rd_transform_options *options,
                   bool improves) {
  rd_graph *graph = rd_graph_build(ir, function, options);
  if (!graph)
    return;
  rd_spread(graph);
  if (improves) {
    rd_improve(graph);
    rd_warn_of_whole_tensors(graph);
  }
  rd_write_choices(graph);
}

bool rd_choose_layouts(rd_ir *ir, MlirOperation module, const rd_transform_options *options,
                       bool improves) {
  int errors = ir->error_count;
  rd_ops functions = rd_global_functions(ir, module);
  for (int f = 0; f < functions.count; f++)
    choose(ir, functions.items[f], options, improves);
  return ir->error_count == errors;
}

static void propagate_in(rd_ir *ir, MlirOperation function, const rd_transform_options *options) {
  int errors = ir->error_count;
  rd_integers donated = rd_tie_donations(ir, function);
  for (size_t r = 0; r < RD_COUNT(early_rewrites) && ir->error_count == errors; r++)
    early_rewrites[r](ir, function);
  if (ir->error_count == errors)
    rd_route_ops(ir, function, options);
  for (size_t r = 0; r < RD_COUNT(late_rewrites) && ir->error_count == errors; r++)
    late_rewrites[r](ir, function);
  if (ir->error_count == errors)
    choose(ir, function, options, true);
  if (ir->error_count == errors)
    rd_settle_donations(ir, function, donated);
}

bool rd_propagate(rd_ir *ir, MlirOperation module, const rd_transform_options *options) {
  int errors = ir->error_count;
  rd_ops functions = rd_global_functions(ir, module);
  for (int f = 0; f < functions.count; f++)
    propagate_in(ir, functions.items[f], options);
  return ir->error_count == errors;
}
