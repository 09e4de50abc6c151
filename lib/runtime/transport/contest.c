/* A trial gives each way two turns, since the first finds the caches cold. There are three
 * trials, so that one which is disturbed does not decide. */
#include "runtime/transport/contest.h"

#include <stdbool.h>
#include <time.h>

enum { RT_TURNS_A_WAY = 2, RT_TRIAL_PERIOD = RT_CONTEST_TURNS / 3 };

RT_API void rt_contest_admit(rt_contest *contest, rt_way way) {
  if (way > contest->last_way)
    contest->last_way = way;
}

/* Which turn of a trial this is, or -1. */
static int rt_trial_turn(const rt_contest *contest) {
  int within = contest->turn % RT_TRIAL_PERIOD;
  bool is_open = contest->last_way > RT_WAY_PACKED && contest->turn < RT_CONTEST_TURNS;
  return is_open && within / RT_TURNS_A_WAY <= (int)contest->last_way ? within : -1;
}

static int64_t rt_nanoseconds(void) {
  struct timespec now = {0};
  timespec_get(&now, TIME_UTC);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

RT_API rt_way rt_contest_begin(rt_contest *contest) {
  int turn = rt_trial_turn(contest);
  if (turn < 0)
    return contest->best;
  contest->started = rt_nanoseconds();
  return (rt_way)(turn / RT_TURNS_A_WAY);
}

static void rt_judge_trial(rt_contest *contest) {
  rt_way winner = RT_WAY_PACKED;
  for (rt_way way = RT_WAY_PACKED; way <= contest->last_way; way++)
    if (contest->costs[way] < contest->costs[winner])
      winner = way;
  if (++contest->wins[winner] >= contest->wins[contest->best])
    contest->best = winner;
}

RT_API void rt_contest_end(rt_contest *contest, int64_t work, double handicap) {
  int turn = rt_trial_turn(contest);
  contest->turn += contest->turn < RT_CONTEST_TURNS;
  if (turn < 0)
    return;
  int way = turn / RT_TURNS_A_WAY;
  double cost = (double)(rt_nanoseconds() - contest->started) / (double)work;
  cost *= way == RT_WAY_PACKED ? 1 : handicap;
  if (turn % RT_TURNS_A_WAY == 0 || cost < contest->costs[way])
    contest->costs[way] = cost;
  if (rt_trial_turn(contest) < 0)
    rt_judge_trial(contest);
}
