/* Reads a layout change from JSON. */
#include "plan/problem.h"

#include <inttypes.h>
#include <string.h>

#include "layout/compare.h"
#include "layout/print.h"
#include "layout/validate.h"
#include "support/checked.h"
#include "support/scanner.h"

typedef struct {
  redist_arena *arena;
  json_t *object;
  const char *side; /* "src" or "dst" */
  const char *key;  /* The last one looked up, for messages. */
  redist_error *error;
} reader;

#define BAD(format, ...) rd_fail(in->error, REDIST_INVALID, "\"%s\": " format, in->key, __VA_ARGS__)
#define EXPECTED(what) BAD("expected %s", what)

/* NULL for a key that is absent or null. */
static json_t *field(reader *in, const char *key) {
  in->key = key;
  json_t *value = json_object_get(in->object, key);
  return json_is_null(value) ? NULL : value;
}

static json_t *side_field(reader *in, const char *name) {
  return field(in, rd_format(in->arena, "%s_%s", in->side, name));
}

static redist_status relay(const reader *in, const redist_error *fault) {
  return rd_fail(in->error, fault->status, "\"%s\": %s", in->key, fault->message);
}

static bool is_pair(const json_t *value) {
  return json_array_size(value) == 2 && json_is_string(json_array_get(value, 0));
}

static bool read_natural(const json_t *value, int64_t *number) {
  *number = rd_json_natural(value);
  return *number >= 0;
}

static bool read_size(const json_t *value, int64_t *size) {
  *size = REDIST_DYNAMIC;
  return json_is_string(value) ? strcmp(json_string_value(value), "?") == 0
                               : read_natural(value, size);
}

static redist_status read_devices(reader *in, redist_mesh *mesh) {
  const json_t *list = side_field(in, "devices");
  if (!list || (json_is_array(list) && json_array_size(list) == 0))
    return REDIST_OK;
  if (!rd_mesh_is_static(mesh) || (int64_t)json_array_size(list) != redist_mesh_size(mesh))
    return BAD("expected one rank for each device of %s", rd_mesh_string(in->arena, mesh));
  int32_t *devices = RD_NEW(in->arena, int32_t, json_array_size(list));
  for (size_t i = 0; i < json_array_size(list); i++) {
    int64_t rank;
    if (!read_natural(json_array_get(list, i), &rank) || rank >= REDIST_MAX_DEVICES)
      return BAD("expected ranks from 0 to %d", REDIST_MAX_DEVICES - 1);
    devices[i] = (int32_t)rank;
  }
  mesh->devices = devices;
  redist_error fault;
  return redist_mesh_validate(mesh, &fault) == REDIST_OK ? REDIST_OK : relay(in, &fault);
}

static redist_status read_mesh(reader *in, const redist_mesh **result) {
  static const char form[] = "a list of [name, size]";
  const json_t *list = side_field(in, "mesh");
  if (!list)
    list = field(in, "mesh");
  if (!json_is_array(list))
    return EXPECTED(form);
  redist_axis *axes = RD_NEW(in->arena, redist_axis, json_array_size(list));
  for (size_t i = 0; i < json_array_size(list); i++) {
    const json_t *pair = json_array_get(list, i), *name = json_array_get(pair, 0);
    if (!is_pair(pair) || !read_size(json_array_get(pair, 1), &axes[i].size))
      return EXPECTED(form);
    axes[i].name = rd_string(in->arena, json_string_value(name), json_string_length(name));
  }
  redist_mesh *mesh = RD_NEW(in->arena, redist_mesh, 1);
  *mesh = (redist_mesh){(int)json_array_size(list), axes, NULL};
  *result = mesh;
  redist_error fault;
  return redist_mesh_validate(mesh, &fault) == REDIST_OK ? read_devices(in, mesh)
                                                         : relay(in, &fault);
}

/* An axis's name as it stands, without quotes, and then perhaps `:(2)3`. */
static redist_status read_part(const reader *in, const redist_mesh *mesh, const json_t *value,
                               redist_part *part) {
  const char *text = json_string_value(value);
  if (!text)
    return EXPECTED("an axis's name");
  for (part->axis = 0; part->axis < mesh->axis_count; part->axis++) {
    const char *name = mesh->axes[part->axis].name;
    size_t length = strlen(name);
    if (strncmp(text, name, length) != 0)
      continue;
    if (text[length] == '\0')
      return REDIST_OK;
    rd_scanner scanner = rd_scan(in->arena, text + length, strlen(text + length), NULL);
    rd_scan_expect(&scanner, ":(");
    int64_t before = rd_scan_natural(&scanner, "a size");
    rd_scan_expect(&scanner, ")");
    int64_t size = rd_scan_natural(&scanner, "a size");
    if (rd_scan_finish(&scanner) == REDIST_OK && size > 0) {
      *part = (redist_part){part->axis, before, size};
      return REDIST_OK;
    }
  }
  return BAD("the mesh has no axis '%.64s'", text);
}

