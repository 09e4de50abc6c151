/* An anonymous file, which a neighbour opens through the owner's entry in /proc. */
#include "runtime/transport/shm/segment.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/base/pool.h"

/* Asks Linux 6.1 and later for huge pages. C libraries of that age do not have the name. */
enum { RT_MADV_COLLAPSE = 25 };

/* Huge pages need an aligned address. This finds one that is free now, or gives NULL. */
static void *rt_find_aligned_gap(size_t bytes) {
  char *gap = mmap(NULL, bytes + RT_HUGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (gap == MAP_FAILED)
    return NULL;
  munmap(gap, bytes + RT_HUGE_PAGE);
  return gap + -(uintptr_t)gap % RT_HUGE_PAGE;
}

static bool rt_segment_map(int descriptor, int64_t bytes, int64_t reserved, rt_segment *segment) {
  void *hint = reserved >= RT_HUGE_PAGE ? rt_find_aligned_gap((size_t)bytes) : NULL;
  void *base = mmap(hint, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (base == MAP_FAILED)
    return false;
  if (hint)
    madvise(base, (size_t)reserved, RT_MADV_COLLAPSE);
  *segment = (rt_segment){base, bytes};
  return true;
}

/* Reserving the pages now turns a later SIGBUS into a failure here. */
static int rt_open_anonymous_file(int64_t bytes, int64_t reserved) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || (rlim_t)bytes > limit.rlim_cur)
    return -1;
#ifdef MFD_CLOEXEC
  int descriptor = memfd_create("redist", MFD_CLOEXEC);
  if (descriptor < 0 ||
      (ftruncate(descriptor, bytes) == 0 && posix_fallocate(descriptor, 0, reserved) == 0))
    return descriptor;
  close(descriptor);
#endif
  return -1;
}

RT_API bool rt_segment_create(int64_t bytes, int64_t reserved, rt_segment *segment,
                              rt_segment_offer *offer) {
  *offer = (rt_segment_offer){0};
  int descriptor = rt_open_anonymous_file(bytes, reserved);
  if (descriptor < 0)
    return false;
  struct stat file;
  if (fstat(descriptor, &file) != 0 || !rt_segment_map(descriptor, bytes, reserved, segment)) {
    close(descriptor);
    return false;
  }
  *offer = (rt_segment_offer){getpid(), descriptor, (int64_t)file.st_dev, (int64_t)file.st_ino,
                              bytes,    reserved};
  return true;
}

RT_API bool rt_segment_attach(const rt_segment_offer *offer, rt_segment *segment) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%" PRId64 "/fd/%" PRId64, offer->process, offer->descriptor);
  /* In another container, the same number is another process. */
  struct stat file;
  if (offer->bytes == 0 || stat(path, &file) != 0 || (int64_t)file.st_dev != offer->device ||
      (int64_t)file.st_ino != offer->inode)
    return false;
  int descriptor = open(path, O_RDWR | O_CLOEXEC);
  if (descriptor < 0)
    return false;
  bool mapped = rt_segment_map(descriptor, offer->bytes, offer->reserved, segment);
  close(descriptor);
  return mapped;
}

RT_API void rt_segment_withdraw(const rt_segment_offer *offer) {
  if (offer->bytes > 0)
    close((int)offer->descriptor);
}

RT_API void rt_segment_detach(rt_segment *segment) {
  if (segment->base)
    munmap(segment->base, (size_t)segment->bytes);
  *segment = (rt_segment){0};
}
