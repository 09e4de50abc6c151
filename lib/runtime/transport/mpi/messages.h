/* Links as pipelined non-blocking messages, within the staging memory however many there are. */
#ifndef RT_MESSAGES_H
#define RT_MESSAGES_H

#include "runtime/program/context.h"

/* The messages of one run of a transfer. */
typedef struct {
  rt_context *context;
  rt_transfer *transfer;
  int next[2]; /* On each side, the first link that no lane has taken. */
  int busy;    /* Lanes that have a link. */
} rt_messages;

/* Local: cuts the links that have no ring into messages, and notes what they need. */
RT_API int rt_messages_prepare(rt_context *context, const rt_task *task, rt_transfer *transfer);
/* Local: makes the staging buffers and the lanes, once all needs are noted. */
RT_API int rt_messages_allocate(rt_context *context);

RT_API void rt_messages_begin(rt_messages *messages, rt_context *context, rt_transfer *transfer);
/* Handles one side's completed messages and posts its next. Sets `moved` if anything did. */
RT_API int rt_messages_advance(rt_messages *messages, rt_side side, bool *moved);
/* Lets MPI work, until a message completes if `wait` is set. */
RT_API int rt_messages_poll(rt_messages *messages, bool wait);

#endif
