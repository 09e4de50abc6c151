/* Cells are dealt into buckets that fit the cache, by the leading bits in which their keys differ.
 * Within the cache, a list of their numbers is sorted instead, and each column then moves once.
 * Keys are worked out again in each pass over memory, which costs less than keeping them. */
#include "kernels/sort/radix.h"

#include <string.h>

#include "runtime/routed/cells.h"
#include "runtime/routed/room.h"

enum { RT_FEW_ENTRIES = 20, RT_SHORT_LINE = 40, RT_MOST_DIGIT_BITS = 11, RT_BUCKET_AIM = 512 };

typedef struct {
  uint64_t least, most;
} rt_key_range;

/* An entry has a cell's number in its low half, and some bits of a key in its high half. */
static uint64_t rt_entry_key(const rt_sorter *sorter, int64_t word, uint64_t entry) {
  return sorter->work[(2 + word) * sorter->cached + (uint32_t)entry];
}

static bool rt_entry_is_before(const rt_sorter *sorter, int64_t word, uint64_t a, uint64_t b) {
  while (word + 1 < sorter->order.key_count &&
         rt_entry_key(sorter, word, a) == rt_entry_key(sorter, word, b))
    word++;
  return rt_entry_key(sorter, word, a) < rt_entry_key(sorter, word, b);
}

static void rt_insert_entries(const rt_sorter *sorter, uint64_t *entries, int64_t count,
                              int64_t word) {
  for (int64_t i = 1; i < count; i++) {
    uint64_t entry = entries[i];
    int64_t at = i;
    for (; at > 0 && rt_entry_is_before(sorter, word, entry, entries[at - 1]); at--)
      entries[at] = entries[at - 1];
    entries[at] = entry;
  }
}

/* Sorts by up to two digits at the top of the range. Gives how many bits lie below those. */
static __attribute__((noinline)) int rt_sort_by_digits(const rt_sorter *sorter, uint64_t *entries,
                                                       int64_t count, int64_t word,
                                                       rt_key_range range) {
  int bits = rt_bit_length(range.most - range.least);
  int width = (int)rd_min(RT_MOST_DIGIT_BITS, rt_bit_length((uint64_t)count));
  int passes = bits > width ? 2 : 1, shift = (int)rd_max(0, bits - 2 * width);
  width = (bits - shift + passes - 1) / passes;
  uint32_t starts[2][1 << RT_MOST_DIGIT_BITS], mask = (1U << width) - 1;
  for (int pass = 0; pass < 2; pass++)
    memset(starts[pass], 0, (mask + 1) * sizeof(uint32_t));
  const uint64_t *keys = sorter->work + (2 + word) * sorter->cached;
  uint64_t *other = sorter->work + sorter->cached, *from = passes == 2 ? entries : other;
  for (int64_t i = 0; i < count; i++) {
    uint32_t cell = (uint32_t)entries[i];
    uint64_t digits = (keys[cell] - range.least) >> shift;
    from[i] = digits << 32 | cell;
    starts[0][digits & mask]++;
    starts[1][digits >> width]++;
  }
  for (int pass = 0; pass < passes; pass++) {
    uint32_t *next = starts[pass];
    for (uint32_t digit = 0, sum = 0; digit <= mask; digit++) {
      sum += next[digit];
      next[digit] = sum - next[digit];
    }
    uint64_t *to = from == entries ? other : entries;
    for (int64_t i = 0; i < count; i++)
      to[next[from[i] >> (32 + pass * width) & mask]++] = from[i];
    from = to;
  }
  return shift;
}

