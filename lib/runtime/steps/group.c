/* Each rank proposes a group from its own links alone. */
#include "runtime/steps/group.h"

#include <string.h>

#include "runtime/base/ranks.h"

/* In which this rank takes no part, with room for the given numbers of links. */
static rt_group *rt_group_create(rt_routing *routing, rt_collective *call, int sends,
                                 int receives) {
  rt_group *group = RT_NEW(routing->pool, rt_group, 1);
  if (!group)
    return NULL;
  group->leader = -1;
  group->carrier.transport = rt_collective_transport();
  group->call = call;
  group->cell_bytes = routing->task->element->size;
  routing->task->phases[0]->proposal = &group->carrier;
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    int count = side == RT_FROM ? sends : receives;
    group->links[side] = (rt_links){RT_NEW(routing->pool, rt_link *, count), count};
    group->counts[side] = RT_NEW(routing->pool, int, count + 1);
    group->offsets[side] = RT_NEW(routing->pool, int, count + 1);
    if (!group->links[side].items || !group->counts[side] || !group->offsets[side])
      return NULL;
  }
  return group;
}

/* Files each remote link under its peer, among the members from `first` on, which ascend. */
static void rt_file_links(const rt_routing *routing, rt_group *group, rt_side side,
                          const int *ranks, int first, int count) {
  const rt_links *links = &routing->task->phases[0]->remote[side];
  for (int i = 0; i < links->count; i++) {
    int found = rt_find_rank(ranks, count, links->items[i]->peer);
    if (found < 0)
      group->misfit = true;
    else
      group->links[side].items[first + found] = links->items[i];
  }
}

RT_API rt_group *rt_group_of_ranks(rt_routing *routing, rt_collective *call, int *ranks,
                                   int count) {
  count = rt_sort_ranks(ranks, count);
  rt_group *group = rt_group_create(routing, call, count, count);
  if (!group)
    return NULL;
  group->leader = count > 1 ? ranks[0] : -1;
  group->size = count;
  group->member = rt_find_rank(ranks, count, routing->rank);
  rt_file_links(routing, group, RT_FROM, ranks, 0, count);
  rt_file_links(routing, group, RT_TO, ranks, 0, count);
  return group;
}

RT_API rt_group *rt_group_of_peers(rt_routing *routing, rt_collective *call) {
  const rt_links *remote = routing->task->phases[0]->remote;
  int *ranks = RT_NEW(routing->scratch, int, remote[RT_FROM].count + remote[RT_TO].count + 1);
  if (!ranks)
    return NULL;
  int count = 0;
  ranks[count++] = routing->rank;
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < remote[side].count; i++)
      ranks[count++] = remote[side].items[i]->peer;
  return rt_group_of_ranks(routing, call, ranks, count);
}

RT_API rt_group *rt_group_with_root(rt_routing *routing, rt_collective *call, rt_side root_side) {
  rt_side other_side = root_side == RT_FROM ? RT_TO : RT_FROM;
  const rt_links *as_root = &routing->task->phases[0]->remote[root_side];
  const rt_links *as_other = &routing->task->phases[0]->remote[other_side];
  int counts[2];
  counts[root_side] = as_root->count + 1;
  counts[other_side] = 1;
  rt_group *group = rt_group_create(routing, call, counts[RT_FROM], counts[RT_TO]);
  if (!group)
    return NULL;
  group->misfit = as_other->count > (as_root->count > 0 ? 0 : 1);
  if (as_root->count > 0) {
    int *ranks = RT_NEW(routing->scratch, int, as_root->count);
    if (!ranks)
      return NULL;
    for (int i = 0; i < as_root->count; i++)
      ranks[i] = as_root->items[i]->peer;
    rt_file_links(routing, group, root_side, ranks, 1, rt_sort_ranks(ranks, as_root->count));
    group->leader = routing->rank;
    group->size = as_root->count + 1;
  } else if (as_other->count > 0) {
    group->leader = as_other->items[0]->peer;
    group->links[other_side].items[0] = as_other->items[0];
  }
  return group;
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
