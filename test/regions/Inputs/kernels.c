/* The functions that kernels.mlir calls. The header checks their types. */
#include "kernels.h"

void product(const float *a, const redist_tile *a_tile, const float *b, const redist_tile *b_tile,
             float *c, const redist_tile *c_tile) {
  int64_t depth = a_tile->extents[1], columns = b_tile->extents[1];
  for (int64_t cell = 0; cell < c_tile->count; cell++) {
    c[cell] = 0;
    for (int64_t k = 0; k < depth; k++)
      c[cell] += a[cell / columns * depth + k] * b[k * columns + cell % columns];
  }
}

void my_smooth(const float *u, const redist_tile *u_tile, float weight, float bias, float *v,
               const redist_tile *v_tile) {
  int64_t stride = u_tile->extents[1], columns = v_tile->extents[1];
  for (int64_t cell = 0; cell < v_tile->count; cell++) {
    const float *above = u + cell / columns * stride + cell % columns;
    v[cell] = weight * (above[0] + above[2 * stride] + above[stride + 2]) + bias;
  }
}

void greatest(const int32_t *a, const redist_tile *a_tile, int32_t *most,
              const redist_tile *most_tile) {
  (void)most_tile;
  *most = INT32_MIN;
  for (int64_t i = 0; i < a_tile->count; i++)
    *most = a[i] > *most ? a[i] : *most;
}

void my_number(const int32_t *a, const redist_tile *a_tile, int32_t *b, const redist_tile *b_tile,
               int32_t *rows, const redist_tile *rows_tile) {
  for (int64_t i = 0; i < b_tile->count; i++)
    b[i] = a[i] + (int32_t)a_tile->shape[0];
  for (int64_t i = 0; i < rows_tile->count; i++)
    rows[i] = (int32_t)(a_tile->offsets[0] + i);
}

void pair_max(const uint8_t *a, const redist_tile *a_tile, uint8_t least, uint8_t *b,
              const redist_tile *b_tile) {
  for (int64_t i = 0; i < b_tile->count; i++)
    b[i] = least;
  for (int64_t i = 0; i < a_tile->count; i++)
    b[i / 2] = a[i] > b[i / 2] ? a[i] : b[i / 2];
}

void reverse(const int32_t *a, const redist_tile *a_tile, int32_t *b, const redist_tile *b_tile) {
  for (int64_t i = 0; i < b_tile->count; i++)
    b[i] = a[a_tile->count - 1 - i];
}

static int64_t digits;

void note_number(int32_t digit) {
  digits = 10 * digits + digit;
}

void note(const int32_t *a, const redist_tile *a_tile, int32_t *b, const redist_tile *b_tile) {
  for (int64_t i = 0; i < b_tile->count; i++)
    b[i] = a[i];
  note_number(a[a_tile->count - 1]);
}

int64_t notes(void) {
  return digits;
}

double tiles(double cell, uint8_t negates) {
  return negates ? -cell : cell;
}
