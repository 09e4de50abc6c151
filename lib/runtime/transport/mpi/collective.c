/* Checks that the proposals fit together, finds their communicators, and stages the calls. */
#include "runtime/transport/mpi/collective.h"

#include <limits.h>

#include "runtime/transport/mpi/link_types.h"
#include "runtime/transport/transfer.h"
#include "support/checked.h"

/* For each link. Every call waits for a round trip, so a network wants them large. */
enum { RT_STAGED_CALL_BYTES = 2 << 20, RT_BOUNDED_CALL_BYTES = 512 << 10 };

static uint64_t rt_mix(uint64_t hash, int value) {
  hash = (hash ^ (uint32_t)value) * 0x9E3779B97F4A7C15U;
  hash = (hash ^ hash >> 29) * 0xBF58476D1CE4E5B9U;
  return hash ^ hash >> 32;
}

static uint64_t rt_hash_ranks(int a, int b, int c) {
  return rt_mix(rt_mix(rt_mix(UINT64_MAX, a), b), c);
}

/* Gives a fingerprint of the partition, or 0 if there is nothing to gain from it or a link leaves
 * its group. Each end of a link hashes it with its own leader, so the others cancel out. */
static int rt_survey_groups(const rt_context *context, const rt_task *task, uint64_t *fingerprint) {
  const rt_transfer *transfer = task->phases[0];
  int rank = context->rank, leader = task->group->leader;
  enum { RT_PARTITION, RT_STRAYS, RT_MESSAGES, RT_SURVEY };
  uint64_t own[RT_SURVEY] = {rt_hash_ranks(rank, rank, leader), 0, 0}, sums[RT_SURVEY];
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < transfer->remote[side].count; i++) {
      int peer = transfer->remote[side].items[i]->peer;
      own[RT_STRAYS] +=
          side == RT_FROM ? rt_hash_ranks(rank, peer, leader) : -rt_hash_ranks(peer, rank, leader);
      own[RT_MESSAGES] += !transfer->remote[side].items[i]->ring;
    }
  RT_TRY(RT_MPI(MPI_Allreduce(own, sums, RT_SURVEY, MPI_UINT64_T, MPI_SUM, context->comm)));
  *fingerprint = sums[RT_STRAYS] == 0 && sums[RT_MESSAGES] > 0 ? sums[RT_PARTITION] : 0;
  return RT_OK;
}

/* Steps with the same groups share their communicators. */
static int rt_find_subcomm(rt_context *context, uint64_t fingerprint, rt_group *group) {
  int index = 0;
  while (index < context->subcomm_count && context->subcomms[index].fingerprint != fingerprint)
    index++;
  group->comm = MPI_COMM_NULL;
  if (fingerprint == 0 || index == RT_MOST_SUBCOMMS)
    return RT_OK;
  if (index == context->subcomm_count) {
    RT_TRY(RT_MPI(MPI_Comm_split(context->comm, group->leader < 0 ? MPI_UNDEFINED : group->leader,
                                 group->leader != context->rank, &context->subcomms[index].comm)));
    context->subcomms[context->subcomm_count++].fingerprint = fingerprint;
  }
  group->comm = context->subcomms[index].comm;
  return RT_OK;
}

static int64_t rt_count_links(const rt_group *group, rt_side side) {
  int64_t count = 0;
  for (int i = 0; i < group->links[side].count; i++)
    count += group->links[side].items[i] != NULL;
  return count;
}

/* A side is passed to MPI where it lies if its links are dense and an int can reach them.
 * Gives the cells of its largest link. */
static int64_t rt_choose_staging(const rt_task *task, rt_side side) {
  rt_group *group = task->group;
  int64_t largest = 0, offset;
  for (int i = 0; i < group->links[side].count; i++) {
    const rt_link *link = group->links[side].items[i];
    if (!link)
      continue;
    largest = rd_max(largest, link->region.cells);
    if (!rt_link_is_dense(link, side, &offset) ||
        (group->links[side].count > 1 &&
         offset / link->region.element_size + link->region.cells > INT_MAX / task->wire.repeats))
      group->staged[side] = true;
  }
  return largest;
}

