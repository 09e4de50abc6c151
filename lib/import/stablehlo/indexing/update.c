/* Builds redist.index_update, with its combiner as a private function, or an insert. */
#include "import/stablehlo/indexing/update.h"

#include <string.h>

#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/base/nest.h"
#include "import/stablehlo/walk/control.h"
#include "support/checked.h"

static bool returns_update(MlirBlock body) {
  MlirOperation first = mlirBlockGetFirstOperation(body);
  return rd_op_is(first, "stablehlo.return") && mlirOperationGetNumOperands(first) == 1 &&
         mlirValueEqual(rd_operand(first, 0), mlirBlockGetArgument(body, 1));
}

static MlirAttribute combiner_function(rd_hlo *hlo, const rd_hlo_combiner *combiner) {
  if (returns_update(combiner->body))
    return (MlirAttribute){NULL};
  MlirType type = combiner->types[0];
  rd_hlo_helper helper = rd_hlo_begin_helper(hlo, "combine", RD_TYPES(type, type), type);
  return rd_hlo_end_helper(&helper,
                           *rd_hlo_combine(hlo, combiner, helper.arguments, helper.arguments + 1));
}

static rd_hlo_value build_update(rd_hlo *hlo, rd_hlo_value into, rd_hlo_value updates,
                                 const rd_hlo_places *places, MlirAttribute combiner) {
  rd_ir *ir = hlo->ir;
  rd_values operands = {0};
  RD_PUSH(ir->arena, &operands, rd_hlo_tensor_of(hlo, into));
  RD_PUSH(ir->arena, &operands,
          rd_hlo_tensor_of(hlo, rd_hlo_convert_all(hlo, updates, into.element)));
  for (int i = 0; i < places->indices.count; i++)
    RD_PUSH(ir->arena, &operands, places->indices.items[i]);
  rd_attributes attributes =
      RD_ATTRIBUTES({"dimensions", rd_integers_attribute(ir, places->dimensions)},
                    {"index_dimensions", rd_integers_attribute(ir, places->index_dimensions)},
                    {"combiner", combiner});
  return rd_hlo_build(
      hlo,
      (rd_op_spec){.name = "redist.index_update", .operands = operands, .attributes = attributes},
      into.shape, into.element);
}

/* redist.index_update has one tensor, so several go in rounds. In each, every cell picks the first
 * of its updates that it has not had, by number, and all tensors then look that one up. A cell that
 * waits for a number from n on holds ~n. */
typedef struct {
  const rd_hlo_places *places;
  const rd_hlo_combiner *combiner;
  rd_hlo_value numbers, *flat_updates;
  MlirAttribute pick;
} rounds;

static rd_hlo_scalar any_picked(rd_hlo *hlo, rd_hlo_value picked) {
  rd_integers loops = rd_list_range(hlo->ir, 0, picked.shape.count);
  rd_hlo_nest nest = rd_hlo_start_nest(hlo, loops.count, loops);
  rd_hlo_read(&nest, picked, loops);
  rd_hlo_write(&nest, rd_hlo_uniform(rd_hlo_i64(hlo, -1), (rd_integers){0}), (rd_integers){0});
  rd_hlo_scalar most = rd_hlo_evaluate(hlo, "maximum(b, a)", rd_hlo_enter(&nest), 2);
  return RD_HLO_EVALUATE(hlo, "a >= 0", rd_hlo_scalar_of(hlo, *rd_hlo_leave(&nest, &most)));
}

/* The values are the tensors, and then what each cell waits for. */
static rd_hlo_scalar update_once(rd_hlo *hlo, rd_hlo_value *values, const void *data) {
  const rounds *r = data;
  int count = r->combiner->count;
  rd_hlo_value picked = build_update(hlo, values[count], r->numbers, r->places, r->pick);
  rd_integers loops = rd_list_range(hlo->ir, 0, picked.shape.count);
  rd_hlo_nest nest = rd_hlo_start_nest(hlo, loops.count, (rd_integers){0});
  rd_hlo_read(&nest, picked, loops);
  for (int i = 0; i < count; i++)
    rd_hlo_write(&nest, values[i], loops);
  rd_hlo_scalar *number = rd_hlo_enter(&nest), *cells = number + 1;
  MlirValue place = rd_hlo_index(hlo, RD_HLO_EVALUATE(hlo, "maximum(a, 0)", *number));
  rd_hlo_scalar *updates = RD_NEW(hlo->ir->arena, rd_hlo_scalar, count);
  for (int i = 0; i < count; i++)
    updates[i] = rd_hlo_cell_at(hlo, r->flat_updates[i], RD_VALUES(place));
  const rd_hlo_scalar *combined = rd_hlo_combine(hlo, r->combiner, cells, updates);
  for (int i = 0; i < count; i++)
    cells[i] = RD_HLO_EVALUATE(hlo, "a < 0 ? b : c", *number, cells[i], combined[i]);
  memcpy(values, rd_hlo_leave(&nest, cells), (size_t)count * sizeof *values);
  values[count] =
      rd_hlo_map_formula(hlo, RD_HLO_VALUES(picked), picked.element, "a < 0 ? a : not(a + 1)");
  return any_picked(hlo, picked);
}

