#include "lower/interface/header.h"

#include "layout/print.h"
#include "lower/build/pointers.h"

/* A type is a letter: i for int, l for int64_t, p for a pointer or MPI_Comm, and v for void. */
static const struct {
  const char *name, *callee, *signature; /* The result's type first. */
} forwarders[] = {{"run_tiles", "run", "ippp"},
                  {"destroy", "destroy", "vp"},
                  {"shared_arg", "shared_arg", "ppi"},
                  {"arg_tile", "arg_tile", "ipiip"},
                  {"result_tile", "result_tile", "ipiip"},
                  {"arg_global_index", "arg_global_index", "lpiiil"},
                  {"result_global_index", "result_global_index", "lpiiil"},
                  {"workspace_bytes", "workspace_bytes", "lp"},
                  {"set_callback", "set_callback", "ippp"},
                  {"failure", "failure", "pp"},
                  {"error_string", "error_string", "pi"}};

static void add_types(rd_target *target, rd_types *types, char letter, int count) {
  for (int i = 0; letter != 'v' && i < count; i++)
    RD_PUSH(target->ir->arena, types,
            letter == 'i'   ? target->i32
            : letter == 'l' ? target->i64
                            : target->pointer);
}

static rd_types types_of(rd_target *target, const char *letters) {
  rd_types types = {0};
  for (; *letters; letters++)
    add_types(target, &types, *letters, 1);
  return types;
}

static const char *name_of(rd_ir *ir, const char *prefix, const char *suffix) {
  return rd_format(ir->arena, "%s_%s", prefix, suffix);
}

static rd_definition start(rd_lowering *self, const char *suffix, rd_types arguments) {
  return rd_define_function(self->target, mlirOperationGetLocation(self->source),
                            name_of(self->ir, self->prefix, suffix), RD_EXPORTED, arguments);
}

/* Ends the function with a call whose results it returns. */
static void forward(rd_target *target, rd_definition *function, const char *callee, char result,
                    rd_values operands) {
  rd_types results = {0};
  add_types(target, &results, result, 1);
  rd_end_function(target, function,
                  rd_build_function_call(target, &function->body, callee, results, operands));
}

static void forward_to_create(rd_target *target, rd_definition *function, const char *callee,
                              const rd_plan_symbols *plan) {
  redist_arena *arena = target->ir->arena;
  rd_values operands = rd_arguments(target->ir, function->body.block);
  RD_PUSH(arena, &operands, rd_build_address(target, &function->body, plan->description));
  RD_PUSH(arena, &operands, rd_build_function_pointer(target, &function->body, plan->set_up));
  RD_PUSH(arena, &operands, rd_build_function_pointer(target, &function->body, plan->body));
  forward(target, function, callee, 'i', operands);
}

static MlirValue build_list(rd_target *target, rd_definition *function, int first, int count) {
  return rd_build_words(target, &function->body,
                        (rd_values){function->arguments.items + first, count, 0});
}

static void define_create(rd_lowering *self, const rd_plan_symbols *plan, int size_count) {
  rd_target *target = self->target;
  rd_definition from_sizes = start(self, "create_from_sizes", types_of(target, "ppp"));
  forward_to_create(target, &from_sizes, "rt_lowered_create", plan);

  rd_types types = types_of(target, "p");
  add_types(target, &types, 'l', size_count);
  add_types(target, &types, 'p', 1);
  rd_definition create = start(self, "create", types);
  forward(target, &create, from_sizes.name, 'i',
          RD_VALUES(create.arguments.items[0], build_list(target, &create, 1, size_count),
                    create.arguments.items[1 + size_count]));
}

static void define_run(rd_lowering *self, const rd_interface *ports) {
  rd_target *target = self->target;
  rd_types types = {0};
  add_types(target, &types, 'p', 1 + ports->count);
  rd_definition run = start(self, "run", types);
  MlirValue arguments = build_list(target, &run, 1, ports->argument_count);
  MlirValue results =
      build_list(target, &run, 1 + ports->argument_count, ports->count - ports->argument_count);
  forward(target, &run, "rt_lowered_run", 'i',
          RD_VALUES(run.arguments.items[0], arguments, results));
}

