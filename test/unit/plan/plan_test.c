/* What the planner chooses, and what it refuses. */
#include <stdlib.h>
#include <string.h>

#include "plan/options.h"
#include "redist/paper.h"
#include "simulate.h"
#include "support/arena.h"

typedef struct {
  const char *from, *to, *kinds;
  int64_t cost;
} expectation;

static const redist_plan *plan_texts(const char *from, const char *to,
                                     const redist_options *options) {
  const redist_layout *source = layout_of(from, NULL);
  return plan_of(source, layout_of(to, source->mesh), options);
}

static void expect(const expectation *cases, size_t count, const redist_options *options) {
  for (const expectation *next = cases; next < cases + count; next++) {
    const redist_plan *plan = plan_texts(next->from, next->to, options);
    if (strcmp(kinds_of(plan), next->kinds) != 0 || plan->cost != next->cost)
      fail_msg("%s to %s: '%s' at %d", next->from, next->to, kinds_of(plan), (int)plan->cost);
  }
}

static const char *refusal(const char *from, const char *to, const char *element,
                           const redist_options *options) {
  const redist_layout *source = layout_of(from, NULL);
  redist_error *error = RD_NEW(arena, redist_error, 1);
  const redist_plan *plan;
  assert_int_not_equal(redist_plan_change(arena, source, layout_of(to, source->mesh),
                                          element_of(element), options, &plan, error),
                       REDIST_OK);
  return error->message;
}

TEST(auto_names_an_exchange_that_is_one_collective) {
  static const expectation cases[] = {
      {"[8{x}, 8] mesh(x=4)", "[8, 8{x}]", "all_to_all", 16},
      {"[8{x}, 8] mesh(x=4)", "[8, 8]", "all_gather", 64},
      {"[8{x} cyclic(2)] mesh(x=4)", "[8]", "all_gather", 8},
      {"[7{x}, 8{y}] mesh(x=2, y=2)", "[7{x}, 8]", "all_gather", 32},
      {"[8{x}] mesh(x=2, y=2)", "[8{y}]", "permute", 4},
      {"[8{x}, 8] mesh(x=2, y=2)", "[8, 8{y}]", "exchange", 16},
      {"[7] mesh(r=1) devices(2)", "[7] mesh(x=4)", "broadcast", 7},
      {"[7] mesh(r=1) devices(2)", "[7{x}] mesh(x=4)", "scatter", 2},
      {"[7{x} cyclic(1)] mesh(x=4)", "[7] mesh(r=1) devices(3)", "gather", 6},
      {"[8{x}] mesh(x=4)", "[8{x} halo(1,1)]", "exchange", 2},
      {"[8{x} halo(1,1)] mesh(x=4)", "[8{x}]", "slice", 0},
      {"[8{x,y}] mesh(x=2, y=2)", "[8{p}] mesh(p=4)", "", 0},
  };
  expect(cases, RD_COUNT(cases), NULL);
}

TEST(collectives_may_gather_first_or_cut_an_axis_again) {
  static const expectation cases[] = {
      {"[12{x,y}, 6{z}] mesh(x=3, y=2, z=2)", "[12, 6{x,y}]", "all_gather all_to_all", 24},
      {"[6{x:(1)2}, 6] mesh(x=6)", "[6{x:(1)3}, 6]", "slice all_gather", 12},
      {"[6{x:(1)2}, 5{y}] mesh(x=6, y=2, z=2) partial(z: sum)", "[6{x:(1)3}, 5{y}] partial(z: sum)",
       "slice all_gather", 6},
  };
  expect(cases, RD_COUNT(cases), options_of("strategy", "collectives", NULL));
}

