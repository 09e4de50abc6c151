/* Parses any text as StableHLO's attributes. The dimensions of a convolution that is accepted must
 * be permutations. */
#include <stdlib.h>

#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/base/syntax.h"

static redist_status parse(redist_arena *arena, const char *text, size_t size) {
  static const char *const words[] = {"LT", "offset_dims", "index_vector_dim", NULL};
  rd_scanner scanner = rd_scan(arena, text, size, NULL);
  if (!words[rd_hlo_scan_choice(&scanner, words)])
    abort();
  scanner = rd_scan(arena, text, size, NULL);
  rd_hlo_scan_fields(&scanner, words);
  scanner = rd_scan(arena, text, size, NULL);
  const rd_integers *dims = rd_hlo_scan_convolution(&scanner);
  RD_TRY(rd_scan_finish(&scanner));
  for (int i = 0; i < 3; i++)
    if (dims[i].count < 2 || !rd_list_is_dims(dims[i], dims[i].count))
      abort();
  return REDIST_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  redist_arena *arena = redist_arena_create();
  parse(arena, (const char *)data, size);
  redist_arena_destroy(arena);
  return 0;
}
