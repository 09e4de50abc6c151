/* Sharing a module. While host code is set aside, the module holds only redist's own functions and
 * what they call, and those to compile are the public ones. So no pass needs to know of it. */
#ifndef RD_DIALECT_HOST_CODE_H
#define RD_DIALECT_HOST_CODE_H

#include "dialect/ownership.h"

typedef struct {
  rd_top_ops
      tops; /* As the module was. This owns the ops that are `host`, and no other is valid. */
  rd_map visibilities; /* Of the entries that are not public, by name. */
  bool any, per_rank;
} rd_host_code;

/* Call one of the two functions below afterwards, even after an error. */
rd_host_code rd_set_host_code_aside(rd_ir *ir, MlirOperation module);
/* Restores the order too. A declaration gives way to a function of the same name and type, and a
 * private symbol gets another name. False after an error for any other clash. */
bool rd_put_host_code_back(rd_ir *ir, MlirOperation module, const rd_host_code *host);
/* For the copy that a translation works on. A remark names each function that is left out. */
void rd_leave_host_code_out(rd_ir *ir, const rd_host_code *host);

#endif
