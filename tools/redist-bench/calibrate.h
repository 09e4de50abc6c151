/* The figures of the planner's profile. */
#ifndef BENCH_CALIBRATE_H
#define BENCH_CALIBRATE_H

#include <jansson.h>

#include "options.h"

/* Collective, on 2 ranks. Gives "copy_bytes_per_second", and the "path" between them. */
json_t *bench_measure_path(redist_arena *arena, const bench_options *options);

#endif
