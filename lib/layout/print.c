/* Layouts and elements as text. */
#include "layout/print.h"

#include <inttypes.h>
#include <string.h>

#include "support/scanner.h"

static const char *const reduction_names[] = {
    [REDIST_SUM] = "sum",           [REDIST_PROD] = "prod",         [REDIST_MIN] = "min",
    [REDIST_MAX] = "max",           [REDIST_AND] = "and",           [REDIST_OR] = "or",
    [REDIST_XOR] = "xor",           [REDIST_MIN_UNSIGNED] = "umin", [REDIST_MAX_UNSIGNED] = "umax",
    [REDIST_MIN_NUMBER] = "minnum", [REDIST_MAX_NUMBER] = "maxnum"};

const char *rd_reduction_name(redist_reduction reduction) {
  return reduction_names[reduction];
}

bool rd_reduction_named(const char *name, redist_reduction *reduction) {
  for (size_t i = 0; i < RD_COUNT(reduction_names); i++)
    if (strcmp(name, reduction_names[i]) == 0) {
      *reduction = (redist_reduction)i;
      return true;
    }
  return false;
}

const char *rd_split_name(redist_split split) {
  static const char *const names[] = {
      [REDIST_SPLIT_CEIL] = "ceil",      [REDIST_SPLIT_TRAILING] = "trailing",
      [REDIST_SPLIT_SIZES] = "sizes",    [REDIST_SPLIT_NESTED_CEIL] = "nested_ceil",
      [REDIST_SPLIT_CYCLIC] = "cyclic",  [REDIST_SPLIT_INDICES] = "indices",
      [REDIST_SPLIT_LEADING] = "leading"};
  return names[split];
}

static void print_name(rd_text *text, const char *name) {
  bool plain = *name != '\0';
  for (const char *at = name; *at; at++)
    plain = plain && rd_is_word_byte(*at);
  if (plain) {
    rd_text_put(text, name);
    return;
  }
  /* Single quotes need no escape inside an MLIR string. */
  rd_text_put(text, "'");
  for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
    if (*at < ' ' || *at == 0x7F || *at == '\'' || *at == '\\')
      rd_text_printf(text, "\\%02X", *at);
    else
      rd_text_append(text, (const char *)at, 1);
  }
  rd_text_put(text, "'");
}

static void print_size(rd_text *text, int64_t size) {
  if (size == REDIST_DYNAMIC)
    rd_text_put(text, "?");
  else if (size < 0)
    rd_text_printf(text, "?%" PRId64, REDIST_SIZE(size));
  else
    rd_text_printf(text, "%" PRId64, size);
}

static void print_part(rd_text *text, const redist_mesh *mesh, redist_part part) {
  print_name(text, mesh->axes[part.axis].name);
  if (part.size)
    rd_text_printf(text, ":(%" PRId64 ")%" PRId64, part.before, part.size);
}

static void print_mesh(rd_text *text, const redist_mesh *mesh) {
  rd_text_put(text, "mesh(");
  for (int axis = 0; axis < mesh->axis_count; axis++) {
    rd_text_put(text, axis ? ", " : "");
    print_name(text, mesh->axes[axis].name);
    rd_text_put(text, "=");
    print_size(text, mesh->axes[axis].size);
  }
  rd_text_put(text, ")");
  if (!mesh->devices)
    return;
  rd_text_put(text, " devices(");
  for (int64_t position = 0, size = redist_mesh_size(mesh); position < size; position++)
    rd_text_printf(text, "%s%" PRId32, position ? "," : "", mesh->devices[position]);
  rd_text_put(text, ")");
}

static void print_listed_blocks(rd_text *text, const redist_dim *dim, int64_t blocks) {
  rd_text_put(text, "(");
  for (int64_t block = 0; block < blocks; block++) {
    int64_t begin = dim->offsets[block], end = dim->offsets[block + 1];
    rd_text_put(text, block ? "," : "");
    if (dim->split == REDIST_SPLIT_SIZES) {
      rd_text_printf(text, "%" PRId64, end - begin);
      continue;
    }
    rd_text_put(text, "(");
    for (int64_t i = begin; i < end; i++)
      rd_text_printf(text, "%s%" PRId64, i > begin ? "," : "", dim->indices[i]);
    rd_text_put(text, ")");
  }
  rd_text_put(text, ")");
}

