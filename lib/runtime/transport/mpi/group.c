/* Each rank proposes a group from its own links alone. */
#include "runtime/transport/mpi/group.h"

#include <string.h>

#include "runtime/base/ranks.h"

RT_API int rt_group_create(rt_context *context, rt_task *task, int sends, int receives) {
  rt_group *group = task->group = RT_NEW(&context->pool, rt_group, 1);
  if (!group)
    return RT_ERROR_NO_MEMORY;
  group->leader = -1;
  group->type = task->wire.type;
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    int count = side == RT_FROM ? sends : receives;
    group->links[side] = (rt_links){RT_NEW(&context->pool, rt_link *, count), count};
    group->counts[side] = RT_NEW(&context->pool, int, count + 1);
    group->offsets[side] = RT_NEW(&context->pool, int, count + 1);
    if (!group->links[side].items || !group->counts[side] || !group->offsets[side])
      return RT_ERROR_NO_MEMORY;
  }
  return RT_OK;
}

/* Files each remote link under its peer, among the members from `first` on, which ascend. */
static void rt_file_links(const rt_task *task, rt_side side, const int *ranks, int first,
                          int count) {
  const rt_links *links = &task->phases[0]->remote[side];
  for (int i = 0; i < links->count; i++) {
    int found = rt_find_rank(ranks, count, links->items[i]->peer);
    if (found < 0)
      task->group->misfit = true;
    else
      task->group->links[side].items[first + found] = links->items[i];
  }
}

RT_API int rt_group_of_ranks(rt_context *context, rt_task *task, int *ranks, int count) {
  count = rt_sort_ranks(ranks, count);
  RT_TRY(rt_group_create(context, task, count, count));
  task->group->leader = count > 1 ? ranks[0] : -1;
  task->group->size = count;
  task->group->member = rt_find_rank(ranks, count, context->rank);
  rt_file_links(task, RT_FROM, ranks, 0, count);
  rt_file_links(task, RT_TO, ranks, 0, count);
  return RT_OK;
}

RT_API int rt_group_of_peers(rt_context *context, rt_task *task) {
  const rt_links *remote = task->phases[0]->remote;
  int *ranks = RT_NEW(&context->scratch, int, remote[RT_FROM].count + remote[RT_TO].count + 1);
  if (!ranks)
    return RT_ERROR_NO_MEMORY;
  int count = 0;
  ranks[count++] = context->rank;
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < remote[side].count; i++)
      ranks[count++] = remote[side].items[i]->peer;
  return rt_group_of_ranks(context, task, ranks, count);
}

RT_API int rt_group_with_root(rt_context *context, rt_task *task, rt_side root_side) {
  rt_side other_side = root_side == RT_FROM ? RT_TO : RT_FROM;
  const rt_links *as_root = &task->phases[0]->remote[root_side];
  const rt_links *as_other = &task->phases[0]->remote[other_side];
  int counts[2];
  counts[root_side] = as_root->count + 1;
  counts[other_side] = 1;
  RT_TRY(rt_group_create(context, task, counts[RT_FROM], counts[RT_TO]));
  rt_group *group = task->group;
  group->misfit = as_other->count > (as_root->count > 0 ? 0 : 1);
  if (as_root->count > 0) {
    int *ranks = RT_NEW(&context->scratch, int, as_root->count);
    if (!ranks)
      return RT_ERROR_NO_MEMORY;
    for (int i = 0; i < as_root->count; i++)
      ranks[i] = as_root->items[i]->peer;
    rt_file_links(task, root_side, ranks, 1, rt_sort_ranks(ranks, as_root->count));
    group->leader = context->rank;
    group->size = as_root->count + 1;
  } else if (as_other->count > 0) {
    group->leader = as_other->items[0]->peer;
    group->links[other_side].items[0] = as_other->items[0];
  }
  return RT_OK;
}

static bool rt_same_span(const rt_span *a, const rt_span *b) {
  return a->piece_count == b->piece_count && a->pitch[RT_FROM] == b->pitch[RT_FROM] &&
         a->pitch[RT_TO] == b->pitch[RT_TO] &&
         memcmp(a->pieces, b->pieces, (size_t)a->piece_count * sizeof *a->pieces) == 0;
}

RT_API bool rt_links_are_alike(const rt_links *links, const rt_link *model) {
  for (int i = 0; i < links->count; i++)
    for (int d = 0; links->items[i] && d < model->region.dim_count; d++)
      if (!rt_same_span(&links->items[i]->region.spans[d], &model->region.spans[d]))
        return false;
  return true;
}
