/* The ops that can be lowered, and the function that lowers each. */
#ifndef RD_IMPORT_STABLEHLO_OPS_H
#define RD_IMPORT_STABLEHLO_OPS_H

#include "import/stablehlo/scalars/scalar.h"

/* Lowers hlo->op. Each result comes with its declared shape and element type, and is replaced by
 * the lowered value, which the caller compares with the declaration. */
typedef void rd_hlo_lowering(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results);

/* Whether the op is one of StableHLO's, CHLO's or MHLO's, or Shardy's constant or region. */
bool rd_hlo_is_source_op(MlirOperation op);
/* For such an op, these two report an error unless it has the right number of operands, results and
 * regions, and unless it is supported on its types. The second relies on the first. */
bool rd_hlo_check_counts(rd_ir *ir, MlirOperation op);
bool rd_hlo_check_support(rd_ir *ir, MlirOperation op);
/* NULL for an op that is to be copied. */
rd_hlo_lowering *rd_hlo_lowering_of(rd_ir *ir, MlirOperation op);
/* The op's name; for a custom call, `@` and its target follow. */
const char *rd_hlo_op_name(rd_ir *ir, MlirOperation op);
/* Of an elementwise op with this name, or of its chlo.broadcast_ form; otherwise NULL. */
const rd_hlo_rule *rd_hlo_rule_of(const char *name);

/* elementwise.c and bitcast.c */
rd_hlo_lowering rd_hlo_lower_elementwise, rd_hlo_lower_compare, rd_hlo_lower_convert,
    rd_hlo_lower_bitcast, rd_hlo_lower_reduce_precision, rd_hlo_lower_map, rd_hlo_lower_mulhi;
/* shapes.c */
rd_hlo_lowering rd_hlo_lower_constant, rd_hlo_lower_iota, rd_hlo_lower_broadcast_in_dim,
    rd_hlo_lower_transpose, rd_hlo_lower_reshape, rd_hlo_lower_reverse,
    rd_hlo_lower_get_dimension_size;
/* broadcasts.c */
rd_hlo_lowering rd_hlo_lower_broadcast, rd_hlo_lower_constant_like, rd_hlo_lower_broadcasting_op;
/* slices.c */
rd_hlo_lowering rd_hlo_lower_slice, rd_hlo_lower_dynamic_slice, rd_hlo_lower_dynamic_update_slice,
    rd_hlo_lower_pad, rd_hlo_lower_concatenate;
/* dot.c, ragged_dot.c and convolution.c */
rd_hlo_lowering rd_hlo_lower_dot_general, rd_hlo_lower_dot, rd_hlo_lower_einsum,
    rd_hlo_lower_ragged_dot, rd_hlo_lower_convolution;
/* reduce.c and pooling.c */
rd_hlo_lowering rd_hlo_lower_reduce, rd_hlo_lower_reduce_window, rd_hlo_lower_select_and_scatter;
/* scan.c and batch_norm.c */
rd_hlo_lowering rd_hlo_lower_scan, rd_hlo_lower_batch_norm_inference,
    rd_hlo_lower_batch_norm_training, rd_hlo_lower_batch_norm_grad;
/* placed.c */
rd_hlo_lowering rd_hlo_lower_dynamic_pad, rd_hlo_lower_real_dynamic_slice,
    rd_hlo_lower_torch_index_select;
/* random.c, sparse.c and callback.c */
rd_hlo_lowering rd_hlo_lower_rng_bit_generator, rd_hlo_lower_csr_product, rd_hlo_lower_callback;
/* linear_algebra.c */
rd_hlo_lowering rd_hlo_lower_lapack, rd_hlo_lower_cholesky, rd_hlo_lower_triangular_solve;
/* indexing.c */
rd_hlo_lowering rd_hlo_lower_gather, rd_hlo_lower_scatter;
/* sort.c and fft.c */
rd_hlo_lowering rd_hlo_lower_sort, rd_hlo_lower_top_k, rd_hlo_lower_approx_top_k, rd_hlo_lower_fft;
/* control.c */
rd_hlo_lowering rd_hlo_lower_while, rd_hlo_lower_case, rd_hlo_lower_if;
/* collectives/ */
rd_hlo_lowering rd_hlo_lower_manual_computation, rd_hlo_lower_process_id, rd_hlo_lower_all_gather,
    rd_hlo_lower_all_to_all, rd_hlo_lower_all_reduce, rd_hlo_lower_reduce_scatter,
    rd_hlo_lower_collective_permute, rd_hlo_lower_collective_broadcast,
    rd_hlo_lower_ragged_all_to_all;
/* forwarding.c */
rd_hlo_lowering rd_hlo_lower_call, rd_hlo_lower_identity, rd_hlo_lower_annotate, rd_hlo_lower_tuple,
    rd_hlo_lower_get_tuple_element, rd_hlo_lower_token, rd_hlo_lower_sink;
/* barrier.c */
rd_hlo_lowering rd_hlo_lower_barrier;

#endif
