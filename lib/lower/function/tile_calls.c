/* The small function takes the plan, the numbers, and then for each tile a tensor, a memref, or the
 * extents of a memref to allocate. It returns the tensors that it has updated or allocated. */
#include "lower/function/tile_calls.h"

#include <string.h>

#include "lower/build/pointers.h"
#include "lower/build/tensors.h"
#include "lower/function/types.h"
#include "lower/reuse.h"

typedef enum { READ, UPDATED, ALLOCATED, BUFFER } role;

typedef struct {
  MlirType type; /* Lowered. */
  role role;
  int operand_count;
} parameter;

typedef struct {
  rd_lowering *lowering;
  RD_VECTOR(parameter) tiles;
  rd_values operands;
  rd_types results;
} call_site;

static void add_tile(call_site *site, role role, MlirType type, rd_values operands) {
  redist_arena *arena = site->lowering->ir->arena;
  RD_PUSH(arena, &site->tiles,
          (parameter){rd_lowered_type(site->lowering, type), role, operands.count});
  for (int i = 0; i < operands.count; i++)
    RD_PUSH(arena, &site->operands, operands.items[i]);
  if (role == UPDATED || role == ALLOCATED)
    RD_PUSH(arena, &site->results, type);
}

static void add_tiles(call_site *site, role role, rd_values tiles) {
  for (int i = 0; i < tiles.count; i++)
    add_tile(site, role, mlirValueGetType(tiles.items[i]), RD_VALUES(tiles.items[i]));
}

/* The memory of the function's result that the tile would be copied to, if any. The copy goes. */
static MlirValue take_destination(rd_lowering *self, MlirValue tile) {
  rd_ops users = rd_users(self->ir, tile);
  for (int i = 0; i < users.count; i++)
    if (rd_op_is(users.items[i], "bufferization.materialize_in_destination") &&
        mlirValueIsABlockArgument(rd_operand(users.items[i], 1))) {
      MlirValue memref = rd_operand(users.items[i], 1);
      mlirOperationDestroy(users.items[i]);
      return memref;
    }
  return (MlirValue){NULL};
}

/* Gives the tile's memref, and adds its tensor to the results if it is one. */
static MlirValue receive_tile(rd_definition *caller, const parameter *tile, int first,
                              rd_values *results) {
  rd_ir *ir = caller->body.ir;
  rd_values operands = {caller->arguments.items + first, tile->operand_count, 0};
  if (tile->role == BUFFER)
    return operands.items[0];
  if (tile->role == ALLOCATED) {
    MlirValue memref = rd_build_alloc(&caller->body, rd_memref_like(ir, tile->type), operands);
    RD_PUSH(ir->arena, results, memref);
    return memref;
  }
  rd_keep_as_call(ir, caller->op, first, tile->role == UPDATED);
  if (tile->role == UPDATED)
    RD_PUSH(ir->arena, results, operands.items[0]);
  return rd_build_to_buffer(&caller->body, operands.items[0]);
}

static const char *define_caller(const call_site *site, const rd_tile_call *call,
                                 MlirLocation location) {
  rd_lowering *self = site->lowering;
  rd_target *target = self->target;
  redist_arena *arena = self->ir->arena;
  rd_types types = rd_types_of(self->ir, site->operands);
  for (int i = 0; i < types.count; i++)
    types.items[i] = rd_lowered_type(self, types.items[i]);
  rd_definition caller = rd_define_function(
      target, location, rd_format(arena, "redist_%s", call->callee), RD_INTERNAL, types);
  rd_mark_as_planned(self->ir, caller.op);
  rd_builder *body = &caller.body;

  rd_values pointers = {0}, results = {0};
  for (int i = 0, first = 1 + call->numbers.count; i < site->tiles.count; i++) {
    MlirValue memref = receive_tile(&caller, &site->tiles.items[i], first, &results);
    RD_PUSH(arena, &pointers, rd_build_data_pointer(target, body, memref));
    first += site->tiles.items[i].operand_count;
  }
  MlirValue plan = caller.arguments.items[0];
  rd_values numbers = {caller.arguments.items + 1, call->numbers.count, 0};
  if (call->build) {
    call->build(self, body, call->op, plan, numbers.items, pointers.items);
  } else {
    MlirValue words = rd_build_words(target, body, numbers);
    rd_build_function_call(target, body, rd_format(arena, "rt_lowered_%s", call->callee),
                           (rd_types){0},
                           RD_VALUES(plan, words, rd_build_words(target, body, pointers)));
  }
  for (int i = call->updates.count; i < results.count; i++)
    results.items[i] = rd_build_to_tensor(body, results.items[i],
                                          rd_lowered_type(self, site->results.items[i]), true);
  rd_end_function(target, &caller, results);
  return caller.name;
}

static const char *find_caller(const call_site *site, const rd_tile_call *call,
                               MlirLocation location) {
  rd_target *target = site->lowering->target;
  if (call->build)
    return define_caller(site, call, location);
  rd_text key = {.arena = target->ir->arena};
  rd_text_printf(&key, "%s %d", call->callee, call->numbers.count);
  for (int i = 0; i < site->tiles.count; i++)
    rd_text_printf(&key, " %d %p", (int)site->tiles.items[i].role, site->tiles.items[i].type.ptr);
  const char *name = rd_map_get_bytes(&target->callers, key.data, key.length);
  if (!name) {
    name = define_caller(site, call, location);
    rd_map_put_bytes(&target->callers, key.data, key.length, name);
  }
  return name;
}

rd_values rd_build_tile_call(rd_lowering *self, rd_builder *builder, rd_tile_call call) {
  redist_arena *arena = self->ir->arena;
  call_site site = {.lowering = self};
  RD_PUSH(arena, &site.operands, self->plan);
  for (int i = 0; i < call.numbers.count; i++)
    RD_PUSH(arena, &site.operands, call.numbers.items[i]);
  add_tiles(&site, READ, call.reads);
  add_tiles(&site, UPDATED, call.updates);
  MlirValue *destinations = RD_NEW(arena, MlirValue, call.makes.count);
  for (int i = 0; i < call.makes.count; i++) {
    MlirValue tile = call.makes.items[i];
    destinations[i] = take_destination(self, tile);
    if (mlirValueIsNull(destinations[i]))
      add_tile(&site, ALLOCATED, mlirValueGetType(tile),
               rd_open_extents(self, rd_layout_of_tile(self, tile)));
    else
      add_tiles(&site, BUFFER, RD_VALUES(destinations[i]));
  }
  add_tiles(&site, BUFFER, call.buffers);

  rd_values returned =
      rd_build_function_call(self->target, builder, find_caller(&site, &call, builder->location),
                             site.results, site.operands);
  rd_values tiles = {returned.items, call.updates.count, 0};
  for (int i = 0, next = call.updates.count; i < call.makes.count; i++)
    RD_PUSH(arena, &tiles,
            mlirValueIsNull(destinations[i])
                ? returned.items[next++]
                : rd_build_to_tensor(builder, destinations[i],
                                     mlirValueGetType(call.makes.items[i]), false));
  return tiles;
}
