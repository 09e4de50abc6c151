/* Partners combine a number and its complement by `or`, so a bit is set in both only if they
 * differ:
 *
 *   %both = all_reduce or [%c, ~%c]
 *   %same = (%both[0] & %both[1]) == 0
 *   cf.assert %same
 *   scf.if %c & %same { ... all_gather ... }
 *
 * Partners that differ all take the way of `false`, or of no trips, and so meet again. */
#include "import/per_rank/guards.h"

#include "import/per_rank/agreement.h"
#include "import/per_rank/partners.h"
#include "ir/control.h"
#include "ir/generic.h"
#include "ir/variation.h"

static MlirValue widened(rd_builder *at, MlirValue value) {
  MlirType own = mlirValueGetType(value), i64 = mlirIntegerTypeGet(at->ir->context, 64);
  if (mlirTypeEqual(own, i64))
    return value;
  const char *cast = mlirTypeIsAIndex(own)               ? "arith.index_castui"
                     : mlirIntegerTypeGetWidth(own) < 64 ? "arith.extui"
                                                         : "arith.trunci";
  return rd_build_value(at, cast, i64, RD_VALUES(value));
}

/* Loops with different bounds may still go round equally often. */
static MlirValue build_trips(rd_builder *at, MlirOperation loop) {
  MlirValue first = rd_operand(loop, 0), end = rd_operand(loop, 1);
  MlirValue runs =
      rd_build_compare(at, rd_has_attribute(loop, "unsignedCmp") ? "ult" : "slt", first, end);
  MlirValue last = rd_build_select(at, runs, end, first);
  return rd_build_binary(at, "arith.ceildivui", rd_build_binary(at, "arith.subi", last, first),
                         rd_operand(loop, 2));
}

static MlirValue build_with_complement(rd_builder *at, MlirValue number) {
  rd_ir *ir = at->ir;
  MlirType i64 = mlirValueGetType(number);
  MlirValue complement = rd_build_binary(at, "arith.xori", number, rd_build_integer(at, i64, -1));
  MlirValue empty =
      rd_build_value(at, "tensor.empty", rd_tensor_type(RD_INTEGERS(2), i64), (rd_values){0});
  rd_access output = rd_access_identity(ir, empty, 1);
  MlirOperation pair = rd_build_generic(at, &(rd_generic){1, NULL, 0, 1, &output});
  rd_builder body = rd_at_end(ir, rd_body(pair, 0), at->location);
  MlirValue index = rd_build_loop_index(&body, 0);
  MlirValue is_first = rd_build_compare(&body, "eq", index, rd_build_index(&body, 0));
  rd_build_yield(&body, RD_VALUES(rd_build_select(&body, is_first, number, complement)));
  return rd_result(pair, 0);
}

/* A collective gives zeros to the ranks that are in none of its groups, so those find no clash. */
static MlirValue build_is_same(rd_builder *at, MlirOperation control, rd_manual manual,
                               rd_partners partners, MlirValue number) {
  MlirType i64 = mlirValueGetType(number);
  MlirValue pair = build_with_complement(at, number);
  MlirValue zero = rd_build_integer(at, i64, 0), clash = zero;
  for (int s = 0; s < partners.groups.count; s++) {
    MlirValue both = rd_build_collective(at, control, manual, partners.groups.items[s],
                                         (rd_holding){.kind = RD_PENDING, .reduction = REDIST_OR},
                                         (rd_holding){.kind = RD_COPIED}, pair);
    MlirValue halves[2];
    for (int i = 0; i < 2; i++)
      halves[i] = rd_build_value(at, "tensor.extract", i64, RD_VALUES(both, rd_build_index(at, i)));
    clash = rd_build_binary(at, "arith.ori", clash,
                            rd_build_binary(at, "arith.andi", halves[0], halves[1]));
  }
  return rd_build_compare(at, "eq", clash, zero);
}

static void guard(rd_ir *ir, MlirOperation control, rd_manual manual, rd_partners partners) {
  MlirOperation decider = rd_decider(control);
  rd_builder at = rd_before(ir, decider);
  at.location = mlirOperationGetLocation(control);
  bool counts = rd_op_is(control, "scf.for");
  MlirValue first = rd_operand(decider, 0);
  MlirValue way = widened(&at, counts ? build_trips(&at, control) : first);
  MlirValue same = build_is_same(&at, control, manual, partners, way);
  const char *message = rd_op_is(control, "scf.if")
                            ? "ranks that share a collective take different branches"
                            : "ranks that share a collective go round a loop unequally often";
  rd_build(&at,
           (rd_op_spec){.name = "cf.assert",
                        .operands = RD_VALUES(same),
                        .attributes = RD_ATTRIBUTES({"msg", rd_string_attribute(ir, message)})});
  if (counts)
    mlirOperationSetOperand(decider, 1, rd_build_select(&at, same, rd_operand(decider, 1), first));
  else
    mlirOperationSetOperand(decider, 0, rd_build_binary(&at, "arith.andi", first, same));
}

typedef struct {
  MlirOperation control;
  rd_manual manual;
  rd_partners partners;
} doubt;

/* A guard would hide what is known of the values that its op makes, so all are found first. */
static bool guard_function(rd_ir *ir, MlirOperation function) {
  rd_variation variation;
  if (!rd_find_variation(ir, function, &variation))
    return false;
  RD_VECTOR(doubt) doubts = {0};
  for (int i = 0; i < variation.steered.count; i++) {
    MlirOperation control = variation.steered.items[i];
    rd_manual manual = rd_steering_variation(&variation, control);
    rd_partners partners = rd_partners_within(ir, control, manual);
    if (partners.axes && !rd_ranks_agree(ir, rd_deciding_values(ir, control),
                                         (rd_manual){manual.mesh, partners.axes}))
      RD_PUSH(ir->arena, &doubts, (doubt){control, manual, partners});
  }
  for (int i = 0; i < doubts.count; i++)
    guard(ir, doubts.items[i].control, doubts.items[i].manual, doubts.items[i].partners);
  return true;
}

bool rd_guard_collectives(rd_ir *ir, MlirOperation module) {
  rd_ops functions = rd_functions(ir, module);
  bool guarded = true;
  for (int f = 0; f < functions.count; f++)
    guarded &= guard_function(ir, functions.items[f]);
  return guarded;
}
