/* The table of ops that are more than a formula, and the checks that all ops share. */
#include "import/stablehlo/walk/ops.h"

#include <string.h>

#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/scalars/scalar.h"

/* A count of operands, results or regions is exact or, in this form, a lower bound. */
#define AT_LEAST(count) (-1 - (count))

typedef struct {
  const char *name;
  rd_hlo_lowering *lower;
  int operands, results, regions;
  bool takes_tuples;
} op_entry;

static const op_entry entries[] = {
    {"stablehlo.compare", rd_hlo_lower_compare, 2, .results = 1},
    {"stablehlo.convert", rd_hlo_lower_convert, 1, .results = 1},
    {"stablehlo.bitcast_convert", rd_hlo_lower_bitcast, 1, .results = 1},
    {"stablehlo.reduce_precision", rd_hlo_lower_reduce_precision, 1, .results = 1},
    {"stablehlo.map", rd_hlo_lower_map, AT_LEAST(1), .results = 1, .regions = 1},
    {"chlo.mulhi", rd_hlo_lower_mulhi, 2, .results = 1},
    {"chlo.broadcast_compare", rd_hlo_lower_broadcasting_op, 2, .results = 1},

    {"stablehlo.constant", rd_hlo_lower_constant, 0, .results = 1},
    {"chlo.constant", rd_hlo_lower_constant, 0, .results = 1},
    {"sdy.constant", rd_hlo_lower_constant, 0, .results = 1},
    {"chlo.constant_like", rd_hlo_lower_constant_like, 1, .results = 1},
    {"stablehlo.iota", rd_hlo_lower_iota, 0, .results = 1},
    {"stablehlo.broadcast_in_dim", rd_hlo_lower_broadcast_in_dim, 1, .results = 1},
    {"stablehlo.transpose", rd_hlo_lower_transpose, 1, .results = 1},
    {"stablehlo.reshape", rd_hlo_lower_reshape, 1, .results = 1},
    {"stablehlo.reverse", rd_hlo_lower_reverse, 1, .results = 1},
    {"stablehlo.broadcast", rd_hlo_lower_broadcast, 1, .results = 1},
    {"stablehlo.get_dimension_size", rd_hlo_lower_get_dimension_size, 1, .results = 1},

    {"stablehlo.slice", rd_hlo_lower_slice, 1, .results = 1},
    {"stablehlo.dynamic_slice", rd_hlo_lower_dynamic_slice, AT_LEAST(1), .results = 1},
    {"stablehlo.dynamic_update_slice", rd_hlo_lower_dynamic_update_slice, AT_LEAST(2),
     .results = 1},
    {"stablehlo.pad", rd_hlo_lower_pad, 2, .results = 1},
    {"stablehlo.concatenate", rd_hlo_lower_concatenate, AT_LEAST(1), .results = 1},
    {"stablehlo.gather", rd_hlo_lower_gather, 2, .results = 1},
    {"stablehlo.scatter", rd_hlo_lower_scatter, AT_LEAST(3), .results = AT_LEAST(1), .regions = 1},
    {"stablehlo.torch_index_select", rd_hlo_lower_torch_index_select, 2, .results = 1},

    /* With a result of a fixed shape, an operand that gives that shape says nothing new. */
    {"stablehlo.dynamic_iota", rd_hlo_lower_iota, 1, .results = 1},
    {"stablehlo.dynamic_broadcast_in_dim", rd_hlo_lower_broadcast_in_dim, 2, .results = 1},
    {"stablehlo.dynamic_reshape", rd_hlo_lower_reshape, 2, .results = 1},
    {"stablehlo.dynamic_gather", rd_hlo_lower_gather, 3, .results = 1},
    {"stablehlo.dynamic_pad", rd_hlo_lower_dynamic_pad, 5, .results = 1},
    {"stablehlo.real_dynamic_slice", rd_hlo_lower_real_dynamic_slice, 4, .results = 1},
    {"stablehlo.dynamic_conv", rd_hlo_lower_convolution, 3, .results = 1},

    {"stablehlo.dot_general", rd_hlo_lower_dot_general, 2, .results = 1},
    {"stablehlo.dot", rd_hlo_lower_dot, 2, .results = 1},
    {"stablehlo.einsum", rd_hlo_lower_einsum, 2, .results = 1},
    {"stablehlo.unary_einsum", rd_hlo_lower_einsum, 1, .results = 1},
    {"chlo.ragged_dot", rd_hlo_lower_ragged_dot, 3, .results = 1},
    {"stablehlo.convolution", rd_hlo_lower_convolution, 2, .results = 1},
    {"stablehlo.reduce", rd_hlo_lower_reduce, AT_LEAST(2), .results = AT_LEAST(1), .regions = 1},
    {"stablehlo.reduce_window", rd_hlo_lower_reduce_window, AT_LEAST(2), .results = AT_LEAST(1),
     .regions = 1},
    {"stablehlo.select_and_scatter", rd_hlo_lower_select_and_scatter, 3, .results = 1,
     .regions = 2},
    {"chlo.scan", rd_hlo_lower_scan, AT_LEAST(0), .results = AT_LEAST(0), .regions = 1},
    {"stablehlo.batch_norm_inference", rd_hlo_lower_batch_norm_inference, 5, .results = 1},
    {"stablehlo.batch_norm_training", rd_hlo_lower_batch_norm_training, 3, .results = 3},
    {"stablehlo.batch_norm_grad", rd_hlo_lower_batch_norm_grad, 5, .results = 3},

    {"stablehlo.sort", rd_hlo_lower_sort, AT_LEAST(1), .results = AT_LEAST(1), .regions = 1},
    {"chlo.top_k", rd_hlo_lower_top_k, 1, .results = 2},
    {"stablehlo.custom_call @mhlo.topk", rd_hlo_lower_top_k, 1, .results = 2},
    {"stablehlo.custom_call @ApproxTopK", rd_hlo_lower_approx_top_k, 4, .results = 2},
    {"stablehlo.fft", rd_hlo_lower_fft, 1, .results = 1},
    {"stablehlo.rng_bit_generator", rd_hlo_lower_rng_bit_generator, 1, .results = 2},
    {"stablehlo.cholesky", rd_hlo_lower_cholesky, 1, .results = 1},
    {"stablehlo.triangular_solve", rd_hlo_lower_triangular_solve, 2, .results = 1},
    {"stablehlo.custom_call @lapack_*", rd_hlo_lower_lapack, AT_LEAST(1), .results = AT_LEAST(1)},
    {"stablehlo.custom_call @tridiagonal_solve_perturbed_ffi", rd_hlo_lower_lapack, 4,
     .results = 1},
    {"stablehlo.custom_call @cpu_csr_sparse_dense_ffi", rd_hlo_lower_csr_product, 4, .results = 1},
    {"stablehlo.custom_call @xla_ffi_python_cpu_callback", rd_hlo_lower_callback, AT_LEAST(0),
     .results = AT_LEAST(0)},
    {"stablehlo.custom_call @xla_ffi_partitioned_python_cpu_callback", rd_hlo_lower_callback,
     AT_LEAST(0), .results = 0},

    {"stablehlo.while", rd_hlo_lower_while, AT_LEAST(0), .results = AT_LEAST(0), .regions = 2},
    {"stablehlo.case", rd_hlo_lower_case, 1, .results = AT_LEAST(0), .regions = AT_LEAST(1)},
    {"stablehlo.if", rd_hlo_lower_if, 1, .results = AT_LEAST(0), .regions = 2},
    {"stablehlo.return", NULL, AT_LEAST(0), .results = 0},

    {"sdy.manual_computation", rd_hlo_lower_manual_computation, AT_LEAST(0), .results = AT_LEAST(0),
     .regions = 1},
    {"stablehlo.partition_id", rd_hlo_lower_process_id, 0, .results = 1},
    {"stablehlo.replica_id", rd_hlo_lower_process_id, 0, .results = 1},
    {"stablehlo.all_gather", rd_hlo_lower_all_gather, AT_LEAST(1), .results = AT_LEAST(1)},
    {"stablehlo.all_to_all", rd_hlo_lower_all_to_all, AT_LEAST(1), .results = AT_LEAST(1)},
    {"stablehlo.all_reduce", rd_hlo_lower_all_reduce, AT_LEAST(1), .results = AT_LEAST(1),
     .regions = 1},
    {"stablehlo.reduce_scatter", rd_hlo_lower_reduce_scatter, 1, .results = 1, .regions = 1},
    {"stablehlo.collective_permute", rd_hlo_lower_collective_permute, 1, .results = 1},
    {"stablehlo.collective_broadcast", rd_hlo_lower_collective_broadcast, AT_LEAST(1),
     .results = AT_LEAST(1)},
    {"stablehlo.custom_call @ragged_all_to_all", rd_hlo_lower_ragged_all_to_all, 6, .results = 1},

    {"func.call", rd_hlo_lower_call, AT_LEAST(0), .results = AT_LEAST(0)},
    {"stablehlo.composite", rd_hlo_lower_call, AT_LEAST(0), .results = AT_LEAST(0),
     .takes_tuples = true},
    {"redist.annotate", rd_hlo_lower_annotate, 1, .results = 1},
    {"stablehlo.optimization_barrier", rd_hlo_lower_barrier, AT_LEAST(0), .results = AT_LEAST(0)},
    {"stablehlo.create_token", rd_hlo_lower_token, 0, .results = 1},
    {"stablehlo.after_all", rd_hlo_lower_token, AT_LEAST(0), .results = 1},
    {"stablehlo.custom_call @LayoutConstraint", rd_hlo_lower_identity, 1, .results = 1},
    {"stablehlo.custom_call @annotate_device_placement", rd_hlo_lower_identity, 1, .results = 1},
    {"stablehlo.custom_call @dce_sink", rd_hlo_lower_sink, AT_LEAST(0), .results = 0},
    {"stablehlo.tuple", rd_hlo_lower_tuple, AT_LEAST(0), .results = 1, .takes_tuples = true},
    {"stablehlo.get_tuple_element", rd_hlo_lower_get_tuple_element, 1, .results = 1,
     .takes_tuples = true},
};

