/* An archive's members may be compressed, so ranks cannot read their tiles from it directly. */
#define _DEFAULT_SOURCE
#include "archives.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#include <zip.h>

#include "support/error.h"

static bool is_archive(const char *path) {
  size_t length = strlen(path);
  return length > 4 && strcasecmp(path + length - 4, ".npz") == 0;
}

/* What follows `option` in the word, or NULL. */
static const char *value_of(const char *word, const char *option) {
  return strncmp(word, option, strlen(option)) == 0 ? word + strlen(option) : NULL;
}

static const char *port_name(const json_t *function, const char *side, size_t index) {
  return json_string_value(
      json_object_get(json_array_get(json_object_get(function, side), index), "name"));
}

/* A folder of its own keeps the member's name, for the program's messages. */
static redist_status make_folder(rd_archives *self, const char **folder, redist_error *error) {
  char *path = (char *)rd_format(self->arena, "%s/npz-XXXXXX", self->folder);
  if (!mkdtemp(path))
    return rd_fail(error, REDIST_INVALID, "cannot make %s: %s", path, strerror(errno));
  RD_PUSH(self->arena, &self->loose, *folder = path);
  return REDIST_OK;
}

static const char *copy_member(zip_t *archive, zip_uint64_t index, const char *path) {
  zip_file_t *member = zip_fopen_index(archive, index, 0);
  if (!member)
    return zip_strerror(archive);
  FILE *file = fopen(path, "wb");
  char bytes[1 << 16];
  zip_int64_t count = 0;
  bool written = file != NULL;
  while (written && (count = zip_fread(member, bytes, sizeof bytes)) > 0)
    written = fwrite(bytes, 1, (size_t)count, file) == (size_t)count;
  zip_fclose(member);
  if ((file && fclose(file) != 0) || !written)
    return strerror(errno);
  return count < 0 ? "the archive is damaged" : NULL;
}

/* A donated argument also answers to its result's name, so that a run can go on from the last. */
static zip_int64_t find_argument(rd_archives *self, zip_t *archive, const json_t *function,
                                 size_t argument) {
  const json_t *donated = json_object_get(
      json_array_get(json_object_get(function, "arguments"), argument), "donated_to");
  zip_int64_t index = zip_name_locate(
      archive, rd_format(self->arena, "%s.npy", port_name(function, "arguments", argument)), 0);
  if (index >= 0 || !donated)
    return index;
  const char *result = port_name(function, "results", (size_t)json_integer_value(donated));
  return zip_name_locate(archive, rd_format(self->arena, "%s.npy", result), 0);
}

/* Fills in the file of each argument that the archive has. */
static redist_status extract(rd_archives *self, const char *path, const json_t *function,
                             rd_words files, redist_error *error) {
  const char *folder = NULL, *fault = NULL;
  RD_TRY(make_folder(self, &folder, error));
  int code = 0;
  zip_t *archive = zip_open(path, ZIP_RDONLY, &code);
  if (!archive) {
    zip_error_t cause;
    zip_error_init_with_code(&cause, code);
    rd_fail(error, REDIST_INVALID, "%s: cannot read: %s", path, zip_error_strerror(&cause));
    zip_error_fini(&cause);
    return REDIST_INVALID;
  }
  for (int k = 0; k < files.count && !fault; k++) {
    zip_int64_t index = find_argument(self, archive, function, (size_t)k);
    if (index < 0)
      continue;
    const char *name = port_name(function, "arguments", (size_t)k);
    char *file = (char *)rd_format(self->arena, "%s/%d-%.100s.npy", folder, k, name);
    for (char *slash = file + strlen(folder) + 1; (slash = strchr(slash, '/'));)
      *slash = '_';
    RD_PUSH(self->arena, &self->loose, file);
    fault = files.items[k] ? "an earlier archive has it too"
                           : copy_member(archive, (zip_uint64_t)index, file);
    files.items[k] = file;
    if (fault)
      rd_fail(error, REDIST_INVALID, "%s: cannot take '%s': %s", path, name, fault);
  }
  zip_discard(archive);
  return fault ? REDIST_INVALID : REDIST_OK;
}

/* The .npy files serve, in order, the arguments that no archive has. */
static redist_status order_inputs(rd_archives *self, const json_t *function, rd_words inputs,
                                  rd_words *words, redist_error *error) {
  int count = (int)json_array_size(json_object_get(function, "arguments")), archives = 0, next = 0;
  rd_words files = {RD_NEW(self->arena, const char *, count), count, 0}, loose = {0};
  for (int i = 0; i < inputs.count; i++) {
    archives += is_archive(inputs.items[i]);
    if (is_archive(inputs.items[i]))
      RD_TRY(extract(self, inputs.items[i], function, files, error));
    else
      RD_PUSH(self->arena, &loose, inputs.items[i]);
  }
  for (int k = 0; archives && k < count; k++) {
    if (!files.items[k] && next == loose.count)
      return rd_fail(error, REDIST_INVALID, "no input holds the argument '%s'",
                     port_name(function, "arguments", (size_t)k));
    RD_PUSH(self->arena, words, files.items[k] ? files.items[k] : loose.items[next++]);
  }
  while (next < loose.count)
    RD_PUSH(self->arena, words, loose.items[next++]);
  return REDIST_OK;
}

