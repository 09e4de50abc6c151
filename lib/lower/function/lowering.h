/* One function while it is lowered: the description that its plan is made from, and what its ops
 * ask of that plan. Values keep their tile types until every op on tiles is gone. */
#ifndef RD_LOWER_LOWERING_H
#define RD_LOWER_LOWERING_H

#include "dialect/ports.h"
#include "lower/build/symbols.h"

typedef struct {
  rd_ir *ir;
  rd_target *target;
  MlirOperation source;     /* The function in the per-rank form. */
  const char *prefix;       /* Of its functions in the header. */
  rd_text description;      /* As in lowered/plan/description.h. */
  rd_map layouts, elements; /* Their numbers, by spelling, */
  rd_map numbered;          /* and those of layouts by address. */
  rd_map types, answers;
  rd_meshes meshes;             /* Of the tiles, */
  const redist_mesh *all_ranks; /* and one of every rank that is in any. */
  int layout_count, element_count, step_count, state_count;
  int64_t size_count;   /* The size parameters that are named so far. */
  MlirValue plan;       /* The first argument of the function that is being built. */
  rd_definition set_up; /* What f_create runs. */
} rd_lowering;

/* Finds the function's layouts. */
rd_lowering rd_lowering_start(rd_target *target, MlirOperation source, const char *prefix);

/* Numbers in the description, which gains what it lacks. */
int rd_layout_number(rd_lowering *self, const redist_layout *layout);
int rd_element_number(rd_lowering *self, const redist_element *element);
/* Has f_create call rt_lowered_add_<kind> with the plan, these numbers and, unless it is NULL, that
 * function. Gives the number of the state. */
int rd_add_state(rd_lowering *self, const char *kind, rd_integers numbers, const char *function);

const redist_layout *rd_layout_of_tile(rd_lowering *self, MlirValue tile);
const redist_element *rd_element_of_value(rd_lowering *self, MlirValue value);
rd_values rd_build_indices(rd_builder *builder, rd_integers numbers);

/* Calls rt_lowered_<question> with the plan and these numbers, once, at the function's start. */
MlirValue rd_ask_plan(rd_lowering *self, const char *question, rd_integers numbers);
/* Whether every rank that is not idle has a tile. */
bool rd_is_everywhere(const rd_lowering *self, const redist_layout *layout);
/* An i1 for whether this rank has a tile, or null if all have. */
MlirValue rd_build_is_held(rd_lowering *self, rd_builder *builder, const redist_layout *layout);
/* REDIST_DYNAMIC unless all ranks agree. One outside the mesh has the extent 0. */
int64_t rd_agreed_extent(const rd_lowering *self, const redist_layout *layout, int dim);
MlirValue rd_build_local_extent(rd_lowering *self, rd_builder *builder, const redist_layout *layout,
                                int dim);
/* Those that are not agreed. */
rd_values rd_open_extents(rd_lowering *self, const redist_layout *layout);
/* An extent of a whole array, which may be a size parameter. */
MlirValue rd_build_size(rd_lowering *self, rd_builder *builder, int64_t extent);

#endif