bool rd_hlo_is_source_op(MlirOperation op) {
  return rd_op_in_dialect(op, "stablehlo") || rd_op_in_dialect(op, "chlo") ||
         rd_op_in_dialect(op, "mhlo") || rd_op_is(op, "sdy.constant") ||
         rd_op_is(op, "sdy.manual_computation");
}

const char *rd_hlo_op_name(rd_ir *ir, MlirOperation op) {
  const char *target = rd_op_is(op, "stablehlo.custom_call")
                           ? rd_string_of(ir, rd_attribute(op, "call_target_name"))
                           : NULL;
  if (!target)
    return rd_op_name(ir, op);
  /* Serialized programs spell some CHLO ops as custom calls. */
  const char *as_chlo = strncmp(target, "mhlo.", 5) == 0 ? target + 5 : NULL;
  if (as_chlo && rd_hlo_find_rule(rd_format(ir->arena, "chlo.%s", as_chlo)))
    return rd_format(ir->arena, "chlo.%s", as_chlo);
  return rd_format(ir->arena, "stablehlo.custom_call @%s", target);
}

static bool broadcasts(const char *name) {
  return strncmp(name, "chlo.broadcast_", strlen("chlo.broadcast_")) == 0;
}

const rd_hlo_rule *rd_hlo_rule_of(const char *name) {
  return strchr(name, '.')
             ? rd_hlo_find_rule(name + (broadcasts(name) ? strlen("chlo.broadcast_") : 0))
             : NULL;
}