static void print_split(rd_text *text, const redist_layout *layout, int d) {
  const redist_dim *dim = &layout->dims[d];
  if (dim->split != REDIST_SPLIT_CEIL)
    rd_text_printf(text, " %s", rd_split_name(dim->split));
  if (dim->split == REDIST_SPLIT_SIZES || dim->split == REDIST_SPLIT_INDICES)
    print_listed_blocks(text, dim, redist_block_count(layout, d));
  if (dim->split != REDIST_SPLIT_CYCLIC)
    return;
  rd_text_printf(text, "(%" PRId64, dim->cycle);
  if (dim->first_block)
    rd_text_printf(text, ", first=%" PRId64, dim->first_block);
  rd_text_put(text, ")");
}

static void print_dim(rd_text *text, const redist_layout *layout, int d) {
  const redist_dim *dim = &layout->dims[d];
  print_size(text, dim->extent);
  for (int i = 0; i < dim->part_count; i++) {
    rd_text_put(text, i ? "," : "{");
    print_part(text, layout->mesh, dim->parts[i]);
  }
  rd_text_put(text, dim->part_count ? "}" : "");
  print_split(text, layout, d);
  if (dim->window.stride) {
    rd_text_put(text, " window(");
    print_size(text, dim->window.extent);
    if (dim->window.stride != 1)
      rd_text_printf(text, ", stride=%" PRId64, dim->window.stride);
    if (dim->window.offset)
      rd_text_printf(text, ", offset=%" PRId64, dim->window.offset);
    rd_text_put(text, ")");
  }
  if (dim->halo_low || dim->halo_high)
    rd_text_printf(text, " halo(%" PRId64 ",%" PRId64 ")", dim->halo_low, dim->halo_high);
  if (dim->edge != REDIST_EDGE_ZERO)
    rd_text_put(text, dim->edge == REDIST_EDGE_PERIODIC ? " periodic" : " clip");
}

static const char *layout_string(redist_arena *arena, const redist_layout *layout, bool with_mesh) {
  rd_text text = {.arena = arena};
  rd_text_put(&text, "[");
  for (int d = 0; d < layout->dim_count; d++) {
    rd_text_put(&text, d ? ", " : "");
    print_dim(&text, layout, d);
  }
  rd_text_put(&text, with_mesh ? "] " : "]");
  if (with_mesh)
    print_mesh(&text, layout->mesh);
  for (int i = 0; i < layout->partial_count; i++) {
    rd_text_put(&text, i ? ", " : " partial(");
    print_part(&text, layout->mesh, layout->partials[i].part);
    rd_text_printf(&text, ": %s", rd_reduction_name(layout->partials[i].reduction));
  }
  rd_text_put(&text, layout->partial_count ? ")" : "");
  return rd_text_string(&text);
}

const char *rd_layout_string(redist_arena *arena, const redist_layout *layout) {
  return layout_string(arena, layout, true);
}

const char *rd_layout_short_string(redist_arena *arena, const redist_layout *layout) {
  return layout_string(arena, layout, false);
}

const char *rd_mesh_string(redist_arena *arena, const redist_mesh *mesh) {
  rd_text text = {.arena = arena};
  print_mesh(&text, mesh);
  return rd_text_string(&text);
}

const char *rd_part_string(redist_arena *arena, const redist_mesh *mesh, redist_part part) {
  rd_text text = {.arena = arena};
  print_part(&text, mesh, part);
  return rd_text_string(&text);
}

static void print_element(rd_text *text, const redist_element *element) {
  if (element->kind != REDIST_RECORD) {
    rd_text_put(text, element->name);
    return;
  }
  if (*element->name)
    print_name(text, element->name);
  for (int i = 0; i < element->field_count; i++) {
    const redist_field *field = &element->fields[i];
    rd_text_put(text, i ? ", " : "{");
    print_name(text, field->name);
    rd_text_put(text, ": ");
    print_element(text, field->element);
    for (int d = 0; d < field->dim_count; d++)
      rd_text_printf(text, "[%" PRId64 "]", field->extents[d]);
  }
  rd_text_put(text, "}");
}

const char *rd_element_string(redist_arena *arena, const redist_element *element) {
  rd_text text = {.arena = arena};
  print_element(&text, element);
  return rd_text_string(&text);
}

static redist_status give(const char *string, const char **text) {
  *text = string;
  return REDIST_OK;
}

redist_status redist_layout_print(redist_arena *arena, const redist_layout *layout,
                                  const char **text, redist_error *error) {
  RD_TRY(redist_layout_validate(layout, error));
  RD_RETURN_GUARDED(arena, error, give(rd_layout_string(arena, layout), text));
}

redist_status redist_element_print(redist_arena *arena, const redist_element *element,
                                   const char **text, redist_error *error) {
  RD_RETURN_GUARDED(arena, error, give(rd_element_string(arena, element), text));
}
