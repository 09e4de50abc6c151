/* Reductions over sliding windows, and the scatter that is the gradient of max pooling. */
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/reductions/reduce.h"
#include "import/stablehlo/walk/blocks.h"
#include "import/stablehlo/walk/ops.h"

#include "import/stablehlo/reductions/window.h"

static rd_hlo_window read_window(rd_hlo *hlo, int rank) {
  return rd_hlo_read_window(hlo, rank, rd_list_range(hlo->ir, 0, rank),
                            rd_hlo_integers(hlo, "window_dimensions", rank, 1), "base_dilations",
                            "window_dilations");
}

/* Loops over the windows, and then over the places in each. Edges are padded with zeros, which a
 * halo exchange gives for free; the body finds out for itself which cells are padding. */
typedef struct {
  rd_hlo_nest nest;
  const rd_hlo_window *window;
  rd_integers extents;   /* Of an input without its edges. */
  rd_integers counts;    /* Of the windows. */
  rd_integers long_dims; /* Those with a loop over the places. */
} pool;

/* Reads the inputs, and then one cell that has no meaning. The caller may use `spare` more parallel
 * loops, which come last. */
static pool start_pool(rd_hlo *hlo, const rd_hlo_window *window, rd_hlo_values inputs, int spare) {
  rd_ir *ir = hlo->ir;
  int rank = window->sizes.count;
  pool p = {.window = window, .extents = inputs.items[0].shape};
  for (int d = 0; d < rank; d++)
    if (window->sizes.items[d] > 1)
      RD_PUSH(ir->arena, &p.long_dims, d);
  rd_integers places = rd_list_range(ir, rank, p.long_dims.count);
  rd_hlo_padding edges = {window->padding.low, window->padding.high, rd_list_filled(ir, rank, 0)};
  p.nest = rd_hlo_start_nest(hlo, rank + places.count + spare, places);
  for (int i = 0; i < inputs.count; i++) {
    rd_hlo_value input = inputs.items[i];
    input = rd_hlo_pad(hlo, input, rd_hlo_number(hlo, input.element, 0), edges);
    p.counts = rd_hlo_window_counts(hlo, window, input.shape);
    rd_hlo_read(&p.nest, input, rd_list_range(ir, 0, rank));
    for (int d = 0; d < rank; d++)
      rd_hlo_slide(&p.nest, window, d, d, d, rank + rd_list_find(p.long_dims, d));
  }
  /* Only an operand can give the loops over the places their extents. */
  rd_hlo_read(&p.nest,
              rd_hlo_build(hlo, (rd_op_spec){.name = "tensor.empty"},
                           rd_list_pick(ir, window->sizes, p.long_dims), inputs.items[0].element),
              places);
  return p;
}

/* Of the current cell in the input; out of range for padding. */
static rd_hlo_scalar coordinate(const pool *p, int dim) {
  rd_hlo *hlo = p->nest.hlo;
  int place = rd_list_find(p->long_dims, dim);
  rd_hlo_scalar terms[5];
  terms[0] = rd_hlo_iteration(hlo, dim);
  terms[1] = rd_hlo_i64(hlo, p->window->strides.items[dim]);
  terms[2] = place < 0 ? rd_hlo_i64(hlo, 0) : rd_hlo_iteration(hlo, p->counts.count + place);
  terms[3] = rd_hlo_i64(hlo, p->window->dilations.items[dim]);
  terms[4] = rd_hlo_i64(hlo, p->window->padding.low.items[dim]);
  return rd_hlo_evaluate(hlo, "a * b + c * d - e", terms, (int)RD_COUNT(terms));
}

static rd_hlo_scalar is_inside(const pool *p) {
  rd_hlo *hlo = p->nest.hlo;
  rd_hlo_scalar inside = rd_hlo_number(hlo, rd_hlo_integer_type(hlo, 1), 1);
  for (int d = 0; d < p->extents.count; d++) {
    if (p->window->padding.low.items[d] <= 0 && p->window->padding.high.items[d] <= 0)
      continue;
    rd_hlo_scalar extent = rd_hlo_i64(hlo, p->extents.items[d]);
    inside = RD_HLO_EVALUATE(hlo, "a & cmp.ult(b, c)", inside, coordinate(p, d), extent);
  }
  return inside;
}

/* Whether the dimension is left as it is. */
static bool is_plain(const rd_hlo_window *window, int dim) {
  return window->sizes.items[dim] == 1 && window->strides.items[dim] == 1 &&
         window->padding.low.items[dim] == 0 && window->padding.high.items[dim] == 0 &&
         window->padding.interior.items[dim] == 0;
}

static rd_integers sliding_dims(rd_ir *ir, const rd_hlo_window *window) {
  rd_integers dims = {0};
  for (int d = 0; d < window->sizes.count; d++)
    if (!is_plain(window, d))
      RD_PUSH(ir->arena, &dims, d);
  return dims;
}