/* A `*` at the end of the pattern stands for anything. */
static bool matches(const char *name, const char *pattern) {
  size_t fixed = strcspn(pattern, "*");
  return strncmp(name, pattern, fixed) == 0 && (pattern[fixed] || !name[fixed]);
}

/* Its name is NULL if there is none. */
static op_entry find_entry(const char *name) {
  for (size_t i = 0; i < RD_COUNT(entries); i++) {
    op_entry entry = entries[i];
    if (matches(name, entry.name)) {
      entry.name = name;
      return entry;
    }
  }
  const rd_hlo_rule *rule = rd_hlo_rule_of(name);
  if (!rule)
    return (op_entry){0};
  return (op_entry){name,
                    broadcasts(name) ? rd_hlo_lower_broadcasting_op : rd_hlo_lower_elementwise,
                    rule->arity, .results = 1};
}

rd_hlo_lowering *rd_hlo_lowering_of(rd_ir *ir, MlirOperation op) {
  return find_entry(rd_hlo_op_name(ir, op)).lower;
}

static bool check_count(rd_ir *ir, MlirOperation op, const char *what, int wanted, intptr_t found) {
  int least = wanted < 0 ? AT_LEAST(wanted) : wanted;
  if (found == least || (wanted < 0 && found > least))
    return true;
  return rd_op_error(ir, op, "'%s' needs %s%d %s%s, but has %d", rd_op_name(ir, op),
                     wanted < 0 ? "at least " : "", least, what, least == 1 ? "" : "s", (int)found);
}

