#include "lowered/plan/main.h"

#include <stdlib.h>

#include "runner/main.h"

RT_API int rt_lowered_main_create(const int64_t *sizes, void **plan, const rt_context **context,
                                  const char *description, rt_lowered_set_up *set_up,
                                  rt_lowered_body *body) {
  rt_lowered *made;
  RT_TRY(rt_lowered_create(MPI_COMM_WORLD, sizes, &made, description, set_up, body));
  *plan = made;
  *context = made->context;
  return RT_OK;
}

static int run(void *data, void *const *tiles) {
  rt_lowered *plan = data;
  return rt_lowered_run(plan, (const void *const *)tiles,
                        tiles + plan->description.program.argument_count);
}

static void destroy(void *plan) {
  rt_lowered_destroy(plan);
}

RT_API int rt_lowered_main(int argc, char **argv, const rt_lowered_entry *entries, int64_t count) {
  redist_arena *arena = redist_arena_create();
  rt_description *descriptions = calloc((size_t)count, sizeof *descriptions);
  rt_entry *known = calloc((size_t)count, sizeof *known);
  bool ready = arena && descriptions && known;
  for (int64_t e = 0; ready && e < count; e++) {
    ready = rt_description_read(arena, entries[e].description, &descriptions[e]) == RT_OK;
    known[e] = (rt_entry){
        entries[e].signature()->name, &descriptions[e].program, entries[e].create, run, destroy,
        entries[e].signature};
  }
  int status = ready ? rt_main(argc, argv, known, (int)count) : EXIT_FAILURE;
  free(known);
  free(descriptions);
  redist_arena_destroy(arena);
  return status;
}
