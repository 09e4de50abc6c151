/* A routine becomes a redist.call whose rule lets the batch and the right-hand sides split. Scratch
 * is three more results, so it has slots like any tile. LAPACK is column-major, so matrices are
 * transposed on their way in and out. */
#include "import/stablehlo/library/lapack.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/library/kernel.h"
#include "support/checked.h"

typedef struct {
  char kind;
  const char *dims;
} term;

typedef struct {
  rd_lapack_problem problem;
  const rd_lapack_routine *routine;
  RD_VECTOR(term) terms; /* The operands', then the results'. */
  int operand_count;
  MlirType element;
  rd_integers batch;
} site;

static void read_signature(site *s, const char *text) {
  redist_arena *arena = s->problem.hlo->ir->arena;
  for (size_t length; *text; text += length + (text[length] == ' ')) {
    length = strcspn(text, " ");
    if (*text == '>')
      s->operand_count = s->terms.count;
    else
      RD_PUSH(arena, &s->terms, (term){*text, rd_string(arena, text + 1, length - 1)});
  }
}

static MlirType element_of(const site *s, char kind) {
  MlirType real = s->problem.is_complex ? mlirComplexTypeGetElementType(s->element) : s->element;
  return kind == 'T'   ? s->element
         : kind == 'R' ? real
         : kind == 'C' ? mlirComplexTypeGet(real)
                       : rd_hlo_integer_type(s->problem.hlo, 32);
}

static rd_integers shape_of(const site *s, term t) {
  rd_ir *ir = s->problem.hlo->ir;
  rd_integers shape = rd_list_copy(ir, s->batch);
  for (const char *letter = t.dims; *letter; letter++)
    RD_PUSH(ir->arena, &shape, s->problem.extents[(int)*letter]);
  return shape;
}

/* Gives the term's new letters their extents, and tells whether the value then fits it. */
static bool match(site *s, term t, rd_hlo_value value) {
  int64_t *extents = s->problem.extents;
  if (value.shape.count != s->batch.count + (int)strlen(t.dims))
    return false;
  for (int d = 0; t.dims[d]; d++)
    if (extents[(int)t.dims[d]] < 0)
      extents[(int)t.dims[d]] = value.shape.items[s->batch.count + d];
  extents['k'] = extents['m'] < 0 ? extents['n'] : rd_min(extents['m'], extents['n']);
  extents['l'] = rd_max(extents['n'] - 1, 0);
  return rd_list_equal(value.shape, shape_of(s, t)) &&
         mlirTypeEqual(value.element, element_of(s, t.kind));
}

static bool match_all(site *s, rd_hlo_values operands, rd_hlo_values results) {
  rd_hlo *hlo = s->problem.hlo;
  if (!rd_hlo_require(hlo,
                      operands.count == s->operand_count &&
                          operands.count + results.count == s->terms.count,
                      "needs %d operands and %d results for %s", s->operand_count,
                      s->terms.count - s->operand_count, s->routine->name))
    return false;
  rd_integers first = operands.items->shape;
  s->batch = (rd_integers){first.items,
                           (int)rd_max(first.count - (int)strlen(s->terms.items->dims), 0), 0};
  for (size_t i = 0; i < RD_COUNT(s->problem.extents); i++)
    s->problem.extents[i] = -1;
  for (int i = 0; i < s->terms.count && !hlo->failed; i++) {
    bool is_operand = i < operands.count;
    int place = is_operand ? i : i - operands.count;
    rd_hlo_require(hlo, match(s, s->terms.items[i], (is_operand ? operands : results).items[place]),
                   "has a shape or a type in %s %d that %s does not allow",
                   is_operand ? "operand" : "result", place, s->routine->name);
  }
  return !hlo->failed;
}

static bool fits_in_ints(const rd_lapack_problem *p) {
  double most = fmax(p->work, fmax(p->reals, p->integers));
  for (size_t i = 0; i < RD_COUNT(p->extents); i++)
    most = fmax(most, (double)p->extents[i]);
  return rd_hlo_require(p->hlo, most <= INT_MAX,
                        "is too large for LAPACK, which counts extents and scratch in 32 bits");
}

static bool is_turned(const site *s, term t) {
  return !s->routine->row_major && strlen(t.dims) == 2;
}

static rd_integers last_two_swapped(rd_ir *ir, int rank) {
  return rd_list_join(ir, rd_list_range(ir, 0, rank - 2), RD_INTEGERS(rank - 1, rank - 2));
}

static rd_hlo_value turned(const site *s, term t, rd_hlo_value value) {
  rd_hlo *hlo = s->problem.hlo;
  return is_turned(s, t)
             ? rd_hlo_transpose(hlo, value, last_two_swapped(hlo->ir, value.shape.count))
             : value;
}

