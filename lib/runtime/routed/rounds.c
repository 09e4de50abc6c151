/* Both ends of a parcel work out its round from the same two numbers, so no rank needs to know when
 * the others have finished. */
#include "runtime/routed/rounds.h"

#include <string.h>

#include "support/checked.h"

RT_API int rt_rounds_open(rt_context *context, int step, rt_rounds *rounds) {
  RT_TRY(rt_post_open(context, step, &rounds->post));
  int64_t bins = rounds->post.size + (int64_t)1;
  int64_t *numbers = rt_allocate(context, 5 * bins, sizeof *numbers);
  rt_parcel *parcels = rt_allocate(context, 2 * bins, sizeof *parcels);
  if (!numbers || !parcels)
    return RT_ERROR_NO_MEMORY;
  for (int end = RT_HOME; end <= RT_AWAY; end++) {
    rounds->counts[end] = numbers + end * bins;
    rounds->queued[end] = numbers + (2 + end) * bins;
    rounds->parcels[end] = parcels + end * bins;
  }
  rounds->seats = numbers + 4 * bins;
  return RT_OK;
}

RT_API void rt_rounds_count(rt_rounds *rounds, const int64_t *owners, int64_t count) {
  int64_t *counts = rounds->counts[RT_HOME];
  for (int64_t i = 0; i < count; i++)
    counts[owners[i]]++;
}

RT_API int rt_rounds_plan(rt_rounds *rounds, int64_t batch) {
  const rt_post *post = &rounds->post;
  int64_t **counts = rounds->counts, **queued = rounds->queued;
  RT_TRY(rt_post_swap(post, post->even, post->even, sizeof(int64_t), counts[RT_HOME],
                      counts[RT_AWAY]));
  for (int member = 0; member < post->size; member++)
    queued[RT_AWAY][member + 1] = queued[RT_AWAY][member] + counts[RT_AWAY][member];
  RT_TRY(rt_post_swap(post, post->even, post->even, sizeof(int64_t), queued[RT_AWAY],
                      queued[RT_HOME]));
  rounds->batch = batch;
  rounds->served = rounds->seats[0] = 0;
  rounds->end = queued[RT_AWAY][post->size];
  for (int member = 0; member < post->size; member++) {
    int64_t count = counts[RT_HOME][member];
    rounds->seats[member + 1] = rounds->seats[member] + count;
    if (count > 0)
      rounds->end = rd_max(rounds->end, queued[RT_HOME][member] + count);
  }
  return RT_OK;
}

RT_API void rt_rounds_seat(rt_rounds *rounds, int64_t *owners, int64_t count) {
  int64_t *seats = rounds->seats;
  for (int64_t i = 0; i < count; i++)
    owners[i] = seats[owners[i]]++;
}

/* What this round takes of a member's items, by their places in the queue. */
static rt_parcel rt_round_share(const rt_rounds *rounds, int end, int member) {
  int64_t start = rounds->queued[end][member], first = rd_max(start, rounds->served);
  int64_t last = rd_min(start + rounds->counts[end][member], rounds->served + rounds->batch);
  return (rt_parcel){first, rd_max(last - first, 0)};
}

RT_API bool rt_rounds_next(rt_rounds *rounds) {
  int size = rounds->post.size;
  if (rounds->served >= rounds->end) {
    memset(rounds->counts[RT_HOME], 0, (size_t)(size + 1) * sizeof(int64_t));
    return false;
  }
  rounds->arrived = 0;
  int64_t seat = 0;
  for (int member = 0; member < size; member++) {
    rt_parcel home = rt_round_share(rounds, RT_HOME, member);
    rt_parcel away = rt_round_share(rounds, RT_AWAY, member);
    home.first += seat - rounds->queued[RT_HOME][member];
    away.first = rounds->arrived;
    rounds->parcels[RT_HOME][member] = home;
    rounds->parcels[RT_AWAY][member] = away;
    seat += rounds->counts[RT_HOME][member];
    rounds->arrived += away.count;
  }
  rounds->served += rounds->batch;
  return true;
}

RT_API int rt_rounds_forth(const rt_rounds *rounds, int64_t size, char *const arrays[2]) {
  return rt_post_swap(&rounds->post, rounds->parcels[RT_HOME], rounds->parcels[RT_AWAY], size,
                      arrays[RT_HOME], arrays[RT_AWAY]);
}

RT_API int rt_rounds_back(const rt_rounds *rounds, int64_t size, char *const arrays[2]) {
  return rt_post_swap(&rounds->post, rounds->parcels[RT_AWAY], rounds->parcels[RT_HOME], size,
                      arrays[RT_AWAY], arrays[RT_HOME]);
}
