/* Wraps each public function as an rt_entry; the runtime does the rest. */
#include "emit/file/main.h"

#include "emit/state/function.h"

static const char *emit_create(rd_module *module, const rd_function *function) {
  rd_code *code = &module->program;
  const char *name = rd_new_name(module, "%s_entry_create", function->prefix);
  rd_blank(code);
  rd_open(code, "static int %s(const int64_t *sizes, void **plan, const rt_context **context)",
          name);
  rd_line(code, "%s_plan *made = NULL;", function->prefix);
  rd_line(code, "RT_TRY(%s_create_from_sizes(MPI_COMM_WORLD, sizes, &made));", function->prefix);
  rd_line(code, "*plan = made;");
  rd_line(code, "*context = made->context;");
  rd_line(code, "return RT_OK;");
  rd_close(code);
  return name;
}

static const char *emit_run(rd_module *module, const rd_function *function) {
  rd_code *code = &module->program;
  const char *name = rd_new_name(module, "%s_entry_run", function->prefix);
  rd_blank(code);
  rd_open(code, "static int %s(void *plan, void *const *tiles)", name);
  rd_line(code, "return %s_run_tiles(plan, (const void *const *)tiles, tiles + %d);",
          function->prefix, function->argument_count);
  rd_close(code);
  return name;
}

static const char *emit_destroy(rd_module *module, const rd_function *function) {
  rd_code *code = &module->program;
  const char *name = rd_new_name(module, "%s_entry_destroy", function->prefix);
  rd_blank(code);
  rd_open(code, "static void %s(void *plan)", name);
  rd_line(code, "%s_destroy(plan);", function->prefix);
  rd_close(code);
  return name;
}

/* Gives the initialiser of the function's rt_entry. */
static const char *emit_entry(rd_module *module, const rd_function *function) {
  const char *create = emit_create(module, function);
  const char *run = emit_run(module, function);
  const char *destroy = emit_destroy(module, function);
  return rd_format(module->arena, "{%s, &%s_program, %s, %s, %s, %s_signature}",
                   rd_string_literal(module->arena, function->symbol), function->prefix, create,
                   run, destroy, function->prefix);
}

/* Windows may leave gaps between tiles, so they do not make up an array to write. */
static void check_results(rd_module *module, const rd_function *function) {
  for (int r = 0; r < function->result_count; r++) {
    int index = function->ports.items[function->argument_count + r].layout_index;
    const redist_layout *layout = function->schedule->layouts.items[index];
    for (int d = 0; d < layout->dim_count; d++)
      if (layout->dims[d].window.stride != 0)
        rd_op_error(module->ir, function->op,
                    "result %d has a window in dimension %d, so --main cannot write it to a file",
                    r, d);
  }
}

void rd_emit_main(rd_module *module) {
  if (module->functions.count == 0) {
    rd_op_error(module->ir, module->op, "--main needs a public function to run");
    return;
  }
  rd_require(module, "runner/main.h");
  rd_strings entries = {0};
  for (int f = 0; f < module->functions.count; f++) {
    check_results(module, module->functions.items[f]);
    RD_PUSH(module->arena, &entries, emit_entry(module, module->functions.items[f]));
  }
  rd_code *code = &module->program;
  rd_blank(code);
  rd_open(code, "int main(int argc, char **argv)");
  rd_open(code, "static const rt_entry entries[] =");
  for (int e = 0; e < entries.count; e++)
    rd_line(code, "%s,", entries.items[e]);
  rd_close_with(code, "};");
  rd_line(code, "return rt_main(argc, argv, entries, %d);", entries.count);
  rd_close(code);
}
