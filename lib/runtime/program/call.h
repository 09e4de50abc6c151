/* The two ends of f_run. Between them, a program's tiles exist and overlap only harmlessly. */
#ifndef RT_CALL_H
#define RT_CALL_H

#include "runtime/program/generated.h"
#include "runtime/program/runtime.h"

/* A function that is mostly calls of kernels. GCC would take long to optimise it, for no gain. */
#if defined(__OPTIMIZE__) && !defined(__clang__)
#define RT_LONG_BODY static __attribute__((optimize("O1")))
#else
#define RT_LONG_BODY static
#endif

/* Joins the two lists of f_run_tiles. A list that is NULL gives null pointers. */
RT_API void rt_list_tiles(const rt_program *program, const void *const *arguments,
                          void *const *results, void **tiles);
/* `tiles` has the caller's arguments and then its results, and gets the pointers to compute with.
 * Local. After an error, neither the program nor rt_end_call may run. */
RT_API int rt_begin_call(rt_context *context, void **tiles);
/* Takes the program's status, and gives that of f_run. */
RT_API int rt_end_call(rt_context *context, int status);

/* What a program that may fail keeps. */
typedef struct {
  redist_callback *callback;
  void *user;
  int status; /* Of this rank's first failure in the call that is running. */
  char message[512];
} rt_host;

/* NULL unless the program may fail. */
RT_API rt_host *rt_host_of(const rt_context *context);
/* Part of rt_end_call. If the program may fail, it is collective over the whole communicator, and
 * every rank gets the highest status, with the message of the first rank that has it. */
RT_API int rt_share_failure(rt_context *context, int status);
/* The header's functions of the same names. They accept NULL. */
RT_API int rt_set_callback(const rt_context *context, redist_callback *callback, void *user);
RT_API const char *rt_failure(const rt_context *context);

/* Local, for rt_create and rt_destroy. */
RT_API int rt_call_prepare(rt_context *context);
RT_API void rt_call_free(rt_context *context);

#endif
