/* The loop nests of a linalg.generic, in the order that its schedule gives. */
#include "emit/kernel/loops.h"

#include "emit/kernel/reductions.h"

enum { BLOCK = 32 };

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

static void write_map(rd_nest *nest) {
  rd_write_stores(nest);
  nest->independent = rd_kernel_may_alias(nest->kernel);
  int opened = nest->order.all.count;
  if (nest->order.across >= 0)
    opened = open_blocked_loops(nest);
  else
    rd_open_loops(nest, nest->order.all.items, opened);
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
