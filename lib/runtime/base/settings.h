/* What the environment asks of a plan. */
#ifndef RT_SETTINGS_H
#define RT_SETTINGS_H

#include <stdbool.h>

#include "runtime/base/api.h"

typedef enum { RT_TRANSPORT_AUTO, RT_TRANSPORT_MPI, RT_TRANSPORT_DATATYPE } rt_transport_choice;

typedef struct {
  rt_transport_choice transport; /* REDIST_TRANSPORT */
  int ranks_per_node;            /* REDIST_RANKS_PER_NODE, or 0 */
  bool traces;                   /* REDIST_TRACE, as the first rank has it. */
  bool tunes;                    /* REDIST_TUNE */
} rt_settings;

/* An empty variable is as an unset one. RT_ERROR_ENVIRONMENT for a value that means nothing. */
RT_API int rt_read_settings(rt_settings *settings);

#endif