static const char *rule_of(const site *s) {
  rd_text rule = {.arena = s->problem.hlo->ir->arena};
  for (int i = 0; i < s->terms.count; i++) {
    term t = s->terms.items[i];
    rd_text_put(&rule, i == 0 ? "..." : i == s->operand_count ? " -> ..." : ", ...");
    for (int d = 0; t.dims[d]; d++)
      rd_text_put(&rule, t.dims[is_turned(s, t) ? 1 - d : d] == 'r' ? "r" : "_");
  }
  rd_text_put(&rule, s->problem.extents['r'] < 0 ? ", _, _, _" : ", _, _, _; cyclic(r)");
  return rd_text_string(&rule);
}

/* Gives the results, in row-major order. */
static rd_hlo_value *build_call(const site *s, const rd_hlo_value *operands) {
  const rd_lapack_problem *p = &s->problem;
  rd_ir *ir = p->hlo->ir;
  rd_hlo_values in = {0}, out = {0};
  for (int i = 0; i < s->operand_count; i++)
    RD_PUSH(ir->arena, &in, turned(s, s->terms.items[i], operands[i]));
  const term *given = s->terms.items + s->operand_count;
  int count = s->terms.count - s->operand_count;
  for (int i = 0; i < count; i++) {
    rd_integers shape = shape_of(s, given[i]);
    if (is_turned(s, given[i]))
      shape = rd_list_pick(ir, shape, last_two_swapped(ir, shape.count));
    RD_PUSH(ir->arena, &out,
            (rd_hlo_value){.shape = shape, .element = element_of(s, given[i].kind)});
  }
  const double scratch[] = {p->work, p->reals, p->integers};
  for (int i = 0; i < 3; i++)
    RD_PUSH(ir->arena, &out,
            (rd_hlo_value){.shape = rd_list_filled(ir, 1, (int64_t)scratch[i]),
                           .element = element_of(s, "TRI"[i])});
  rd_call call = {.callee = rd_format(ir->arena, "rt_%s", s->routine->name),
                  .header = rd_format(ir->arena, "kernels/lapack/%s.h", s->routine->file),
                  .library = "-lopenblas",
                  .rule = rule_of(s),
                  .constants = RD_INTEGERS(rd_hlo_blas_type(s->element), s->batch.count)};
  for (int i = 0; i < RD_LAPACK_SETTING_COUNT; i++)
    RD_PUSH(ir->arena, &call.constants, p->settings[i]);
  rd_hlo_call_kernel(p->hlo, call, in, out);
  for (int i = 0; i < count && !p->hlo->failed; i++)
    out.items[i] = turned(s, given[i], out.items[i]);
  return out.items;
}

/* A result that does not depend on the right-hand sides would keep them whole, so it comes from a
 * second call, which has one of zeros. */
static rd_hlo_value *call_without_right_hand_sides(site s, const rd_hlo_value *operands) {
  rd_hlo *hlo = s.problem.hlo;
  rd_hlo_value *others = RD_COPY(hlo->ir->arena, rd_hlo_value, operands, s.operand_count);
  s.problem.extents['r'] = 1;
  others[s.operand_count - 1] = rd_hlo_uniform(rd_hlo_number(hlo, s.element, 0),
                                               shape_of(&s, s.terms.items[s.operand_count - 1]));
  return build_call(&s, others);
}

void rd_hlo_call_lapack(rd_hlo *hlo, const rd_lapack_routine *routine, rd_integers settings,
                        rd_hlo_values operands, rd_hlo_values results) {
  site s = {.problem = {.hlo = hlo}, .routine = routine, .element = operands.items->element};
  s.problem.is_complex = mlirTypeIsAComplex(s.element);
  for (int i = 0; i < settings.count; i++)
    s.problem.settings[i] = settings.items[i];
  read_signature(&s, s.problem.is_complex && routine->if_complex         ? routine->if_complex
                     : s.problem.settings[0] == 'R' && routine->if_right ? routine->if_right
                                                                         : routine->signature);
  rd_hlo_require(hlo, rd_hlo_blas_type(s.element) >= 0, "is not supported on %s",
                 rd_type_text(hlo->ir, s.element));
  if (hlo->failed || !match_all(&s, operands, results))
    return;
  if (routine->prepare)
    routine->prepare(&s.problem);
  if (hlo->failed || !fits_in_ints(&s.problem))
    return;
  const rd_hlo_value *made = build_call(&s, operands.items), *apart = NULL;
  for (int i = 0; i < results.count && !hlo->failed; i++) {
    rd_hlo_value *result = &results.items[i];
    if (s.problem.extents['r'] >= 0 && !strchr(s.terms.items[operands.count + i].dims, 'r')) {
      apart = apart ? apart : call_without_right_hand_sides(s, operands.items);
      *result = apart[i];
    } else {
      *result = rd_list_product(made[i].shape) > 0
                    ? made[i]
                    : rd_hlo_uniform(rd_hlo_number(hlo, result->element, 0), result->shape);
    }
  }
}