static bool is_supported_type(rd_ir *ir, MlirType type) {
  if (!mlirTypeIsARankedTensor(type) || mlirShapedTypeGetRank(type) > REDIST_MAX_DIMS ||
      !mlirAttributeIsNull(mlirRankedTensorTypeGetEncoding(type)))
    return false;
  MlirType element = rd_element_type(type);
  return rd_list_product(rd_shape(ir, type)) >= 0 &&
         (mlirTypeIsAFloat(element) || rd_hlo_kind_of(element) != RD_HLO_OPAQUE);
}

static bool check_types(rd_ir *ir, MlirOperation op, const op_entry *entry, rd_values values) {
  for (int i = 0; i < values.count; i++) {
    MlirType type = mlirValueGetType(values.items[i]);
    if (!is_supported_type(ir, type) && !(entry->takes_tuples && mlirTypeIsATuple(type)))
      return rd_op_error(ir, op,
                         "'%s' is not supported on %s: only on tensors of numbers with a static "
                         "shape of at most %d dimensions and 2^56 elements",
                         entry->name, rd_type_text(ir, type), REDIST_MAX_DIMS);
  }
  return true;
}

static bool check_formula(rd_ir *ir, MlirOperation op, const op_entry *entry) {
  MlirType element = rd_element_type(mlirValueGetType(rd_operand(op, entry->operands - 1)));
  return rd_hlo_formula_for(rd_hlo_find_rule(entry->name), element) ||
         rd_op_error(ir, op, "'%s' is not supported on %s", entry->name, rd_type_text(ir, element));
}

bool rd_hlo_check_counts(rd_ir *ir, MlirOperation op) {
  op_entry entry = find_entry(rd_hlo_op_name(ir, op));
  return !entry.name ||
         (check_count(ir, op, "operand", entry.operands, mlirOperationGetNumOperands(op)) &&
          check_count(ir, op, "result", entry.results, mlirOperationGetNumResults(op)) &&
          check_count(ir, op, "region", entry.regions, mlirOperationGetNumRegions(op)));
}

bool rd_hlo_check_support(rd_ir *ir, MlirOperation op) {
  const char *name = rd_hlo_op_name(ir, op);
  op_entry entry = find_entry(name);
  if (!entry.name)
    return rd_op_error(ir, op, "unsupported op '%s'", name);
  return (!entry.lower || (check_types(ir, op, &entry, rd_operands(ir, op)) &&
                           check_types(ir, op, &entry, rd_results(ir, op)))) &&
         (entry.lower != rd_hlo_lower_elementwise || check_formula(ir, op, &entry));
}
