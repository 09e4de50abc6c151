/* The functions of the generated interface whose text is the same for every program. */
#ifndef RT_QUERIES_H
#define RT_QUERIES_H

#include "runtime/program/tile.h"

#define RT_CONTEXT_OF(plan) ((plan) ? (plan)->context : NULL)

/* `f` is the prefix of a function that has its f_plan and its f_program. */
#define RT_DEFINE_QUERIES(f)                                                                       \
  void *f##_shared_arg(f##_plan *plan, int index) {                                                \
    return plan ? rt_shared_argument(plan->context, index) : NULL;                                 \
  }                                                                                                \
  int f##_arg_tile(const f##_plan *plan, int index, int rank, redist_tile *tile) {                 \
    return rt_port_tile(RT_CONTEXT_OF(plan), rt_argument_port(&f##_program, index), rank, tile);   \
  }                                                                                                \
  int f##_result_tile(const f##_plan *plan, int index, int rank, redist_tile *tile) {              \
    return rt_port_tile(RT_CONTEXT_OF(plan), rt_result_port(&f##_program, index), rank, tile);     \
  }                                                                                                \
  int64_t f##_arg_global_index(const f##_plan *plan, int index, int rank, int dim, int64_t cell) { \
    return rt_port_index(RT_CONTEXT_OF(plan), rt_argument_port(&f##_program, index), rank, dim,    \
                         cell);                                                                    \
  }                                                                                                \
  int64_t f##_result_global_index(const f##_plan *plan, int index, int rank, int dim,              \
                                  int64_t cell) {                                                  \
    return rt_port_index(RT_CONTEXT_OF(plan), rt_result_port(&f##_program, index), rank, dim,      \
                         cell);                                                                    \
  }                                                                                                \
  int64_t f##_workspace_bytes(const f##_plan *plan) {                                              \
    return plan ? rt_workspace_bytes(plan->context) : 0;                                           \
  }                                                                                                \
  int f##_set_callback(f##_plan *plan, redist_callback *callback, void *user) {                    \
    return rt_set_callback(RT_CONTEXT_OF(plan), callback, user);                                   \
  }                                                                                                \
  const char *f##_failure(const f##_plan *plan) {                                                  \
    return rt_failure(RT_CONTEXT_OF(plan));                                                        \
  }                                                                                                \
  const char *f##_error_string(int status) {                                                       \
    return rt_error_string(status);                                                                \
  }

#endif
