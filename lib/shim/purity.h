/* IRDL cannot say that an op is free of effects, so upstream's passes would leave every one alone.
 */
#ifndef RD_SHIM_PURITY_H
#define RD_SHIM_PURITY_H

#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each allows what those before it do. */
typedef enum {
  RD_STAYS,
  RD_MAY_GO,  /* It may be removed if it is dead, or merged with an equal op before it. */
  RD_MAY_MOVE /* It may be hoisted or sunk, and so run where it would not have. */
} rd_purity;

/* Has upstream's passes ask `purity_of` about each op of that name. */
void rd_shim_offer_purity(MlirContext context, MlirStringRef op,
                          rd_purity (*purity_of)(MlirOperation));

#ifdef __cplusplus
}
#endif

#endif
