/* redist-bench: builds the cases, has the ranks time them, and writes the report. */
#include <errno.h>
#include <ftw.h>
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "exchange.h"
#include "figures.h"
#include "launch.h"
#include "program.h"
#include "support/files.h"
#include "worker.h"

static json_t *describe_machine(redist_arena *arena) {
  char mpi[MPI_MAX_LIBRARY_VERSION_STRING];
  int length;
  MPI_Get_library_version(mpi, &length);
  rd_text cpu = {.arena = arena};
  rd_file_read("/proc/cpuinfo", &cpu, NULL);
  const char *model = strstr(rd_text_string(&cpu), "model name\t: ");
  model = model ? strchr(model, ':') + 2 : "An unnamed processor";
  return json_pack("{ss% si ss%}", "processor", model, strcspn(model, "\n"), "cores",
                   (int)sysconf(_SC_NPROCESSORS_ONLN), "mpi", mpi, strcspn(mpi, ",\n"));
}

static rd_file json_file(redist_arena *arena, const char *path, const json_t *value) {
  char *dump = json_dumps(value, JSON_INDENT(1) | JSON_REAL_PRECISION(4));
  const char *text = rd_format(arena, "%s\n", dump);
  free(dump);
  return (rd_file){path, text, strlen(text)};
}

static redist_status calibrate(redist_arena *arena, const bench_options *options, json_t *profile,
                               redist_error *error) {
  RD_TRY(bench_run_calibration(arena, options, profile, error));
  rd_file file = json_file(arena, options->calibrate, profile);
  return rd_files_write(arena, &file, 1, error);
}

static redist_status benchmark(redist_arena *arena, const bench_options *options, json_t *report,
                               redist_error *error) {
  json_object_set_new(report, "machine", describe_machine(arena));
  json_object_set_new(report, "samples", json_integer(options->samples));
  json_object_set_new(report, "rewrite", json_boolean(!options->unchanged));
  RD_TRY(bench_run_suites(arena, options, report, error));
  bench_add_summary(report);
  rd_text tables = {.arena = arena}, chart = {.arena = arena};
  bench_write_tables(report, &tables);
  fputs(rd_text_string(&tables), stdout);
  fflush(stdout);
  bench_write_chart(report, &chart);
  rd_file files[2];
  int count = 0;
  if (options->json)
    files[count++] = json_file(arena, options->json, report);
  if (options->svg)
    files[count++] = (rd_file){options->svg, chart.data, chart.length};
  return rd_files_write(arena, files, count, error);
}

static redist_status list(redist_arena *arena, const bench_options *options, redist_error *error) {
  bench_problems problems;
  RD_TRY(bench_select(arena, options, NULL, &problems, error));
  for (int i = 0; i < problems.count; i++) {
    const bench_case *text = &problems.items[i].text;
    printf("%-16s %-8s %-13s %s -> %s%s\n", text->name, text->mesh, text->element, text->from,
           text->transposed ? "transposed " : "", text->to);
  }
  for (const bench_exchange *exchange = bench_exchanges; exchange->name; exchange++)
    if (bench_wants_exchange(arena, options, exchange->name))
      printf("%-16s an exchange by the library\n", exchange->name);
  for (const char *const *name = bench_programs; *name; name++)
    if (bench_wants_program(arena, options, *name))
      printf("%-16s a whole program\n", *name);
  return REDIST_OK;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

/* Ctrl-C stops the child too, and its failure then leads to cleaning up. */
static void survive_once(int number) {
  (void)number;
}

static redist_status run(redist_arena *arena, bench_options *options, redist_error *error) {
  if (options->worker)
    return bench_work(arena, options, error);
  if (options->list)
    return list(arena, options, error);
  const char *keep = options->keep, *root = getenv("TMPDIR");
  if (!keep)
    options->keep = rd_format(arena, "%s/redist-bench-XXXXXX", root && *root ? root : P_tmpdir);
  if (keep ? mkdir(keep, 0777) != 0 && errno != EEXIST : !mkdtemp((char *)options->keep))
    return rd_fail(error, REDIST_INVALID, "cannot create %s: %s", options->keep, strerror(errno));
  sigaction(SIGINT, &(struct sigaction){.sa_handler = survive_once, .sa_flags = (int)SA_RESETHAND},
            NULL);
  json_t *output = json_pack("{si}", "version", 1);
  redist_status status =
      (options->calibrate ? calibrate : benchmark)(arena, options, output, error);
  json_decref(output);
  if (!keep)
    nftw(options->keep, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
  return status;
}

static redist_status run_guarded(redist_arena *arena, bench_options *options, redist_error *error) {
  RD_RETURN_GUARDED(arena, error, run(arena, options, error));
}

int main(int argc, char **argv) {
  redist_error error = {.message = "out of memory"};
  bench_options options;
  redist_arena *arena = redist_arena_create();
  bool succeeded = arena && bench_options_parse(argc, argv, &options, &error) == REDIST_OK &&
                   (options.answered || run_guarded(arena, &options, &error) == REDIST_OK);
  if (!succeeded)
    fprintf(stderr, "redist-bench: %s\n", error.message);
  redist_arena_destroy(arena);
  return !succeeded;
}
