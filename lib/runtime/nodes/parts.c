#include "runtime/nodes/parts.h"

#include "support/checked.h"

RT_API rt_link *rt_flat_link(const rt_routing *routing, int64_t first, int64_t count) {
  int64_t size = routing->task->element->size;
  rt_piece *piece = RT_NEW(routing->pool, rt_piece, 1);
  rt_span *span = RT_NEW(routing->pool, rt_span, 1);
  if (!piece || !span)
    return NULL;
  *piece = (rt_piece){1, count, {first, first}, {count, count}};
  *span = (rt_span){1, piece, count, {size, size}};
  return rt_link_create(routing->pool, &(rt_region){1, span, size, count}, 0);
}

static int64_t rt_part_cells(const rt_flat_group *flat, int owner) {
  if (flat->part == 0)
    return flat->cells;
  return owner < flat->owners ? rd_max(0, rd_min(flat->part, flat->cells - owner * flat->part)) : 0;
}

RT_API int rt_add_part(const rt_flat_group *flat, int sender, int receiver, int owner,
                       rt_link **link) {
  const rt_routing *routing = flat->routing;
  *link = NULL;
  if (rt_part_cells(flat, owner) == 0)
    return RT_OK;
  *link = rt_flat_link(routing, flat->first + owner * flat->part, rt_part_cells(flat, owner));
  if (!*link)
    return RT_ERROR_NO_MEMORY;
  rt_transfer_add(routing->task->phases[routing->task->phase_count - 1], *link, routing->rank,
                  sender, receiver);
  return RT_OK;
}

RT_API int rt_route_sharing(const rt_flat_group *flat) {
  int rank = flat->routing->rank;
  if (!rt_add_phase(flat->routing, flat->count, 0))
    return RT_ERROR_NO_MEMORY;
  for (int other = 0; other < flat->count; other++) {
    rt_link *link;
    if (other != flat->own) {
      RT_TRY(rt_add_part(flat, rank, flat->ranks[other], flat->own, &link));
      RT_TRY(rt_add_part(flat, flat->ranks[other], rank, other, &link));
    }
  }
  return RT_OK;
}

RT_API int rt_split_by_node(rt_routing *routing, const rt_nodes *nodes, int node, int place,
                            int64_t cells, rt_flat_group *near, rt_flat_group *far) {
  int start = nodes->starts[node], size = nodes->starts[node + 1] - start;
  int *ranks = RT_NEW(routing->scratch, int, size + (int64_t)nodes->node_count);
  if (!ranks)
    return RT_ERROR_NO_MEMORY;
  *near = (rt_flat_group){.routing = routing,
                          .ranks = ranks,
                          .count = size,
                          .own = place,
                          .owners = nodes->least,
                          .cells = cells,
                          .part = rd_ceil_divide(cells, nodes->least)};
  int64_t part = rt_part_cells(near, place);
  *far = (rt_flat_group){.routing = routing,
                         .ranks = ranks + size,
                         .count = part > 0 ? nodes->node_count : 0,
                         .own = node,
                         .owners = nodes->node_count,
                         .first = place * near->part,
                         .cells = part,
                         .part = rd_ceil_divide(part, nodes->node_count)};
  for (int i = 0; i < near->count; i++)
    ranks[i] = nodes->members[start + i].rank;
  for (int i = 0; i < far->count; i++)
    ranks[size + i] = nodes->members[nodes->starts[i] + place].rank;
  return RT_OK;
}
