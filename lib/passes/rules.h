/* The redist-rule pass, which says how the ops of one name split. */
#ifndef RD_PASSES_RULES_H
#define RD_PASSES_RULES_H

#include "shim/passes.h"

extern const rd_shim_pass rd_rule_pass;

#endif
