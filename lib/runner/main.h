/* A `main` that runs generated functions on .npy files. docs/running.md is its manual. */
#ifndef RT_MAIN_H
#define RT_MAIN_H

#include "runtime/program/generated.h"
#include "runtime/program/runtime.h"

/* A public function, behind types that all share. `tiles` has the arguments, then the results. */
typedef struct {
  const char *name;
  const rt_program *program;
  int (*create)(const int64_t *sizes, void **plan, const rt_context **context);
  int (*run)(void *plan, void *const *tiles);
  void (*destroy)(void *plan);
  const redist_signature *(*signature)(void);
} rt_entry;

/* Starts and ends MPI, and gives the exit status. */
RT_API int rt_main(int argc, char **argv, const rt_entry *entries, int entry_count);

#endif
