/* Who holds what: worked examples, and properties of seeded random layouts. */
#include <inttypes.h>
#include <string.h>

#include "layout/compare.h"
#include "layout/fixture.h"
#include "layout/print.h"

/* Each rank's global indices along dimension 0, with '.' for a cell beyond the edge. */
static const char *holdings(redist_arena *arena, const redist_layout *layout) {
  rd_text text = {.arena = arena};
  for (int rank = 0; rank < redist_mesh_span(layout->mesh); rank++) {
    int64_t position = redist_mesh_position(layout->mesh, rank);
    int64_t block = position < 0 ? 0 : redist_block_at(layout, 0, position);
    rd_text_put(&text, rank ? "|" : "");
    for (int64_t i = 0; position >= 0 && i < redist_block_extent(layout, 0, block); i++) {
      int64_t global = redist_block_global(layout, 0, block, i);
      rd_text_put(&text, global < 0 ? "." : rd_format(arena, "%" PRIx64, (uint64_t)global));
    }
  }
  return rd_text_string(&text);
}

TEST(worked_examples) {
  static const char *const cases[][2] = {
      {"[6{x}] mesh(x=2, y=3)", "012|012|012|345|345|345"},
      {"[6{y,x}] mesh(x=2, y=3)", "0|2|4|1|3|5"},
      {"[6{x:(2)3}] mesh(x=6)", "01|23|45|01|23|45"},
      {"[10{x}] mesh(x=4)", "012|345|678|9"},
      {"[5{x}] mesh(x=4)", "01|23|4|"},
      {"[10{x} trailing] mesh(x=4)", "01|23|456|789"},
      {"[10{x} leading] mesh(x=4)", "012|345|67|89"},
      {"[2{x} leading] mesh(x=4)", "0|1||"},
      {"[2{x} trailing] mesh(x=4)", "||0|1"},
      {"[10{x,y} nested_ceil] mesh(x=2, y=2)", "012|34|567|89"},
      {"[0{x}] mesh(x=2)", "|"},
      {"[5{x} sizes(0,4,1)] mesh(x=3)", "|0123|4"},
      {"[11{x} cyclic(2)] mesh(x=3)", "0167|2389|45a"},
      {"[7{x} cyclic(2, first=2)] mesh(x=3)", "23|45|016"},
      {"[5{x} indices((0,3,4),(1,2))] mesh(x=2)", "034|12"},
      {"[4{x}] mesh(x=2) devices(3,1)", "|23||01"},
      {"[4{b}] mesh(a=2, b=2) subgrid(b, holding=3)", "||01|23"},
      {"[4{a}] mesh(a=2, b=2) subgrid(a, holding=3)", "|01||23"},
      {"[6{x} halo(1,2)] mesh(x=2)", ".01234|2345.."},
      {"[6{x} halo(1,2) periodic] mesh(x=2)", "501234|234501"},
      {"[6{x} halo(1,2) clip] mesh(x=2)", "01234|2345"},
      {"[2{x} halo(1)] mesh(x=3)", ".01|01.|"},
      {"[9{x} window(4, stride=2, offset=1)] mesh(x=2)", "123|567"},
      {"[6{x} window(6, stride=-1, offset=5)] mesh(x=2)", "345|012"},
  };
  for (size_t i = 0; i < RD_COUNT(cases); i++)
    assert_string_equal(holdings(ARENA, parsed(ARENA, cases[i][0])), cases[i][1]);
}

