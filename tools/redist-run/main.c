/* redist-run: compiles a program, builds it with its generated main, and starts it under MPI. */
#define _GNU_SOURCE
#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "archives.h"
#include "options.h"
#include "support/embedded.h"
#include "support/process.h"

extern const rd_embedded_file rd_default_passes[];

enum {
  PER_RANK_IR,
  SOURCE,
  REPORT,
  LOWERED,
  LLVM_DIALECT,
  LLVM_IR,
  BITCODE,
  OBJECT,
  EXECUTABLE,
  PRODUCT_COUNT
};
static const char *const product_names[PRODUCT_COUNT] = {
    "partitioned.mlir", "program.c",  "report.json", "lowered.mlir", "llvm.mlir",
    "program.ll",       "program.bc", "program.o",   "program"};

typedef struct {
  redist_arena *arena;
  redist_error *error;
  rd_run_options options;
  const char *directory, *products[PRODUCT_COUNT];
  json_t *report;
  rd_archives archives;
} job;

#define WORDS(...)                                                                                 \
  ((rd_words){(const char *[]){__VA_ARGS__}, (int)RD_COUNT(((const char *[]){__VA_ARGS__})), 0})

static void append(job *job, rd_words *command, rd_words words) {
  for (int i = 0; i < words.count; i++)
    RD_PUSH(job->arena, command, words.items[i]);
}

/* As an argument vector. */
static const char *const *finish(job *job, rd_words command) {
  for (int i = 0; job->options.verbose && i < command.count; i++)
    fprintf(stderr, "%s%c", command.items[i], i + 1 < command.count ? ' ' : '\n');
  rd_words vector = {0};
  append(job, &vector, command);
  RD_PUSH(job->arena, &vector, NULL);
  return vector.items;
}

static redist_status execute(job *job, rd_words command) {
  return rd_process_run(finish(job, command), job->error);
}

static redist_status make_directory(job *job) {
  const char *keep = job->options.keep, *temporary = getenv("TMPDIR");
  const char *path = keep ? keep
                          : rd_format(job->arena, "%s/redist-run-XXXXXX",
                                      temporary && *temporary ? temporary : P_tmpdir);
  if (keep ? mkdir(path, 0777) != 0 && errno != EEXIST : !mkdtemp((char *)path))
    return rd_fail(job->error, REDIST_INVALID, "cannot make the directory %s: %s", path,
                   strerror(errno));
  job->directory = path;
  for (int p = 0; p < PRODUCT_COUNT; p++)
    job->products[p] = rd_format(job->arena, "%s/%s", path, product_names[p]);
  return REDIST_OK;
}

static void remove_directory(const job *job) {
  rd_archives_remove_loose(&job->archives);
  if (!job->directory || job->options.keep)
    return;
  for (int p = 0; p < PRODUCT_COUNT; p++)
    unlink(job->products[p]);
  rmdir(job->directory);
}

static redist_status generate(job *job) {
  const char *options = job->options.pipeline;
  const char *pipeline =
      options ? rd_format(job->arena, "--redist-pipeline=%s", options) : "--redist-pipeline";
  RD_TRY(execute(job, WORDS(rd_process_sibling(job->arena, "redist-opt"), pipeline,
                            "--mlir-print-debuginfo", job->options.program, "-o",
                            job->products[PER_RANK_IR])));
  return execute(job, WORDS(rd_process_sibling(job->arena, "redist-translate"), "--main",
                            "--runtime", job->options.runtime, job->products[PER_RANK_IR], "-o",
                            job->products[SOURCE], "--report", job->products[REPORT]));
}

static void append_library(job *job, rd_words *libraries, const char *name) {
  for (int i = 0; i < libraries->count; i++)
    if (strcmp(libraries->items[i], name) == 0)
      return;
  RD_PUSH(job->arena, libraries, rd_string(job->arena, name, strlen(name)));
}

static redist_status read_report(job *job) {
  json_error_t cause;
  job->report = json_load_file(job->products[REPORT], 0, &cause);
  return job->report
             ? REDIST_OK
             : rd_fail(job->error, REDIST_INTERNAL, "%s: %s", job->products[REPORT], cause.text);
}

static void list_libraries(job *job, rd_words *libraries) {
  json_t *function = NULL;
  const char *name = NULL;
  json_object_foreach(job->report, name, function) {
    const json_t *list = json_object_get(function, "libraries");
    for (size_t i = 0; i < json_array_size(list); i++)
      append_library(job, libraries, json_string_value(json_array_get(list, i)));
  }
  append_library(job, libraries, "-lm");
}

