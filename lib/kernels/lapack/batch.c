/* The loop over a batch, and the little that routines do to arrays of any of the four types. */
#include "kernels/lapack/batch.h"

#include <math.h>
#include <string.h>

#include "support/checked.h"

enum { RT_LAPACK_TYPE, RT_LAPACK_BATCH_DIMS, RT_LAPACK_SETTINGS };

RT_API bool rt_lapack_is_complex(const int64_t *constants) {
  return constants[RT_LAPACK_TYPE] >= RT_LAPACK_COMPLEX_F32;
}

static rt_lapack_array rt_lapack_first(const rt_lapack *call, rt_operand operand, int batch_dims,
                                       char kind) {
  int dims = operand.tile->layout->dim_count - batch_dims;
  const int64_t *extents = operand.tile->extents + batch_dims;
  int64_t rows = dims > 0 ? extents[dims - 1] : 1, columns = dims > 1 ? extents[0] : 1;
  int64_t size = kind == 'T'   ? call->size
                 : kind == 'I' ? (int64_t)sizeof(int)
                               : call->real_size * (kind == 'C' ? 2 : 1);
  return (rt_lapack_array){operand.data, (int)rows, (int)columns, (int)rd_max(rows, 1),
                           rows * columns * size};
}

static void rt_lapack_advance(rt_lapack_array *arrays) {
  for (int i = 0; i < RT_LAPACK_MAX_ARRAYS; i++)
    if (arrays[i].bytes > 0)
      arrays[i].data = (char *)arrays[i].data + arrays[i].bytes;
}

RT_API int rt_lapack_batch(const rt_operand *tiles, const int64_t *constants, const char *kinds,
                           void (*routine)(rt_lapack *)) {
  rt_lapack call = {.type = (rt_lapack_type)constants[RT_LAPACK_TYPE],
                    .is_complex = rt_lapack_is_complex(constants)};
  call.real_size = call.type == RT_LAPACK_F32 || call.type == RT_LAPACK_COMPLEX_F32 ? 4 : 8;
  call.size = call.real_size * (call.is_complex ? 2 : 1);
  for (int i = 0; i < RT_LAPACK_SETTING_COUNT; i++) {
    call.settings[i] = (int)constants[RT_LAPACK_SETTINGS + i];
    call.letters[i] = (char)call.settings[i];
  }
  int batch_dims = (int)constants[RT_LAPACK_BATCH_DIMS];
  int64_t members = 1;
  for (int d = 0; d < batch_dims; d++)
    members *= tiles->tile->extents[d];
  for (int i = 0; *kinds != '>'; i++)
    call.in[i] = rt_lapack_first(&call, *tiles++, batch_dims, *kinds++);
  while (*++kinds)
    call.out[call.result_count++] = rt_lapack_first(&call, *tiles++, batch_dims, *kinds);
  call.reals = rt_lapack_first(&call, tiles[1], 0, 'R');
  call.integers = rt_lapack_first(&call, tiles[2], 0, 'I');
  for (; members > 0; members--) {
    call.work = rt_lapack_first(&call, tiles[0], 0, 'T');
    routine(&call);
    rt_lapack_advance(call.in);
    rt_lapack_advance(call.out);
  }
  return RT_OK;
}

RT_API void rt_lapack_copy(void *to, const rt_lapack_array *from) {
  if (from->bytes > 0)
    memcpy(to, from->data, (size_t)from->bytes);
}

RT_API void *rt_lapack_take(rt_lapack *call, int64_t count) {
  char *taken = call->work.data;
  call->work.data = taken + count * call->size;
  call->work.rows -= (int)count;
  return taken;
}

RT_API double rt_lapack_real(const rt_lapack *call, const void *data, int64_t index) {
  return call->real_size == 4 ? ((const float *)data)[index] : ((const double *)data)[index];
}

RT_API void rt_lapack_set_real(const rt_lapack *call, void *data, int64_t index, double value) {
  if (call->real_size == 4)
    ((float *)data)[index] = (float)value;
  else
    ((double *)data)[index] = value;
}

RT_API bool rt_lapack_refuses(const rt_lapack *call) {
  int64_t at = 0, count = call->in->bytes / call->real_size;
  while (at < count && isfinite(rt_lapack_real(call, call->in->data, at)))
    at++;
  if (at == count)
    return false;
  for (const rt_lapack_array *result = call->out; result < call->out + call->result_count; result++)
    if (result->bytes > 0)
      memset(result->data, 0, (size_t)result->bytes);
  *(int *)call->out[call->result_count - 1].data = -4;
  return true;
}
