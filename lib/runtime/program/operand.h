/* How generated code calls a function of the kernels on tiles. */
#ifndef RT_OPERAND_H
#define RT_OPERAND_H

#include "runtime/program/tile.h"

/* A kernel writes only its results, and those overlap nothing. */
typedef struct {
  void *data;
  const rt_tile *tile;
} rt_operand;

/* `tiles` has the operands, then the results. Every rank of their mesh makes the call. The program
 * returns a status other than 0 at once, so all ranks must come to the same. */
typedef int rt_kernel(rt_context *context, const rt_operand *tiles, const int64_t *constants);

#endif
