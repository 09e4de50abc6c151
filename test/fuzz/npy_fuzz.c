/* Any bytes give a header or a reason, and a header that is written reads back the same. */
#include <stdlib.h>
#include <string.h>

#include "runner/npy_type.h"

static void require(bool holds) {
  if (!holds)
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  rt_npy_header header, again;
  rt_npy_text why = {0};
  if (!rt_npy_parse_header(data, size, &header, &why)) {
    require(why.length > 0);
    return 0;
  }
  require(header.data_offset <= (int64_t)size);

  const redist_element f32 = {.kind = REDIST_FLOAT, .name = "f32", .bits = 32, .size = 4};
  rt_npy_type type = {.element = &f32};
  require(rt_npy_match_type(&type, header.type.data, &why) == (why.length == 0));

  unsigned char bytes[RT_NPY_MAX_HEADER_BYTES];
  rt_npy_format_header(&header, bytes);
  require(rt_npy_parse_header(bytes, (size_t)header.data_offset, &again, &why));
  require(strcmp(header.type.data, again.type.data) == 0 && header.dim_count == again.dim_count);
  require(memcmp(header.extents, again.extents, sizeof header.extents) == 0);
  return 0;
}
