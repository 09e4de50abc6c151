/* The paper's types and sequences as text. */
#include <inttypes.h>
#include <string.h>

#include "layout/compare.h"
#include "layout/parse.h"
#include "layout/validate.h"
#include "plan/paper/types.h"
#include "support/text.h"

static const char *const collective_names[] = {[REDIST_DYNSLICE] = "dynslice",
                                               [REDIST_ALLGATHER] = "allgather",
                                               [REDIST_ALLTOALL] = "alltoall",
                                               [REDIST_ALLPERMUTE] = "allpermute"};

typedef RD_VECTOR(redist_part) part_list;

const char *rd_collective_name(redist_collective_kind kind) {
  return collective_names[kind];
}

static void scan_axis(rd_scanner *scanner, const redist_mesh *mesh, part_list *parts) {
  if (parts->count == REDIST_MAX_AXES + RD_MAX_DIGITS)
    rd_scan_fail(scanner, rd_scan_offset(scanner), REDIST_LIMIT, "too many axes");
  RD_PUSH(scanner->arena, parts, rd_scan_part(scanner, mesh));
}

/* Reads the type's last dimension into `dim`. */
static void scan_dim(rd_scanner *scanner, const redist_layout *type, redist_dim *dim) {
  size_t start = rd_scan_offset(scanner);
  int64_t tile = dim->extent = rd_scan_natural(scanner, "an extent");
  part_list parts = {0};
  if (rd_scan_accept(scanner, "{")) {
    while (rd_scan_item(scanner, parts.count, "}"))
      scan_axis(scanner, type->mesh, &parts);
    dim->extent = rd_scan_natural(scanner, "the global extent");
  }
  redist_part *major_first = RD_NEW(scanner->arena, redist_part, parts.count);
  for (int i = 0; i < parts.count; i++)
    major_first[i] = parts.items[parts.count - 1 - i];
  dim->parts = major_first;
  dim->part_count = parts.count;
  redist_error fault;
  if (scanner->status != REDIST_OK)
    return;
  if (rd_dim_validate(type, type->dim_count - 1, &fault) != REDIST_OK) {
    rd_scan_fail(scanner, start, fault.status, "%s", fault.message);
    return;
  }
  int64_t blocks = redist_block_count(type, type->dim_count - 1);
  if (dim->extent % blocks != 0 || dim->extent / blocks != tile)
    rd_scan_fail(scanner, start, REDIST_INVALID,
                 "%" PRId64 " tiles of %" PRId64 " do not make the global extent %" PRId64, blocks,
                 tile, dim->extent);
}

static const redist_layout *scan_type(rd_scanner *scanner, const redist_mesh *mesh) {
  redist_dim *dims = RD_NEW(scanner->arena, redist_dim, REDIST_MAX_DIMS);
  redist_layout *type = RD_NEW(scanner->arena, redist_layout, 1);
  *type = (redist_layout){.mesh = mesh, .dims = dims};
  rd_scan_expect(scanner, "[");
  while (rd_scan_item(scanner, type->dim_count, "]")) {
    if (type->dim_count == REDIST_MAX_DIMS)
      rd_scan_fail(scanner, rd_scan_offset(scanner), REDIST_LIMIT,
                   "a type may have at most %d dimensions", REDIST_MAX_DIMS);
    else
      scan_dim(scanner, type, &dims[type->dim_count++]);
  }
  return type;
}

static int scan_dim_number(rd_scanner *scanner) {
  size_t start = rd_scan_offset(scanner);
  int64_t dim = rd_scan_natural(scanner, "a dimension's number");
  if (dim >= REDIST_MAX_DIMS)
    rd_scan_fail(scanner, start, REDIST_INVALID, "there is no dimension %" PRId64, dim);
  return (int)dim;
}

static redist_collective scan_collective(rd_scanner *scanner, const redist_mesh *mesh) {
  size_t kind = 0;
  while (kind < RD_COUNT(collective_names) && !rd_scan_accept(scanner, collective_names[kind]))
    kind++;
  if (kind == RD_COUNT(collective_names))
    rd_scan_expected(scanner, "dynslice, allgather, alltoall or allpermute");
  redist_collective collective = {.kind = (redist_collective_kind)kind};
  part_list parts = {0};
  rd_scan_expect(scanner, "(");
  if (kind == REDIST_ALLPERMUTE) {
    collective.type = scan_type(scanner, mesh);
  } else {
    collective.dim = scan_dim_number(scanner);
    if (kind == REDIST_ALLTOALL && rd_scan_expect(scanner, ","))
      collective.to_dim = scan_dim_number(scanner);
    while (rd_scan_accept(scanner, ","))
      scan_axis(scanner, mesh, &parts);
  }
  rd_scan_expect(scanner, ")");
  collective.parts = parts.items;
  collective.part_count = parts.count;
  return collective;
}

