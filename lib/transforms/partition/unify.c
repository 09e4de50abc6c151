/* Only what drifts is unified, and where that is cheapest:
 *
 *   %p = matmul %a, %a            replicated, and rounded as each rank's BLAS likes
 *   %e = all(%p == %b)
 *   %u = "redist.unify"(%e)       one byte, in place of the whole product
 *   scf.if (extract %u) { all_to_all ... }
 */
#include "transforms/partition/unify.h"

#include "ir/generic.h"
#include "ir/layouts.h"
#include "layout/compare.h"
#include "layout/replicas.h"
#include "transforms/analysis/drift.h"
#include "transforms/partition/tiles.h"

typedef struct {
  rd_ir *ir;
  MlirOperation function;
  rd_drift drift;
  rd_map unified;
  rd_meshes meshes;
} unifier;

static void note_meshes(unifier *self, rd_values values) {
  for (int i = 0; i < values.count; i++)
    if (rd_is_tensor(values.items[i]))
      rd_add_mesh(
          self->ir->arena, &self->meshes,
          rd_layout_of_type(self->ir, self->function, mlirValueGetType(values.items[i]))->mesh);
}

/* Gives the value that takes its place, and in `reader` the one op that must still read it. */
static MlirValue build_unified(unifier *self, MlirValue value, MlirOperation *reader) {
  rd_ir *ir = self->ir;
  rd_builder builder = mlirValueIsABlockArgument(value)
                           ? rd_before(ir, mlirBlockGetFirstOperation(rd_defining_block(value)))
                           : rd_after(ir, rd_producer(value));
  MlirValue tile = value;
  if (!rd_is_tensor(value)) {
    const redist_layout *layout =
        rd_layout_replicated(ir->arena, rd_mesh_of_scalars(ir->arena, self->meshes), 0, NULL);
    MlirType type = rd_tile_type(ir, layout, mlirValueGetType(value));
    tile = rd_build_fill(&builder, rd_build_value(&builder, "redist.empty", type, (rd_values){0}),
                         value);
  }
  MlirValue unified = rd_build_unary(&builder, "redist.unify", tile);
  rd_note_source(ir, rd_producer(unified));
  if (rd_is_tensor(value)) {
    *reader = rd_producer(unified);
    return unified;
  }
  *reader = mlirBlockGetTerminator(rd_body(rd_producer(tile), 0));
  return rd_build_value(&builder, "tensor.extract", mlirValueGetType(value), RD_VALUES(unified));
}

static void make_equal(unifier *self, rd_values values) {
  for (int i = 0; i < values.count; i++) {
    rd_values remedy = rd_drift_remedy(&self->drift, values.items[i]);
    for (int k = 0; k < remedy.count; k++) {
      MlirValue value = remedy.items[k];
      if (rd_map_get(&self->unified, value.ptr))
        continue;
      rd_map_put(&self->unified, value.ptr, value.ptr);
      MlirOperation reader;
      MlirValue unified = build_unified(self, value, &reader);
      mlirValueReplaceAllUsesExcept(value, unified, 1, &reader);
    }
  }
}

/* Inner ops go first, since a redist.unify for one of them binds the control flow round it. */
static void unify_steering(unifier *self, MlirOperation parent) {
  for (int r = 0; r < mlirOperationGetNumRegions(parent); r++) {
    MlirBlock block = rd_body(parent, r);
    rd_ops ops = mlirBlockIsNull(block) ? (rd_ops){0} : rd_block_ops(self->ir, block);
    for (int i = 0; i < ops.count; i++) {
      if (rd_is_shared_control(ops.items[i]))
        unify_steering(self, ops.items[i]);
      make_equal(self, rd_steering_values(self->ir, ops.items[i]));
    }
  }
}

void rd_unify_replicas(rd_ir *ir, MlirOperation function) {
  unifier self = {ir, function, rd_find_drift(ir, function), {.arena = ir->arena}, {0}};
  MlirBlock body = rd_body(function, 0);
  rd_ops ops = rd_nested_ops(ir, function);
  note_meshes(&self, rd_arguments(ir, body));
  for (int i = 0; i < ops.count; i++)
    note_meshes(&self, rd_results(ir, ops.items[i]));
  if (!rd_has_replicas(
          rd_layout_replicated(ir->arena, rd_mesh_of_scalars(ir->arena, self.meshes), 0, NULL)))
    return;
  unify_steering(&self, function);
  make_equal(&self, rd_operands(ir, mlirBlockGetTerminator(body)));
}
