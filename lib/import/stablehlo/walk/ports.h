/* Tokens, and tuples at a function's boundary: values that C has no form for. */
#ifndef RD_IMPORT_STABLEHLO_PORTS_H
#define RD_IMPORT_STABLEHLO_PORTS_H

#include "ir/ir.h"

/* Leaves no token in the module. Among the arguments and results of a public function, a tuple
 * gives way to its members, and a token to nothing. */
void rd_hlo_remove_tokens_and_tuple_ports(rd_ir *ir, MlirOperation module);

#endif
