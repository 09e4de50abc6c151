/* Elements as NumPy types. */
#ifndef RT_NPY_TYPE_H
#define RT_NPY_TYPE_H

#include "runner/npy_header.h"

/* How a file holds an element. A packed record lacks the padding that C gives it. */
typedef struct {
  const redist_element *element;
  bool packed;
} rt_npy_type;

/* In the spelling of rt_npy_header.type. */
RT_API void rt_npy_print_type(rt_npy_text *text, rt_npy_type type);
/* Sets type->packed so that it is the type `found`, or says in `why` how they differ. */
RT_API bool rt_npy_match_type(rt_npy_type *type, const char *found, rt_npy_text *why);
RT_API int64_t rt_npy_type_size(rt_npy_type type);

/* Copies elements that are adjacent in a file to `stride` bytes apart. Leaves padding alone. */
RT_API void rt_npy_unpack(rt_npy_type type, char *memory, int64_t stride, const char *file,
                          int64_t count);

#endif
