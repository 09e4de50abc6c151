/* The stages of rd_import that belong to no one front end. Each gives false after errors. */
#ifndef RD_IMPORT_STAGES_H
#define RD_IMPORT_STAGES_H

#include "ir/ir.h"

enum { RD_MAX_CALL_DEPTH = 256, RD_MAX_INLINED_OPS = 1000000 };

/* Refuses tensors that are too large to count, before any stage computes with their sizes. */
bool rd_check_tensor_sizes(rd_ir *ir, MlirOperation module);
/* Refuses every op and type that no stage has brought into the core form. */
bool rd_list_unsupported(rd_ir *ir, MlirOperation module);
/* Inlines every call, and drops the private functions that no op names. */
bool rd_inline_calls(rd_ir *ir, MlirOperation module);
/* cf.assert becomes a branch to a redist.call. */
bool rd_lower_assertions(rd_ir *ir, MlirOperation module);
/* scf.index_switch becomes scf.if. */
bool rd_lower_switches(rd_ir *ir, MlirOperation module);
/* `index` ops and affine.apply, min and max become `arith` ops. */
bool rd_lower_index_ops(rd_ir *ir, MlirOperation module);
/* `arith` and `math` ops on tensors become linalg.generic. */
bool rd_lower_elementwise_ops(rd_ir *ir, MlirOperation module);
/* Only those with a `?` extent, before upstream can fold x - x to a constant of no known size. */
bool rd_lower_dynamic_elementwise_ops(rd_ir *ir, MlirOperation module);
bool rd_lower_softmax(rd_ir *ir, MlirOperation module);

/* By upstream's passes. */
bool rd_lower_tosa(rd_ir *ir, MlirOperation module);
/* Upstream's passes: folding, then `affine` to `arith` and named `linalg` ops to generics. */
bool rd_fold_upstream_ops(rd_ir *ir, MlirOperation module);
bool rd_lower_upstream_ops(rd_ir *ir, MlirOperation module);
bool rd_share_subexpressions(rd_ir *ir, MlirOperation module);

/* Gives each function's results the layouts of the annotations that it returns. */
bool rd_annotate_results(rd_ir *ir, MlirOperation module);
/* JAX's names of arguments and results, and its donations. */
bool rd_import_ports(rd_ir *ir, MlirOperation module);
/* Fills the spare bits of results that the header declares as unsigned with zeros. */
bool rd_extend_unsigned_results(rd_ir *ir, MlirOperation module);
/* Keeps ops that are annotated to make different layouts from being merged as equal. */
bool rd_pin_producers(rd_ir *ir, MlirOperation module);
/* Undoes that, and drops `producer` where inlining, folding or merging has left it no op of its
 * own. The annotation then only says in which layout its users get the value. */
bool rd_settle_producers(rd_ir *ir, MlirOperation module);

#endif
