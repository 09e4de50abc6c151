/* The loop nests of a linalg.generic, in the order that its schedule gives. */
#include "emit/kernel/loops.h"

#include <math.h>

#include "emit/kernel/kernel.h"
#include "emit/text/types.h"
#include "schedule/form/loops.h"

enum { BLOCK = 32 };

typedef struct {
  rd_tile *tile;
  const rd_access *access;
  const char *type;          /* Of a value. */
  const char *cell;          /* At the current point. */
  const char *total, *lanes; /* The names of its accumulators. */
} output;

typedef struct {
  rd_kernel *kernel;
  rd_module *module;
  rd_code *code;
  const char **loops; /* "0" for one that runs once. */
  rd_loop_order order;
  bool independent; /* The C compiler must be told that trips do not depend on each other. */
  int output_count;
  output *outputs;
  rd_code point; /* The statements for one point. */
} nest;

static nest start_nest(rd_scope *run, MlirOperation op) {
  rd_module *module = run->module;
  redist_arena *arena = module->arena;
  rd_kernel *kernel = rd_kernel_begin(run, op);
  const rd_generic *generic = &kernel->generic;
  nest loops = {.kernel = kernel,
                .module = module,
                .code = &kernel->body,
                .loops = rd_loop_names(arena, generic->loop_count),
                .order = rd_loop_order_of(module->ir, op, generic),
                .output_count = generic->output_count,
                .outputs = RD_NEW(arena, output, generic->output_count),
                .point = rd_code_start(arena, 0)};
  for (int loop = 0; loop < generic->loop_count; loop++)
    if (rd_loop_size(generic, loop) == 1)
      loops.loops[loop] = "0";
  for (int k = 0; k < generic->output_count; k++) {
    output *out = &loops.outputs[k];
    out->tile = rd_tile_of(run->function, rd_result(op, k));
    out->access = &generic->accesses[generic->input_count + k];
    out->type = rd_value_type(module, out->tile->element);
    const char *offset = rd_tile_offset(
        &kernel->scope, out->tile,
        rd_subscripts_in(&kernel->scope, op, generic, out->access, out->tile, loops.loops));
    out->cell = rd_format(arena, "%s[%s]", rd_kernel_output(kernel, out->tile), offset);
    out->total = rd_format(arena, "total%d", k);
    out->lanes = rd_format(arena, "lanes%d", k);
  }
  return loops;
}

static const char *extent(const nest *loops, int64_t loop) {
  return rd_loop_extent(&loops->kernel->scope, loops->kernel->op, &loops->kernel->generic,
                        (int)loop);
}

static void open_loops(const nest *loops, const int64_t *which, int count) {
  for (int i = 0; i < count; i++) {
    if (loops->independent)
      rd_line(loops->code, "RT_INDEPENDENT");
    rd_open_loop(loops->code, loops->loops[which[i]], extent(loops, which[i]));
  }
}

static void close_loops(const nest *loops, int count) {
  for (int i = 0; i < count; i++)
    rd_close(loops->code);
}

static void store(const nest *loops, rd_code *code, const output *out, const char *value) {
  rd_line(code, "%s = %s;", out->cell, rd_to_memory(loops->module, out->tile->element, value));
}

static rd_scope point_scope(nest *loops) {
  rd_scope scope = rd_inner_scope(&loops->kernel->scope);
  scope.code = &loops->point;
  return scope;
}

/* Two loops in square blocks, so that both a tile and its transpose stay in the cache. */
static int open_blocked_loops(const nest *loops, const rd_loop_order *order) {
  int64_t pair[] = {order->across, order->kept.items[order->kept.count - 1]};
  for (int i = 0; i + 1 < order->kept.count; i++)
    if (order->kept.items[i] != order->across)
      open_loops(loops, &order->kept.items[i], 1);
  for (int i = 0; i < 2; i++)
    rd_open(loops->code, "for (int64_t block%d = 0; block%d < %s; block%d += %d)", i, i,
            extent(loops, pair[i]), i, BLOCK);
  for (int i = 0; i < 2; i++) {
    const char *index = loops->loops[pair[i]];
    rd_line(loops->code, "const int64_t end%d = rt_least(block%d + %d, %s);", i, i, BLOCK,
            extent(loops, pair[i]));
    if (loops->independent)
      rd_line(loops->code, "RT_INDEPENDENT");
    rd_open(loops->code, "for (int64_t %s = block%d; %s < end%d; %s++)", index, i, index, i, index);
  }
  return order->kept.count + 2;
}

