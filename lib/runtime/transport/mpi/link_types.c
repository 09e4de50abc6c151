/* Which links get datatypes, and making them. */
#include "runtime/transport/mpi/link_types.h"

#include "runtime/copy/copy_order.h"
#include "runtime/transport/mpi/datatype.h"
#include "support/checked.h"

enum {
  /* MPI sends a smaller message eagerly, with no system call to save. */
  RT_LEAST_TYPED_BYTES = 4000,
  RT_LEAST_TYPED_RUN = 32,
  /* On one side of a transfer, so that set-up does not grow with the array. MPI keeps about 150
   * bytes for an entry of a table. */
  RT_MOST_TRIED_TYPES = 128,
  RT_MOST_TRIED_ENTRIES = 16 << 10,
  RT_BYTES_A_TYPE = 1 << 20
};

/* The most entries in the tables of one of the region's datatypes. */
static int64_t rt_table_entries(const rt_region *region) {
  int64_t entries = 0;
  for (const rt_span *span = region->spans; span < region->spans + region->dim_count; span++)
    if (span->piece_count > 1)
      entries +=
          rd_max(span->piece_count, rd_min(rt_span_stretches(span), RD_MOST_SORTED_STRETCHES));
  return entries;
}

RT_API bool rt_link_suits_types(const rt_network *network, const rt_link *link) {
  int64_t types = rd_ceil_divide(link->region.cells * link->region.element_size, RT_BYTES_A_TYPE);
  return network->tries_types && !link->next_array &&
         rt_link_mean_run(link, RT_FROM) >= RT_LEAST_TYPED_RUN &&
         rt_link_mean_run(link, RT_TO) >= RT_LEAST_TYPED_RUN &&
         rt_table_entries(&link->region) <= RT_MOST_TRIED_ENTRIES / network->size / types;
}

RT_API bool rt_types_are_worth_trying(const rt_network *network, int64_t cell_bytes, int64_t cells,
                                      int64_t chunk) {
  return cells * cell_bytes >= RT_LEAST_TYPED_BYTES &&
         rd_ceil_divide(cells, chunk) <= RT_MOST_TRIED_TYPES / network->size;
}

static int rt_describe_chunks(rt_pool *pool, const rt_wire_type *wire, rt_link *link, rt_side side,
                              const rt_region *region) {
  int64_t cells = region->cells;
  link->types = RT_NEW(pool, MPI_Datatype, rd_ceil_divide(cells, link->chunk));
  if (!link->types)
    return RT_ERROR_NO_MEMORY;
  for (int64_t first = 0; first < cells; first += link->chunk, link->type_count++)
    RT_TRY(rt_datatype_create(region, side, wire, first, rd_min(link->chunk, cells - first),
                              &link->types[link->type_count]));
  return RT_OK;
}

RT_API int rt_link_make_types(rt_pool *pool, const rt_transfer *transfer, rt_link *link,
                              rt_side side, bool never_packs) {
  rt_pool scratch = {0};
  rt_region ordered[RD_TRANSPOSE_PARTS];
  bool transposes;
  int status = RT_OK;
  if (rt_region_order(&scratch, &link->region, ordered, &transposes) == 0)
    status = RT_ERROR_NO_MEMORY;
  else if (!transposes || never_packs)
    status = rt_describe_chunks(pool, transfer->wire, link, side,
                                transposes ? &link->region : &ordered[0]);
  rt_pool_release(&scratch);
  return status;
}

RT_API void rt_transfer_free_types(const rt_transfer *transfer) {
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < transfer->remote[side].count; i++) {
      rt_link *link = transfer->remote[side].items[i];
      while (link->type_count > 0)
        MPI_Type_free(&link->types[--link->type_count]);
    }
}
