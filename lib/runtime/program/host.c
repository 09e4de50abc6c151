#include "runtime/program/host.h"

#include <stdio.h>
#include <string.h>

#include "runtime/program/call.h"

/* Only a call's first failure counts. */
static void rt_note_failure(rt_host *host, int status, const char *message) {
  if (host->status != RT_OK)
    return;
  host->status = status;
  snprintf(host->message, sizeof host->message, "%s", message);
}

RT_API int rt_fail_assertion(rt_context *context, const rt_operand *tiles,
                             const int64_t *constants) {
  rt_note_failure(rt_host_of(context), RT_ERROR_ASSERTION, tiles->data);
  return constants[0] ? RT_ERROR_ASSERTION : RT_OK;
}

_Static_assert(sizeof(redist_host_array) <= 8 * sizeof(int64_t), "the compiler counts on this");

RT_API int rt_call_back(rt_context *context, const rt_operand *tiles, const int64_t *constants) {
  rt_host *host = rt_host_of(context);
  const char *element = tiles[0].data;
  const int64_t index = constants[0], *sizes = constants + 3;
  const int arguments = (int)constants[1], results = (int)constants[2], count = arguments + results;
  tiles += 2;
  redist_host_array *arrays = tiles[count + 1].data;
  for (int i = 0; i < count; i++, element += strlen(element) + 1) {
    const rt_tile *tile = tiles[i].tile;
    arrays[i] = (redist_host_array){tiles[i].data, element, tile->count * sizes[i],
                                    tile->layout->dim_count, tile->extents};
  }
  int outcome = results > 0;
  if (host->callback && host->status == RT_OK)
    outcome = host->callback(host->user, index, arguments, arrays, results, arrays + arguments);
  *(unsigned char *)tiles[count].data = outcome == 0;
  if (outcome == 0)
    return RT_OK;
  for (int i = arguments; i < count; i++)
    if (arrays[i].bytes > 0)
      memset(arrays[i].data, 0, (size_t)arrays[i].bytes);
  char message[sizeof host->message];
  if (host->callback)
    snprintf(message, sizeof message, "callback %lld returned %d", (long long)index, outcome);
  else
    snprintf(message, sizeof message, "callback %lld has results, but no function is set",
             (long long)index);
  rt_note_failure(host, RT_ERROR_CALLBACK, message);
  return RT_OK;
}
