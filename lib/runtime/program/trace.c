/* Events wait in memory, so that tracing disturbs little. The file is in Chrome's trace format: a
 * JSON array, which the plans of one process add to in turn. */
#include "runtime/program/trace.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "runtime/program/context.h"

enum { RT_MOST_EVENTS = 1 << 20, RT_EVENT_NUMBERS = 4 };

typedef struct {
  double site, start, seconds, waited;
} rt_event;

struct rt_trace {
  rt_network *network;
  rt_site_total *totals;
  rt_event current, *events; /* The second is NULL without a file. */
  int64_t event_count;       /* With those that found no room. */
  double origin;             /* What to add to MPI_Wtime for the first rank's clock. */
  char *path;
};

static const char rt_trace_end[] = "\n]\n";

RT_API rt_trace *rt_trace_of(const rt_context *context) {
  return context->trace;
}

RT_API rt_site_total *rt_trace_totals(rt_trace *trace) {
  return trace->totals;
}

RT_API void rt_trace_mark(rt_trace *trace, int site) {
  rt_event event = trace->current;
  trace->current = (rt_event){site, MPI_Wtime(), 0, trace->network->waited};
  if (event.site < 0)
    return;
  event.seconds = trace->current.start - event.start;
  event.waited = trace->current.waited - event.waited;
  event.start += trace->origin;
  trace->totals[(int)event.site].seconds += event.seconds;
  trace->totals[(int)event.site].runs++;
  if (trace->events && trace->event_count++ < RT_MOST_EVENTS)
    trace->events[trace->event_count - 1] = event;
}

/* Leaves the file just after its last event. One that another process has begun is begun again. */
static FILE *rt_open_timeline(const char *path) {
  char own[128], found[sizeof own] = "";
  size_t length = (size_t)snprintf(
      own, sizeof own,
      "[{\"name\": \"redist\", \"ph\": \"M\", \"pid\": 0, \"args\": {\"process\": %ld}}",
      (long)getpid());
  FILE *file = fopen(path, "r+");
  if (file && fread(found, 1, length, file) == length && strcmp(found, own) == 0 &&
      fseek(file, 1 - (long)sizeof rt_trace_end, SEEK_END) == 0)
    return file;
  if (file)
    fclose(file);
  file = fopen(path, "w");
  if (file)
    fputs(own, file);
  return file;
}

static bool rt_close_timeline(FILE *file) {
  return file && (fputs(rt_trace_end, file) >= 0) + (fclose(file) == 0) == 2;
}

static void rt_trace_free(rt_trace *trace) {
  if (trace) {
    free(trace->totals);
    free(trace->events);
    free(trace->path);
  }
  free(trace);
}

static int rt_trace_prepare(const rt_context *context, const char *path, rt_trace *trace) {
  trace->totals = calloc((size_t)context->program->site_count + 1, sizeof *trace->totals);
  if (!trace->totals)
    return RT_ERROR_NO_MEMORY;
  if (!trace->network->settings.traces)
    return RT_OK;
  trace->events = malloc(RT_MOST_EVENTS * sizeof *trace->events);
  trace->path = strdup(context->rank == 0 ? path : "");
  if (!trace->events || !trace->path)
    return RT_ERROR_NO_MEMORY;
  return context->rank > 0 || rt_close_timeline(rt_open_timeline(path)) ? RT_OK
                                                                        : RT_ERROR_ENVIRONMENT;
}

RT_API int rt_trace_open(rt_context *context, const char *path) {
  rt_trace *trace = malloc(sizeof *trace);
  if (trace)
    *trace = (rt_trace){.network = &context->engine.network, .current = {.site = -1}};
  int status =
      rt_agree(context, trace ? rt_trace_prepare(context, path, trace) : RT_ERROR_NO_MEMORY);
  if (status != RT_OK || !trace) {
    rt_trace_free(trace);
    return status;
  }
  context->trace = trace;
  trace->network->times_waits = true;
  /* The ranks have just agreed, so this is about the same moment for all. */
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  double own = MPI_Wtime(), first = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
  RT_TRY(RT_MPI(MPI_Bcast(&first, 1, MPI_DOUBLE, 0, rt_comm(context))));
  trace->origin = first - own;
  return RT_OK;
}

/* The compiler has left only printable ASCII in the text. */
static void rt_put_string(FILE *file, const char *text) {
  for (fputc('"', file); *text; fputc(*text++, file))
    if (*text == '"' || *text == '\\')
      fputc('\\', file);
  fputc('"', file);
}

/* Integers, since the caller's locale decides how fractions are printed. */
static void rt_put_time(FILE *file, const char *key, double seconds) {
  long long nanoseconds = (long long)(seconds * 1e9 + 0.5);
  fprintf(file, "\"%s\": %lld.%03lld, ", key, nanoseconds / 1000, nanoseconds % 1000);
}

static void rt_write_events(FILE *file, const rt_program *program, int rank,
                            const rt_trace *trace) {
  int64_t kept = trace->event_count < RT_MOST_EVENTS ? trace->event_count : RT_MOST_EVENTS;
  fprintf(file,
          ",\n{\"name\": \"process_name\", \"ph\": \"M\", \"pid\": %d, "
          "\"args\": {\"name\": \"rank %d\", \"events_dropped\": %lld}}",
          rank, rank, (long long)(trace->event_count - kept));
  for (const rt_event *event = trace->events; event < trace->events + kept; event++) {
    const rt_site *site = &program->sites[(int)event->site];
    fprintf(file, ",\n{\"name\": \"%s\", \"ph\": \"X\", \"pid\": %d, \"tid\": 0, ", site->name,
            rank);
    rt_put_time(file, "ts", event->start);
    rt_put_time(file, "dur", event->seconds);
    fputs("\"args\": {", file);
    rt_put_time(file, "waited", event->waited);
    if (site->bytes >= 0)
      fprintf(file, "\"bytes\": %lld, ", (long long)site->bytes);
    fputs("\"source\": ", file);
    rt_put_string(file, site->source);
    fputs("}}", file);
  }
}

/* Each rank's events in turn take the place of the first rank's. */
static void rt_write_timeline(const rt_context *context, rt_trace *trace) {
  MPI_Comm comm = rt_comm(context);
  if (context->rank > 0) {
    int kept = (int)(trace->event_count < RT_MOST_EVENTS ? trace->event_count : RT_MOST_EVENTS);
    MPI_Ssend(&trace->event_count, 1, MPI_INT64_T, 0, RT_NODE_TAG, comm);
    MPI_Send(trace->events, kept * RT_EVENT_NUMBERS, MPI_DOUBLE, 0, RT_NODE_TAG, comm);
    return;
  }
  FILE *file = rt_open_timeline(trace->path);
  for (int rank = 0; rank < context->size; rank++) {
    if (rank > 0) {
      MPI_Recv(&trace->event_count, 1, MPI_INT64_T, rank, RT_NODE_TAG, comm, MPI_STATUS_IGNORE);
      MPI_Recv(trace->events, RT_MOST_EVENTS * RT_EVENT_NUMBERS, MPI_DOUBLE, rank, RT_NODE_TAG,
               comm, MPI_STATUS_IGNORE);
    }
    if (file)
      rt_write_events(file, context->program, rank, trace);
  }
  rt_close_timeline(file);
}

RT_API void rt_trace_close(rt_context *context) {
  if (context->trace && context->trace->events)
    rt_write_timeline(context, context->trace);
  rt_trace_free(context->trace);
  context->trace = NULL;
}
