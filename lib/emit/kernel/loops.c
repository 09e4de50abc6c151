/* The loop nests of a linalg.generic, in the order that its schedule gives. */
#include "emit/kernel/loops.h"

#include "emit/kernel/lanes.h"
#include "emit/kernel/reductions.h"

enum { BLOCK = 32, LEAST_VECTOR_BYTES = 16, MOST_SHUFFLED = 4, MOST_UNROLLED = 16 };

/* Two loops in square blocks, so that both a tile and its transpose stay in the cache. */
static int open_blocked_loops(const rd_nest *nest) {
  rd_integers loops = nest->order.all;
  int64_t pair[] = {nest->order.across, loops.items[loops.count - 1]};
  for (int i = 0; i + 1 < loops.count; i++)
    if (loops.items[i] != nest->order.across)
      rd_open_loops(nest, &loops.items[i], 1);
  for (int i = 0; i < 2; i++)
    rd_open(nest->code, "for (int64_t block%d = 0; block%d < %s; block%d += %d)", i, i,
            rd_nest_extent(nest, pair[i]), i, BLOCK);
  for (int i = 0; i < 2; i++) {
    const char *index = nest->loops[pair[i]].variable;
    rd_line(nest->code, "const int64_t end%d = rt_least(block%d + %d, %s);", i, i, BLOCK,
            rd_nest_extent(nest, pair[i]));
    if (nest->independent)
      rd_line(nest->code, "RT_INDEPENDENT");
    rd_open(nest->code, "for (int64_t %s = block%d; %s < end%d; %s++)", index, i, index, i, index);
  }
  return loops.count + 2;
}

/* GCC unrolls a short row and then vectorises across rows, which pays only for the shortest.
 * Gives the factor to ask for, or 0. */
static int unrolling_of_row(const rd_nest *nest) {
  int64_t row =
      nest->order.all.count > 1 ? rd_loop_size(&nest->kernel->generic, rd_innermost(nest)) : 0;
  bool is_heavy = nest->kernel->large_linkage != NULL;
  if (row < 2 || row > MOST_UNROLLED)
    return 0;
  if (row <= MOST_SHUFFLED && is_heavy)
    return MOST_SHUFFLED;
  for (int k = 0; k < nest->cells.count; k++)
    if (row * nest->cells.items[k].tile->element->size < LEAST_VECTOR_BYTES)
      return 0;
  return row >= MOST_SHUFFLED ? 1 : 0;
}

static int open_plain_loops(const rd_nest *nest) {
  rd_integers loops = nest->order.all;
  int unrolling = unrolling_of_row(nest), outer = loops.count - (unrolling > 0);
  rd_open_loops(nest, loops.items, outer);
  if (unrolling > 0)
    rd_line(nest->code, "#pragma GCC unroll %d", unrolling);
  rd_open_loops(nest, loops.items + outer, loops.count - outer);
  return loops.count;
}

static void map_cells(const rd_nest *nest, const char *count) {
  rd_open_lanes(nest, "first", count);
  rd_line(nest->code, "(void)%s;", nest->loops[rd_innermost(nest)].variable);
  rd_code_append(nest->code, &nest->trip);
  rd_close(nest->code);
}

static void write_map(rd_nest *nest) {
  rd_write_stores(nest);
  if (nest->order.cells_in_lanes) {
    rd_write_cells_in_lanes(nest, map_cells);
    return;
  }
  nest->independent = rd_kernel_may_alias(nest->kernel);
  int opened = nest->order.across >= 0 ? open_blocked_loops(nest) : open_plain_loops(nest);
  rd_code_append(nest->code, &nest->trip);
  rd_close_loops(nest, opened);
}

static void write_update(rd_nest *nest) {
  bool reads_outputs = false;
  for (int k = 0; k < nest->cells.count; k++)
    reads_outputs =
        reads_outputs || rd_body_reads(nest->kernel->op, nest->kernel->generic.input_count + k);
  if (!reads_outputs) {
    write_map(nest);
    return;
  }
  rd_write_accumulation(nest);
  rd_accumulate_in_memory(nest);
}

void rd_emit_loops(rd_scope *run, MlirOperation op) {
  rd_nest nest = rd_start_nest(run, op);
  rd_form form = rd_form_of(run->module->ir, op, &nest.kernel->generic);
  if (form == RD_FORM_MAP)
    write_map(&nest);
  else if (form == RD_FORM_REDUCTION)
    rd_write_reduction(&nest);
  else
    write_update(&nest);
  const char *purpose = form == RD_FORM_MAP ? "map" : form == RD_FORM_UPDATE ? "update" : "reduce";
  rd_kernel_finish(nest.kernel, purpose);
}