static const char *random_lists(redist_arena *arena, uint64_t *seed, int extent, int blocks,
                                bool sizes) {
  int *owners = RD_NEW(arena, int, extent);
  for (int i = 0; i < extent; i++)
    owners[i] = i && random_below(seed, 2) ? owners[i - 1] : (int)random_below(seed, blocks);
  rd_text text = {.arena = arena};
  rd_text_put(&text, sizes ? "sizes(" : "indices(");
  for (int block = 0; block < blocks; block++) {
    rd_text list = {.arena = arena};
    int count = 0;
    for (int i = 0; i < extent; i++)
      if (owners[i] == block)
        rd_text_printf(&list, "%s%d", count++ ? "," : "", i);
    rd_text_printf(&text, "%s%s", block ? "," : "",
                   sizes ? rd_format(arena, "%d", count)
                         : rd_format(arena, "(%s)", rd_text_string(&list)));
  }
  rd_text_put(&text, ")");
  return rd_text_string(&text);
}

static const redist_layout *random_layout(redist_arena *arena, uint64_t *seed, int extent) {
  static const struct {
    const char *parts;
    int blocks;
  } splits[] = {{"", 1},  {"x", 2},   {"y", 4},        {"x,y", 8},
                {"z", 1}, {"y,x", 8}, {"y:(2)2,x", 4}, {"y:(1)2,z,y:(2)2", 4}};
  static const char *const rules[] = {"ceil", "leading", "trailing", "nested_ceil"};
  static const char *const reaches[] = {
      "", "", "", "halo(1,2)", "halo(9,0) periodic", "halo(2) clip"};
  int split = (int)random_below(seed, RD_COUNT(splits)), kind = (int)random_below(seed, 6);
  int blocks = splits[split].blocks, cycle = 1 + (int)random_below(seed, 4);
  const char *rule = kind < 3 ? rules[random_below(seed, RD_COUNT(rules))]
                              : random_lists(arena, seed, extent, blocks, kind == 3);
  if (kind == 5)
    rule = rd_format(arena, "cyclic(%d, first=%d)", cycle, (int)random_below(seed, blocks));
  const char *reach = kind < 4 ? reaches[random_below(seed, RD_COUNT(reaches))] : "";
  return parsed(arena, rd_format(arena, "[%d{%s} %s %s] mesh(x=2, y=4, z=1)", extent,
                                 splits[split].parts, rule, reach));
}

/* Counts each index in the block's runs, and gives the number of cells that they cover. */
static int64_t check_runs(const redist_layout *layout, int64_t block, redist_cover cover,
                          int *counts) {
  int64_t cursor = 0, cells = 0;
  for (redist_run run; redist_block_next_run(layout, 0, block, cover, &cursor, &run);)
    for (int64_t i = 0; i < run.count * run.length; i++, cells++) {
      int64_t global = run.first + i / run.length * run.stride + i % run.length;
      assert_int_equal(redist_block_global(layout, 0, block, run.local + i), global);
      if (cover == REDIST_OWNED)
        assert_int_equal(redist_block_local(layout, 0, block, global), run.local + i);
      counts[global]++;
    }
  return cells;
}

static void check_block(const redist_layout *layout, int64_t block, int *owners, int *holders) {
  int64_t owned = 0, held = 0;
  for (int64_t global = 0; global < layout->dims[0].extent; global++)
    owned += redist_block_local(layout, 0, block, global) >= 0;
  for (int64_t local = 0; local < redist_block_extent(layout, 0, block); local++)
    held += redist_block_global(layout, 0, block, local) >= 0;
  assert_int_equal(check_runs(layout, block, REDIST_OWNED, owners), owned);
  assert_int_equal(check_runs(layout, block, REDIST_HELD, holders), held);
}

TEST(every_index_has_one_owner_and_all_queries_agree) {
  uint64_t seed = 1;
  for (int round = 0; round < 3000; round++) {
    int extent = (int)random_below(&seed, 40), owners[40] = {0}, holders[40] = {0};
    const redist_layout *layout = random_layout(ARENA, &seed, extent);
    int64_t largest = 0, first = redist_block_extent(layout, 0, 0);
    bool uniform = true;
    for (int64_t block = 0; block < redist_block_count(layout, 0); block++) {
      int64_t cells = redist_block_extent(layout, 0, block);
      check_block(layout, block, owners, holders);
      largest = cells > largest ? cells : largest;
      uniform = uniform && cells == first;
    }
    for (int i = 0; i < extent; i++)
      assert_int_equal(owners[i], 1);
    assert_int_equal(rd_largest_tile(layout), largest);
    assert_int_equal(rd_uniform_extent(layout, 0), uniform ? first : REDIST_DYNAMIC);
  }
}

