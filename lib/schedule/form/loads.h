/* Which cells a kernel touches, through the producers that are fused into it. Indices are affine
 * expressions of the kernel's loops; a symbol stands for one that the loops do not decide. */
#ifndef RD_SCHEDULE_LOADS_H
#define RD_SCHEDULE_LOADS_H

#include "schedule/form/generics.h"
#include "schedule/form/tiles.h"

/* One index for each loop of a generic, or for each dimension of a tile. */
typedef const MlirAffineExpr *rd_indices;

/* The generic's own loops, with 0 for those that run once. */
rd_indices rd_own_point(rd_ir *ir, const rd_generic *generic);
/* The point at which a fused generic makes that cell. */
rd_indices rd_point_of_cell(rd_ir *ir, const rd_generic *generic, rd_indices cell);
rd_indices rd_cell_at(rd_ir *ir, const rd_generic *generic, const rd_access *access,
                      rd_indices point);

/* This bounds the recursion through fused producers, each of which counts 1. */
enum { RD_MAX_FUSED_DEPTH = 64 };
/* What an access adds: one that is not linear may name an index twice, and so double its size. */
int rd_depth_of(const rd_access *access);

typedef struct {
  const rd_tile *tile;
  rd_indices cell;
} rd_load;
typedef RD_VECTOR(rd_load) rd_loads;

/* What the body of a generic that is not fused loads at one point, each cell once. */
rd_loads rd_loads_of(const rd_schedule *schedule, MlirOperation op);
/* The generics whose bodies run there, each as often as it does. */
rd_ops rd_bodies_of(const rd_schedule *schedule, MlirOperation op);
/* The loads for any op, but empty unless it is such a generic of the form RD_FORM_MAP. */
rd_loads rd_loads_of_map(const rd_schedule *schedule, MlirOperation op);
/* Whether a map with these loads reads the buffer only at the offset where it writes that result,
 * which is of the same size: whether they may be one memory. */
bool rd_reads_in_step(const rd_schedule *schedule, MlirOperation op, rd_loads loads,
                      const rd_buffer *buffer, int result);

#endif
