/* What each op of the per-rank form does with memory. */
#ifndef RD_SCHEDULE_OPS_H
#define RD_SCHEDULE_OPS_H

#include "ir/ir.h"

typedef enum {
  RD_MAKES,         /* Its results need memory apart from its operands. */
  RD_MAY_OVERWRITE, /* Its result may have the memory of its first operand, if they are as large. */
  RD_UPDATES,       /* Its result is its first operand, changed in place. */
  RD_VIEWS,         /* Its result is the bytes of its first operand. */
  RD_IS_CONSTANT,   /* Its result is in the program's own data. */
  RD_MEASURES,      /* It reads no cell. */
  RD_COMPUTES,      /* A linalg.generic, whose form says the rest. */
  RD_ENCLOSES,      /* It runs its one region once; arguments and results are views. */
  RD_COUNTS,        /* scf.for */
  RD_REPEATS,       /* scf.while */
  RD_CHOOSES        /* scf.if */
} rd_storage;

typedef struct {
  const char *name;
  rd_storage storage;
  /* What the op allocates for itself, or -1 if that depends on run-time sizes. NULL for none. */
  int64_t (*scratch_bytes)(rd_ir *ir, MlirOperation op);
} rd_op_rule;

/* An op that the table lacks reads its operands from memory, and is RD_MAKES. */
rd_op_rule rd_rule_of(MlirOperation op);

typedef enum {
  RD_USE_SHAPE, /* No cell is read. */
  RD_USE_CELLS, /* A kernel loads cells, or computes them if the tile is fused. */
  RD_USE_MEMORY
} rd_use;

/* One for each operand. */
const rd_use *rd_uses_of(rd_ir *ir, MlirOperation op);
/* The tensor.extract ops in a generic's body. */
rd_ops rd_lookups_in(rd_ir *ir, MlirOperation op);
/* The values from outside that the op uses, or an op in it. One may be there more than once. */
rd_values rd_inputs_of(rd_ir *ir, MlirOperation op);
/* Whether the op matters for more than its results, so that it cannot be moved. */
bool rd_keeps_its_place(MlirOperation op);
/* The operand in whose memory the op makes that result, whatever the schedule, or -1. */
int rd_updated_operand(rd_ir *ir, MlirOperation op, int result);

/* The result to which the caller has donated that argument, or -1. */
int rd_donated_to(MlirOperation function, int argument);
/* The first value to be in that result's memory, whatever the schedule; null if there is none. */
MlirValue rd_heir_of(rd_ir *ir, MlirOperation function, int argument);

/* "file:line" of the source that the op came from. */
const char *rd_origin_of(rd_ir *ir, MlirOperation op);

/* How many lines an FFT transforms at once. */
enum { RD_FFT_LINES = 32 };
/* The scratch space of a generic with redist.tree. */
int64_t rd_tree_scratch_bytes(MlirOperation op);

#endif
