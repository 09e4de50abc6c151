/* redist.fft, which libredist-kernels performs. */
#include <string.h>

#include "lower/function/tile_calls.h"
#include "lower/ops/ops.h"

static int64_t dimension_of(MlirOperation op) {
  return rd_integer_of(rd_attribute(op, "dimension"), 0);
}

/* In the order of rt_fft_kind. */
static int64_t fft_kind(const char *name) {
  static const char *const kinds[] = {"forward", "inverse", "real", "inverse_real"};
  int64_t kind = 0;
  while (kind + 1 < (int64_t)RD_COUNT(kinds) && strcmp(kinds[kind], name) != 0)
    kind++;
  return kind;
}

void rd_lower_fft(rd_lowering *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  MlirValue from = rd_operand(op, 0), to = rd_result(op, 0);
  const redist_element *real = rd_element_of_value(self, from);
  real = real->component ? real->component : real;
  if (real->kind != REDIST_FLOAT || (real->bits != 32 && real->bits != 64)) {
    rd_op_error(ir, op, "cannot lower an FFT of %s: only f32 and f64", real->name);
    return;
  }
  rd_integers settings =
      RD_INTEGERS(rd_layout_number(self, rd_layout_of_tile(self, from)),
                  rd_layout_number(self, rd_layout_of_tile(self, to)), dimension_of(op),
                  fft_kind(rd_string_of(ir, rd_attribute(op, "kind"))), real->size);
  rd_builder at = rd_before(ir, op);
  MlirValue state = rd_build_index(&at, rd_add_state(self, "fft", settings, NULL));
  rd_tile_call call = {"fft", RD_VALUES(state), RD_VALUES(from), .makes = RD_VALUES(to)};
  rd_replace(op, rd_build_tile_call(self, &at, call));
}
