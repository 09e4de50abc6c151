/* Interleaves the contenders, so that a change in the machine's speed falls on them all. */
#include "timing.h"

#include <dlfcn.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* A shorter run is repeated to fill this time, after one more run to warm the caches. */
static const double sample_seconds = 4e-3;
/* A longer run sits out some rounds, so that the slowest peers do not take most of the time. */
static const double slow_seconds = 60e-3;
/* Small cases are cheap and noisy, so they get more rounds. */
enum { LEAST_SAMPLES = 3, SMALL_CASE_RUNS = 8, SMALL_CASE_PASSES = 3 };

/* Gives the seconds that do not count. */
static double run_once(const bench_contender *contender) {
  enum { CACHE_LINE = 64 };
  double untimed = contender->is_written_untimed ? -MPI_Wtime() : 0;
  for (int64_t at = 0; at < contender->input_bytes; at += CACHE_LINE)
    contender->input[at] += 0;
  if (contender->is_written_untimed) {
    MPI_Barrier(MPI_COMM_WORLD);
    untimed += MPI_Wtime();
  }
  contender->run(contender->state);
  return untimed;
}

/* Of one run, on the slowest rank. */
typedef struct {
  double timed, whole;
} duration;

static duration time_runs(const bench_contender *contender, int runs) {
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime(), untimed = 0;
  for (int i = 0; i < runs; i++)
    untimed += run_once(contender);
  double whole = MPI_Wtime() - start, seconds[2] = {(whole - untimed) / runs, whole / runs};
  MPI_Allreduce(MPI_IN_PLACE, seconds, 2, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return (duration){seconds[0], seconds[1]};
}

typedef struct {
  int runs; /* In a sample. */
  int wanted, taken;
  double *times;
} schedule;

static schedule plan_samples(const bench_contender *contender, int samples) {
  int runs = 1;
  double seconds;
  while ((seconds = time_runs(contender, runs).whole) * runs < sample_seconds)
    runs *= 2;
  double affordable = fmax(LEAST_SAMPLES, samples * slow_seconds / seconds);
  return (schedule){.runs = runs, .wanted = (int)fmin(samples, affordable)};
}

static int compare_times(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static json_t *summarize(double *times, int count) {
  qsort(times, (size_t)count, sizeof *times, compare_times);
  return json_pack("{si sf sf sf}", "samples", count, "median",
                   (times[(count - 1) / 2] + times[count / 2]) / 2, "low", times[count / 4], "high",
                   times[count - 1 - count / 4]);
}

json_t *bench_time(redist_arena *arena, const bench_contender *contenders, int count, int samples) {
  schedule *schedules = RD_NEW(arena, schedule, count);
  for (int c = 0; c < count; c++) {
    schedules[c] = plan_samples(&contenders[c], samples);
    schedules[c].times = RD_NEW(arena, double, SMALL_CASE_PASSES *samples);
  }
  int passes = schedules[0].runs >= SMALL_CASE_RUNS ? SMALL_CASE_PASSES : 1;
  for (int round = 0; round < passes * samples; round++)
    for (int turn = 0; turn < count; turn++) {
      /* Every other round goes backwards, so that none always inherits the same caches. */
      int c = round % 2 ? count - 1 - turn : turn;
      schedule *s = &schedules[c];
      if (s->taken * samples >= (round + 1) * s->wanted)
        continue;
      if (s->runs > 1)
        run_once(&contenders[c]);
      s->times[s->taken++] = time_runs(&contenders[c], s->runs).timed;
    }
  json_t *results = json_object();
  for (int c = 0; c < count; c++)
    json_object_set_new(results, contenders[c].name,
                        summarize(schedules[c].times, schedules[c].taken));
  return results;
}

char *bench_buffer(redist_arena *arena, int64_t bytes) {
  enum { PAGE = 4096, HEADER = 16 };
  char *block = RD_NEW(arena, char, bytes + PAGE);
  return block + (HEADER - (uintptr_t)block) % PAGE;
}

int bench_rank(void) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

void bench_report(json_t *value) {
  if (bench_rank() == 0) {
    json_dumpf(value, stdout, JSON_COMPACT);
    putchar('\n');
    fflush(stdout);
  }
  json_decref(value);
}

void bench_require(bool condition, const char *format, ...) {
  if (condition)
    return;
  char message[512];
  va_list values;
  va_start(values, format);
  vsnprintf(message, sizeof message, format, values);
  va_end(values);
  fprintf(stderr, "redist-bench: rank %d: %s\n", bench_rank(), message);
  MPI_Abort(MPI_COMM_WORLD, 1);
  exit(1);
}

bench_function *bench_symbol(void *library, const char *name) {
  bench_function *function = (bench_function *)dlsym(library, name);
  bench_require(function != NULL, "cannot find the function %s", name);
  return function;
}
