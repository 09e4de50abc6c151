/* The first choice of each node. Splits flow both ways between nodes and their tensors, and are
 * only ever made finer, so the flow ends. Elementwise ops go first, since they lose nothing. */
#include "transforms/propagate/spread.h"

#include "transforms/graph/candidates.h"
#include "transforms/prices/prices.h"
#include "transforms/rules/build.h"

typedef struct {
  rd_graph *graph;
  const rd_tiling **hints; /* For each tensor: the splits that have reached it. */
  RD_VECTOR(rd_node *) queue;
  bool *queued;
  int64_t priority;
  bool elementwise_only;
} spreading;

static bool is_elementwise(const rd_node *node) {
  for (int s = 0; s < node->pins.count; s++) {
    const rd_pin *pin = node->pins.items[s];
    int loops = 0;
    for (int d = 0; d < pin->tensor->dim_count; d++)
      loops += pin->dims[d].loop_count;
    if (loops < node->loops.count)
      return false;
  }
  return true;
}

static void enqueue(spreading *state, rd_node *node) {
  if (state->queued[node->index] || !rd_node_is_placed(node) || node->kind == RD_NODE_OPAQUE ||
      (state->elementwise_only && !is_elementwise(node)))
    return;
  state->queued[node->index] = true;
  RD_PUSH(state->graph->arena, &state->queue, node);
}

/* Takes as much of the offered cut as is free, if that is finer than what the draft has. */
static void refine(rd_store *store, rd_draft *draft, int dim, const rd_cut *offer,
                   const rd_parts *barred) {
  if (offer == draft->cuts[dim] || !rd_cut_refines(offer, draft->cuts[dim]))
    return;
  rd_parts taken = barred ? *barred : (rd_parts){0};
  for (int d = 0; d < draft->dim_count; d++)
    if (d != dim)
      rd_parts_add_cut(&taken, draft->cuts[d]);
  for (int p = 0; p < draft->partial_count; p++)
    rd_parts_add(&taken, draft->mesh, draft->partials[p].part);
  int count = 0;
  while (count < offer->dim.part_count &&
         rd_parts_add(&taken, draft->mesh, offer->dim.parts[count]))
    count++;
  if (count < offer->dim.part_count)
    offer = rd_cut_blocks(store, draft->mesh, offer->dim.extent, offer->dim.parts, count);
  if (!rd_cut_refines(draft->cuts[dim], offer))
    draft->cuts[dim] = offer;
}

static void pull(spreading *state, const rd_pin *pin) {
  rd_graph *graph = state->graph;
  rd_node *node = pin->node;
  const rd_tiling *hint = state->hints[pin->tensor->index];
  if (!node->choice)
    node->choice = rd_choice_start(graph, node, hint->layout.mesh);
  if (node->choice->work->layout.mesh != hint->layout.mesh)
    return;
  const rd_cut *offers[REDIST_MAX_DIMS] = {0};
  rd_project(graph, pin, hint, offers);
  for (int l = 0; l < node->loops.count; l++) {
    if (!offers[l] || offers[l]->dim.part_count == 0)
      continue;
    rd_draft draft = rd_draft_of(node->choice->work);
    refine(&graph->store, &draft, l, offers[l],
           node->annotation ? &node->annotation->replicated : NULL);
    const rd_choice *finer =
        rd_choice_of(graph, node, rd_tiling_of_draft(&graph->store, &draft), 0);
    if (finer)
      node->choice = finer;
  }
}

/* A split of the dimension that the node needs whole goes on, in its longest other dimension. A
 * small tensor starts gathered instead, which may well be cheapest. */
static void transpose_split(spreading *state, const rd_pin *pin) {
  rd_node *node = pin->node;
  const rd_tiling *hint = state->hints[pin->tensor->index];
  if (!hint || rd_whole_cells(state->graph, pin->tensor) * (double)pin->tensor->element->size <=
                   RD_SLIGHT_BYTES)
    return;
  for (int d = 0; d < pin->tensor->dim_count; d++)
    for (int p = 0; node->loops.items[d].whole && p < hint->cuts[d]->dim.part_count; p++) {
      const rd_tiling *work = node->choice->work;
      rd_parts taken = {0};
      int longest = d;
      for (int l = 0; l < node->loops.count; l++) {
        rd_parts_add_cut(&taken, work->cuts[l]);
        if (l != d && (longest == d || work->cuts[l]->tile > work->cuts[longest]->tile))
          longest = l;
      }
      redist_part part = hint->cuts[d]->dim.parts[p];
      if (work->layout.mesh != hint->layout.mesh ||
          !rd_parts_admit(&taken, work->layout.mesh, part))
        continue;
      const rd_choice *moved =
          rd_choice_move(state->graph, node, node->choice, part, longest, false);
      node->choice = moved ? moved : node->choice;
    }
}

