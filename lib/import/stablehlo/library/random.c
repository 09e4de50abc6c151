/* rng_bit_generator, with the bits that XLA gives on a CPU. Both generators are those of Salmon and
 * others, "Parallel random numbers: as easy as 1, 2, 3". A cell's bits follow from the state and
 * the cell's place alone, so the result splits in any way and nothing is sent. */
#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/base/nest.h"
#include "import/stablehlo/indexing/placed.h"
#include "import/stablehlo/walk/ops.h"
#include "support/checked.h"

typedef struct {
  rd_hlo *hlo;
  MlirType word;                 /* ui32 */
  rd_hlo_scalar key, counter[2]; /* Of 64 bits; the counter's low half comes first. */
  rd_integers shape;
  bool wide; /* Whether a cell takes two words. */
} generator;

static void split(const generator *g, rd_hlo_scalar wide, rd_hlo_scalar *words) {
  words[0] = rd_hlo_convert(g->hlo, wide, g->word);
  words[1] = rd_hlo_convert(g->hlo, RD_HLO_EVALUATE(g->hlo, "a >> 32", wide), g->word);
}

static rd_hlo_scalar join(const generator *g, const rd_hlo_scalar *words) {
  rd_hlo_scalar low = rd_hlo_convert(g->hlo, words[0], g->key.type);
  return RD_HLO_EVALUATE(g->hlo, "a | b << 32", low, rd_hlo_convert(g->hlo, words[1], g->key.type));
}

static rd_hlo_scalar word(const generator *g, uint32_t value) {
  return rd_hlo_number(g->hlo, g->word, value);
}

/* The counter, this many blocks later. */
static void advance(const generator *g, rd_hlo_scalar blocks, rd_hlo_scalar *counter) {
  counter[0] = RD_HLO_EVALUATE(g->hlo, "a + b", g->counter[0], blocks);
  counter[1] = RD_HLO_EVALUATE(g->hlo, "cmp.ult(b, c) ? a + 1 : a", g->counter[1], counter[0],
                               g->counter[0]);
}

/* The current cell's place in row-major order, with the coordinate along `halved` cut in two. */
static rd_hlo_scalar place_in(const generator *g, rd_integers shape, int halved) {
  rd_hlo_scalar place = rd_hlo_i64(g->hlo, 0);
  for (int d = 0; d < shape.count; d++) {
    rd_hlo_scalar coordinate = rd_hlo_iteration(g->hlo, d);
    place = RD_HLO_EVALUATE(g->hlo, d == halved ? "a * b + (c >> 1)" : "a * b + c", place,
                            rd_hlo_i64(g->hlo, shape.items[d]), coordinate);
  }
  return place;
}

static void philox_rounds(const generator *g, rd_hlo_scalar *x) {
  static const uint32_t multipliers[] = {0xD2511F53, 0xCD9E8D57},
                        key_steps[] = {0x9E3779B9, 0xBB67AE85};
  rd_hlo *hlo = g->hlo;
  rd_hlo_scalar key[2], next[4];
  split(g, g->key, key);
  for (int round = 0; round < 10; round++) {
    for (size_t i = 0; i < 2; i++) {
      rd_hlo_scalar factor = x[2 - 2 * i], multiplier = word(g, multipliers[1 - i]);
      next[2 * i] =
          RD_HLO_EVALUATE(hlo, "xor(xor(a, b), c)", rd_hlo_high_product(hlo, factor, multiplier),
                          x[2 * i + 1], key[i]);
      next[2 * i + 1] = RD_HLO_EVALUATE(hlo, "a * b", factor, multiplier);
      key[i] = RD_HLO_EVALUATE(hlo, "a + b", key[i], word(g, key_steps[i]));
    }
    for (int i = 0; i < 4; i++)
      x[i] = next[i];
  }
}

/* The cells take the words of one block after another. */
static rd_hlo_scalar philox(const generator *g, int64_t *blocks) {
  rd_hlo *hlo = g->hlo;
  *blocks = rd_ceil_divide(rd_list_product(g->shape), g->wide ? 2 : 4);
  rd_hlo_scalar place = place_in(g, g->shape, -1), counter[2], x[4];
  advance(g, RD_HLO_EVALUATE(hlo, g->wide ? "a >> 1" : "a >> 2", place), counter);
  split(g, counter[0], x);
  split(g, counter[1], x + 2);
  philox_rounds(g, x);
  if (!g->wide)
    return RD_HLO_EVALUATE(hlo, "odd = (a & 1) != 0; (a & 2) == 0 ? (odd ? c : b) : odd ? e : d",
                           place, x[0], x[1], x[2], x[3]);
  rd_hlo_scalar first = join(g, x);
  return RD_HLO_EVALUATE(hlo, "(a & 1) == 0 ? b : c", place, first, join(g, x + 2));
}

