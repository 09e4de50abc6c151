/* Transposed convolutions, as plain ones that each make some phases of the result. */
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/reductions/convolution.h"
#include "support/checked.h"

/* Spares a transposed convolution the zeros between its input's cells: see rd_hlo_undilate. The
 * kernel is padded so that each phase has as many taps. */
static void undilate(rd_hlo *hlo, rd_hlo_convolution *conv, rd_integers extents) {
  rd_ir *ir = hlo->ir;
  rd_hlo_padding padding = rd_hlo_no_padding(ir, extents.count);
  conv->phases = rd_list_filled(ir, extents.count, 1);
  conv->tap_counts = rd_list_pick(ir, conv->kernel.shape, conv->kernel_dims);
  for (int r = SPATIAL; r < extents.count; r++) {
    int d = (int)conv->input_dims.items[r], k = (int)conv->kernel_dims.items[r];
    int64_t phases = conv->window.padding.interior.items[d] + 1;
    if (phases == 1 || conv->window.strides.items[d] > 1 || conv->window.dilations.items[d] > 1)
      continue;
    conv->phases.items[r] = phases;
    padding.low.items[k] =
        rd_hlo_undilate(&conv->window, d, conv->input.shape.items[d], extents.items[r]);
    padding.high.items[k] =
        conv->window.sizes.items[d] * phases - padding.low.items[k] - conv->tap_counts.items[r];
  }
  conv->first_taps = rd_list_pick(ir, padding.low, conv->kernel_dims);
  conv->kernel =
      rd_hlo_pad(hlo, conv->kernel, rd_hlo_number(hlo, conv->kernel.element, 0), padding);
}

/* The places of the window at which a phase meets the real kernel, and not its padding. */
static void find_places(const rd_hlo_convolution *conv, int role, int64_t phase,
                        int64_t places[2]) {
  int64_t phases = conv->phases.items[role];
  int64_t first = conv->first_taps.items[role] - (phases - 1 - phase);
  places[0] = first > 0;
  places[1] = rd_ceil_divide(rd_max(first + conv->tap_counts.items[role], 0), phases);
}

/* Keeps `count` phases from `first` on, and only those places of the window. */
static rd_hlo_convolution keep_phases(rd_hlo *hlo, rd_hlo_convolution conv, int role, int64_t first,
                                      int64_t count, const int64_t places[2]) {
  rd_ir *ir = hlo->ir;
  int d = (int)conv.input_dims.items[role], k = (int)conv.kernel_dims.items[role];
  int64_t size = conv.window.sizes.items[d];
  rd_hlo_value kernel = rd_hlo_split_dim(hlo, conv.kernel, k, size);
  kernel = rd_hlo_slice_dim(hlo, kernel, k, places[0], places[1] - places[0]);
  kernel = rd_hlo_slice_dim(hlo, kernel, k + 1, conv.phases.items[role] - first - count, count);
  conv.kernel = rd_hlo_merge_dims(hlo, kernel, k);
  rd_integers *lists[] = {&conv.phases, &conv.window.sizes, &conv.window.padding.low,
                          &conv.window.padding.high};
  for (size_t i = 0; i < RD_COUNT(lists); i++)
    *lists[i] = rd_list_copy(ir, *lists[i]);
  conv.phases.items[role] = count;
  conv.window.sizes.items[d] = places[1] - places[0];
  conv.window.padding.low.items[d] -= places[0];
  conv.window.padding.high.items[d] -= size - places[1];
  return conv;
}

/* The result of a convolution, with the phases of each role as a dimension of their own. */
typedef struct {
  rd_hlo_value value;
  rd_integers majors; /* By role: the extent of the dimension before that. */
  rd_integers firsts; /* By role: where the piece that is being made begins. */
} phased;