TEST(reductions_take_the_way_that_moves_least) {
  static const expectation cases[] = {
      {"[8] mesh(x=4) partial(x: sum)", "[8]", "all_reduce", 16},
      {"[8] mesh(x=4) partial(x: sum)", "[8{x}]", "reduce_scatter", 8},
      {"[7] mesh(x=4) partial(x: sum)", "[7{x} cyclic(1)]", "reduce_scatter", 7},
      {"[7] mesh(x=4) partial(x: sum)", "[7] mesh(r=1) devices(2)", "reduce", 7},
      {"[8{y}] mesh(x=2, y=2) partial(x: max)", "[8] mesh(r=1)", "reduce gather", 8},
      {"[8] mesh(x=2, y=2) partial(x: sum)", "[8{y,x}]", "slice reduce_scatter", 4},
      {"[8] mesh(x=2, y=2) partial(x: sum)", "[8{y}]", "slice all_reduce", 8},
      {"[] mesh(x=2, y=2) partial(x: sum, y: max)", "[]", "all_reduce all_reduce", 4},
      {"[] mesh(x=2, y=2) partial(x: sum, y: sum)", "[] partial(x: sum)", "slice all_reduce", 2},
      {"[] mesh(x=4) partial(x: sum)", "[] partial(x:(1)2: sum)", "slice all_reduce", 2},
      {"[8{y}] mesh(x=2, y=2) partial(x: sum)", "[8] partial(x: sum)", "all_gather", 8},
      {"[7, 6{y}] mesh(x=3, y=1) partial(x: sum)", "[7{x,y}, 6 halo(1)]", "reduce_scatter exchange",
       42},
      {"[6{y}] mesh(x=2, y=1, z=2) partial(x: sum, z: sum)", "[6] partial(y: sum, x: sum)",
       "slice all_reduce", 12},
  };
  expect(cases, RD_COUNT(cases), NULL);
  for (size_t i = 0; i < RD_COUNT(cases); i++)
    simulate(plan_texts(cases[i].from, cases[i].to, NULL));
}

TEST(unknown_sizes_give_an_exchange_after_any_reductions) {
  static const expectation cases[] = {
      {"[?{x}, ?] mesh(x=?)", "[?, ?{x}]", "exchange", -1},
      {"[?{x}] mesh(x=2, y=2)", "[?{x,y}]", "exchange", -1},
      {"[?, 8{y}] mesh(x=2, y=2)", "[?{x}, 8{y}]", "slice", -1},
      {"[?] mesh(x=?) partial(x: sum)", "[?{x}]", "reduce_scatter", -1},
      {"[?{y}] mesh(x=2, y=?) partial(x: sum)", "[?]", "all_reduce exchange", -1},
      {"[8] mesh(x=4)", "[8] mesh(x=?)", "exchange", -1},
  };
  expect(cases, RD_COUNT(cases), NULL);
}

TEST(auto_stages_small_tiles_on_many_ranks_only) {
  const redist_plan *small = plan_texts("[1024{x}, 1024] mesh(x=1024)", "[1024, 1024{x}]", NULL);
  assert_true(small->step_count > 1 && small->messages < 100);
  const redist_plan *large =
      plan_texts("[262144{x}, 262144] mesh(x=1024)", "[262144, 262144{x}]", NULL);
  assert_string_equal(kinds_of(large), "exchange");
  assert_string_equal(kinds_of(plan_texts("[8{x,y}, 8] mesh(x=4, y=2)", "[8{y}, 8{x}]", NULL)),
                      "exchange");
}

TEST(auto_sends_small_tiles_of_one_node_together) {
  redist_options *options = options_of(NULL);
  options->profile.ranks_per_node = 16;
  const redist_plan *plan = plan_texts("[32{x}, 32] mesh(x=32)", "[32, 32{x}]", options);
  assert_string_equal(kinds_of(plan), "all_to_all all_to_all permute");
  assert_int_equal(plan->steps[0].messages, 15);
  assert_int_equal(plan->steps[1].messages, 1);
  simulate(plan);
}

/* On a slow network, the time with one rank on each node over that with four. */
static double gain_of_sharing_nodes(const char *from, const char *to, redist_options *options) {
  options->profile.between_nodes.bytes_per_second = 1e3;
  options->profile.ranks_per_node = 1;
  double alone = plan_texts(from, to, options)->seconds;
  options->profile.ranks_per_node = 4;
  return alone / plan_texts(from, to, options)->seconds;
}

