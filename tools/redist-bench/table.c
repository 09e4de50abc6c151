/* The report as tables. */
#include <string.h>

#include "figures.h"
#include "method.h"
#include "support/checked.h"

typedef struct {
  const char *heading, **cells;
  int width;
} column;

/* Filled a row at a time. A column appears once it has a cell. */
typedef struct {
  redist_arena *arena;
  int rows;
  RD_VECTOR(column) columns;
} table;

/* A NULL text only fixes the column's place. */
static void set_cell(table *t, int row, const char *heading, const char *text) {
  int c = 0;
  while (c < t->columns.count && strcmp(t->columns.items[c].heading, heading) != 0)
    c++;
  if (c == t->columns.count)
    RD_PUSH(t->arena, &t->columns, (column){heading, RD_NEW(t->arena, const char *, t->rows), 0});
  column *at = &t->columns.items[c];
  at->cells[row] = text;
  if (text)
    at->width =
        (int)rd_max(at->width, (int64_t)rd_max((int64_t)strlen(text), (int64_t)strlen(heading)));
}

static void write_table(const table *t, const char *title, rd_text *text) {
  enum { HEADINGS = -2, RULE };
  rd_text_printf(text, "\n### %s\n\n", title);
  for (int row = HEADINGS; row < t->rows; row++) {
    for (int c = 0; c < t->columns.count; c++) {
      const column *at = &t->columns.items[c];
      const char *cell = row < 0 ? at->heading : at->cells[row];
      if (at->width > 0 && row == RULE) {
        char *rule = memset(RD_NEW(t->arena, char, at->width + 2), '-', (size_t)at->width + 1);
        rd_text_printf(text, "|%s%c", rule, c ? ':' : '-');
      } else if (at->width > 0) {
        rd_text_printf(text, "| %*s ", c ? at->width : -at->width, cell ? cell : "");
      }
    }
    rd_text_put(text, "|\n");
  }
}

static const char *bytes_text(redist_arena *arena, int64_t bytes) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
  double value = (double)bytes;
  size_t unit = 0;
  for (; value >= 1000 && unit + 1 < RD_COUNT(units); unit++)
    value /= 1024;
  return bytes > 0 ? rd_format(arena, "%.3g %s", value, units[unit]) : NULL;
}

static const char *time_text(redist_arena *arena, const json_t *result,
                             const bench_method *method) {
  double median = bench_seconds(result, method->name, "median");
  double unit = method->role == BENCH_LIMIT ? 0 : bench_seconds(result, "memcpy", "median");
  if (median == 0)
    return NULL;
  double spread =
      50 *
      (bench_seconds(result, method->name, "high") - bench_seconds(result, method->name, "low")) /
      median;
  if (unit > 0)
    return rd_format(arena, "%.2f (%.0f)", median / unit, spread);
  return rd_format(arena, "%.3g %s (%.0f)",
                   median * (median < 999e-6  ? 1e6
                             : median < 0.999 ? 1e3
                                              : 1),
                   median < 999e-6  ? "us"
                   : median < 0.999 ? "ms"
                                    : "s",
                   spread);
}

static void add_case(table *t, int row, const json_t *result) {
  redist_arena *arena = t->arena;
  const char *ours = bench_main_method(result);
  double seconds = bench_seconds(result, ours, "median"), peer = bench_best_peer(result);
  set_cell(t, row, "Case", bench_string(result, "name"));
  set_cell(t, row, "Array", bytes_text(arena, bench_integer(result, "array_bytes")));
  set_cell(t, row, "Run", bytes_text(arena, bench_integer(result, "run_bytes")));
  for (const bench_method *method = bench_methods; method->name; method++)
    set_cell(t, row, method->name, time_text(arena, result, method));
  set_cell(t, row, "Gain",
           seconds > 0 && peer > 0 ? rd_format(arena, "%.2f", peer / seconds) : NULL);
  set_cell(t, row, "Memory",
           bytes_text(arena, bench_integer(json_object_get(result, "extra_bytes"), ours)));
}

static void add_comparison(table *t, int row, const json_t *comparison) {
  set_cell(t, row, "Suite", bench_string(comparison, "suite"));
  set_cell(t, row, "Method", bench_string(comparison, "method"));
  set_cell(t, row, "Against", bench_string(comparison, "against"));
  set_cell(t, row, "Cases", rd_format(t->arena, "%d", (int)bench_integer(comparison, "cases")));
  set_cell(t, row, "Mean gain",
           rd_format(t->arena, "%.2f", json_number_value(json_object_get(comparison, "mean"))));
  set_cell(t, row, "Least gain",
           rd_format(t->arena, "%.2f", json_number_value(json_object_get(comparison, "least"))));
  set_cell(t, row, "In", bench_string(comparison, "least_case"));
}

static void write_rows(const json_t *rows, void (*add)(table *, int, const json_t *),
                       const char *title, rd_text *text) {
  table t = {.arena = text->arena, .rows = (int)json_array_size(rows)};
  for (int row = 0; row < t.rows; row++)
    add(&t, row, json_array_get(rows, (size_t)row));
  if (t.rows > 0)
    write_table(&t, title, text);
}

void bench_write_tables(json_t *report, rd_text *text) {
  const json_t *machine = json_object_get(report, "machine"),
               *absent = json_object_get(report, "absent");
  rd_text_printf(
      text,
      "%s, %d cores; %s.\n"
      "Times are medians over %d rounds, as multiples of memcpy where they have no unit.\n"
      "In brackets: half the interquartile range, in percent. Gain is the best peer's\n"
      "time over that of redist (or mpi, or run), and Memory what that adds on a rank.\n",
      bench_string(machine, "processor"), (int)bench_integer(machine, "cores"),
      bench_string(machine, "mpi"), (int)bench_integer(report, "samples"));
  for (size_t i = 0; i < json_array_size(absent); i++)
    rd_text_printf(text, "The method %s is absent: what it needs is not installed.\n",
                   json_string_value(json_array_get(absent, i)));
  const char *suite;
  json_t *results;
  json_object_foreach(json_object_get(report, "suites"), suite, results) {
    write_rows(results, add_case, bench_suite_title(text->arena, report, suite), text);
  }
  write_rows(json_object_get(report, "summary"), add_comparison, "Summary", text);
}