/* Collective over the group. Leaves the chunk 0 if the task is to fall back. */
static int rt_agree_in_group(const rt_context *context, rt_task *task) {
  rt_group *group = task->group;
  const rt_transfer *transfer = task->phases[0];
  int size;
  MPI_Comm_size(group->comm, &size);
  MPI_Comm_rank(group->comm, &group->member);
  enum { RT_MISFIT, RT_BEYOND_NODE, RT_LARGEST, RT_STAGED, RT_WIDEST, RT_UNTYPED, RT_FACTS };
  int64_t own[RT_FACTS], most[RT_FACTS];
  own[RT_MISFIT] = group->misfit || (group->size > 0 && group->size != size);
  own[RT_BEYOND_NODE] =
      transfer->ring_count < transfer->remote[RT_FROM].count + transfer->remote[RT_TO].count;
  own[RT_LARGEST] = rd_max(rt_choose_staging(task, RT_FROM), rt_choose_staging(task, RT_TO));
  own[RT_STAGED] = group->staged[RT_FROM] || group->staged[RT_TO];
  own[RT_WIDEST] = rd_max(1, rd_max(rt_count_links(group, RT_FROM), rt_count_links(group, RT_TO)));
  own[RT_UNTYPED] = !group->typed;
  RT_TRY(RT_MPI(MPI_Allreduce(own, most, RT_FACTS, MPI_INT64_T, MPI_MAX, group->comm)));
  group->size = size;
  group->largest = most[RT_LARGEST];
  int64_t bytes = INT_MAX / most[RT_WIDEST], element_size = task->step->element->size;
  if (group->gapless && (most[RT_STAGED] || rt_message_cells(element_size, bytes) < group->largest))
    group->staged[RT_TO] = true;
  if (most[RT_STAGED] || group->staged[RT_TO] || group->bounded)
    bytes = rd_min(group->bounded ? RT_BOUNDED_CALL_BYTES : RT_STAGED_CALL_BYTES,
                   context->staging_limit / most[RT_WIDEST]);
  if (!most[RT_MISFIT] && most[RT_BEYOND_NODE] && bytes >= element_size)
    group->chunk = rd_min(group->largest, rt_message_cells(element_size, bytes));
  group->typed = group->chunk > 0 && most[RT_STAGED] && !most[RT_UNTYPED] &&
                 rt_types_are_worth_trying(context, task, group->largest, group->chunk);
  return RT_OK;
}

static void rt_take_over_links(rt_transfer *transfer, const rt_group *group) {
  if (group->typed)
    rt_contest_admit(&transfer->contest, RT_WAY_TYPED);
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < transfer->remote[side].count; i++) {
      rt_link *link = transfer->remote[side].items[i];
      link->ring = NULL;
      link->chunk = group->chunk;
      if (group->staged[RT_FROM] && rt_link_may_stream(link, group->chunk))
        rt_contest_admit(&transfer->contest, RT_WAY_STREAMED);
    }
}

RT_API int rt_group_connect(rt_context *context, rt_task *task) {
  rt_group *group = task->group;
  uint64_t fingerprint;
  RT_TRY(rt_survey_groups(context, task, &fingerprint));
  RT_TRY(rt_find_subcomm(context, fingerprint, group));
  if (group->comm != MPI_COMM_NULL)
    RT_TRY(rt_agree_in_group(context, task));
  if (group->chunk == 0)
    task->group = NULL;
  for (int phase = 0; task->group && phase < task->phase_count; phase++)
    rt_take_over_links(task->phases[phase], group);
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    int64_t bytes = rt_count_links(group, side) * group->chunk * task->step->element->size;
    if (group->staged[side])
      context->staging_bytes[side] = rd_max(context->staging_bytes[side], bytes);
  }
  return RT_OK;
}

