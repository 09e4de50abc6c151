/* A list of chunks, newest first, each filled from its start. */
#include "support/arena.h"

#include <limits.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "support/error.h"

/* Under AddressSanitizer each allocation is its own chunk, so that overruns are caught. */
#ifdef __SANITIZE_ADDRESS__
enum { CHUNK_BYTES = 0, GRAIN = 1 };
#else
enum { CHUNK_BYTES = 64 << 10, GRAIN = alignof(max_align_t) };
#endif

typedef struct chunk {
  struct chunk *older;
  size_t used, capacity;
  alignas(max_align_t) char bytes[];
} chunk;

struct redist_arena {
  chunk *newest;
  rd_guard *guard;
};

redist_arena *redist_arena_create(void) {
  return calloc(1, sizeof(redist_arena));
}

void redist_arena_destroy(redist_arena *arena) {
  if (!arena)
    return;
  rd_arena_release(arena, (rd_mark){0});
  free(arena);
}

jmp_buf *rd_guard_enter(rd_guard *guard, redist_arena *arena, redist_error *error) {
  guard->arena = arena;
  guard->error = error;
  guard->outer = arena->guard;
  arena->guard = guard;
  return &guard->exhausted;
}

void rd_guard_leave(rd_guard *guard) {
  guard->arena->guard = guard->outer;
}

void rd_exhausted(redist_arena *arena) {
  rd_guard *guard = arena->guard;
  rd_fail(guard->error, REDIST_NO_MEMORY, "out of memory");
  rd_guard_leave(guard);
  longjmp(guard->exhausted, 1);
}

static chunk *add_chunk(redist_arena *arena, size_t bytes) {
  size_t capacity = arena->newest ? CHUNK_BYTES : CHUNK_BYTES / 8; /* Most arenas stay small. */
  capacity = bytes > capacity ? bytes : capacity;
  chunk *added = malloc(sizeof(chunk) + capacity);
  if (!added)
    rd_exhausted(arena);
  *added = (chunk){.older = arena->newest, .capacity = capacity};
  return arena->newest = added;
}

void *rd_allocate(redist_arena *arena, size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
    rd_exhausted(arena);
  bytes = (bytes + GRAIN - 1) / GRAIN * GRAIN;
  chunk *home = arena->newest;
  if (!home || bytes > home->capacity - home->used)
    home = add_chunk(arena, bytes);
  void *memory = home->bytes + home->used;
  home->used += bytes;
  return memset(memory, 0, bytes);
}

void *rd_duplicate(redist_arena *arena, const void *items, size_t count, size_t size) {
  void *copy = rd_allocate(arena, count, size);
  return count ? memcpy(copy, items, count * size) : copy;
}

char *rd_string(redist_arena *arena, const char *text, size_t length) {
  char *copy = rd_allocate(arena, length + 1, 1);
  return length ? memcpy(copy, text, length) : copy;
}

rd_mark rd_arena_mark(const redist_arena *arena) {
  return (rd_mark){arena->newest, arena->newest ? arena->newest->used : 0};
}

void rd_arena_release(redist_arena *arena, rd_mark mark) {
  while (arena->newest != mark.chunk) {
    chunk *older = arena->newest->older;
    free(arena->newest);
    arena->newest = older;
  }
  if (arena->newest)
    arena->newest->used = mark.used;
}

void *rd_grow(redist_arena *arena, void *items, int count, int *capacity, size_t size) {
  if (count < *capacity)
    return items;
  if (count > INT_MAX / 2)
    rd_exhausted(arena);
  *capacity = count < 2 ? 4 : 2 * count;
  void *grown = rd_allocate(arena, (size_t)*capacity, size);
  return count ? memcpy(grown, items, (size_t)count * size) : grown;
}
