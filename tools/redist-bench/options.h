/* The command line, and the cases that it selects. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "cases.h"

typedef struct {
  const char *suites, *cases, *methods; /* Patterns between commas; NULL for all. */
  bench_case custom;                    /* In place of the table, if `from` is set. */
  int samples;
  bool quick, unchanged, list, answered; /* Answered: --help or --version has been printed. */
  const char *json, *svg, *calibrate, *hosts, *keep, *mpicc, *mpirun, *python;
  const char *worker; /* Set in the ranks that mpirun starts: the suite to run in `keep`. */
  int argument_count;
  char **arguments;
} bench_options;

typedef RD_VECTOR(bench_problem) bench_problems;

redist_status bench_options_parse(int count, char **arguments, bench_options *options,
                                  redist_error *error);
bool bench_matches(redist_arena *arena, const char *patterns, const char *name);
/* The cases to run in a suite, or in any if `suite` is NULL. */
redist_status bench_select(redist_arena *arena, const bench_options *options, const char *suite,
                           bench_problems *problems, redist_error *error);

#endif
