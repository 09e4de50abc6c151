/* Reads window attributes, and turns them into subscripts. */
#include "import/stablehlo/reductions/window.h"

#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/base/lists.h"
#include "support/checked.h"

rd_hlo_window rd_hlo_read_window(rd_hlo *hlo, int rank, rd_integers dims, rd_integers sizes,
                                 const char *base_dilations, const char *window_dilations) {
  rd_ir *ir = hlo->ir;
  rd_integers strides = rd_hlo_integers_or(hlo, "window_strides", dims.count, 1, 1);
  rd_integers edges = rd_hlo_integers_or(hlo, "padding", 2 * dims.count, RD_HLO_ANY_SIGN, 0);
  rd_integers spacing = rd_hlo_integers_or(hlo, base_dilations, dims.count, 1, 1);
  rd_integers dilations = rd_hlo_integers_or(hlo, window_dilations, dims.count, 1, 1);
  rd_hlo_window window = {rd_list_filled(ir, rank, 1), rd_list_filled(ir, rank, 1),
                          rd_list_filled(ir, rank, 1), rd_hlo_no_padding(ir, rank)};
  for (int i = 0; i < dims.count && !hlo->failed; i++) {
    int64_t d = dims.items[i];
    window.sizes.items[d] = sizes.items[i];
    window.strides.items[d] = strides.items[i];
    window.dilations.items[d] = dilations.items[i];
    window.padding.low.items[d] = edges.items[2 * i];
    window.padding.high.items[d] = edges.items[2 * i + 1];
    window.padding.interior.items[d] = spacing.items[i] - 1;
  }
  return window;
}

rd_integers rd_hlo_window_counts(rd_hlo *hlo, const rd_hlo_window *window, rd_integers padded) {
  rd_integers counts = rd_list_filled(hlo->ir, padded.count, 0);
  for (int d = 0; d < padded.count; d++) {
    int64_t size = window->sizes.items[d];
    int64_t span =
        size > 0 ? rd_list_product(RD_INTEGERS(size - 1, window->dilations.items[d])) + 1 : 0;
    if (padded.items[d] > 0 && span <= padded.items[d] && (span > 0 || size == 0))
      counts.items[d] = (padded.items[d] - span) / window->strides.items[d] + 1;
  }
  return counts;
}

void rd_hlo_slide(rd_hlo_nest *nest, const rd_hlo_window *window, int window_dim, int dim,
                  int number_loop, int place_loop) {
  int64_t stride = window->strides.items[window_dim];
  if (window->sizes.items[window_dim] == 1)
    rd_hlo_subscript(nest, dim, RD_INTEGERS(number_loop), RD_INTEGERS(stride), 0);
  else
    rd_hlo_subscript(nest, dim, RD_INTEGERS(number_loop, place_loop),
                     RD_INTEGERS(stride, window->dilations.items[window_dim]), 0);
}

int64_t rd_hlo_undilate(rd_hlo_window *window, int dim, int64_t inputs, int64_t outputs) {
  int64_t phases = window->padding.interior.items[dim] + 1, low = window->padding.low.items[dim];
  int64_t first = phases - 1 - rd_modulo(low, phases);
  int64_t size = rd_ceil_divide(first + window->sizes.items[dim], phases);
  low = (low - rd_modulo(low, phases)) / phases;
  window->sizes.items[dim] = size;
  window->padding.interior.items[dim] = 0;
  window->padding.low.items[dim] = low;
  window->padding.high.items[dim] = rd_ceil_divide(outputs, phases) + size - 1 - low - inputs;
  return first;
}

rd_hlo_value rd_hlo_join_phases(rd_hlo *hlo, rd_hlo_value value, rd_integers shape,
                                rd_integers phases) {
  rd_integers rounded = rd_list_copy(hlo->ir, shape);
  for (int d = 0; d < shape.count; d++)
    rounded.items[d] += rd_modulo(-shape.items[d], phases.items[d]);
  return rd_hlo_box(hlo, rd_hlo_reshape(hlo, value, rounded),
                    rd_list_filled(hlo->ir, shape.count, 0), shape);
}
