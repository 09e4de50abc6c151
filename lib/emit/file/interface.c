/* The C functions that users call: their declarations and their definitions. */
#include "emit/file/interface.h"

#include "emit/file/tables.h"
#include "emit/text/types.h"
#include "layout/print.h"

/* A function that only forwards to the runtime. @ stands for the prefix. */
typedef struct {
  const char *signature, *value;
} query;

static const query queries[] = {
    {"void *@_shared_arg(@_plan *plan, int index)",
     "plan ? rt_shared_argument(plan->context, index) : NULL"},
    {"int @_arg_tile(const @_plan *plan, int index, int rank, redist_tile *tile)",
     "rt_port_tile(plan ? plan->context : NULL, rt_argument_port(&@_program, index), rank, tile)"},
    {"int @_result_tile(const @_plan *plan, int index, int rank, redist_tile *tile)",
     "rt_port_tile(plan ? plan->context : NULL, rt_result_port(&@_program, index), rank, tile)"},
    {"int64_t @_arg_global_index(const @_plan *plan, int index, int rank, int dim, int64_t cell)",
     "rt_port_index(plan ? plan->context : NULL, rt_argument_port(&@_program, index), rank, dim, "
     "cell)"},
    {"int64_t @_result_global_index(const @_plan *plan, int index, int rank, int dim, "
     "int64_t cell)",
     "rt_port_index(plan ? plan->context : NULL, rt_result_port(&@_program, index), rank, dim, "
     "cell)"},
    {"int64_t @_workspace_bytes(const @_plan *plan)",
     "plan ? rt_workspace_bytes(plan->context) : 0"},
    {"const char *@_error_string(int status)", "rt_error_string(status)"}};

static const char destroy_signature[] = "void @_destroy(@_plan *plan)";

/* Puts the function's prefix for each @. */
static const char *prefixed(const rd_function *function, const char *pattern) {
  rd_text text = {.arena = function->arena};
  for (const char *at = pattern; *at; at++)
    if (*at == '@')
      rd_text_put(&text, function->prefix);
    else
      rd_text_append(&text, at, 1);
  return rd_text_string(&text);
}

static const char *create_signature(const rd_function *function) {
  rd_text text = {.arena = function->arena};
  rd_text_put(&text, prefixed(function, "int @_create(MPI_Comm comm, "));
  for (int k = 0; k < function->size_count; k++)
    rd_text_printf(&text, "int64_t %s, ", function->sizes.items[k]);
  rd_text_put(&text, prefixed(function, "@_plan **plan)"));
  return rd_text_string(&text);
}

static const char *run_parameters(const rd_function *function) {
  rd_text text = {.arena = function->arena};
  rd_text_put(&text, prefixed(function, "@_plan *plan"));
  for (int i = 0; i < function->ports.count; i++) {
    const rd_port_info *port = &function->ports.items[i];
    rd_text_printf(&text, ", %s%s *%s", i < function->argument_count ? "const " : "",
                   rd_memory_type(function->module, port->element), port->name);
  }
  return rd_text_string(&text);
}

void rd_declare_interface(rd_function *function, rd_code *code) {
  redist_arena *arena = function->arena;
  rd_text about = {.arena = arena};
  rd_text_printf(&about, "@%s", rd_quote_text(arena, function->symbol));
  for (int i = 0; i < function->ports.count; i++) {
    const rd_port_info *port = &function->ports.items[i];
    const redist_layout *layout = function->layouts.items[port->layout_index];
    rd_text_printf(&about, "\n  %s: %s %s", port->name, rd_quote_text(arena, port->element->name),
                   rd_quote_text(arena, rd_layout_string(arena, layout)));
  }
  if (function->size_count)
    rd_text_put(&about, "\nThe extent ?k is the parameter sizek.");
  if (function->sizes.count > function->size_count)
    rd_text_printf(&about, " From ?%d on, they are computed.", function->size_count);
  rd_blank(code);
  rd_comment(code, "%s", rd_text_string(&about));
  rd_line(code, "%s;", prefixed(function, "typedef struct @_plan @_plan"));
  rd_line(code, "%s;", create_signature(function));
  rd_line(code, "int %s_run(%s);", function->prefix, run_parameters(function));
  rd_line(code, "%s;", prefixed(function, destroy_signature));
  for (size_t i = 0; i < RD_COUNT(queries); i++)
    rd_line(code, "%s;", prefixed(function, queries[i].signature));
}

static void define_plan(const rd_function *function, rd_code *code) {
  rd_open(code, "struct %s_plan", function->prefix);
  rd_line(code, "rt_context *context;");
  rd_line(code, "rt_tile tiles[%d];", function->layouts.count);
  if (function->sizes.count)
    rd_line(code, "int64_t sizes[%d];", function->sizes.count);
  for (int i = 0; i < function->members.count; i++)
    rd_line(code, "%s;", function->members.items[i].declaration);
  rd_close_with(code, "};");
}

static void declare_state(rd_code *code) {
  rd_line(code, "rt_context *const context = plan->context;");
  rd_line(code, "const rt_tile *const tiles = plan->tiles;");
}

