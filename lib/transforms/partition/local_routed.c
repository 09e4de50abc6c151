#include "transforms/partition/local_routed.h"

#include <inttypes.h>

#include "dialect/routed.h"
#include "transforms/partition/tiles.h"
#include "transforms/rules/indexed.h"

void rd_localize_routed(rd_graph *graph, const rd_node *node) {
  rd_ir *ir = graph->ir;
  MlirOperation op = node->op;
  rd_set_attribute(op, RD_OWNERS, mlirAttributeGetNull());
  if (!node->choice->group && node->routing != RD_ROUTED_READ) {
    rd_rename(ir, op, node->routing == RD_ROUTED_SORT ? "redist.sort" : "redist.index_update");
    return;
  }
  if (node->routing == RD_ROUTED_UPDATE)
    rd_set_attribute(op, RD_ANY_ORDER_MARK, mlirUnitAttrGet(ir->context));
  rd_note_source(ir, op);
  int64_t cost = rd_routed_cost(ir, op);
  if (graph->options->remarks && cost != 0)
    rd_op_remark(ir, op, "'%s' sends each cell where the data says; a rank receives about %s",
                 rd_op_name(ir, op),
                 cost < 0 ? "its tile" : rd_format(ir->arena, "%" PRId64 " elements", cost));
}
