/* The life of a plan. */
#include "runtime/program/runtime.h"

#include <stdlib.h>

#include "runtime/program/call.h"
#include "runtime/program/sizes.h"
#include "runtime/program/tasks.h"
#include "runtime/program/trace.h"
#include "support/checked.h"

RT_API int rt_agree(rt_context *context, int status) {
  return rt_engine_agree(&context->engine, status);
}

_Static_assert(sizeof(rt_context) <= RD_PLAN_BYTES / 4, "the compiler counts on this");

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

static int rt_plan_locally(rt_context *context, const int64_t *sizes, const int *nodes) {
  RT_TRY(rt_resolve_layouts(context, sizes));
  RT_TRY(rt_allocate_slots(context));
  RT_TRY(rt_call_prepare(context));
  return rt_tasks_route(context, nodes);
}

/* Under a limit, staging takes half of what is left, as more tables follow. */
static void rt_limit_staging(rt_context *context) {
  const rt_program *program = context->program;
  int64_t *budget = &context->engine.staging_budget;
  if (program->staging_bytes > 0)
    *budget = program->staging_bytes;
  if (program->memory_limit > 0) {
    int64_t left = program->memory_limit - program->scratch_bytes - rt_workspace_bytes(context);
    *budget = rd_min(*budget, left / 2);
  }
}

static int rt_find_busy_ranks(rt_context *context) {
  const rt_task *task = context->tasks;
  while (task && !task->late)
    task = task->next;
  if (!task)
    return RT_OK;
  return rt_agree(context,
                  RT_MPI(MPI_Comm_split(rt_comm(context), context->idle ? MPI_UNDEFINED : 0, 0,
                                        &context->busy_ranks)));
}

/* Leaves the caller a table, or NULL where routes through nodes have no use or no room. */
static int rt_list_nodes(rt_context *context, int **nodes) {
  const rt_node *node = &context->engine.node;
  if (node->size == 0 || node->size == context->size || rt_is_limited(context))
    return RT_OK;
  int *table = malloc((size_t)context->size * sizeof *table);
  int status = rt_agree(context, table ? RT_OK : RT_ERROR_NO_MEMORY);
  if (status == RT_OK)
    status = RT_MPI(MPI_Allgather(node->ranks, 1, MPI_INT, table, 1, MPI_INT, rt_comm(context)));
  for (int rank = 0; table && status == RT_OK && rank < context->size; rank++)
    if (table[rank] != rank)
      *nodes = table;
  if (!*nodes)
    free(table);
  return status;
}

static int rt_set_up(rt_context *context, const int64_t *sizes) {
  rt_network *network = &context->engine.network;
  context->rank = network->rank;
  context->size = network->size;
  /* A memory limit cannot count what MPI keeps for datatypes. */
  network->tries_types = context->program->memory_limit == 0;
  RT_TRY(rt_compare_sizes(network->comm, sizes, context->program->size_count));
  int *nodes = NULL, status = rt_list_nodes(context, &nodes);
  if (status == RT_OK)
    status = rt_plan_locally(context, sizes, nodes);
  rt_limit_staging(context);
  status = rt_tasks_settle(context, nodes, status);
  free(nodes);
  RT_TRY(rt_engine_connect(&context->engine, &context->pool, context->tasks, status));
  RT_TRY(rt_find_busy_ranks(context));
  return network->settings.traces ? rt_trace_open(context, getenv("REDIST_TRACE")) : RT_OK;
}

RT_API int rt_create(MPI_Comm comm, const rt_program *program, const int64_t *sizes, int status,
                     rt_context **context) {
  *context = NULL;
  rt_engine_options options = {.channel_count = rt_count_channels(program),
                               .buffer_count = program->argument_count};
  rt_context *created = calloc(1, sizeof *created);
  if (!created) {
    rt_engine unused;
    return rt_engine_open(&unused, comm, status == RT_OK ? RT_ERROR_NO_MEMORY : status, options);
  }
  if (status == RT_OK && program->size_count > 0 && !sizes)
    status = RT_ERROR_ARGUMENT;
  created->program = program;
  created->busy_ranks = MPI_COMM_NULL;
  status = rt_engine_open(&created->engine, comm, status, options);
  if (status == RT_OK)
    status = rt_set_up(created, sizes);
  if (status == RT_OK)
    *context = created;
  else
    rt_destroy(created);
  return status;
}

RT_API void rt_destroy(rt_context *context) {
  if (!context)
    return;
  rt_engine_drain(&context->engine);
  rt_trace_close(context);
  rt_tasks_free(context->tasks);
  rt_call_free(context);
  if (context->busy_ranks != MPI_COMM_NULL)
    MPI_Comm_free(&context->busy_ranks);
  rt_engine_close(&context->engine);
  rt_pool_release(&context->pool);
  rt_pool_release(&context->argument_pool);
  rt_pool_release(&context->common_pool);
  rt_pool_release(&context->scratch);
  free(context);
}

RT_API void *rt_allocate(rt_context *context, int64_t count, int64_t size) {
  int64_t bytes;
  if (count < 0 || size < 0 || !rd_multiply(count, size, &bytes))
    return NULL;
  return RT_NEW(&context->pool, char, rd_max(bytes, RT_CACHE_LINE));
}

RT_API int rt_reserve_common(rt_context *context, int64_t bytes) {
  if (bytes <= context->common_bytes)
    return RT_OK;
  rt_pool_release(&context->common_pool);
  context->common = RT_NEW(&context->common_pool, char, bytes);
  context->common_bytes = context->common ? bytes : 0;
  return context->common ? RT_OK : RT_ERROR_NO_MEMORY;
}

RT_API void *rt_common_slot(const rt_context *context) {
  return context->common;
}

RT_API bool rt_is_limited(const rt_context *context) {
  return context->program->memory_limit > 0;
}

RT_API MPI_Comm rt_comm(const rt_context *context) {
  return context->engine.network.comm;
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
    *buffer = rt_engine_share_buffer(&context->engine, index, bytes);
  if (!*buffer) {
    void *unshared = RT_NEW(&context->argument_pool, char, bytes);
    if (rt_agree(context, unshared ? RT_OK : RT_ERROR_NO_MEMORY) == RT_OK)
      *buffer = unshared;
  }
  return *buffer;
}

RT_API int64_t rt_workspace_bytes(const rt_context *context) {
  return (int64_t)sizeof *context + context->pool.bytes + context->common_pool.bytes +
         rt_engine_bytes(&context->engine);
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
      [RT_ERROR_ENVIRONMENT] =
          ("REDIST_TRANSPORT must be auto, mpi or datatype, and "
           "REDIST_RANKS_PER_NODE a positive number, the same on every rank; "
           "REDIST_TUNE must be on or off, and REDIST_TRACE a file that can be written"),
      [RT_ERROR_SIGNATURE] = "the two ends of a message have different type signatures",
      [RT_ERROR_MEMORY_LIMIT] = "a rank needs more workspace than the memory limit allows",
      [RT_ERROR_ASSERTION] = "an assertion of the program failed",
      [RT_ERROR_CALLBACK] = "a host callback failed"};
  return status >= RT_OK && status <= RT_ERROR_CALLBACK ? messages[status] : "unknown error";
}
