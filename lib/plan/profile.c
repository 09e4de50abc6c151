/* Reads a machine profile from JSON. */
#include "plan/profile.h"

#include "plan/json.h"
#include "redist/layout.h"

enum { PROFILE_VERSION = 1 };

rd_profile rd_profile_default(void) {
  return (rd_profile){
      .ranks_per_node = 32,
      .copy_bytes_per_second = 8e9,
      .within_node = {.latency_seconds = 1e-6, .message_seconds = 1e-7, .bytes_per_second = 5e9},
      .between_nodes = {.latency_seconds = 3e-6, .message_seconds = 1e-6, .bytes_per_second = 1e9},
  };
}

/* A time may be 0; a rate may not. */
static redist_status read_number(const json_t *object, const char *key, bool is_rate,
                                 double *number, redist_error *error) {
  const json_t *value = json_object_get(object, key);
  if (!value)
    return REDIST_OK;
  *number = json_number_value(value);
  if (!json_is_number(value) || *number < (is_rate ? 1 : 0) || (!is_rate && *number > 1e6))
    return rd_fail(error, REDIST_INVALID, "\"%s\" must be a number, %s", key,
                   is_rate ? "1 or more" : "from 0 to 1e6");
  return REDIST_OK;
}

static redist_status read_network(json_t *root, const char *name, rd_network *network,
                                  redist_error *error) {
  static const char *const keys[] = {"latency_seconds", "message_seconds", "bytes_per_second",
                                     NULL};
  json_t *object = json_object_get(root, name);
  if (!object)
    return REDIST_OK;
  RD_TRY(rd_json_check_keys(object, name, keys, error));
  RD_TRY(read_number(object, keys[0], false, &network->latency_seconds, error));
  RD_TRY(read_number(object, keys[1], false, &network->message_seconds, error));
  return read_number(object, keys[2], true, &network->bytes_per_second, error);
}

static redist_status read_profile(json_t *root, rd_profile *profile, redist_error *error) {
  static const char *const keys[] = {"version",     "ranks_per_node", "copy_bytes_per_second",
                                     "within_node", "between_nodes",  NULL};
  RD_TRY(rd_json_check_keys(root, "a profile", keys, error));
  if (rd_json_natural(json_object_get(root, "version")) != PROFILE_VERSION)
    return rd_fail(error, REDIST_UNSUPPORTED, "a profile needs \"version\": %d, as a number",
                   PROFILE_VERSION);
  const json_t *ranks = json_object_get(root, "ranks_per_node");
  if (ranks)
    profile->ranks_per_node = rd_json_natural(ranks);
  if (profile->ranks_per_node < 1 || profile->ranks_per_node > REDIST_MAX_DEVICES)
    return rd_fail(error, REDIST_INVALID, "\"ranks_per_node\" must be an integer from 1 to %d",
                   REDIST_MAX_DEVICES);
  RD_TRY(read_number(root, "copy_bytes_per_second", true, &profile->copy_bytes_per_second, error));
  RD_TRY(read_network(root, "within_node", &profile->within_node, error));
  return read_network(root, "between_nodes", &profile->between_nodes, error);
}

redist_status rd_profile_parse(const char *text, size_t length, rd_profile *profile,
                               redist_error *error) {
  if (length > RD_MAX_PROFILE_BYTES)
    return rd_fail(error, REDIST_LIMIT, "a profile may have at most %d bytes",
                   RD_MAX_PROFILE_BYTES);
  size_t start = rd_byte_order_mark(text, length);
  json_error_t fault;
  json_t *root = json_loadb(text + start, length - start, JSON_REJECT_DUPLICATES, &fault);
  if (!root)
    return rd_fail(error, REDIST_INVALID, "line %d: %s", fault.line, fault.text);
  rd_profile read = *profile;
  redist_status status = read_profile(root, &read, error);
  json_decref(root);
  if (status == REDIST_OK)
    *profile = read;
  return status;
}
