/* Where results overlap arguments, the smaller of the two sides goes through a reserve: arguments
 * are copied there first, or results are made there and copied out last. A rank that was given bad
 * pointers runs on zeroed memory before it fails, since its peers wait for its messages. */
#include "runtime/program/call.h"

#include <string.h>
#include <sys/mman.h>

#include "runtime/program/sizes.h"
#include "runtime/program/trace.h"
#include "support/checked.h"

typedef struct {
  int64_t bytes;
  char *given;
  char *substitute; /* NULL unless it takes the place of `given` in this call. */
  bool clashes;
} rt_call_tile;

/* Address space, which takes memory only where it has been touched. */
typedef struct {
  char *start;
  int64_t bytes;
} rt_reserve;

struct rt_call_state {
  int argument_count, tile_count;
  rt_call_tile *tiles;
  int filled_count;
  rt_call_tile **filled; /* The results that are not empty, by address. */
  rt_reserve reserve;
  rt_reserve stand_in; /* Only during a call with bad pointers. */
  rt_host *host;
};

static int rt_reserve_map(rt_reserve *reserve, int64_t bytes) {
  if (bytes == 0)
    return RT_OK;
  void *start = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED)
    return RT_ERROR_NO_MEMORY;
  *reserve = (rt_reserve){start, bytes};
  return RT_OK;
}

static void rt_reserve_unmap(rt_reserve *reserve) {
  if (reserve->start)
    munmap(reserve->start, (size_t)reserve->bytes);
  *reserve = (rt_reserve){0};
}

static int64_t rt_call_room(const rt_call_tile *tile) {
  return rd_capped_product(rd_ceil_divide(tile->bytes, RT_CACHE_LINE), RT_CACHE_LINE);
}

static int64_t rt_call_clashing_room(const rt_call_state *call, int first, int end) {
  int64_t room = 0;
  for (int i = first; i < end; i++)
    if (call->tiles[i].clashes)
      room = rd_capped_sum(room, rt_call_room(&call->tiles[i]));
  return room;
}

/* The tables are not workspace, which a memory limit may have filled. */
RT_API int rt_call_prepare(rt_context *context) {
  const rt_program *program = context->program;
  int arguments = program->argument_count, count = arguments + program->result_count;
  rt_call_state *call = RT_NEW(&context->argument_pool, rt_call_state, 1);
  rt_call_tile *tiles = RT_NEW(&context->argument_pool, rt_call_tile, count);
  rt_call_tile **filled = RT_NEW(&context->argument_pool, rt_call_tile *, program->result_count);
  rt_host *host = program->may_fail ? RT_NEW(&context->argument_pool, rt_host, 1) : NULL;
  if (!call || !tiles || !filled || (program->may_fail && !host))
    return RT_ERROR_NO_MEMORY;
  *call = (rt_call_state){.argument_count = arguments,
                          .tile_count = count,
                          .tiles = tiles,
                          .filled = filled,
                          .host = host};
  context->call = call;
  for (int i = 0; i < count; i++) {
    tiles[i] = (rt_call_tile){.bytes = rt_array_bytes(context, program->ports[i]), .clashes = true};
    if (i >= arguments && tiles[i].bytes > 0)
      filled[call->filled_count++] = &tiles[i];
  }
  return rt_reserve_map(&call->reserve, rd_min(rt_call_clashing_room(call, 0, arguments),
                                               rt_call_clashing_room(call, arguments, count)));
}

RT_API void rt_call_free(rt_context *context) {
  if (context->call)
    rt_reserve_unmap(&context->call->reserve);
}

static uintptr_t rt_call_start(const rt_call_tile *tile) {
  return (uintptr_t)tile->given;
}

static uintptr_t rt_call_end(const rt_call_tile *tile) {
  return (uintptr_t)tile->given + (uintptr_t)tile->bytes;
}

/* Shell's sort, as qsort may allocate. */
static void rt_call_sort_results(rt_call_state *call) {
  rt_call_tile **results = call->filled;
  for (int gap = call->filled_count; gap > 1;) {
    gap = gap / 3 + 1;
    for (int i = gap; i < call->filled_count; i++) {
      rt_call_tile *moving = results[i];
      int at = i;
      for (; at >= gap && rt_call_start(results[at - gap]) > rt_call_start(moving); at -= gap)
        results[at] = results[at - gap];
      results[at] = moving;
    }
  }
}

static bool rt_call_is_valid(const rt_call_state *call) {
  for (int i = 0; i < call->tile_count; i++)
    if (!call->tiles[i].given && call->tiles[i].bytes > 0)
      return false;
  for (int k = 1; k < call->filled_count; k++)
    if (rt_call_end(call->filled[k - 1]) > rt_call_start(call->filled[k]))
      return false;
  return true;
}

