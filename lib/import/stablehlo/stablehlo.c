/* Checks every op, and then gives each public function a new body with its calls inlined. Neither
 * stops at an op that it refuses, so one run lists them all. */
#include "import/stablehlo/stablehlo.h"

#include <string.h>

#include "import/per_rank/region.h"
#include "import/stablehlo/collectives/programs.h"
#include "import/stablehlo/walk/blocks.h"
#include "import/stablehlo/walk/ops.h"
#include "support/checked.h"

static bool holds_source_ops(rd_ir *ir, MlirOperation root) {
  rd_ops ops = rd_nested_ops(ir, root);
  for (int i = 0; i < ops.count; i++)
    if (rd_hlo_is_source_op(ops.items[i]))
      return true;
  return false;
}

static const char *name_of(rd_ir *ir, MlirOperation function) {
  return rd_string_of(ir, rd_attribute(function, "sym_name"));
}

/* The header is to declare the type that the user wrote. */
static MlirType signless_port(rd_ir *ir, MlirOperation function, rd_port port, int index,
                              MlirType type) {
  MlirType element = rd_element_type(type);
  if (mlirTypeIsAInteger(element) && mlirIntegerTypeIsUnsigned(element))
    rd_set_port_attribute(ir, function, port, index, "redist.element",
                          rd_string_attribute(ir, rd_type_text(ir, element)));
  return rd_hlo_signless(type);
}

static void replace_body(rd_ir *ir, MlirOperation function, MlirBlock body) {
  MlirBlock source = rd_body(function, 0);
  mlirBlockDetach(source);
  mlirBlockDestroy(source);
  mlirRegionAppendOwnedBlock(mlirOperationGetRegion(function, 0), body);

  MlirType type = rd_function_type(function);
  rd_types inputs = {0}, results = {0};
  for (int i = 0; i < mlirFunctionTypeGetNumInputs(type); i++)
    RD_PUSH(ir->arena, &inputs,
            signless_port(ir, function, RD_ARGUMENT, i, mlirFunctionTypeGetInput(type, i)));
  for (int i = 0; i < mlirFunctionTypeGetNumResults(type); i++)
    RD_PUSH(ir->arena, &results,
            signless_port(ir, function, RD_RESULT, i, mlirFunctionTypeGetResult(type, i)));
  rd_set_attribute(function, "function_type",
                   mlirTypeAttrGet(mlirFunctionTypeGet(ir->context, inputs.count, inputs.items,
                                                       results.count, results.items)));
}

/* JAX leaves the comparator of a custom call public, but ends it like a region. */
static bool is_entry_point(rd_ir *ir, MlirOperation function) {
  MlirBlock body = rd_body(function, 0);
  rd_ops ops = mlirBlockIsNull(body) ? (rd_ops){0} : rd_block_ops(ir, body);
  return rd_function_is_public(function) && ops.count > 0 &&
         !rd_op_is(ops.items[ops.count - 1], "stablehlo.return");
}

/* A block that is in no region yet; null for a function that is left as it is. */
static MlirBlock lower_entry_point(rd_hlo *hlo, MlirOperation function) {
  MlirBlock source = rd_body(function, 0);
  if (hlo->stopped || !is_entry_point(hlo->ir, function))
    return (MlirBlock){NULL};
  MlirBlock body = mlirBlockCreate(0, NULL, NULL);
  for (int i = 0; i < mlirBlockGetNumArguments(source); i++) {
    MlirValue argument = mlirBlockGetArgument(source, i);
    mlirBlockAddArgument(body, mlirValueGetType(argument), mlirValueGetLocation(argument));
  }
  rd_hlo_lower_function(hlo, function, body);
  return body;
}

static bool is_spent(rd_hlo *hlo, MlirOperation function) {
  return rd_map_get(&hlo->called, function.ptr) || holds_source_ops(hlo->ir, function);
}

static bool lower_module(rd_ir *ir, MlirOperation module, rd_map refused) {
  rd_hlo hlo = {.ir = ir,
                .functions = {.arena = ir->arena},
                .called = {.arena = ir->arena},
                .refused = refused,
                .device_count =
                    rd_max(1, rd_integer_of(rd_attribute(module, "mhlo.num_partitions"), 1))};
  const redist_mesh *grid = rd_hlo_process_grid(ir, module);
  hlo.replica_count = grid ? grid->axes[0].size : 1;
  hlo.manual = grid ? rd_manual_everywhere(grid) : (rd_manual){0};
  rd_ops functions = rd_functions(ir, module);
  for (int i = 0; i < functions.count; i++) {
    const char *name = name_of(ir, functions.items[i]);
    rd_map_put_bytes(&hlo.functions, name, strlen(name), &functions.items[i]);
  }
  /* One public function may call another, so no source goes before all are lowered. */
  MlirBlock *bodies = RD_NEW(ir->arena, MlirBlock, functions.count);
  for (int i = 0; i < functions.count; i++)
    bodies[i] = lower_entry_point(&hlo, functions.items[i]);
  bool failed = ir->error_count > 0;
  for (int i = 0; i < functions.count; i++) {
    if (!mlirBlockIsNull(bodies[i]) && failed)
      mlirBlockDestroy(bodies[i]);
    else if (!mlirBlockIsNull(bodies[i]))
      replace_body(ir, functions.items[i], bodies[i]);
    else if (!failed && is_spent(&hlo, functions.items[i]))
      mlirOperationDestroy(functions.items[i]);
  }
  for (int i = 0; i < functions.count && grid && !failed; i++)
    failed = !mlirBlockIsNull(bodies[i]) && !rd_stack_ports(ir, functions.items[i], grid);
  for (int i = 0; i < hlo.helpers.count; i++)
    mlirBlockAppendOwnedOperation(rd_body(module, 0), hlo.helpers.items[i]);
  return !failed;
}

bool rd_import_stablehlo(rd_ir *ir, MlirOperation module) {
  rd_ops ops = rd_nested_ops(ir, module);
  rd_map refused = {.arena = ir->arena};
  bool any = false, well_formed = true;
  for (int i = 0; i < ops.count; i++) {
    MlirOperation op = ops.items[i];
    if (!rd_hlo_is_source_op(op))
      continue;
    any = true;
    if (!rd_hlo_check_counts(ir, op))
      well_formed = false;
    else if (!rd_hlo_check_support(ir, op))
      rd_map_put(&refused, op.ptr, op.ptr);
  }
  return !any || (well_formed && lower_module(ir, module, refused));
}
