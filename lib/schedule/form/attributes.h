/* The attributes that hold a schedule's decisions. docs/schedule.md gives their meaning. */
#ifndef RD_SCHEDULE_ATTRIBUTES_H
#define RD_SCHEDULE_ATTRIBUTES_H

/* On a function. */
#define RD_SCHEDULED "redist.scheduled"
#define RD_HOMES "redist.homes"
#define RD_MEMORY_LIMIT "redist.memory_limit"
#define RD_STRIP_BYTES "redist.strip_bytes"
#define RD_DONATED_TO "redist.donated_to" /* On an argument. */

/* On a linalg.generic. */
#define RD_FUSED "redist.fused"
#define RD_PRODUCT "redist.product"
#define RD_FROM_ZERO "redist.from_zero"
#define RD_LOOPS "redist.loops"
#define RD_ACROSS "redist.across"
#define RD_LANES "redist.lanes"
#define RD_WALK "redist.walk"

/* On an scf.execute_region, and on the kernels in it. */
#define RD_STRIP_SIZE "redist.strip_size"
#define RD_STRIP_LOOPS "redist.strip_loops"

/* On a step that a redist.wait finishes. */
#define RD_CHANNEL "redist.channel"

#define RD_AHEAD "redist.ahead" /* On a step that fetches for the next trip of its loop. */

/* On kernels that run in bands, beside such a step. */
#define RD_ARRIVING "redist.arriving"
#define RD_LEAVING "redist.leaving"
#define RD_INTERIOR "redist.interior"

/* On a halo update. */
#define RD_CLEAR_EDGES "redist.clear_edges"

/* On any op that makes tiles. */
#define RD_BUFFERS "redist.buffers"
#define RD_SOURCE "redist.source"

#endif
