/* Random changes between layouts of every kind, run cell by cell. */
#include "layout/print.h"
#include "layout/runs.h"
#include "plan/options.h"
#include "plan/planner/estimate.h"
#include "plan/step.h"
#include "random_layouts.h"
#include "simulate.h"
#include "support/text.h"

enum { ROUNDS = 6000 };

/* Keeping a reduction that comes before one of another operator would change the result. */
static bool keeps_order(const redist_layout *from, const redist_layout *to) {
  redist_reduction kept = REDIST_SUM;
  bool keeping = false, mixed = false;
  for (int i = 0, k = 0; i < from->partial_count; i++) {
    bool keeps = k < to->partial_count && to->partials[k].part.axis == from->partials[i].part.axis;
    k += keeps;
    if (redist_part_size(from->mesh, from->partials[i].part) == 1)
      continue;
    mixed |= keeping && from->partials[i].reduction != kept;
    if (mixed && !keeps)
      return false;
    if (keeps && !keeping)
      kept = from->partials[i].reduction;
    keeping |= keeps;
  }
  return true;
}

static void check_change(const redist_layout *from, const redist_layout *to,
                         const redist_options *options, int *kinds_seen) {
  const redist_plan *plan = NULL;
  redist_status status =
      redist_plan_change(arena, from, to, element_of("i32"), options, &plan, NULL);
  rd_estimate estimate = rd_estimate_change(arena, from, to, 4, options);
  assert_int_equal(estimate.possible, status == REDIST_OK);
  if (status == REDIST_UNSUPPORTED && options->strategy == RD_STRATEGY_COLLECTIVES)
    return;
  if (status != (keeps_order(from, to) ? REDIST_OK : REDIST_INVALID))
    fail_msg("status %d from %s to %s", status, rd_layout_string(arena, from),
             rd_layout_string(arena, to));
  if (status != REDIST_OK)
    return;
  simulate(plan);
  assert_int_equal(estimate.cost, plan->cost);
  if (options->strategy == RD_STRATEGY_DIRECT && from->partial_count == 0)
    assert_true(plan->step_count <= 1 && plan->cost == plan->floor);
  for (int i = 0; i < plan->step_count; i++)
    *kinds_seen |= 1 << plan->steps[i].kind;
}

TEST(random_changes_give_the_right_values_and_counts) {
  chance dice = {.seed = 1};
  redist_options *usual = options_of(NULL), *slow_messages = options_of(NULL);
  slow_messages->profile.within_node.message_seconds = 1;
  const redist_options *direct = options_of("strategy", "direct", NULL);
  const redist_options *collectives = options_of("strategy", "collectives", NULL);
  int kinds_seen = 1 << REDIST_STEP_UPDATE_HALO;
  for (int round = 0; round < ROUNDS; round++) {
    rd_mark mark = rd_arena_mark(arena);
    random_shape(&dice);
    const redist_layout *from = random_layout(&dice, random_mesh(&dice), NULL);
    const redist_layout *to =
        random_layout(&dice, below(&dice, 2) ? from->mesh : random_mesh(&dice), from);
    check_change(from, to, round % 2 ? usual : slow_messages, &kinds_seen);
    check_change(from, to, round % 2 ? direct : collectives, &kinds_seen);
    rd_arena_release(arena, mark);
  }
  assert_int_equal(kinds_seen, (1 << RD_STEP_KIND_COUNT) - 1);
}

static redist_run random_run(chance *dice) {
  int64_t length = 1 + below(dice, 20);
  return (redist_run){below(dice, 300), length, length + below(dice, 40), 1 + below(dice, 40), 0};
}

TEST(strided_runs_overlap_as_their_indices_do) {
  chance dice = {.seed = 2};
  for (int round = 0; round < ROUNDS; round++) {
    redist_run a = random_run(&dice), b = random_run(&dice);
    int64_t shared = 0;
    for (int64_t i = 0; i < a.length * a.count; i++) {
      int64_t distance = a.first + i / a.length * a.stride + i % a.length - b.first;
      shared += distance >= 0 && distance / b.stride < b.count && distance % b.stride < b.length;
    }
    assert_int_equal(rd_runs_overlap(&a, &b), shared);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(random_changes_give_the_right_values_and_counts),
      cmocka_unit_test(strided_runs_overlap_as_their_indices_do),
  };
  return cmocka_run_group_tests(tests, create_arena, destroy_arena);
}
