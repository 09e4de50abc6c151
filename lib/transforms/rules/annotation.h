/* The layouts that the user fixed. */
#ifndef RD_TRANSFORMS_RULES_ANNOTATION_H
#define RD_TRANSFORMS_RULES_ANNOTATION_H

#include "transforms/graph/graph.h"

/* Gives the node the annotation that its op, argument or result has, if any. */
void rd_read_annotation(rd_graph *graph, rd_node *node);

#endif
