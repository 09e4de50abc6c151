/* These are upper bounds: at run time, the staging buffers get what the tables leave. */
#include "plan/workspace.h"

#include <inttypes.h>

#include "support/checked.h"
#include "support/error.h"
#include "support/tables.h"

rd_workspace rd_workspace_start(void) {
  return (rd_workspace){.tables = RD_PLAN_BYTES};
}

void rd_workspace_add_arrays(rd_workspace *workspace, int count) {
  workspace->tables = rd_capped_sum(workspace->tables, (int64_t)count * RD_ARRAY_BYTES);
}

void rd_workspace_add_step(rd_workspace *workspace, redist_step_kind kind, const rd_change *change,
                           int64_t element_bytes, bool transposes) {
  int64_t links = 2 * (rd_step_messages(kind, change) + 1) * (transposes ? RD_TRANSPOSE_PARTS : 1);
  int64_t loops = change->from->dim_count + (transposes ? 2 : 0);
  int64_t link_bytes = rd_capped_sum(
      RD_LINK_BYTES + RD_CARRIED_LINK_BYTES + RD_COPY_PART_BYTES + loops * RD_LOOP_BYTES,
      rd_capped_product(change->traffic.stretches, RD_STRETCH_BYTES));
  workspace->tables = rd_capped_sum(workspace->tables, rd_capped_product(links, link_bytes));
  /* Each staged message holds a whole element. */
  if (kind != REDIST_STEP_SLICE)
    workspace->staging =
        rd_max(rd_max(workspace->staging, REDIST_MIN_STAGING_BYTES),
               (element_bytes + RD_CACHE_LINE) * 2 * RD_LEAST_LANES * RD_LANE_DEPTH);
}

int64_t rd_workspace_least(rd_workspace workspace) {
  return rd_capped_sum(rd_capped_sum(workspace.tiles, workspace.tables), workspace.staging);
}

redist_status rd_workspace_refuse(rd_workspace workspace, int64_t limit, redist_error *error) {
  return rd_fail(error, REDIST_LIMIT,
                 "the memory limit of %" PRId64 " bytes is too low: the least limit that works is "
                 "%" PRId64 " (%" PRId64 " for tiles and scratch, %" PRId64
                 " for tables and %" PRId64 " for staging)",
                 limit, rd_workspace_least(workspace), workspace.tiles, workspace.tables,
                 workspace.staging);
}
