/* gather and scatter. Both relate the cells of a table to those of a tensor of slices, which is the
 * result of one and the updates of the other. */
#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/base/nest.h"
#include "import/stablehlo/indexing/ramps.h"
#include "import/stablehlo/indexing/update.h"
#include "import/stablehlo/walk/ops.h"
#include "support/checked.h"

/* The order of the dimension numbers in both lists of names below. */
enum { WINDOW, COLLAPSED, TABLE_BATCHING, INDEX_BATCHING, START_MAP, VECTOR_DIM };
enum { LONGEST_STEP = 4 };

/* The table's coordinate d is the sum of the index vector's component[d] and the slices' coordinate
 * follows[d], either of which may be absent: -1. */
typedef struct {
  rd_hlo_value table, indices;
  rd_integers component, follows;
  rd_integers room; /* For each of the table's dimensions, the last start that fits. */
  rd_integers
      index_follows; /* The slices' dimension for each of the indices'; -1 for the vector. */
  int vector_dim, component_count;
} indexing;

static bool is_ascending(rd_integers list) {
  for (int i = 1; i < list.count; i++)
    if (list.items[i] < list.items[i - 1])
      return false;
  return true;
}

static bool check_numbers(rd_hlo *hlo, const indexing *ix, const rd_integers *numbers, int rank) {
  rd_ir *ir = hlo->ir;
  int table_rank = ix->table.shape.count, index_rank = ix->indices.shape.count;
  rd_integers dropped = rd_list_join(ir, numbers[COLLAPSED], numbers[TABLE_BATCHING]);
  return rd_hlo_require(
      hlo,
      rd_list_is_dims(numbers[WINDOW], rank) && is_ascending(numbers[WINDOW]) &&
          rd_list_is_dims(dropped, table_rank) &&
          rd_list_is_dims(rd_list_join(ir, numbers[START_MAP], numbers[TABLE_BATCHING]),
                          table_rank) &&
          rd_list_is_dims(numbers[INDEX_BATCHING], index_rank) &&
          rd_list_find(numbers[INDEX_BATCHING], ix->vector_dim) < 0 &&
          numbers[INDEX_BATCHING].count == numbers[TABLE_BATCHING].count &&
          numbers[WINDOW].count + dropped.count == table_rank &&
          rank - numbers[WINDOW].count == index_rank - (ix->vector_dim < index_rank) &&
          numbers[START_MAP].count ==
              (ix->vector_dim < index_rank ? ix->indices.shape.items[ix->vector_dim] : 1),
      "has dimension numbers that do not fit its operands");
}

static void match_indices(rd_hlo *hlo, indexing *ix, rd_integers window, rd_integers slices) {
  rd_integers batch = rd_list_others(hlo->ir, slices.count, window);
  ix->index_follows = rd_list_filled(hlo->ir, ix->indices.shape.count, -1);
  for (int i = 0; i < batch.count; i++) {
    int d = i + (i >= ix->vector_dim);
    ix->index_follows.items[d] = batch.items[i];
    rd_hlo_require(hlo, ix->indices.shape.items[d] == slices.items[batch.items[i]],
                   "needs one slice for each index vector");
  }
}

static void match_table(rd_hlo *hlo, indexing *ix, const rd_integers *numbers, rd_integers slices) {
  int rank = ix->table.shape.count;
  ix->component = rd_list_places(hlo->ir, rank, numbers[START_MAP]);
  ix->follows = rd_list_filled(hlo->ir, rank, -1);
  ix->room = rd_list_copy(hlo->ir, ix->table.shape);
  for (int d = 0, next = 0; d < rank; d++) {
    int batching = rd_list_find(numbers[TABLE_BATCHING], d);
    if (batching >= 0)
      ix->follows.items[d] = ix->index_follows.items[numbers[INDEX_BATCHING].items[batching]];
    else if (rd_list_find(numbers[COLLAPSED], d) < 0)
      ix->follows.items[d] = numbers[WINDOW].items[next++];
    bool follows = ix->follows.items[d] >= 0;
    ix->room.items[d] -= follows ? slices.items[ix->follows.items[d]] : 1;
    rd_hlo_require(hlo, batching >= 0 ? ix->room.items[d] == 0 : ix->room.items[d] >= 0 || !follows,
                   "has slices that do not fit dimension %d of its operand", d);
  }
}

