/* Looks up figures in the report. */
#include "figures.h"

#include <string.h>

#include "method.h"

double bench_seconds(const json_t *result, const char *method, const char *which) {
  const json_t *times = json_object_get(json_object_get(result, "seconds"), method);
  return json_number_value(json_object_get(times, which));
}

double bench_best_peer(const json_t *result) {
  double best = 0;
  for (const bench_method *method = bench_methods; method->name; method++) {
    double seconds = bench_seconds(result, method->name, "median");
    if (method->role == BENCH_PEER && seconds > 0 && (best == 0 || seconds < best))
      best = seconds;
  }
  return best;
}

const char *bench_main_method(const json_t *result) {
  return bench_seconds(result, "redist", "median") > 0 ? "redist"
         : bench_seconds(result, "run", "median") > 0  ? "run"
                                                       : "mpi";
}

const char *bench_string(const json_t *object, const char *key) {
  const char *string = json_string_value(json_object_get(object, key));
  return string ? string : "";
}

int64_t bench_integer(const json_t *object, const char *key) {
  return json_integer_value(json_object_get(object, key));
}

const char *bench_suite_title(redist_arena *arena, const json_t *report, const char *suite) {
  const json_t *results = json_object_get(json_object_get(report, "suites"), suite);
  int64_t cores = bench_integer(json_object_get(report, "machine"), "cores");
  bool crowded = false;
  for (size_t i = 0; i < json_array_size(results); i++)
    crowded |= bench_integer(json_array_get(results, i), "ranks") > cores;
  const char *title = !strcmp(suite, "node")      ? "Two ranks on one node"
                      : !strcmp(suite, "tcp")     ? "Two ranks over TCP on loopback"
                      : !strcmp(suite, "many")    ? "More ranks on one node"
                      : !strcmp(suite, "library") ? "Halos and ghosts on two ranks"
                                                  : "Whole programs on two ranks";
  return rd_format(arena, "%s%s", title, crowded ? " (oversubscribed)" : "");
}