static void write_stores(nest *loops) {
  rd_scope point = point_scope(loops);
  const char **values = rd_kernel_body(&point, loops->loops, NULL);
  for (int k = 0; k < loops->output_count; k++)
    store(loops, &loops->point, &loops->outputs[k], values[k]);
}

static void emit_map(nest *loops) {
  write_stores(loops);
  loops->independent = rd_kernel_may_alias(loops->kernel);
  rd_loop_order order = loops->order;
  int opened = order.kept.count;
  if (order.across >= 0)
    opened = open_blocked_loops(loops, &order);
  else
    open_loops(loops, order.kept.items, opened);
  rd_code_append(loops->code, &loops->point);
  close_loops(loops, opened);
}

/* The point's statements, which take each total to its next value. */
static void write_accumulation(nest *loops) {
  rd_scope point = point_scope(loops);
  const char **before = RD_NEW(loops->module->arena, const char *, loops->output_count);
  for (int k = 0; k < loops->output_count; k++) {
    const output *out = &loops->outputs[k];
    before[k] =
        loops->output_count > 1 ? rd_define(&point, out->tile->element, out->total) : out->total;
  }
  const char **after = rd_kernel_body(&point, loops->loops, before);
  for (int k = 0; k < loops->output_count; k++)
    rd_line(&loops->point, "%s = %s;", loops->outputs[k].total, after[k]);
}

static void accumulate_in_memory(const nest *loops, rd_integers order) {
  open_loops(loops, order.items, order.count);
  for (const output *out = loops->outputs; out < loops->outputs + loops->output_count; out++)
    rd_line(loops->code, "%s %s = %s;", out->type, out->total,
            rd_from_memory(loops->module, out->tile->element, out->cell));
  rd_code_append(loops->code, &loops->point);
  for (int k = 0; k < loops->output_count; k++)
    store(loops, loops->code, &loops->outputs[k], loops->outputs[k].total);
  close_loops(loops, order.count);
}

static void emit_update(nest *loops) {
  rd_integers order = loops->order.all;
  bool reads_outputs = false;
  for (int k = 0; k < loops->output_count; k++)
    reads_outputs =
        reads_outputs || rd_body_reads(loops->kernel->op, loops->kernel->generic.input_count + k);
  if (reads_outputs) {
    write_accumulation(loops);
    accumulate_in_memory(loops, order);
    return;
  }
  write_stores(loops);
  open_loops(loops, order.items, order.count);
  rd_code_append(loops->code, &loops->point);
  close_loops(loops, order.count);
}

static const char *first_value(const nest *loops, rd_scope *scope, const output *out) {
  const rd_kernel *kernel = loops->kernel;
  const rd_tile *tile = rd_tile_of(scope->function, out->access->value);
  const char *value = rd_tile_element(
      scope, tile,
      rd_subscripts_in(scope, kernel->op, &kernel->generic, out->access, tile, loops->loops));
  const char *begun = rd_has_accumulated(scope, out->tile);
  return begun ? rd_format(loops->module->arena, "%s ? %s : %s", begun,
                           rd_from_memory(loops->module, out->tile->element, out->cell), value)
               : value;
}

/* Writes `into = combiner(into, other)` for an output. */
static void merge(const nest *loops, int k, const char *into, const char *other) {
  MlirOperation combiner = rd_combiner_of(loops->kernel->op, &loops->kernel->generic, k);
  rd_scope scope = rd_inner_scope(&loops->kernel->scope);
  rd_bind(&scope, rd_operand(combiner, 0), into);
  rd_bind(&scope, rd_operand(combiner, 1), other);
  rd_emit_op(&scope, combiner);
  rd_line(loops->code, "%s = %s;", into, rd_scalar(&scope, rd_result(combiner, 0)));
}

static void accumulate_lanes(const nest *loops, const char *index, const char *first,
                             const char *count) {
  rd_open_loop(loops->code, "lane", count);
  rd_line(loops->code, "const int64_t %s = %s + lane;", index, first);
  for (const output *out = loops->outputs; out < loops->outputs + loops->output_count; out++)
    rd_line(loops->code, "%s %s = %s[lane];", out->type, out->total, out->lanes);
  rd_code_append(loops->code, &loops->point);
  for (const output *out = loops->outputs; out < loops->outputs + loops->output_count; out++)
    rd_line(loops->code, "%s[lane] = %s;", out->lanes, out->total);
  rd_close(loops->code);
}

