/* Reads the REDIST_ variables. */
#include "runtime/base/settings.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static int rt_read_transport(const char *text, rt_transport *transport) {
  static const char *const names[] = {"auto", "mpi", "datatype"};
  for (*transport = RT_TRANSPORT_AUTO; *transport <= RT_TRANSPORT_DATATYPE; ++*transport)
    if (strcmp(text, names[*transport]) == 0)
      return RT_OK;
  return RT_ERROR_ENVIRONMENT;
}

RT_API int rt_read_settings(rt_settings *settings) {
  *settings = (rt_settings){RT_TRANSPORT_AUTO, 0};
  const char *text = getenv("REDIST_TRANSPORT");
  if (text && *text)
    RT_TRY(rt_read_transport(text, &settings->transport));
  text = getenv("REDIST_RANKS_PER_NODE");
  if (text && *text) {
    char *end;
    long ranks = strtol(text, &end, 10);
    if (*end || ranks < 1 || ranks > INT_MAX)
      return RT_ERROR_ENVIRONMENT;
    settings->ranks_per_node = (int)ranks;
  }
  return RT_OK;
}
