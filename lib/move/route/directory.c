/* Each index has a home: the ranks divide the indices that occur into equal intervals. One rank of
 * each class tells the homes what it has, every rank asks them for what its target wants, and they
 * answer with what meets. */
#include "move/route/directory.h"

#include <stdlib.h>

#include "move/route/spans.h"
#include "support/checked.h"

/* Adjacent indices, and the cell of the tile at which they start. */
typedef struct {
  int64_t first, length, cell;
} entry;

typedef struct {
  int64_t class;
  mv_stretch stretch;
} answer;

enum {
  ENTRY_WORDS = sizeof(entry) / sizeof(int64_t),
  ANSWER_WORDS = sizeof(answer) / sizeof(int64_t)
};

/* Leaves out indices that have no home, since nobody holds those. */
static redist_status address_runs(mv_setup *setup, const mv_runs *runs, mv_interval homed,
                                  mv_words **outboxes) {
  *outboxes = RD_NEW(setup->scratch, mv_words, setup->size);
  int64_t share = rd_ceil_divide(rd_max(1, homed.end - homed.begin), setup->size);
  for (int i = 0; runs && i < runs->count; i++) {
    redist_run run = runs->items[i];
    for (; run.count > 0; run.count--, run.first += run.stride, run.local += run.length) {
      int64_t end = rd_min(run.first + run.length, homed.end);
      for (int64_t first = rd_max(run.first, homed.begin), next; first < end; first = next) {
        int64_t home = (first - homed.begin) / share;
        next = rd_min(end, homed.begin + (home + 1) * share);
        entry part = {first, next - first, run.local + first - run.first};
        mv_words_append(setup->scratch, &(*outboxes)[home], &part, sizeof part);
      }
    }
  }
  return REDIST_OK;
}

static entry entry_at(const mv_words *words, int at) {
  return (entry){words->items[at], words->items[at + 1], words->items[at + 2]};
}

static redist_status answer_all(mv_setup *setup, const mv_words *held, const mv_words *wanted,
                                mv_words **answers) {
  redist_arena *arena = setup->scratch;
  int64_t count = 0;
  for (int rank = 0; rank < setup->size; rank++)
    count += held[rank].count / ENTRY_WORDS;
  mv_interval *intervals = RD_NEW(arena, mv_interval, count);
  struct holding {
    int64_t class, cell;
  } *holdings = RD_NEW(arena, struct holding, count);
  count = 0;
  for (int rank = 0; rank < setup->size; rank++)
    for (int at = 0; at < held[rank].count; at += ENTRY_WORDS) {
      entry own = entry_at(&held[rank], at);
      intervals[count] = (mv_interval){own.first, own.first + own.length};
      holdings[count++] = (struct holding){rank, own.cell};
    }
  mv_box_tree tree = mv_box_tree_of(arena, 1, count, intervals);
  mv_words found = {0};
  *answers = RD_NEW(arena, mv_words, setup->size);
  for (int rank = 0; rank < setup->size; rank++)
    for (int at = 0; at < wanted[rank].count; at += ENTRY_WORDS) {
      entry wish = entry_at(&wanted[rank], at);
      mv_interval asked = {wish.first, wish.first + wish.length};
      mv_box_tree_find(&tree, &asked, arena, &found);
      for (int i = 0; i < found.count; i++) {
        mv_interval has = intervals[found.items[i]];
        struct holding holding = holdings[found.items[i]];
        int64_t first = rd_max(has.begin, asked.begin);
        answer reply = {holding.class,
                        {{holding.cell + first - has.begin, wish.cell + first - asked.begin},
                         rd_min(has.end, asked.end) - first}};
        mv_words_append(arena, &(*answers)[rank], &reply, sizeof reply);
      }
    }
  return REDIST_OK;
}

static int compare_stretches(const void *left, const void *right) {
  const mv_stretch *a = left, *b = right;
  rt_side side = a->start[RT_TO] != b->start[RT_TO] ? RT_TO : RT_FROM;
  return (a->start[side] > b->start[side]) - (a->start[side] < b->start[side]);
}

/* Of a source that has an index twice, one cell is used. */
static rt_span join_answers(redist_arena *arena, mv_stretches all) {
  qsort(all.items, (size_t)all.count, sizeof *all.items, compare_stretches);
  int kept = 0;
  int64_t reached = 0;
  for (int i = 0; i < all.count; i++) {
    mv_stretch next = all.items[i];
    int64_t known = rd_max(0, reached - next.start[RT_TO]);
    if (known >= next.length)
      continue;
    all.items[kept++] =
        (mv_stretch){{next.start[RT_FROM] + known, next.start[RT_TO] + known}, next.length - known};
    reached = next.start[RT_TO] + next.length;
  }
  all.count = kept;
  return mv_span_of(arena, all);
}

static redist_status read_answers(mv_setup *setup, const mv_words *answers, rt_span *meetings) {
  mv_stretches *by_class = RD_NEW(setup->scratch, mv_stretches, setup->size);
  for (int home = 0; home < setup->size; home++)
    for (int at = 0; at < answers[home].count; at += ANSWER_WORDS) {
      const int64_t *words = answers[home].items + at;
      RD_PUSH(setup->scratch, &by_class[words[0]], (mv_stretch){{words[1], words[2]}, words[3]});
    }
  for (int class = 0; class < setup->size; class++)
    if (by_class[class].count > 0)
      meetings[class] = join_answers(setup->scratch, by_class[class]);
  return REDIST_OK;
}

redist_status mv_directory_meet(mv_setup *setup, const mv_side sides[2], int dim,
                                mv_holders_dim *holders) {
  mv_words *outboxes = NULL, *inboxes[2] = {NULL, NULL}, *answers = NULL;
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    bool speaks =
        setup->status == REDIST_OK &&
        (side == RT_TO ? sides[side].cells > 0 : holders->classes[setup->rank] == setup->rank);
    MV_LOCALLY(setup, address_runs(setup, speaks ? &sides[side].runs[dim] : NULL, holders->indices,
                                   &outboxes));
    RD_TRY(mv_post(setup, outboxes, setup->scratch, &inboxes[side]));
  }
  MV_LOCALLY(setup, answer_all(setup, inboxes[RT_FROM], inboxes[RT_TO], &outboxes));
  RD_TRY(mv_post(setup, outboxes, setup->scratch, &answers));
  MV_LOCALLY(setup, read_answers(setup, answers, holders->meetings));
  return REDIST_OK;
}