static redist_status read_parts(reader *in, const redist_layout *layout, redist_dim *dims) {
  const json_t *lists = field(in, in->side);
  if (!json_is_array(lists) || (int)json_array_size(lists) != layout->dim_count)
    return BAD("expected a list of axes for each of the %d dimensions", layout->dim_count);
  for (int d = 0; d < layout->dim_count; d++) {
    const json_t *list = json_array_get(lists, (size_t)d);
    if (!json_is_array(list))
      return BAD("expected a list of axes for dimension %d", d);
    redist_part *parts = RD_NEW(in->arena, redist_part, json_array_size(list));
    for (size_t i = 0; i < json_array_size(list); i++)
      RD_TRY(read_part(in, layout->mesh, json_array_get(list, i), &parts[i]));
    dims[d].parts = parts;
    dims[d].part_count = (int)json_array_size(list);
    redist_error fault;
    if (rd_dim_validate(layout, d, &fault) != REDIST_OK)
      return relay(in, &fault);
  }
  return REDIST_OK;
}

static redist_status read_rule(reader *in, const redist_layout *layout, redist_dim *dims) {
  const json_t *value = field(in, "split_rule");
  const char *name = value ? json_string_value(value) : "ceil";
  static const redist_split rules[] = {REDIST_SPLIT_CEIL, REDIST_SPLIT_LEADING,
                                       REDIST_SPLIT_TRAILING, REDIST_SPLIT_NESTED_CEIL};
  const redist_split *rule = rules, *end = rules + sizeof rules / sizeof *rules;
  while (rule < end && !(name && strcmp(name, rd_split_name(*rule)) == 0))
    rule++;
  if (rule == end)
    return EXPECTED("\"ceil\", \"leading\", \"trailing\" or \"nested_ceil\"");
  for (int d = 0; d < layout->dim_count; d++)
    if (dims[d].part_count > 0)
      dims[d].split = *rule;
  return REDIST_OK;
}

static redist_status read_cycles(reader *in, const redist_layout *layout, redist_dim *dims) {
  const json_t *list = side_field(in, "block_cyclic");
  for (int d = 0; list && d < layout->dim_count; d++) {
    if ((int)json_array_size(list) != layout->dim_count ||
        !read_natural(json_array_get(list, (size_t)d), &dims[d].cycle))
      return BAD("expected a block length, or 0, for each of the %d dimensions", layout->dim_count);
    if (dims[d].cycle > 0)
      dims[d].split = REDIST_SPLIT_CYCLIC;
  }
  return REDIST_OK;
}

static redist_status read_listed_dim(const reader *in, const json_t *blocks, redist_split split,
                                     redist_dim *dim) {
  int64_t *offsets = RD_NEW(in->arena, int64_t, json_array_size(blocks) + 1);
  RD_VECTOR(int64_t) indices = {0};
  for (size_t b = 0; b < json_array_size(blocks); b++) {
    const json_t *block = json_array_get(blocks, b);
    int64_t length = (int64_t)json_array_size(block), index;
    if (split == REDIST_SPLIT_SIZES ? !read_natural(block, &length) : !json_is_array(block))
      return EXPECTED(split == REDIST_SPLIT_SIZES ? "sizes of 0 or more" : "lists of indices");
    if (!rd_add(offsets[b], length, &offsets[b + 1]))
      return BAD("%s", "the sizes overflow");
    for (size_t i = 0; i < json_array_size(block); i++) {
      if (!read_natural(json_array_get(block, i), &index))
        return EXPECTED("indices of 0 or more");
      RD_PUSH(in->arena, &indices, index);
    }
  }
  dim->split = split;
  dim->cycle = 0;
  dim->offsets = offsets;
  dim->indices = indices.items;
  return REDIST_OK;
}

/* An object from a dimension's number to its blocks. */
static redist_status read_listed(reader *in, const char *name, redist_split split,
                                 const redist_layout *layout, redist_dim *dims) {
  const json_t *object = side_field(in, name);
  size_t found = 0;
  for (int d = 0; object && d < layout->dim_count; d++) {
    const json_t *blocks = json_object_get(object, rd_format(in->arena, "%d", d));
    if (!blocks)
      continue;
    found++;
    if (!rd_mesh_is_static(layout->mesh))
      return BAD("dimension %d lists its blocks, so the mesh cannot have a '?' axis", d);
    if ((int64_t)json_array_size(blocks) != redist_block_count(layout, d))
      return BAD("dimension %d has %" PRId64 " blocks, but %zu are listed", d,
                 redist_block_count(layout, d), json_array_size(blocks));
    RD_TRY(read_listed_dim(in, blocks, split, &dims[d]));
  }
  if (object && (!json_is_object(object) || found != json_object_size(object)))
    return BAD("expected an object whose keys are dimensions below %d", layout->dim_count);
  return REDIST_OK;
}

