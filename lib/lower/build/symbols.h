/* The module that is being lowered, and the functions that it gains. */
#ifndef RD_LOWER_SYMBOLS_H
#define RD_LOWER_SYMBOLS_H

#include "ir/build.h"

typedef struct rd_kernel_calls rd_kernel_calls;

typedef struct {
  rd_ir *ir;
  MlirOperation module;
  MlirType pointer, index, i8, i32, i64;
  bool reproducible, calls_c_kernels;
  RD_VECTOR(rd_kernel_calls *) kernels; /* The user's external functions on tensors. */
  rd_map names, declared;  /* Of symbols: all, and the func.func of each that can be called. */
  rd_map strings, callers; /* What has been made already, by its text and by its signature. */
  rd_map settings;         /* Of the ops that each C function stands for. */
  rd_ops unlowered;        /* New functions, whose ops may still need lowering. */
} rd_target;

/* False after an error. */
bool rd_target_start(rd_ir *ir, MlirOperation module, rd_target *target);
/* Takes a name like `wanted` that no symbol has. */
const char *rd_new_symbol(rd_target *target, const char *wanted);
rd_builder rd_at_top_level(rd_target *target, MlirLocation location);
MlirAttribute rd_symbol_attribute(rd_ir *ir, const char *name);
MlirAttribute rd_parsed_attribute(rd_ir *ir, const char *text);

typedef enum { RD_EXPORTED, RD_INTERNAL } rd_linkage;

typedef struct {
  const char *name;
  MlirOperation op;
  rd_builder body;
  rd_values arguments;
} rd_definition;

/* An internal function gets a new name like this one. */
rd_definition rd_define_function(rd_target *target, MlirLocation location, const char *name,
                                 rd_linkage linkage, rd_types arguments);
/* Ends the body, and so gives the function its result types. */
void rd_end_function(rd_target *target, rd_definition *function, rd_values results);
void rd_make_internal(rd_ir *ir, MlirOperation function);

void rd_set_function_type(rd_ir *ir, MlirOperation function, rd_types arguments, rd_types results);
/* Declares an external function. False if the module has one of that name and another type. */
bool rd_declare_function(rd_target *target, const char *name, rd_types arguments, rd_types results);
/* Takes a declaration that is in no block, and gives the module's function of that name. */
MlirOperation rd_adopt_declaration(rd_target *target, MlirOperation declaration);
/* func.call. A function that the module lacks is declared. */
rd_values rd_build_function_call(rd_target *target, rd_builder *builder, const char *name,
                                 rd_types results, rd_values operands);
/* The same with one result. */
MlirValue rd_build_call_for(rd_target *target, rd_builder *builder, const char *name,
                            MlirType result, rd_values operands);
/* The address of a function that has been ended. */
MlirValue rd_build_function_pointer(rd_target *target, rd_builder *builder, const char *name);

#endif
