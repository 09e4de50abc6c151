/* Runs this same program under mpirun, once for each suite and number of ranks. */
#include "launch.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "build.h"
#include "exchange.h"
#include "method.h"
#include "program.h"
#include "support/process.h"

typedef enum { SHARED_MEMORY, LOOPBACK, BETWEEN_HOSTS } network;

typedef struct {
  redist_arena *arena;
  const bench_options *options;
  redist_error *error;
  int done, total; /* Cases. */
} launcher;

/* Open MPI takes its settings from the environment. Between hosts, they are the user's. */
static void choose_network(network kind) {
  if (kind == BETWEEN_HOSTS)
    return;
  setenv("OMPI_MCA_pml", "ob1", 1);
  setenv("OMPI_MCA_btl", kind == LOOPBACK ? "self,tcp" : "self,vader", 1);
  setenv("OMPI_MCA_btl_tcp_if_include", "lo", 1);
  setenv("OMPI_MCA_oob_tcp_if_include", "lo", 1);
  setenv("OMPI_MCA_rmaps_base_oversubscribe", "1", 1);
}

static const char **command_line(const launcher *l, const char *suite, int ranks, network kind) {
  const bench_options *options = l->options;
  const char **words = RD_NEW(l->arena, const char *, options->argument_count + 10), **next = words;
  *next++ = options->mpirun;
  *next++ = "-n";
  *next++ = rd_format(l->arena, "%d", ranks);
  if (kind == BETWEEN_HOSTS) {
    *next++ = "-host";
    *next++ = options->hosts;
  }
  *next++ = rd_process_sibling(l->arena, "redist-bench");
  for (int i = 1; i < options->argument_count; i++)
    *next++ = options->arguments[i];
  *next++ = rd_format(l->arena, "--keep=%s", options->keep);
  *next = rd_format(l->arena, "--worker=%s", suite);
  return words;
}

/* Appends each line of JSON that the ranks print to `results`. */
static redist_status launch(launcher *l, const char *suite, int ranks, network kind,
                            json_t *results) {
  rd_process mpirun;
  char *line = NULL;
  size_t capacity = 0;
  choose_network(kind);
  RD_TRY(rd_process_start(command_line(l, suite, ranks, kind), &mpirun, l->error));
  while (getline(&line, &capacity, mpirun.output) > 0) {
    json_t *result = json_loads(line, 0, NULL);
    const char *name = json_string_value(json_object_get(result, "name"));
    if (name)
      fprintf(stderr, "[%d/%d] %s: %s\n", ++l->done, l->total, suite, name);
    if (result)
      json_array_append_new(results, result);
    else
      fputs(line, stderr);
  }
  free(line);
  return rd_process_finish(&mpirun, l->error);
}

static json_t *add_suite(json_t *report, const char *suite) {
  json_t *results = json_array();
  json_object_set_new(json_object_get(report, "suites"), suite, results);
  return results;
}

static redist_status run_cases(launcher *l, const char *suite, const bench_problems *problems,
                               json_t *report) {
  json_t *results = problems->count ? add_suite(report, suite) : NULL;
  for (int i = 0; i < problems->count; i++) {
    int ranks = problems->items[i].ranks, first = 0;
    while (problems->items[first].ranks != ranks)
      first++;
    if (first == i)
      RD_TRY(launch(l, suite, ranks, strcmp(suite, "tcp") ? SHARED_MEMORY : LOOPBACK, results));
  }
  return REDIST_OK;
}

static redist_status run_programs(launcher *l, json_t *report) {
  bool found = false;
  for (const char *const *name = bench_programs; *name; name++) {
    if (!bench_wants_program(l->arena, l->options, *name))
      continue;
    fprintf(stderr, "compiling %s\n", *name);
    RD_TRY(bench_build_program(l->arena, l->options, *name, &found, l->error));
    if (!found) {
      json_array_append_new(json_object_get(report, "absent"), json_string("xla"));
      break;
    }
  }
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  return found ? launch(l, "programs", 2, SHARED_MEMORY, add_suite(report, "programs")) : REDIST_OK;
}

static redist_status check_methods(const launcher *l, json_t *absent) {
  bool any = false;
  for (const bench_method *method = bench_methods; method->name; method++) {
    if (!bench_matches(l->arena, l->options->methods, method->name))
      continue;
    any = true;
    if (method->library && !dlopen(method->library, RTLD_LAZY))
      json_array_append_new(absent, json_string(method->name));
  }
  return any ? REDIST_OK
             : rd_fail(l->error, REDIST_INVALID, "no method matches '%s'", l->options->methods);
}

redist_status bench_run_suites(redist_arena *arena, const bench_options *options, json_t *report,
                               redist_error *error) {
  static const char *const suites[] = {"node", "tcp", "many"};
  launcher l = {.arena = arena, .options = options, .error = error};
  bench_problems all, chosen[RD_COUNT(suites)];
  RD_TRY(bench_select(arena, options, NULL, &all, error));
  for (size_t s = 0; s < RD_COUNT(suites); s++) {
    RD_TRY(bench_select(arena, options, suites[s], &chosen[s], error));
    l.total += chosen[s].count;
  }
  for (const char *const *name = bench_programs; *name; name++)
    l.total += bench_wants_program(arena, options, *name);
  int exchanges = 0;
  for (const bench_exchange *exchange = bench_exchanges; exchange->name; exchange++)
    exchanges += bench_wants_exchange(arena, options, exchange->name);
  l.total += exchanges;
  if (l.total == 0)
    return rd_fail(error, REDIST_INVALID, "no case matches; --list names them");
  json_object_set_new(report, "suites", json_object());
  json_object_set_new(report, "absent", json_array());
  RD_TRY(check_methods(&l, json_object_get(report, "absent")));
  if (all.count > 0) {
    fprintf(stderr, "compiling %d cases\n", all.count);
    RD_TRY(bench_build_cases(arena, options, &all, error));
  }
  for (size_t s = 0; s < RD_COUNT(suites); s++)
    RD_TRY(run_cases(&l, suites[s], &chosen[s], report));
  if (exchanges > 0)
    RD_TRY(launch(&l, "library", 2, SHARED_MEMORY, add_suite(report, "library")));
  return run_programs(&l, report);
}

redist_status bench_run_calibration(redist_arena *arena, const bench_options *options,
                                    json_t *profile, redist_error *error) {
  launcher l = {.arena = arena, .options = options, .error = error};
  json_t *paths = json_array();
  if (!options->hosts)
    fputs("no --hosts given, so TCP on loopback stands in for the network\n", stderr);
  /* The network goes first, while the environment is still the user's. */
  redist_status status =
      launch(&l, "calibration", 2, options->hosts ? BETWEEN_HOSTS : LOOPBACK, paths);
  if (status == REDIST_OK)
    status = launch(&l, "calibration", 2, SHARED_MEMORY, paths);
  const json_t *between = json_array_get(paths, 0), *within = json_array_get(paths, 1);
  json_object_set_new(profile, "ranks_per_node", json_integer(sysconf(_SC_NPROCESSORS_ONLN)));
  json_object_set(profile, "copy_bytes_per_second",
                  json_object_get(within, "copy_bytes_per_second"));
  json_object_set(profile, "within_node", json_object_get(within, "path"));
  json_object_set(profile, "between_nodes", json_object_get(between, "path"));
  json_decref(paths);
  return status;
}
