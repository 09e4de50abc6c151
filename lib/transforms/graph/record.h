/* Choices as attributes: the form of the IR between the two passes. */
#ifndef RD_TRANSFORMS_RECORD_H
#define RD_TRANSFORMS_RECORD_H

#include "transforms/graph/graph.h"

void rd_write_choices(rd_graph *graph);
/* Also removes the attributes. False after an error. */
bool rd_read_choices(rd_graph *graph);

#endif
