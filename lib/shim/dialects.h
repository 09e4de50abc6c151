/* MLIR's C API can neither register a dialect by name, nor say what IRDL cannot. */
#ifndef RD_SHIM_DIALECTS_H
#define RD_SHIM_DIALECTS_H

#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Makes a context call `load` when it first meets the dialect. */
void rd_shim_register_dialect(MlirDialectRegistry registry, const char *name,
                              bool (*load)(MlirContext));
/* Unless the registry has the dialect: a stand-in that accepts any op, type and attribute in the
 * generic form, and gives `advice` for an op in another form. The strings must last for ever. */
void rd_shim_register_opaque_dialect(MlirDialectRegistry registry, const char *name,
                                     const char *advice);

/* For an op that IRDL has defined. MLIR fails without a word if it is not in the generic form. */
void rd_shim_demand_generic_form(MlirContext context, MlirStringRef op);
/* IRDL binds a constraint to one type, even across a variadic. This drops its checks of the op. */
void rd_shim_drop_constraints(MlirContext context, MlirStringRef op);

#ifdef __cplusplus
}
#endif

#endif
