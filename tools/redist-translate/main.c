/* redist-translate: the per-rank form in; a C file, its header and a report out. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dialect/input.h"
#include "redist/translate.h"
#include "support/files.h"

enum { EXIT_USAGE = 2 };

static const char usage[] =
    "Usage: redist-translate [OPTION]... [FILE]\n"
    "Turns the output of redist-opt --redist-pipeline into one C file that needs only MPI.\n"
    "With no FILE, or with -, reads standard input.\n"
    "\n"
    "  -o FILE          write the C file here, not to standard output\n"
    "  --header FILE    write its header\n"
    "  --report FILE    write each function's communication and cost, as JSON\n"
    "  --prefix TEXT    put TEXT before the name of every function\n"
    "  --main           add a main function that runs the program on .npy files\n"
    "  --check          make f_create prove that the two ends of every message match\n"
    "  --runtime=link   call redist's libraries; by default (embed), the file holds what it uses\n"
    "  -h, --help       show this text\n"
    "  --version        show the version\n"
    "\n"
    "Example:\n"
    "  redist-opt --redist-pipeline in.mlir | redist-translate -o reshard.c --header reshard.h\n"
    "  mpicc -O3 reshard.c app.c && mpirun -n 6 ./a.out\n";

typedef struct {
  const char *input, *source, *header, *report, *prefix, *runtime;
  bool main, check;
} command;

static int usage_error(const char *fault) {
  fprintf(stderr, "%sTry 'redist-translate --help'.\n", fault);
  return EXIT_USAGE;
}

/* Gives the exit status, or -1 if there is work to do. */
static int read_command(int argc, char **argv, command *asked) {
  static const struct option options[] = {{"header", required_argument, NULL, 'H'},
                                          {"report", required_argument, NULL, 'r'},
                                          {"prefix", required_argument, NULL, 'p'},
                                          {"main", no_argument, NULL, 'm'},
                                          {"runtime", required_argument, NULL, 'R'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"check", no_argument, NULL, 'c'},
                                          {"version", no_argument, NULL, 'v'},
                                          {0}};
  for (int option; (option = getopt_long(argc, argv, "o:h", options, NULL)) != -1;) {
    switch (option) {
    case 'o':
      asked->source = optarg + (*optarg == '='); /* MLIR's tools take -o=FILE too. */
      break;
    case 'H':
      asked->header = optarg;
      break;
    case 'r':
      asked->report = optarg;
      break;
    case 'p':
      asked->prefix = optarg;
      break;
    case 'm':
      asked->main = true;
      break;
    case 'c':
      asked->check = true;
      break;
    case 'R':
      asked->runtime = optarg;
      break;
    case 'h':
      return fputs(usage, stdout) < 0;
    case 'v':
      return printf("redist-translate %s\n", redist_version()) < 0;
    default:
      return usage_error("");
    }
  }
  if (argc - optind > 1)
    return usage_error("redist-translate: error: more than one input file\n");
  asked->input = optind < argc ? argv[optind] : "-";
  const char *outputs[] = {asked->source, asked->header, asked->report};
  for (size_t i = 0; i < RD_COUNT(outputs); i++)
    if (outputs[i] && rd_is_same_file(asked->input, outputs[i]))
      return usage_error("redist-translate: error: an output would overwrite the input\n");
  return -1;
}

static redist_status configure(redist_arena *arena, const command *asked,
                               redist_translator **translator, redist_error *error) {
  const char *slash = strrchr(asked->source, '/');
  RD_TRY(redist_translator_create(arena, translator, error));
  if (strcmp(asked->source, "-") != 0)
    RD_TRY(
        redist_translator_set(*translator, "file-name", slash ? slash + 1 : asked->source, error));
  RD_TRY(redist_translator_set(*translator, "prefix", asked->prefix, error));
  RD_TRY(redist_translator_set(*translator, "runtime", asked->runtime, error));
  RD_TRY(redist_translator_set(*translator, "check", asked->check ? "true" : "false", error));
  return redist_translator_set(*translator, "main", asked->main ? "true" : "false", error);
}

static redist_status write_outputs(redist_arena *arena, const command *asked,
                                   const redist_translation *texts, redist_error *error) {
  rd_file files[3] = {{asked->source, texts->source, strlen(texts->source)}};
  int count = 1;
  if (asked->header)
    files[count++] = (rd_file){asked->header, texts->header, strlen(texts->header)};
  if (asked->report)
    files[count++] = (rd_file){asked->report, texts->report, strlen(texts->report)};
  return rd_files_write(arena, files, count, error);
}

typedef struct {
  redist_translator *translator;
  const redist_translation *texts;
  redist_error *error;
} job;

static bool translate(MlirModule module, void *data) {
  job *self = data;
  return redist_translate(self->translator, module, &self->texts, self->error) == REDIST_OK;
}

/* Faults in the input are already on standard error, and leave `error` empty. */
static redist_status run(redist_arena *arena, const command *asked, redist_error *error) {
  job self = {.error = error};
  RD_TRY(configure(arena, asked, &self.translator, error));
  MlirDialectRegistry registry = rd_input_registry();
  rd_source source;
  redist_error unread;
  bool translated = false;
  if (rd_input_read(arena, registry, asked->input, &source, &unread) == REDIST_OK)
    translated = rd_shim_with_module(registry, source, translate, &self);
  else
    fprintf(stderr, "%s\n", unread.message);
  mlirDialectRegistryDestroy(registry);
  if (error->status == REDIST_INVALID)
    *error = (redist_error){0};
  return translated ? write_outputs(arena, asked, self.texts, error) : REDIST_INVALID;
}

static redist_status run_guarded(redist_arena *arena, const command *asked, redist_error *error) {
  RD_RETURN_GUARDED(arena, error, run(arena, asked, error));
}

int main(int argc, char **argv) {
  command asked = {.source = "-", .prefix = "", .runtime = "embed"};
  int exit_status = read_command(argc, argv, &asked);
  if (exit_status >= 0)
    return exit_status;
  redist_error error = {0};
  redist_arena *arena = redist_arena_create();
  redist_status status = arena ? run_guarded(arena, &asked, &error)
                               : rd_fail(&error, REDIST_NO_MEMORY, "out of memory");
  redist_arena_destroy(arena);
  if (status != REDIST_OK && *error.message)
    fprintf(stderr, "redist-translate: error: %s\n", error.message);
  return status == REDIST_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
