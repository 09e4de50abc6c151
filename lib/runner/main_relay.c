#include "runner/main_relay.h"

#include <errno.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "runner/npy_header.h"

static bool rt_relay_write(const char *path, int count, const redist_host_array *arrays) {
  FILE *file = fopen(path, "wb");
  bool written = file != NULL;
  for (const redist_host_array *array = arrays; written && array < arrays + count; array++)
    written = array->bytes == 0 || fwrite(array->data, (size_t)array->bytes, 1, file) == 1;
  return file && fclose(file) == 0 && written;
}

/* Gives up if the folder goes, as it does when the other side ends. */
static bool rt_relay_read(const char *folder, const char *path, int count,
                          const redist_host_array *arrays) {
  FILE *file;
  while (!(file = fopen(path, "rb")) && errno == ENOENT && access(folder, F_OK) == 0)
    nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
  if (!file)
    return false;
  bool read = true;
  for (const redist_host_array *array = arrays; read && array < arrays + count; array++)
    read = array->bytes == 0 || fread(array->data, (size_t)array->bytes, 1, file) == 1;
  read = read && fgetc(file) != EOF;
  return fclose(file) == 0 && remove(path) == 0 && read;
}

RT_API int rt_relay_call(void *user, int64_t index, int argument_count,
                         const redist_host_array *arguments, int result_count,
                         const redist_host_array *results) {
  rt_relay *relay = user;
  rt_npy_text path = {0};
  rt_npy_print(&path, "%s/", relay->folder);
  const char *name = path.data + path.length;
  rt_npy_print(&path, "%d-%lld", relay->rank, (long long)relay->call_count++);
  if (!rt_relay_write(path.data, argument_count, arguments) ||
      printf("redist-callback %lld %s\n", (long long)index, name) < 0 || fflush(stdout) != 0)
    return 1;
  rt_npy_print(&path, ".answer");
  return result_count > 0 && !rt_relay_read(relay->folder, path.data, result_count, results);
}
