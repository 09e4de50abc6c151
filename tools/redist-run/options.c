/* Options that the generated main understands are passed on to it in their order. */
#define _GNU_SOURCE
#include "options.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "redist/layout.h"

const char rd_run_help[] =
    "usage: redist-run [OPTION]... PROGRAM.mlir [--entry NAME] INPUT.npy... -o DIR [--entry ...]\n"
    "\n"
    "Compiles a sharded program, runs it under MPI on whole arrays, and writes the results as\n"
    "DIR/out0.npy, DIR/out1.npy and so on. An input or DIR that ends in .npz is an archive, which\n"
    "holds arrays by name.\n"
    "\n"
    "  -o DIR                Where the results go.\n"
    "  --entry NAME          The function, if there are several. Each --entry starts a call.\n"
    "  -n RANKS              Default: what the meshes need; for a `?` axis, one a processor.\n"
    "  --pipeline OPTIONS    For --redist-pipeline, such as 'strategy=direct reproducible=true'.\n"
    "  --size N              The next size parameter that no input fixes.\n"
    "  --repeat N            Run N steps, each on the results of the one before.\n"
    "  --feed R=A            In a step, result R becomes argument A; by name or by number.\n"
    "  --check               Fail if ranks that hold the same part of a result disagree.\n"
    "  --time RUNS           Run that many more times, and print how long a run takes.\n"
    "  -O LEVEL              The compiler's optimisation level. Default: 3.\n"
    "  --backend c|llvm      Compile as C (the default), or through --redist-lower and LLVM.\n"
    "  --passes PIPELINE     For llvm: upstream's passes, as in --pass-pipeline.\n"
    "  --runtime embed|link  Compile the run time too (the default), or link with its libraries.\n"
    "  --cc-flag WORD        One more argument for the C compiler.\n"
    "  --mpirun-flag WORD    One more argument for the launcher.\n"
    "  --mpicc PROGRAM       Default: mpicc.\n"
    "  --mpirun PROGRAM      Default: mpirun.\n"
    "  --keep DIR            Build there, and keep the IR, the C and the executable.\n"
    "  -v, --verbose         Print each command.\n"
    "  --help, --version\n"
    "\n"
    "Example:\n"
    "  redist-run matmul.mlir a.npy b.npy -o results\n";

enum {
  POSITIONAL = 1,
  FORWARDED = 256,
  PIPELINE,
  RUNTIME,
  BACKEND,
  PASSES,
  CC_FLAG,
  MPIRUN_FLAG,
  MPICC,
  MPIRUN,
  KEEP,
  VERSION
};

static const struct option long_options[] = {{"entry", required_argument, NULL, FORWARDED},
                                             {"size", required_argument, NULL, FORWARDED},
                                             {"time", required_argument, NULL, FORWARDED},
                                             {"repeat", required_argument, NULL, FORWARDED},
                                             {"feed", required_argument, NULL, FORWARDED},
                                             {"check", no_argument, NULL, FORWARDED},
                                             {"pipeline", required_argument, NULL, PIPELINE},
                                             {"backend", required_argument, NULL, BACKEND},
                                             {"passes", required_argument, NULL, PASSES},
                                             {"runtime", required_argument, NULL, RUNTIME},
                                             {"cc-flag", required_argument, NULL, CC_FLAG},
                                             {"mpirun-flag", required_argument, NULL, MPIRUN_FLAG},
                                             {"mpicc", required_argument, NULL, MPICC},
                                             {"mpirun", required_argument, NULL, MPIRUN},
                                             {"keep", required_argument, NULL, KEEP},
                                             {"verbose", no_argument, NULL, 'v'},
                                             {"help", no_argument, NULL, 'h'},
                                             {"version", no_argument, NULL, VERSION},
                                             {0}};

