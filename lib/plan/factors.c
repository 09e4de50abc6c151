/* Cuts digits into their prime factors, and joins them into parts again. */
#include "plan/factors.h"

bool rd_digits_cut_for(rd_digits *digits, const redist_layout *layout) {
  rd_digits used = rd_digits_used(layout);
  return rd_digits_cut_along(digits, &used);
}

void rd_digits_cut_to_primes(rd_digits *digits) {
  for (int i = 0; i < digits->count; i++)
    rd_digits_cut(digits, rd_digit_top(digits->items[i]) / rd_least_prime(digits->items[i].size));
}

static void swap(int32_t *a, int32_t *b) {
  int32_t kept = *a;
  *a = *b;
  *b = kept;
}

bool rd_next_order(int32_t *items, int count) {
  int tail = count > 0 ? count - 1 : 0;
  while (tail > 0 && items[tail - 1] >= items[tail])
    tail--;
  for (int low = tail, high = count - 1; low < high; low++, high--)
    swap(&items[low], &items[high]);
  if (tail == 0)
    return false;
  int larger = tail;
  while (items[larger] <= items[tail - 1])
    larger++;
  swap(&items[tail - 1], &items[larger]);
  return true;
}

bool rd_digits_next_factoring(rd_digits *primes, const rd_digits *whole) {
  rd_digit *first = primes->items;
  for (int i = 0; i < whole->count; i++) {
    int32_t sizes[RD_MAX_DIGITS], stride = (int32_t)rd_digit_top(whole->items[i]);
    int count = 0;
    for (int32_t rest = whole->items[i].size; rest > 1; count++)
      rest /= sizes[count] = first[count].size;
    bool advanced = rd_next_order(sizes, count);
    for (int k = 0; k < count; k++)
      *first++ = (rd_digit){stride /= sizes[k], sizes[k]};
    if (advanced)
      return true;
  }
  return false;
}

redist_part rd_digit_part(const redist_mesh *mesh, rd_digit digit) {
  int axis = mesh->axis_count - 1;
  int64_t axis_top = mesh->axes[axis].size;
  while (axis_top <= digit.stride)
    axis_top *= mesh->axes[--axis].size;
  if (digit.size == mesh->axes[axis].size)
    return (redist_part){.axis = axis};
  return (redist_part){axis, axis_top / rd_digit_top(digit), digit.size};
}

redist_dim rd_digits_dim(redist_arena *arena, const redist_mesh *mesh, const rd_digits *digits,
                         int64_t extent) {
  redist_part *parts = RD_NEW(arena, redist_part, digits->count);
  int count = 0;
  rd_digit last = {0};
  for (int i = 0; i < digits->count; i++) {
    rd_digit digit = digits->items[i];
    if (count > 0 && rd_digit_top(digit) == last.stride &&
        rd_digit_part(mesh, digit).axis == parts[count - 1].axis) {
      digit.size *= last.size;
      count--;
    }
    parts[count++] = rd_digit_part(mesh, digit);
    last = digit;
  }
  return (redist_dim){.extent = extent, .part_count = count, .parts = parts};
}

int32_t rd_least_prime(int64_t n) {
  for (int64_t p = 2; p * p <= n; p++)
    if (n % p == 0)
      return (int32_t)p;
  return (int32_t)n;
}

int rd_list_divisors(int32_t n, int32_t *divisors) {
  int count = 0;
  for (int32_t d = 1; d * d <= n; d++)
    if (n % d == 0)
      divisors[count++] = d;
  for (int i = count - 1; i >= 0; i--)
    if (divisors[i] * divisors[i] != n)
      divisors[count++] = n / divisors[i];
  return count;
}
