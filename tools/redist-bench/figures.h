/* Reading the report, and presenting it. */
#ifndef BENCH_FIGURES_H
#define BENCH_FIGURES_H

#include <jansson.h>

#include "support/text.h"

/* `which` is "median", "low" or "high". 0 if the method did not run the case. */
double bench_seconds(const json_t *result, const char *method, const char *which);
/* The fastest peer's median, or 0 if there was no peer. */
double bench_best_peer(const json_t *result);
const char *bench_string(const json_t *object, const char *key);
int64_t bench_integer(const json_t *object, const char *key);
const char *bench_suite_title(redist_arena *arena, const json_t *report, const char *suite);

/* The method of ours that a case's gain is about. */
const char *bench_main_method(const json_t *result);

/* Adds "summary": the mean and the least gain of each method of ours in each suite. */
void bench_add_summary(json_t *report);
/* Markdown, aligned for a terminal. */
void bench_write_tables(json_t *report, rd_text *text);
void bench_write_chart(json_t *report, rd_text *svg);

#endif
