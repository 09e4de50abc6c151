/* Choices as attributes. Annotations, arguments and results state their one layout. Other ops:
 *
 *   redist.work     a layout of the op's loops, for each of its nodes
 *   redist.pending  the operands whose pending reductions pass through a generic
 *   redist.layouts  the layouts of the results that follow from those
 */
#include "transforms/graph/record.h"

#include <string.h>

#include "ir/layouts.h"
#include "transforms/graph/choice.h"

typedef RD_VECTOR(MlirAttribute) attribute_list;

static bool is_port(const rd_node *node) {
  return node->kind == RD_NODE_ARGUMENT || node->kind == RD_NODE_RESULT;
}

static const char *const annotation_fields[] = {"redist.layout", "redist.producer", "redist.open",
                                                "redist.priorities", "redist.replicated"};

/* Leaves only the layout, or nothing if that is null. */
static void set_annotation(MlirOperation op, MlirAttribute layout) {
  for (size_t f = 0; f < RD_COUNT(annotation_fields); f++)
    rd_set_attribute(op, annotation_fields[f] + strlen("redist."), mlirAttributeGetNull());
  rd_set_attribute(op, "layout", layout);
}

static bool is_annotation_field(MlirIdentifier name) {
  for (size_t f = 0; f < RD_COUNT(annotation_fields); f++)
    if (rd_ref_is(mlirIdentifierStr(name), annotation_fields[f]))
      return true;
  return false;
}

/* The same, for the attributes of an argument or a result. */
static MlirAttribute annotated(rd_ir *ir, MlirAttribute dictionary, MlirAttribute layout) {
  RD_VECTOR(MlirNamedAttribute) entries = {0};
  for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(dictionary); i++)
    if (!is_annotation_field(mlirDictionaryAttrGetElement(dictionary, i).name))
      RD_PUSH(ir->arena, &entries, mlirDictionaryAttrGetElement(dictionary, i));
  if (!mlirAttributeIsNull(layout))
    RD_PUSH(ir->arena, &entries,
            mlirNamedAttributeGet(mlirIdentifierGet(ir->context, rd_ref("redist.layout")), layout));
  return mlirDictionaryAttrGet(ir->context, entries.count, entries.items);
}

/* All at once, since MLIR keeps every version of the list. */
static void set_port_annotations(rd_graph *graph, rd_node_kind kind, bool with_layouts) {
  rd_ir *ir = graph->ir;
  const char *name = kind == RD_NODE_ARGUMENT ? "arg_attrs" : "res_attrs";
  MlirType type = rd_function_type(graph->function);
  intptr_t count = kind == RD_NODE_ARGUMENT ? mlirFunctionTypeGetNumInputs(type)
                                            : mlirFunctionTypeGetNumResults(type);
  MlirAttribute old = rd_attribute(graph->function, name);
  MlirAttribute *ports = RD_NEW(ir->arena, MlirAttribute, count);
  for (intptr_t i = 0; i < count; i++)
    ports[i] = mlirAttributeIsNull(old) ? mlirDictionaryAttrGet(ir->context, 0, NULL)
                                        : mlirArrayAttrGetElement(old, i);
  for (int n = 0; n < graph->nodes.count; n++) {
    const rd_node *node = graph->nodes.items[n];
    if (node->kind == kind)
      ports[node->port] =
          annotated(ir, ports[node->port],
                    with_layouts ? rd_layout_attribute(ir, &node->choice->work->layout)
                                 : mlirAttributeGetNull());
  }
  bool any = false;
  for (intptr_t i = 0; i < count; i++)
    any |= mlirDictionaryAttrGetNumElements(ports[i]) > 0;
  rd_set_attribute(graph->function, name,
                   any ? mlirArrayAttrGet(ir->context, count, ports) : mlirAttributeGetNull());
}

static MlirAttribute array_of(rd_ir *ir, attribute_list list) {
  return list.count ? mlirArrayAttrGet(ir->context, list.count, list.items)
                    : mlirAttributeGetNull();
}

static MlirAttribute result_layouts(rd_graph *graph, MlirOperation op) {
  attribute_list layouts = {0};
  for (int i = 0; i < mlirOperationGetNumResults(op); i++)
    if (rd_is_tensor(rd_result(op, i))) {
      const rd_tiling *tiling = rd_pin_tiling(rd_tensor_of(graph, rd_result(op, i))->maker);
      RD_PUSH(graph->arena, &layouts, rd_layout_attribute(graph->ir, &tiling->layout));
    }
  return array_of(graph->ir, layouts);
}

static MlirAttribute pending_operands(rd_graph *graph, const rd_node *node) {
  if (node->moves || !node->choice->pending)
    return mlirAttributeGetNull();
  rd_integers operands = {0};
  for (int s = 0; s < node->pins.count; s++)
    if (node->choice->pending >> s & 1)
      RD_PUSH(graph->arena, &operands, node->pins.items[s]->operand);
  return rd_integers_attribute(graph->ir, operands);
}

