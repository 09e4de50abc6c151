/* The passes of the LLVM back end. What they leave is host code, so they see the whole module. */
#include "dialect/dialect.h"
#include "dialect/host_code.h"
#include "dialect/verify.h"
#include "lower/reuse.h"
#include "passes/table.h"
#include "schedule/schedule.h"

static bool lower(rd_ir *ir, MlirOperation module, const rd_pass_options *options) {
  if (!rd_is_per_rank(module))
    return rd_op_error(ir, module, "%s needs the per-rank form: run --redist-pipeline first",
                       options->pass);
  rd_host_code host = rd_set_host_code_aside(ir, module);
  bool done = rd_verify(ir, module) && rd_check_unscheduled(ir, module, options->pass) &&
              rd_lower(ir, module, &options->lower);
  return rd_put_host_code_back(ir, module, &host) && done;
}

static bool reuse_memory(rd_ir *ir, MlirOperation module, const rd_pass_options *options) {
  (void)options;
  return rd_reuse_memory(ir, module);
}

const rd_pass rd_lowering_passes[] = {
    {"redist-lower", "Turn the per-rank form into upstream dialects and calls of the run time",
     lower, RD_LOWERING_OPTIONS, false},
    {"redist-reuse-memory", "After convert-to-llvm: keep temporaries in the plan between runs",
     reuse_memory, RD_NO_OPTIONS, false},
    {0}};