static void threefry_rounds(const generator *g, rd_hlo_scalar *x) {
  static const uint32_t rotations[] = {13, 15, 26, 6, 17, 29, 16, 24};
  rd_hlo *hlo = g->hlo;
  rd_hlo_scalar key[3];
  split(g, g->key, key);
  key[2] = RD_HLO_EVALUATE(hlo, "xor(xor(a, b), c)", key[0], key[1], word(g, 0x1BD11BDA));
  for (uint32_t round = 0; round <= 20; round++) {
    if (round % 4 == 0) {
      x[0] = RD_HLO_EVALUATE(hlo, "a + b", x[0], key[round / 4 % 3]);
      x[1] = RD_HLO_EVALUATE(hlo, "a + b + c", x[1], key[(round / 4 + 1) % 3], word(g, round / 4));
    }
    if (round < 20) {
      x[0] = RD_HLO_EVALUATE(hlo, "a + b", x[0], x[1]);
      x[1] = RD_HLO_EVALUATE(hlo, "xor(a, b << c | b >> 32 - c)", x[0], x[1],
                             word(g, rotations[round % 8]));
    }
  }
}

/* The first dimension of even extent, or else the first of the longest; -1 if there is none. */
static int paired_dim(rd_integers shape) {
  int longest = -1;
  for (int d = 0; d < shape.count; d++) {
    if (shape.items[d] % 2 == 0)
      return d;
    if (longest < 0 || shape.items[d] > shape.items[longest])
      longest = d;
  }
  return longest;
}

/* A block's two words go to neighbours along one dimension. */
static rd_hlo_scalar threefry(const generator *g, int64_t *blocks) {
  int paired = g->wide ? -1 : paired_dim(g->shape);
  rd_integers shape = rd_list_copy(g->hlo->ir, g->shape);
  if (paired >= 0)
    shape.items[paired] = rd_ceil_divide(shape.items[paired], 2);
  *blocks = rd_list_product(shape);
  rd_hlo_scalar x[2];
  split(g, RD_HLO_EVALUATE(g->hlo, "a + b", g->counter[0], place_in(g, shape, paired)), x);
  threefry_rounds(g, x);
  if (paired < 0)
    return g->wide ? join(g, x) : x[0];
  return RD_HLO_EVALUATE(g->hlo, "(a & 1) == 0 ? b : c", rd_hlo_iteration(g->hlo, paired), x[0],
                         x[1]);
}

static rd_hlo_value next_state(const generator *g, rd_hlo_value state, int64_t blocks) {
  rd_hlo *hlo = g->hlo;
  rd_hlo_scalar counter[2];
  advance(g, rd_hlo_i64(hlo, blocks), counter);
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, state.shape, state.element);
  rd_hlo_enter(&nest);
  rd_hlo_scalar cell = RD_HLO_EVALUATE(hlo, "a == 0 ? b : a == 1 ? c : d", rd_hlo_iteration(hlo, 0),
                                       g->key, counter[0], counter[1]);
  cell.type = state.element;
  return *rd_hlo_leave(&nest, &cell);
}

void rd_hlo_lower_rng_bit_generator(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  static const char *const algorithms[] = {"THREE_FRY", "PHILOX", "DEFAULT", NULL};
  bool is_philox = rd_hlo_choice(hlo, "rng_algorithm", algorithms) > 0;
  rd_hlo_value state = operands.items[0];
  MlirType element = results[1].element;
  int64_t length = state.shape.count == 1 ? state.shape.items[0] : 0;
  rd_hlo_require(hlo,
                 rd_hlo_is_integer(state.element) && rd_hlo_width(state.element) == 64 &&
                     (length == 2 || (length == 3 && is_philox)),
                 "needs a state of two 64-bit integers, or of three for Philox");
  rd_hlo_require(hlo, rd_hlo_is_integer(element), "can only give integers");
  if (hlo->failed)
    return;
  const rd_hlo_scalar *cells = rd_hlo_list_of(hlo, state, state.shape);
  /* In a state of two, the key is also the counter's high half. */
  generator g = {hlo,
                 mlirIntegerTypeUnsignedGet(hlo->ir->context, 32),
                 cells[0],
                 {cells[1], cells[length == 2 ? 0 : 2]},
                 results[1].shape,
                 rd_hlo_width(element) > 32};
  int64_t blocks;
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, g.shape, element);
  rd_hlo_enter(&nest);
  rd_hlo_scalar bits = rd_hlo_convert(hlo, (is_philox ? philox : threefry)(&g, &blocks), element);
  results[1] = *rd_hlo_leave(&nest, &bits);
  results[0] = next_state(&g, state, blocks);
}