/* The largest tensor has the first say, since it is the dearest to move. */
static void pull_all(spreading *state, rd_node *node) {
  double above = 0;
  for (bool first = true;; first = false) {
    double size = -1;
    for (int s = 0; s < node->pins.count; s++) {
      double own = rd_whole_cells(state->graph, node->pins.items[s]->tensor);
      if (own > size && (first || own < above))
        size = own;
    }
    if (size < 0)
      return;
    for (int s = 0; s < node->pins.count; s++) {
      const rd_tensor *tensor = node->pins.items[s]->tensor;
      if (state->hints[tensor->index] && rd_whole_cells(state->graph, tensor) == size)
        pull(state, node->pins.items[s]);
    }
    above = size;
  }
}

static bool may_offer(const spreading *state, const rd_pin *pin, int dim) {
  const rd_annotation *own = pin->node->annotation;
  const rd_annotation *maker = pin->tensor->maker->node->annotation;
  if (own && dim < own->priorities.count && own->priorities.items[dim] > state->priority)
    return false;
  return pin->makes || !maker || maker->open >> dim & 1;
}

static void push(spreading *state, const rd_pin *pin) {
  rd_store *store = &state->graph->store;
  const rd_tensor *tensor = pin->tensor;
  const rd_node *maker = tensor->maker->node;
  if (maker->remake_ops)
    return;
  const rd_tiling *offer = rd_pin_tiling(pin), *hint = state->hints[tensor->index];
  const redist_mesh *mesh = (maker->annotation ? maker->annotation->tiling : offer)->layout.mesh;
  rd_draft draft =
      rd_draft_of(hint ? hint : rd_tiling_whole(store, mesh, tensor->dim_count, tensor->extents));
  for (int d = 0; d < draft.dim_count; d++)
    if (may_offer(state, pin, d))
      refine(store, &draft, d, rd_cut_plain(store, offer->cuts[d]), NULL);
  state->hints[tensor->index] = rd_tiling_of_draft(store, &draft);
  if (state->hints[tensor->index] == hint)
    return;
  enqueue(state, tensor->maker->node);
  for (int r = 0; r < tensor->readers.count; r++)
    enqueue(state, tensor->readers.items[r]->node);
}

static void flow(spreading *state) {
  rd_graph *graph = state->graph;
  state->queue.count = 0;
  for (int n = 0; n < graph->nodes.count; n++)
    enqueue(state, graph->nodes.items[n]);
  for (int next = 0; next < state->queue.count; next++) {
    rd_node *node = state->queue.items[next];
    pull_all(state, node);
    for (int s = 0; node->transposes && s < node->pins.count; s++)
      transpose_split(state, node->pins.items[s]);
    for (int s = 0; node->choice && s < node->pins.count; s++)
      push(state, node->pins.items[s]);
    state->queued[node->index] = false;
  }
}

/* Moves on to the next priority that an annotation has. */
static bool lower_priority(spreading *state) {
  int64_t next = state->priority;
  for (int n = 0; n < state->graph->nodes.count; n++) {
    const rd_annotation *annotation = state->graph->nodes.items[n]->annotation;
    for (int d = 0; annotation && d < annotation->priorities.count; d++) {
      int64_t priority = annotation->priorities.items[d];
      if (priority > state->priority && (next == state->priority || priority < next))
        next = priority;
    }
  }
  bool found = next != state->priority;
  state->priority = next;
  return found;
}

void rd_spread(rd_graph *graph) {
  spreading state = {.graph = graph,
                     .hints = RD_NEW(graph->arena, const rd_tiling *, graph->tensors.count),
                     .queued = RD_NEW(graph->arena, bool, graph->nodes.count)};
  for (int n = 0; n < graph->nodes.count; n++) {
    rd_node *node = graph->nodes.items[n];
    if (node->annotation)
      node->choice = rd_choice_start(graph, node, NULL);
  }
  do {
    state.elementwise_only = true;
    flow(&state);
    state.elementwise_only = false;
    flow(&state);
  } while (lower_priority(&state));
  for (int n = 0; n < graph->nodes.count; n++) {
    rd_node *node = graph->nodes.items[n];
    if (rd_node_is_placed(node) && !node->choice)
      node->choice = rd_choice_start(graph, node, graph->meshes.items[0]);
  }
  for (int t = 0; t < graph->tensors.count; t++) {
    rd_tensor *tensor = graph->tensors.items[t];
    tensor->split_by_user = state.hints[t] && state.hints[t]->tile < rd_whole_cells(graph, tensor);
  }
}

rd_graph *rd_first_choices_near(rd_ir *ir, MlirOperation function, const char *op_name) {
  rd_ops ops = rd_nested_ops(ir, function);
  bool found = false;
  for (int i = 0; i < ops.count; i++)
    found |= rd_op_is(ops.items[i], op_name);
  rd_graph *graph = found ? rd_graph_survey(ir, function) : NULL;
  if (graph)
    rd_spread(graph);
  return graph;
}
