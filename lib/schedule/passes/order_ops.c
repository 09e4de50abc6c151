/* Orders each block for a low peak of memory. An op that frees as much as it takes runs as soon as
 * it can, and one that takes more than it reads waits until its result is needed:
 *
 *   %a = all_gather %v              %a = all_gather %v
 *   %b = all_gather %w      ->      %y = %x @ %a
 *   %y = %x @ %a                    %b = all_gather %w
 *   %z = %y @ %b                    %z = %y @ %b
 *
 * The heir of a donated argument comes after the argument's other readers. Barriers and ops with
 * effects never move up, and the order stays as written unless another is clearly better. */
#include <math.h>
#include <stdlib.h>

#include "schedule/form/attributes.h"
#include "schedule/form/ops.h"
#include "schedule/passes/passes.h"
#include "schedule/passes/pressure.h"
#include "schedule/verify.h"
#include "support/checked.h"

enum { LEAST_GAIN_BYTES = 4096 };

typedef struct node node;
typedef RD_VECTOR(node *) nodes;

/* A tile with memory of its own. */
typedef struct {
  double bytes; /* That its last reader frees. */
  nodes readers;
  int unread; /* How many of those have not run. */
} holding;

struct node {
  MlirOperation op;
  int position, key; /* As written, and for sorting. */
  nodes inputs, users;
  RD_VECTOR(holding *) reads;
  double bytes;
  const holding *inherits; /* The donated argument whose memory it writes, */
  double staged;           /* and what a copy takes if that is still needed. */
  bool floats;             /* It touches no memory, so it goes just before its first user. */
  bool fence, barrier, done;
  int waits_for;
};

typedef struct {
  const rd_schedule *schedule;
  redist_arena *arena;
  nodes all; /* As written. */
  rd_map holdings;
} graph;

static holding *holding_of(graph *self, MlirValue tile, MlirBlock block) {
  holding *found = rd_map_get(&self->holdings, tile.ptr);
  if (!found) {
    rd_map_put(&self->holdings, tile.ptr, found = RD_NEW(self->arena, holding, 1));
    found->bytes =
        mlirBlockEqual(rd_defining_block(tile), block) ? rd_bytes_taken(self->schedule, tile) : 0;
  }
  return found;
}

static void add_node(graph *self, MlirOperation op, rd_map *by_op) {
  const rd_schedule *schedule = self->schedule;
  node *made = RD_NEW(self->arena, node, 1);
  *made = (node){.op = op,
                 .position = self->all.count,
                 .fence = rd_keeps_its_place(op),
                 .barrier = rd_op_is(op, "redist.barrier")};
  rd_values inputs = rd_inputs_of(schedule->ir, op);
  for (int i = 0; i < inputs.count; i++) {
    node *input = mlirValueIsABlockArgument(inputs.items[i])
                      ? NULL
                      : rd_map_get(by_op, rd_producer(inputs.items[i]).ptr);
    if (input) {
      RD_PUSH(self->arena, &made->inputs, input);
      RD_PUSH(self->arena, &input->users, made);
    }
  }
  bool transparent = rd_is_transparent(schedule, op);
  rd_values tiles = transparent ? (rd_values){0} : rd_tiles_behind(schedule, op);
  for (int i = 0; i < tiles.count; i++) {
    holding *read = holding_of(self, tiles.items[i], mlirOperationGetBlock(op));
    RD_PUSH(self->arena, &made->reads, read);
    RD_PUSH(self->arena, &read->readers, made);
  }
  for (int k = 0; k < mlirOperationGetNumResults(op); k++)
    made->bytes += rd_bytes_taken(schedule, rd_result(op, k));
  made->floats = !made->fence && !made->barrier && made->reads.count == 0 && made->bytes == 0 &&
                 mlirOperationGetNumRegions(op) <= transparent;
  rd_map_put(by_op, op.ptr, made);
  RD_PUSH(self->arena, &self->all, made);
}

static graph graph_of(const rd_schedule *schedule, MlirBlock block) {
  rd_ir *ir = schedule->ir;
  graph self = {schedule, ir->arena, {0}, {.arena = ir->arena}};
  rd_map by_op = {.arena = ir->arena};
  rd_ops ops = rd_block_ops(ir, block);
  for (int i = 0; i < ops.count; i++)
    add_node(&self, ops.items[i], &by_op);
  for (int i = 0;
       mlirBlockEqual(block, rd_body(schedule->function, 0)) && i < mlirBlockGetNumArguments(block);
       i++) {
    MlirValue heir = rd_heir_of(ir, schedule->function, i);
    if (mlirValueIsNull(heir) || mlirValueIsABlockArgument(heir))
      continue;
    node *writer = rd_map_get(&by_op, rd_producer(heir).ptr);
    holding *result = holding_of(&self, heir, block);
    writer->inherits = holding_of(&self, mlirBlockGetArgument(block, i), block);
    writer->staged = result->bytes;
    writer->bytes -= result->bytes;
    result->bytes = 0;
  }
  return self;
}

static void start_run(const graph *self) {
  for (int i = 0; i < self->all.count; i++) {
    node *each = self->all.items[i];
    each->done = false;
    each->waits_for = each->inputs.count;
    for (int r = 0; r < each->reads.count; r++)
      each->reads.items[r]->unread = each->reads.items[r]->readers.count;
  }
}

static double bytes_freed_by(const node *each) {
  double bytes = 0;
  for (int r = 0; r < each->reads.count; r++)
    bytes += each->reads.items[r]->unread == 1 ? each->reads.items[r]->bytes : 0;
  return bytes;
}

static bool inherits_early(const node *each) {
  int own = 0;
  for (int r = 0; r < each->reads.count; r++)
    own += each->reads.items[r] == each->inherits;
  return each->inherits && each->inherits->unread > own;
}

