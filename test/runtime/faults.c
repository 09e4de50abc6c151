/* The linker fixes these names. */
#include "faults.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/uio.h>

#include "runtime/base/pool.h"

fault_state faults;

static bool strikes(int64_t *countdown) {
  if (*countdown == 0)
    return false;
  return --*countdown == 0;
}

static void *counted(void *block) {
  faults.live_blocks += block != NULL;
  return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__(malloc) __real_malloc;
__typeof__(calloc) __real_calloc;
__typeof__(realloc) __real_realloc;
__typeof__(free) __real_free;
__typeof__(rt_pool_allocate) __real_rt_pool_allocate;
__typeof__(mmap) __real_mmap;
__typeof__(munmap) __real_munmap;
__typeof__(memfd_create) __real_memfd_create;
__typeof__(process_vm_readv) __real_process_vm_readv;

void *__wrap_malloc(size_t size) {
  return strikes(&faults.allocation_countdown) ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size) {
  return strikes(&faults.allocation_countdown) ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size) {
  if (!block)
    return __wrap_malloc(size);
  return strikes(&faults.allocation_countdown) ? NULL : __real_realloc(block, size);
}

void __wrap_free(void *block) {
  faults.live_blocks -= block != NULL;
  __real_free(block);
}

/* Any of a pool's allocations could be the one that needs a new block. */
void *__wrap_rt_pool_allocate(rt_pool *pool, int64_t count, int64_t size) {
  return strikes(&faults.allocation_countdown) ? NULL : __real_rt_pool_allocate(pool, count, size);
}

void *__wrap_mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset) {
  if (strikes(flags & MAP_SHARED ? &faults.sharing_countdown : &faults.allocation_countdown))
    return MAP_FAILED;
  void *base = __real_mmap(address, bytes, protection, flags, file, offset);
  faults.live_mappings += base != MAP_FAILED;
  return base;
}

int __wrap_munmap(void *base, size_t bytes) {
  faults.live_mappings--;
  return __real_munmap(base, bytes);
}

int __wrap_memfd_create(const char *name, unsigned flags) {
  return strikes(&faults.sharing_countdown) ? -1 : __real_memfd_create(name, flags);
}

ssize_t __wrap_process_vm_readv(pid_t process, const struct iovec *to, unsigned long to_count,
                                const struct iovec *from, unsigned long from_count,
                                unsigned long flags) {
  if (faults.denies_process_reads)
    return -1;
  return __real_process_vm_readv(process, to, to_count, from, from_count, flags);
}
/* NOLINTEND(bugprone-reserved-identifier) */
