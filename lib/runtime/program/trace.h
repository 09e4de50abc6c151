/* What a plan spends its time on. The program marks each of its sites as it comes to it. */
#ifndef RT_TRACE_H
#define RT_TRACE_H

#include "runtime/program/runtime.h"

typedef struct rt_trace rt_trace;

#define RT_SITE(site) (trace ? rt_trace_mark(trace, site) : (void)0)

/* NULL unless a trace is on. */
RT_API rt_trace *rt_trace_of(const rt_context *context);
/* Ends the event of the last site, and begins one for this. -1 begins none. */
RT_API void rt_trace_mark(rt_trace *trace, int site);

/* Collective, as is the next. The first rank's path gets the timeline when the trace is closed;
 * with NULL, only totals are kept. The context owns the trace. */
RT_API int rt_trace_open(rt_context *context, const char *path);
RT_API void rt_trace_close(rt_context *context);

typedef struct {
  double seconds;
  int64_t runs;
} rt_site_total;

/* This rank's, for each site. The caller may reset them. */
RT_API rt_site_total *rt_trace_totals(rt_trace *trace);

#endif
