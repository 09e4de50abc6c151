/* A function as tensors and the nodes that make and read them. Each node's rule says which of
 * its loops every dimension follows; splitting the loops then gives all its layouts.
 *
 *   matmul   loops i, j, k     reads [i, k] and [k, j]     makes [i, j]
 *   reshape  loops a, b        reads [a b]                 makes [a, b]
 *   slice    loop i            reads [2i + 1]              makes [i]
 */
#ifndef RD_TRANSFORMS_GRAPH_H
#define RD_TRANSFORMS_GRAPH_H

#include "plan/shift.h"
#include "redist/element.h"
#include "transforms/analysis/variation.h"
#include "transforms/graph/tiling.h"
#include "transforms/sizes/sizes.h"
#include "transforms/transforms.h"

typedef struct rd_node rd_node;
typedef struct rd_tensor rd_tensor;
typedef struct rd_choice rd_choice;

typedef struct {
  int64_t extent;
  bool whole;      /* It is never split. */
  bool contiguous; /* Each of its blocks must be one interval. */
  bool even;       /* Its blocks must be equal. */
  bool reduces;
  bool idle; /* It picks cells of a table, and adds no work. */
} rd_loop;

/* A dimension is the product of its loops, major to minor; with none, it is needed whole. A
 * shifted one is read through `reach`, by one loop or none. A loose one has other indices than its
 * loop, and is split on the same parts; its splits flow to `first_loop` even if the count is 0. */
typedef struct {
  int first_loop, loop_count;
  bool shifted, loose;
  rd_reach reach;
  const rd_cut *owners; /* In place of loops: the split that a routed op finds its cells in. */
} rd_dim_rule;

/* A pin is one place where a node reads or makes a tensor. */
typedef struct {
  rd_node *node;
  int index; /* Among the node's pins. */
  rd_tensor *tensor;
  rd_dim_rule *dims;
  bool makes;
  MlirOperation user; /* What reads the tensor, as this operand. */
  int operand;
  bool accumulates; /* It is left with a pending `reduction` when a reducing loop is split. */
  redist_reduction reduction;
  bool flexible;          /* A tile with more cells than it reads will do. */
  bool as_made;           /* Any layout will do, since the node moves the cells itself. */
  const rd_tiling *outer; /* At the border of a per-rank region: the array's blocks. */
  const rd_tiling *held;  /* While partitioning: the tile that it was given. */
} rd_pin;

typedef RD_VECTOR(rd_pin *) rd_pins;

/* What becomes of a split reducing loop. */
typedef enum {
  RD_FOLD_PENDING,  /* The result has a pending reduction. */
  RD_FOLD_TREE,     /* The op itself communicates. */
  RD_FOLD_GATHERED, /* Each block is folded, and then their results are. */
  RD_FOLD_RELAYED   /* The blocks are folded one after another. */
} rd_fold;

typedef struct {
  const rd_tiling *tiling;
  uint32_t open; /* A bit for each dimension. */
  rd_integers priorities;
  rd_parts replicated;
} rd_annotation;

typedef enum {
  RD_NODE_ARGUMENT,
  RD_NODE_RESULT,
  RD_NODE_ANNOTATE,
  RD_NODE_CARRIED, /* A tensor that passes through control flow. */
  RD_NODE_GENERIC,
  RD_NODE_EXTEND,
  RD_NODE_EMPTY,
  RD_NODE_CONSTANT,
  RD_NODE_LOCAL,  /* The same op serves on tiles. */
  RD_NODE_OPAQUE, /* The same, on whole arrays that every rank holds. */
  RD_NODE_REGION, /* The border of a per-rank region, or a collective in one. */
} rd_node_kind;

typedef enum {
  RD_NOT_ROUTED,
  RD_ROUTED_SORT,
  RD_ROUTED_READ, /* A lookup or a search. */
  RD_ROUTED_UPDATE,
  RD_ROUTED_UPDATE_IN_ORDER
} rd_routing;