TEST(an_exchange_is_priced_by_what_enters_each_node) {
  double gain = gain_of_sharing_nodes("[8{x}, 65536] mesh(x=8)", "[8, 65536]",
                                      options_of("strategy", "direct", NULL));
  /* A rank fetches seven tiles over the network, or one for its node. */
  assert_true(gain > 6.9 && gain < 7.1);
}

TEST(auto_gathers_large_tiles_by_exchange) {
  assert_string_equal(kinds_of(plan_texts("[64{x}, 65536] mesh(x=64)", "[64, 65536]", NULL)),
                      "exchange");
}

TEST(a_root_that_would_send_many_copies_scatters_and_then_broadcasts) {
  const char *from = "[40001] mesh(root=1) devices(5)", *to = "[40001{y}] mesh(x=4, y=4)";
  const redist_plan *plan = plan_texts(from, to, NULL);
  assert_string_equal(kinds_of(plan), "scatter broadcast");
  simulate(plan);
  assert_string_equal(kinds_of(plan_texts(from, to, options_of("strategy", "direct", NULL))),
                      "exchange");
}

TEST(a_sum_is_priced_by_what_leaves_each_node) {
  double gain =
      gain_of_sharing_nodes("[8000] mesh(x=8) partial(x: sum)", "[8000{x}]", options_of(NULL));
  /* A rank sends seven of the eight tiles over the network, or one for its node. */
  assert_true(gain > 6.9 && gain < 7.1);
}

TEST(staged_plans_move_each_element_rightly) {
  redist_options *options = options_of(NULL);
  options->profile.within_node.message_seconds = 1;
  static const char *const changes[][2] = {
      {"[32{x}, 32] mesh(x=32)", "[32, 32{x}]"},
      {"[24{x,y}, 24] mesh(x=6, y=4)", "[24, 24{y,x}]"},
      {"[4{x}, 8{y}] mesh(x=4, y=8)", "[4, 8]"},
      {"[16{x}, 16, 3{y}] mesh(x=16, y=2)", "[16, 16{x}, 3{y}]"},
  };
  for (size_t i = 0; i < RD_COUNT(changes); i++) {
    const redist_plan *plan = plan_texts(changes[i][0], changes[i][1], options);
    assert_true(plan->step_count > 1 && plan->messages < 10);
    simulate(plan);
  }
}

/* The plan under the least limit that a refusal names. */
static const redist_plan *leanest(const char *from, const char *to, const char *strategy) {
  redist_options *options = options_of("strategy", strategy, "memory-limit", "0", NULL);
  const char *least = strstr(refusal(from, to, "i32", options), "works is ");
  assert_non_null(least);
  options->memory_limit = strtoll(least + strlen("works is "), NULL, 10) - 1;
  assert_non_null(strstr(refusal(from, to, "i32", options), least));
  options->memory_limit++;
  const redist_plan *plan = plan_texts(from, to, options);
  assert_int_equal(plan->workspace_bytes, options->memory_limit);
  return plan;
}

TEST(the_memory_limit_bounds_the_workspace_or_names_the_least) {
  const char *from = "[6000000{x}] mesh(x=2, y=3)", *to = "[6000000{y}]";
  assert_in_range(leanest(from, to, "collectives")->workspace_bytes, 8000000, 8200000);
  assert_int_equal(leanest(from, to, "auto")->step_count, 1);
  assert_int_equal(plan_texts(from, to, options_of("memory-limit", "1MiB", NULL))->workspace_bytes,
                   1 << 20);
  /* The tables for 4,095 peers take more than two intermediate tiles. */
  assert_true(leanest("[4096{x}, 65536] mesh(x=4096)", "[4096, 65536{x}]", "auto")->step_count > 1);
}