static void update_in_rounds(rd_hlo *hlo, rd_hlo_value *tensors, const rd_hlo_value *updates,
                             const rd_hlo_places *places, const rd_hlo_combiner *combiner) {
  redist_arena *arena = hlo->ir->arena;
  MlirType i64 = rd_hlo_integer_type(hlo, 64);
  rd_integers flat = RD_INTEGERS(rd_list_product(updates->shape));
  rounds r = {places, combiner, .flat_updates = RD_NEW(arena, rd_hlo_value, combiner->count)};
  r.numbers = rd_hlo_reshape(hlo, rd_hlo_iota(hlo, flat, i64, RD_INTEGERS(1)), updates->shape);
  rd_hlo_helper pick = rd_hlo_begin_helper(hlo, "pick", RD_TYPES(i64, i64), i64);
  r.pick = rd_hlo_end_helper(
      &pick, rd_hlo_evaluate(hlo, "a < 0 & b >= not(a) ? b : a", pick.arguments, 2));
  rd_hlo_values initial = {0};
  for (int i = 0; i < combiner->count; i++) {
    r.flat_updates[i] = rd_hlo_reshape(hlo, updates[i], flat);
    RD_PUSH(arena, &initial, tensors[i]);
  }
  RD_PUSH(arena, &initial, rd_hlo_uniform(rd_hlo_i64(hlo, ~0), tensors->shape));
  memcpy(tensors, rd_hlo_repeat(hlo, initial, update_once, &r),
         (size_t)combiner->count * sizeof *tensors);
}

void rd_hlo_update(rd_hlo *hlo, const rd_hlo_value *into, const rd_hlo_value *updates,
                   const rd_hlo_places *places, const rd_hlo_combiner *combiner,
                   rd_hlo_value *results) {
  for (int i = 0; i < combiner->count; i++)
    results[i] = rd_hlo_convert_all(hlo, into[i], combiner->types[i]);
  if (rd_list_product(updates->shape) == 0)
    return;
  if (combiner->count == 1)
    *results = build_update(hlo, *results, *updates, places, combiner_function(hlo, combiner));
  else
    update_in_rounds(hlo, results, updates, places, combiner);
}

typedef struct {
  const rd_hlo_combiner *combiner;
  rd_hlo_padding gaps;
} box_update;

static rd_hlo_scalar combine_cells(rd_hlo *hlo, const rd_hlo_scalar *cells, int count,
                                   const void *data) {
  (void)count;
  const box_update *update = data;
  rd_hlo_scalar cell = *rd_hlo_combine(hlo, update->combiner, cells, cells + 1);
  rd_hlo_padding gaps = update->gaps;
  for (int d = 0; d < gaps.low.count; d++)
    if (gaps.interior.items[d] > 0)
      cell = RD_HLO_EVALUATE(hlo, "arith.remui(a, b + 1) == c ? d : e", rd_hlo_iteration(hlo, d),
                             rd_hlo_i64(hlo, gaps.interior.items[d]),
                             rd_hlo_i64(hlo, gaps.low.items[d]), cell, cells[0]);
  return cell;
}

/* Updates with steps between them are spread out, which keeps their split. The box grows to whole
 * steps, so that one like `[1::2]` is the whole dimension and nothing shifts. */
rd_hlo_value rd_hlo_update_box(rd_hlo *hlo, rd_hlo_value into, rd_hlo_value updates,
                               rd_hlo_grid box, const rd_hlo_combiner *combiner) {
  into = rd_hlo_convert_all(hlo, into, combiner->types[0]);
  updates = rd_hlo_convert_all(hlo, updates, into.element);
  rd_hlo_padding gaps = rd_hlo_no_padding(hlo->ir, box.steps.count);
  rd_integers starts = rd_list_copy(hlo->ir, box.starts);
  rd_values offsets = {0};
  for (int d = 0; d < box.steps.count; d++) {
    int64_t step = box.steps.items[d], last = box.starts.items[d] + (box.sizes.items[d] - 1) * step;
    gaps.interior.items[d] = step - 1;
    gaps.low.items[d] = last % step;
    gaps.high.items[d] = rd_min(step - 1 - last % step, into.shape.items[d] - 1 - last);
    starts.items[d] -= gaps.low.items[d];
    RD_PUSH(hlo->ir->arena, &offsets, rd_build_index(&hlo->at, starts.items[d]));
  }
  updates = rd_hlo_pad(hlo, updates, rd_hlo_number(hlo, into.element, 0), gaps);
  if (!rd_list_equal(updates.shape, box.sizes) || !returns_update(combiner->body))
    updates = rd_hlo_map(hlo, RD_HLO_VALUES(rd_hlo_box(hlo, into, starts, updates.shape), updates),
                         updates.shape, into.element, combine_cells, &(box_update){combiner, gaps});
  return rd_hlo_insert(hlo, into, updates, offsets);
}