struct rd_node {
  rd_node_kind kind;
  int index;
  MlirOperation op;
  int port; /* The number of an argument or a result. */
  RD_VECTOR(rd_loop) loops;
  rd_pins pins;
  rd_fold fold;
  bool has_positions; /* The fold knows where its candidates lie, so blocks may interleave. */
  int position;       /* Of a gathered fold: as rd_position_output gives it. */
  bool moves;         /* It only moves cells, so any pending reduction passes through. */
  bool transposes; /* Repeating it costs what moving its data does, so it is never gathered for. */
  bool live;       /* Something needs it. */
  bool unruled;    /* Some of it runs replicated for want of a rule. */
  bool once;       /* Only the first rank runs it. */
  int remake_ops;  /* If not 0, it is made anew for each reader, with this many ops. */
  double effort;   /* The price of one iteration. */
  double first_work; /* On each rank, before the search. */
  double runs;       /* How often it runs. */
  const rd_annotation *annotation;
  rd_routing routing;
  const rd_cut *owners;    /* Of a routed op that has a table: all its owners, as one dimension. */
  rd_shift_groups *groups; /* Of a redist.shift. */
  rd_manual manual;        /* In a per-rank region: its mesh, and the axes that may not split it. */
  uint32_t *linear;        /* For each set of pins, the reductions that may stay pending. */
  const rd_choice *choice;
};

/* A layout in which a tensor is read. */
typedef struct {
  const rd_tiling *tiling;
  bool flexible, as_made;
  int readers;
} rd_want;

struct rd_tensor {
  int index;
  MlirValue value;
  int dim_count;
  const int64_t *extents;
  const redist_element *element;
  double runs;
  bool split_by_user; /* A split flows to it from an annotation. */
  rd_pin *maker;
  rd_pins readers;
  rd_pins movers; /* The readers that take it as made. */
  RD_VECTOR(rd_want) wants;
};

typedef struct {
  rd_ir *ir;
  redist_arena *arena;
  const rd_transform_options *options;
  MlirOperation function;
  bool reproducible;
  rd_sizes sizes;
  rd_store store;
  rd_variation variation;
  rd_map tensor_of;
  rd_map bodies;                              /* Of the module's functions, by name. */
  rd_map choices, changes, plans, tile_types; /* What has been worked out before. */
  RD_VECTOR(rd_node *) nodes;                 /* In program order, as are the next two. */
  RD_VECTOR(rd_tensor *) tensors;
  rd_pins reads;
  RD_VECTOR(const redist_mesh *) meshes; /* Never empty. */
  const redist_mesh *world;              /* Has every rank that any of them has. */
  double runs;                           /* Of the block being read. */
  double ample_bytes;                    /* A tile beyond this size raises the peak memory. */
} rd_graph;

/* Whether it takes part in the choice of layouts. */
bool rd_node_is_placed(const rd_node *node);

bool rd_pin_is_shifted(const rd_pin *pin);
/* The first pin from this one on that makes a tensor: for a reduction's start, its result. */
const rd_pin *rd_made_after(const rd_pin *pin);
/* At nominal sizes. */
double rd_whole_cells(rd_graph *graph, const rd_tensor *tensor);
/* Whether each extent is a number or a size parameter. */
bool rd_sizes_are_named(const rd_tensor *tensor);

/* For rules. A new pin needs all its dimensions whole. */
rd_node *rd_add_node(rd_graph *graph, rd_node_kind kind, MlirOperation op);
int rd_add_loop(rd_graph *graph, rd_node *node, rd_loop loop);
rd_tensor *rd_tensor_of(rd_graph *graph, MlirValue value);
rd_pin *rd_add_read(rd_graph *graph, rd_node *node, MlirOperation user, int operand);
rd_pin *rd_add_make(rd_graph *graph, rd_node *node, MlirValue value);
rd_dim_rule rd_follows(int loop);
/* Dimension d follows loop d; the loops are added if the node has none. */
rd_pin *rd_follow_all(rd_graph *graph, rd_pin *pin);

#endif
