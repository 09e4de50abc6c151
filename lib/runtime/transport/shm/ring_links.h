/* Links within a node. The sender packs cells into its ring, or lends its tile: it sends only where
 * that is, and waits until the receiver has read it. A detached run packs into the ring's spill. */
#ifndef RT_RING_LINKS_H
#define RT_RING_LINKS_H

#include "runtime/transport/shm/node.h"
#include "runtime/transport/transfer.h"

/* Local: asks the node for the rings that the transfer could use. */
RT_API void rt_transfer_request_rings(const rt_transfer *transfer);
RT_API const rt_transport *rt_ring_transport(void);

#endif
