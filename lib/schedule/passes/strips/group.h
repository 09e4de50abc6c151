/* Finding the ops that can share a strip loop with the producer of a large tile. */
#ifndef RD_SCHEDULE_GROUP_H
#define RD_SCHEDULE_GROUP_H

#include "schedule/form/strip_rules.h"
#include "schedule/passes/pressure.h"

typedef struct {
  MlirOperation op;
  int loop;       /* Of a kernel: the one that is cut, or RD_UNCUT. */
  int *reads;     /* For each operand, the dimension that it is read along, or RD_UNCUT. */
  bool *as_strip; /* For each operand, whether it must be held in strips too. */
  bool dropped;
} rd_strip_member;

typedef RD_VECTOR(rd_strip_member *) rd_strip_members;

typedef struct {
  const rd_schedule *schedule;
  const rd_tile *seed;
  int dim;
  rd_strip_members members; /* In order: those of the seed's block. */
  MlirOperation first;      /* The seed's producer. Members before it can move down to it. */
  rd_map by_op;             /* Every member, also those in a loop that is one. */
  rd_map cuts;              /* By value: the dimension that a member makes it along. */
} rd_strip_group;

/* NULL unless the seed, cut along that dimension, would exist only a strip at a time. */
rd_strip_group *rd_find_strip_group(const rd_schedule *schedule, const rd_tile *seed, int dim);

/* NULL if the op is none. */
rd_strip_member *rd_member_of(const rd_strip_group *group, MlirOperation op);
/* The op of the seed's block that is the op or holds it; null if there is none. */
MlirOperation rd_in_block_of(const rd_strip_group *group, MlirOperation op);
/* A dimension, RD_ACCUMULATED or RD_UNCUT. */
int rd_cut_in(const rd_strip_group *group, MlirValue value);
/* Whether an op outside the group needs the value, also through members that are fused or views. */
bool rd_escapes(const rd_strip_group *group, MlirValue value);

#endif
