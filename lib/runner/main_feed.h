/* Which results become which arguments when a call is repeated. */
#ifndef RT_MAIN_FEED_H
#define RT_MAIN_FEED_H

#include "runner/main_call.h"

/* Sets feeders[k] to the result that argument k gets, or to -1. Otherwise says `why`. */
RT_API bool rt_feed_pair(const rt_call *call, int64_t *feeders, rt_npy_text *why);

#endif
