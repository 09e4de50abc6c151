/* Reading a whole file, and replacing files all or not at all. */
#define _DEFAULT_SOURCE
#include "support/files.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/access.h"

static bool is_standard(const char *path) {
  return strcmp(path, "-") == 0;
}

static redist_status system_failure(redist_error *error, const char *verb, const char *path) {
  return rd_fail(error, REDIST_INVALID, "cannot %s '%s': %s", verb, path, strerror(errno));
}

static redist_status too_large(redist_error *error, const char *path) {
  return rd_fail(error, REDIST_LIMIT, "'%s' is larger than the limit of %d MiB", path,
                 RD_MAX_INPUT_BYTES >> 20);
}

/* Into the heap, where a refused input does not stay. The caller frees *data. */
static redist_status read_stream(FILE *stream, const char *path, char **data, size_t *length,
                                 redist_error *error) {
  for (size_t capacity = 1 << 16; !feof(stream); capacity *= 2) {
    size_t room = capacity < RD_MAX_INPUT_BYTES ? capacity : RD_MAX_INPUT_BYTES + 1;
    char *grown = realloc(*data, room);
    if (!grown)
      return rd_fail(error, REDIST_NO_MEMORY, "out of memory");
    *data = grown;
    *length += fread(grown + *length, 1, room - *length, stream);
    if (ferror(stream))
      return system_failure(error, "read", path);
    if (*length > RD_MAX_INPUT_BYTES)
      return too_large(error, path);
  }
  return REDIST_OK;
}

static redist_status append(rd_text *contents, const char *data, size_t length) {
  rd_text_append(contents, data, length);
  return REDIST_OK;
}

static redist_status append_guarded(rd_text *contents, const char *data, size_t length,
                                    redist_error *error) {
  RD_RETURN_GUARDED(contents->arena, error, append(contents, data, length));
}

redist_status rd_file_read(const char *path, rd_text *contents, redist_error *error) {
  FILE *stream = is_standard(path) ? stdin : fopen(path, "rb");
  if (!stream)
    return system_failure(error, "open", path);
  char *data = NULL;
  size_t length = 0;
  redist_status status = read_stream(stream, path, &data, &length, error);
  if (stream != stdin)
    fclose(stream);
  if (status == REDIST_OK)
    status = append_guarded(contents, data, length, error);
  free(data);
  return status;
}

/* Where a file's bytes go first, and the name that they then take. */
typedef struct {
  const char *draft, *target;
  bool created;
} destination;

/* The one name of a file that need not exist yet: links followed, in its real directory. */
static const char *real_name(redist_arena *arena, const char *path) {
  enum { MOST_LINKS = 40 };
  char found[PATH_MAX];
  for (int links = 0; links < MOST_LINKS; links++) {
    if (!realpath(dirname(rd_string(arena, path, strlen(path))), found))
      break;
    const char *directory = rd_string(arena, found, strlen(found)), *slash = strrchr(path, '/');
    path = rd_format(arena, "%s/%s", directory, slash ? slash + 1 : path);
    ssize_t length = readlink(path, found, sizeof found);
    if (length <= 0)
      break;
    path = rd_format(arena, "%s/%.*s", *found == '/' ? "" : directory, (int)length, found);
  }
  return path;
}

/* Devices and pipes cannot be replaced, so they get no draft. */
static destination destination_of(redist_arena *arena, const char *path, int number) {
  destination place = {.target = path};
  struct stat existing;
  if (is_standard(path) || (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode)))
    return place;
  place.target = real_name(arena, path);
  place.draft = rd_format(arena, "%s.%ld.%d.tmp", place.target, (long)getpid(), number);
  return place;
}

static FILE *open_draft(destination *place) {
  int draft = rd_create_in_place_of(place->draft, place->target);
  place->created = draft >= 0;
  FILE *stream = place->created ? fdopen(draft, "wb") : NULL;
  if (place->created && !stream)
    close(draft);
  return stream;
}

static redist_status write_one(const rd_file *file, destination *place, redist_error *error) {
  FILE *stream = stdout;
  if (!is_standard(file->path))
    stream = place->draft ? open_draft(place) : fopen(place->target, "wb");
  if (!stream)
    return system_failure(error, "write", file->path);
  bool written = !file->length || fwrite(file->data, 1, file->length, stream) == file->length;
  bool closed = (stream == stdout ? fflush(stream) : fclose(stream)) == 0;
  return written && closed ? REDIST_OK : system_failure(error, "write", file->path);
}

static redist_status write_all(const rd_file *files, destination *places, int count,
                               redist_error *error) {
  for (int i = 0; i < count; i++)
    for (int j = 0; j < i; j++)
      if ((places[i].draft || is_standard(files[i].path)) &&
          strcmp(places[i].target, places[j].target) == 0)
        return rd_fail(error, REDIST_INVALID, "'%s' is named for two outputs", files[i].path);
  for (int i = 0; i < count; i++)
    if (places[i].draft)
      RD_TRY(write_one(&files[i], &places[i], error));
  for (int i = 0; i < count; i++)
    if (!places[i].draft)
      RD_TRY(write_one(&files[i], &places[i], error));
  for (int i = 0; i < count; i++) {
    if (places[i].draft && rename(places[i].draft, places[i].target) != 0)
      return system_failure(error, "write", files[i].path);
    places[i].created = false;
  }
  return REDIST_OK;
}

static redist_status replace_all(redist_arena *arena, const rd_file *files, int count,
                                 redist_error *error) {
  destination *places = RD_NEW(arena, destination, count);
  for (int i = 0; i < count; i++)
    places[i] = destination_of(arena, files[i].path, i);
  redist_status status = write_all(files, places, count, error);
  for (int i = 0; i < count; i++)
    if (places[i].created)
      remove(places[i].draft);
  return status;
}

redist_status rd_files_write(redist_arena *arena, const rd_file *files, int count,
                             redist_error *error) {
  RD_RETURN_GUARDED(arena, error, replace_all(arena, files, count, error));
}

bool rd_is_same_file(const char *a, const char *b) {
  struct stat first, second;
  return !is_standard(a) && !is_standard(b) && stat(a, &first) == 0 && stat(b, &second) == 0 &&
         S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