TEST(printing_and_simplifying_keep_the_meaning) {
  uint64_t seed = 2;
  for (int round = 0; round < 2000; round++) {
    const redist_layout *layout = random_layout(ARENA, &seed, (int)random_below(&seed, 17));
    const redist_layout *plain = rd_layout_simplify(ARENA, layout);
    const char *expected = holdings(ARENA, layout);
    assert_string_equal(holdings(ARENA, parsed(ARENA, rd_layout_string(ARENA, layout))), expected);
    assert_string_equal(holdings(ARENA, parsed(ARENA, rd_layout_string(ARENA, plain))), expected);
    assert_true(rd_layouts_equivalent(layout, plain));
  }
}

TEST(equivalence_is_holding_the_same) {
  uint64_t seed = 3;
  int equivalent = 0;
  for (int round = 0; round < 8000; round++) {
    int extent = (int)random_below(&seed, 9);
    const redist_layout *a = random_layout(ARENA, &seed, extent);
    const redist_layout *b = random_layout(ARENA, &seed, extent);
    bool same = strcmp(holdings(ARENA, a), holdings(ARENA, b)) == 0;
    /* With a halo, two layouts can hold the same and own differently. */
    if (rd_layouts_equivalent(a, b) || !(a->dims[0].halo_low || b->dims[0].halo_low))
      assert_int_equal(rd_layouts_equivalent(a, b), same);
    equivalent += same;
  }
  assert_true(equivalent > 500);
}

TEST(equivalence_across_meshes_and_pending_reductions) {
  static const struct {
    const char *a, *b;
    bool equivalent;
  } cases[] = {
      {"[8{x,y}] mesh(x=2, y=2)", "[8{p}] mesh(p=4)", true},
      {"[8{y,x}] mesh(x=2, y=2)", "[8{p}] mesh(p=4)", false},
      {"[8{y,x}] mesh(x=2, y=2)", "[8{p}] mesh(p=4) devices(0,2,1,3)", true},
      {"[8] mesh(x=2)", "[8] mesh(x=2) devices(1,2)", false},
      {"[8] mesh(x=2)", "[8] mesh(x=3)", false},
      {"[?0{x}] mesh(x=?)", "[?0{p}] mesh(p=?)", true},
      {"[?0{x}] mesh(x=2)", "[?0{x} trailing] mesh(x=2)", false},
      {"[] mesh(x=2, y=2) partial(x: sum, y: sum)", "[] mesh(x=2, y=2) partial(y: sum, x: sum)",
       true},
      {"[] mesh(x=2, y=2) partial(x: sum, y: max)", "[] mesh(x=2, y=2) partial(y: max, x: sum)",
       false},
      {"[] mesh(x=2, y=1) partial(y: sum)", "[] mesh(x=2, y=1)", true},
      {"[1000000000000{x} cyclic(1)] mesh(x=2)", "[1000000000000{x} cyclic(1)] mesh(x=2, y=1)",
       true},
  };
  for (size_t i = 0; i < RD_COUNT(cases); i++)
    if (rd_layouts_equivalent(parsed(ARENA, cases[i].a), parsed(ARENA, cases[i].b)) !=
        cases[i].equivalent)
      fail_msg("%s against %s", cases[i].a, cases[i].b);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WITH_ARENA(worked_examples),
      WITH_ARENA(every_index_has_one_owner_and_all_queries_agree),
      WITH_ARENA(printing_and_simplifying_keep_the_meaning),
      WITH_ARENA(equivalence_is_holding_the_same),
      WITH_ARENA(equivalence_across_meshes_and_pending_reductions),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
