/* The linker fixes these names. */
#include "faults.h"

#include <mpi.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>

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
__typeof__(MPI_Type_create_hvector) __real_MPI_Type_create_hvector;
__typeof__(sched_getaffinity) __real_sched_getaffinity;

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

/* MPI itself raises the error, so that it goes to the handler that MPI chooses. */
int __wrap_MPI_Type_create_hvector(int count, int length, MPI_Aint stride, MPI_Datatype item,
                                   MPI_Datatype *type) {
  count = strikes(&faults.datatype_countdown) ? -1 : count;
  return __real_MPI_Type_create_hvector(count, length, stride, item, type);
}

int __wrap_sched_getaffinity(pid_t process, size_t bytes, cpu_set_t *set) {
  if (faults.processors == 0)
    return __real_sched_getaffinity(process, bytes, set);
  CPU_ZERO(set);
  for (int cpu = 0; cpu < 64; cpu++)
    if (faults.processors >> cpu & 1)
      CPU_SET(cpu, set);
  return 0;
}
/* NOLINTEND(bugprone-reserved-identifier) */