static bool read_indexing(rd_hlo *hlo, indexing *ix, const rd_integers *numbers,
                          rd_integers slices) {
  int64_t vector_dim = numbers[VECTOR_DIM].count > 0 ? numbers[VECTOR_DIM].items[0] : 0;
  rd_hlo_require(hlo, rd_hlo_is_integer(ix->indices.element), "needs integer indices");
  rd_hlo_require(hlo, vector_dim >= 0 && vector_dim <= ix->indices.shape.count,
                 "has an 'index_vector_dim' that is out of range");
  ix->vector_dim = (int)vector_dim;
  ix->component_count = numbers[START_MAP].count;
  if (hlo->failed || !check_numbers(hlo, ix, numbers, slices.count))
    return false;
  match_indices(hlo, ix, numbers[WINDOW], slices);
  match_table(hlo, ix, numbers, slices);
  return !hlo->failed;
}

/* Narrows one dimension of the box to a component's values. False unless they ascend in bounds.
 * An update costs as much as the cells that it spans, so long steps are left to lookups. */
static bool follow_ramp(const indexing *ix, int dim, rd_hlo_ramp ramp, rd_hlo_grid *box,
                        rd_integers follows) {
  box->starts.items[dim] = ramp.start;
  int64_t last = ramp.start;
  if (ramp.step != 0) {
    box->steps.items[dim] = ramp.step;
    box->sizes.items[dim] = ix->indices.shape.items[ramp.dim];
    int64_t along = ix->index_follows.items[ramp.dim];
    if (follows.items[dim] >= 0 || rd_list_find(follows, along) >= 0 ||
        !rd_multiply(ramp.step, box->sizes.items[dim] - 1, &last) ||
        !rd_add(last, ramp.start, &last))
      return false;
    follows.items[dim] = along;
  }
  return ramp.start >= 0 && ramp.step >= 0 && ramp.step <= LONGEST_STEP &&
         last <= ix->room.items[dim] && last >> (rd_hlo_width(ix->indices.element) - 1) == 0;
}

/* Whether the slices are the cells of one box of the table, as in `u.at[1:-1, ::2].add(v)`. If so,
 * also gives the slices' dimension, or -1, for each of the box's. */
static bool find_box(rd_hlo *hlo, const indexing *ix, rd_integers slices, rd_hlo_grid *box,
                     rd_integers *follows) {
  rd_ir *ir = hlo->ir;
  int rank = ix->table.shape.count;
  MlirValue indices = rd_operand(hlo->op, (int)mlirOperationGetNumResults(hlo->op));
  *box = (rd_hlo_grid){rd_list_filled(ir, rank, 0), rd_list_filled(ir, rank, 1),
                       rd_list_filled(ir, rank, 1)};
  *follows = rd_list_copy(ir, ix->follows);
  for (int d = 0; d < rank; d++) {
    rd_hlo_ramp ramp = {0};
    int64_t component = ix->component.items[d];
    box->sizes.items[d] = ix->table.shape.items[d] - ix->room.items[d];
    if ((component >= 0 && !rd_hlo_find_ramp(hlo, indices, ix->vector_dim, component, &ramp)) ||
        !follow_ramp(ix, d, ramp, box, *follows))
      return false;
  }
  return rd_list_product(box->sizes) == rd_list_product(slices);
}

/* Reads each component of the index vector. `loop_of` maps the slices' dimensions to loops. */
static void read_components(rd_hlo_nest *nest, const indexing *ix, rd_integers loop_of) {
  rd_integers loops = rd_list_copy(nest->hlo->ir, ix->index_follows);
  for (int d = 0; d < loops.count; d++)
    if (loops.items[d] >= 0)
      loops.items[d] = loop_of.items[loops.items[d]];
  for (int i = 0; i < ix->component_count; i++) {
    rd_hlo_read(nest, ix->indices, loops);
    if (i > 0)
      rd_hlo_subscript(nest, ix->vector_dim, (rd_integers){0}, (rd_integers){0}, i);
  }
}

