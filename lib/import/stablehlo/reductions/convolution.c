/* Convolutions, as one sum of products over a padded input. */
#include "import/stablehlo/reductions/convolution.h"

#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/indexing/placed.h"
#include "import/stablehlo/reductions/contraction.h"
#include "import/stablehlo/walk/ops.h"
#include "support/checked.h"

static rd_integers spatial(rd_integers dims) {
  return (rd_integers){dims.items + SPATIAL, dims.count - SPATIAL, 0};
}

static void read_groups(rd_hlo *hlo, rd_hlo_convolution *conv) {
  int64_t of_features = rd_hlo_integer(hlo, "feature_group_count", 1);
  int64_t of_batch = rd_hlo_integer(hlo, "batch_group_count", 1);
  if (hlo->failed)
    return;
  conv->grouped_role = of_batch > 1 ? BATCH : FEATURE;
  conv->groups = of_batch > 1 ? of_batch : of_features;
  rd_integers input = rd_list_pick(hlo->ir, conv->input.shape, conv->input_dims);
  rd_integers kernel = rd_list_pick(hlo->ir, conv->kernel.shape, conv->kernel_dims);
  rd_hlo_require(hlo,
                 (of_features == 1 || of_batch == 1) &&
                     input.items[conv->grouped_role] % conv->groups == 0 &&
                     kernel.items[KERNEL_OUTPUT] % conv->groups == 0 &&
                     kernel.items[KERNEL_INPUT] == input.items[FEATURE] / of_features,
                 "has features or a batch that do not match its kernel and group counts");
}

static bool read_convolution(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_convolution *conv) {
  const rd_integers *dims = rd_hlo_convolution_dims(hlo, "dimension_numbers");
  *conv = (rd_hlo_convolution){operands.items[0], operands.items[1], dims[0], dims[1],
                               .output_dims = dims[2]};
  int rank = conv->input.shape.count;
  rd_hlo_require(hlo,
                 conv->kernel.shape.count == rank && dims[0].count == rank &&
                     dims[1].count == rank && dims[2].count == rank,
                 "needs operands and dimension numbers of one rank");
  if (hlo->failed)
    return false;
  read_groups(hlo, conv);
  conv->window = rd_hlo_read_window(hlo, rank, spatial(dims[0]),
                                    rd_list_pick(hlo->ir, conv->kernel.shape, spatial(dims[1])),
                                    "lhs_dilation", "rhs_dilation");
  rd_integers reversal = rd_hlo_integers_or(hlo, "window_reversal", rank - SPATIAL, -1, 0);
  rd_integers reversed = {0};
  for (int i = 0; i < reversal.count && !hlo->failed; i++)
    if (reversal.items[i])
      RD_PUSH(hlo->ir->arena, &reversed, dims[1].items[SPATIAL + i]);
  conv->kernel = rd_hlo_reverse(hlo, conv->kernel, reversed);
  return !hlo->failed;
}

/* By role. */
static rd_integers output_extents(rd_hlo *hlo, const rd_hlo_convolution *conv) {
  rd_integers padded = rd_hlo_padded_shape(hlo, conv->input.shape, conv->window.padding);
  rd_integers extents =
      rd_list_pick(hlo->ir, rd_hlo_window_counts(hlo, &conv->window, padded), conv->input_dims);
  if (conv->grouped_role == BATCH)
    extents.items[BATCH] /= conv->groups;
  extents.items[FEATURE] = conv->kernel.shape.items[conv->kernel_dims.items[KERNEL_OUTPUT]];
  return extents;
}

/* The loop that a dimension follows. With groups or phases, it is cut in two and follows two. */
typedef struct {
  int major, minor; /* `minor` is -1 for one loop. */
  int64_t major_extent;
} loop_pair;

static loop_pair one_loop(int loop) {
  return (loop_pair){loop, -1, 0};
}

