/* Between the tiling of an array and that of its blocks. */
#include "transforms/graph/nesting.h"

const rd_tiling *rd_tiling_nested(rd_store *store, const rd_tiling *outer, const rd_tiling *inner) {
  rd_draft draft = rd_draft_of(outer);
  for (int d = 0; d < draft.dim_count; d++) {
    if (outer->cuts[d]->dim.part_count == 0) {
      draft.cuts[d] = inner->cuts[d];
      continue;
    }
    if (!rd_cut_is_even(inner->cuts[d]))
      return NULL;
    rd_parts parts = {0};
    rd_parts_add_cut(&parts, outer->cuts[d]);
    rd_parts_add_cut(&parts, inner->cuts[d]);
    draft.cuts[d] =
        rd_cut_blocks(store, draft.mesh, outer->cuts[d]->dim.extent, parts.items, parts.count);
  }
  return rd_tiling_of_draft(store, &draft);
}

const rd_tiling *rd_tiling_inner(rd_store *store, const rd_tiling *outer, uint32_t manual,
                                 const rd_tiling *array) {
  rd_draft draft = rd_draft_of(array);
  draft.partial_count = 0;
  for (int d = 0; d < draft.dim_count; d++) {
    const redist_dim *dim = &array->cuts[d]->dim;
    rd_parts free_parts = {0};
    for (int p = 0; p < dim->part_count; p++)
      if (!(manual >> dim->parts[p].axis & 1))
        rd_parts_add(&free_parts, draft.mesh, dim->parts[p]);
    int64_t blocks = rd_cut_block_count(outer->cuts[d]);
    if (blocks > 1 || free_parts.count < dim->part_count)
      draft.cuts[d] = rd_cut_blocks(store, draft.mesh, dim->extent / blocks, free_parts.items,
                                    free_parts.count);
  }
  return rd_tiling_of_draft(store, &draft);
}

const rd_tiling *rd_tiling_stacked(rd_store *store, const rd_cut *first, const rd_tiling *tiling) {
  rd_draft draft = rd_draft_of(tiling);
  for (int d = draft.dim_count++; d > 0; d--)
    draft.cuts[d] = draft.cuts[d - 1];
  draft.cuts[0] = first;
  return rd_tiling_of_draft(store, &draft);
}
