/* Fills the tiles from the global index, so that every rank can check every byte of its result. */
#include "trial.h"

#include <dlfcn.h>
#include <malloc.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "method.h"

typedef struct {
  int dim_count;
  int64_t element_size;
  bench_segments held[REDIST_MAX_DIMS];
  int64_t strides[REDIST_MAX_DIMS]; /* In the source array. */
} pattern;

/* May write 7 bytes past the cell. Taken as floats, the bytes are never a NaN. */
static char *fill_cell(char *cell, int64_t size, int64_t index) {
  for (int64_t at = 0; at < size; at += 8) {
    uint64_t bits = (uint64_t)(index * size + at + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 29) & 0xBFFFFFFFBFFFFFFFU;
    memcpy(cell + at, &bits, sizeof bits);
  }
  return cell + size;
}

static char *fill(const pattern *p, int dim, int64_t index, char *cell) {
  for (int s = 0; s < p->held[dim].count; s++) {
    bench_segment segment = p->held[dim].items[s];
    for (int64_t i = segment.at[1]; i < segment.at[1] + segment.length; i++)
      cell = dim + 1 < p->dim_count ? fill(p, dim + 1, index + i * p->strides[dim], cell)
                                    : fill_cell(cell, p->element_size, index + i * p->strides[dim]);
  }
  return cell;
}

static char *filled_tile(bench_trial *trial, int side) {
  const bench_problem *problem = trial->problem;
  const redist_layout *layout = side == BENCH_SOURCE ? problem->from : problem->to;
  bool reversed = side == BENCH_RESULT && problem->text.transposed;
  pattern p = {.dim_count = layout->dim_count, .element_size = problem->element->size};
  int64_t stride = 1;
  for (int i = 0; i < p.dim_count; i++) {
    int d = reversed ? i : p.dim_count - 1 - i;
    p.held[d] = bench_held(trial->arena, layout, d, trial->rank);
    p.strides[d] = stride;
    stride *= layout->dims[d].extent;
  }
  trial->tile_bytes[side] = redist_tile_extents(layout, trial->rank, NULL) * p.element_size;
  char *tile = bench_buffer(trial->arena, trial->tile_bytes[side] + 8);
  fill(&p, 0, 0, tile);
  return tile;
}

static void start_trial(bench_trial *trial) {
  const bench_problem *problem = trial->problem;
  trial->tiles[BENCH_SOURCE] = filled_tile(trial, BENCH_SOURCE);
  trial->expected = filled_tile(trial, BENCH_RESULT);
  trial->tiles[BENCH_RESULT] = bench_buffer(trial->arena, trial->tile_bytes[BENCH_RESULT]);
  for (int side = 0; !problem->text.transposed && side < 2; side++) {
    trial->shares[side] = RD_NEW(trial->arena, bench_share, problem->ranks);
    for (int peer = 0; peer < problem->ranks; peer++)
      trial->shares[side][peer] = bench_share_between(
          trial->arena, problem, side ? peer : trial->rank, side ? trial->rank : peer);
  }
}

/* Free memory is given back first, or a method could reuse it unseen. */
static int64_t resident_bytes(void) {
  char line[128] = "";
  malloc_trim(0);
  FILE *file = fopen("/proc/self/statm", "r");
  bench_require(file && fgets(line, sizeof line, file), "cannot read /proc/self/statm");
  fclose(file);
  return strtoll(line + strcspn(line, " "), NULL, 10) * sysconf(_SC_PAGESIZE);
}

static void verify(const bench_trial *trial, const bench_contender *contender) {
  size_t bytes = (size_t)trial->tile_bytes[BENCH_RESULT];
  memset(trial->tiles[BENCH_RESULT], 0xFF, bytes);
  contender->run(contender->state);
  bench_require(!memcmp(trial->tiles[BENCH_RESULT], trial->expected, bytes),
                "%s gave a wrong result in %s", contender->name, trial->problem->text.name);
}

static bool takes_part(redist_arena *arena, const bench_options *options,
                       const bench_method *method) {
  if (method->role == BENCH_LIMIT)
    return true;
  return method->prepare && bench_matches(arena, options->methods, method->name) &&
         !(method->needs_shared_memory && !strcmp(options->worker, "tcp")) &&
         (!method->library || dlopen(method->library, RTLD_LAZY));
}

static json_t *describe(redist_arena *arena, const bench_problem *problem, json_t *methods) {
  const bench_case *text = &problem->text;
  return json_pack("{ss ss ss ss ss sb sb si sI sI so}", "name", text->name, "mesh", text->mesh,
                   "element", text->element, "from", text->from, "to", text->to, "transposed",
                   text->transposed, "cyclic", bench_problem_is_cyclic(problem), "ranks",
                   problem->ranks, "array_bytes", (json_int_t)problem->bytes, "run_bytes",
                   (json_int_t)bench_run_bytes(arena, problem), "seconds", methods);
}

json_t *bench_run_trial(redist_arena *arena, const bench_options *options, void *library,
                        const bench_problem *problem) {
  bench_trial trial = {
      .arena = arena, .problem = problem, .library = library, .rank = bench_rank()};
  RD_VECTOR(bench_contender) contenders = {0};
  json_t *memory = json_object();
  start_trial(&trial);
  for (const bench_method *method = bench_methods; method->name; method++) {
    if (!takes_part(arena, options, method))
      continue;
    int64_t before = resident_bytes();
    bench_contender contender = method->prepare(&trial);
    if (!contender.run)
      continue;
    contender.name = method->name;
    contender.input = contender.input ? contender.input : trial.tiles[BENCH_SOURCE];
    contender.input_bytes = options->unchanged ? 0 : trial.tile_bytes[BENCH_SOURCE];
    verify(&trial, &contender);
    RD_PUSH(arena, &contenders, contender);
    int64_t grown = resident_bytes() - before;
    MPI_Allreduce(MPI_IN_PLACE, &grown, 1, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
    /* The shared argument is a tile, and the peers have buffers in common. */
    if (method->role == BENCH_OURS && method->prepare != bench_prepare_shared)
      json_object_set_new(memory, method->name, json_integer(grown > 0 ? grown : 0));
  }
  json_t *figures = describe(
      arena, problem, bench_time(arena, contenders.items, contenders.count, options->samples));
  json_object_set_new(figures, "extra_bytes", memory);
  for (const bench_contender *c = contenders.items; c < contenders.items + contenders.count; c++) {
    verify(&trial, c);
    if (c->finish)
      c->finish(c->state);
  }
  return figures;
}
