/* The command line of redist-run. */
#ifndef RD_RUN_OPTIONS_H
#define RD_RUN_OPTIONS_H

#include "support/text.h"

typedef RD_VECTOR(const char *) rd_words;

typedef struct {
  bool help, version, verbose;
  const char *program, *pipeline, *runtime, *backend, *passes, *level, *keep, *mpicc, *mpirun;
  long ranks; /* 0 to let the program decide. */
  rd_words compiler_flags, launcher_flags;
  rd_words calls; /* For the generated main. */
} rd_run_options;

extern const char rd_run_help[];

/* The options borrow from `argv`. */
redist_status rd_run_parse(redist_arena *arena, int argc, char **argv, rd_run_options *options,
                           redist_error *error);

#endif
