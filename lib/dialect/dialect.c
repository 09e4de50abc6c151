/* Loads the dialect from its embedded IRDL. */
#include "dialect/dialect.h"

#include <mlir-c/Dialect/Arith.h>
#include <mlir-c/Dialect/Complex.h>
#include <mlir-c/Dialect/Func.h>
#include <mlir-c/Dialect/IRDL.h>
#include <mlir-c/Dialect/Linalg.h>
#include <mlir-c/Dialect/Math.h>
#include <mlir-c/Dialect/SCF.h>
#include <mlir-c/Dialect/Tensor.h>
#include <stdio.h>
#include <string.h>

#include "dialect/purity.h"
#include "ir/layouts.h"
#include "redist/plan.h"
#include "shim/dialects.h"
#include "support/checked.h"
#include "support/embedded.h"

extern const rd_embedded_file rd_dialect_files[];

static MlirWalkResult finish_op(MlirOperation definition, void *unused) {
  (void)unused;
  if (!rd_op_is(definition, "irdl.operation"))
    return MlirWalkResultAdvance;
  MlirContext context = mlirOperationGetContext(definition);
  MlirStringRef symbol = mlirStringAttrGetValue(rd_attribute(definition, "sym_name"));
  char name[64];
  snprintf(name, sizeof name, "redist.%.*s", (int)symbol.length, symbol.data);
  rd_shim_demand_generic_form(context, rd_ref(name));
  rd_shim_offer_purity(context, rd_ref(name), rd_purity_of);
  if (!mlirAttributeIsNull(rd_attribute(definition, "mixed_types")))
    rd_shim_drop_constraints(context, rd_ref(name));
  return MlirWalkResultAdvance;
}

bool rd_dialect_load(MlirContext context) {
  MlirDialectHandle dialects[] = {
      mlirGetDialectHandle__irdl__(),   mlirGetDialectHandle__func__(),
      mlirGetDialectHandle__arith__(),  mlirGetDialectHandle__math__(),
      mlirGetDialectHandle__scf__(),    mlirGetDialectHandle__complex__(),
      mlirGetDialectHandle__tensor__(), mlirGetDialectHandle__linalg__()};
  for (size_t i = 0; i < RD_COUNT(dialects); i++)
    mlirDialectHandleLoadDialect(dialects[i], context);
  if (mlirContextIsRegisteredOperation(context, rd_ref("redist.annotate")))
    return true;

  MlirModule definition = mlirModuleCreateParse(context, rd_ref(rd_dialect_files[0].text));
  if (mlirModuleIsNull(definition))
    return false;
  bool loaded = mlirLogicalResultIsSuccess(mlirLoadIRDLDialects(definition));
  if (loaded)
    mlirOperationWalk(mlirModuleGetOperation(definition), finish_op, NULL, MlirWalkPreOrder);
  mlirModuleDestroy(definition);
  return loaded;
}

void rd_dialects_register(MlirDialectRegistry registry) {
  static const char *const of_jax[] = {"stablehlo", "sdy", "chlo", "mhlo"};
  rd_shim_register_dialect(registry, "redist", rd_dialect_load);
  for (size_t i = 0; i < RD_COUNT(of_jax); i++)
    rd_shim_register_opaque_dialect(
        registry, of_jax[i],
        "is in JAX's pretty form; `python -m redist.jax FILE` prints the file in the generic form");
}

bool rd_is_per_rank(MlirOperation module) {
  return !mlirAttributeIsNull(rd_attribute(module, "redist.version"));
}

bool rd_is_step(MlirOperation op, redist_step_kind *kind) {
  if (mlirOperationIsNull(op) || !rd_op_in_dialect(op, "redist"))
    return false;
  /* MLIR keeps an op's name terminated. */
  const char *name = mlirIdentifierStr(mlirOperationGetName(op)).data;
  return redist_step_named(name + strlen("redist."), kind);
}

bool rd_check_bytes(rd_ir *ir, MlirOperation op, MlirType type) {
  const redist_element *element = rd_element_of_type(ir, op, type);
  if (!element)
    return false;
  rd_integers shape = rd_shape(ir, type);
  int64_t bytes = element->size;
  for (int d = 0; d < shape.count; d++)
    if (!rd_multiply(bytes, rd_max(shape.items[d], 1), &bytes))
      return rd_op_error(ir, op, "the size of %s in bytes overflows 64 bits",
                         rd_type_text(ir, type));
  return true;
}
