/* Counts the runtime's memory and makes its calls fail, through the linker's --wrap. */
#ifndef RD_TEST_FAULTS_H
#define RD_TEST_FAULTS_H

#include <stdint.h>

/* A countdown of n makes the nth call from now fail, and is then 0, as it is when unused. */
typedef struct {
  int64_t allocation_countdown, sharing_countdown, datatype_countdown;
  uint64_t processors; /* If not 0, the affinity that this rank is told it has. */
  int64_t live_blocks, live_mappings;
} fault_state;

extern fault_state faults;

#endif
