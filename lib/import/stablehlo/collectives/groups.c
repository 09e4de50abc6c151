/* Reads replica groups, as StableHLO's specification of process groups has them. */
#include "import/stablehlo/collectives/groups.h"

#include <inttypes.h>
#include <string.h>

#include "import/stablehlo/base/lists.h"
#include "layout/compare.h"
#include "support/checked.h"
#include "support/scanner.h"

typedef RD_VECTOR(rd_integers) rows;

rd_manual rd_hlo_manual(rd_hlo *hlo) {
  static const redist_mesh one_rank = {0};
  rd_hlo_require(hlo, !hlo->scalars_only && (hlo->manual.mesh || hlo->device_count == 1),
                 "is written for one rank, so it must be in a shard_map, or in a module without "
                 "shardings");
  return hlo->manual.mesh ? hlo->manual : (rd_manual){&one_rank, 0};
}

rd_hlo_ids rd_hlo_ids_of(rd_hlo *hlo, bool reduces_or_gathers) {
  static const char handle[] = "handle = ";
  MlirAttribute channel = rd_attribute(hlo->op, "channel_handle");
  const char *id =
      mlirAttributeIsNull(channel) ? NULL : strstr(rd_attribute_text(hlo->ir, channel), handle);
  if (!mlirAttributeIsNull(rd_attribute(hlo->op, "use_global_device_ids")))
    return RD_HLO_PROCESSES;
  if (!id || id[sizeof handle - 1] < '1' || id[sizeof handle - 1] > '9')
    return RD_HLO_REPLICAS;
  return reduces_or_gathers ? RD_HLO_REPLICAS_WITH_PARTITIONS : RD_HLO_PARTITIONS;
}

static void scan_field(rd_scanner *scanner, const char *before, const char *name) {
  rd_scan_expect(scanner, before);
  rd_scan_expect(scanner, name);
  rd_scan_expect(scanner, "=");
}

/* A symbol can only mean the region's own mesh. */
static const redist_mesh *scan_mesh(rd_scanner *scanner, const redist_mesh *own) {
  if (rd_scan_accept(scanner, "@")) {
    rd_scan_name(scanner, "the name of a mesh");
    return own;
  }
  RD_VECTOR(redist_axis) axes = {0};
  RD_VECTOR(int32_t) devices = {0};
  scan_field(scanner, "#stablehlo.mesh<", "axes");
  rd_scan_expect(scanner, "[");
  for (int i = 0; rd_scan_item(scanner, i, "]"); i++) {
    scan_field(scanner, "#stablehlo.mesh_axis<", "name");
    redist_axis axis = {.name = rd_scan_name(scanner, "an axis name")};
    scan_field(scanner, ",", "size");
    axis.size = rd_scan_natural(scanner, "an axis size");
    rd_scan_expect(scanner, ">");
    RD_PUSH(scanner->arena, &axes, axis);
  }
  if (rd_scan_peek(scanner) == ',') {
    scan_field(scanner, ",", "device_ids");
    rd_scan_expect(scanner, "dense<[");
    for (int i = 0; rd_scan_item(scanner, i, "]"); i++)
      RD_PUSH(scanner->arena, &devices,
              (int32_t)rd_min(rd_scan_natural(scanner, "a device id"), REDIST_MAX_DEVICES));
    rd_scan_expect(scanner, "> : tensor<");
    rd_scan_name(scanner, "a shape");
    rd_scan_expect(scanner, ">");
  }
  rd_scan_expect(scanner, ">");
  redist_mesh mesh = {axes.count, axes.items, NULL};
  bool valid = redist_mesh_validate(&mesh, NULL) == REDIST_OK &&
               (devices.count == 0 || devices.count == redist_mesh_size(&mesh));
  mesh.devices = devices.items;
  if (!valid)
    rd_scan_fail(scanner, 0, REDIST_INVALID, "the mesh is not valid");
  return valid ? RD_COPY(scanner->arena, redist_mesh, &mesh, 1) : own;
}

