/* A line's time is that of the rank that spends most on it. */
#include "runner/main_lines.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/program/context.h"
#include "runtime/program/trace.h"

enum { RT_DEAREST_LINES = 5 };

typedef struct {
  double measured, predicted;
  const rt_site *site; /* Its dearest, once the sites of a line are merged. */
} rt_line_time;

static int rt_by_source(const void *left, const void *right) {
  const rt_line_time *a = left, *b = right;
  int order = strcmp(a->site->source, b->site->source);
  return order ? order : (a->measured < b->measured) - (a->measured > b->measured);
}

static int rt_dearest_first(const void *left, const void *right) {
  const rt_line_time *a = left, *b = right;
  return (a->measured < b->measured) - (a->measured > b->measured);
}

static int rt_merge_lines(rt_line_time *lines, int site_count) {
  int count = 0;
  qsort(lines, (size_t)site_count, sizeof *lines, rt_by_source);
  for (int i = 0; i < site_count; i++)
    if (count > 0 && strcmp(lines[count - 1].site->source, lines[i].site->source) == 0) {
      lines[count - 1].measured += lines[i].measured;
      lines[count - 1].predicted += lines[i].predicted;
    } else {
      lines[count++] = lines[i];
    }
  return count;
}

static int rt_print_lines(const rt_context *context, rt_line_time *lines) {
  const rt_program *program = context->program;
  const rt_site_total *totals = rt_trace_totals(context->trace);
  for (int i = 0; i < program->site_count; i++)
    lines[i] = (rt_line_time){totals[i].seconds, program->sites[i].seconds * (double)totals[i].runs,
                              &program->sites[i]};
  int count = rt_merge_lines(lines, program->site_count);
  for (int i = 0; i < count; i++)
    RT_TRY(RT_MPI(
        MPI_Allreduce(MPI_IN_PLACE, &lines[i].measured, 1, MPI_DOUBLE, MPI_MAX, rt_comm(context))));
  qsort(lines, (size_t)count, sizeof *lines, rt_dearest_first);
  if (context->rank == 0)
    printf("  %9s  %9s  line\n", "measured", "predicted");
  for (int i = 0; context->rank == 0 && i < count && i < RT_DEAREST_LINES; i++)
    printf("  %9.2e  %9.2e  %s (%s)\n", lines[i].measured, lines[i].predicted,
           lines[i].site->source, lines[i].site->name);
  return RT_OK;
}

RT_API int rt_print_dearest_lines(rt_context *context, int (*run)(void *plan, void *const *tiles),
                                  void *plan, void *const *tiles) {
  size_t count = (size_t)context->program->site_count;
  if (count == 0)
    return RT_OK;
  RT_TRY(context->trace ? RT_OK : rt_trace_open(context, NULL));
  memset(rt_trace_totals(context->trace), 0, count * sizeof(rt_site_total));
  rt_line_time *lines = malloc(count * sizeof *lines);
  int status = rt_agree(context, lines ? RT_OK : RT_ERROR_NO_MEMORY);
  if (status == RT_OK)
    status = rt_agree(context, run(plan, tiles));
  if (status == RT_OK && lines)
    status = rt_print_lines(context, lines);
  free(lines);
  return status;
}
