/* Each group of dimensions is shown to the router as one, in the source's indices. */
#include "runtime/route/shifted.h"

#include "support/checked.h"

/* One array's dimensions in a group. */
typedef struct {
  const redist_layout *layout;
  int first, end;
  int64_t extent;
} rt_stack;

typedef struct {
  rt_view view;
  const rt_shift_group *groups;
  rt_stack stacks[2][REDIST_MAX_DIMS];
} rt_shifted;

/* Gives the cells of the stack's block, and stores the block of each dimension. */
static int64_t rt_stack_blocks(const rt_stack *stack, int64_t block, int64_t *blocks) {
  int64_t cells = 1;
  for (int d = stack->end - 1; d >= stack->first; d--) {
    int64_t count = redist_block_count(stack->layout, d);
    blocks[d] = block % count;
    block /= count;
    cells *= redist_block_extent(stack->layout, d, blocks[d]);
  }
  return cells;
}

/* A line is the last dimension that is split, with all those after it. The lines of a contiguous
 * block of the dimension before it make one run. */
static bool rt_stack_next_run(const rt_stack *stack, int64_t block, int64_t *cursor,
                              redist_run *run) {
  const redist_layout *layout = stack->layout;
  if (stack->end == stack->first + 1)
    return redist_block_next_run(layout, stack->first, block, REDIST_OWNED, cursor, run);
  int64_t blocks[REDIST_MAX_DIMS], unit = 1;
  if (*cursor >= rt_stack_blocks(stack, block, blocks))
    return false;
  int last = stack->end - 1;
  for (; last >= stack->first && layout->dims[last].part_count == 0; last--)
    unit *= layout->dims[last].extent;
  *run = (redist_run){0, 1, 1, 1, *cursor};
  if (last >= stack->first) {
    int64_t extent = redist_block_extent(layout, last, blocks[last]);
    int64_t cell = *cursor / unit % extent, line = *cursor / unit / extent;
    int64_t pitch = layout->dims[last].extent;
    redist_block_next_run(layout, last, blocks[last], REDIST_OWNED, &cell, run);
    bool is_whole_line = run->length == extent;
    for (int d = last - 1; d >= stack->first; d--) {
      int64_t lines = redist_block_extent(layout, d, blocks[d]);
      run->first += pitch * redist_block_global(layout, d, blocks[d], line % lines);
      if (d == last - 1 && is_whole_line && redist_dim_is_contiguous(&layout->dims[d]))
        *run = (redist_run){run->first, extent, pitch, lines - line % lines, 0};
      line /= lines;
      pitch *= layout->dims[d].extent;
    }
  }
  *run =
      (redist_run){run->first * unit, run->length * unit, run->stride * unit, run->count, *cursor};
  *cursor += run->length * run->count;
  return true;
}

static int64_t rt_shifted_extent(const rt_view *view, rt_side side, int dim, int64_t block) {
  int64_t blocks[REDIST_MAX_DIMS];
  return rt_stack_blocks(&((const rt_shifted *)view)->stacks[side][dim], block, blocks);
}

/* A periodic result goes through its runs once for each turn round the source. */
static bool rt_shifted_next_run(const rt_view *view, rt_side side, int dim, int64_t block,
                                int64_t *cursor, redist_run *run) {
  const rt_shifted *self = (const rt_shifted *)view;
  const rt_stack *stack = &self->stacks[side][dim];
  if (side == RT_FROM)
    return rt_stack_next_run(stack, block, cursor, run);
  int64_t period = self->stacks[RT_FROM][dim].extent, offset = self->groups[dim].offset, turns = 1;
  if (period == 0)
    return false;
  if (self->groups[dim].periodic) {
    offset = rd_modulo(offset, period) - period;
    turns = rd_ceil_divide(stack->extent - offset, period);
  } else if (offset <= -period || offset >= stack->extent) {
    return false;
  }
  int64_t cells = rt_shifted_extent(view, side, dim, block);
  if (*cursor >= turns * cells)
    return false;
  int64_t turn = *cursor / cells, cell = *cursor % cells;
  rt_stack_next_run(stack, block, &cell, run);
  run->first -= offset + turn * period;
  *cursor = turn * cells + cell;
  return true;
}

/* Gives a layout that has a dimension for each group, split as all of the group's are. */
static const redist_layout *rt_stack_side(rt_shifted *self, rt_pool *pool, rt_side side,
                                          const redist_layout *layout, int group_count) {
  redist_layout *stacked = RT_NEW(pool, redist_layout, 1);
  redist_dim *dims = RT_NEW(pool, redist_dim, group_count);
  int64_t part_count = 0;
  for (int d = 0; d < layout->dim_count; d++)
    part_count += layout->dims[d].part_count;
  redist_part *parts = RT_NEW(pool, redist_part, part_count);
  if (!stacked || !dims || !parts)
    return NULL;
  for (int g = 0, d = 0; g < group_count; g++) {
    int64_t count = side == RT_FROM ? self->groups[g].from_dims : self->groups[g].to_dims;
    rt_stack *stack = &self->stacks[side][g];
    *stack = (rt_stack){layout, d, d + (int)count, 1};
    for (dims[g].parts = parts; d < stack->end; d++) {
      stack->extent *= layout->dims[d].extent;
      for (int p = 0; p < layout->dims[d].part_count; p++, dims[g].part_count++)
        *parts++ = layout->dims[d].parts[p];
    }
  }
  *stacked = (redist_layout){.mesh = layout->mesh, .dim_count = group_count, .dims = dims};
  return stacked;
}

RT_API int rt_route_shift(rt_routing *routing, int group_count, const rt_shift_group *groups) {
  rt_shifted *self = RT_NEW(routing->scratch, rt_shifted, 1);
  if (!self)
    return RT_ERROR_NO_MEMORY;
  self->view = (rt_view){rt_shifted_extent, rt_shifted_next_run};
  self->groups = groups;
  routing->view = &self->view;
  routing->from = rt_stack_side(self, routing->scratch, RT_FROM, routing->from, group_count);
  routing->to = rt_stack_side(self, routing->scratch, RT_TO, routing->to, group_count);
  return routing->from && routing->to ? rt_route_step(routing, RT_SPREAD) : RT_ERROR_NO_MEMORY;
}
