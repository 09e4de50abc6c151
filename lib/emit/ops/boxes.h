/* The loop over boxes, around a kernel with redist.interior. In it, `boxes` is the rt_boxes. */
#ifndef RD_EMIT_BOXES_H
#define RD_EMIT_BOXES_H

#include "emit/kernel/scope.h"

/* These go around every op of f_run, and do nothing for most. */
void rd_open_boxes(rd_scope *run, MlirOperation op);
void rd_close_boxes(rd_scope *run, MlirOperation op);

#endif
