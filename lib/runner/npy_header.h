/* The header of a NumPy .npy file, in versions 1 to 3 of the format. */
#ifndef RT_NPY_HEADER_H
#define RT_NPY_HEADER_H

#include "runtime/program/runtime.h"

enum {
  RT_NPY_MAX_DIMS = REDIST_MAX_DIMS + REDIST_MAX_AXES,
  RT_NPY_MAX_HEADER_BYTES = 1 << 16,
  RT_NPY_TEXT_BYTES = RT_NPY_MAX_HEADER_BYTES / 2
};

/* A bounded, terminated string; a zeroed one is empty. What does not fit is dropped. */
typedef struct {
  size_t length;
  bool overflowed;
  char data[RT_NPY_TEXT_BYTES];
} rt_npy_text;

RT_API void rt_npy_print(rt_npy_text *text, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* As a Python tuple without spaces, with `?` for a negative extent. */
RT_API void rt_npy_print_shape(rt_npy_text *text, int dim_count, const int64_t *extents);

typedef struct {
  rt_npy_text type; /* The Python literal under 'descr', in single quotes and without spaces. */
  bool fortran_order;
  int dim_count;
  int64_t extents[RT_NPY_MAX_DIMS];
  int64_t data_offset;
} rt_npy_header;

/* Takes a file's first RT_NPY_MAX_HEADER_BYTES, or all of a shorter file. On failure, says in
 * `why` what was expected and found. */
RT_API bool rt_npy_parse_header(const unsigned char *bytes, size_t length, rt_npy_header *header,
                                rt_npy_text *why);
/* Fills `bytes`, of RT_NPY_MAX_HEADER_BYTES, for an array in C order, and sets data_offset. */
RT_API void rt_npy_format_header(rt_npy_header *header, unsigned char *bytes);

#endif