/* The peak, and the copies of donated arguments that are overwritten too soon. */
static double bytes_needed(const graph *self, nodes order) {
  double alive = 0, peak = 0, staged = 0;
  start_run(self);
  for (node **each = order.items; each < order.items + order.count; each++) {
    staged += inherits_early(*each) ? (*each)->staged : 0;
    alive += (*each)->bytes;
    peak = fmax(peak, alive);
    alive -= bytes_freed_by(*each);
    for (int r = 0; r < (*each)->reads.count; r++)
      (*each)->reads.items[r]->unread--;
  }
  return peak + staged;
}

static int by_key(const void *left, const void *right) {
  const node *a = *(node *const *)left, *b = *(node *const *)right;
  return a->key != b->key ? a->key - b->key : a->position - b->position;
}

static bool grows(const node *each) {
  double read = 0;
  for (int r = 0; r < each->reads.count; r++)
    read += each->reads.items[r]->bytes;
  return !each->fence && each->bytes > read;
}

/* Sorts by key, once those that wait have the key of their first user. */
static nodes sort_nodes(const graph *self, bool growth_waits) {
  for (int i = self->all.count - 1; i >= 0; i--) {
    node *each = self->all.items[i];
    bool waits = each->floats || (growth_waits && grows(each));
    for (int u = 0; waits && u < each->users.count; u++)
      each->key = u ? (int)rd_min(each->key, each->users.items[u]->key) : each->users.items[u]->key;
  }
  nodes order = {RD_COPY(self->arena, node *, self->all.items, self->all.count), self->all.count,
                 0};
  qsort((void *)order.items, (size_t)order.count, sizeof *order.items, by_key);
  return order;
}

/* As written, but with heirs after the readers of their arguments. */
static void set_first_keys(const graph *self) {
  for (int i = 0, fence = 0; i < self->all.count; i++) {
    node *each = self->all.items[i];
    each->key = (int)rd_max(i, fence);
    for (int k = 0; k < each->inputs.count; k++)
      each->key = (int)rd_max(each->key, each->inputs.items[k]->key);
    if (each->inherits && each->inherits->readers.count > 0)
      each->key = (int)rd_max(
          each->key,
          each->inherits->readers.items[each->inherits->readers.count - 1]->position + 1);
    fence = each->fence ? each->key : fence;
  }
  self->all.items[self->all.count - 1]->key = self->all.count;
}

static void run_node(const graph *self, node *each, int *clock, nodes *woken) {
  each->done = true;
  each->key = (*clock)++;
  for (int u = 0; u < each->users.count; u++)
    if (--each->users.items[u]->waits_for == 0)
      RD_PUSH(self->arena, woken, each->users.items[u]);
  for (int r = 0; r < each->reads.count; r++) {
    holding *read = each->reads.items[r];
    read->unread--;
    for (int k = 0; read->unread == 1 && k < read->readers.count; k++)
      RD_PUSH(self->arena, woken, read->readers.items[k]);
  }
}

static bool runs_at_once(const node *each, int next_fence) {
  if (each->done || each->waits_for > 0 || each->floats)
    return !each->done && each->waits_for == 0;
  return each->position < next_fence && !each->barrier && !inherits_early(each) &&
         each->bytes <= bytes_freed_by(each);
}

/* Goes through `order`, and after each op runs those that then cost nothing. */
static nodes hoist(const graph *self, nodes order) {
  start_run(self);
  nodes woken = {0};
  for (int i = 0; i < order.count; i++)
    if (order.items[i]->floats)
      RD_PUSH(self->arena, &woken, order.items[i]);
  int clock = 0, next_fence = 0;
  for (int i = 0; i < order.count; i++) {
    while (!self->all.items[next_fence]->fence || self->all.items[next_fence]->done)
      next_fence++;
    while (woken.count > 0) {
      node *each = woken.items[--woken.count];
      if (runs_at_once(each, next_fence))
        run_node(self, each, &clock, &woken);
    }
    if (!order.items[i]->done)
      run_node(self, order.items[i], &clock, &woken);
  }
  return sort_nodes(self, false);
}

static void order_block(const rd_schedule *schedule, MlirBlock block) {
  graph self = graph_of(schedule, block);
  nodes best = self.all;
  double least = bytes_needed(&self, best);
  for (int growth_waits = 0; growth_waits < 2; growth_waits++) {
    set_first_keys(&self);
    nodes order = hoist(&self, sort_nodes(&self, growth_waits));
    double bytes = bytes_needed(&self, order);
    if (bytes < fmin(0.9 * least, least - LEAST_GAIN_BYTES)) {
      best = order;
      least = bytes;
    }
  }
  for (int i = 0; best.items != self.all.items && i + 1 < best.count; i++)
    mlirOperationMoveBefore(best.items[i]->op, mlirBlockGetTerminator(block));
}

static void order_blocks_in(const rd_schedule *schedule, MlirOperation op) {
  if (rd_op_is(op, "linalg.generic") || rd_has_attribute(op, RD_STRIP_SIZE))
    return;
  for (int r = 0; r < mlirOperationGetNumRegions(op); r++) {
    rd_ops ops = rd_block_ops(schedule->ir, rd_body(op, r));
    for (int i = 0; i < ops.count; i++)
      order_blocks_in(schedule, ops.items[i]);
    if (ops.count > 0)
      order_block(schedule, rd_body(op, r));
  }
}

void rd_order_ops(rd_ir *ir, MlirOperation function, const rd_effort *effort) {
  const rd_schedule *schedule =
      effort->reorders ? rd_read_schedule(ir, function, RD_WITH_KERNELS) : NULL;
  if (schedule)
    order_blocks_in(schedule, function);
}
