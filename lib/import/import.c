/* The order of the import's stages. */
#include "import/import.h"

#include "dialect/verify.h"
#include "import/arrays/arrays.h"
#include "import/calls/calls.h"
#include "import/loops/loops.h"
#include "import/per_rank/guards.h"
#include "import/shard/per_rank.h"
#include "import/shard/shard.h"
#include "import/shardy/shardy.h"
#include "import/stablehlo/stablehlo.h"
#include "import/stablehlo/walk/ports.h"
#include "import/stages.h"
#include "import/tensor/tensor.h"

static bool verify_upstream(rd_ir *ir, MlirOperation module) {
  (void)ir;
  return mlirOperationVerify(module);
}

/* Each runs even if another fails, so that one run lists every unsupported op. */
static bool import_jax(rd_ir *ir, MlirOperation module) {
  bool annotated = rd_import_shardy(ir, module);
  rd_hlo_remove_tokens_and_tuple_ports(ir, module);
  bool wrapped = rd_import_calls(ir, module);
  return rd_import_stablehlo(ir, module) && annotated && wrapped;
}

static bool (*const stages[])(rd_ir *, MlirOperation) = {
    rd_check_tensor_sizes,
    import_jax,
    /* Annotations mean what they say in their own function, so these precede inlining. */
    rd_import_shard,
    rd_settle_producers,
    rd_verify,
    rd_inline_calls,
    rd_import_shard_per_rank,
    rd_import_arrays,
    rd_annotate_results,
    rd_import_ports,
    rd_extend_unsigned_results,
    rd_lower_tosa,
    rd_lower_foralls,
    rd_lower_softmax,
    rd_lower_dynamic_elementwise_ops,
    /* Upstream's passes assume valid IR. */
    verify_upstream,
    /* Folding comes first, since it may make `affine` ops and named `linalg` ops of its own. */
    rd_fold_upstream_ops,
    rd_join_rounds,
    rd_lower_switches,
    rd_lower_index_ops,
    rd_lower_upstream_ops,
    rd_lower_elementwise_ops,
    rd_lower_tensor_makers,
    rd_untile_loops,
    rd_lower_tensor_ops,
    rd_pin_producers,
    rd_share_subexpressions,
    rd_settle_producers,
    rd_guard_collectives,
    rd_lower_assertions,
    rd_list_unsupported,
};

bool rd_import(rd_ir *ir, MlirOperation module) {
  for (size_t i = 0; i < RD_COUNT(stages); i++)
    if (!stages[i](ir, module) || ir->error_count > 0)
      return false;
  return true;
}
