/* A send that completes before its receive has been posted was eager. */
#include "runtime/transport/mpi/eager.h"

#include <stdlib.h>

#include "support/checked.h"

static int rt_all_hold(const rt_network *network, int *holds) {
  return RT_MPI(MPI_Allreduce(MPI_IN_PLACE, holds, 1, MPI_INT, MPI_MIN, network->comm));
}

static int rt_greet(const rt_network *network, int to, int from) {
  int sent = 0, received;
  return RT_MPI(MPI_Sendrecv(&sent, 1, MPI_INT, to, RT_NODE_TAG, &received, 1, MPI_INT, from,
                             RT_NODE_TAG, network->comm, MPI_STATUS_IGNORE));
}

/* The first greeting opens the connection, and the second follows the message through it. */
static int rt_send_unasked(const rt_network *network, int64_t *words, int count, int *is_eager) {
  int half = network->size / 2; /* Likely on another node. */
  int to = (network->rank + half) % network->size;
  int from = (network->rank + network->size - half) % network->size;
  MPI_Request request = MPI_REQUEST_NULL;
  RT_TRY(rt_greet(network, to, from));
  int status =
      RT_MPI(MPI_Isend(words, count, MPI_INT64_T, to, RT_PROBE_TAG, network->comm, &request));
  if (status == RT_OK)
    status = rt_greet(network, to, from);
  if (status == RT_OK)
    status = RT_MPI(MPI_Test(&request, is_eager, MPI_STATUS_IGNORE));
  if (status == RT_OK)
    status = rt_all_hold(network, is_eager);
  if (status == RT_OK)
    status = RT_MPI(MPI_Recv(words + count, count, MPI_INT64_T, from, RT_PROBE_TAG, network->comm,
                             MPI_STATUS_IGNORE));
  int ended = RT_MPI(MPI_Wait(&request, MPI_STATUS_IGNORE));
  return status == RT_OK ? ended : status;
}

RT_API int rt_probe_eagerness(rt_network *network) {
  int count =
      (int)(rd_min(RT_SMALL_MESSAGE_BYTES, REDIST_MAX_MESSAGE_BYTES) / (int64_t)sizeof(int64_t));
  int64_t *words = calloc(2 * (size_t)count + 1, sizeof *words);
  int holds = words != NULL, status = rt_all_hold(network, &holds);
  if (status == RT_OK && holds && words)
    status = rt_send_unasked(network, words, count, &holds);
  network->sends_eagerly = holds;
  free(words);
  return status;
}
