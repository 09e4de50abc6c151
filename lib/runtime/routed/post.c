/* The links are made once, as long as any parcel could be, so that the engine gives each a
 * transport and a ring. A run only says where they start and end. */
#include "runtime/routed/post.h"

#include <string.h>

#include "runtime/program/context.h"
#include "runtime/route/route.h"

#define RT_LONGEST_PARCEL ((int64_t)1 << 44)

static int64_t rt_member_position(const redist_layout *group, int64_t own, int64_t member) {
  for (int i = group->dims->part_count - 1; i >= 0; i--) {
    redist_part part = group->dims->parts[i];
    int64_t size = redist_part_size(group->mesh, part);
    own += (member % size - redist_part_coordinate(group->mesh, part, own)) *
           redist_part_stride(group->mesh, part);
    member /= size;
  }
  return own;
}

RT_API int rt_post_method(rt_routing *routing) {
  static const rt_piece piece = {1, RT_LONGEST_PARCEL, {0, 0}, {0, 0}};
  static const rt_span span = {1, &piece, RT_LONGEST_PARCEL, {1, 1}};
  static const rt_region region = {1, &span, 1, RT_LONGEST_PARCEL};
  const redist_layout *group = routing->from;
  int rank = routing->rank;
  int64_t position = redist_mesh_position(group->mesh, rank);
  int64_t size = position < 0 ? 0 : redist_block_count(group, 0);
  rt_transfer *transfer = rt_add_phase(routing, size, 0);
  if (!transfer)
    return RT_ERROR_NO_MEMORY;
  for (int64_t member = 0; member < size; member++) {
    int peer = redist_mesh_rank(group->mesh, rt_member_position(group, position, member));
    for (rt_side side = RT_FROM; side <= RT_TO && peer != rank; side++) {
      rt_link *link = rt_link_create(routing->pool, &region, 0);
      if (!link)
        return RT_ERROR_NO_MEMORY;
      link->varies = true;
      rt_transfer_add(transfer, link, rank, side == RT_FROM ? rank : peer,
                      side == RT_FROM ? peer : rank);
    }
  }
  return RT_OK;
}

static const redist_layout *rt_post_group(const rt_post *post) {
  return rt_layout(post->context, post->context->program->steps[post->step].from);
}

static const rt_task *rt_post_task(const rt_post *post) {
  return post->context->steps[post->step].task;
}

RT_API int rt_post_open(rt_context *context, int step, rt_post *post) {
  *post = (rt_post){.context = context, .step = step};
  const redist_layout *group = rt_post_group(post);
  int64_t position = redist_mesh_position(group->mesh, context->rank);
  if (position < 0)
    return RT_OK;
  post->size = (int)redist_block_count(group, 0);
  post->own = (int)redist_block_at(group, 0, position);
  post->even = RT_NEW(&context->pool, rt_parcel, post->size);
  if (!post->even)
    return RT_ERROR_NO_MEMORY;
  for (int member = 0; member < post->size; member++)
    post->even[member] = (rt_parcel){member, 1};
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    const rt_links *links = &rt_post_task(post)->phases[0]->remote[side];
    post->members[side] = RT_NEW(&context->pool, int, links->count);
    if (!post->members[side])
      return RT_ERROR_NO_MEMORY;
    for (int i = 0; i < links->count; i++)
      post->members[side][i] =
          (int)redist_block_at(group, 0, redist_mesh_position(group->mesh, links->items[i]->peer));
  }
  return RT_OK;
}

RT_API int64_t rt_post_position(const rt_post *post, int member) {
  const redist_layout *group = rt_post_group(post);
  return rt_member_position(group, redist_mesh_position(group->mesh, post->context->rank), member);
}

static void rt_post_set_links(const rt_post *post, rt_side side, const rt_parcel *parcels,
                              int64_t item_bytes) {
  const rt_links *links = &rt_post_task(post)->phases[0]->remote[side];
  for (int i = 0; i < links->count; i++) {
    rt_parcel parcel = parcels[post->members[side][i]];
    links->items[i]->region.cells = parcel.count * item_bytes;
    rt_copy_start_at(links->items[i]->copy, side, parcel.first * item_bytes);
  }
}

RT_API int rt_post_swap(const rt_post *post, const rt_parcel *sent, const rt_parcel *received,
                        int64_t item_bytes, const void *from, void *to) {
  rt_post_set_links(post, RT_FROM, sent, item_bytes);
  rt_post_set_links(post, RT_TO, received, item_bytes);
  rt_parcel kept = sent[post->own];
  if (kept.count > 0)
    memcpy((char *)to + received[post->own].first * item_bytes,
           (const char *)from + kept.first * item_bytes, (size_t)(kept.count * item_bytes));
  return rt_run_step(post->context, post->step, from, to);
}
