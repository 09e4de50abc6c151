/* The pairs are those of --feed and the donated ones; with neither, each result feeds its like. */
#include "runner/main_feed.h"

#include <stdio.h>
#include <string.h>

/* By its name or its number; -1 if there is none. */
static int64_t rt_feed_find(const redist_port *ports, int64_t count, const char *name,
                            size_t length) {
  for (int64_t k = 0; k < count; k++) {
    char number[24];
    snprintf(number, sizeof number, "%lld", (long long)k);
    if ((strlen(ports[k].name) == length && memcmp(ports[k].name, name, length) == 0) ||
        (strlen(number) == length && memcmp(number, name, length) == 0))
      return k;
  }
  return -1;
}

RT_API bool rt_feed_pair(const rt_call *call, int64_t *feeders, rt_npy_text *why) {
  const redist_signature *ports = call->entry->signature();
  bool any = call->feed_count > 0;
  for (int64_t k = 0; k < ports->argument_count; k++) {
    feeders[k] = ports->arguments[k].donated_to;
    any |= feeders[k] >= 0;
  }
  for (int i = 0; i < call->feed_count; i++) {
    const char *pair = call->feeds[i], *equals = strchr(pair, '=');
    int64_t result =
        equals ? rt_feed_find(ports->results, ports->result_count, pair, (size_t)(equals - pair))
               : -1;
    int64_t argument = equals ? rt_feed_find(ports->arguments, ports->argument_count, equals + 1,
                                             strlen(equals + 1))
                              : -1;
    if (result < 0 || argument < 0) {
      rt_npy_print(why, "expected RESULT=ARGUMENT after --feed, but %s has no such %s: '%s'",
                   call->entry->name, result < 0 ? "result" : "argument", pair);
      return false;
    }
    feeders[argument] = result;
  }
  if (!any && ports->result_count > ports->argument_count) {
    rt_npy_print(why, "say with --feed which results of %s become arguments", call->entry->name);
    return false;
  }
  for (int64_t k = 0; !any && k < ports->result_count; k++)
    feeders[k] = k;
  return true;
}
