/* redist.fft, which the kernels perform. */
#include <inttypes.h>
#include <string.h>

#include "emit/kernel/scalars.h"
#include "emit/ops/ops.h"
#include "emit/text/types.h"
#include "schedule/form/attributes.h"
#include "schedule/form/ops.h"

static int dimension_of(MlirOperation op) {
  return (int)rd_integer_of(rd_attribute(op, "dimension"), 0);
}

/* The rt_fft_library for the precision. */
static const char *fft_library(rd_function *function, const redist_element *real) {
  rd_module *module = function->module;
  rd_push_once(module->arena, &module->libraries, real->size == 4 ? "-lfftw3f" : "-lfftw3");
  rd_require(module, rd_format(module->arena, "kernels/fft_%s.h", real->name));
  return rd_format(module->arena, "rt_fft_%s()", real->name);
}

static const char *fft_kind(const char *kind) {
  return strcmp(kind, "forward") == 0   ? "RT_FFT_FORWARD"
         : strcmp(kind, "inverse") == 0 ? "RT_FFT_INVERSE"
         : strcmp(kind, "real") == 0    ? "RT_FFT_REAL"
                                        : "RT_FFT_INVERSE_REAL";
}

void rd_emit_fft(rd_scope *run, MlirOperation op) {
  rd_function *function = run->function;
  rd_ir *ir = run->module->ir;
  const rd_tile *from = rd_tile_of(function, rd_operand(op, 0));
  rd_tile *to = rd_tile_of(function, rd_result(op, 0));
  const redist_element *complex = to->element->component ? to->element : from->element;
  if (!complex->component || !rd_is_computable(complex)) {
    rd_op_error(ir, op, "cannot translate an FFT of %s: only f32 and f64", complex->name);
    return;
  }
  const char *state;
  rd_member *member = rd_add_member(function, "rt_fft", "fft", &state);
  member->create =
      rd_format(ir->arena, "rt_fft_create(context, %s, %s, &tiles[%d], &tiles[%d], %d, %d, &%s)",
                fft_library(function, complex->component),
                fft_kind(rd_string_of(ir, rd_attribute(op, "kind"))), from->layout_index,
                to->layout_index, dimension_of(op), RD_FFT_LINES, state);
  member->destroy = rd_format(ir->arena, "rt_fft_destroy(&%s)", state);
  rd_blank(run->code);
  rd_comment(run->code, "FFT along dimension %d, from %s.", dimension_of(op),
             rd_source_of(run->module, op));
  if (rd_has_attribute(op, RD_LEAVING))
    rd_line(run->code, "rt_fft_run_rows(&%s, bands.first, bands.count, %s, %s);", state,
            from->buffer->name, to->buffer->name);
  else
    rd_line(run->code, "rt_fft_run(&%s, %s, %s);", state, from->buffer->name, to->buffer->name);
}
