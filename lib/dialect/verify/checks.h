/* The parts of the verifier. Each check gives false after a located error. */
#ifndef RD_DIALECT_VERIFY_CHECKS_H
#define RD_DIALECT_VERIFY_CHECKS_H

#include "ir/layouts.h"

typedef struct {
  rd_ir *ir;
  bool per_rank;
  rd_map functions;                      /* From a name. */
  rd_map producers;                      /* From a value to the layout that it is made in. */
  rd_map sound_types;                    /* The tile types that have passed. */
  RD_VECTOR(const redist_mesh *) meshes; /* Those of the current function's tiles. */
} rd_verifier;

/* annotations.c */
bool rd_check_ports(rd_verifier *self, MlirOperation function);
bool rd_check_annotate(rd_verifier *self, MlirOperation op);
bool rd_check_halo_update(rd_verifier *self, MlirOperation op);

/* ports.c */
bool rd_check_signature(rd_verifier *self, MlirOperation function);

/* shapes.c: the whole arrays, in either form. */
bool rd_check_reshape(rd_verifier *self, MlirOperation op);
bool rd_check_extend(rd_verifier *self, MlirOperation op);
bool rd_check_insert(rd_verifier *self, MlirOperation op);
bool rd_check_lookup(rd_verifier *self, MlirOperation op);
bool rd_check_search(rd_verifier *self, MlirOperation op);
bool rd_check_index_update(rd_verifier *self, MlirOperation op);
bool rd_check_sort(rd_verifier *self, MlirOperation op);
bool rd_check_fft(rd_verifier *self, MlirOperation op);
bool rd_check_combine(rd_verifier *self, MlirOperation op);
bool rd_check_size(rd_verifier *self, MlirOperation op);

/* tiles.c: the per-rank form. All but the first take the op's tile types as sound. */
bool rd_check_tile_types(rd_verifier *self, MlirOperation op);
bool rd_check_step(rd_verifier *self, MlirOperation op);
bool rd_check_tile_reshape(rd_verifier *self, MlirOperation op);
bool rd_check_along_dimension(rd_verifier *self, MlirOperation op);
bool rd_check_tile_constant(rd_verifier *self, MlirOperation op);
bool rd_check_tile_extract(rd_verifier *self, MlirOperation op);
bool rd_check_index_map(rd_verifier *self, MlirOperation op);

/* shift.c */
bool rd_check_shift(rd_verifier *self, MlirOperation op);
bool rd_check_tile_shift(rd_verifier *self, MlirOperation op);

/* routed.c */
bool rd_check_tile_routed_sort(rd_verifier *self, MlirOperation op);
bool rd_check_tile_routed_rows(rd_verifier *self, MlirOperation op);
bool rd_check_tile_routed_search(rd_verifier *self, MlirOperation op);

/* call.c */
bool rd_check_call(rd_verifier *self, MlirOperation op);
bool rd_check_tile_call(rd_verifier *self, MlirOperation op);

/* regions.c */
bool rd_check_region_port(rd_verifier *self, MlirOperation op);
bool rd_check_collective(rd_verifier *self, MlirOperation op);
bool rd_check_instance(rd_verifier *self, MlirOperation op);

/* generic.c */
bool rd_check_tile_generic(rd_verifier *self, MlirOperation op);

/* Shared by those. */
const redist_layout *rd_tile_layout(rd_verifier *self, MlirOperation op, MlirValue tile);
/* The position in `mesh` of the device at `position` in `other`, or -1. */
int64_t rd_position_in(const redist_mesh *mesh, const redist_mesh *other, int64_t position);
/* Whether every rank of `other` is in `mesh`. With a `?` axis, only if that can be told. */
bool rd_mesh_covers(const redist_mesh *mesh, const redist_mesh *other);
bool rd_dim_is_whole(const redist_layout *layout, int dim);

#endif
