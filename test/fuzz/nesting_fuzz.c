/* The scans that come before MLIR's readers stay within any file. */
#include "dialect/bytecode.h"
#include "dialect/nesting.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  redist_arena *arena = redist_arena_create();
  rd_text_excess(arena, mlirStringRefCreate(rd_string(arena, (const char *)data, size), size),
                 &(const char *){0});
  rd_bytecode_excess(arena, mlirStringRefCreate((const char *)data, size));
  redist_arena_destroy(arena);
  return 0;
}