static rd_table_row row_of(rd_ir *ir, const rd_word *words, int count) {
  return (rd_table_row){RD_COPY(ir->arena, rd_word, words, count), count, count};
}

/* An array of redist_port. */
static const char *define_ports(rd_lowering *self, const rd_port_facts *ports, int count) {
  rd_target *target = self->target;
  redist_arena *arena = self->ir->arena;
  rd_table_row *rows = RD_NEW(arena, rd_table_row, count);
  for (int i = 0; i < count; i++) {
    const char *name = rd_define_string(target, ports[i].name);
    const char *element = rd_define_string(target, rd_element_string(arena, ports[i].element));
    const char *layout = rd_define_string(target, rd_layout_string(arena, ports[i].layout));
    const rd_word words[] = {{name, 0},
                             {element, 0},
                             {layout, 0},
                             {NULL, ports[i].element->size},
                             {NULL, ports[i].donated_to}};
    rows[i] = row_of(self->ir, words, RD_COUNT(words));
  }
  return rd_define_table(target, "redist_ports", rows, count);
}

static void define_signature(rd_lowering *self, const rd_interface *ports, int size_count) {
  rd_ir *ir = self->ir;
  int argument_count = ports->argument_count, result_count = ports->count - argument_count;
  const char *name =
      rd_define_string(self->target, rd_string_of(ir, rd_attribute(self->source, "sym_name")));
  const char *arguments = define_ports(self, ports->items, argument_count);
  const char *results = define_ports(self, ports->items + argument_count, result_count);
  const rd_word words[] = {
      {name, 0},      {NULL, size_count}, {NULL, argument_count}, {NULL, result_count},
      {arguments, 0}, {results, 0}};
  rd_table_row row = row_of(ir, words, RD_COUNT(words));
  const char *table = rd_define_table(self->target, "redist_signature", &row, 1);
  rd_definition signature = start(self, "signature", (rd_types){0});
  rd_end_function(self->target, &signature,
                  RD_VALUES(rd_build_address(self->target, &signature.body, table)));
}

void rd_define_header(rd_lowering *self, const rd_interface *ports, const rd_plan_symbols *plan,
                      int size_count) {
  define_create(self, plan, size_count);
  define_run(self, ports);
  define_signature(self, ports, size_count);
  for (size_t i = 0; i < RD_COUNT(forwarders); i++) {
    const char *signature = forwarders[i].signature;
    rd_definition function = start(self, forwarders[i].name, types_of(self->target, signature + 1));
    forward(self->target, &function, name_of(self->ir, "rt_lowered", forwarders[i].callee),
            signature[0], function.arguments);
  }
}

void rd_define_main(rd_target *target, const rd_plan_symbols *plans, int count) {
  rd_ir *ir = target->ir;
  MlirLocation location = mlirOperationGetLocation(target->module);
  rd_definition entry =
      rd_define_function(target, location, "main", RD_EXPORTED, types_of(target, "ip"));
  rd_builder *body = &entry.body;
  rd_values words = {0}; /* Of an rt_lowered_entry for each function. */
  for (const rd_plan_symbols *plan = plans; plan < plans + count; plan++) {
    rd_definition create = rd_define_function(target, location, "redist_create_for_main",
                                              RD_INTERNAL, types_of(target, "ppp"));
    forward_to_create(target, &create, "rt_lowered_main_create", plan);
    RD_PUSH(ir->arena, &words,
            rd_build_function_pointer(target, body, name_of(ir, plan->prefix, "signature")));
    RD_PUSH(ir->arena, &words, rd_build_address(target, body, plan->description));
    RD_PUSH(ir->arena, &words, rd_build_function_pointer(target, body, create.name));
  }
  MlirValue entries = rd_build_words(target, body, words);
  forward(target, &entry, "rt_lowered_main", 'i',
          RD_VALUES(entry.arguments.items[0], entry.arguments.items[1], entries,
                    rd_build_index(body, count)));
}
