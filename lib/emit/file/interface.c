/* The C functions that users call: their declarations and their definitions. */
#include "emit/file/interface.h"

#include <inttypes.h>
#include <string.h>

#include "emit/file/signature.h"
#include "emit/file/tables.h"
#include "emit/text/types.h"

static void write_create_from_sizes(const rd_function *function, rd_code *code) {
  rd_text sizes = {.arena = function->arena};
  for (int k = 0; k < function->size_count; k++)
    rd_text_printf(&sizes, "sizes ? sizes[%d] : -1, ", k);
  rd_line(code, "return %s_create(comm, %splan);", function->prefix, rd_text_string(&sizes));
}

/* "plan, tiles[0], tiles[1]" */
static const char *plan_and_tiles(const rd_function *function) {
  rd_text text = {.arena = function->arena};
  rd_text_put(&text, "plan");
  for (int i = 0; i < function->ports.count; i++)
    rd_text_printf(&text, ", tiles[%d]", i);
  return rd_text_string(&text);
}

static void write_run_tiles(const rd_function *function, rd_code *code) {
  rd_line(code, "void *tiles[%d];", function->ports.count ? function->ports.count : 1);
  rd_line(code, "rt_list_tiles(&%s_program, arguments, results, tiles);", function->prefix);
  rd_line(code, "return %s_run(%s);", function->prefix, plan_and_tiles(function));
}

static void write_destroy(const rd_function *function, rd_code *code) {
  rd_line(code, "if (!plan)");
  rd_line(code, "  return;");
  for (int i = function->members.count - 1; i >= 0; i--)
    if (function->members.items[i].destroy)
      rd_line(code, "%s;", function->members.items[i].destroy);
  rd_line(code, "rt_destroy(plan->context);");
  rd_line(code, "free(plan);");
}

/* The functions whose parameters are the same for every program. @ stands for the prefix. Each
 * has the statements that `write` gives, or else RT_DEFINE_QUERIES defines it. */
static const struct {
  const char *prototype;
  void (*write)(const rd_function *function, rd_code *code);
} uniform_functions[] = {
    {"void @_destroy(@_plan *plan)", write_destroy},
    {"const redist_signature *@_signature(void)", rd_write_signature},
    {"int @_create_from_sizes(MPI_Comm comm, const int64_t *sizes, @_plan **plan)",
     write_create_from_sizes},
    {"int @_run_tiles(@_plan *plan, const void *const *arguments, void *const *results)",
     write_run_tiles},
    {"void *@_shared_arg(@_plan *plan, int index)", NULL},
    {"int @_arg_tile(const @_plan *plan, int index, int rank, redist_tile *tile)", NULL},
    {"int @_result_tile(const @_plan *plan, int index, int rank, redist_tile *tile)", NULL},
    {"int64_t @_arg_global_index(const @_plan *plan, int index, int rank, int dim, int64_t cell)",
     NULL},
    {"int64_t @_result_global_index(const @_plan *plan, int index, int rank, int dim, "
     "int64_t cell)",
     NULL},
    {"int64_t @_workspace_bytes(const @_plan *plan)", NULL},
    {"int @_set_callback(@_plan *plan, redist_callback *callback, void *user)", NULL},
    {"const char *@_failure(const @_plan *plan)", NULL},
    {"const char *@_error_string(int status)", NULL}};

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

static const char *create_prototype(const rd_function *function) {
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

static void describe_port(const rd_function *function, int index, rd_text *about) {
  redist_arena *arena = function->arena;
  const rd_port_info *port = &function->ports.items[index];
  rd_port_description described = rd_describe_port(function, index);
  rd_text_printf(about, "\n  %s", port->name);
  if (strcmp(described.name, port->name) != 0)
    rd_text_printf(about, ", %s", rd_quote_text(arena, described.name));
  rd_text_printf(about, ": %s %s", rd_quote_text(arena, port->element->name),
                 rd_quote_text(arena, described.layout));
  if (described.donated_to >= 0)
    rd_text_printf(about, ", donated to result%" PRId64, described.donated_to);
}

void rd_declare_interface(rd_function *function, rd_code *code) {
  redist_arena *arena = function->arena;
  rd_text about = {.arena = arena};
  rd_text_printf(&about, "@%s", rd_quote_text(arena, function->symbol));
  for (int i = 0; i < function->ports.count; i++)
    describe_port(function, i, &about);
  if (function->size_count)
    rd_text_put(&about, "\nThe extent ?k is the parameter sizek.");
  if (function->sizes.count > function->size_count)
    rd_text_printf(&about, " From ?%d on, they are computed.", function->size_count);
  rd_blank(code);
  rd_comment(code, "%s", rd_text_string(&about));
  rd_line(code, "%s;", prefixed(function, "typedef struct @_plan @_plan"));
  rd_line(code, "%s;", create_prototype(function));
  rd_line(code, "int %s_run(%s);", function->prefix, run_parameters(function));
  for (size_t i = 0; i < RD_COUNT(uniform_functions); i++)
    rd_line(code, "%s;", prefixed(function, uniform_functions[i].prototype));
}

static void define_plan(const rd_function *function, rd_code *code) {
  rd_open(code, "struct %s_plan", function->prefix);
  rd_line(code, "rt_context *context;");
  rd_line(code, "rt_tile tiles[%d];", function->schedule->layouts.count);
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
  enum { MOST_INLINED_SITES = 64 };
  rd_open(code, "%s int %s(%s)",
          function->sites.count > MOST_INLINED_SITES ? "RT_LONG_BODY" : "static", name,
          run_parameters(function));
  declare_state(code);
  rd_line(code, "if (rt_is_idle(context))");
  rd_line(code, "  return RT_OK;");
  if (function->sites.count)
    rd_line(code, "rt_trace *const trace = rt_trace_of(context);");
  for (int i = 0; i < function->schedule->buffers.count; i++) {
    const rd_buffer *buffer = function->schedule->buffers.items[i];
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
  rd_strings given = {0};
  for (int i = 0; i < function->ports.count; i++) {
    const char *cast = i < function->argument_count ? "(void *)" : "";
    RD_PUSH(arena, &given, rd_format(arena, "%s%s", cast, function->ports.items[i].name));
  }
  rd_require(function->module, "runtime/program/call.h");
  rd_open(code, "int %s_run(%s)", function->prefix, run_parameters(function));
  rd_line(code, "void *tiles[] = {%s};", given.count ? rd_join(arena, given, ", ") : "NULL");
  rd_line(code, "RT_TRY(plan ? rt_begin_call(plan->context, tiles) : RT_ERROR_ARGUMENT);");
  rd_line(code, "return rt_end_call(plan->context, %s(%s));", body, plan_and_tiles(function));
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
  rd_open(code, "%s", create_prototype(function));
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
  if (function->module->checks_signatures) {
    rd_require(function->module, "runtime/check/verify.h");
    rd_line(code, "if (status == RT_OK)");
    rd_line(code, "  status = rt_verify_signatures(context);");
  }
  if (function->schedule->memory_limit >= 0) {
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
  for (size_t i = 0; i < RD_COUNT(uniform_functions); i++) {
    if (!uniform_functions[i].write)
      continue;
    rd_blank(code);
    rd_open(code, "%s", prefixed(function, uniform_functions[i].prototype));
    uniform_functions[i].write(function, code);
    rd_close(code);
  }
  rd_require(function->module, "runtime/program/queries.h");
  rd_blank(code);
  rd_line(code, "RT_DEFINE_QUERIES(%s)", function->prefix);
}
