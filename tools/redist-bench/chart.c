/* The report as a dot plot: a row for each case, and the gain on its best peer from left to right.
 * Every text in it is the benchmark's own, so none needs escaping. */
#include <math.h>

#include "figures.h"

enum { LEFT = 130, OCTAVE = 100, OCTAVES = 6, WIDTH = 760, TOP = 56, ROW = 14, HEADING = 48 };
static const double least_gain = 0.25;

typedef struct {
  const char *method; /* NULL for generated code or the library, whichever ran. */
  const char *label, *colour;
  const char *mark; /* A path from the mark's centre. */
  int legend_x;
} series;

static const series all_series[] = {
    {"memcpy", "one memcpy", "#777777", "m-1-5h2v10h-2z", 560},
    {"mpi", "REDIST_TRANSPORT=mpi", "#d55e00", "m-3-3h6v6h-6z", 370},
    {"shared", "f_shared_arg", "#009e73", "m0-5l5 5l-5 5l-5-5z", 255},
    {NULL, "own buffers", "#0072b2", "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z", 140}};

static double x_of(double gain) {
  return LEFT + OCTAVE * fmin(fmax(log2(gain / least_gain), 0), OCTAVES);
}

static void draw_mark(rd_text *svg, const series *s, double x, int y) {
  rd_text_printf(svg, "<path d='M%.1f %d%s' fill='%s'/>\n", x, y, s->mark, s->colour);
}

static void draw_case(rd_text *svg, const json_t *result, int y) {
  double peer = bench_best_peer(result);
  rd_text_printf(svg, "<text x='%d' y='%d' text-anchor='end'>%s</text>\n", LEFT - 8, y + 4,
                 bench_string(result, "name"));
  for (const series *s = all_series; s < all_series + RD_COUNT(all_series); s++) {
    const char *own = bench_seconds(result, "run", "median") > 0 ? "run" : "redist";
    const char *method = s->method ? s->method : own;
    double median = bench_seconds(result, method, "median");
    if (median == 0 || peer == 0)
      continue;
    rd_text_printf(svg, "<path d='M%.1f %dH%.1f' stroke='%s'/>\n",
                   x_of(peer / bench_seconds(result, method, "high")), y,
                   x_of(peer / bench_seconds(result, method, "low")), s->colour);
    draw_mark(svg, s, x_of(peer / median), y);
  }
}

static int draw_suite(rd_text *svg, const char *title, const json_t *results, int y) {
  int rows = (int)json_array_size(results), top = y + HEADING;
  rd_text_printf(svg, "<text x='10' y='%d' font-weight='bold' font-size='12'>%s</text>\n", y + 24,
                 title);
  for (int row = 0; row < rows; row += 2)
    rd_text_printf(svg, "<rect x='10' y='%d' width='%d' height='%d' fill='#f2f2f2'/>\n",
                   top + row * ROW, WIDTH - 20, ROW);
  for (int octave = 0; octave <= OCTAVES; octave++) {
    double gain = ldexp(least_gain, octave);
    rd_text_printf(svg, "<path d='M%.0f %dv%d' stroke='%s'/>\n", x_of(gain), top, rows * ROW,
                   gain == 1 ? "black" : "#cccccc");
    rd_text_printf(
        svg, "<text x='%.0f' y='%d' text-anchor='middle'>%s</text>\n", x_of(gain), top - 5,
        gain == 1 ? "best peer"
                  : rd_format(svg->arena, "%g&#215;%s", gain, octave == OCTAVES ? " or more" : ""));
  }
  for (int row = 0; row < rows; row++)
    draw_case(svg, json_array_get(results, (size_t)row), top + row * ROW + ROW / 2);
  return top + rows * ROW;
}

void bench_write_chart(json_t *report, rd_text *svg) {
  rd_text body = {.arena = svg->arena};
  rd_text_put(&body,
              "<text x='10' y='22' font-weight='bold' font-size='14'>Speed over the best peer"
              " of each case (median and quartiles; right is faster)</text>\n");
  for (const series *s = all_series; s < all_series + RD_COUNT(all_series); s++) {
    draw_mark(&body, s, s->legend_x, TOP - 12);
    rd_text_printf(&body, "<text x='%d' y='%d'>%s</text>\n", s->legend_x + 10, TOP - 8, s->label);
  }
  int y = TOP;
  const char *suite;
  json_t *results;
  json_object_foreach(json_object_get(report, "suites"), suite, results) {
    y = draw_suite(&body, bench_suite_title(svg->arena, report, suite), results, y);
  }
  rd_text_printf(svg,
                 "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
                 "font-family='sans-serif' font-size='11'>\n"
                 "<rect width='100%%' height='100%%' fill='white'/>\n%s</svg>\n",
                 WIDTH + 10, y + 12, rd_text_string(&body));
}
