/* Indexing maps as C expressions. */
#include "emit/kernel/subscripts.h"

#include <string.h>

#include "emit/text/code.h"

static const char *linear_at(redist_arena *arena, const rd_subscript *subscript, int loop_count,
                             const char *const *loops) {
  rd_text text = {.arena = arena};
  int terms = 0;
  bool bare = true;
  for (int loop = 0; loop < loop_count; loop++) {
    int64_t stride = subscript->strides[loop];
    if (stride == 0 || strcmp(loops[loop], "0") == 0)
      continue;
    rd_text_printf(&text, "%s%s", terms++ ? " + " : "", loops[loop]);
    if (stride != 1)
      rd_text_printf(&text, " * %s", rd_integer_literal(arena, stride));
    bare = bare && stride == 1;
  }
  const char *offset = rd_integer_literal(arena, subscript->offset);
  if (terms == 0)
    return offset;
  if (subscript->offset)
    rd_text_printf(&text, " %c %s", *offset == '-' ? '-' : '+', offset + (*offset == '-'));
  bare = bare && terms == 1 && subscript->offset == 0;
  return rd_format(arena, bare ? "%s" : "(%s)", rd_text_string(&text));
}

static const char *expression_at(redist_arena *arena, MlirAffineExpr expression,
                                 const char *const *loops) {
  if (mlirAffineExprIsADim(expression))
    return loops[mlirAffineDimExprGetPosition(expression)];
  if (mlirAffineExprIsAConstant(expression))
    return rd_integer_literal(arena, mlirAffineConstantExprGetValue(expression));
  const char *left = expression_at(arena, mlirAffineBinaryOpExprGetLHS(expression), loops);
  const char *right = expression_at(arena, mlirAffineBinaryOpExprGetRHS(expression), loops);
  if (mlirAffineExprIsAAdd(expression) || mlirAffineExprIsAMul(expression))
    return rd_format(arena, "(%s %c %s)", left, mlirAffineExprIsAAdd(expression) ? '+' : '*',
                     right);
  const char *function = mlirAffineExprIsAMod(expression)        ? "rt_affine_mod"
                         : mlirAffineExprIsAFloorDiv(expression) ? "rt_floordivsi"
                                                                 : "rt_ceildivsi";
  return rd_format(arena, "%s(%s, %s)", function, left, right);
}

const char **rd_subscripts_at(redist_arena *arena, const rd_access *access, int loop_count,
                              const char *const *loops) {
  const char **indices = RD_NEW(arena, const char *, access->dim_count);
  for (int d = 0; d < access->dim_count; d++) {
    const rd_subscript *subscript = &access->subscripts[d];
    indices[d] = subscript->linear ? linear_at(arena, subscript, loop_count, loops)
                                   : expression_at(arena, subscript->expression, loops);
  }
  return indices;
}

const char **rd_loop_names(redist_arena *arena, int loop_count) {
  const char **names = RD_NEW(arena, const char *, loop_count);
  for (int loop = 0; loop < loop_count; loop++)
    names[loop] = rd_format(arena, "i%d", loop);
  return names;
}

const char **rd_loops_at(redist_arena *arena, const rd_generic *generic,
                         const char *const *subscripts) {
  const rd_access *output = &generic->accesses[generic->input_count];
  const char **loops = RD_NEW(arena, const char *, generic->loop_count);
  for (int loop = 0; loop < generic->loop_count; loop++)
    loops[loop] = "0";
  for (int d = 0; d < output->dim_count; d++)
    if (output->subscripts[d].loop >= 0)
      loops[output->subscripts[d].loop] = subscripts[d];
  return loops;
}
