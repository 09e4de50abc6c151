/* The cells that go to one peer in a step, come from one, or stay on this rank. */
#ifndef RT_LINK_H
#define RT_LINK_H

#include <mpi.h>

#include "runtime/copy/copy.h"
#include "runtime/transport/contest.h"

typedef struct rt_link rt_link;
typedef struct rt_combiner rt_combiner;

/* Combines cells [first, first + count) of one array into its result tile. They are in `packed` or
 * else in `tile`. */
typedef void rt_fold(const rt_link *link, const void *packed, const void *tile, void *result,
                     int64_t first, int64_t count);

enum { RT_IN_TILE = -1 };

/* Makes a link one hop of some cells of its copy, of which each round moves a window. */
typedef struct {
  int64_t begin, end;
  int64_t first;     /* Of this round's window. */
  int64_t places[2]; /* The byte of that end's relay where the window lies packed, or RT_IN_TILE. */
} rt_leg;

struct rt_link {
  int peer;
  unsigned turn; /* Orders the links of one term; both ends have the same. */
  rt_region region;
  rt_copy *copy;
  rt_leg *leg; /* If not NULL, the region has just the size and the number of this round's cells. */
  /* The same cells of the next array. A chunk holds one array after another, so their alignments
   * must not rise. Only the region, the copy and what folding adds count there. */
  rt_link *next_array;

  /* In a reduction, the terms of each cell are combined in order. */
  int64_t term;
  const rt_link *previous; /* Brings the term before; NULL for the first. */
  bool follows_whole;      /* Whether `previous` has other cells, and so must finish first. */
  bool combines;           /* With what the result holds, even if there is no `previous`. */
  bool repeats;            /* Whether it may combine into one cell more than once. */
  rt_fold *fold;           /* NULL if the cells replace those of the result. */
  const rt_combiner *combiner;

  /* Whether it is one stretch, whose start and length change between runs. Each end knows only its
   * own start. Like a leg, it may have no cells, and is then left out. */
  bool varies;
  bool is_near;        /* Whether the peer shares memory with this rank. */
  int64_t chunk;       /* The cells that move at a time; 0 until a transport takes the link. */
  MPI_Datatype *types; /* One for each chunk, if they need not be packed. */
  int64_t type_count;

  int64_t done; /* Cells moved so far in this run. */
};

typedef struct {
  rt_link **items;
  int count;
} rt_links;

/* Keeps pointers into the region. `hints` are for its copy. NULL if out of memory. */
RT_API rt_link *rt_link_create(rt_pool *pool, const rt_region *region, unsigned hints);
/* Starts a run, which for a leg is that round. */
RT_API void rt_link_rewind(rt_link *link, int64_t round, int64_t window);
/* The number that one of its cells has in its copy. */
RT_API int64_t rt_link_cell(const rt_link *link, int64_t cell);
/* As rt_copy_stretch, but the cells may be more than the link has. */
RT_API int64_t rt_link_stretch(const rt_link *link, rt_side side, int64_t first, int64_t *offset);
/* Of one cell of every array. */
RT_API int64_t rt_link_cell_bytes(const rt_link *link);
/* Whether one side's cells are one stretch of one tile; `offset` gets its first byte. */
RT_API bool rt_link_is_dense(const rt_link *link, rt_side side, int64_t *offset);
/* About the mean bytes in a stretch of adjacent cells on the side; never more. */
RT_API int64_t rt_link_mean_run(const rt_link *link, rt_side side);

/* Whether packing so many of the link's cells at a time could gain from streaming. */
RT_API bool rt_link_may_stream(const rt_link *link, int64_t count);
/* Packs cells for the peer to read. `from` has a tile for each array, as do `tiles` and `to` below.
 */
RT_API void rt_link_pack(const rt_link *link, rt_way way, const void *const *from, char *packed,
                         int64_t first, int64_t count);
/* The bytes of one side's tile that the link's rows take up, if they are one interval of its first
 * dimension. Gives the bytes of a row, or else 0. */
RT_API int64_t rt_link_rows(const rt_link *link, rt_side side, int64_t *first, int64_t *end);
/* How many cells must have moved before it has done with these bytes of one side's tile. */
RT_API int64_t rt_link_cells_for(const rt_link *link, rt_side side, int64_t first, int64_t end);
/* How many cells may be delivered so far, as the terms before them have arrived. */
RT_API int64_t rt_link_ready_cells(const rt_link *link);
/* Puts the link's next cells in the result, from `packed` or else from the sender's `tiles`. */
RT_API void rt_link_deliver(rt_link *link, const char *packed, const void *const *tiles,
                            void *const *to, int64_t count);

#endif
