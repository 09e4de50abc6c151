/* Sums a suite up: for each method of ours, its mean and its least gain on what it is held against.
 */
#include <math.h>

#include "figures.h"
#include "method.h"

/* NULL if the two share no case. The best peer stands in for a NULL rival. */
static json_t *compare(const char *suite, const json_t *results, const char *method,
                       const char *rival) {
  double logs = 0, least = 0;
  const char *least_case = NULL;
  int count = 0;
  for (size_t i = 0; i < json_array_size(results); i++) {
    const json_t *result = json_array_get(results, i);
    double own = bench_seconds(result, method, "median");
    double other = rival ? bench_seconds(result, rival, "median") : bench_best_peer(result);
    if (own == 0 || other == 0)
      continue;
    logs += log(other / own);
    if (count++ == 0 || other / own < least) {
      least = other / own;
      least_case = bench_string(result, "name");
    }
  }
  if (count == 0)
    return NULL;
  return json_pack("{ss ss ss si sf sf ss}", "suite", suite, "method", method, "against",
                   rival ? rival : "best peer", "cases", count, "mean", exp(logs / count), "least",
                   least, "least_case", least_case);
}

void bench_add_summary(json_t *report) {
  json_t *summary = json_array(), *results;
  const char *suite;
  json_object_foreach(json_object_get(report, "suites"), suite, results) {
    for (const bench_method *method = bench_methods; method->name; method++) {
      json_t *row =
          method->role == BENCH_OURS ? compare(suite, results, method->name, method->rival) : NULL;
      if (row)
        json_array_append_new(summary, row);
    }
  }
  json_object_set_new(report, "summary", summary);
}