/* Gives the name of the function that does the work of f_run. */
static const char *define_body(rd_function *function, rd_code *code) {
  const char *name = rd_new_name(function->module, "%s_body", function->prefix);
  rd_open(code, "static int %s(%s)", name, run_parameters(function));
  declare_state(code);
  rd_line(code, "if (rt_is_idle(context))");
  rd_line(code, "  return RT_OK;");
  for (int i = 0; i < function->buffers.count; i++) {
    const rd_buffer *buffer = function->buffers.items[i];
    const char *type = rd_memory_type(function->module, buffer->tile->element);
    if (buffer->slot >= 0)
      rd_line(code, "%s *%s = rt_slot(context, %d);", type, buffer->name, buffer->slot);
    else
      rd_line(code, "%s *%s = (%s *)result%d;", type, buffer->name, type, buffer->result);
  }
  rd_blank(code);
  rd_code_append(code, &function->run);
  rd_line(code, "return RT_OK;");
  rd_close(code);
  rd_blank(code);
  return name;
}

static void define_run(rd_function *function, rd_code *code) {
  redist_arena *arena = function->arena;
  const char *body = define_body(function, code);
  rd_strings given = {0}, passed = {0};
  RD_PUSH(arena, &passed, "plan");
  for (int i = 0; i < function->ports.count; i++) {
    const char *cast = i < function->argument_count ? "(void *)" : "";
    RD_PUSH(arena, &given, rd_format(arena, "%s%s", cast, function->ports.items[i].name));
    RD_PUSH(arena, &passed, rd_format(arena, "tiles[%d]", i));
  }
  rd_require(function->module, "runtime/program/call.h");
  rd_open(code, "int %s_run(%s)", function->prefix, run_parameters(function));
  rd_line(code, "void *tiles[] = {%s};", given.count ? rd_join(arena, given, ", ") : "NULL");
  rd_line(code, "RT_TRY(plan ? rt_begin_call(plan->context, tiles) : RT_ERROR_ARGUMENT);");
  rd_line(code, "return rt_end_call(plan->context, %s(%s));", body, rd_join(arena, passed, ", "));
  rd_close(code);
}

/* Gives the name of the function that fills in the plan's members. */
static const char *define_set_up(rd_function *function, rd_code *code) {
  const char *name = rd_new_name(function->module, "%s_set_up", function->prefix);
  rd_open(code, "static int %s(%s_plan *plan)", name, function->prefix);
  declare_state(code);
  for (int i = 0; i < function->members.count; i++)
    rd_line(code, "RT_TRY(rt_agree(context, %s));", function->members.items[i].create);
  rd_line(code, "return RT_OK;");
  rd_close(code);
  rd_blank(code);
  return name;
}

static void define_create(rd_function *function, rd_code *code) {
  const char *prefix = function->prefix;
  const char *set_up = function->members.count ? define_set_up(function, code) : NULL;
  rd_open(code, "%s", create_signature(function));
  if (function->sizes.count)
    rd_line(code, "const int64_t sizes[] = {%s};", rd_join(function->arena, function->sizes, ", "));
  rd_line(code, "rt_context *context = NULL;");
  rd_line(code, "%s_plan *made = calloc(1, sizeof *made);", prefix);
  rd_line(code, "int status = !plan ? RT_ERROR_ARGUMENT : !made ? RT_ERROR_NO_MEMORY : RT_OK;");
  rd_line(code, "status = rt_create(comm, &%s_program, %s, status, &context);", prefix,
          function->sizes.count ? "sizes" : "NULL");
  rd_open(code, "if (status == RT_OK && made)");
  rd_line(code, "made->context = context;");
  rd_line(code, "rt_find_tiles(context, &%s_program, made->tiles);", prefix);
  for (int k = 0; k < function->sizes.count; k++)
    rd_line(code, "made->sizes[%d] = sizes[%d];", k, k);
  if (set_up)
    rd_line(code, "status = %s(made);", set_up);
  rd_close(code);
  if (function->memory_limit >= 0) {
    rd_line(code, "if (status == RT_OK)");
    rd_line(code, "  status = rt_check_memory_limit(context);");
  }
  rd_line(code, "if (plan)");
  rd_line(code, "  *plan = status == RT_OK ? made : NULL;");
  rd_line(code, "if (status != RT_OK)");
  rd_line(code, "  %s_destroy(made);", prefix);
  rd_line(code, "return status;");
  rd_close(code);
}

static void define_destroy(const rd_function *function, rd_code *code) {
  rd_open(code, "%s", prefixed(function, destroy_signature));
  rd_line(code, "if (!plan)");
  rd_line(code, "  return;");
  for (int i = function->members.count - 1; i >= 0; i--)
    if (function->members.items[i].destroy)
      rd_line(code, "%s;", function->members.items[i].destroy);
  rd_line(code, "rt_destroy(plan->context);");
  rd_line(code, "free(plan);");
  rd_close(code);
}

void rd_define_interface(rd_function *function, rd_code *code) {
  rd_write_tables(function, code);
  rd_blank(code);
  define_plan(function, code);
  rd_blank(code);
  rd_code_append(code, &function->kernels);
  rd_blank(code);
  define_run(function, code);
  rd_blank(code);
  define_create(function, code);
  rd_blank(code);
  define_destroy(function, code);
  for (size_t i = 0; i < RD_COUNT(queries); i++) {
    rd_blank(code);
    rd_open(code, "%s", prefixed(function, queries[i].signature));
    rd_line(code, "return %s;", prefixed(function, queries[i].value));
    rd_close(code);
  }
}
