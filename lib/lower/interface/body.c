#include "lower/interface/body.h"

#include "lower/build/pointers.h"
#include "lower/build/scf.h"
#include "lower/build/tensors.h"
#include "lower/function/types.h"
#include "lower/reuse.h"

static rd_definition start(rd_lowering *self, const char *suffix, rd_linkage linkage,
                           rd_types arguments) {
  const char *name = rd_format(self->ir->arena, "%s%s", self->prefix, suffix);
  rd_definition function = rd_define_function(self->target, mlirOperationGetLocation(self->source),
                                              name, linkage, arguments);
  self->plan = function.arguments.items[0];
  return function;
}

static MlirValue build_value_in(rd_builder *builder, MlirValue memref, MlirType type,
                                bool writable) {
  return mlirTypeIsARankedTensor(type) ? rd_build_to_tensor(builder, memref, type, writable)
                                       : rd_build_load(builder, memref, type);
}

const char *rd_define_body(rd_lowering *self, const rd_interface *ports) {
  rd_ir *ir = self->ir;
  rd_types types = RD_TYPES(self->target->pointer);
  for (int i = 0; i < ports->count; i++)
    RD_PUSH(ir->arena, &types, rd_buffer_type(self, ports->items[i].type));
  rd_definition body = start(self, ".body", RD_INTERNAL, types);
  rd_mark_as_planned(ir, body.op);
  const MlirValue *memrefs = body.arguments.items + 1;
  MlirBlock source = rd_body(self->source, 0);
  for (int i = 0; i < ports->argument_count; i++)
    mlirValueReplaceAllUsesOfWith(
        mlirBlockGetArgument(source, i),
        build_value_in(&body.body, memrefs[i], ports->items[i].type, false));
  rd_values results = rd_take_ops(&body.body, source);
  mlirOperationDestroy(mlirBlockGetTerminator(source));
  for (int k = 0; k < results.count; k++)
    if (rd_is_tensor(results.items[k]))
      rd_build_copy_out(&body.body, results.items[k], memrefs[ports->argument_count + k], true);
    else
      rd_build_store(&body.body, results.items[k], memrefs[ports->argument_count + k]);
  rd_end_function(self->target, &body, (rd_values){0});
  RD_PUSH(ir->arena, &self->target->unlowered, body.op);
  return body.name;
}

const char *rd_define_on_pointers(rd_lowering *self, const rd_interface *ports, const char *body) {
  rd_target *target = self->target;
  rd_definition entry =
      start(self, ".on_pointers", RD_INTERNAL, RD_TYPES(target->pointer, target->pointer));
  rd_values operands = RD_VALUES(self->plan);
  MlirValue zero = rd_build_index(&entry.body, 0);
  for (int i = 0; i < ports->count; i++) {
    MlirValue pointer = rd_build_pointer_at(target, &entry.body, entry.arguments.items[1], i);
    RD_PUSH(self->ir->arena, &operands,
            rd_build_view(target, &entry.body, rd_buffer_type(self, ports->items[i].type), pointer,
                          zero, rd_open_extents(self, ports->items[i].layout)));
  }
  rd_build_function_call(target, &entry.body, body, (rd_types){0}, operands);
  rd_end_function(target, &entry, (rd_values){0});
  return entry.name;
}

static MlirValue build_memory(rd_lowering *self, rd_definition *entry, const rd_interface *ports,
                              int port) {
  MlirType type = ports->items[port].type;
  bool is_argument = port < ports->argument_count;
  if (is_argument && mlirTypeIsARankedTensor(type)) {
    rd_keep_as_call(self->ir, entry->op, 1 + port, false);
    return rd_build_to_buffer(&entry->body, entry->arguments.items[1 + port]);
  }
  MlirValue memref = rd_build_alloc(&entry->body, rd_buffer_type(self, type),
                                    rd_open_extents(self, ports->items[port].layout));
  if (is_argument)
    rd_build_store(&entry->body, entry->arguments.items[1 + port], memref);
  return memref;
}

void rd_define_on_tensors(rd_lowering *self, const rd_interface *ports, const char *body) {
  rd_target *target = self->target;
  redist_arena *arena = self->ir->arena;
  rd_types types = RD_TYPES(target->pointer);
  for (int i = 0; i < ports->argument_count; i++)
    RD_PUSH(arena, &types, rd_lowered_type(self, ports->items[i].type));
  rd_definition entry = start(self, "_on_tensors", RD_EXPORTED, types);
  rd_values operands = RD_VALUES(self->plan), results = {0};
  for (int i = 0; i < ports->count; i++)
    RD_PUSH(arena, &operands, build_memory(self, &entry, ports, i));

  MlirValue idle = rd_ask_plan(self, "is_idle", (rd_integers){0});
  MlirValue busy = rd_build_compare(&entry.body, "eq", idle, rd_build_index(&entry.body, 0));
  rd_scf work = rd_scf_if(&entry.body, busy, (rd_values){0});
  rd_build_function_call(target, &work.body, body, (rd_types){0}, operands);
  rd_scf_end(&work, (rd_values){0});
  for (int i = ports->argument_count; i < ports->count; i++)
    RD_PUSH(arena, &results,
            build_value_in(&entry.body, operands.items[1 + i], ports->items[i].type, true));
  RD_PUSH(arena, &results,
          rd_build_call_for(target, &entry.body, "rt_lowered_take_status", target->i32,
                            RD_VALUES(self->plan)));
  rd_end_function(target, &entry, results);
  RD_PUSH(arena, &target->unlowered, entry.op);
}
