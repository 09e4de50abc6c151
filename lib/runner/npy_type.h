/* Elements as NumPy types. */
#ifndef RT_NPY_TYPE_H
#define RT_NPY_TYPE_H

#include "runner/npy_header.h"

/* How a file holds an element. */
typedef struct {
  const redist_element *element;
  bool packed; /* A record lacks the padding that C gives it. */
  /* For each scalar in the element, whether it has the other byte order. A scalar takes eight
   * bytes of the header or more. */
  unsigned char swapped[RT_NPY_TEXT_BYTES / 8 / 8];
} rt_npy_type;

/* In the spelling of rt_npy_header.type. */
RT_API void rt_npy_print_type(rt_npy_text *text, const redist_element *element, bool packed);
/* Sets the rest of `type` so that it is the type `found`, or says in `why` how they differ. */
RT_API bool rt_npy_match_type(rt_npy_type *type, const char *found, rt_npy_text *why);
RT_API int64_t rt_npy_type_size(const rt_npy_type *type);

/* Copies elements that are adjacent in a file to `stride` bytes apart. Leaves padding alone. */
RT_API void rt_npy_unpack(const rt_npy_type *type, char *memory, int64_t stride, const char *file,
                          int64_t count);

#endif
