/* A function's work, and the two ways into it. */
#ifndef RD_LOWER_BODY_H
#define RD_LOWER_BODY_H

#include "lower/function/lowering.h"

/* Moves the ops of the source into a function of the plan and one memref for each port. Gives its
 * name. */
const char *rd_define_body(rd_lowering *self, const rd_interface *ports);
/* An rt_lowered_body, which makes those memrefs of the caller's pointers. Gives its name. */
const char *rd_define_on_pointers(rd_lowering *self, const rd_interface *ports, const char *body);
/* For the user's own IR: (plan, arguments...) -> (results..., status). */
void rd_define_on_tensors(rd_lowering *self, const rd_interface *ports, const char *body);

#endif
