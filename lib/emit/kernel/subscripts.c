/* Indices as C expressions. */
#include "emit/kernel/subscripts.h"

#include "emit/text/code.h"

const char *rd_index_text(redist_arena *arena, rd_index index) {
  if (index.variable && index.offset == 0)
    return index.variable;
  if (!index.variable)
    return rd_format(arena, index.offset < 0 ? "(%s)" : "%s",
                     rd_integer_literal(arena, index.offset));
  bool subtracts = index.offset < 0 && index.offset != INT64_MIN;
  return rd_format(arena, "(%s %c %s)", index.variable, subtracts ? '-' : '+',
                   rd_integer_literal(arena, subtracts ? -index.offset : index.offset));
}

/* An offset that wraps is in a loop that never runs. */
static rd_index linear_at(redist_arena *arena, const rd_subscript *subscript, int loop_count,
                          const rd_index *loops) {
  rd_strings terms = {0};
  uint64_t offset = (uint64_t)subscript->offset;
  bool scaled = false, is_data = false, is_lane = false;
  for (int loop = 0; loop < loop_count; loop++) {
    int64_t stride = subscript->strides[loop];
    offset += (uint64_t)stride * (uint64_t)loops[loop].offset;
    if (stride == 0 || !loops[loop].variable)
      continue;
    scaled = scaled || stride != 1;
    is_data = is_data || loops[loop].is_data;
    is_lane = is_lane || loops[loop].is_lane;
    RD_PUSH(arena, &terms,
            stride == 1 ? loops[loop].variable
                        : rd_format(arena, "%s * %s", loops[loop].variable,
                                    rd_integer_literal(arena, stride)));
  }
  const char *sum = terms.count ? rd_join(arena, terms, " + ") : NULL;
  return (rd_index){scaled || terms.count > 1 ? rd_format(arena, "(%s)", sum) : sum,
                    (int64_t)offset, is_data, is_lane};
}

static const char *expression_at(redist_arena *arena, MlirAffineExpr expression,
                                 const rd_index *loops) {
  if (mlirAffineExprIsADim(expression)) {
    rd_index index = loops[mlirAffineDimExprGetPosition(expression)];
    return rd_format(arena, index.variable ? "%s" : "(int64_t)%s", rd_index_text(arena, index));
  }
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

rd_index *rd_subscripts_at(redist_arena *arena, const rd_access *access, int loop_count,
                           const rd_index *loops) {
  rd_index *indices = RD_NEW(arena, rd_index, access->dim_count);
  for (int d = 0; d < access->dim_count; d++) {
    const rd_subscript *subscript = &access->subscripts[d];
    indices[d] = subscript->linear
                     ? linear_at(arena, subscript, loop_count, loops)
                     : (rd_index){.variable = expression_at(arena, subscript->expression, loops)};
  }
  return indices;
}

rd_index *rd_loop_names(redist_arena *arena, int loop_count) {
  rd_index *names = RD_NEW(arena, rd_index, loop_count);
  for (int loop = 0; loop < loop_count; loop++)
    names[loop].variable = rd_format(arena, "i%d", loop);
  return names;
}

rd_index *rd_loops_at(redist_arena *arena, const rd_generic *generic, const rd_index *subscripts) {
  const rd_access *output = &generic->accesses[generic->input_count];
  rd_index *loops = RD_NEW(arena, rd_index, generic->loop_count);
  for (int d = 0; d < output->dim_count; d++)
    if (output->subscripts[d].loop >= 0)
      loops[output->subscripts[d].loop] = subscripts[d];
  return loops;
}