TEST(a_memory_limit_trades_traffic_for_workspace) {
  static const expectation cases[] = {
      {"[1048576] mesh(x=2, y=2) partial(x: sum)", "[1048576]", "all_reduce", 2097152},
      {"[1024{x}, 1024] mesh(x=2, y=2)", "[1024, 1024{y}]", "all_to_all", 524288},
  };
  expect(cases, RD_COUNT(cases),
         options_of("strategy", "collectives", "memory-limit", "128KiB", NULL));
}

TEST(impossible_changes_name_their_cause) {
  static const char *const cases[][4] = {
      {"[8] mesh(x=2)", "[9]", "f32", "dimension 0 has extent 8 in the source but 9"},
      {"[8] mesh(x=2)", "[8, 1]", "f32", "the source has 1 dimensions"},
      {"[8] mesh(x=2)", "[8] partial(x: sum)", "f32", "that the source lacks"},
      {"[8] mesh(x=2, y=2) partial(x: sum, y: max)", "[8] partial(x: sum)", "f32", "comes before"},
      {"[8{x} window(4)] mesh(x=2)", "[8]", "f32", "can only be a destination"},
      {"[8] mesh(x=2) partial(x: and)", "[8]", "f32", "'and' is not defined on f32"},
      {"[7{x}] mesh(x=2)", "[7]", "f32", "equal, contiguous blocks; use strategy=auto"},
      {"[8{x}] mesh(x=2)", "[8{x}] mesh(x=4) devices(3,2,1,0)", "f32",
       "different numbers of devices"},
  };
  const redist_options *options = options_of("strategy", "collectives", NULL);
  for (size_t i = 0; i < RD_COUNT(cases); i++)
    assert_non_null(strstr(refusal(cases[i][0], cases[i][1], cases[i][2], options), cases[i][3]));
}

TEST(a_step_must_be_the_collective_that_it_names) {
  static const expectation cases[] = {
      {"[7{x}] mesh(x=2)", "[7]", "all_gather", -1},
      {"[8] mesh(x=2)", "[8] mesh(x=4)", "broadcast", -1},
      {"[8{x}] mesh(x=2)", "[8{x,y}] mesh(x=2, y=2) devices(0,2,1,3)", "scatter", 2},
      {"[8{x}] mesh(x=2)", "[8{x,y}] mesh(x=2, y=2)", "scatter", -1},
      {"[8{x}] mesh(x=2)", "[8{x}] mesh(x=2) devices(1,0)", "gather", -1},
      {"[8{x} halo(2,1)] mesh(x=4)", "[8{x} halo(2,1)]", "update_halo", 3},
      {"[8{x}] mesh(x=4)", "[8{x} halo(2,1)]", "update_halo", -1},
      {"[8] mesh(x=2) partial(x: sum)", "[8]", "exchange", -1},
      {"[8] mesh(x=2) partial(x: sum)", "[8]", "slice", -1},
      {"[8] mesh(x=2) partial(x: sum)", "[8]", "reduce_scatter", -1},
      {"[8] mesh(x=2, y=2) partial(x: sum)", "[8{x,y}]", "reduce_scatter", -1},
      {"[8] mesh(x=2, y=2) partial(x: sum, y: max)", "[8]", "all_reduce", -1},
      {"[8] mesh(x=2, y=2) partial(x: sum)", "[8] mesh(r=2) devices(0,2)", "reduce", -1},
      {"[8] mesh(x=2, y=2) partial(x: sum)", "[8] mesh(r=2) devices(0,3)", "reduce", 8},
  };
  for (const expectation *next = cases; next < cases + RD_COUNT(cases); next++) {
    const redist_layout *from = layout_of(next->from, NULL);
    redist_step_kind kind;
    int64_t cost = -1;
    assert_true(redist_step_named(next->kinds, &kind));
    redist_step_check(arena, kind, from, layout_of(next->to, from->mesh), &cost, NULL);
    if (cost != next->cost)
      fail_msg("%s from %s to %s costs %d", next->kinds, next->from, next->to, (int)cost);
  }
}

