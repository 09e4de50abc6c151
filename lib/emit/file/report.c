/* report.json: what each function communicates and needs. */
#include "emit/file/report.h"

#include <jansson.h>

#include "emit/file/signature.h"
#include "layout/compare.h"
#include "layout/print.h"
#include "support/checked.h"

enum { REPORT_VERSION = 1 };

/* Null stands for a number that is known only at run time. */
static json_t *count_or_null(int64_t count) {
  return count < 0 ? json_null() : json_integer(count);
}

/* JSON holds only UTF-8; other text is given with escapes. */
static json_t *text_of(redist_arena *arena, const char *text) {
  json_t *string = json_string(text);
  return string ? string : json_string(rd_quote_text(arena, text));
}

static json_t *layout_of(redist_arena *arena, const redist_layout *layout) {
  return layout ? text_of(arena, rd_layout_string(arena, layout)) : json_null();
}

static json_t *communication_report(redist_arena *arena, const rd_communication *entry) {
  return json_pack("{ss ss so so so so so}", "op", entry->name, "source", entry->source, "from",
                   layout_of(arena, entry->from), "to", layout_of(arena, entry->to), "cost",
                   count_or_null(entry->cost), "bytes",
                   count_or_null(rd_communication_bytes(entry)), "runs",
                   count_or_null(entry->runs));
}

static json_t *ports_report(const rd_function *function, int first, int count) {
  redist_arena *arena = function->arena;
  json_t *ports = json_array();
  for (int i = first; i < first + count; i++) {
    rd_port_description port = rd_describe_port(function, i);
    json_t *donated_to = port.donated_to < 0 ? NULL : json_integer(port.donated_to);
    json_array_append_new(ports, json_pack("{so so so so*}", "name", text_of(arena, port.name),
                                           "element", text_of(arena, port.element), "layout",
                                           text_of(arena, port.layout), "donated_to", donated_to));
  }
  return ports;
}

static int64_t least_ranks(const rd_function *function) {
  int64_t ranks = 1;
  for (int i = 0; i < function->schedule->meshes.count; i++) {
    if (!rd_mesh_is_static(function->schedule->meshes.items[i]))
      return -1;
    ranks = rd_max(ranks, redist_mesh_span(function->schedule->meshes.items[i]));
  }
  return ranks;
}

static int64_t slot_bytes(const rd_schedule *schedule) {
  return schedule->slot_bytes < 0 ? -1
                                  : rd_capped_sum(schedule->slot_bytes, schedule->common_bytes);
}

static json_t *function_report(const rd_function *function) {
  json_t *steps = json_array(), *libraries = json_array();
  bool exact = function->cost >= 0;
  for (int i = 0; i < function->communications.count; i++) {
    const rd_communication *entry = &function->communications.items[i];
    json_array_append_new(steps, communication_report(function->arena, entry));
    exact = exact && (entry->runs >= 0 || entry->cost == 0);
  }
  for (int i = 0; i < function->module->libraries.count; i++)
    json_array_append_new(libraries, json_string(function->module->libraries.items[i]));
  return json_pack(
      "{si ss so sb so si so so so so so}", "version", REPORT_VERSION, "name", function->prefix,
      "cost", count_or_null(function->cost), "cost_is_exact", exact, "ranks",
      count_or_null(least_ranks(function)), "sizes", function->size_count, "slot_bytes",
      count_or_null(slot_bytes(function->schedule)), "libraries", libraries, "arguments",
      ports_report(function, 0, function->argument_count), "results",
      ports_report(function, function->argument_count, function->result_count), "steps", steps);
}

static int append_json(const char *bytes, size_t length, void *text) {
  rd_text_append(text, bytes, length);
  return 0;
}

const char *rd_report(const rd_module *module) {
  json_t *report = json_object();
  bool complete = report != NULL;
  for (int i = 0; complete && i < module->functions.count; i++) {
    const rd_function *function = module->functions.items[i];
    json_t *key = text_of(module->arena, function->symbol);
    complete = json_object_set_new(report, json_string_value(key), function_report(function)) == 0;
    json_decref(key);
  }
  rd_text text = {.arena = module->arena};
  complete = complete && json_dump_callback(report, append_json, &text, JSON_INDENT(2)) == 0;
  json_decref(report);
  if (!complete)
    rd_exhausted(module->arena);
  rd_text_put(&text, "\n");
  return rd_text_string(&text);
}
