/* Ops that do more than make their results. They are never removed, merged or moved past another.
 */
#ifndef RD_IR_EFFECTS_H
#define RD_IR_EFFECTS_H

#include "ir/ir.h"

/* Whether the op is one, or holds one. A call in the body of a linalg.generic is not: such a body
 * may run any number of times. */
bool rd_has_effects(MlirOperation op);

#endif
