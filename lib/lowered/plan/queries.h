/* What a lowered function, and its caller, may ask of a plan. */
#ifndef RT_LOWERED_QUERIES_H
#define RT_LOWERED_QUERIES_H

#include "lowered/plan/plan.h"

/* About this rank's tile of one of the description's layouts. */
RT_API int64_t rt_lowered_is_held(const rt_lowered *plan, int64_t layout);
RT_API int64_t rt_lowered_extent(const rt_lowered *plan, int64_t layout, int64_t dim);
RT_API int64_t rt_lowered_origin(const rt_lowered *plan, int64_t layout, int64_t dim);
RT_API int64_t rt_lowered_global_index(const rt_lowered *plan, int64_t layout, int64_t dim,
                                       int64_t local);
RT_API int64_t rt_lowered_local_index(const rt_lowered *plan, int64_t layout, int64_t dim,
                                      int64_t global);
RT_API int64_t rt_lowered_size(const rt_lowered *plan, int64_t index);
RT_API int64_t rt_lowered_is_idle(const rt_lowered *plan);

/* The header's functions of the same names. */
RT_API void *rt_lowered_shared_arg(rt_lowered *plan, int index);
RT_API int rt_lowered_arg_tile(const rt_lowered *plan, int index, int rank, redist_tile *tile);
RT_API int rt_lowered_result_tile(const rt_lowered *plan, int index, int rank, redist_tile *tile);
RT_API int64_t rt_lowered_arg_global_index(const rt_lowered *plan, int index, int rank, int dim,
                                           int64_t cell);
RT_API int64_t rt_lowered_result_global_index(const rt_lowered *plan, int index, int rank, int dim,
                                              int64_t cell);
RT_API int64_t rt_lowered_workspace_bytes(const rt_lowered *plan);
RT_API int rt_lowered_set_callback(rt_lowered *plan, redist_callback *callback, void *user);
RT_API const char *rt_lowered_failure(const rt_lowered *plan);
RT_API const char *rt_lowered_error_string(int status);

#endif