static redist_status read_partials(reader *in, redist_layout *layout) {
  static const char form[] = "a list of [axis, operator], such as [[\"x\", \"sum\"]]";
  const json_t *list = side_field(in, "partial");
  if (list && !json_is_array(list))
    return EXPECTED(form);
  redist_partial *partials = RD_NEW(in->arena, redist_partial, json_array_size(list));
  for (size_t i = 0; i < json_array_size(list); i++) {
    const json_t *pair = json_array_get(list, i);
    const char *name = json_string_value(json_array_get(pair, 1));
    if (!is_pair(pair) || !name)
      return EXPECTED(form);
    if (!rd_reduction_named(name, &partials[i].reduction))
      return BAD("unknown operator '%.64s'", name);
    RD_TRY(read_part(in, layout->mesh, json_array_get(pair, 0), &partials[i].part));
  }
  layout->partial_count = (int)json_array_size(list);
  layout->partials = partials;
  return REDIST_OK;
}

static redist_status read_shape(reader *in, redist_layout *layout, redist_dim **dims) {
  static const char form[] = "a list of extents, each 0 or more, or \"?\"";
  const json_t *shape = field(in, "shape");
  if (!json_is_array(shape))
    return EXPECTED(form);
  if (json_array_size(shape) > REDIST_MAX_DIMS)
    return rd_fail(in->error, REDIST_LIMIT, "\"shape\": the limit is %d dimensions",
                   REDIST_MAX_DIMS);
  layout->dim_count = (int)json_array_size(shape);
  layout->dims = *dims = RD_NEW(in->arena, redist_dim, layout->dim_count);
  for (int d = 0; d < layout->dim_count; d++)
    if (!read_size(json_array_get(shape, (size_t)d), &(*dims)[d].extent))
      return EXPECTED(form);
  return REDIST_OK;
}

static redist_status read_layout(reader *in, const redist_layout **result) {
  redist_layout *layout = RD_NEW(in->arena, redist_layout, 1);
  redist_dim *dims = NULL;
  RD_TRY(read_mesh(in, &layout->mesh));
  RD_TRY(read_shape(in, layout, &dims));
  RD_TRY(read_parts(in, layout, dims));
  /* Later keys take precedence over earlier ones. */
  RD_TRY(read_rule(in, layout, dims));
  RD_TRY(read_listed(in, "block_sizes", REDIST_SPLIT_SIZES, layout, dims));
  RD_TRY(read_cycles(in, layout, dims));
  RD_TRY(read_listed(in, "indices", REDIST_SPLIT_INDICES, layout, dims));
  RD_TRY(read_partials(in, layout));
  *result = layout;
  in->key = in->side;
  redist_error fault;
  return redist_layout_validate(layout, &fault) == REDIST_OK ? REDIST_OK : relay(in, &fault);
}

static redist_status read_element(reader *in, const redist_element **element) {
  const json_t *value = field(in, "dtype");
  const char *text = value ? json_string_value(value) : "f32";
  if (!text)
    return EXPECTED("an element type, such as \"f32\"");
  redist_error fault;
  if (redist_element_parse(in->arena, text, strlen(text), element, &fault) != REDIST_OK)
    return relay(in, &fault);
  return REDIST_OK;
}

redist_status rd_problem_read(redist_arena *arena, json_t *object, rd_problem *problem,
                              redist_error *error) {
  static const char *const keys[] = {"mesh",
                                     "shape",
                                     "dtype",
                                     "src",
                                     "dst",
                                     "split_rule",
                                     "src_mesh",
                                     "dst_mesh",
                                     "src_devices",
                                     "dst_devices",
                                     "src_block_sizes",
                                     "dst_block_sizes",
                                     "src_indices",
                                     "dst_indices",
                                     "src_block_cyclic",
                                     "dst_block_cyclic",
                                     "src_partial",
                                     "dst_partial",
                                     "version",
                                     "id",
                                     "kind",
                                     "known",
                                     "ranks",
                                     "max_message_bytes",
                                     NULL};
  RD_TRY(rd_json_check_keys(object, "a problem", keys, error));
  reader in = {arena, object, "src", NULL, error};
  const json_t *version = field(&in, "version");
  if (version && rd_json_natural(version) != RD_PROBLEM_VERSION)
    return rd_fail(error, REDIST_UNSUPPORTED, "\"version\": only %d is known", RD_PROBLEM_VERSION);
  RD_TRY(read_layout(&in, &problem->from));
  in.side = "dst";
  RD_TRY(read_layout(&in, &problem->to));
  return read_element(&in, &problem->element);
}
