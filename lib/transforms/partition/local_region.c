/* A region's ports only give a tile another layout. A collective gives it one that shows how the
 * ranks' tiles make up an array, and then it is a change of layout like any other. */
#include "transforms/partition/local_region.h"

#include "transforms/partition/tiles.h"

/* A dimension that no group splits has the extent of the tile, which other axes may have split. */
static const rd_tiling *side_of(rd_graph *graph, const rd_node *node, const char *name) {
  const redist_layout *layout =
      rd_layout_of_attribute(graph->ir, node->op, rd_attribute(node->op, name));
  int64_t extents[REDIST_MAX_DIMS];
  for (int d = 0, extra = layout->dim_count - node->loops.count; d < layout->dim_count; d++) {
    extents[d] = layout->dims[d].extent;
    if (d < extra || node->loops.items[d - extra].whole)
      continue;
    const rd_cut *cut = node->choice->work->cuts[d - extra];
    extents[d] = cut->dim.extent / rd_cut_block_count(cut);
  }
  return rd_tiling_of_layout(&graph->store, layout, extents);
}

/* A line of the ranks of `first`, in order, and then of the others of `all`. */
static const redist_mesh *line_of(redist_arena *arena, const redist_mesh *first,
                                  const redist_mesh *all) {
  int32_t *devices = RD_NEW(arena, int32_t, redist_mesh_size(all));
  bool *listed = RD_NEW(arena, bool, redist_mesh_span(all));
  redist_axis axis = {"rank", 0};
  const redist_mesh *meshes[] = {first, all};
  for (size_t m = 0; m < RD_COUNT(meshes); m++)
    for (int64_t position = 0, size = redist_mesh_size(meshes[m]); position < size; position++) {
      int rank = redist_mesh_rank(meshes[m], position);
      if (!listed[rank])
        devices[axis.size++] = rank;
      listed[rank] = true;
    }
  redist_mesh line = {1, RD_COPY(arena, redist_axis, &axis, 1), devices};
  return RD_COPY(arena, redist_mesh, &line, 1);
}

/* An array of `rows` rows, one for each of the line's first ranks. Any further ranks read beyond
 * its end, and so get zeros. */
static const rd_tiling *rows_on(rd_graph *graph, const redist_mesh *line, int64_t rows,
                                int dim_count, const int64_t *row_extents) {
  static const redist_part along = {0};
  redist_dim dims[REDIST_MAX_DIMS] = {{.part_count = 1, .parts = &along}};
  int64_t extents[REDIST_MAX_DIMS] = {rows};
  for (int d = 0; d < dim_count; d++)
    extents[d + 1] = row_extents[d];
  if (rows < redist_mesh_size(line))
    dims[0].window = (redist_window){redist_mesh_size(line), 1, 0};
  return rd_tiling_of_layout(&graph->store,
                             &(redist_layout){line, dim_count + 1, dims, 0, NULL, NULL}, extents);
}

static bool has_a_row_each(const rd_tiling *tiling, int dim_count) {
  const redist_layout *layout = &tiling->layout;
  return layout->dim_count == dim_count + 1 && layout->mesh->axis_count == 1 &&
         layout->partial_count == 0 && layout->dims[0].extent == redist_mesh_size(layout->mesh);
}

/* For a collective whose result only some ranks get. */
static MlirValue change_and_clear(rd_site *site, const rd_node *node, MlirValue tile,
                                  const rd_tiling *from, const rd_tiling *to) {
  rd_graph *graph = site->graph;
  const rd_tiling *made = rd_pin_tiling(node->pins.items[1]);
  const redist_mesh *mesh = to->layout.mesh;
  int dim_count = made->layout.dim_count;
  int64_t rows = redist_mesh_size(mesh), extents[REDIST_MAX_DIMS];
  for (int d = 0; d < dim_count; d++)
    extents[d] = made->cuts[d]->dim.extent / rd_cut_block_count(made->cuts[d]);
  if (!has_a_row_each(to, dim_count)) {
    const rd_tiling *own =
        rows_on(graph, line_of(graph->arena, mesh, mesh), rows, dim_count, extents);
    tile = rd_build_relabel(site, rd_build_change(site, tile, from, to), own);
    from = own;
  }
  const redist_mesh *everyone = line_of(graph->arena, mesh, node->manual.mesh);
  return rd_build_change(site, tile, from, rows_on(graph, everyone, rows, dim_count, extents));
}

static MlirValue build_collective(rd_site *site, const rd_node *node) {
  const rd_tiling *from = side_of(site->graph, node, "from"),
                  *to = side_of(site->graph, node, "to");
  MlirValue tile = rd_build_relabel(site, rd_operand(node->op, 0), from);
  if (redist_mesh_size(to->layout.mesh) < redist_mesh_size(node->manual.mesh))
    return change_and_clear(site, node, tile, from, to);
  if (from != to || !to->overlaps)
    return rd_build_change(site, tile, from, to);
  tile = rd_build_unary(&site->builder, "redist.update_halo", tile);
  rd_note_source(site->graph->ir, rd_producer(tile));
  return tile;
}

void rd_localize_region_op(rd_graph *graph, const rd_node *node) {
  rd_site site = rd_site_before(graph, node->op, node->op);
  site.manual = (rd_manual){0}; /* These layouts tell the truth. */
  MlirValue tile = rd_op_is(node->op, "redist.collective") ? build_collective(&site, node)
                                                           : rd_operand(node->op, 0);
  rd_replace(node->op,
             RD_VALUES(rd_build_relabel(&site, tile, rd_pin_tiling(node->pins.items[1]))));
}

void rd_localize_instances(rd_graph *graph) {
  rd_ir *ir = graph->ir;
  rd_ops ops = rd_nested_ops(ir, graph->function);
  for (int i = 0; i < ops.count; i++) {
    if (!rd_op_is(ops.items[i], "redist.instance"))
      continue;
    const redist_layout *ranks =
        rd_layout_of_attribute(ir, ops.items[i], rd_attribute(ops.items[i], "ranks"));
    const rd_cut *cut =
        rd_cut_of(&graph->store, rd_store_mesh(&graph->store, ranks->mesh), ranks->dims);
    rd_builder builder = rd_before(ir, ops.items[i]);
    rd_replace(ops.items[i], RD_VALUES(rd_build_index_map(graph, &builder, "redist.global_index",
                                                          cut, rd_build_index(&builder, 0))));
  }
}
