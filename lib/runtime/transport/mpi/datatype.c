/* Turns a region's nest into datatypes: a loop is a vector, and a table an indexed type. */
#include "runtime/transport/mpi/datatype.h"

#include "redist/layout.h"
#include "runtime/copy/nest.h"
#include "runtime/transport/mpi/datatype_parts.h"
#include "support/checked.h"

typedef struct {
  rt_composer composer;
  MPI_Datatype unit;
  int64_t unit_bytes;
  /* Whole tables, each made once however many outer pieces use it. */
  int table_count;
  const rt_nest *tables[REDIST_MAX_DIMS];
  rt_part table_parts[REDIST_MAX_DIMS];
} rt_describer;

static rt_part rt_describe(rt_describer *describer, const rt_nest *nest, int64_t offset,
                           int64_t first, int64_t bytes);

static rt_part rt_describe_table(rt_describer *describer, const rt_nest *nest, int64_t first,
                                 int64_t bytes) {
  int64_t index = rt_nest_find(nest, first);
  int64_t count = rt_nest_find(nest, first + bytes - 1) - index + 1;
  rt_part *parts = rt_parts_allocate(&describer->composer, count);
  first -= nest->table->before[index] * nest->body->bytes;
  for (int64_t i = 0; parts && i < count; i++, first = 0) {
    rt_nest room[2];
    rt_origin origin = {{0, 0}};
    const rt_nest *piece = rt_nest_piece(nest, index + i, room, &origin);
    int64_t taken = rd_min(bytes, piece->bytes - first);
    parts[i] = rt_describe(describer, piece, origin.at[0], first, taken);
    bytes -= taken;
  }
  return rt_parts_join(&describer->composer, parts, count);
}

static rt_part rt_describe_whole_table(rt_describer *describer, const rt_nest *nest) {
  for (int i = 0; i < describer->table_count; i++)
    if (describer->tables[i] == nest)
      return describer->table_parts[i];
  rt_part part = rt_describe_table(describer, nest, 0, nest->bytes);
  describer->tables[describer->table_count] = nest;
  describer->table_parts[describer->table_count++] = part;
  return part;
}

static rt_part rt_describe_loop(rt_describer *describer, const rt_nest *nest, int64_t first,
                                int64_t bytes) {
  int64_t each = nest->body->bytes, step = nest->step[0], skip = first % each;
  int64_t head = skip ? rd_min(bytes, each - skip) : 0;
  int64_t turns = (bytes - head) / each, tail = (bytes - head) % each;
  int64_t turn = rd_ceil_divide(first, each);
  rt_part parts[] = {
      rt_describe(describer, nest->body, first / each * step, skip, head),
      rt_part_repeat(&describer->composer,
                     rt_describe(describer, nest->body, turn * step, 0, turns ? each : 0), turns,
                     step),
      rt_describe(describer, nest->body, (turn + turns) * step, 0, tail)};
  return rt_parts_join(&describer->composer, parts, 3);
}

/* Bytes [first, first + bytes) of a nest that starts at `offset`. */
static rt_part rt_describe(rt_describer *describer, const rt_nest *nest, int64_t offset,
                           int64_t first, int64_t bytes) {
  rt_part part;
  if (bytes == 0 || !nest->body)
    part = (rt_part){describer->unit, (int)(bytes / describer->unit_bytes), first};
  else if (!nest->table)
    part = rt_describe_loop(describer, nest, first, bytes);
  else if (bytes == nest->bytes)
    part = rt_describe_whole_table(describer, nest);
  else
    part = rt_describe_table(describer, nest, first, bytes);
  part.offset += offset;
  return part;
}

RT_API int rt_datatype_create(const rt_region *region, rt_side side, const rt_wire_type *wire,
                              int64_t first, int64_t count, MPI_Datatype *type) {
  int64_t size = region->element_size;
  rt_describer describer = {
      .composer = rt_composer_start(), .unit = wire->type, .unit_bytes = size / wire->repeats};
  rt_origin origin;
  rt_part part = {.count = 0};
  const rt_nest *nest = rt_nest_create(&describer.composer.pool, region, side, side, &origin);
  if (nest)
    part = rt_describe(&describer, nest, origin.at[0], first * size, count * size);
  else
    describer.composer.status = RT_ERROR_NO_MEMORY;
  return rt_composer_finish(&describer.composer, part, 0, type);
}
