/* Calls of the scalar functions in lowered/kernels/scalars.c. Those take and give the widest type
 * of each kind, as LLVM and C agree on how to pass a pair of doubles but not a pair of floats. */
#include <string.h>

#include "lower/scalars/rules.h"

static MlirValue build_converted(rd_builder *builder, MlirValue value, MlirType type);

static MlirValue build_complex(rd_builder *builder, MlirValue value, MlirType type) {
  MlirType from = mlirComplexTypeGetElementType(mlirValueGetType(value));
  MlirValue parts[2];
  for (int i = 0; i < 2; i++)
    parts[i] = build_converted(
        builder, rd_build_value(builder, i ? "complex.im" : "complex.re", from, RD_VALUES(value)),
        mlirComplexTypeGetElementType(type));
  return rd_build_value(builder, "complex.create", type, RD_VALUES(parts[0], parts[1]));
}

/* Within one kind of type. A float of 16 bits is reached through f32. */
static MlirValue build_converted(rd_builder *builder, MlirValue value, MlirType type) {
  MlirType from = mlirValueGetType(value);
  if (mlirTypeEqual(from, type))
    return value;
  if (mlirTypeIsAComplex(type))
    return build_complex(builder, value, type);
  const char *name;
  if (mlirTypeIsAIndex(from) || mlirTypeIsAIndex(type))
    name = "arith.index_cast";
  else if (mlirTypeIsAInteger(type))
    name = rd_integer_width(type) > rd_integer_width(from) ? "arith.extsi" : "arith.trunci";
  else
    name =
        mlirFloatTypeGetWidth(type) > mlirFloatTypeGetWidth(from) ? "arith.extf" : "arith.truncf";
  if (mlirTypeIsAF64(from) && !mlirTypeIsAF32(type))
    value = build_converted(builder, value, mlirF32TypeGet(builder->ir->context));
  return rd_build_value(builder, name, type, RD_VALUES(value));
}

static MlirType widest_like(rd_target *target, MlirType type) {
  MlirType f64 = mlirF64TypeGet(target->ir->context);
  return mlirTypeIsAComplex(type) ? mlirComplexTypeGet(f64)
         : mlirTypeIsAFloat(type) ? f64
                                  : target->i64;
}

static MlirValue build_widest(rd_target *target, rd_builder *builder, MlirValue value) {
  return build_converted(builder, value, widest_like(target, mlirValueGetType(value)));
}

static MlirValue build_call(rd_target *target, rd_builder *builder, const char *name, MlirType type,
                            rd_values operands) {
  rd_values wide = {0};
  for (int i = 0; i < operands.count; i++)
    RD_PUSH(target->ir->arena, &wide, build_widest(target, builder, operands.items[i]));
  MlirValue value =
      rd_build_call_for(target, builder, rd_format(target->ir->arena, "rt_lowered_%s", name),
                        widest_like(target, type), wide);
  return build_converted(builder, value, type);
}

/* math.exp on f16 calls rt_lowered_math_exp_f32. */
MlirValue rd_library_function(rd_target *target, rd_builder *builder, MlirOperation op) {
  rd_ir *ir = target->ir;
  MlirType real = mlirValueGetType(rd_operand(op, 0));
  real = mlirTypeIsAComplex(real) ? mlirComplexTypeGetElementType(real) : real;
  const char *precision = mlirTypeIsAF64(real) ? "_f64" : mlirTypeIsAFloat(real) ? "_f32" : "";
  const char *name = rd_op_name(ir, op);
  int dot = (int)strcspn(name, ".");
  return build_call(target, builder,
                    rd_format(ir->arena, "%.*s_%s%s", dot, name, name + dot + 1, precision),
                    mlirValueGetType(rd_result(op, 0)), rd_operands(ir, op));
}

MlirValue rd_reproducible_function(rd_target *target, rd_builder *builder, MlirOperation op) {
  return target->reproducible ? rd_library_function(target, builder, op) : (MlirValue){NULL};
}

/* LLVM reaches a float of 16 bits through f32, and so may round twice. Rounding to odd the first
 * time makes that harmless. */
MlirValue rd_rounded_once(rd_target *target, rd_builder *builder, MlirOperation op) {
  enum { F32_DIGITS = 24 };
  MlirValue value = rd_operand(op, 0);
  MlirType from = mlirValueGetType(value), to = mlirValueGetType(rd_result(op, 0));
  if (mlirFloatTypeGetWidth(to) > 16 || mlirTypeIsAF32(from) ||
      (mlirTypeIsAInteger(from) && rd_integer_width(from) <= F32_DIGITS))
    return (MlirValue){NULL};
  if (rd_op_is(op, "math.fma")) {
    rd_values wide = rd_operands(target->ir, op);
    for (int i = 0; i < wide.count; i++)
      wide.items[i] = build_widest(target, builder, wide.items[i]);
    value = rd_build_value(builder, "math.fma", mlirValueGetType(wide.items[0]), wide);
  } else if (rd_op_is(op, "arith.uitofp") && rd_integer_width(from) < 64) {
    value = rd_build_value(builder, "arith.extui", target->i64, RD_VALUES(value));
  }
  const char *name = rd_op_is(op, "arith.sitofp")   ? "odd_signed"
                     : rd_op_is(op, "arith.uitofp") ? "odd_unsigned"
                                                    : "odd_f64";
  return build_call(target, builder, name, to, RD_VALUES(value));
}
