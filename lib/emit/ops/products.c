/* A linalg.generic with redist.blas becomes calls of rt_gemm. */
#include <inttypes.h>

#include "emit/kernel/kernel.h"
#include "emit/ops/ops.h"
#include "schedule/form/products.h"

static const char *size_of(rd_scope *run, MlirOperation op, const rd_generic *generic,
                           rd_integers loops) {
  redist_arena *arena = run->module->arena;
  rd_strings factors = {0};
  for (int i = 0; i < loops.count; i++)
    RD_PUSH(arena, &factors, rd_loop_extent(run, op, generic, (int)loops.items[i]));
  const char *product = rd_join(arena, factors, " * ");
  return loops.count == 0 ? "1"
                          : rd_format(arena, "%s%s", loops.count > 1 ? "(int64_t)" : "", product);
}

/* How far the tile's offset moves with the innermost of the loops. */
static const char *stride_of(rd_scope *run, const rd_tile *tile, const rd_access *access,
                             rd_integers loops) {
  redist_arena *arena = run->module->arena;
  rd_strings terms = {0};
  for (int d = 0; loops.count > 0 && d < access->dim_count; d++) {
    int64_t step = access->subscripts[d].strides[loops.items[loops.count - 1]];
    const char *stride = rd_tile_stride(run, tile, d);
    if (step)
      RD_PUSH(arena, &terms,
              step == 1 ? stride : rd_format(arena, "(int64_t)%" PRId64 " * %s", step, stride));
  }
  return terms.count ? rd_join(arena, terms, " + ") : "1";
}

static const char *matrix_of(rd_scope *run, MlirOperation op, const rd_generic *generic,
                             const rd_tile *tile, int operand, const char **loops,
                             const rd_gemm_shape *shape) {
  static const rd_loop_role roles[RD_GEMM_OPERANDS][2] = {
      {RD_LOOP_M, RD_LOOP_K}, {RD_LOOP_K, RD_LOOP_N}, {RD_LOOP_M, RD_LOOP_N}};
  redist_arena *arena = run->module->arena;
  const rd_access *access = &generic->accesses[operand];
  const char *offset =
      rd_tile_offset(run, tile, rd_subscripts_in(run, op, generic, access, tile, loops));
  return rd_format(arena, "(rt_matrix){%s%s%s, %s, %s}", tile->buffer->name,
                   *offset == '0' ? "" : " + ", *offset == '0' ? "" : offset,
                   stride_of(run, tile, access, shape->loops[roles[operand][0]]),
                   stride_of(run, tile, access, shape->loops[roles[operand][1]]));
}

void rd_emit_product(rd_scope *run, MlirOperation op) {
  rd_function *function = run->function;
  rd_module *module = run->module;
  rd_generic generic = rd_generic_read(module->ir, op);
  rd_gemm_shape shape = rd_gemm_shape_of(module->ir, op, &generic);
  rd_tile *result = rd_tile_of(function, rd_result(op, 0));
  bool from_zero = rd_has_attribute(op, RD_FROM_ZERO);
  rd_require(module, "kernels/blas.h");
  rd_push_once(module->arena, &module->libraries, "-lopenblas");
  rd_blank(run->code);
  rd_comment(run->code, "Matrix product (CBLAS), from %s.", rd_source_of(module, op));
  rd_emit_first_values(run, op);
  const char *begun = rd_has_accumulated(run, result);

  rd_code code = rd_code_start(module->arena, 0);
  const char **names = rd_loop_names(module->arena, generic.loop_count);
  const char **loops = RD_NEW(module->arena, const char *, generic.loop_count);
  for (int loop = 0; loop < generic.loop_count; loop++)
    loops[loop] = "0";
  for (int i = 0; i < shape.outer.count; i++) {
    int loop = (int)shape.outer.items[i];
    loops[loop] = names[loop];
    rd_open_loop(&code, names[loop], rd_loop_extent(run, op, &generic, loop));
  }
  const char *sizes[RD_GEMM_DIMS], *matrices[RD_GEMM_OPERANDS];
  for (int i = 0; i < RD_GEMM_DIMS; i++) {
    const rd_tile *tile = i < 2 ? rd_tile_of(function, rd_operand(op, i)) : result;
    sizes[i] = size_of(run, op, &generic, shape.loops[i]);
    matrices[i] = matrix_of(run, op, &generic, tile, i, loops, &shape);
  }
  const redist_element *real = result->element->component;
  rd_line(&code, "rt_gemm(RT_BLAS_%sF%" PRId64 ", %s, %s, %s, %s, %s, %s, %s);",
          real ? "COMPLEX_" : "", (real ? real : result->element)->bits, sizes[0], sizes[1],
          sizes[2], matrices[0], matrices[1], matrices[2],
          !from_zero ? "true"
          : begun    ? begun
                     : "false");
  for (int i = 0; i < shape.outer.count; i++)
    rd_close(&code);
  rd_emit_on_holders(function, result, &code);
}
