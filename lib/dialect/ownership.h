/* Which of a module's top-level ops are redist's. The others are host code. */
#ifndef RD_DIALECT_OWNERSHIP_H
#define RD_DIALECT_OWNERSHIP_H

#include "ir/ir.h"

/* Marks a function as one to compile, where its annotations would not tell. */
#define RD_ENTRY_MARK "redist.entry"

typedef struct rd_top_op {
  MlirOperation op;
  MlirAttribute name; /* Null if it is no symbol. */
  RD_VECTOR(struct rd_top_op *) uses, users;
  bool annotated; /* It, or something that it uses, has an annotation, a tile or a redist op. */
  bool source;    /* Likewise for StableHLO and its kin, which only redist-import can take. */
  bool entry;     /* A function that is compiled for its own sake. */
  bool own, host; /* Who needs it. Both may. */
} rd_top_op;

typedef RD_VECTOR(rd_top_op) rd_top_ops;

/* In the module's order. */
rd_top_ops rd_find_owners(rd_ir *ir, MlirOperation module);
/* Whether it is a func.func with a body. */
bool rd_is_definition(MlirOperation op);

#endif
