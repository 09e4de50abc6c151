/* Timing on all ranks, and giving up on them all. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <jansson.h>

#include "support/text.h"

/* Something that is set up and ready to time. */
typedef struct {
  const char *name;
  void *state;
  void (*run)(void *state);
  void (*finish)(void *state); /* May be NULL. */
  /* Written to before each run, as by a caller that has just computed it. */
  volatile char *input;
  int64_t input_bytes;
  bool is_written_untimed; /* For a run that is far shorter than the writing. */
} bench_contender;

/* Collective. Times the contenders in turn, `samples` times over. Gives each one's name with its
 * "median", "low" and "high" quartile, in seconds on the slowest rank. */
json_t *bench_time(redist_arena *arena, const bench_contender *contenders, int count, int samples);

/* Zeroed, and placed in its page as malloc places a large block. Small buffers at chance distances
 * can make memcpy itself many times slower. */
char *bench_buffer(redist_arena *arena, int64_t bytes);

int bench_rank(void);
/* Prints a line of JSON from rank 0, for the command that started the ranks. Takes `value`. */
void bench_report(json_t *value);
/* Ends the whole job unless the condition holds. */
void bench_require(bool condition, const char *format, ...) RD_PRINTF(2, 3);

/* A function of a library from dlopen, to be cast to its type. */
typedef void bench_function(void);
bench_function *bench_symbol(void *library, const char *name);

#endif
