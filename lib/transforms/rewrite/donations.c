/* A donated argument and its result get one layout, so that the caller can feed the result back. */
#include "transforms/rewrite/donations.h"

#include "ir/layouts.h"

static const char *const fields[] = {"redist.layout", "redist.open", "redist.priorities",
                                     "redist.replicated"};

static int heir_of(MlirOperation function, int argument) {
  return (int)rd_integer_of(rd_port_attribute(function, RD_ARGUMENT, argument, "redist.donated_to"),
                            -1);
}

static void copy_annotation(rd_ir *ir, MlirOperation function, int argument, rd_port from) {
  int ports[] = {[RD_ARGUMENT] = argument, [RD_RESULT] = heir_of(function, argument)};
  rd_port to = from == RD_ARGUMENT ? RD_RESULT : RD_ARGUMENT;
  for (size_t f = 0; f < RD_COUNT(fields); f++)
    rd_set_port_attribute(ir, function, to, ports[to], fields[f],
                          rd_port_attribute(function, from, ports[from], fields[f]));
}

rd_integers rd_tie_donations(rd_ir *ir, MlirOperation function) {
  MlirType type = rd_function_type(function);
  rd_integers tied = {0};
  for (int i = 0; i < mlirFunctionTypeGetNumInputs(type); i++) {
    int heir = heir_of(function, i);
    MlirType donated = mlirFunctionTypeGetInput(type, i);
    if (heir < 0 || !mlirTypeIsARankedTensor(donated) ||
        !mlirTypeEqual(donated, mlirFunctionTypeGetResult(type, heir)))
      continue;
    MlirAttribute own = rd_port_attribute(function, RD_ARGUMENT, i, fields[0]);
    MlirAttribute other = rd_port_attribute(function, RD_RESULT, heir, fields[0]);
    if (mlirAttributeIsNull(other))
      copy_annotation(ir, function, i, RD_ARGUMENT);
    else if (mlirAttributeIsNull(own))
      copy_annotation(ir, function, i, RD_RESULT);
    else if (!mlirAttributeEqual(own, other))
      continue;
    RD_PUSH(ir->arena, &tied, i);
  }
  return tied;
}

/* Two `?` may have turned out to be different sizes. */
static bool have_one_shape(rd_ir *ir, MlirOperation function, int argument) {
  const redist_layout *own = rd_layout_of_attribute(
      ir, function, rd_port_attribute(function, RD_ARGUMENT, argument, fields[0]));
  const redist_layout *other = rd_layout_of_attribute(
      ir, function, rd_port_attribute(function, RD_RESULT, heir_of(function, argument), fields[0]));
  bool equal = own && other;
  for (int d = 0; equal && d < own->dim_count; d++)
    equal = own->dims[d].extent == other->dims[d].extent;
  return equal;
}

void rd_settle_donations(rd_ir *ir, MlirOperation function, rd_integers tied) {
  for (int i = 0; i < tied.count; i++)
    if (have_one_shape(ir, function, (int)tied.items[i]))
      copy_annotation(ir, function, (int)tied.items[i], RD_ARGUMENT);
}