/* The entries are equal in the keys before `word`. */
static void rt_sort_entries(const rt_sorter *sorter, uint64_t *entries, int64_t count,
                            int64_t word) {
  if (count <= RT_FEW_ENTRIES) {
    rt_insert_entries(sorter, entries, count, word);
    return;
  }
  rt_key_range range;
  do {
    range = (rt_key_range){UINT64_MAX, 0};
    for (int64_t i = 0; i < count; i++) {
      uint64_t key = rt_entry_key(sorter, word, entries[i]);
      range.least = key < range.least ? key : range.least;
      range.most = key > range.most ? key : range.most;
    }
  } while (range.least == range.most && ++word < sorter->order.key_count);
  if (range.least == range.most)
    return;
  word += rt_sort_by_digits(sorter, entries, count, word, range) == 0;
  for (int64_t first = 0, end; word < sorter->order.key_count && first < count; first = end) {
    for (end = first + 1; end < count && entries[end] >> 32 == entries[first] >> 32;)
      end++;
    if (end - first > 1)
      rt_sort_entries(sorter, entries + first, end - first, word);
  }
}

static void rt_sort_in_cache(const rt_sorter *sorter, rt_sets sets, int64_t first, int64_t count,
                             int64_t word) {
  const rt_order *order = &sorter->order;
  uint64_t *entries = sorter->work;
  for (int64_t w = word; w < order->key_count; w++)
    rt_make_keys(order, sets.from, first, count, w, sorter->work + (2 + w) * sorter->cached);
  for (int64_t i = 0; i < count; i++)
    entries[i] = (uint64_t)i;
  rt_sort_entries(sorter, entries, count, word);
  for (int64_t i = 0; i < count; i++)
    entries[i] = (uint32_t)entries[i];
  rt_arrange_sets(order, sets, first, (const int64_t *)entries, count);
}

/* Cells that do not fit the cache, and the key that they are dealt by. */
typedef struct {
  rt_sets sets;
  int64_t first, count, word;
} rt_pile;

static int64_t rt_keys_of_piece(const rt_sorter *sorter, const rt_pile *pile, int64_t at,
                                uint64_t *keys) {
  int64_t count = rd_min(RT_PIECE, pile->count - at);
  rt_make_keys(&sorter->order, pile->sets.from, pile->first + at, count, pile->word, keys);
  return count;
}

static rt_key_range rt_range_of_pile(const rt_sorter *sorter, const rt_pile *pile) {
  rt_key_range range = {UINT64_MAX, 0};
  uint64_t keys[RT_PIECE];
  for (int64_t at = 0; at < pile->count; at += RT_PIECE)
    for (int64_t i = 0, count = rt_keys_of_piece(sorter, pile, at, keys); i < count; i++) {
      range.least = keys[i] < range.least ? keys[i] : range.least;
      range.most = keys[i] > range.most ? keys[i] : range.most;
    }
  return range;
}

/* Counts the cells by a long digit, and joins neighbouring digits into buckets of about one size,
 * so that crowded keys, as those of floats are, need no further pass. Any two neighbouring buckets
 * exceed the aim, which bounds their number. Gives that, and where each bucket ends. */
