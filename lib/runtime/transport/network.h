/* What the transports of one engine share. */
#ifndef RT_NETWORK_H
#define RT_NETWORK_H

#include <mpi.h>
#include <stdint.h>

#include "runtime/base/settings.h"

#ifndef REDIST_MAX_MESSAGE_BYTES
#define REDIST_MAX_MESSAGE_BYTES (1 << 30)
#endif

enum {
  RT_MOST_CHANNELS = 4,
  RT_MOST_SUBCOMMS = 64 /* MPICH has about 2,000 communicators for the whole process. */
};

/* On the network's communicator. Nothing is sent with the first, and each channel has its own. */
enum { RT_IDLE_TAG = 1 << 14, RT_NODE_TAG, RT_PROBE_TAG, RT_MANIFEST_TAG, RT_FIRST_CHANNEL_TAG };

/* Transfers on one channel run in turn, so they share its rings, its tag, its staging and its
 * relay. */
typedef struct {
  int number;
  char *staging[2]; /* One buffer for each rt_side. */
  int64_t staging_bytes[2], needed_bytes[2];
  void *relay; /* For cells that pass through this rank. Whoever adds the tasks provides it. */
} rt_channel;

typedef struct {
  MPI_Comm comm;
  int rank, size;
  rt_settings settings;
  bool detaches; /* Whether transfers must be ready for RT_DETACHED. */
  bool times_waits;
  double waited;         /* If so: the seconds in which nothing could move. */
  bool tries_types;      /* Whether datatypes may compete with packing. */
  bool sends_eagerly;    /* See mpi/eager.h. False if no link could gain from it. */
  int64_t staging_limit; /* Of one staging buffer. The same on every rank. */
  int channel_count;
  rt_channel channels[RT_MOST_CHANNELS];
  struct rt_node *node;

  int subcomm_count;
  struct {
    uint64_t fingerprint; /* Of the channel, and of the partition into groups. */
    MPI_Comm comm;
  } subcomms[RT_MOST_SUBCOMMS];
} rt_network;

/* These two go around time in which the rank only waits. */
static inline __attribute__((unused)) double rt_wait_begins(const rt_network *network, bool waits) {
  return waits && network->times_waits ? MPI_Wtime() : -1;
}

static inline __attribute__((unused)) void rt_wait_ends(rt_network *network, double start) {
  if (start >= 0)
    network->waited += MPI_Wtime() - start;
}

#endif
