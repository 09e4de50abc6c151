/* Gives each buffer its home. Those that are never needed together share a slot of the workspace,
 * and the memory of a result serves as one until the result is made:
 *
 *   %a = all_to_all %x     result 0
 *   %b = all_to_all %a     slot 0
 *   %c = all_to_all %b     result 0
 *
 * A result that is written early cannot share the memory of an argument. So none is lent out while
 * the argument that is donated to it is needed, nor, if that costs nothing, any of its size. */
#include "schedule/form/ops.h"
#include "schedule/memory/homes.h"
#include "schedule/passes/passes.h"
#include "schedule/verify.h"
#include "support/checked.h"

typedef struct {
  int64_t bytes; /* -1 if it depends on run-time sizes. */
  int free_after;
  const rd_buffer *returned; /* For a result's memory, the buffer that needs it in the end. */
} place;

typedef RD_VECTOR(place) places;

static bool borrow_result(places results, rd_buffer *buffer) {
  for (int k = 0; k < results.count; k++) {
    place *result = &results.items[k];
    if (result->free_after < buffer->first && rd_may_borrow(buffer, result->returned)) {
      result->free_after = buffer->last;
      buffer->result = k;
      return true;
    }
  }
  return false;
}

/* The smallest slot that is large enough, or else the largest. */
static bool fits_better(const place *slot, const place *best, int64_t bytes) {
  return best->bytes < bytes ? slot->bytes > best->bytes
                             : slot->bytes >= bytes && slot->bytes < best->bytes;
}

static void take_slot(redist_arena *arena, places *slots, rd_buffer *buffer) {
  int64_t bytes = rd_tile_bytes(buffer->tile);
  for (int i = 0; i < slots->count; i++)
    if (slots->items[i].free_after < buffer->first &&
        (buffer->slot < 0 || fits_better(&slots->items[i], &slots->items[buffer->slot], bytes)))
      buffer->slot = i;
  if (buffer->slot < 0) {
    buffer->slot = slots->count;
    RD_PUSH(arena, slots, (place){0});
  }
  place *slot = &slots->items[buffer->slot];
  slot->bytes = slot->bytes < 0 || bytes < 0 ? -1 : rd_max(slot->bytes, bytes);
  slot->free_after = buffer->last;
}

/* Until when the result's memory should be left to an argument that may be there. */
static int left_to_arguments(const rd_schedule *schedule, int result, bool only_donated) {
  const rd_buffer *returned = rd_returned_buffer(schedule, result);
  MlirBlock body = rd_body(schedule->function, 0);
  int until = 0;
  for (int i = 0; returned && i < mlirBlockGetNumArguments(body); i++) {
    const rd_tile *argument = rd_tile_in(schedule, mlirBlockGetArgument(body, i));
    if (argument && argument->buffer->last <= returned->first &&
        (only_donated ? rd_donated_to(schedule->function, i) == result
                      : rd_same_size(argument, returned->tile)))
      until = (int)rd_max(until, argument->buffer->last);
  }
  return until;
}

static void place_buffers(rd_schedule *schedule, bool only_donated) {
  redist_arena *arena = schedule->ir->arena;
  rd_buffers buffers = rd_buffers_by_start(schedule);
  places slots = {0}, results = {0};
  for (int i = 0; i < buffers.count; i++)
    buffers.items[i]->slot = buffers.items[i]->result = -1;
  for (int k = 0; k < mlirFunctionTypeGetNumResults(rd_function_type(schedule->function)); k++) {
    rd_buffer *returned = rd_returned_buffer(schedule, k);
    RD_PUSH(arena, &results, (place){0, left_to_arguments(schedule, k, only_donated), returned});
    if (returned)
      returned->result = k;
  }
  for (int i = 0; i < buffers.count; i++)
    if (buffers.items[i]->result < 0 && !borrow_result(results, buffers.items[i]))
      take_slot(arena, &slots, buffers.items[i]);
  rd_count_slots(schedule);
}

void rd_assign_slots(rd_ir *ir, MlirOperation function, const rd_effort *effort) {
  (void)effort;
  rd_schedule *schedule = rd_read_schedule(ir, function, RD_WITH_BUFFERS);
  if (!schedule)
    return;
  place_buffers(schedule, true);
  rd_write_homes(schedule);
  int64_t bytes = schedule->slot_bytes;
  place_buffers(schedule, false);
  if (bytes >= 0 && schedule->slot_bytes >= 0 && schedule->slot_bytes <= bytes)
    rd_write_homes(schedule);
}
