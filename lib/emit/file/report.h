/* report.json: what each function communicates and needs. */
#ifndef RD_EMIT_REPORT_H
#define RD_EMIT_REPORT_H

#include "emit/state/function.h"

const char *rd_report(const rd_module *module);

#endif