/* A dimension that is taken whole gets the bare loop index, which lets it stay split. */
static MlirValue gather_subscript(rd_hlo *hlo, const indexing *ix, const rd_hlo_scalar *components,
                                  int dim) {
  int64_t component = ix->component.items[dim], room = ix->room.items[dim];
  int loop = (int)ix->follows.items[dim];
  if (component < 0 || room == 0)
    return loop < 0 ? rd_build_index(&hlo->at, 0) : rd_build_loop_index(&hlo->at, loop);
  MlirValue start = rd_hlo_index(hlo, rd_hlo_clamp(hlo, components[component], room));
  return loop < 0
             ? start
             : rd_build_binary(&hlo->at, "arith.addi", start, rd_build_loop_index(&hlo->at, loop));
}

static rd_hlo_value look_up(rd_hlo *hlo, const indexing *ix, rd_integers shape) {
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, shape, ix->table.element);
  read_components(&nest, ix, rd_list_range(hlo->ir, 0, shape.count));
  const rd_hlo_scalar *components = rd_hlo_enter(&nest);
  rd_values subscripts = {0};
  for (int d = 0; d < ix->table.shape.count; d++)
    RD_PUSH(hlo->ir->arena, &subscripts, gather_subscript(hlo, ix, components, d));
  rd_hlo_scalar cell = rd_hlo_cell_at(hlo, ix->table, subscripts);
  return *rd_hlo_leave(&nest, &cell);
}

void rd_hlo_lower_gather(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  static const char *const names[] = {"offset_dims",
                                      "collapsed_slice_dims",
                                      "operand_batching_dims",
                                      "start_indices_batching_dims",
                                      "start_index_map",
                                      "index_vector_dim",
                                      NULL};
  indexing ix = {.table = operands.items[0], .indices = operands.items[1]};
  rd_integers shape = results->shape;
  const rd_integers *numbers = rd_hlo_fields(hlo, "dimension_numbers", names);
  /* Those of a dynamic_gather are an operand, and its result's type has them too. */
  rd_integers sizes = operands.count > 2
                          ? (rd_integers){0}
                          : rd_hlo_integers(hlo, "slice_sizes", ix.table.shape.count, 0);
  if (hlo->failed || !read_indexing(hlo, &ix, numbers, shape))
    return;
  for (int d = 0; d < sizes.count; d++)
    rd_hlo_require(hlo,
                   rd_list_find(numbers[WINDOW], ix.follows.items[d]) >= 0
                       ? sizes.items[d] == shape.items[ix.follows.items[d]]
                       : sizes.items[d] <= 1,
                   "has 'slice_sizes' that do not match its result");
  rd_hlo_grid box;
  rd_integers follows;
  if (ix.table.uniform)
    *results = rd_hlo_broadcast(hlo, ix.table, shape, (rd_integers){0});
  else if (find_box(hlo, &ix, shape, &box, &follows))
    *results = rd_hlo_broadcast(hlo, rd_hlo_slice(hlo, ix.table, box), shape, follows);
  else
    *results = look_up(hlo, &ix, shape);
}

/* Whether each start keeps its window inside the table. XLA drops a window that only partly fits,
 * and JAX's results depend on that. Single cells are left to redist.index_update. */
static rd_hlo_scalar window_fits(rd_hlo *hlo, const indexing *ix, const rd_hlo_scalar *starts) {
  rd_hlo_scalar fits = rd_hlo_number(hlo, rd_hlo_integer_type(hlo, 1), 1);
  for (int d = 0; d < ix->table.shape.count; d++)
    if (ix->component.items[d] >= 0 && ix->follows.items[d] >= 0)
      fits = RD_HLO_EVALUATE(hlo, "a & cmp.ule(b, c)", fits, starts[ix->component.items[d]],
                             rd_hlo_i64(hlo, ix->room.items[d]));
  return fits;
}