static const char *neutral_of(const nest *loops, const output *out) {
  double value = rd_neutral_of(
      rd_combiner_of(loops->kernel->op, &loops->kernel->generic, (int)(out - loops->outputs)));
  const char *size = isnan(value)   ? "NAN"
                     : isinf(value) ? "INFINITY"
                     : value != 0   ? "1.0f"
                                    : "0.0f";
  return rd_format(loops->module->arena, "%s%s", signbit(value) ? "-" : "", size);
}

/* Several totals that run side by side and are merged in pairs: C compilers may not reorder
 * floating-point arithmetic themselves. */
static void reduce_in_lanes(const nest *loops, rd_integers reduced, int lanes) {
  redist_arena *arena = loops->module->arena;
  rd_code *code = loops->code;
  int innermost = (int)reduced.items[reduced.count - 1];
  const char *end = extent(loops, innermost), *index = loops->loops[innermost];
  const rd_strips *strips =
      rd_strips_along(loops->kernel->function->schedule, loops->kernel->op, innermost);
  int64_t size = strips ? strips->rows : rd_loop_size(&loops->kernel->generic, innermost);
  for (const output *out = loops->outputs; out < loops->outputs + loops->output_count; out++) {
    rd_line(code, "%s %s[%d];", out->type, out->lanes, lanes);
    rd_line(code, "for (int lane = 0; lane < %d; lane++)", lanes);
    rd_line(code, "  %s[lane] = %s;", out->lanes, neutral_of(loops, out));
  }
  open_loops(loops, reduced.items, reduced.count - 1);
  rd_open(code, "for (int64_t first = 0; first + %d <= %s; first += %d)", lanes, end, lanes);
  accumulate_lanes(loops, index, "first", rd_integer_literal(arena, lanes));
  rd_close(code);
  if (size < 0 || size % lanes)
    accumulate_lanes(loops, index, rd_format(arena, "%s / %d * %d", end, lanes, lanes),
                     rd_format(arena, "%s %% %d", end, lanes));
  close_loops(loops, reduced.count - 1);
  for (int k = 0; k < loops->output_count; k++) {
    const char *name = loops->outputs[k].lanes;
    rd_line(code, "#pragma GCC unroll 8");
    rd_open(code, "for (int half = %d; half > 0; half /= 2)", lanes / 2);
    rd_open_loop(code, "lane", "half");
    merge(loops, k, rd_format(arena, "%s[lane]", name), rd_format(arena, "%s[lane + half]", name));
    close_loops(loops, 2);
    merge(loops, k, loops->outputs[k].total, rd_format(arena, "%s[0]", name));
  }
}

static void emit_reduction(nest *loops) {
  rd_loop_order order = loops->order;
  write_accumulation(loops);
  open_loops(loops, order.kept.items, order.kept.count);
  rd_scope cell = rd_inner_scope(&loops->kernel->scope);
  for (const output *out = loops->outputs; out < loops->outputs + loops->output_count; out++)
    rd_line(loops->code, "%s %s = %s;", out->type, out->total, first_value(loops, &cell, out));
  if (order.lanes > 0) {
    reduce_in_lanes(loops, order.reduced, order.lanes);
  } else if (!order.interleaved) {
    open_loops(loops, order.reduced.items, order.reduced.count);
    rd_code_append(loops->code, &loops->point);
    close_loops(loops, order.reduced.count);
  }
  for (int k = 0; k < loops->output_count; k++)
    store(loops, loops->code, &loops->outputs[k], loops->outputs[k].total);
  close_loops(loops, order.kept.count);
  if (order.interleaved)
    accumulate_in_memory(loops, order.all);
}

void rd_emit_loops(rd_scope *run, MlirOperation op) {
  nest loops = start_nest(run, op);
  rd_form form = rd_form_of(run->module->ir, op, &loops.kernel->generic);
  if (form == RD_FORM_MAP)
    emit_map(&loops);
  else if (form == RD_FORM_REDUCTION)
    emit_reduction(&loops);
  else
    emit_update(&loops);
  const char *purpose = form == RD_FORM_MAP ? "map" : form == RD_FORM_UPDATE ? "update" : "reduce";
  rd_kernel_finish(loops.kernel, purpose);
}
