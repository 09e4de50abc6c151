/* Reads the attributes of an annotation. */
#include "transforms/rules/annotation.h"

#include <string.h>

#include "ir/layouts.h"
#include "layout/parse.h"

static MlirAttribute annotation_field(rd_graph *graph, const rd_node *node, const char *name) {
  if (node->kind == RD_NODE_ANNOTATE)
    return rd_attribute(node->op, name);
  return rd_port_attribute(graph->function, node->kind == RD_NODE_RESULT ? RD_RESULT : RD_ARGUMENT,
                           node->port, rd_format(graph->arena, "redist.%s", name));
}

static void read_replicated(rd_graph *graph, const rd_node *node, rd_annotation *annotation) {
  const char *text = rd_string_of(graph->ir, annotation_field(graph, node, "replicated"));
  if (!text || !*text)
    return;
  const redist_mesh *mesh = annotation->tiling->layout.mesh;
  redist_error error;
  rd_scanner scanner = rd_scan(graph->arena, text, strlen(text), &error);
  do {
    redist_part part = rd_scan_part(&scanner, mesh);
    if (scanner.status == REDIST_OK)
      rd_parts_add(&annotation->replicated, mesh, part);
  } while (rd_scan_accept(&scanner, ","));
  if (rd_scan_finish(&scanner) != REDIST_OK)
    rd_op_error(graph->ir, node->op, "in `replicated`: %s", error.message);
}

static void note_layout(rd_graph *graph, const redist_layout *layout, const redist_mesh *mesh) {
  for (int d = 0; d < layout->dim_count; d++)
    if (layout->dims[d].split == REDIST_SPLIT_TRAILING ||
        layout->dims[d].split == REDIST_SPLIT_LEADING)
      graph->store.rule = layout->dims[d].split;
  for (int m = 0; m < graph->meshes.count; m++)
    if (graph->meshes.items[m] == mesh)
      return;
  RD_PUSH(graph->arena, &graph->meshes, mesh);
}

static bool fits(const redist_layout *layout, const rd_tensor *tensor) {
  for (int d = 0; d < layout->dim_count && d < tensor->dim_count; d++)
    if (layout->dims[d].extent != REDIST_DYNAMIC && layout->dims[d].extent != tensor->extents[d])
      return false;
  return layout->dim_count == tensor->dim_count;
}

void rd_read_annotation(rd_graph *graph, rd_node *node) {
  MlirAttribute text = annotation_field(graph, node, "layout");
  const rd_tensor *tensor = node->pins.items[0]->tensor;
  if (mlirAttributeIsNull(text) || !rd_sizes_are_named(tensor))
    return;
  const redist_layout *layout = rd_layout_of_attribute(graph->ir, node->op, text);
  if (!layout)
    return;
  if (!fits(layout, tensor)) {
    rd_op_error(graph->ir, node->op, "the layout %s does not fit %s",
                rd_attribute_text(graph->ir, text),
                rd_type_text(graph->ir, mlirValueGetType(tensor->value)));
    return;
  }
  rd_annotation *annotation = RD_NEW(graph->arena, rd_annotation, 1);
  annotation->tiling = rd_tiling_of_layout(&graph->store, layout, tensor->extents);
  annotation->priorities = rd_integers_of(graph->ir, annotation_field(graph, node, "priorities"));
  rd_integers open = rd_integers_of(graph->ir, annotation_field(graph, node, "open"));
  for (int i = 0; i < open.count && !annotation->tiling->overlaps; i++)
    if (open.items[i] >= 0 && open.items[i] < layout->dim_count)
      annotation->open |= 1U << open.items[i];
  read_replicated(graph, node, annotation);
  note_layout(graph, layout, annotation->tiling->layout.mesh);
  node->annotation = annotation;
}
