/* The sizes of the run time's tables. The run time builds to these numbers, or asserts that its
 * structs fit them, and the compiler counts a rank's workspace with them. */
#ifndef RD_SUPPORT_TABLES_H
#define RD_SUPPORT_TABLES_H

enum {
  RD_CACHE_LINE = 64,

  /* Interleaved pieces each make a pass over the indices that they span, so they are issued in
   * batches that fit the cache, as long as that takes few batches. */
  RD_BATCH_INDICES = 8 << 10,
  RD_MOST_BATCHES = 256,
  /* A span of up to this many stretches lists them one by one. */
  RD_MOST_SORTED_STRETCHES = 1024,
  /* A copy that transposes is cut into this many parts, each with two more loops. */
  RD_TRANSPOSE_PARTS = 4,
  /* Each way, the staging holds this many lanes of this many messages, at least. */
  RD_MOST_BOX_LOOPS = 4,
  RD_LEAST_LANES = 2,
  RD_LANE_DEPTH = 2
};

/* In bytes. */
enum {
  RD_PLAN_BYTES = 32 << 10, /* Its context and engine, and the unused ends of their pools. */
  RD_ARRAY_BYTES = 1 << 10, /* A layout or a buffer. */
  RD_LINK_BYTES = 256,
  RD_CARRIED_LINK_BYTES = 384, /* What a transport keeps for a link. */
  RD_COPY_PART_BYTES = 384,
  RD_LOOP_BYTES = 512, /* A dimension of a part of a copy. */
  RD_STRETCH_BYTES = 192
};

/* Between nodes, links up to this size travel together, and larger ones cross to a node once. */
enum { RD_SMALL_LINK_BYTES = 4 << 10 };

#endif