TEST(huge_cyclic_arrays_are_counted_exactly) {
  /* In each period of 12, both ranks keep 4 of the 6 indices that they want. */
  const redist_plan *plan =
      plan_texts("[12000000000000{x} cyclic(2)] mesh(x=2)", "[12000000000000{x} cyclic(6)]", NULL);
  assert_int_equal(plan->floor, 2000000000000);
}

TEST(the_largest_meshes_get_a_plan_within_the_memory_bound) {
  static const expectation cases[] = {
      {"[256{a,b}, 256{c}, 256{d,e}, 256, 256{f}, 256, 16{g}, 16] "
       "mesh(a=4, b=4, c=4, d=4, e=4, f=4, g=4, h=4)",
       "[256{g}, 256{e,a}, 256, 256{c}, 256{b}, 256{f,d}, 16, 16]", NULL, 0},
      {"[30{a}, 77{b}, 26{c}, 455, 66, 42, 110, 39] mesh(a=30, b=77, c=26)",
       "[30, 77, 26, 455{a:(6)5,b:(1)7,c:(2)13}, 66{b:(7)11,a:(1)6}, 42{c:(1)2}, 110, 39]", NULL,
       0},
  };
  for (size_t i = 0; i < RD_COUNT(cases); i++) {
    const redist_plan *plan =
        plan_texts(cases[i].from, cases[i].to, options_of("strategy", "collectives", NULL));
    assert_int_equal(plan->peak, redist_tile_extents(plan->from, 0, NULL));
  }
}

/* Programs built against a release make or index these, so their sizes are fixed. */
TEST(the_callers_structs_keep_their_sizes) {
  const size_t sizes[][2] = {
      {sizeof(redist_error), 528}, {sizeof(redist_axis), 16},       {sizeof(redist_mesh), 24},
      {sizeof(redist_part), 24},   {sizeof(redist_dim), 112},       {sizeof(redist_partial), 32},
      {sizeof(redist_layout), 48}, {sizeof(redist_run), 40},        {sizeof(redist_field), 48},
      {sizeof(redist_step), 72},   {sizeof(redist_collective), 32}, {sizeof(redist_sequence), 16}};
  for (size_t i = 0; i < RD_COUNT(sizes); i++)
    assert_int_equal(sizes[i][0], sizes[i][1]);
  redist_layout later = *layout_of("[8] mesh(x=2)", NULL);
  later.reserved = &later;
  assert_int_equal(redist_layout_validate(&later, NULL), REDIST_UNSUPPORTED);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(auto_names_an_exchange_that_is_one_collective),
      cmocka_unit_test(collectives_may_gather_first_or_cut_an_axis_again),
      cmocka_unit_test(reductions_take_the_way_that_moves_least),
      cmocka_unit_test(unknown_sizes_give_an_exchange_after_any_reductions),
      cmocka_unit_test(auto_stages_small_tiles_on_many_ranks_only),
      cmocka_unit_test(auto_sends_small_tiles_of_one_node_together),
      cmocka_unit_test(an_exchange_is_priced_by_what_enters_each_node),
      cmocka_unit_test(auto_gathers_large_tiles_by_exchange),
      cmocka_unit_test(a_root_that_would_send_many_copies_scatters_and_then_broadcasts),
      cmocka_unit_test(a_sum_is_priced_by_what_leaves_each_node),
      cmocka_unit_test(staged_plans_move_each_element_rightly),
      cmocka_unit_test(the_memory_limit_bounds_the_workspace_or_names_the_least),
      cmocka_unit_test(a_memory_limit_trades_traffic_for_workspace),
      cmocka_unit_test(impossible_changes_name_their_cause),
      cmocka_unit_test(a_step_must_be_the_collective_that_it_names),
      cmocka_unit_test(huge_cyclic_arrays_are_counted_exactly),
      cmocka_unit_test(the_largest_meshes_get_a_plan_within_the_memory_bound),
      cmocka_unit_test(the_callers_structs_keep_their_sizes),
  };
  return cmocka_run_group_tests(tests, create_arena, destroy_arena);
}
