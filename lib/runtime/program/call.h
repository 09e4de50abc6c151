/* The two ends of f_run. Between them, a program's tiles exist and overlap only harmlessly. */
#ifndef RT_CALL_H
#define RT_CALL_H

#include "runtime/program/runtime.h"

/* Joins the two lists of f_run_tiles. A list that is NULL gives null pointers. */
RT_API void rt_list_tiles(const rt_program *program, const void *const *arguments,
                          void *const *results, void **tiles);
/* `tiles` has the caller's arguments and then its results, and gets the pointers to compute with.
 * Local. After an error, neither the program nor rt_end_call may run. */
RT_API int rt_begin_call(rt_context *context, void **tiles);
/* Takes the program's status, and gives that of f_run. */
RT_API int rt_end_call(rt_context *context, int status);

/* Local, for rt_create and rt_destroy. */
RT_API int rt_call_prepare(rt_context *context);
RT_API void rt_call_free(rt_context *context);

#endif
