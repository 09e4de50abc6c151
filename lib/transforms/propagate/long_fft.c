/* An FFT along a split dimension would gather, if no other dimension can take over the split. It is
 * rewritten as shorter ones, which leave room for that:
 *
 *   fft([4096{x}])    ->    fft([64, 64{x}], 0);  twiddle and transpose;  fft([64, 64{x}], 0)
 */
#include "transforms/propagate/long_fft.h"

#include "support/checked.h"
#include "transforms/prices/prices.h"
#include "transforms/propagate/spread.h"
#include "transforms/rewrite/fft/factor.h"

static int dimension_of(const rd_node *fft) {
  return (int)rd_integer_of(rd_attribute(fft->op, "dimension"), 0);
}

static bool is_static_fft(const rd_node *node) {
  if (!rd_op_is(node->op, "redist.fft") || !rd_node_is_placed(node))
    return false;
  const rd_tensor *operand = node->pins.items[0]->tensor;
  for (int d = 0; d < operand->dim_count; d++)
    if (operand->extents[d] <= 0)
      return false;
  return operand->dim_count < REDIST_MAX_DIMS;
}

/* Whether the FFT's other dimensions can take every part that splits the tiling. */
static bool has_room_for(const rd_node *fft, const rd_tiling *tiling) {
  const rd_tensor *operand = fft->pins.items[0]->tensor;
  int64_t room[REDIST_MAX_DIMS] = {0};
  for (int d = 0; d < operand->dim_count; d++)
    room[d] = d == dimension_of(fft) ? 1 : operand->extents[d];
  for (int d = 0; d < tiling->layout.dim_count; d++)
    for (int p = 0; p < tiling->cuts[d]->dim.part_count; p++) {
      int64_t size =
          rd_max(1, redist_part_size(tiling->layout.mesh, tiling->cuts[d]->dim.parts[p]));
      int most = 0;
      for (int other = 1; other < operand->dim_count; other++)
        most = room[other] > room[most] ? other : most;
      if (room[most] < size)
        return false;
      room[most] /= size;
    }
  return true;
}

static bool would_gather(const rd_node *fft, const rd_pin *neighbour) {
  return rd_node_is_placed(neighbour->node) &&
         rd_pin_tiling(neighbour)->cuts[dimension_of(fft)]->blocks > 1 &&
         !has_room_for(fft, rd_pin_tiling(neighbour));
}

/* A layout, next to an FFT, that the FFT would have to gather; or NULL. */
static const rd_tiling *gathered_tiling(const rd_graph *graph) {
  for (int n = 0; n < graph->nodes.count; n++) {
    const rd_node *node = graph->nodes.items[n];
    if (!is_static_fft(node))
      continue;
    const rd_pin *maker = node->pins.items[0]->tensor->maker;
    if (would_gather(node, maker))
      return rd_pin_tiling(maker);
    rd_pins readers = node->pins.items[1]->tensor->readers;
    for (int r = 0; r < readers.count; r++)
      if (would_gather(node, readers.items[r]))
        return rd_pin_tiling(readers.items[r]);
  }
  return NULL;
}

static bool is_large(rd_graph *graph, const rd_node *fft) {
  const rd_tensor *operand = fft->pins.items[0]->tensor, *result = fft->pins.items[1]->tensor;
  return rd_whole_cells(graph, operand) * (double)operand->element->size > RD_SLIGHT_BYTES ||
         rd_whole_cells(graph, result) * (double)result->element->size > RD_SLIGHT_BYTES;
}

/* No split has flowed past such an FFT, so those in the middle of a chain follow the ends. */
void rd_factor_long_ffts(rd_ir *ir, MlirOperation function) {
  rd_graph *graph = rd_first_choices_near(ir, function, "redist.fft");
  const rd_tiling *tiling = graph ? gathered_tiling(graph) : NULL;
  if (!tiling)
    return;
  double blocks = 1;
  for (int d = 0; d < tiling->layout.dim_count; d++)
    blocks *= tiling->cuts[d]->blocks;
  for (int n = 0; n < graph->nodes.count; n++) {
    const rd_node *node = graph->nodes.items[n];
    if (is_static_fft(node) && !has_room_for(node, tiling))
      rd_factor_fft(ir, node->op, (int64_t)blocks, is_large(graph, node));
  }
}
