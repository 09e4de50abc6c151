/* Which ranks hold the same values. Sizes may be unknown. */
#ifndef RD_LAYOUT_REPLICAS_H
#define RD_LAYOUT_REPLICAS_H

#include "redist/layout.h"
#include "support/arena.h"

/* Whether two ranks may hold the same tile, and whether all the mesh's ranks do. */
bool rd_has_replicas(const redist_layout *layout);
bool rd_is_all_replicas(const redist_layout *layout);

typedef RD_VECTOR(const redist_mesh *) rd_meshes;

/* Unless the list has an equal one. */
void rd_add_mesh(redist_arena *arena, rd_meshes *meshes, const redist_mesh *mesh);
/* A function's scalars are on every rank that is in one of its meshes, or on all if it has none. */
const redist_mesh *rd_mesh_of_scalars(redist_arena *arena, rd_meshes meshes);

#endif
