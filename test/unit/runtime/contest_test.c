/* A contest follows the faster way. Turns are backdated by hours, so real time plays no part. */
#include "runtime/transport/contest.h"
#include "unit.h"

/* Gives how many of the turns went to the way that takes the fewest hours. */
static int play(rt_contest *contest, int turns, const int hours[RT_WAYS], double handicap) {
  int fastest_turns = 0;
  for (int turn = 0; turn < turns; turn++) {
    int taken = hours[rt_contest_begin(contest)];
    contest->started -= 3600000000000 * taken;
    rt_contest_end(contest, 1, handicap);
    fastest_turns += taken <= hours[0] && taken <= hours[1] && taken <= hours[2];
  }
  return fastest_turns;
}

static const int packing_wins[] = {8, 9, 12}, streaming_wins[] = {10, 9, 12},
                 types_win[] = {9, 9, 7};

TEST(the_first_trial_decides) {
  const int *const cases[] = {packing_wins, streaming_wins, types_win};
  for (int i = 0; i < RT_WAYS; i++) {
    rt_contest contest = {.last_way = RT_WAY_TYPED};
    assert_int_equal(play(&contest, 6, cases[i], 1), 2);
    assert_int_equal(play(&contest, 10, cases[i], 1), 10);
  }
}

TEST(only_admitted_ways_are_tried) {
  rt_contest contest = {0};
  assert_int_equal(play(&contest, 300, streaming_wins, 1), 0);
  rt_contest_admit(&contest, RT_WAY_STREAMED);
  assert_int_equal(play(&contest, 300, types_win, 1), 0);
}

TEST(a_narrow_win_is_not_enough) {
  rt_contest contest = {.last_way = RT_WAY_STREAMED};
  assert_in_range(play(&contest, 1000, streaming_wins, 1.25), 1, 30);
}

TEST(one_disturbed_trial_does_not_decide) {
  for (int disturbed = 0; disturbed < 3; disturbed++) {
    rt_contest contest = {.last_way = RT_WAY_TYPED};
    for (int trial = 0; trial < 3; trial++)
      play(&contest, RT_CONTEST_TURNS / 3, trial == disturbed ? packing_wins : types_win, 1);
    assert_int_equal(contest.best, RT_WAY_TYPED);
  }
}

TEST(the_verdict_stays) {
  rt_contest contest = {.last_way = RT_WAY_TYPED};
  play(&contest, RT_CONTEST_TURNS, types_win, 1);
  assert_int_equal(play(&contest, 1000, types_win, 1), 1000);
  assert_int_equal(play(&contest, 1000, packing_wins, 1), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_first_trial_decides), cmocka_unit_test(a_narrow_win_is_not_enough),
      cmocka_unit_test(only_admitted_ways_are_tried),
      cmocka_unit_test(one_disturbed_trial_does_not_decide), cmocka_unit_test(the_verdict_stays)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
