/* Building the per-rank form. */
#ifndef RD_TRANSFORMS_TILES_H
#define RD_TRANSFORMS_TILES_H

#include "ir/generic.h"
#include "transforms/graph/choice.h"

typedef struct {
  rd_graph *graph;
  rd_builder builder;
  MlirOperation cause; /* Where errors and remarks go. */
  rd_manual manual;    /* No step here may cross these axes. */
} rd_site;

rd_site rd_site_before(rd_graph *graph, MlirOperation position, MlirOperation cause);

/* These take the element type from a scalar or a tensor type. */
MlirType rd_type_of_tiling(rd_graph *graph, const rd_tiling *tiling, MlirType like);
MlirValue rd_build_empty_tile(rd_site *site, const rd_tiling *tiling, MlirType like);
/* The same bytes, as a tile of another layout. */
MlirValue rd_build_relabel(rd_site *site, MlirValue tile, const rd_tiling *to);
/* The planner's steps. After an error, it gives a tile of the right type all the same. */
MlirValue rd_build_change(rd_site *site, MlirValue tile, const rd_tiling *from,
                          const rd_tiling *to);
/* The same tile, with any halo filled anew from its owners. */
MlirValue rd_build_refill(rd_site *site, MlirValue tile, const rd_tiling *tiling);
/* Notes the line that a step comes from, since printing IR drops locations. */
void rd_note_source(rd_ir *ir, MlirOperation step);
/* The same for a redist.shift on tiles, and its remark if remarks are asked for. */
void rd_note_shift(rd_graph *graph, MlirOperation shift);

/* redist.global_index or redist.local_index, along a cut. */
MlirValue rd_build_index_map(rd_graph *graph, rd_builder *builder, const char *name,
                             const rd_cut *cut, MlirValue index);
/* A tile in `to` that holds `tile` on the ranks whose block of `among` has
 * the index `chosen`, and the neutral value elsewhere. */
MlirValue rd_build_masked(rd_site *site, MlirValue tile, const rd_tiling *to, const rd_cut *among,
                          MlirValue chosen, redist_reduction reduction);

#endif
