/* Whether MPI sends a small message without first asking the receiver. Over TCP it does, and the
 * answer would queue behind the receiver's own data, so many small messages beat a large one. Over
 * shared memory or RDMA each of them would ask. */
#ifndef RT_MPI_EAGER_H
#define RT_MPI_EAGER_H

#include "runtime/base/api.h"
#include "runtime/transport/network.h"

enum { RT_SMALL_MESSAGE_BYTES = 60 << 10 };

/* Collective. Sets `sends_eagerly`, alike on all ranks. */
RT_API int rt_probe_eagerness(rt_network *network);

#endif
