/* A link's messages as derived datatypes on the tiles, in place of packing.
 *
 * Through shared memory MPI copies a datatype twice and a packed message three times; through a
 * socket, packing is usually faster. A datatype lists a message's cells in their packed order, so
 * each end of a link may choose for itself in every run. */
#ifndef RT_LINK_TYPES_H
#define RT_LINK_TYPES_H

#include "runtime/transport/transfer.h"

/* Whether MPI would copy the link's runs well, and describe them compactly. Both ends agree. */
RT_API bool rt_link_suits_types(const rt_network *network, const rt_link *link);
/* Whether to try datatypes for strided links of so many cells, in messages of `chunk` cells. */
RT_API bool rt_types_are_worth_trying(const rt_network *network, int64_t cell_bytes, int64_t cells,
                                      int64_t chunk);
/* Local: makes a datatype for each of the link's chunks. Free them in any case. No datatype has the
 * packed order of a link that transposes, so that gets none, unless neither end ever packs. */
RT_API int rt_link_make_types(rt_pool *pool, const rt_transfer *transfer, rt_link *link,
                              rt_side side, bool never_packs);
RT_API void rt_transfer_free_types(const rt_transfer *transfer);

#endif