/* The dimension along which each window is a prefix or a suffix of the input, or -1. */
static int cumulative_dim(rd_ir *ir, const rd_hlo_window *window, rd_integers shape) {
  rd_integers dims = sliding_dims(ir, window);
  if (dims.count != 1)
    return -1;
  int d = (int)dims.items[0];
  int64_t low = window->padding.low.items[d], high = window->padding.high.items[d];
  return window->sizes.items[d] == shape.items[d] && window->strides.items[d] == 1 &&
                 window->dilations.items[d] == 1 && window->padding.interior.items[d] == 0 &&
                 (low == 0 || high == 0) && low + high == shape.items[d] - 1
             ? d
             : -1;
}

static bool is_zero(rd_hlo *hlo, rd_hlo_scalar scalar) {
  MlirOperation zero = rd_producer(rd_hlo_number(hlo, scalar.type, 0).value);
  return rd_op_is(rd_producer(scalar.value), "arith.constant") &&
         mlirAttributeEqual(rd_attribute(rd_producer(scalar.value), "value"),
                            rd_attribute(zero, "value"));
}

static const rd_hlo_value *reduce_windows(rd_hlo *hlo, const rd_hlo_reduction *reduction,
                                          const rd_hlo_window *window,
                                          const rd_hlo_value *initial) {
  int count = reduction->inputs.count, rank = window->sizes.count;
  rd_hlo_padding gaps = rd_hlo_no_padding(hlo->ir, rank);
  gaps.interior = window->padding.interior;
  rd_hlo_scalar *fillers = RD_NEW(hlo->ir->arena, rd_hlo_scalar, count);
  rd_hlo_values spread = {0};
  for (int i = 0; i < count; i++) {
    fillers[i] = rd_hlo_scalar_of(hlo, initial[i]);
    RD_PUSH(hlo->ir->arena, &spread, rd_hlo_pad(hlo, reduction->inputs.items[i], fillers[i], gaps));
  }
  pool p = start_pool(hlo, window, spread, 0);
  rd_hlo_accumulate(&p.nest, reduction, p.counts, rd_list_range(hlo->ir, 0, rank));
  rd_hlo_scalar *cells = rd_hlo_enter(&p.nest), inside = is_inside(&p);
  for (int i = 0; i < count; i++)
    if (!is_zero(hlo, fillers[i]))
      cells[i] = RD_HLO_EVALUATE(hlo, "a ? b : c", inside, cells[i], fillers[i]);
  return rd_hlo_leave(&p.nest, rd_hlo_combine(hlo, &reduction->combiner, cells + count + 1, cells));
}

void rd_hlo_lower_reduce_window(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_integers shape = operands.items[0].shape;
  rd_hlo_window window = read_window(hlo, shape.count);
  rd_hlo_reduction reduction;
  if (hlo->failed || !rd_hlo_read_reduction(hlo, operands, 0, &reduction))
    return;
  int count = reduction.inputs.count, dim = cumulative_dim(hlo->ir, &window, shape);
  rd_hlo_value totals;
  if (count == 1 && dim >= 0 &&
      rd_hlo_cumulate(hlo, &reduction, operands.items[1], dim, window.padding.low.items[dim] == 0,
                      &totals)) {
    rd_hlo_round_results(hlo, &reduction, &totals, results);
  } else {
    rd_hlo_round_results(hlo, &reduction,
                         reduce_windows(hlo, &reduction, &window, operands.items + count), results);
  }
}

/* Tells apart the cells that windows may share: counts from 1 along the sliding dimensions. */
static rd_hlo_scalar cell_number(rd_hlo *hlo, rd_integers shape, rd_integers sliding,
                                 const rd_hlo_scalar *coordinates) {
  rd_hlo_scalar number = rd_hlo_i64(hlo, 0);
  for (int i = 0; i < sliding.count; i++)
    number = RD_HLO_EVALUATE(hlo, "a * b + c", number,
                             rd_hlo_i64(hlo, shape.items[sliding.items[i]]), coordinates[i]);
  return RD_HLO_EVALUATE(hlo, "a + 1", number);
}

/* For each window, the number of the cell that `select` prefers; 0 if it holds only padding. */
static rd_hlo_value select_cells(rd_hlo *hlo, rd_hlo_value value, const rd_hlo_window *window,
                                 MlirBlock select) {
  rd_integers sliding = sliding_dims(hlo->ir, window);
  rd_integers loops = rd_list_range(hlo->ir, 0, value.shape.count);
  pool p = start_pool(hlo, window, RD_HLO_VALUES(value), 0);
  rd_hlo_write(&p.nest, rd_hlo_uniform(rd_hlo_number(hlo, value.element, 0), p.counts), loops);
  rd_hlo_write(&p.nest, rd_hlo_uniform(rd_hlo_i64(hlo, 0), p.counts), loops);
  rd_hlo_scalar *next = rd_hlo_enter(&p.nest), *best = next + 2;
  rd_hlo_scalar *coordinates = RD_NEW(hlo->ir->arena, rd_hlo_scalar, sliding.count);
  for (int i = 0; i < sliding.count; i++)
    coordinates[i] = coordinate(&p, (int)sliding.items[i]);
  next[1] = cell_number(hlo, value.shape, sliding, coordinates);
  rd_hlo_scalar keeps = *rd_hlo_call_scalar(hlo, select, (rd_hlo_scalar[]){*best, *next}, 2, 1);
  rd_hlo_require(hlo, rd_hlo_kind_of(keeps.type) == RD_HLO_BOOLEAN,
                 "needs a 'select' that returns i1");
  keeps = RD_HLO_EVALUATE(hlo, "not(a) | b != 0 & c", is_inside(&p), best[1], keeps);
  for (int i = 0; i < 2; i++)
    best[i] = RD_HLO_EVALUATE(hlo, "a ? b : c", keeps, best[i], next[i]);
  return rd_hlo_leave(&p.nest, best)[1];
}

