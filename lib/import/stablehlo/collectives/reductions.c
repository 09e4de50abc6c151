/* all_reduce and reduce_scatter. A combiner that the steps know leaves a pending reduction. With
 * any other, each rank receives all the terms of its result, and folds them in the group's order.
 */
#include "import/per_rank/region.h"
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/base/nest.h"
#include "import/stablehlo/collectives/moves.h"
#include "import/stablehlo/walk/combiner.h"
#include "import/stablehlo/walk/ops.h"

static const struct {
  const char *op;
  redist_reduction plain, of_unsigned, of_boolean;
  bool on_floats, on_complex;
} standard[] = {
    {"stablehlo.add", REDIST_SUM, REDIST_SUM, REDIST_OR, true, true},
    {"stablehlo.multiply", REDIST_PROD, REDIST_PROD, REDIST_AND, true, true},
    {"stablehlo.minimum", REDIST_MIN, REDIST_MIN_UNSIGNED, REDIST_AND, true, false},
    {"stablehlo.maximum", REDIST_MAX, REDIST_MAX_UNSIGNED, REDIST_OR, true, false},
    {"stablehlo.and", REDIST_AND, REDIST_AND, REDIST_AND, false, false},
    {"stablehlo.or", REDIST_OR, REDIST_OR, REDIST_OR, false, false},
    {"stablehlo.xor", REDIST_XOR, REDIST_XOR, REDIST_XOR, false, false},
};

/* The op if the body returns just that, of its two arguments; JAX may have annotated it. */
static MlirOperation only_op(rd_ir *ir, MlirBlock body) {
  rd_ops ops = rd_block_ops(ir, body);
  MlirOperation first = ops.items[0];
  for (int i = 1; i < ops.count; i++)
    if ((i + 1 < ops.count && !rd_op_is(ops.items[i], "redist.annotate")) ||
        mlirOperationGetNumOperands(ops.items[i]) != 1 ||
        !mlirOperationEqual(rd_producer(rd_operand(ops.items[i], 0)), ops.items[i - 1]))
      return (MlirOperation){NULL};
  bool takes_both = mlirOperationGetNumOperands(first) == 2 &&
                    mlirValueIsABlockArgument(rd_operand(first, 0)) &&
                    mlirValueIsABlockArgument(rd_operand(first, 1)) &&
                    !mlirValueEqual(rd_operand(first, 0), rd_operand(first, 1));
  return takes_both ? first : (MlirOperation){NULL};
}

static bool is_standard(rd_hlo *hlo, const rd_hlo_combiner *combiner, redist_reduction *reduction) {
  MlirOperation op = only_op(hlo->ir, combiner->body);
  rd_hlo_kind kind = rd_hlo_kind_of(combiner->types[0]);
  for (size_t i = 0; i < RD_COUNT(standard); i++) {
    if (!rd_op_is(op, standard[i].op))
      continue;
    *reduction = kind == RD_HLO_BOOLEAN    ? standard[i].of_boolean
                 : kind == RD_HLO_UNSIGNED ? standard[i].of_unsigned
                                           : standard[i].plain;
    return kind == RD_HLO_BOOLEAN || (kind == RD_HLO_FLOAT && standard[i].on_floats) ||
           (kind == RD_HLO_COMPLEX && standard[i].on_complex) ||
           (rd_hlo_is_integer(combiner->types[0]) && rd_hlo_width(combiner->types[0]) >= 8);
  }
  return false;
}

static rd_hlo_value converted(rd_hlo *hlo, rd_hlo_value value, MlirType element) {
  if (mlirTypeEqual(value.element, element))
    return value;
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, value.shape, element);
  rd_hlo_read(&nest, value, rd_list_range(hlo->ir, 0, value.shape.count));
  rd_hlo_scalar cell = rd_hlo_convert(hlo, rd_hlo_enter(&nest)[0], element);
  return *rd_hlo_leave(&nest, &cell);
}

