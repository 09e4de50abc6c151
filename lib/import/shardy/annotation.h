/* Shardy's shardings as the attributes of a redist annotation. */
#ifndef RD_IMPORT_SHARDY_ANNOTATION_H
#define RD_IMPORT_SHARDY_ANNOTATION_H

#include "import/shardy/syntax.h"
#include "ir/build.h"

typedef struct {
  rd_ir *ir;
  rd_map meshes;
  /* Stands in for the empty mesh. NULL if the module has no mesh with axes. */
  const redist_mesh *main_mesh;
} rd_sdy;

/* Reads the module's sdy.mesh ops, and removes them. */
bool rd_sdy_take_meshes(rd_sdy *sdy, MlirOperation module);

/* For each of the types, the attributes of a redist.annotate; none where the sharding says
 * nothing. NULL after reporting an error at `op`. */
const rd_attributes *rd_sdy_annotations(rd_sdy *sdy, MlirOperation op, MlirAttribute attribute,
                                        rd_types types);
/* Gives `value` itself if the annotation says nothing. */
MlirValue rd_sdy_build_annotation(rd_builder *at, MlirValue value, rd_attributes annotation);

#endif