static redist_part scan_part(rd_scanner *scanner, const redist_mesh *mesh) {
  scan_field(scanner, "#stablehlo.axis_ref<", "name");
  const char *name = rd_scan_name(scanner, "an axis name");
  redist_part part = {0};
  while (part.axis < mesh->axis_count && strcmp(mesh->axes[part.axis].name, name) != 0)
    part.axis++;
  if (rd_scan_peek(scanner) == ',') {
    scan_field(scanner, ",", "sub_axis_info");
    rd_scan_expect(scanner, "(");
    part.before = rd_scan_natural(scanner, "a size");
    rd_scan_expect(scanner, ")");
    part.size = rd_scan_natural(scanner, "a size");
  }
  rd_scan_expect(scanner, ">");
  return part;
}

static rows rows_of(rd_ir *ir, rd_integers flat, int width) {
  rows all = {0};
  for (int first = 0; first < flat.count; first += width) {
    rd_integers row = {0};
    for (int i = first; i < first + width; i++)
      if (flat.items[i] != -1) /* Shorter groups are padded. */
        RD_PUSH(ir->arena, &row, flat.items[i]);
    if (row.count)
      RD_PUSH(ir->arena, &all, row);
  }
  return all;
}

static rows read_mesh_axes(rd_hlo *hlo, const char *text) {
  redist_error error;
  rd_scanner scanner = rd_scan(hlo->ir->arena, text, strlen(text), &error);
  scan_field(&scanner, "#stablehlo.replica_group_mesh_axes<", "mesh");
  const redist_mesh *mesh = scan_mesh(&scanner, rd_hlo_manual(hlo).mesh);
  RD_VECTOR(redist_part) parts = {0};
  scan_field(&scanner, ",", "axes");
  rd_scan_expect(&scanner, "[");
  for (int i = 0; rd_scan_item(&scanner, i, "]"); i++)
    RD_PUSH(scanner.arena, &parts, scan_part(&scanner, mesh));
  rd_scan_expect(&scanner, ">");
  redist_dim members = {.extent = 1, .part_count = parts.count, .parts = parts.items};
  redist_layout layout = {.mesh = mesh, .dim_count = 1, .dims = &members};
  if (rd_scan_finish(&scanner) != REDIST_OK ||
      redist_layout_validate(&layout, &error) != REDIST_OK) {
    rd_hlo_require(hlo, false, "has invalid replica groups: %s", error.message);
    return (rows){0};
  }
  rd_groups groups = rd_groups_along(scanner.arena, mesh, parts.items, parts.count);
  return rows_of(hlo->ir, groups.ranks, groups.size);
}

static rows read_rows(rd_hlo *hlo, MlirAttribute attribute) {
  if (!rd_hlo_require(hlo, !mlirAttributeIsNull(attribute), "needs its groups of ranks"))
    return (rows){0};
  if (!mlirAttributeIsADenseIntElements(attribute))
    return read_mesh_axes(hlo, rd_attribute_text(hlo->ir, attribute));
  rd_integers shape = rd_shape(hlo->ir, mlirAttributeGetType(attribute));
  int64_t count = rd_list_product(shape);
  if (count == 0 ||
      !rd_hlo_require(hlo, shape.count == 2 && count <= (int64_t)2 * REDIST_MAX_DEVICES,
                      "needs a matrix of ranks"))
    return (rows){0};
  return rows_of(hlo->ir, rd_integers_of(hlo->ir, attribute), (int)shape.items[1]);
}