/* Folds the first dimension, starting from its first cell. */
static rd_hlo_value fold_terms(rd_hlo *hlo, const rd_hlo_combiner *combiner, rd_hlo_value terms) {
  int count = terms.shape.count;
  MlirType type = combiner->accumulators[0];
  rd_integers kept = rd_list_range(hlo->ir, 1, count - 1);
  rd_hlo_value start =
      rd_hlo_uniform(rd_hlo_number(hlo, type, 0), rd_list_pick(hlo->ir, terms.shape, kept));
  rd_hlo_nest nest = rd_hlo_start_nest(hlo, count, RD_INTEGERS(0));
  rd_hlo_read(&nest, terms, rd_list_range(hlo->ir, 0, count));
  rd_hlo_write(&nest, start, kept);
  rd_hlo_scalar *cells = rd_hlo_enter(&nest);
  rd_hlo_scalar next = RD_HLO_EVALUATE(hlo, "a == 0 ? b : c", rd_hlo_iteration(hlo, 0),
                                       rd_hlo_convert(hlo, cells[0], type),
                                       rd_hlo_combine(hlo, combiner, &cells[1], &cells[0])[0]);
  return converted(hlo, *rd_hlo_leave(&nest, &next), terms.element);
}

static rd_hlo_value reduce(rd_hlo *hlo, const rd_hlo_combiner *combiner, rd_groups groups,
                           rd_holding to, rd_hlo_value value) {
  rd_holding pending = {.kind = RD_PENDING};
  value = converted(hlo, value, combiner->types[0]);
  if (is_standard(hlo, combiner, &pending.reduction))
    return rd_hlo_move(hlo, groups, pending, to, value);
  rd_op_spec stack = {.name = "redist.reshape",
                      .operands = RD_VALUES(rd_hlo_tensor_of(hlo, value))};
  value =
      rd_hlo_build(hlo, stack, rd_list_join(hlo->ir, RD_INTEGERS(1), value.shape), value.element);
  to.dim++;
  value = rd_hlo_move(hlo, groups, rd_hlo_split(0), to, value);
  return hlo->failed ? value : fold_terms(hlo, combiner, value);
}

/* `own` on the ranks of those groups, and `other` elsewhere. */
static rd_hlo_value choose(rd_hlo *hlo, rd_groups groups, rd_hlo_value own, rd_hlo_value other) {
  rd_ir *ir = hlo->ir;
  rd_manual manual = rd_hlo_manual(hlo);
  rd_integers listed = rd_list_filled(ir, redist_mesh_span(manual.mesh), 0), table = {0};
  for (int i = 0; i < groups.ranks.count; i++)
    listed.items[groups.ranks.items[i]] = 1;
  for (int64_t position = 0; position < redist_mesh_size(manual.mesh); position++)
    RD_PUSH(ir->arena, &table, listed.items[redist_mesh_rank(manual.mesh, position)]);
  MlirValue entry = rd_build_table_entry(&hlo->at, table, rd_build_position(&hlo->at, manual));
  MlirValue is_member = rd_build_compare(&hlo->at, "ne", entry, rd_build_index(&hlo->at, 0));
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, own.shape, own.element);
  rd_hlo_read(&nest, own, rd_list_range(ir, 0, own.shape.count));
  rd_hlo_read(&nest, other, rd_list_range(ir, 0, own.shape.count));
  rd_hlo_scalar *cells = rd_hlo_enter(&nest);
  cells[0].value = rd_build_select(&hlo->at, is_member, cells[0].value, cells[1].value);
  return *rd_hlo_leave(&nest, cells);
}

void rd_hlo_lower_all_reduce(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_hlo_combiner combiner = rd_hlo_read_combiner(hlo, 0, 1);
  rd_hlo_groups sized =
      rd_hlo_read_groups(hlo, rd_attribute(hlo->op, "replica_groups"), rd_hlo_ids_of(hlo, true));
  for (int i = 0; i < operands.count && rd_hlo_has_result_each(hlo, operands); i++)
    for (int s = 0; s < sized.count && !hlo->failed; s++) {
      rd_hlo_value own = reduce(hlo, &combiner, sized.items[s], (rd_holding){0}, operands.items[i]);
      results[i] = s == 0 || hlo->failed ? own : choose(hlo, sized.items[s], own, results[i]);
    }
}

void rd_hlo_lower_reduce_scatter(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_hlo_combiner combiner = rd_hlo_read_combiner(hlo, 0, 1);
  rd_groups groups =
      rd_hlo_equal_groups(hlo, rd_attribute(hlo->op, "replica_groups"), rd_hlo_ids_of(hlo, true));
  int dim = rd_hlo_dimension(hlo, "scatter_dimension", operands.items[0].shape.count);
  if (!hlo->failed)
    results[0] = reduce(hlo, &combiner, groups, rd_hlo_split(dim), operands.items[0]);
}
