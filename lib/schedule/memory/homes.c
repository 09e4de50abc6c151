/* The memory that each buffer starts at. */
#include "schedule/memory/homes.h"

#include <stdlib.h>
#include <string.h>

#include "schedule/form/attributes.h"
#include "support/checked.h"

static int by_start(const void *left, const void *right) {
  const rd_buffer *a = *(rd_buffer *const *)left, *b = *(rd_buffer *const *)right;
  return a->first != b->first ? a->first - b->first : a->number - b->number;
}

rd_buffers rd_buffers_by_start(const rd_schedule *schedule) {
  int count = schedule->buffers.count;
  rd_buffers sorted = {RD_COPY(schedule->ir->arena, rd_buffer *, schedule->buffers.items, count),
                       count, count};
  qsort((void *)sorted.items, (size_t)count, sizeof *sorted.items, by_start);
  return sorted;
}

static MlirOperation return_of(const rd_schedule *schedule) {
  return mlirBlockGetTerminator(rd_body(schedule->function, 0));
}

rd_buffer *rd_returned_buffer(const rd_schedule *schedule, int result) {
  const rd_tile *tile = rd_tile_in(schedule, rd_operand(return_of(schedule), result));
  return tile ? tile->buffer : NULL;
}

bool rd_may_borrow(const rd_buffer *buffer, const rd_buffer *returned) {
  return returned && buffer->last < returned->first && rd_same_size(buffer->tile, returned->tile);
}

void rd_write_homes(const rd_schedule *schedule) {
  rd_ir *ir = schedule->ir;
  MlirAttribute *homes = RD_NEW(ir->arena, MlirAttribute, schedule->buffers.count);
  for (int i = 0; i < schedule->buffers.count; i++) {
    const rd_buffer *buffer = schedule->buffers.items[i];
    homes[buffer->number] = rd_string_attribute(
        ir, buffer->slot >= 0 ? rd_format(ir->arena, "slot %d", buffer->slot)
                              : rd_format(ir->arena, "result %d", buffer->result));
  }
  rd_set_attribute(schedule->function, RD_HOMES,
                   mlirArrayAttrGet(ir->context, schedule->buffers.count, homes));
}

/* The number after `word` in the text if it is below `end`, or else -1. */
static int number_after(const char *text, const char *word, int end) {
  size_t length = strlen(word);
  if (!text || strncmp(text, word, length) != 0 || text[length] < '0' || text[length] > '9')
    return -1;
  char *rest;
  long number = strtol(text + length, &rest, 10);
  return *rest == '\0' && number < end ? (int)number : -1;
}

static bool parse_homes(const rd_schedule *schedule, int result_count) {
  MlirAttribute homes = rd_attribute(schedule->function, RD_HOMES);
  int count = schedule->buffers.count;
  if (mlirAttributeIsNull(homes) || !mlirAttributeIsAArray(homes) ||
      mlirArrayAttrGetNumElements(homes) != count)
    return rd_op_error(schedule->ir, schedule->function,
                       RD_HOMES " must be an array with a home for each of the %d buffers", count);
  for (int i = 0; i < count; i++) {
    rd_buffer *buffer = schedule->buffers.items[i];
    const char *home = rd_string_of(schedule->ir, mlirArrayAttrGetElement(homes, buffer->number));
    buffer->slot = number_after(home, "slot ", count);
    buffer->result = number_after(home, "result ", result_count);
    if (buffer->slot < 0 && buffer->result < 0)
      return rd_op_error(schedule->ir, schedule->function,
                         "the home of buffer %d must be \"slot N\" with N below %d, or \"result "
                         "N\" with N below %d",
                         buffer->number, count, result_count);
  }
  return true;
}

bool rd_read_homes(rd_schedule *schedule) {
  rd_ir *ir = schedule->ir;
  int result_count = (int)mlirOperationGetNumOperands(return_of(schedule));
  if (!parse_homes(schedule, result_count))
    return false;
  for (int k = 0; k < result_count; k++) {
    const rd_buffer *returned = rd_returned_buffer(schedule, k);
    if (returned && returned->result != k)
      return rd_op_error(ir, return_of(schedule),
                         "buffer %d is returned, so its home must be \"result %d\"",
                         returned->number, k);
  }
  rd_buffers buffers = rd_buffers_by_start(schedule);
  const rd_buffer **tenants = RD_NEW(ir->arena, const rd_buffer *, result_count + buffers.count);
  for (int i = 0; i < buffers.count; i++) {
    const rd_buffer *buffer = buffers.items[i];
    const rd_buffer **tenant =
        &tenants[buffer->slot < 0 ? buffer->result : result_count + buffer->slot];
    MlirOperation op = rd_producer(buffer->tile->value);
    if (*tenant && (*tenant)->last >= buffer->first)
      return rd_op_error(ir, op, "buffers %d and %d have one home, but are needed at the same time",
                         (*tenant)->number, buffer->number);
    const rd_buffer *returned =
        buffer->slot < 0 ? rd_returned_buffer(schedule, buffer->result) : buffer;
    if (returned != buffer && !rd_may_borrow(buffer, returned))
      return rd_op_error(ir, op,
                         "buffer %d can be in result %d only if it is of that size, and is "
                         "done with before the result is made",
                         buffer->number, buffer->result);
    *tenant = buffer;
  }
  rd_count_slots(schedule);
  return true;
}

void rd_count_slots(rd_schedule *schedule) {
  int64_t *bytes = RD_NEW(schedule->ir->arena, int64_t, schedule->buffers.count), total = 0;
  bool known = true;
  schedule->slot_count = 0;
  for (int i = 0; i < schedule->buffers.count; i++) {
    const rd_buffer *buffer = schedule->buffers.items[i];
    if (buffer->slot < 0)
      continue;
    schedule->slot_count = (int)rd_max(schedule->slot_count, buffer->slot + 1);
    known = known && rd_tile_bytes(buffer->tile) >= 0;
    bytes[buffer->slot] = rd_max(bytes[buffer->slot], rd_tile_bytes(buffer->tile));
  }
  for (int slot = 0; slot < schedule->slot_count; slot++)
    total = rd_capped_sum(total, bytes[slot]);
  schedule->slot_bytes = known ? total : -1;
}
