/* Reads the REDIST_ variables. */
#include "runtime/base/settings.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The index of the variable's value among the choices, which end in NULL. The first is the default,
 * and -1 stands for any other value. */
static int rt_read_choice(const char *variable, const char *const *choices) {
  const char *text = getenv(variable);
  for (int i = 0; choices[i]; i++)
    if (!text || !*text || strcmp(text, choices[i]) == 0)
      return i;
  return -1;
}

RT_API int rt_read_settings(rt_settings *settings) {
  static const char *const transports[] = {"auto", "mpi", "datatype", NULL};
  static const char *const switches[] = {"on", "off", NULL};
  int transport = rt_read_choice("REDIST_TRANSPORT", transports);
  int tuning = rt_read_choice("REDIST_TUNE", switches);
  if (transport < 0 || tuning < 0)
    return RT_ERROR_ENVIRONMENT;
  *settings = (rt_settings){.transport = (rt_transport_choice)transport, .tunes = tuning == 0};
  const char *trace = getenv("REDIST_TRACE"), *text = getenv("REDIST_RANKS_PER_NODE");
  settings->traces = trace && *trace;
  if (text && *text) {
    char *end;
    long ranks = strtol(text, &end, 10);
    if (*end || ranks < 1 || ranks > INT_MAX)
      return RT_ERROR_ENVIRONMENT;
    settings->ranks_per_node = (int)ranks;
  }
  return RT_OK;
}