static redist_status plan_packing(rd_archives *self, const json_t *function, const char *archive,
                                  rd_words *words, redist_error *error) {
  /* The results would otherwise be computed, and then lost. */
  const char *slash = strrchr(archive, '/');
  const char *parent = slash ? rd_string(self->arena, archive, (size_t)(slash - archive) + 1) : ".";
  if (access(parent, W_OK) != 0)
    return rd_fail(error, REDIST_INVALID, "%s: cannot write: %s", archive, strerror(errno));
  rd_packing packing = {.archive = archive};
  RD_TRY(make_folder(self, &packing.folder, error));
  for (size_t k = 0; k < json_array_size(json_object_get(function, "results")); k++) {
    RD_PUSH(self->arena, &packing.names,
            rd_format(self->arena, "%s.npy", port_name(function, "results", k)));
    RD_PUSH(self->arena, &self->loose, rd_format(self->arena, "%s/out%zu.npy", packing.folder, k));
  }
  RD_PUSH(self->arena, &self->packings, packing);
  RD_PUSH(self->arena, words, rd_format(self->arena, "-o=%s", packing.folder));
  return REDIST_OK;
}

/* Takes one call's words from the front of `given`. */
static redist_status unpack_call(rd_archives *self, const json_t *report, rd_words *given,
                                 rd_words *words, redist_error *error) {
  const json_t *function = json_object_size(report) == 1
                               ? json_object_iter_value(json_object_iter((json_t *)report))
                               : NULL;
  rd_words inputs = {0}, outputs = {0};
  for (bool named = false; given->count > 0; given->items++, given->count--) {
    const char *word = *given->items, *entry = value_of(word, "--entry=");
    if (entry && named)
      break;
    named |= entry != NULL;
    function = entry ? json_object_get(report, entry) : function;
    rd_words *list = *word != '-'                                ? &inputs
                     : value_of(word, "-o=") && is_archive(word) ? &outputs
                                                                 : words;
    RD_PUSH(self->arena, list, word);
  }
  /* With no function, the program itself says what is wrong. */
  if (!function)
    return REDIST_OK;
  for (int i = 0; i < outputs.count; i++)
    RD_TRY(plan_packing(self, function, value_of(outputs.items[i], "-o="), words, error));
  return order_inputs(self, function, inputs, words, error);
}

redist_status rd_archives_unpack(rd_archives *archives, const json_t *report, rd_words *calls,
                                 redist_error *error) {
  rd_words given = *calls;
  *calls = (rd_words){0};
  while (given.count > 0)
    RD_TRY(unpack_call(archives, report, &given, calls, error));
  return REDIST_OK;
}

/* libzip writes beside the archive, and replaces it only when all is written. */
static redist_status pack(redist_arena *arena, const rd_packing *packing, redist_error *error) {
  zip_t *archive = zip_open(packing->archive, ZIP_CREATE | ZIP_TRUNCATE, NULL);
  if (!archive)
    return rd_fail(error, REDIST_INVALID, "%s: cannot write an archive there", packing->archive);
  bool packed = true;
  for (int k = 0; packed && k < packing->names.count; k++) {
    zip_source_t *file =
        zip_source_file(archive, rd_format(arena, "%s/out%d.npy", packing->folder, k), 0, -1);
    packed = file && zip_file_add(archive, packing->names.items[k], file, ZIP_FL_ENC_UTF_8) >= 0;
    if (!packed)
      zip_source_free(file);
    packed = packed && zip_set_file_compression(archive, (zip_uint64_t)k, ZIP_CM_STORE, 0) == 0;
  }
  if (packed && zip_close(archive) == 0)
    return REDIST_OK;
  rd_fail(error, REDIST_INVALID, "%s: cannot write: %s", packing->archive, zip_strerror(archive));
  zip_discard(archive);
  return REDIST_INVALID;
}

redist_status rd_archives_pack(const rd_archives *archives, redist_error *error) {
  for (int i = 0; i < archives->packings.count; i++) {
    const rd_packing *packing = &archives->packings.items[i];
    if (access(rd_format(archives->arena, "%s/out0.npy", packing->folder), F_OK) == 0)
      RD_TRY(pack(archives->arena, packing, error));
  }
  return REDIST_OK;
}

void rd_archives_remove_loose(const rd_archives *archives) {
  for (int i = archives->loose.count - 1; i >= 0; i--)
    remove(archives->loose.items[i]);
}
