/* Applies a routine of LAPACK to each matrix of a batch.
 *
 * The constants of such a kernel are the rt_lapack_type, the number of batch dimensions, and four
 * settings. Its last three results are scratch: elements, real numbers and integers. LAPACK is
 * column-major, so it sees each matrix of a tile transposed. */
#ifndef RT_LAPACK_BATCH_H
#define RT_LAPACK_BATCH_H

#include <stdbool.h>

#include "runtime/program/operand.h"

typedef enum {
  RT_LAPACK_F32,
  RT_LAPACK_F64,
  RT_LAPACK_COMPLEX_F32,
  RT_LAPACK_COMPLEX_F64
} rt_lapack_type;

/* A vector has one column, and a scalar one cell. */
typedef struct {
  void *data;
  int rows, columns, leading;
  int64_t bytes;
} rt_lapack_array;

enum { RT_LAPACK_MAX_ARRAYS = 6, RT_LAPACK_SETTING_COUNT = 4 };

/* One member of the batch. */
typedef struct {
  rt_lapack_type type;
  bool is_complex;
  int64_t real_size, size;
  int settings[RT_LAPACK_SETTING_COUNT];
  char letters[RT_LAPACK_SETTING_COUNT]; /* The same, for those that LAPACK takes as a character. */
  rt_lapack_array in[RT_LAPACK_MAX_ARRAYS], out[RT_LAPACK_MAX_ARRAYS];
  int result_count;
  rt_lapack_array work, reals, integers;
} rt_lapack;

/* `kinds` has a letter for each tile but the scratch, as in "T>TII": T for the element, R and C for
 * its real and complex kin, and I for an int. */
RT_API int rt_lapack_batch(const rt_operand *tiles, const int64_t *constants, const char *kinds,
                           void (*routine)(rt_lapack *));
RT_API bool rt_lapack_is_complex(const int64_t *constants);

/* Copies an operand to memory that LAPACK may overwrite. */
RT_API void rt_lapack_copy(void *to, const rt_lapack_array *from);
/* Takes this many elements from the front of the scratch. */
RT_API void *rt_lapack_take(rt_lapack *call, int64_t count);
/* An array is read as real numbers, two for each complex one. */
RT_API double rt_lapack_real(const rt_lapack *call, const void *data, int64_t index);
RT_API void rt_lapack_set_real(const rt_lapack *call, void *data, int64_t index, double value);
/* Whether the first operand holds an infinity or NaN, on which an iteration may print or never end.
 * If so, the results are zero, and the last of them says that LAPACK refused the matrix. */
RT_API bool rt_lapack_refuses(const rt_lapack *call);

/* Picks the routine for the call's type. Fortran takes a length for each character, last. */
#define RT_LAPACK_REAL(call, name) ((call)->real_size == 4 ? s##name##_ : d##name##_)
#define RT_LAPACK_COMPLEX(call, name) ((call)->real_size == 4 ? c##name##_ : z##name##_)
#define RT_LAPACK_EITHER(call, real, other)                                                        \
  ((call)->is_complex ? RT_LAPACK_COMPLEX(call, other) : RT_LAPACK_REAL(call, real))

#endif
