/* The life of a plan. Set-up alternates local stages, which may fail on one rank, with collective
 * stages, which allocate nothing; the ranks agree on the outcome in between, so none hangs. */
#include "runtime/program/runtime.h"

#include <stdlib.h>

#include "runtime/check/verify.h"
#include "runtime/program/call.h"
#include "runtime/program/sizes.h"
#include "runtime/program/tasks.h"
#include "support/checked.h"

static int rt_agree_over(MPI_Comm comm, int status) {
  int highest;
  RT_TRY(RT_MPI(MPI_Allreduce(&status, &highest, 1, MPI_INT, MPI_MAX, comm)));
  return highest > status ? highest : status;
}

RT_API int rt_agree(rt_context *context, int status) {
  return rt_agree_over(context->comm, status);
}

/* Agrees on the status and, in the same round, that all ranks have the same settings. */
static int rt_agree_on_settings(MPI_Comm comm, int status, rt_settings *settings) {
  if (status == RT_OK)
    status = rt_read_settings(settings);
  int transport = (int)settings->transport, ranks = settings->ranks_per_node;
  int own[5] = {status, transport, -transport, ranks, -ranks}, highest[5];
  RT_TRY(RT_MPI(MPI_Allreduce(own, highest, 5, MPI_INT, MPI_MAX, comm)));
  RT_TRY(highest[0] > status ? highest[0] : status);
  return highest[1] == -highest[2] && highest[3] == -highest[4] ? RT_OK : RT_ERROR_ENVIRONMENT;
}

static int rt_duplicate(MPI_Comm comm, MPI_Comm *own) {
  int started = 0, ended = 0, is_inter = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (!started || ended)
    return RT_ERROR_MPI;
  if (comm == MPI_COMM_NULL || MPI_Comm_test_inter(comm, &is_inter) != MPI_SUCCESS || is_inter)
    return RT_ERROR_ARGUMENT;
  RT_TRY(RT_MPI(MPI_Comm_dup(comm, own)));
  MPI_Comm_set_errhandler(*own, MPI_ERRORS_RETURN);
  return RT_OK;
}

static int rt_allocate_slots(rt_context *context) {
  const rt_program *program = context->program;
  int64_t *bytes = RT_NEW(&context->pool, int64_t, program->slot_count);
  context->slots = RT_NEW(&context->pool, void *, program->slot_count);
  context->arguments = RT_NEW(&context->pool, void *, program->argument_count);
  if (!bytes || !context->slots || !context->arguments)
    return RT_ERROR_NO_MEMORY;
  for (int i = 0; i < program->buffer_count; i++) {
    const rt_buffer *buffer = &program->buffers[i];
    bytes[buffer->slot] = rd_max(bytes[buffer->slot], rt_array_bytes(context, buffer->array));
  }
  for (int slot = 0; slot < program->slot_count; slot++) {
    context->slots[slot] = rt_allocate(context, bytes[slot], 1);
    if (!context->slots[slot])
      return RT_ERROR_NO_MEMORY;
  }
  return RT_OK;
}

static int rt_plan_locally(rt_context *context, const int64_t *sizes) {
  RT_TRY(rt_resolve_layouts(context, sizes));
  RT_TRY(rt_allocate_slots(context));
  RT_TRY(rt_call_prepare(context));
  RT_TRY(rt_node_prepare(&context->node, context->comm, &context->pool,
                         context->program->argument_count));
  return rt_tasks_route(context);
}

static int rt_set_up(rt_context *context, const int64_t *sizes, const rt_settings *settings) {
  MPI_Comm_rank(context->comm, &context->rank);
  MPI_Comm_size(context->comm, &context->size);
  context->transport = settings->transport;
  RT_TRY(rt_compare_sizes(context->comm, sizes, context->program->size_count));
  int status = RT_OK;
  if (settings->transport == RT_TRANSPORT_AUTO && context->program->step_count > 0)
    status = rt_node_join(&context->node, context->comm, settings->ranks_per_node);
  RT_TRY(rt_agree(context, status == RT_OK ? rt_plan_locally(context, sizes) : status));
  status = rt_tasks_connect(context);
  RT_TRY(rt_agree(context, status == RT_OK ? rt_tasks_finish(context) : status));
#ifdef REDIST_CHECK
  RT_TRY(rt_verify_signatures(context));
#endif
  return RT_OK;
}

