/* The steps and kernels of f_run, as a trace knows them. */
#ifndef RD_EMIT_SITES_H
#define RD_EMIT_SITES_H

#include "emit/state/function.h"

/* Writes a statement that counts the time from there on to the op, if it takes any. */
bool rd_mark_site(rd_function *function, MlirOperation op);
/* The same for an op that has been marked before. */
void rd_resume_site(rd_function *function, MlirOperation op);
/* Initialisers of rt_site, once the whole function has been translated. */
rd_strings rd_site_rows(rd_function *function);

#endif