/* From ids to ranks. No rows at all stand for one of every id, if `or_all`. */
static rows flatten(rd_hlo *hlo, rows given, rd_hlo_ids ids, bool or_all) {
  int64_t partitions = redist_mesh_span(rd_hlo_manual(hlo).mesh) / hlo->replica_count;
  int64_t limit = ids == RD_HLO_PROCESSES    ? hlo->replica_count * partitions
                  : ids == RD_HLO_PARTITIONS ? partitions
                                             : hlo->replica_count;
  int64_t copies = ids == RD_HLO_REPLICAS     ? partitions
                   : ids == RD_HLO_PARTITIONS ? hlo->replica_count
                                              : 1;
  int64_t repeats = ids == RD_HLO_REPLICAS_WITH_PARTITIONS ? partitions : 1;
  if (given.count == 0 && or_all)
    RD_PUSH(hlo->ir->arena, &given, rd_list_range(hlo->ir, 0, (int)limit));
  rows all = {0};
  for (int64_t i = 0; i < given.count * copies && !hlo->failed; i++) {
    rd_integers row = given.items[i / copies], ranks = {0};
    for (int64_t k = 0; k < row.count * repeats; k++) {
      int64_t id = row.items[k % row.count], other = i % copies + k / row.count;
      if (!rd_hlo_require(hlo, id >= 0 && id < limit, "names the id %" PRId64 ", of %" PRId64, id,
                          limit))
        break;
      RD_PUSH(hlo->ir->arena, &ranks,
              ids == RD_HLO_PROCESSES    ? id
              : ids == RD_HLO_PARTITIONS ? other * partitions + id
                                         : id * partitions + other);
    }
    RD_PUSH(hlo->ir->arena, &all, ranks);
  }
  return all;
}

/* Ranks that differ along an axis that is not manual hold different parts of a tensor. */
static void check_members(rd_hlo *hlo, rows groups) {
  rd_manual manual = rd_hlo_manual(hlo);
  rd_manual others = {manual.mesh, rd_manual_everywhere(manual.mesh).axes & ~manual.axes};
  redist_dim dim = rd_instances(hlo->ir->arena, others);
  redist_layout layout = {.mesh = manual.mesh, .dim_count = 1, .dims = &dim};
  rd_integers blocks = rd_list_filled(hlo->ir, redist_mesh_span(manual.mesh), -1);
  for (int64_t position = 0, size = redist_mesh_size(manual.mesh); position < size; position++)
    blocks.items[redist_mesh_rank(manual.mesh, position)] = redist_block_at(&layout, 0, position);
  for (int g = 0; g < groups.count && !hlo->failed; g++)
    for (int m = 0; m < groups.items[g].count; m++) {
      int64_t block = blocks.items[groups.items[g].items[m]];
      rd_hlo_require(hlo, block >= 0 && block == blocks.items[groups.items[g].items[0]],
                     "needs groups whose ranks differ only along the manual axes");
    }
}

static void add_group(rd_hlo *hlo, rd_groups *groups, rd_integers ranks) {
  for (int m = 0; m < ranks.count; m++)
    RD_PUSH(hlo->ir->arena, &groups->ranks, ranks.items[m]);
}

rd_hlo_groups rd_hlo_read_groups(rd_hlo *hlo, MlirAttribute attribute, rd_hlo_ids ids) {
  rows all = flatten(hlo, read_rows(hlo, attribute), ids, true);
  check_members(hlo, all);
  rd_hlo_groups sized = {0};
  for (int g = 0; g < all.count && !hlo->failed; g++) {
    int s = 0;
    while (s < sized.count && sized.items[s].size != all.items[g].count)
      s++;
    if (s == sized.count)
      RD_PUSH(hlo->ir->arena, &sized, (rd_groups){.size = all.items[g].count});
    add_group(hlo, &sized.items[s], all.items[g]);
  }
  return sized;
}

rd_groups rd_hlo_read_pairs(rd_hlo *hlo, MlirAttribute attribute, rd_hlo_ids ids) {
  rows all = flatten(hlo, read_rows(hlo, attribute), ids, false);
  check_members(hlo, all);
  rd_groups pairs = {.size = 2};
  for (int g = 0; g < all.count && !hlo->failed; g++)
    if (rd_hlo_require(hlo, all.items[g].count == 2, "needs pairs of a source and a target"))
      add_group(hlo, &pairs, all.items[g]);
  return hlo->failed ? (rd_groups){0} : pairs;
}
