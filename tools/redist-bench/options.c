/* Parses the command line with getopt_long. */
#include "options.h"

#include <fnmatch.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SAMPLES = 1000, TCP_BYTES = 128 << 20, QUICK_BYTES = 128 << 20 };

static const char help[] =
    "Usage: redist-bench [OPTION]...\n"
    "Times redist beside other ways to move a distributed array, and checks the results.\n"
    "\n"
    "  --suites LIST     node (2 ranks), tcp (the same over loopback), many (more ranks),\n"
    "                    library (halos and ghosts) and programs (against XLA). A LIST holds "
    "shell\n"
    "                    patterns, between commas.\n"
    "  --cases LIST      Only these cases or programs. --list names them.\n"
    "  --methods LIST    Only these columns of the table, and memcpy.\n"
    "  --samples N       Rounds in which the methods take turns. Default: 9.\n"
    "  --quick           3 rounds, arrays up to 128 MiB, and by default only the node suite.\n"
    "  --unchanged       Leave the argument as it is. By default it is written before each run.\n"
    "  --from LAYOUT --to LAYOUT [--mesh MESH] [--element TYPE] [--transposed]\n"
    "                    Time this change instead. Defaults: x=2 and f64.\n"
    "  --json FILE       Write all figures.\n"
    "  --svg FILE        Write a chart.\n"
    "  --calibrate FILE  Only measure the machine, and write a profile for the planner.\n"
    "  --hosts A,B       Calibrate between these two nodes, not over TCP on loopback.\n"
    "  --keep DIRECTORY  Build there, and leave the files. Every rank must be able to read it.\n"
    "  --mpicc PROGRAM, --mpirun PROGRAM, --python PROGRAM\n"
    "                    Defaults: mpicc, mpirun, and python3, in which JAX is looked for.\n"
    "  --help, --version\n"
    "\n"
    "Examples:\n"
    "  redist-bench --json figures.json --svg chart.svg\n"
    "  redist-bench --quick --cases 'cyclic-*' --methods redist,gemr2d\n"
    "  redist-bench --from '[4000{x}, 3000]' --to '[4000, 3000{x} cyclic(64)]' --element f32\n";

static redist_status parse_samples(const char *text, int *samples, redist_error *error) {
  char *end;
  long value = strtol(text, &end, 10);
  if (*end || value < 1 || value > MAX_SAMPLES)
    return rd_fail(error, REDIST_INVALID, "--samples needs a number from 1 to %d, not '%s'",
                   MAX_SAMPLES, text);
  *samples = (int)value;
  return REDIST_OK;
}

redist_status bench_options_parse(int count, char **arguments, bench_options *options,
                                  redist_error *error) {
  const char *samples = NULL;
  bool wants_help = false, wants_version = false;
  *options = (bench_options){.custom = {.name = "custom", .mesh = "x=2", .element = "f64"},
                             .mpicc = "mpicc",
                             .mpirun = "mpirun",
                             .python = "python3",
                             .argument_count = count,
                             .arguments = arguments};
  const struct {
    const char *name, **value;
    bool *flag;
  } known[] = {
      {"suites", &options->suites, NULL},       {"cases", &options->cases, NULL},
      {"methods", &options->methods, NULL},     {"samples", &samples, NULL},
      {"from", &options->custom.from, NULL},    {"to", &options->custom.to, NULL},
      {"mesh", &options->custom.mesh, NULL},    {"element", &options->custom.element, NULL},
      {"json", &options->json, NULL},           {"svg", &options->svg, NULL},
      {"calibrate", &options->calibrate, NULL}, {"hosts", &options->hosts, NULL},
      {"keep", &options->keep, NULL},           {"mpicc", &options->mpicc, NULL},
      {"mpirun", &options->mpirun, NULL},       {"python", &options->python, NULL},
      {"worker", &options->worker, NULL},       {"transposed", NULL, &options->custom.transposed},
      {"quick", NULL, &options->quick},         {"unchanged", NULL, &options->unchanged},
      {"list", NULL, &options->list},           {"help", NULL, &wants_help},
      {"version", NULL, &wants_version}};
  struct option table[RD_COUNT(known) + 1] = {{0}};
  for (int i = 0; i < (int)RD_COUNT(known); i++)
    table[i] =
        (struct option){known[i].name, known[i].value ? required_argument : no_argument, NULL, i};
  for (int found; (found = getopt_long(count, arguments, "", table, NULL)) != -1;) {
    if (found >= (int)RD_COUNT(known))
      return rd_fail(error, REDIST_INVALID, "see --help");
    if (known[found].value)
      *known[found].value = optarg;
    else
      *known[found].flag = true;
  }
  if (wants_help)
    fputs(help, stdout);
  else if (wants_version)
    printf("redist-bench %s\n", redist_version());
  options->answered = wants_help || wants_version;
  if (optind < count)
    return rd_fail(error, REDIST_INVALID, "unexpected argument '%s'; see --help",
                   arguments[optind]);
  if (!options->custom.from != !options->custom.to)
    return rd_fail(error, REDIST_INVALID, "--from and --to go together");
  if (options->hosts && !options->calibrate)
    return rd_fail(error, REDIST_INVALID, "--hosts is only for --calibrate");
  if (options->quick && !options->suites)
    options->suites = options->custom.from ? "node,many" : "node";
  return parse_samples(samples ? samples : options->quick ? "3" : "9", &options->samples, error);
}

bool bench_matches(redist_arena *arena, const char *patterns, const char *name) {
  if (!patterns)
    return true;
  char *rest = rd_string(arena, patterns, strlen(patterns));
  for (const char *pattern; (pattern = strsep(&rest, ", "));)
    if (fnmatch(pattern, name, 0) == 0)
      return true;
  return false;
}

static bool runs_in(redist_arena *arena, const bench_options *options, const bench_problem *problem,
                    const char *suite) {
  if (!suite)
    return runs_in(arena, options, problem, "node") || runs_in(arena, options, problem, "tcp") ||
           runs_in(arena, options, problem, "many");
  bool tcp = problem->ranks <= 2 && (options->custom.from || problem->bytes <= TCP_BYTES);
  return bench_matches(arena, options->suites, suite) &&
         (!strcmp(suite, "tcp") ? tcp : !strcmp(suite, problem->ranks <= 2 ? "node" : "many"));
}

redist_status bench_select(redist_arena *arena, const bench_options *options, const char *suite,
                           bench_problems *problems, redist_error *error) {
  const bench_case custom[] = {options->custom, {0}};
  *problems = (bench_problems){0};
  for (const bench_case *text = custom->from ? custom : bench_cases; text->name; text++) {
    bench_problem problem;
    RD_TRY(bench_problem_parse(arena, text, &problem, error));
    bool too_slow = options->quick && !custom->from && problem.bytes > QUICK_BYTES;
    if (!too_slow && bench_matches(arena, options->cases, text->name) &&
        runs_in(arena, options, &problem, suite))
      RD_PUSH(arena, problems, problem);
  }
  return REDIST_OK;
}