/* The window through which a cell of the operand sees the windows that hold it. */
static rd_hlo_window transposed(rd_ir *ir, const rd_hlo_window *window, rd_integers shape,
                                rd_integers counts) {
  int rank = shape.count;
  rd_hlo_window back = {rd_list_copy(ir, window->sizes), rd_list_filled(ir, rank, 1),
                        rd_list_filled(ir, rank, 1), rd_hlo_no_padding(ir, rank)};
  for (int d = 0; d < rank; d++) {
    back.padding.low.items[d] = window->sizes.items[d] - 1 - window->padding.low.items[d];
    back.padding.interior.items[d] = window->strides.items[d] - 1;
    rd_hlo_undilate(&back, d, counts.items[d], shape.items[d]);
  }
  return back;
}

/* Each cell collects from the windows that selected it. Unlike a scatter, that needs only halos. */
static rd_hlo_value collect(rd_hlo *hlo, const rd_hlo_reduction *reduction,
                            const rd_hlo_window *window, rd_hlo_value selected, rd_integers shape) {
  rd_ir *ir = hlo->ir;
  rd_integers sliding = sliding_dims(ir, window), extents = {0}, loops = {0};
  rd_hlo_window back = transposed(ir, window, shape, selected.shape);
  pool p =
      start_pool(hlo, &back, RD_HLO_VALUES(reduction->inputs.items[0], selected), sliding.count);
  int first_phase = p.nest.loop_count - sliding.count;
  for (int d = 0; d < shape.count; d++) {
    RD_PUSH(ir->arena, &extents, p.counts.items[d]);
    RD_PUSH(ir->arena, &loops, d);
    if (rd_list_find(sliding, d) >= 0) {
      RD_PUSH(ir->arena, &extents, window->strides.items[d]);
      RD_PUSH(ir->arena, &loops, first_phase + rd_list_find(sliding, d));
    }
  }
  rd_hlo_accumulate(&p.nest, reduction, extents, loops);
  rd_hlo_scalar *cells = rd_hlo_enter(&p.nest), *sum = cells + 3;
  rd_hlo_scalar *coordinates = RD_NEW(ir->arena, rd_hlo_scalar, sliding.count);
  for (int i = 0; i < sliding.count; i++) {
    rd_hlo_scalar stride = rd_hlo_i64(hlo, window->strides.items[sliding.items[i]]);
    rd_hlo_scalar start = rd_hlo_iteration(hlo, (int)sliding.items[i]);
    coordinates[i] =
        RD_HLO_EVALUATE(hlo, "a * b + c", start, stride, rd_hlo_iteration(hlo, first_phase + i));
  }
  rd_hlo_scalar own = cell_number(hlo, shape, sliding, coordinates);
  *sum = RD_HLO_EVALUATE(hlo, "a == b ? c : d", cells[1], own,
                         *rd_hlo_combine(hlo, &reduction->combiner, sum, cells), *sum);
  return rd_hlo_join_phases(hlo, *rd_hlo_leave(&p.nest, sum), shape, window->strides);
}

void rd_hlo_lower_select_and_scatter(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_hlo_value value = operands.items[0], source = operands.items[1];
  rd_hlo_window window = read_window(hlo, value.shape.count);
  MlirBlock select = rd_hlo_region(hlo, hlo->op, 0);
  rd_hlo_reduction reduction;
  if (hlo->failed ||
      !rd_hlo_read_reduction(hlo, (rd_hlo_values){operands.items + 1, 2, 0}, 1, &reduction))
    return;
  rd_integers padded = rd_hlo_padded_shape(hlo, value.shape, window.padding);
  rd_hlo_require(hlo, rd_list_equal(rd_hlo_window_counts(hlo, &window, padded), source.shape),
                 "needs a source with a cell for each window");
  if (hlo->failed)
    return;
  rd_hlo_value sums = rd_list_product(source.shape) == 0
                          ? rd_hlo_broadcast(hlo, *reduction.initial, value.shape, (rd_integers){0})
                          : collect(hlo, &reduction, &window,
                                    select_cells(hlo, value, &window, select), value.shape);
  rd_hlo_round_results(hlo, &reduction, &sums, results);
}
