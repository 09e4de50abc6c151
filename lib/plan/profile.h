/* The figures of a machine that the cost model needs, and their JSON form. */
#ifndef RD_PLAN_PROFILE_H
#define RD_PLAN_PROFILE_H

#include <stddef.h>

#include "redist/base.h"

typedef struct {
  double latency_seconds; /* Paid once by messages that travel at the same time. */
  double message_seconds; /* What each further message adds. */
  double bytes_per_second;
} rd_network;

typedef struct {
  int64_t ranks_per_node; /* Consecutive ranks share a node. */
  double copy_bytes_per_second;
  rd_network within_node, between_nodes;
} rd_profile;

enum { RD_MAX_PROFILE_BYTES = 1 << 16 };

rd_profile rd_profile_default(void);
/* Keys that the text leaves out keep their values in `profile`. */
redist_status rd_profile_parse(const char *text, size_t length, rd_profile *profile,
                               redist_error *error);

#endif