/* The nodes of one op are next to each other. */
static int count_siblings(const rd_graph *graph, int first) {
  rd_node *const *nodes = graph->nodes.items;
  int end = first + 1;
  while (end < graph->nodes.count && nodes[end]->kind == RD_NODE_CARRIED &&
         mlirOperationEqual(nodes[end]->op, nodes[first]->op))
    end++;
  return end - first;
}

void rd_write_choices(rd_graph *graph) {
  set_port_annotations(graph, RD_NODE_ARGUMENT, true);
  set_port_annotations(graph, RD_NODE_RESULT, true);
  for (int n = 0, count; n < graph->nodes.count; n += count) {
    rd_node *const *nodes = graph->nodes.items + n;
    count = count_siblings(graph, n);
    if (!rd_node_is_placed(nodes[0]) || is_port(nodes[0]))
      continue;
    attribute_list work = {0};
    for (int i = 0; i < count; i++)
      RD_PUSH(graph->arena, &work, rd_layout_attribute(graph->ir, &nodes[i]->choice->work->layout));
    if (nodes[0]->annotation) {
      set_annotation(nodes[0]->op, work.items[0]);
      continue;
    }
    if (nodes[0]->kind != RD_NODE_OPAQUE)
      rd_set_attribute(nodes[0]->op, "redist.work", array_of(graph->ir, work));
    rd_set_attribute(nodes[0]->op, "redist.pending", pending_operands(graph, nodes[0]));
    rd_set_attribute(nodes[0]->op, "redist.layouts", result_layouts(graph, nodes[0]->op));
  }
}

static uint32_t read_pending(rd_graph *graph, const rd_node *node) {
  rd_integers operands = rd_integers_of(graph->ir, rd_attribute(node->op, "redist.pending"));
  uint32_t pending = 0;
  for (int s = 0; s < node->pins.count && s < 32; s++)
    for (int i = 0; i < operands.count; i++)
      if (!node->pins.items[s]->makes && node->pins.items[s]->operand == operands.items[i])
        pending |= 1U << s;
  return pending;
}

static bool read_choice(rd_graph *graph, rd_node *node, int sibling) {
  if (node->annotation || node->kind == RD_NODE_OPAQUE) {
    node->choice = rd_choice_start(graph, node, NULL);
    return true;
  }
  MlirAttribute work = rd_attribute(node->op, "redist.work");
  if (mlirAttributeIsNull(work) || !mlirAttributeIsAArray(work) ||
      sibling >= mlirArrayAttrGetNumElements(work))
    return rd_op_error(graph->ir, node->op, "a tensor has no layout; run redist-propagate first");
  const redist_layout *layout =
      rd_layout_of_attribute(graph->ir, node->op, mlirArrayAttrGetElement(work, sibling));
  if (!layout)
    return false;
  int64_t extents[REDIST_MAX_DIMS];
  bool fits = layout->dim_count == node->loops.count;
  for (int l = 0; fits && l < layout->dim_count; l++) {
    extents[l] = node->loops.items[l].extent;
    fits = extents[l] == layout->dims[l].extent;
  }
  if (fits)
    node->choice = rd_choice_of(graph, node, rd_tiling_of_layout(&graph->store, layout, extents),
                                read_pending(graph, node));
  return node->choice ||
         rd_op_error(graph->ir, node->op, "the op cannot run as `redist.work` says");
}

static bool check_and_clear(rd_graph *graph, const rd_node *node) {
  if (is_port(node))
    return true;
  if (node->annotation) {
    set_annotation(node->op, mlirAttributeGetNull());
    return true;
  }
  MlirAttribute stated = rd_attribute(node->op, "redist.layouts");
  if (!mlirAttributeIsNull(stated) && !mlirAttributeEqual(stated, result_layouts(graph, node->op)))
    return rd_op_error(graph->ir, node->op,
                       "`redist.layouts` does not follow from `redist.work`; remove it");
  rd_set_attribute(node->op, "redist.work", mlirAttributeGetNull());
  rd_set_attribute(node->op, "redist.pending", mlirAttributeGetNull());
  rd_set_attribute(node->op, "redist.layouts", mlirAttributeGetNull());
  return true;
}

bool rd_read_choices(rd_graph *graph) {
  for (int n = 0, count; n < graph->nodes.count; n += count) {
    rd_node *const *nodes = graph->nodes.items + n;
    count = count_siblings(graph, n);
    if (!rd_node_is_placed(nodes[0]))
      continue;
    for (int i = 0; i < count; i++)
      if (!read_choice(graph, nodes[i], i))
        return false;
    if (!check_and_clear(graph, nodes[0]))
      return false;
  }
  set_port_annotations(graph, RD_NODE_ARGUMENT, false);
  set_port_annotations(graph, RD_NODE_RESULT, false);
  return true;
}
