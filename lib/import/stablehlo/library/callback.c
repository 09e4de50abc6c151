/* JAX's calls back to the host, as calls of the function that the program's caller may set. */
#include "import/per_rank/region.h"
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/library/kernel.h"
#include "import/stablehlo/scalars/scalar.h"
#include "import/stablehlo/walk/ops.h"
#include "ir/host.h"

/* An operand that differs between the instances of a per-rank region, so that each makes the call
 * and keeps its own results. */
static rd_hlo_value instance_of(rd_hlo *hlo) {
  rd_hlo_scalar number = rd_hlo_i64(hlo, 0);
  if (hlo->manual.axes)
    number.value = rd_build_value(&hlo->at, "arith.index_cast", number.type,
                                  RD_VALUES(rd_build_position(&hlo->at, hlo->manual)));
  return rd_hlo_uniform(number, (rd_integers){0});
}

static void describe(rd_hlo *hlo, rd_hlo_values arrays, rd_text *names, rd_integers *constants) {
  for (int i = 0; i < arrays.count; i++) {
    const redist_element *element = rd_element_of_type(hlo->ir, hlo->op, arrays.items[i].element);
    hlo->failed |= !element;
    rd_text_put(names, rd_type_text(hlo->ir, arrays.items[i].element));
    rd_text_append(names, "", 1);
    RD_PUSH(hlo->ir->arena, constants, element ? element->size : 0);
  }
}

void rd_hlo_lower_callback(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_ir *ir = hlo->ir;
  int count = (int)mlirOperationGetNumResults(hlo->op);
  int64_t index = rd_integer_of(rd_hlo_setting(hlo, "index"), -1);
  rd_hlo_require(hlo, index >= 0, "needs the setting 'index'");
  rd_call call = {.callee = "rt_call_back",
                  .header = RD_HOST_HEADER,
                  .effects =
                      count == 0 || rd_integer_of(rd_attribute(hlo->op, "has_side_effect"), 0),
                  .once = !hlo->manual.axes,
                  .constants = RD_INTEGERS(index, operands.count, count)};
  rd_text names = {.arena = ir->arena};
  rd_hlo_values in = {0}, out = {0};
  describe(hlo, operands, &names, &call.constants);
  describe(hlo, (rd_hlo_values){results, count, 0}, &names, &call.constants);
  if (hlo->failed)
    return;
  MlirValue text = rd_build_text(&hlo->at, rd_text_string(&names), names.length + 1);
  RD_PUSH(ir->arena, &in, rd_hlo_wrap(hlo, text, mlirValueGetType(text)));
  RD_PUSH(ir->arena, &in, instance_of(hlo));
  for (int i = 0; i < operands.count; i++)
    RD_PUSH(ir->arena, &in, operands.items[i]);
  for (int i = 0; i < count; i++)
    RD_PUSH(ir->arena, &out, results[i]);
  RD_PUSH(ir->arena, &out, (rd_hlo_value){.element = rd_hlo_integer_type(hlo, 1)});
  rd_integers scratch = RD_INTEGERS(operands.count + count, 8);
  RD_PUSH(ir->arena, &out,
          (rd_hlo_value){.shape = scratch, .element = rd_hlo_integer_type(hlo, 64)});
  rd_hlo_call_kernel(hlo, call, in, out);
  if (hlo->failed || count == 0)
    return;
  for (int i = 0; i < count; i++)
    results[i] = out.items[i];
  /* The program must not go on with results that nobody gave. */
  rd_build(&hlo->at,
           (rd_op_spec){.name = "cf.assert",
                        .operands = RD_VALUES(rd_hlo_scalar_of(hlo, out.items[count]).value),
                        .attributes = RD_ATTRIBUTES(
                            {"msg", rd_string_attribute(ir, "a host callback gave no results")})});
}
