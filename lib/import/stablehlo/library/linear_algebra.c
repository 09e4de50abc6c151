/* JAX's custom calls of LAPACK, and StableHLO's own two ops that go to it. */
#include <string.h>

#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/base/nest.h"
#include "import/stablehlo/library/kernel.h"
#include "import/stablehlo/library/lapack.h"
#include "import/stablehlo/walk/ops.h"

static int64_t read_setting(rd_hlo *hlo, const char *name, const char *letters) {
  MlirAttribute attribute = rd_hlo_setting(hlo, name);
  if (!rd_hlo_require(hlo, !mlirAttributeIsNull(attribute) && mlirAttributeIsAInteger(attribute),
                      "needs an integer as its setting '%s'", name))
    return 0;
  int64_t value = rd_integer_of(attribute, 0);
  if (letters && mlirAttributeIsABool(attribute))
    value = (unsigned char)letters[value != 0];
  rd_hlo_require(hlo, !letters || (value > 0 && value <= 'Z' && strchr(letters, (int)value)),
                 "needs one of the letters %s as its setting '%s'", letters ? letters : "", name);
  return value;
}

/* A target such as lapack_sgetrf_ffi. NULL if there is none for the element. */
static const rd_lapack_routine *routine_of(rd_ir *ir, const char *target, MlirType element) {
  static const char suffix[] = "_ffi";
  if (strcmp(target, "tridiagonal_solve_perturbed_ffi") == 0)
    return rd_find_lapack_routine("gtsv_perturbed", false);
  const char *name = strchr(target, '_') + 1, *end = strstr(name, suffix);
  int type = rd_hlo_blas_type(element);
  if (!end || strcmp(end, suffix) != 0 || type < 0 || *name != "sdcz"[type])
    return NULL;
  return rd_find_lapack_routine(rd_string(ir->arena, name + 1, (size_t)(end - name - 1)),
                                mlirTypeIsAComplex(element));
}

void rd_hlo_lower_lapack(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  const char *target = rd_string_of(hlo->ir, rd_attribute(hlo->op, "call_target_name"));
  const rd_lapack_routine *routine = routine_of(hlo->ir, target, operands.items->element);
  if (!routine) {
    rd_hlo_require(hlo, false,
                   "calls %s, which is none of the routines on %s that today's JAX calls", target,
                   rd_type_text(hlo->ir, operands.items->element));
    return;
  }
  rd_integers settings = {0};
  for (int i = 0; i < RD_LAPACK_SETTING_COUNT && routine->settings[i].name; i++)
    RD_PUSH(hlo->ir->arena, &settings,
            read_setting(hlo, routine->settings[i].name, routine->settings[i].letters));
  rd_hlo_call_lapack(hlo, routine, settings, operands,
                     (rd_hlo_values){results, (int)mlirOperationGetNumResults(hlo->op), 0});
}

static bool flag(const rd_hlo *hlo, const char *name) {
  return rd_integer_of(rd_attribute(hlo->op, name), 0) != 0;
}

static rd_hlo_value widened(rd_hlo *hlo, rd_hlo_value value) {
  return rd_hlo_convert_all(hlo, value, rd_hlo_working_type(value.element));
}

/* As in XLA, the other triangle is zero, and a matrix that is not positive definite gives NaN. */
void rd_hlo_lower_cholesky(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_ir *ir = hlo->ir;
  rd_hlo_value matrix = widened(hlo, operands.items[0]);
  int rank = matrix.shape.count;
  if (!rd_hlo_require(hlo, rank >= 2, "needs matrices"))
    return;
  bool lower = flag(hlo, "lower");
  rd_hlo_values made = RD_HLO_VALUES(
      {.shape = matrix.shape, .element = matrix.element},
      {.shape = {matrix.shape.items, rank - 2, 0}, .element = rd_hlo_integer_type(hlo, 32)});
  rd_hlo_call_lapack(hlo, rd_find_lapack_routine("potrf", false), RD_INTEGERS(lower ? 'L' : 'U'),
                     RD_HLO_VALUES(matrix), made);
  if (hlo->failed)
    return;
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, matrix.shape, operands.items->element);
  rd_hlo_read(&nest, made.items[0], rd_list_range(ir, 0, rank));
  rd_hlo_read(&nest, made.items[1], rd_list_range(ir, 0, rank - 2));
  const rd_hlo_scalar *cells = rd_hlo_enter(&nest);
  rd_hlo_scalar row = rd_hlo_iteration(hlo, rank - 2), column = rd_hlo_iteration(hlo, rank - 1);
  rd_hlo_scalar cell = RD_HLO_EVALUATE(
      hlo, lower ? "b != 0 ? nan : c >= d ? a : 0" : "b != 0 ? nan : c <= d ? a : 0", cells[0],
      cells[1], row, column);
  cell = rd_hlo_convert(hlo, cell, operands.items->element);
  *results = *rd_hlo_leave(&nest, &cell);
}

void rd_hlo_lower_triangular_solve(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  static const char *const transposes[] = {"NO_TRANSPOSE", "TRANSPOSE", "ADJOINT", NULL};
  rd_integers settings = RD_INTEGERS(
      flag(hlo, "left_side") ? 'L' : 'R', flag(hlo, "lower") ? 'L' : 'U',
      "NTC"[rd_hlo_choice(hlo, "transpose_a", transposes)], flag(hlo, "unit_diagonal") ? 'U' : 'N');
  rd_hlo_value triangle = widened(hlo, operands.items[0]), sides = widened(hlo, operands.items[1]);
  rd_hlo_values made = RD_HLO_VALUES({.shape = sides.shape, .element = sides.element});
  rd_hlo_call_lapack(hlo, rd_find_lapack_routine("trsm", false), settings,
                     RD_HLO_VALUES(triangle, sides), made);
  *results = rd_hlo_convert_all(hlo, made.items[0], operands.items[1].element);
}