/* No program that we start may take a path for an option, nor mpirun for its separator. */
static const char *as_path(redist_arena *arena, const char *path) {
  bool ambiguous = (path[0] == '-' && path[1]) || strcmp(path, ":") == 0;
  return ambiguous ? rd_format(arena, "./%s", path) : path;
}

static void take_positional(redist_arena *arena, const char *word, rd_run_options *options) {
  if (options->program)
    RD_PUSH(arena, &options->calls, as_path(arena, word));
  else
    options->program = as_path(arena, word);
}

static redist_status take_ranks(const char *text, rd_run_options *options, redist_error *error) {
  char *end = NULL;
  options->ranks = strtol(text, &end, 10);
  if (*end || options->ranks < 1 || options->ranks > REDIST_MAX_DEVICES)
    return rd_fail(error, REDIST_INVALID, "expected a number from 1 to %d after -n, found '%s'",
                   REDIST_MAX_DEVICES, text);
  return REDIST_OK;
}

static void take_option(redist_arena *arena, int code, const char *name, rd_run_options *options) {
  switch (code) {
  case POSITIONAL:
    take_positional(arena, optarg, options);
    break;
  case FORWARDED:
    RD_PUSH(arena, &options->calls,
            optarg ? rd_format(arena, "--%s=%s", name, optarg) : rd_format(arena, "--%s", name));
    break;
  case 'o':
    RD_PUSH(arena, &options->calls, rd_format(arena, "-o=%s", optarg));
    break;
  case 'O':
    options->level = optarg;
    break;
  case CC_FLAG:
    RD_PUSH(arena, &options->compiler_flags, optarg);
    break;
  case MPIRUN_FLAG:
    RD_PUSH(arena, &options->launcher_flags, optarg);
    break;
  case PIPELINE:
    options->pipeline =
        options->pipeline ? rd_format(arena, "%s %s", options->pipeline, optarg) : optarg;
    break;
  case BACKEND:
    options->backend = optarg;
    break;
  case PASSES:
    options->passes = optarg;
    break;
  case RUNTIME:
    options->runtime = optarg;
    break;
  case MPICC:
    options->mpicc = optarg;
    break;
  case MPIRUN:
    options->mpirun = optarg;
    break;
  case KEEP:
    options->keep = as_path(arena, optarg);
    break;
  default:
    options->verbose |= code == 'v';
    options->help |= code == 'h';
    options->version |= code == VERSION;
  }
}

redist_status rd_run_parse(redist_arena *arena, int argc, char **argv, rd_run_options *options,
                           redist_error *error) {
  *options = (rd_run_options){
      .runtime = "embed", .backend = "c", .level = "3", .mpicc = "mpicc", .mpirun = "mpirun"};
  int code = 0, which = 0;
  while ((code = getopt_long(argc, argv, "-:o:n:O:vh", long_options, &which)) != -1) {
    if (code == ':')
      return rd_fail(error, REDIST_INVALID, "%s needs a value", argv[optind - 1]);
    if (code == '?' && optopt > 0 && optopt < FORWARDED)
      return rd_fail(error, REDIST_INVALID, "unknown option -%c; see --help", optopt);
    if (code == '?')
      return rd_fail(error, REDIST_INVALID, "unknown option %s; see --help", argv[optind - 1]);
    if (code == 'n')
      RD_TRY(take_ranks(optarg, options, error));
    else
      take_option(arena, code, long_options[which].name, options);
  }
  while (optind < argc)
    take_positional(arena, argv[optind++], options);
  if (strcmp(options->backend, "c") != 0 && strcmp(options->backend, "llvm") != 0)
    return rd_fail(error, REDIST_INVALID, "expected c or llvm after --backend, found '%s'",
                   options->backend);
  if (options->passes && strcmp(options->backend, "llvm") != 0)
    return rd_fail(error, REDIST_INVALID, "--passes needs --backend=llvm");
  if (!options->program && !options->help && !options->version)
    return rd_fail(error, REDIST_INVALID, "expected a program; see --help");
  return REDIST_OK;
}
