/* Checks a redist.call: its attributes, its rule, and that its tiles are split as the rule allows.
 */
#include "ir/call.h"

#include <string.h>

#include "dialect/verify/checks.h"
#include "ir/generic.h"
#include "ir/split_rule.h"
#include "layout/compare.h"
#include "layout/print.h"

static bool read_rule(rd_verifier *self, MlirOperation op, rd_split_rule *rule) {
  rd_values tensors = rd_call_tensors(self->ir, op);
  rd_integers *shapes = RD_NEW(self->ir->arena, rd_integers, tensors.count);
  for (int t = 0; t < tensors.count; t++) {
    shapes[t] = rd_shape(self->ir, mlirValueGetType(tensors.items[t]));
    for (int d = 0; self->per_rank && d < shapes[t].count; d++)
      shapes[t].items[d] = rd_tile_layout(self, op, tensors.items[t])->dims[d].extent;
  }
  return rd_split_rule_read(self->ir, op, shapes, rule);
}

static bool fits_signature(rd_call call) {
  return mlirTypeIsAFunction(call.signature) &&
         mlirFunctionTypeGetNumInputs(call.signature) == call.operands.count &&
         mlirFunctionTypeGetNumResults(call.signature) == call.results.count;
}

/* NULL if nothing is wrong. */
static const char *fault_of(rd_ir *ir, MlirOperation op, rd_call call) {
  if (!call.callee || !*call.callee)
    return "needs a 'callee', a string";
  if (!call.rule && !mlirAttributeIsNull(rd_attribute(op, "rule")))
    return "needs a string as its rule, such as \"ij, jk -> ik\"";
  if (mlirOperationGetNumRegions(op) || rd_is_in_generic(op))
    return "has no regions, and no place in a linalg.generic";
  for (int r = 0; r < call.results.count; r++)
    if (!mlirTypeIsARankedTensor(call.results.items[r]))
      return "gives only tensors";
  int tensors = rd_call_tensors(ir, op).count;
  if (tensors == 0)
    return "needs a tensor";
  if (call.header && tensors != call.operands.count + call.results.count)
    return "takes only tensors if it has a 'header'";
  if (!mlirTypeIsNull(call.signature) && !fits_signature(call))
    return "needs a 'signature' with a type for each operand and result";
  return call.once && call.rule ? "has no rule if it runs once" : NULL;
}

bool rd_check_call(rd_verifier *self, MlirOperation op) {
  rd_call call = rd_call_read(self->ir, op);
  const char *fault = fault_of(self->ir, op, call);
  if (fault)
    return rd_op_error(self->ir, op, "redist.call %s", fault);
  rd_split_rule rule;
  return !call.rule || read_rule(self, op, &rule);
}

typedef struct {
  const redist_layout *layout;
  int dim;
} place;

/* `first` has, for each factor, the first dimension that is just that factor. */
static bool follows_rule(const rd_split_rule *rule, rd_rule_dim dim, place at, place *first) {
  if (dim.factor < 0 || rule->factors.items[dim.factor].whole)
    return rd_dim_is_whole(at.layout, at.dim);
  if (!rd_rule_dim_is_plain(dim))
    return true;
  if (!first[dim.factor].layout)
    first[dim.factor] = at;
  return rd_dims_equivalent(first[dim.factor].layout, first[dim.factor].dim, at.layout, at.dim);
}

bool rd_check_tile_call(rd_verifier *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  rd_split_rule rule = {0};
  if (rd_call_read(ir, op).rule && !read_rule(self, op, &rule))
    return false;
  rd_values tiles = rd_call_tensors(ir, op);
  const redist_mesh *mesh = rd_tile_layout(self, op, tiles.items[0])->mesh;
  place *first = RD_NEW(ir->arena, place, rule.factors.count);
  for (int t = 0; t < tiles.count; t++) {
    const redist_layout *layout = rd_tile_layout(self, op, tiles.items[t]);
    if (!rd_mesh_covers(mesh, layout->mesh) || !rd_mesh_covers(layout->mesh, mesh))
      return rd_op_error(ir, op, "redist.call: its tiles must be on the same ranks");
    for (int d = 0; d < layout->dim_count; d++) {
      rd_rule_dim dim = rule.terms ? rule.terms[t][d] : (rd_rule_dim){.factor = -1};
      if (!follows_rule(&rule, dim, (place){layout, d}, first))
        return rd_op_error(ir, op, "redist.call: no rule lets dimension %d of %s be split so", d,
                           rd_layout_string(ir->arena, layout));
    }
  }
  return true;
}
