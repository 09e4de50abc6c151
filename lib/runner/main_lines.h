/* The lines of a program that take longest. */
#ifndef RT_MAIN_LINES_H
#define RT_MAIN_LINES_H

#include "runtime/program/runtime.h"

/* Collective. Runs the plan once more, with a trace, and prints them on the first rank. */
RT_API int rt_print_dearest_lines(rt_context *context, int (*run)(void *plan, void *const *tiles),
                                  void *plan, void *const *tiles);

#endif