static redist_status check_mesh(const redist_mesh *mesh, redist_error *error) {
  RD_TRY(redist_mesh_validate(mesh, error));
  if (!rd_mesh_is_static(mesh))
    return rd_fail(error, REDIST_UNSUPPORTED, "the paper's types need a mesh of known size");
  return REDIST_OK;
}

static redist_status parse_type(rd_scanner scanner, const redist_mesh *mesh,
                                const redist_layout **type) {
  RD_TRY(check_mesh(mesh, scanner.error));
  *type = scan_type(&scanner, mesh);
  return rd_scan_finish(&scanner);
}

redist_status redist_type_parse(redist_arena *arena, const char *text, size_t length,
                                const redist_mesh *mesh, const redist_layout **type,
                                redist_error *error) {
  RD_RETURN_GUARDED(arena, error, parse_type(rd_scan(arena, text, length, error), mesh, type));
}

static redist_status parse_sequence(rd_scanner scanner, const redist_mesh *mesh,
                                    redist_sequence *sequence) {
  RD_TRY(check_mesh(mesh, scanner.error));
  rd_collectives list = {0};
  while (rd_scan_peek(&scanner) >= 0) {
    if (list.count == REDIST_MAX_COLLECTIVES)
      rd_scan_fail(&scanner, rd_scan_offset(&scanner), REDIST_LIMIT,
                   "a sequence may have at most %d collectives", REDIST_MAX_COLLECTIVES);
    RD_PUSH(scanner.arena, &list, scan_collective(&scanner, mesh));
    rd_scan_accept(&scanner, ";");
  }
  *sequence = (redist_sequence){list.count, list.items};
  return rd_scan_finish(&scanner);
}

redist_status redist_sequence_parse(redist_arena *arena, const char *text, size_t length,
                                    const redist_mesh *mesh, redist_sequence *sequence,
                                    redist_error *error) {
  RD_RETURN_GUARDED(arena, error,
                    parse_sequence(rd_scan(arena, text, length, error), mesh, sequence));
}

static void print_axis(rd_text *text, const redist_mesh *mesh, redist_part part) {
  rd_text_put(text, "\"");
  for (const char *at = mesh->axes[part.axis].name; *at; at++)
    rd_text_printf(text, (unsigned char)*at < ' ' || strchr("\"\\", *at) ? "\\%02X" : "%c", *at);
  rd_text_put(text, "\"");
  if (part.size)
    rd_text_printf(text, ":(%" PRId64 ")%" PRId64, part.before, part.size);
}

const char *rd_type_string(redist_arena *arena, const redist_layout *type) {
  rd_text text = {.arena = arena};
  rd_text_put(&text, "[");
  for (int d = 0; d < type->dim_count; d++) {
    const redist_dim *dim = &type->dims[d];
    rd_text_printf(&text, "%s%" PRId64, d ? ", " : "", dim->extent / redist_block_count(type, d));
    for (int i = dim->part_count - 1; i >= 0; i--) {
      rd_text_put(&text, i == dim->part_count - 1 ? "{" : ",");
      print_axis(&text, type->mesh, dim->parts[i]);
    }
    if (dim->part_count > 0)
      rd_text_printf(&text, "}%" PRId64, dim->extent);
  }
  rd_text_put(&text, "]");
  return rd_text_string(&text);
}

static redist_status print_type(redist_arena *arena, const redist_layout *type, const char **text,
                                redist_error *error) {
  RD_TRY(rd_type_check(type, error));
  *text = rd_type_string(arena, type);
  return REDIST_OK;
}

redist_status redist_type_print(redist_arena *arena, const redist_layout *type, const char **text,
                                redist_error *error) {
  RD_RETURN_GUARDED(arena, error, print_type(arena, type, text, error));
}

static void print_operands(rd_text *text, const redist_mesh *mesh, const redist_collective *step) {
  if (step->kind == REDIST_ALLPERMUTE) {
    rd_text_put(text, rd_type_string(text->arena, step->type));
    return;
  }
  rd_text_printf(text, "%d", step->dim);
  if (step->kind == REDIST_ALLTOALL)
    rd_text_printf(text, ", %d", step->to_dim);
  for (int i = 0; i < step->part_count; i++) {
    rd_text_put(text, ", ");
    print_axis(text, mesh, step->parts[i]);
  }
}

static redist_status print_sequence(redist_arena *arena, const redist_mesh *mesh,
                                    redist_sequence sequence, const char **printed) {
  rd_text text = {.arena = arena};
  for (int i = 0; i < sequence.count; i++) {
    rd_text_printf(&text, "%s%s(", i ? "; " : "", rd_collective_name(sequence.collectives[i].kind));
    print_operands(&text, mesh, &sequence.collectives[i]);
    rd_text_put(&text, ")");
  }
  *printed = rd_text_string(&text);
  return REDIST_OK;
}

redist_status redist_sequence_print(redist_arena *arena, const redist_mesh *mesh,
                                    redist_sequence sequence, const char **text,
                                    redist_error *error) {
  RD_RETURN_GUARDED(arena, error, print_sequence(arena, mesh, sequence, text));
}