/* Numbers the first loops, which follow the output. Gives them by role, and their extents. */
static loop_pair *output_loops(rd_ir *ir, const rd_hlo_convolution *conv, rd_integers extents,
                               rd_integers *shape) {
  loop_pair *loops = RD_NEW(ir->arena, loop_pair, extents.count);
  for (int d = 0; d < extents.count; d++) {
    int r = rd_list_find(conv->output_dims, d);
    bool grouped = r == FEATURE && conv->groups > 1;
    int64_t minor_extent = grouped ? extents.items[r] / conv->groups : conv->phases.items[r];
    loops[r] = (loop_pair){shape->count, -1, rd_ceil_divide(extents.items[r], minor_extent)};
    RD_PUSH(ir->arena, shape, loops[r].major_extent);
    if (grouped || minor_extent > 1) {
      loops[r].minor = shape->count;
      RD_PUSH(ir->arena, shape, minor_extent);
    }
  }
  return loops;
}

/* Cuts the dimensions that follow two loops, and gives the loop of each dimension that results. */
static rd_integers cut_dims(rd_hlo *hlo, rd_hlo_value *value, rd_integers dims,
                            const loop_pair *by_role) {
  rd_integers loops = {0};
  for (int d = 0; d < dims.count; d++) {
    loop_pair pair = by_role[rd_list_find(dims, d)];
    RD_PUSH(hlo->ir->arena, &loops, pair.major);
    if (pair.minor >= 0) {
      *value = rd_hlo_split_dim(hlo, *value, loops.count - 1, pair.major_extent);
      RD_PUSH(hlo->ir->arena, &loops, pair.minor);
    }
  }
  return loops;
}

/* The last loops are the kernel's places, and then the input's feature. */
static int place_loop(const rd_hlo_nest *nest, const rd_hlo_convolution *conv, int role) {
  return nest->loop_count - 1 - conv->input_dims.count + role;
}

static void read_input(rd_hlo_nest *nest, const rd_hlo_convolution *conv, const loop_pair *output) {
  rd_hlo *hlo = nest->hlo;
  int rank = conv->input_dims.count;
  loop_pair *pairs = RD_NEW(hlo->ir->arena, loop_pair, rank);
  for (int r = 0; r < rank; r++)
    pairs[r] = one_loop(r == FEATURE ? nest->loop_count - 1 : output[r].major);
  if (conv->groups > 1)
    pairs[conv->grouped_role] =
        (loop_pair){output[FEATURE].major, pairs[conv->grouped_role].major, conv->groups};
  rd_hlo_value input = conv->input;
  rd_integers loops = cut_dims(hlo, &input, conv->input_dims, pairs);
  /* Padding comes last, so that the sum reads it directly, as a halo. */
  rd_hlo_padding padding = rd_hlo_no_padding(hlo->ir, loops.count);
  for (int r = SPATIAL; r < rank; r++) {
    int64_t from = conv->input_dims.items[r], to = rd_list_find(loops, output[r].major);
    padding.low.items[to] = conv->window.padding.low.items[from];
    padding.high.items[to] = conv->window.padding.high.items[from];
    padding.interior.items[to] = conv->window.padding.interior.items[from];
  }
  rd_hlo_read(nest, rd_hlo_pad(hlo, input, rd_hlo_number(hlo, input.element, 0), padding), loops);
  for (int r = SPATIAL; r < rank; r++)
    rd_hlo_slide(nest, &conv->window, (int)conv->input_dims.items[r],
                 rd_list_find(loops, output[r].major), output[r].major, place_loop(nest, conv, r));
}

static void read_kernel(rd_hlo_nest *nest, const rd_hlo_convolution *conv,
                        const loop_pair *output) {
  rd_hlo *hlo = nest->hlo;
  int rank = conv->kernel_dims.count;
  loop_pair *pairs = RD_NEW(hlo->ir->arena, loop_pair, rank);
  pairs[KERNEL_INPUT] = one_loop(nest->loop_count - 1);
  pairs[KERNEL_OUTPUT] = output[FEATURE];
  for (int r = SPATIAL; r < rank; r++)
    pairs[r] = (loop_pair){place_loop(nest, conv, r), output[r].minor,
                           conv->window.sizes.items[conv->input_dims.items[r]]};
  rd_hlo_value kernel = conv->kernel;
  rd_integers loops = cut_dims(hlo, &kernel, conv->kernel_dims, pairs), phase_dims = {0};
  for (int r = SPATIAL; r < rank; r++)
    if (output[r].minor >= 0)
      RD_PUSH(hlo->ir->arena, &phase_dims, rd_list_find(loops, output[r].minor));
  rd_hlo_read(nest, rd_hlo_reverse(hlo, kernel, phase_dims), loops);
}

