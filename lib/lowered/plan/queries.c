#include "lowered/plan/queries.h"

#include "runtime/program/call.h"

RT_API int64_t rt_lowered_is_held(const rt_lowered *plan, int64_t layout) {
  return plan->tiles[layout].held;
}

RT_API int64_t rt_lowered_extent(const rt_lowered *plan, int64_t layout, int64_t dim) {
  return plan->tiles[layout].extents[dim];
}

RT_API int64_t rt_lowered_origin(const rt_lowered *plan, int64_t layout, int64_t dim) {
  return plan->tiles[layout].origins[dim];
}

RT_API int64_t rt_lowered_global_index(const rt_lowered *plan, int64_t layout, int64_t dim,
                                       int64_t local) {
  return rt_global_index(&plan->tiles[layout], (int)dim, local);
}

RT_API int64_t rt_lowered_local_index(const rt_lowered *plan, int64_t layout, int64_t dim,
                                      int64_t global) {
  return rt_local_index(&plan->tiles[layout], (int)dim, global);
}

RT_API int64_t rt_lowered_size(const rt_lowered *plan, int64_t index) {
  return plan->sizes[index];
}

RT_API int64_t rt_lowered_is_idle(const rt_lowered *plan) {
  return rt_is_idle(plan->context);
}

RT_API void *rt_lowered_shared_arg(rt_lowered *plan, int index) {
  return plan ? rt_shared_argument(plan->context, index) : NULL;
}

RT_API int rt_lowered_arg_tile(const rt_lowered *plan, int index, int rank, redist_tile *tile) {
  if (!plan)
    return RT_ERROR_ARGUMENT;
  return rt_port_tile(plan->context, rt_argument_port(&plan->description.program, index), rank,
                      tile);
}

RT_API int rt_lowered_result_tile(const rt_lowered *plan, int index, int rank, redist_tile *tile) {
  if (!plan)
    return RT_ERROR_ARGUMENT;
  return rt_port_tile(plan->context, rt_result_port(&plan->description.program, index), rank, tile);
}

RT_API int64_t rt_lowered_arg_global_index(const rt_lowered *plan, int index, int rank, int dim,
                                           int64_t cell) {
  if (!plan)
    return -1;
  return rt_port_index(plan->context, rt_argument_port(&plan->description.program, index), rank,
                       dim, cell);
}

RT_API int64_t rt_lowered_result_global_index(const rt_lowered *plan, int index, int rank, int dim,
                                              int64_t cell) {
  if (!plan)
    return -1;
  return rt_port_index(plan->context, rt_result_port(&plan->description.program, index), rank, dim,
                       cell);
}

RT_API int64_t rt_lowered_workspace_bytes(const rt_lowered *plan) {
  return plan ? rt_workspace_bytes(plan->context) + rt_spare_blocks_bytes(&plan->spare_blocks) : 0;
}

RT_API int rt_lowered_set_callback(rt_lowered *plan, redist_callback *callback, void *user) {
  return rt_set_callback(plan ? plan->context : NULL, callback, user);
}

RT_API const char *rt_lowered_failure(const rt_lowered *plan) {
  return rt_failure(plan ? plan->context : NULL);
}

RT_API const char *rt_lowered_error_string(int status) {
  return rt_error_string(status);
}
