/* A linalg.generic with redist.product becomes a call of rt_multiply. */
#include <inttypes.h>

#include "emit/kernel/kernel.h"
#include "emit/ops/bands.h"
#include "emit/ops/ops.h"
#include "schedule/form/products.h"

typedef struct {
  rd_scope *run;
  MlirOperation op;
  rd_generic generic;
  rd_product_kernels kernels;
  int banded; /* The loop that bands cut, or -1. */
} product;

static const rd_tile *tile_at(const product *self, int operand) {
  return rd_tile_of(self->run->function,
                    operand < 2 ? rd_operand(self->op, operand) : rd_result(self->op, 0));
}

/* How far the operand's offset moves with the loop. */
static const char *stride_of(const product *self, int operand, int loop) {
  redist_arena *arena = self->run->module->arena;
  const rd_access *access = &self->generic.accesses[operand];
  rd_strings terms = {0};
  for (int d = 0; d < access->dim_count; d++) {
    int64_t step = access->subscripts[d].strides[loop];
    const char *stride = rd_tile_stride(self->run, tile_at(self, operand), d);
    if (step)
      RD_PUSH(arena, &terms,
              step == 1 ? stride : rd_format(arena, "(int64_t)%" PRId64 " * %s", step, stride));
  }
  return terms.count ? rd_join(arena, terms, " + ") : "0";
}

static const char *first_cell(const product *self, int operand) {
  const rd_tile *tile = tile_at(self, operand);
  rd_index *first = RD_NEW(self->run->module->arena, rd_index, self->generic.loop_count);
  if (self->banded >= 0)
    first[self->banded].variable = "bands.first";
  rd_integers boxed = self->run->function->boxed;
  for (int axis = 0; axis < boxed.count; axis++)
    first[boxed.items[axis]].variable =
        rd_format(self->run->module->arena, "boxes.first[%d]", axis);
  return rd_tile_address(self->run, tile,
                         rd_subscripts_in(self->run, self->op, &self->generic,
                                          &self->generic.accesses[operand], tile, first));
}

static const char *trips_of(const product *self, int loop) {
  int axis = rd_box_axis(self->run->function, loop);
  if (axis >= 0)
    return rd_format(self->run->module->arena, "boxes.end[%d] - boxes.first[%d]", axis, axis);
  return loop == self->banded ? "bands.count"
                              : rd_loop_extent(self->run, self->op, &self->generic, loop);
}

static const char *factor_of(const product *self, int operand) {
  redist_arena *arena = self->run->module->arena;
  const char *reader = self->kernels.readers[operand];
  return rd_format(arena, "&(rt_factor){%s, %" PRId64 ", %s}", first_cell(self, operand),
                   tile_at(self, operand)->element->size,
                   reader ? rd_format(arena, "rt_%s_as_%s()", reader, self->kernels.multiplier)
                          : "NULL");
}

/* All products share one member. A memory limit leaves no room for it. */
static const char *panels_of(rd_function *function) {
  static const char declaration[] = "void *panels";
  if (function->schedule->memory_limit >= 0)
    return "NULL";
  int at = 0;
  while (at < function->members.count && function->members.items[at].declaration != declaration)
    at++;
  if (at == function->members.count)
    RD_PUSH(function->arena, &function->members,
            (rd_member){declaration, "rt_panels_create(context, &plan->panels)", NULL});
  return "plan->panels";
}

void rd_emit_product(rd_scope *run, MlirOperation op) {
  rd_module *module = run->module;
  redist_arena *arena = module->arena;
  product self = {.run = run, .op = op, .generic = rd_generic_read(module->ir, op)};
  self.kernels = rd_product_kernels_of(module->ir, op, &self.generic);
  self.banded = rd_banded_loop(run, op);
  rd_require(module, "kernels/product/panels.h");
  rd_require(module,
             self.kernels.is_integer ? "kernels/product/integers.h" : "kernels/product/floats.h");
  if (self.kernels.is_bf16)
    rd_require(module, "kernels/product/bf16.h");
  if (!self.kernels.is_integer)
    rd_push_once(arena, &module->libraries, "-lopenblas");
  rd_push_once(arena, &module->libraries, "-lm");
  rd_blank(run->code);
  rd_comment(run->code, "Product, from %s.", rd_source_of(module, op));
  rd_emit_first_values(run, op);
  const char *begun = rd_has_accumulated(run, tile_at(&self, 2));
  if (self.banded >= 0 && self.generic.reduces[self.banded])
    begun = "bands.follows";

  rd_strings loops = {0};
  for (int loop = 0; loop < self.generic.loop_count; loop++)
    if (rd_loop_size(&self.generic, loop) != 1 || loop == 0 || loop == self.banded)
      RD_PUSH(arena, &loops,
              rd_format(arena, "{%s, {%s, %s, %s}}", trips_of(&self, loop),
                        stride_of(&self, 0, loop), stride_of(&self, 1, loop),
                        stride_of(&self, 2, loop)));
  rd_code code = rd_code_start(arena, 0);
  rd_line(&code,
          "rt_multiply%s(rt_products_of_%s(), %s, %s, %s, %s, %s, %s, %d, (const "
          "rt_product_loop[]){%s});",
          self.kernels.is_bf16 ? "_bf16" : "", self.kernels.multiplier, panels_of(run->function),
          run->function->in_flight > 0 ? "rt_pause_of(context)" : "NULL", factor_of(&self, 0),
          factor_of(&self, 1), first_cell(&self, 2),
          !rd_has_attribute(op, RD_FROM_ZERO) ? "true"
          : begun                             ? begun
                                              : "false",
          loops.count, rd_join(arena, loops, ", "));
  rd_emit_on_holders(run->function, tile_at(&self, 2), &code);
}