static int64_t rt_cells_in_call(const rt_group *group, const rt_link *link, int64_t first) {
  return link ? rd_max(0, rd_min(group->chunk, link->region.cells - first)) : 0;
}

static bool rt_packs(const rt_task *task, rt_side side) {
  return task->group->staged[side] && task->phases[0]->way != RT_WAY_TYPED;
}

/* Sets one side's arguments for the chunk at `first` to the links' own datatypes. */
static void rt_lay_out_types(rt_group *group, rt_side side, int64_t first, char *tile) {
  group->buffers[side] = tile;
  for (int i = 0; i < group->links[side].count; i++) {
    const rt_link *link = group->links[side].items[i];
    bool moves = rt_cells_in_call(group, link, first) > 0;
    group->counts[side][i] = moves;
    group->offsets[side][i] = 0;
    group->types[side][i] = moves ? link->types[first / group->chunk] : group->type;
  }
}

/* Sets one side's arguments for the chunk at `first`. Staged cells follow one another. */
static void rt_lay_out_call(const rt_context *context, const rt_task *task, rt_side side,
                            int64_t first, char *tile) {
  rt_group *group = task->group;
  if (group->typed && !rt_packs(task, side)) {
    rt_lay_out_types(group, side, first, tile);
    return;
  }
  int64_t size = task->step->element->size, staged_cells = 0;
  group->buffers[side] = context->staging[side];
  for (int i = 0; i < group->links[side].count; i++) {
    const rt_link *link = group->links[side].items[i];
    int64_t cells = rt_cells_in_call(group, link, first), start = staged_cells, offset;
    if (group->staged[side]) {
      staged_cells += cells;
    } else if (cells > 0) {
      rt_copy_stretch(link->copy, side, first, &offset);
      start = group->links[side].count > 1 ? offset / size : 0;
      group->buffers[side] = tile + offset - start * size;
    }
    group->counts[side][i] = (int)(cells * task->wire.repeats);
    group->offsets[side][i] = (int)(start * (group->typed ? size : task->wire.repeats));
    if (group->typed)
      group->types[side][i] = group->type;
  }
}

/* Packs the sends, or unpacks the receives. */
static void rt_stage_call(const rt_task *task, rt_side side, int64_t first) {
  const rt_group *group = task->group;
  char *packed = group->buffers[side];
  for (int i = 0; rt_packs(task, side) && i < group->links[side].count; i++) {
    rt_link *link = group->links[side].items[i];
    int64_t cells = rt_cells_in_call(group, link, first);
    if (cells > 0 && side == RT_FROM)
      rt_link_pack(link, task->phases[0]->way, task->phases[0]->from, packed, first, cells);
    else if (cells > 0)
      rt_copy_unpack(link->copy, packed, task->phases[0]->to, first, cells);
    packed += cells * task->step->element->size;
  }
}

RT_API int rt_group_run(rt_context *context, const rt_task *task, rt_collective *call,
                        const void *from, void *to) {
  const rt_group *group = task->group;
  if (!group)
    return rt_task_run(context, task, from, to);
  rt_transfer *transfer = task->phases[0];
  rt_transfer_begin(transfer, from, to);
  for (int64_t first = 0; first < group->largest; first += group->chunk) {
    rt_lay_out_call(context, task, RT_FROM, first, (char *)from);
    rt_lay_out_call(context, task, RT_TO, first, to);
    rt_stage_call(task, RT_FROM, first);
    RT_TRY(RT_MPI(call(task)));
    transfer->pace = (double)(first + group->chunk) / (double)group->largest;
    if (!group->carries_local)
      rt_transfer_keep_pace(transfer);
    rt_stage_call(task, RT_TO, first);
  }
  rt_transfer_end(transfer);
  rt_edges_clear(&task->edges, to);
  return RT_OK;
}
