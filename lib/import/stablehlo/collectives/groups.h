/* Which ranks take part in a collective together. A rank is the flattened id of its process. */
#ifndef RD_IMPORT_STABLEHLO_GROUPS_H
#define RD_IMPORT_STABLEHLO_GROUPS_H

#include "import/per_rank/collective.h"
#include "import/stablehlo/base/value.h"

/* What the ids in an attribute count. */
typedef enum {
  RD_HLO_REPLICAS,   /* Each partition has groups of its own. */
  RD_HLO_PARTITIONS, /* Each replica has. */
  RD_HLO_REPLICAS_WITH_PARTITIONS,
  RD_HLO_PROCESSES
} rd_hlo_ids;

/* The groups of each size, since sizes may differ. */
typedef RD_VECTOR(rd_groups) rd_hlo_groups;

/* The region that the op is in. A program for one device is one as a whole. */
rd_manual rd_hlo_manual(rd_hlo *hlo);
/* From the op's channel. `reduces_or_gathers` tells the two families of collectives apart. */
rd_hlo_ids rd_hlo_ids_of(rd_hlo *hlo, bool reduces_or_gathers);
/* These are empty after a failure, and the first only then. */
rd_hlo_groups rd_hlo_read_groups(rd_hlo *hlo, MlirAttribute attribute, rd_hlo_ids ids);
/* A group of two for each source and its target. */
rd_groups rd_hlo_read_pairs(rd_hlo *hlo, MlirAttribute attribute, rd_hlo_ids ids);

#endif