rd_hlo_value rd_hlo_convolve(rd_hlo *hlo, const rd_hlo_convolution *conv, rd_integers extents,
                             MlirType element) {
  rd_ir *ir = hlo->ir;
  rd_integers shape = {0};
  const loop_pair *output = output_loops(ir, conv, extents, &shape);
  int summed = extents.count - SPATIAL + 1;
  rd_hlo_nest nest =
      rd_hlo_start_nest(hlo, shape.count + summed, rd_list_range(ir, shape.count, summed));
  read_input(&nest, conv, output);
  read_kernel(&nest, conv, output);
  rd_hlo_scalar *cells = rd_hlo_enter_products(&nest, shape, element);
  rd_integers roles = rd_list_places(ir, extents.count, conv->output_dims);
  return rd_hlo_join_phases(hlo, rd_hlo_leave_products(&nest, cells, element),
                            rd_list_pick(ir, extents, roles),
                            rd_list_pick(ir, conv->phases, roles));
}

/* A dynamic_conv has its padding as an operand. The input is padded to what the result reads. */
static void pad_input(rd_hlo *hlo, rd_hlo_convolution *conv, rd_hlo_value padding,
                      rd_integers result) {
  int rank = conv->input.shape.count;
  const rd_hlo_scalar *edges = rd_hlo_list_of(hlo, padding, RD_INTEGERS(rank - SPATIAL, 2));
  rd_hlo_scalar *low = RD_NEW(hlo->ir->arena, rd_hlo_scalar, rank);
  rd_hlo_scalar *interior = RD_NEW(hlo->ir->arena, rd_hlo_scalar, rank);
  rd_integers shape = rd_list_copy(hlo->ir, conv->input.shape);
  const rd_hlo_window *window = &conv->window;
  rd_hlo_require(hlo, result.count == rank, "must keep its operands' rank");
  for (int64_t r = SPATIAL; r < rank && !hlo->failed; r++) {
    int64_t d = conv->input_dims.items[r];
    low[d] = edges[2 * (r - SPATIAL)];
    interior[d] = rd_hlo_i64(hlo, window->padding.interior.items[d]);
    shape.items[d] = rd_capped_sum(
        rd_capped_product(result.items[conv->output_dims.items[r]] - 1, window->strides.items[d]),
        rd_capped_sum(rd_capped_product(window->sizes.items[d] - 1, window->dilations.items[d]),
                      1));
  }
  if (hlo->failed ||
      !rd_hlo_require(hlo, rd_list_product(shape) >= 0, "pads its input to too large an extent"))
    return;
  conv->input = rd_hlo_pad_at(hlo, conv->input, rd_hlo_number(hlo, conv->input.element, 0), low,
                              interior, shape);
  conv->window.padding = rd_hlo_no_padding(hlo->ir, rank);
}

void rd_hlo_lower_convolution(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_hlo_widen_factors(hlo, operands);
  rd_hlo_convolution conv;
  if (!read_convolution(hlo, operands, &conv) || rd_hlo_sums_nothing(hlo, operands, results))
    return;
  if (operands.count > 2)
    pad_input(hlo, &conv, operands.items[2], results->shape);
  rd_integers extents = output_extents(hlo, &conv);
  rd_hlo_require(
      hlo,
      results->shape.count == extents.count &&
          rd_list_equal(extents, rd_list_pick(hlo->ir, results->shape, conv.output_dims)),
      "has a result that does not match its operands and its window");
  if (!hlo->failed)
    *results = rd_hlo_convolve_in_phases(hlo, conv, extents, results->element);
}