static __attribute__((noinline)) int rt_deal_pile(const rt_sorter *sorter, const rt_pile *pile,
                                                  rt_key_range range, void *const *to,
                                                  int64_t *ends) {
  int width = (int)rd_min(rt_bit_length((uint64_t)sorter->cached),
                          rt_bit_length((uint64_t)pile->count) - 5);
  int shift = (int)rd_max(0, rt_bit_length(range.most - range.least) - width);
  int64_t digit_count = (int64_t)((range.most - range.least) >> shift) + 1;
  uint64_t *counts = sorter->work, keys[RT_PIECE];
  unsigned char *buckets = (unsigned char *)(counts + digit_count);
  memset(counts, 0, (size_t)digit_count * sizeof *counts);
  for (int64_t at = 0; at < pile->count; at += RT_PIECE)
    for (int64_t i = 0, count = rt_keys_of_piece(sorter, pile, at, keys); i < count; i++)
      counts[(keys[i] - range.least) >> shift]++;

  int64_t aim = rd_max(sorter->cached / 4, rd_ceil_divide(pile->count, RT_BUCKET_AIM));
  uint16_t last = 0;
  ends[0] = pile->first;
  for (int64_t digit = 0, filled = 0; digit < digit_count; digit++) {
    if (filled > 0 && counts[digit] > 0 && filled + (int64_t)counts[digit] > aim) {
      ends[last + 1] = ends[last] + filled;
      last++;
      filled = 0;
    }
    filled += (int64_t)counts[digit];
    memcpy(buckets + digit * sizeof last, &last, sizeof last);
  }

  int64_t list[RT_PIECE];
  for (int64_t at = 0; at < pile->count; at += RT_PIECE) {
    int64_t count = rt_keys_of_piece(sorter, pile, at, keys);
    for (int64_t i = 0; i < count; i++) {
      uint16_t bucket;
      memcpy(&bucket, buckets + ((keys[i] - range.least) >> shift) * sizeof bucket, sizeof bucket);
      list[i] = ends[bucket]++;
    }
    for (int64_t c = 0; c < sorter->order.column_count; c++) {
      int64_t size = sorter->order.sizes[c];
      rt_put_cells(to[c], (const char *)pile->sets.from[c] + (pile->first + at) * size, list, count,
                   size);
    }
  }
  return last + 1;
}

/* The largest bucket stays in this call, so that calls nest no deeper than a count has bits. */
static void rt_sort_pile(const rt_sorter *sorter, rt_pile pile) {
  int64_t ends[2 * RT_BUCKET_AIM + 2];
  while (pile.count > sorter->cached && pile.word < sorter->order.key_count) {
    rt_key_range range = rt_range_of_pile(sorter, &pile);
    if (range.least == range.most) {
      pile.word++;
      continue;
    }
    void *const *dealt = pile.sets.from == pile.sets.spare ? pile.sets.to : pile.sets.spare;
    int bucket_count = rt_deal_pile(sorter, &pile, range, dealt, ends);
    pile.sets.from = dealt;
    rt_pile bucket = pile;
    bucket.count = pile.count = 0;
    for (int b = 0; b < bucket_count; b++) {
      bucket.first += bucket.count;
      bucket.count = ends[b] - bucket.first;
      bool is_largest = bucket.count > rd_max(pile.count, sorter->cached);
      rt_sort_pile(sorter, is_largest ? pile : bucket);
      pile = is_largest ? bucket : pile;
    }
  }
  if (pile.word == sorter->order.key_count || pile.count < 2)
    rt_copy_set(&sorter->order, pile.sets.to, pile.first, pile.sets.from, pile.first, pile.count);
  else
    rt_sort_in_cache(sorter, pile.sets, pile.first, pile.count, pile.word);
}

/* A cell's place is the number of cells that go before it: many comparisons, but no branches. */
static void rt_sort_by_counting(const rt_order *order, rt_sets sets, int64_t first, int64_t count) {
  uint64_t keys[RT_SHORT_LINE];
  int64_t list[RT_SHORT_LINE], places[RT_SHORT_LINE];
  rt_make_keys(order, sets.from, first, count, 0, keys);
  for (int64_t i = 0; i < count; i++) {
    int64_t place = i;
    for (int64_t earlier = 0; earlier < i; earlier++) {
      bool passes = keys[i] < keys[earlier];
      place -= passes;
      places[earlier] += passes;
    }
    places[i] = place;
  }
  for (int64_t i = 0; i < count; i++)
    list[places[i]] = i;
  rt_arrange_sets(order, sets, first, list, count);
}

RT_API void rt_radix_sort(const rt_sorter *sorter, rt_sets sets, int64_t first, int64_t count) {
  if (count > 1 && count <= RT_SHORT_LINE && sorter->order.key_count == 1)
    rt_sort_by_counting(&sorter->order, sets, first, count);
  else
    rt_sort_pile(sorter, (rt_pile){sets, first, count, 0});
}
