/* How a tensor reaches all the layouts in which it is read, each of them once. */
#ifndef RD_TRANSFORMS_SUPPLY_H
#define RD_TRANSFORMS_SUPPLY_H

#include "transforms/graph/choice.h"

typedef struct {
  const rd_tiling *from, *to;
  bool flexible;
} rd_leg;

/* A zeroed one is ready for use, and may be used again. */
typedef struct {
  RD_VECTOR(rd_leg) legs;              /* Each starts as made, or where an earlier one ends. */
  RD_VECTOR(const rd_tiling *) served; /* For each want: the tiling that its readers get. */
  rd_integers leg_of;                  /* Working space. */
} rd_supply;

/* Lists each tensor's wants, once every node has a choice. */
void rd_count_readers(rd_graph *graph);
/* Adds `change` readers of the tiling at that pin to its tensor's wants. */
void rd_count_reader(rd_graph *graph, const rd_pin *pin, const rd_tiling *tiling, int change);
int rd_find_want(const rd_pin *pin, const rd_tiling *tiling);
/* `made` is NULL for a tensor that is remade for each reader; then there are no legs. */
void rd_find_supply(rd_graph *graph, const rd_tensor *tensor, const rd_tiling *made,
                    rd_supply *supply);

#endif
