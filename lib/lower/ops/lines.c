/* Ops that work on whole lines of a tile, in libredist-kernels: redist.sort and redist.fft. */
#include <string.h>

#include "lower/build/pointers.h"
#include "lower/build/tensors.h"
#include "lower/function/tile_calls.h"
#include "lower/function/types.h"
#include "lower/ops/ops.h"

enum { WORDS_OF_SORTED = 3 };

static int64_t dimension_of(MlirOperation op) {
  return rd_integer_of(rd_attribute(op, "dimension"), 0);
}

/* An rt_before that calls the op's comparator. */
static const char *define_order(rd_lowering *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  rd_target *target = self->target;
  rd_definition before =
      rd_define_function(target, mlirOperationGetLocation(op), "redist_before", RD_INTERNAL,
                         RD_TYPES(target->pointer, target->index, target->index));
  rd_builder *body = &before.body;
  rd_values cells = {0};
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++) {
    MlirType scalar = rd_element_type(mlirValueGetType(rd_operand(op, i)));
    MlirValue tile =
        rd_build_pointer_at(target, body, before.arguments.items[0], WORDS_OF_SORTED * i);
    for (int side = 1; side <= 2; side++) {
      MlirValue cell = rd_build_cell_view(self, body, scalar, tile, before.arguments.items[side]);
      RD_PUSH(ir->arena, &cells, rd_build_load(body, cell, scalar));
    }
  }
  MlirValue first =
      rd_build_call_for(target, body, rd_string_of(ir, rd_attribute(op, "comparator")),
                        mlirIntegerTypeGet(ir->context, 1), cells);
  rd_end_function(target, &before,
                  RD_VALUES(rd_build_value(body, "arith.extui", target->i32, RD_VALUES(first))));
  RD_PUSH(ir->arena, &target->unlowered, before.op);
  return before.name;
}

void rd_lower_sort(rd_lowering *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  rd_values tiles = rd_operands(ir, op);
  rd_integers settings =
      RD_INTEGERS(rd_layout_number(self, rd_layout_of_tile(self, rd_result(op, 0))),
                  dimension_of(op), rd_integer_of(rd_attribute(op, "needed"), 0), tiles.count);
  rd_integers numbers = RD_INTEGERS(rd_add_state(self, "sort", settings, define_order(self, op)));
  for (int i = 0; i < tiles.count; i++)
    RD_PUSH(ir->arena, &numbers, rd_element_of_value(self, tiles.items[i])->size);
  rd_builder at = rd_before(ir, op);
  rd_tile_call call = {"sort", rd_build_indices(&at, numbers), tiles, .makes = rd_results(ir, op)};
  rd_replace(op, rd_build_tile_call(self, &at, call));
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