/* Redist's headers and libraries lie beside this program, in a build tree as when installed. */
static void append_own_folders(job *job, rd_words *command) {
  static const char *const folders[] = {"../lib", RD_LIBRARIES_FROM_TOOLS};
  append(job, command, WORDS("-I", rd_process_sibling(job->arena, "../include")));
  for (size_t i = 0; i < RD_COUNT(folders); i++) {
    const char *folder = rd_process_sibling(job->arena, folders[i]);
    append(job, command, WORDS("-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder));
  }
}

static const char *llvm_tool(job *job, const char *name) {
  return rd_format(job->arena, "%s/%s", RD_LLVM_TOOLS, name);
}

/* For this machine's processor, as the C back end's large loops are. */
static redist_status make_object(job *job) {
  const char *const *files = job->products, *driver = rd_process_sibling(job->arena, "redist-opt");
  const char *level = rd_format(job->arena, "-O%s", job->options.level);
  const char *passes = job->options.passes ? job->options.passes : rd_default_passes[0].text;
  RD_TRY(execute(job, WORDS(driver, "--redist-lower=main=true c-kernels=true", files[PER_RANK_IR],
                            "-o", files[LOWERED])));
  RD_TRY(execute(
      job, WORDS(driver, "--pass-pipeline", passes, files[LOWERED], "-o", files[LLVM_DIALECT])));
  RD_TRY(execute(job, WORDS(llvm_tool(job, "mlir-translate"), "--mlir-to-llvmir",
                            files[LLVM_DIALECT], "-o", files[LLVM_IR])));
  RD_TRY(execute(job, WORDS(llvm_tool(job, "opt"), level, "--mtriple", RD_LLVM_TRIPLE,
                            "--mcpu=native", files[LLVM_IR], "-o", files[BITCODE])));
  return execute(job, WORDS(llvm_tool(job, "llc"), level, "--mcpu=native", "--relocation-model=pic",
                            "--filetype=obj", files[BITCODE], "-o", files[OBJECT]));
}

static redist_status build_with_llvm(job *job) {
  RD_TRY(make_object(job));
  rd_words command = {0};
  append(job, &command,
         WORDS(job->options.mpicc, job->products[OBJECT], "-o", job->products[EXECUTABLE]));
  append(job, &command, job->options.compiler_flags);
  append_own_folders(job, &command);
  append(job, &command,
         WORDS("-lredist-kernels", "-lredist-mpi", "-L", RD_LLVM_LIBRARIES, "-Xlinker", "-rpath",
               "-Xlinker", RD_LLVM_LIBRARIES, "-lmlir_c_runner_utils", "-lmlir_float16_utils",
               "-lm"));
  return execute(job, command);
}

static redist_status build(job *job) {
  if (strcmp(job->options.backend, "llvm") == 0)
    return build_with_llvm(job);
  rd_words command = {0}, libraries = {0};
  list_libraries(job, &libraries);
  append(job, &command,
         WORDS(job->options.mpicc, "-std=c11", rd_format(job->arena, "-O%s", job->options.level),
               job->products[SOURCE], "-o", job->products[EXECUTABLE]));
  append(job, &command, job->options.compiler_flags);
  if (strcmp(job->options.runtime, "link") == 0)
    append_own_folders(job, &command);
  append(job, &command, libraries);
  return execute(job, command);
}

/* The program knows its meshes, and finds faults in the command line before any rank starts. */
static redist_status choose_ranks(job *job, long *ranks) {
  rd_words command = {0};
  append(job, &command, WORDS(job->products[EXECUTABLE], "--ranks"));
  append(job, &command, job->options.calls);
  rd_process process = {0};
  RD_TRY(rd_process_start(finish(job, command), &process, job->error));
  char answer[32] = "", *end = answer;
  long least = fgets(answer, sizeof answer, process.output) ? strtol(answer, &end, 10) : 1;
  RD_TRY(rd_process_finish(&process, job->error));

  long processors = sysconf(_SC_NPROCESSORS_ONLN);
  *ranks = *end == '+' && processors > least ? processors / least * least : least;
  if (job->options.ranks)
    *ranks = job->options.ranks;
  if (*ranks < least)
    return rd_fail(job->error, REDIST_INVALID, "expected at least %ld ranks, found -n %ld", least,
                   *ranks);
  return REDIST_OK;
}

static redist_status launch(job *job) {
  long ranks = 0;
  RD_TRY(choose_ranks(job, &ranks));
  /* MPICH takes any number of ranks; Open MPI 4 and 5 each have a setting for it. */
  setenv("OMPI_MCA_rmaps_base_oversubscribe", "1", 0);
  setenv("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe", 0);
  /* The ranks already use the processors. */
  if (ranks > 1)
    setenv("OPENBLAS_NUM_THREADS", "1", 0);
  rd_words command = {0};
  RD_PUSH(job->arena, &command, job->options.mpirun);
  append(job, &command, job->options.launcher_flags);
  append(job, &command,
         WORDS("-n", rd_format(job->arena, "%ld", ranks), job->products[EXECUTABLE]));
  append(job, &command, job->options.calls);
  return execute(job, command);
}

/* An interrupt reaches the child too. Outliving it lets us remove what we built. */
static void wait_for_child(int signal_number) {
  (void)signal_number;
}

static redist_status run(job *job, int argc, char **argv) {
  RD_TRY(rd_run_parse(job->arena, argc, argv, &job->options, job->error));
  if (job->options.help || job->options.version) {
    fputs(job->options.help ? rd_run_help
                            : rd_format(job->arena, "redist-run %s\n", redist_version()),
          stdout);
    return REDIST_OK;
  }
  signal(SIGINT, wait_for_child);
  RD_TRY(make_directory(job));
  RD_TRY(generate(job));
  RD_TRY(read_report(job));
  job->archives = (rd_archives){.arena = job->arena, .folder = job->directory};
  RD_TRY(rd_archives_unpack(&job->archives, job->report, &job->options.calls, job->error));
  RD_TRY(build(job));
  /* Calls before one that fails keep their results. */
  redist_status status = launch(job);
  RD_TRY(rd_archives_pack(&job->archives, job->error));
  return status;
}

static redist_status run_guarded(job *job, int argc, char **argv) {
  RD_RETURN_GUARDED(job->arena, job->error, run(job, argc, argv));
}

int main(int argc, char **argv) {
  redist_error error = {.message = "out of memory"};
  job job = {.arena = redist_arena_create(), .error = &error};
  redist_status status = job.arena ? run_guarded(&job, argc, argv) : REDIST_NO_MEMORY;
  if (status != REDIST_OK)
    fprintf(stderr, "redist-run: error: %s\n", error.message);
  remove_directory(&job);
  json_decref(job.report);
  redist_arena_destroy(job.arena);
  return status == REDIST_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
