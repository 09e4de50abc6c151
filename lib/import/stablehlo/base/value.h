/* The state of a lowering, and what a StableHLO value has become. */
#ifndef RD_IMPORT_STABLEHLO_VALUE_H
#define RD_IMPORT_STABLEHLO_VALUE_H

#include "ir/manual.h"

typedef struct {
  rd_ir *ir;
  rd_builder at;
  MlirOperation op;  /* The op being lowered, where errors are reported. */
  rd_map *scope;     /* From the source's values to rd_hlo_value. */
  bool scalars_only; /* Inside a combiner or a comparator. */
  bool failed;       /* The op has an error. Later ops are lowered all the same, to find theirs. */
  bool stopped;      /* Nothing more is lowered. */
  int depth;
  int64_t ops_lowered, device_count, replica_count;
  rd_manual manual;         /* Of the per-rank regions that the op is in. */
  rd_map functions, called; /* The module's functions by name, and those that were inlined. */
  rd_map refused;           /* The ops that have had an error. */
  rd_ops helpers;           /* New combiners and comparators, not yet in the module. */
} rd_hlo;

/* In these two, types keep the sign that the IR's integers have lost. */
typedef struct {
  MlirValue value;
  MlirType type;
} rd_hlo_scalar;

typedef struct rd_hlo_value rd_hlo_value;
typedef RD_VECTOR(rd_hlo_value) rd_hlo_values;
struct rd_hlo_value {
  MlirValue value; /* A tensor or, if uniform, the scalar that every cell holds. */
  bool uniform;
  rd_integers shape;
  MlirType element; /* A tuple's own type. */
  /* The members of a tuple; or, with a permutation, the value of which this is a transpose. */
  const rd_hlo_value *parts;
  rd_integers permutation;
};

/* Reports the op's first failure, as "'op' <message>", and returns `holds`. */
bool rd_hlo_require(rd_hlo *hlo, bool holds, const char *format, ...) RD_PRINTF(3, 4);

MlirType rd_hlo_signless(MlirType type);
/* A tensor or a scalar that stands for a value of the source's `type`. */
rd_hlo_value rd_hlo_wrap(rd_hlo *hlo, MlirValue value, MlirType type);
rd_hlo_value rd_hlo_uniform(rd_hlo_scalar scalar, rd_integers shape);
/* Gives the value this element type, if that changes at most its sign, which the IR does not have.
 */
bool rd_hlo_relabel(rd_hlo_value *value, MlirType element);
bool rd_hlo_has_type(rd_hlo *hlo, rd_hlo_value value, MlirType type);
/* These two build what is needed to have the value in that form. */
MlirValue rd_hlo_tensor_of(rd_hlo *hlo, rd_hlo_value value);
rd_hlo_scalar rd_hlo_scalar_of(rd_hlo *hlo, rd_hlo_value value);
/* Builds an op with one result of this shape and element type. */
rd_hlo_value rd_hlo_build(rd_hlo *hlo, rd_op_spec spec, rd_integers shape, MlirType element);

#endif