static int rt_call_first_result_past(const rt_call_state *call, uintptr_t address) {
  int low = 0, high = call->filled_count;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (rt_call_end(call->filled[middle]) > address)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

/* Marks the tiles whose overlap would change a value. */
static void rt_call_find_clashes(rt_call_state *call, const int *times) {
  for (int i = 0; i < call->argument_count; i++) {
    rt_call_tile *argument = &call->tiles[i];
    if (argument->bytes == 0)
      continue;
    for (int k = rt_call_first_result_past(call, rt_call_start(argument));
         k < call->filled_count && rt_call_start(call->filled[k]) < rt_call_end(argument); k++) {
      rt_call_tile *result = call->filled[k];
      bool in_step = result->given == argument->given;
      if (!times || times[i] >= times[result - call->tiles] + in_step)
        argument->clashes = result->clashes = true;
    }
  }
}

static void rt_call_substitute(rt_call_state *call, int first, int end, char *memory,
                               void **tiles) {
  for (int i = first; i < end; i++)
    if (call->tiles[i].clashes) {
      tiles[i] = call->tiles[i].substitute = memory;
      memory += rt_call_room(&call->tiles[i]);
    }
}

static int rt_call_stand_in(rt_call_state *call, void **tiles) {
  for (int i = 0; i < call->tile_count; i++) {
    rt_call_tile *tile = &call->tiles[i];
    tile->clashes = tile->bytes > 0 && (i >= call->argument_count || !tile->given);
  }
  if (rt_reserve_map(&call->stand_in, rt_call_clashing_room(call, 0, call->tile_count)) != RT_OK)
    return RT_ERROR_ARGUMENT;
  rt_call_substitute(call, 0, call->tile_count, call->stand_in.start, tiles);
  return RT_OK;
}

RT_API void rt_list_tiles(const rt_program *program, const void *const *arguments,
                          void *const *results, void **tiles) {
  for (int i = 0; i < program->argument_count; i++)
    *tiles++ = arguments ? (void *)arguments[i] : NULL;
  for (int k = 0; k < program->result_count; k++)
    *tiles++ = results ? results[k] : NULL;
}

RT_API int rt_begin_call(rt_context *context, void **tiles) {
  rt_call_state *call = context->call;
  int arguments = call->argument_count, count = call->tile_count;
  for (int i = 0; i < count; i++)
    call->tiles[i] = (rt_call_tile){.bytes = call->tiles[i].bytes, .given = tiles[i]};
  rt_call_sort_results(call);
  if (!rt_call_is_valid(call))
    return rt_call_stand_in(call, tiles);
  rt_call_find_clashes(call, context->program->port_times);
  if (rt_call_clashing_room(call, arguments, count) < rt_call_clashing_room(call, 0, arguments))
    rt_call_substitute(call, arguments, count, call->reserve.start, tiles);
  else
    rt_call_substitute(call, 0, arguments, call->reserve.start, tiles);
  for (const rt_call_tile *tile = call->tiles; tile < call->tiles + arguments; tile++)
    if (tile->substitute)
      memcpy(tile->substitute, tile->given, (size_t)tile->bytes);
  return RT_OK;
}

RT_API rt_host *rt_host_of(const rt_context *context) {
  return context->call->host;
}

RT_API int rt_set_callback(const rt_context *context, redist_callback *callback, void *user) {
  if (context && rt_host_of(context))
    *rt_host_of(context) = (rt_host){.callback = callback, .user = user};
  return context ? RT_OK : RT_ERROR_ARGUMENT;
}

RT_API const char *rt_failure(const rt_context *context) {
  return context && rt_host_of(context) ? rt_host_of(context)->message : "";
}

RT_API int rt_share_failure(rt_context *context, int status) {
  rt_host *host = rt_host_of(context);
  if (!host)
    return status;
  int own[2] = {(int)rd_max(status, host->status), context->rank}, worst[2];
  if (host->status == RT_OK)
    host->message[0] = '\0';
  host->status = RT_OK;
  RT_TRY(RT_MPI(MPI_Allreduce(own, worst, 1, MPI_2INT, MPI_MAXLOC, rt_comm(context))));
  if (worst[0] != RT_OK)
    RT_TRY(RT_MPI(
        MPI_Bcast(host->message, sizeof host->message, MPI_CHAR, worst[1], rt_comm(context))));
  return worst[0];
}

RT_API int rt_end_call(rt_context *context, int status) {
  rt_call_state *call = context->call;
  /* A body that failed may have left steps in flight on the caller's tiles. */
  rt_engine_drain(&context->engine);
  if (context->trace)
    rt_trace_mark(context->trace, -1);
  status = rt_share_failure(context, call->stand_in.start ? RT_ERROR_ARGUMENT : status);
  rt_reserve_unmap(&call->stand_in);
  for (int k = 0; k < call->filled_count && status == RT_OK; k++)
    if (call->filled[k]->substitute)
      memcpy(call->filled[k]->given, call->filled[k]->substitute, (size_t)call->filled[k]->bytes);
  return status;
}