/* The table's coordinate `dim` for each update, as a tensor that has their `spanned` dimensions. */
static MlirValue scatter_coordinates(rd_hlo *hlo, const indexing *ix, rd_integers shape,
                                     rd_integers spanned, int dim) {
  rd_ir *ir = hlo->ir;
  MlirType i64 = rd_hlo_integer_type(hlo, 64);
  rd_integers loop_of = rd_list_places(ir, shape.count, spanned);
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, rd_list_pick(ir, shape, spanned), i64);
  read_components(&nest, ix, loop_of);
  rd_hlo_scalar *starts = rd_hlo_enter(&nest);
  for (int i = 0; i < ix->component_count; i++)
    starts[i] = rd_hlo_convert(hlo, starts[i], i64);
  int64_t component = ix->component.items[dim], follows = ix->follows.items[dim];
  rd_hlo_scalar start = component < 0 ? rd_hlo_i64(hlo, 0) : starts[component];
  rd_hlo_scalar offset =
      follows < 0 ? rd_hlo_i64(hlo, 0) : rd_hlo_iteration(hlo, (int)loop_of.items[follows]);
  rd_hlo_scalar coordinate =
      RD_HLO_EVALUATE(hlo, "c ? a + b : -1", start, offset, window_fits(hlo, ix, starts));
  return rd_hlo_leave(&nest, &coordinate)->value;
}

/* Dimensions that the updates cover whole are tied to theirs. If those are all, the first that has
 * a start stays untied, to say which updates are dropped. */
static rd_integers tied_dims(rd_ir *ir, const indexing *ix) {
  rd_integers tied = rd_list_copy(ir, ix->follows);
  for (int d = 0; d < tied.count; d++)
    if (ix->room.items[d] != 0)
      tied.items[d] = -1;
  if (rd_list_find(tied, -1) < 0 && ix->component_count > 0)
    tied.items[rd_list_find(ix->component, 0)] = -1;
  return tied;
}

static rd_hlo_places place_updates(rd_hlo *hlo, const indexing *ix, rd_integers shape) {
  rd_ir *ir = hlo->ir;
  rd_hlo_places places = {.dimensions = tied_dims(ir, ix)};
  for (int d = 0; d < shape.count; d++)
    if (rd_list_find(ix->index_follows, d) >= 0 || rd_list_find(places.dimensions, d) < 0)
      RD_PUSH(ir->arena, &places.index_dimensions, d);
  for (int d = 0; d < places.dimensions.count; d++)
    if (places.dimensions.items[d] < 0)
      RD_PUSH(ir->arena, &places.indices,
              scatter_coordinates(hlo, ix, shape, places.index_dimensions, d));
  return places;
}

static bool check_scattered(rd_hlo *hlo, rd_hlo_values operands, int count) {
  rd_hlo_require(hlo, operands.count == 2 * count + 1,
                 "needs its indices, and an input and updates for each result");
  for (int i = 0; i < operands.count && !hlo->failed; i++)
    rd_hlo_require(hlo,
                   i == count || rd_list_equal(operands.items[i].shape,
                                               operands.items[i < count ? 0 : count + 1].shape),
                   "needs inputs of one shape, and updates of one shape");
  return !hlo->failed;
}

void rd_hlo_lower_scatter(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  static const char *const names[] = {"update_window_dims",
                                      "inserted_window_dims",
                                      "input_batching_dims",
                                      "scatter_indices_batching_dims",
                                      "scatter_dims_to_operand_dims",
                                      "index_vector_dim",
                                      NULL};
  int count = (int)mlirOperationGetNumResults(hlo->op);
  if (!check_scattered(hlo, operands, count))
    return;
  indexing ix = {.table = operands.items[0], .indices = operands.items[count]};
  rd_hlo_value updates = operands.items[count + 1];
  const rd_integers *numbers = rd_hlo_fields(hlo, "scatter_dimension_numbers", names);
  rd_hlo_combiner combiner = rd_hlo_read_combiner(hlo, 0, count);
  if (hlo->failed || !read_indexing(hlo, &ix, numbers, updates.shape))
    return;
  rd_hlo_grid box;
  rd_integers follows;
  if (count == 1 && find_box(hlo, &ix, updates.shape, &box, &follows)) {
    rd_integers dims = rd_list_filled(hlo->ir, updates.shape.count, -1);
    for (int d = 0; d < dims.count; d++)
      dims.items[d] = rd_list_find(follows, d);
    updates = rd_hlo_broadcast(hlo, updates, box.sizes, dims);
    *results = rd_hlo_update_box(hlo, ix.table, updates, box, &combiner);
  } else {
    rd_hlo_places places = place_updates(hlo, &ix, updates.shape);
    rd_hlo_update(hlo, operands.items, operands.items + count + 1, &places, &combiner, results);
  }
}
