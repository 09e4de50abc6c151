/* The passes' options. */
#include "passes/options.h"

#include <string.h>

#include "support/error.h"

static const rd_shim_option planning_options[] = {
    {"strategy", "auto", "How layouts change: auto, collectives or direct"},
    {"memory-limit", "none", "The most workspace that a rank may use, such as 64MiB"},
    {"profile", "", "A file of the machine's figures, from redist-bench --calibrate"},
    {"remarks", "false", "Explain each change of layout at its source line"},
    {"reproducible", "false", "Make reductions give the same bits on any number of ranks"},
    {"reassociate", "false", "Let floating-point arithmetic work on the shares of a pending sum"},
    {"routing", "auto",
     "Send the cells of sorts, lookups and scatters by index: auto, always or never"},
    {0}};

static const rd_shim_option lowering_options[] = {
    {"prefix", "", "Goes before every function's name, as for redist-translate"},
    {"main", "false", "Add a main function over .npy files"},
    {"c-kernels", "false", "Call the user's kernels as the C functions that the header declares"},
    {0}};

const rd_shim_option *rd_options_in(rd_option_set set) {
  return set == RD_PLANNING_OPTIONS   ? planning_options
         : set == RD_LOWERING_OPTIONS ? lowering_options
                                      : NULL;
}

static redist_status read_flag(const char *name, const char *value, bool *flag,
                               redist_error *error) {
  *flag = !*value || strcmp(value, "true") == 0 || strcmp(value, "1") == 0;
  if (*flag || strcmp(value, "false") == 0 || strcmp(value, "0") == 0)
    return REDIST_OK;
  return rd_fail(error, REDIST_INVALID, "%s must be true or false, not '%s'", name, value);
}

static redist_status read_routes(const char *value, rd_routes *routes, redist_error *error) {
  *routes = strcmp(value, "always") == 0 ? RD_ROUTES_ALWAYS : RD_ROUTES_NEVER;
  if (*routes == RD_ROUTES_ALWAYS || strcmp(value, "never") == 0)
    return REDIST_OK;
  return rd_fail(error, REDIST_INVALID, "routing must be auto, always or never, not '%s'", value);
}

static redist_status set_option(redist_arena *arena, rd_pass_options *options,
                                redist_options *planner, const char *name, const char *value,
                                redist_error *error) {
  if (strcmp(name, "remarks") == 0)
    return read_flag(name, value, &options->transform.remarks, error);
  if (strcmp(name, "reproducible") == 0)
    return read_flag(name, value, &options->reproducible, error);
  if (strcmp(name, "reassociate") == 0)
    return read_flag(name, value, &options->transform.reassociate, error);
  if (strcmp(name, "routing") == 0)
    return read_routes(value, &options->transform.routes, error);
  if (strcmp(name, "main") == 0)
    return read_flag(name, value, &options->lower.main, error);
  if (strcmp(name, "c-kernels") == 0)
    return read_flag(name, value, &options->lower.c_kernels, error);
  if (strcmp(name, "prefix") == 0) {
    options->lower.prefix = rd_string(arena, value, strlen(value));
    return REDIST_OK;
  }
  return redist_options_set(planner, name, value, error);
}

redist_status rd_pass_options_read(redist_arena *arena, rd_option_set set,
                                   const char *const *values, rd_pass_options *options,
                                   redist_error *error) {
  redist_options *planner;
  RD_TRY(redist_options_create(arena, &planner, error));
  *options = (rd_pass_options){.transform = {.planner = planner}, .lower = {.prefix = ""}};
  const rd_shim_option *list = rd_options_in(set);
  for (int i = 0; list && values && list[i].name; i++)
    if (strcmp(values[i], list[i].default_value) != 0)
      RD_TRY(set_option(arena, options, planner, list[i].name, values[i], error));
  return REDIST_OK;
}