static rd_integers phased_shape(rd_ir *ir, const rd_hlo_convolution *conv, rd_integers majors) {
  rd_integers shape = {0};
  for (int d = 0; d < majors.count; d++) {
    int role = rd_list_find(conv->output_dims, d);
    RD_PUSH(ir->arena, &shape, majors.items[role]);
    if (role >= SPATIAL)
      RD_PUSH(ir->arena, &shape, conv->phases.items[role]);
  }
  return shape;
}

static void insert_piece(rd_hlo *hlo, const rd_hlo_convolution *conv, phased *result) {
  rd_ir *ir = hlo->ir;
  rd_integers extents = rd_list_copy(ir, result->majors);
  rd_values offsets = {0};
  for (int d = 0; d < extents.count; d++) {
    int role = rd_list_find(conv->output_dims, d);
    extents.items[role] *= conv->phases.items[role];
    RD_PUSH(ir->arena, &offsets, (MlirValue){NULL});
    if (role >= SPATIAL)
      RD_PUSH(ir->arena, &offsets, rd_build_index(&hlo->at, result->firsts.items[role]));
  }
  rd_hlo_value piece = rd_hlo_convolve(hlo, conv, extents, result->value.element);
  result->value =
      rd_hlo_insert(hlo, result->value,
                    rd_hlo_reshape(hlo, piece, phased_shape(ir, conv, result->majors)), offsets);
}

/* One convolution for each run of phases with the same places. A role has at most three. */
static void insert_pieces(rd_hlo *hlo, const rd_hlo_convolution *conv, int role, phased *result) {
  if (role == conv->phases.count) {
    insert_piece(hlo, conv, result);
    return;
  }
  int64_t phases = conv->phases.items[role], first_tap = conv->first_taps.items[role];
  result->firsts.items[role] = 0;
  if (phases == 1) {
    insert_pieces(hlo, conv, role + 1, result);
    return;
  }
  int64_t cuts[] = {phases - first_tap,
                    phases - (first_tap + conv->tap_counts.items[role]) % phases};
  for (int64_t first = 0, end, places[2]; first < phases && !hlo->failed; first = end) {
    end = rd_min(cuts[0] > first ? cuts[0] : phases, cuts[1] > first ? cuts[1] : phases);
    find_places(conv, role, first, places);
    if (places[0] >= places[1])
      continue;
    rd_hlo_convolution part = keep_phases(hlo, *conv, role, first, end - first, places);
    result->firsts.items[role] = first;
    insert_pieces(hlo, &part, role + 1, result);
  }
}

/* The kernel's padding must not meet the input: zero times infinity is not zero. */
static rd_hlo_value convolve_real_taps(rd_hlo *hlo, const rd_hlo_convolution *conv,
                                       rd_integers extents, MlirType element) {
  rd_ir *ir = hlo->ir;
  if (rd_list_equal(rd_list_pick(ir, conv->kernel.shape, conv->kernel_dims), conv->tap_counts))
    return rd_hlo_convolve(hlo, conv, extents, element);
  phased result = {.majors = rd_list_copy(ir, extents),
                   .firsts = rd_list_filled(ir, extents.count, 0)};
  for (int role = SPATIAL; role < extents.count; role++)
    result.majors.items[role] = rd_ceil_divide(extents.items[role], conv->phases.items[role]);
  result.value =
      rd_hlo_uniform(rd_hlo_number(hlo, element, 0), phased_shape(ir, conv, result.majors));
  insert_pieces(hlo, conv, SPATIAL, &result);
  rd_integers roles = rd_list_places(ir, extents.count, conv->output_dims);
  return rd_hlo_join_phases(hlo, result.value, rd_list_pick(ir, extents, roles),
                            rd_list_pick(ir, conv->phases, roles));
}

rd_hlo_value rd_hlo_convolve_in_phases(rd_hlo *hlo, rd_hlo_convolution conv, rd_integers extents,
                                       MlirType element) {
  undilate(hlo, &conv, extents);
  return hlo->failed ? conv.input : convolve_real_taps(hlo, &conv, extents, element);
}
