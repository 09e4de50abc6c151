/* An op's attributes and regions, for a C function that stands for the op. */
#include "import/calls/parameters.h"

#include <string.h>

#include "import/stablehlo/walk/ops.h"

static void append(MlirStringRef piece, void *text) {
  rd_text_append(text, piece.data, piece.length);
}

const char *rd_generic_text(rd_ir *ir, MlirOperation op) {
  rd_text text = {.arena = ir->arena};
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsPrintGenericOpForm(flags);
  mlirOpPrintingFlagsUseLocalScope(flags);
  mlirOperationPrintWithFlags(op, flags, append, &text);
  mlirOpPrintingFlagsDestroy(flags);
  return rd_text_string(&text);
}

static MlirValue build_number(rd_builder *builder, MlirAttribute value) {
  MlirType type = mlirAttributeGetType(value);
  if (mlirTypeIsAInteger(type) && !mlirIntegerTypeIsSignless(type))
    value =
        mlirIntegerAttrGet(rd_hlo_signless(type), mlirIntegerTypeIsUnsigned(type)
                                                      ? (int64_t)mlirIntegerAttrGetValueUInt(value)
                                                      : mlirIntegerAttrGetValueSInt(value));
  return rd_build_constant(builder, value);
}

typedef RD_VECTOR(MlirNamedAttribute) named_attributes;

/* The attributes that say what the op computes. */
static named_attributes parameters_of(rd_ir *ir, MlirOperation op) {
  named_attributes all = {0};
  if (!rd_op_is(op, "stablehlo.custom_call")) {
    for (intptr_t i = 0; i < mlirOperationGetNumAttributes(op); i++) {
      MlirStringRef name = mlirIdentifierStr(mlirOperationGetAttribute(op, i).name);
      if (!memchr(name.data, '.', name.length))
        RD_PUSH(ir->arena, &all, mlirOperationGetAttribute(op, i));
    }
    return all;
  }
  const char *key =
      rd_has_attribute(op, "mhlo.backend_config") ? "mhlo.backend_config" : "backend_config";
  MlirAttribute config = rd_attribute(op, key);
  if (rd_has_attribute(op, key) && mlirAttributeIsADictionary(config))
    for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(config); i++)
      RD_PUSH(ir->arena, &all, mlirDictionaryAttrGetElement(config, i));
  else if (rd_has_attribute(op, key))
    RD_PUSH(ir->arena, &all,
            mlirNamedAttributeGet(mlirIdentifierGet(ir->context, rd_ref(key)), config));
  return all;
}

void rd_pass_parameters(rd_builder *builder, MlirOperation op, rd_call *call, rd_types *written) {
  rd_ir *ir = builder->ir;
  rd_text settings = {.arena = ir->arena};
  named_attributes parameters = parameters_of(ir, op);
  for (int i = 0; i < parameters.count; i++) {
    MlirStringRef name = mlirIdentifierStr(parameters.items[i].name);
    MlirAttribute value = parameters.items[i].attribute;
    bool is_number = mlirAttributeIsAInteger(value) || mlirAttributeIsAFloat(value);
    if (is_number) {
      RD_PUSH(ir->arena, &call->operands, build_number(builder, value));
      RD_PUSH(ir->arena, written, mlirAttributeGetType(value));
    }
    rd_text_printf(&settings, "%s%.*s = %s", i ? ", " : "", (int)name.length, name.data,
                   is_number ? "?" : rd_attribute_text(ir, value));
  }
  rd_ops nested = rd_nested_ops(ir, op);
  for (int i = 0; i < nested.count; i++)
    rd_text_printf(&settings, " %s", rd_generic_text(ir, nested.items[i]));
  call->settings = parameters.count + nested.count ? rd_text_string(&settings) : NULL;
}
