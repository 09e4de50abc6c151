/* Finds which way to do a repeated job is fastest, by timing each in the job's first turns. The
 * answer depends on MPI's transport and on which caches two ranks share, and neither can be asked
 * for: virtual machines hide their topology.
 *
 * Trials fall on fixed turns, so ranks that repeat a job together try the same way together. They
 * may still reach different verdicts, so a rank's choice must never be visible to its peers. */
#ifndef RT_CONTEST_H
#define RT_CONTEST_H

#include <stdint.h>

#include "runtime/base/api.h"

/* How a link's cells leave their tile. If two cores share a cache, plain stores keep packed cells
 * in it. If they do not, each store must first take its line back from the receiver, and streaming
 * through memory is about twice as fast. */
typedef enum { RT_WAY_PACKED, RT_WAY_STREAMED, RT_WAY_TYPED, RT_WAYS } rt_way;

/* After so many turns, the verdict stays and nothing is timed. */
enum { RT_CONTEST_TURNS = 48 };

/* Starts zeroed, with plain packing as its only way. */
typedef struct {
  rt_way last_way;
  rt_way best;
  int turn;
  int64_t started;
  double costs[RT_WAYS]; /* The least in the current trial. */
  int wins[RT_WAYS];
} rt_contest;

/* Lets a way, and those before it, take part. */
RT_API void rt_contest_admit(rt_contest *contest, rt_way way);
/* Starts a turn. */
RT_API rt_way rt_contest_begin(rt_contest *contest);
/* The turn did `work` units. To win, a way must be `handicap` times as fast as plain packing. */
RT_API void rt_contest_end(rt_contest *contest, int64_t work, double handicap);

#endif
