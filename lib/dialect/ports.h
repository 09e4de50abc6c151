/* A function of the per-rank form as its callers know it, from either back end. */
#ifndef RD_DIALECT_PORTS_H
#define RD_DIALECT_PORTS_H

#include <mlir-c/AffineExpr.h>

#include "ir/ir.h"
#include "layout/replicas.h"
#include "redist/element.h"

/* An argument or a result. */
typedef struct {
  MlirType type;
  const char *name;
  const redist_layout *layout;
  const redist_element *element; /* As the header gives it. */
  int64_t donated_to;            /* A result, or -1. */
} rd_port_facts;

typedef struct {
  const rd_port_facts *items; /* The arguments, then the results. */
  int count, argument_count;
  const redist_layout *scalars; /* The layout that scalars have. */
} rd_interface;

/* `meshes` are those of the function's tiles. */
rd_interface rd_read_interface(rd_ir *ir, MlirOperation function, rd_meshes meshes);
/* The operator of a computed size, as it is named after rt_size_ in runtime/program/computed.h. */
const char *rd_size_operator(MlirAffineExpr formula);

#endif