RT_API int rt_create(MPI_Comm comm, const rt_program *program, const int64_t *sizes, int status,
                     rt_context **context) {
  *context = NULL;
  MPI_Comm own;
  RT_TRY(rt_duplicate(comm, &own));
  rt_context *created = calloc(1, sizeof *created);
  if (status == RT_OK && !created)
    status = RT_ERROR_NO_MEMORY;
  if (status == RT_OK && program->size_count > 0 && !sizes)
    status = RT_ERROR_ARGUMENT;
  rt_settings settings = {0};
  status = rt_agree_on_settings(own, status, &settings);
  if (!created) {
    MPI_Comm_free(&own);
    return status;
  }
  created->comm = own;
  created->program = program;
  if (status == RT_OK)
    status = rt_set_up(created, sizes, &settings);
  if (status == RT_OK)
    *context = created;
  else
    rt_destroy(created);
  return status;
}

RT_API void rt_destroy(rt_context *context) {
  if (!context)
    return;
  rt_tasks_free(context);
  rt_call_free(context);
  rt_node_leave(&context->node);
  MPI_Comm_free(&context->comm);
  rt_pool_release(&context->pool);
  rt_pool_release(&context->argument_pool);
  rt_pool_release(&context->scratch);
  free(context);
}

RT_API void *rt_allocate(rt_context *context, int64_t count, int64_t size) {
  int64_t bytes;
  if (count < 0 || size < 0 || !rd_multiply(count, size, &bytes))
    return NULL;
  return RT_NEW(&context->pool, char, rd_max(bytes, RT_CACHE_LINE));
}

RT_API MPI_Comm rt_comm(const rt_context *context) {
  return context->comm;
}

RT_API int rt_rank(const rt_context *context) {
  return context->rank;
}

RT_API bool rt_is_idle(const rt_context *context) {
  return context->idle;
}

RT_API const redist_layout *rt_layout(const rt_context *context, int layout) {
  return &context->layouts[layout];
}

RT_API void *rt_slot(const rt_context *context, int slot) {
  return context->slots[slot];
}

RT_API void *rt_shared_argument(rt_context *context, int index) {
  if (index < 0 || index >= context->program->argument_count)
    return NULL;
  void **buffer = &context->arguments[index];
  int64_t bytes = rd_max(rt_array_bytes(context, context->program->ports[index]), RT_CACHE_LINE);
  if (!*buffer)
    *buffer = rt_node_share_buffer(&context->node, context->comm, index, bytes);
  if (!*buffer) {
    void *unshared = RT_NEW(&context->argument_pool, char, bytes);
    if (rt_agree(context, unshared ? RT_OK : RT_ERROR_NO_MEMORY) == RT_OK)
      *buffer = unshared;
  }
  return *buffer;
}

RT_API int64_t rt_workspace_bytes(const rt_context *context) {
  return (int64_t)sizeof *context + context->pool.bytes + rt_node_ring_bytes(&context->node);
}

RT_API int rt_check_memory_limit(rt_context *context) {
  bool fits = rt_workspace_bytes(context) <= context->program->memory_limit;
  return rt_agree(context, fits ? RT_OK : RT_ERROR_MEMORY_LIMIT);
}

RT_API const char *rt_error_string(int status) {
  static const char *const messages[] = {
      [RT_OK] = "success",
      [RT_ERROR_ARGUMENT] = "an argument is not valid",
      [RT_ERROR_TOO_FEW_RANKS] = "the communicator has fewer ranks than the meshes need",
      [RT_ERROR_NO_MEMORY] = "a rank is out of memory",
      [RT_ERROR_MPI] = "an MPI call failed, or MPI is not running",
      [RT_ERROR_SIZES_DIFFER] = "the ranks passed different sizes",
      [RT_ERROR_BAD_SIZE] = "a size is negative, too large, or does not fit a layout",
      [RT_ERROR_ENVIRONMENT] = ("REDIST_TRANSPORT must be auto, mpi or datatype, and "
                                "REDIST_RANKS_PER_NODE a positive number, the same on every rank"),
      [RT_ERROR_SIGNATURE] = "the two ends of a message have different type signatures",
      [RT_ERROR_MEMORY_LIMIT] = "a rank needs more workspace than the memory limit allows"};
  return status >= RT_OK && status <= RT_ERROR_MEMORY_LIMIT ? messages[status] : "unknown error";
}
