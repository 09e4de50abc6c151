/* Links within a node. The sender packs cells into its ring, or lends its tile: it sends only
 * where that is, and waits until the receiver has read it and released the slot. */
#ifndef RT_RING_LINKS_H
#define RT_RING_LINKS_H

#include "runtime/transport/link.h"
#include "runtime/transport/shm/node.h"

/* Local: asks the node for the rings that the transfer could use. */
RT_API void rt_transfer_request_rings(rt_node *node, const rt_transfer *transfer);
/* Local: gives each link its ring, if the node has one that an element fits. */
RT_API void rt_transfer_take_rings(const rt_node *node, rt_transfer *transfer);
/* Moves at most one chunk of each link on a side, and sets `moved` if any did. Gives how many
 * links finished. */
RT_API int rt_advance_rings(const rt_node *node, rt_transfer *transfer, rt_side side, bool *moved);

#endif
