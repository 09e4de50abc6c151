/* Fits time = latency + messages * message time + bytes / bandwidth, with both ranks at work. */
#include "calibrate.h"

#include <math.h>
#include <mpi.h>
#include <string.h>

#include "timing.h"

enum { BURST = 32, LARGE = 32 << 20 };

typedef struct {
  char *from, *to;
  int messages, bytes;
} probe;

static void exchange(void *state) {
  const probe *p = state;
  MPI_Request requests[2 * BURST];
  int peer = 1 - bench_rank();
  for (int i = 0; i < p->messages; i++)
    MPI_Irecv(p->to + i * p->bytes, p->bytes, MPI_CHAR, peer, 0, MPI_COMM_WORLD, &requests[i]);
  for (int i = 0; i < p->messages; i++)
    MPI_Isend(p->from, p->bytes, MPI_CHAR, peer, 0, MPI_COMM_WORLD, &requests[p->messages + i]);
  for (int i = 0; i < 2 * p->messages; i++)
    MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
}

static void copy(void *state) {
  const probe *p = state;
  memcpy(p->to, p->from, (size_t)p->bytes);
}

json_t *bench_measure_path(redist_arena *arena, const bench_options *options) {
  char *from = RD_NEW(arena, char, LARGE), *to = RD_NEW(arena, char, LARGE);
  probe one = {from, to, 1, 8}, burst = {from, to, BURST, 8}, large = {from, to, 1, LARGE};
  const bench_contender probes[] = {{.name = "one", .state = &one, .run = exchange},
                                    {.name = "burst", .state = &burst, .run = exchange},
                                    {.name = "large", .state = &large, .run = exchange},
                                    {.name = "copy", .state = &large, .run = copy}};
  double seconds[RD_COUNT(probes)];
  json_t *times = bench_time(arena, probes, RD_COUNT(probes), options->samples);
  for (size_t i = 0; i < RD_COUNT(probes); i++)
    seconds[i] = json_real_value(json_object_get(json_object_get(times, probes[i].name), "median"));
  json_decref(times);
  double message = fmax(seconds[1] - seconds[0], 0) / (BURST - 1);
  return json_pack("{sf s{sf sf sf}}", "copy_bytes_per_second", LARGE / seconds[3], "path",
                   "latency_seconds", fmax(seconds[0] - message, 0), "message_seconds", message,
                   "bytes_per_second", LARGE / seconds[2]);
}
