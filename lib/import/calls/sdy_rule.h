/* Shardy's rules for how an op splits, in the notation of ir/split_rule.h. */
#ifndef RD_IMPORT_CALLS_SDY_RULE_H
#define RD_IMPORT_CALLS_SDY_RULE_H

#include "support/scanner.h"

/* Reads a whole `#sdy.op_sharding_rule<...>`. The result lives in the scanner's arena. */
const char *rd_scan_sdy_rule(rd_scanner *scanner);

#endif
