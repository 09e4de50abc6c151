/* Chooses an atom for each seat: the colouring of an interval graph, some of it already fixed. */
#include "plan/search/outline.h"

typedef struct {
  const rd_digits *atoms;
  uint16_t busy[RD_MAX_DIGITS];
  rd_seat *open[RD_MAX_SEATS]; /* The longest-lived first. */
  int open_count;
} colouring;

static bool is_first_of_its_kind(const colouring *state, int atom) {
  for (int other = 0; other < atom; other++)
    if (state->atoms->items[other].size == state->atoms->items[atom].size &&
        state->busy[other] == state->busy[atom])
      return false;
  return true;
}

/* Atoms that are in use just before or after the seat come first, so that an all_to_all moves an
 * axis from one dimension to another where it can. */
static bool colour(colouring *state, int index) {
  if (index == state->open_count)
    return true;
  rd_seat *seat = state->open[index];
  unsigned neighbours = (unsigned)seat->stages << 1 | (unsigned)seat->stages >> 1;
  for (int adjacent = 1; adjacent >= 0; adjacent--)
    for (int atom = 0; atom < state->atoms->count; atom++) {
      uint16_t *busy = &state->busy[atom];
      if (state->atoms->items[atom].size != seat->prime || (*busy & seat->stages) ||
          ((*busy & neighbours) != 0) != adjacent || !is_first_of_its_kind(state, atom))
        continue;
      *busy ^= seat->stages;
      if (colour(state, index + 1)) {
        seat->atom = atom;
        return true;
      }
      *busy ^= seat->stages;
    }
  return false;
}

static void add_open(colouring *state, rd_seat *seat) {
  int at = state->open_count++;
  for (;
       at > 0 && __builtin_popcount(state->open[at - 1]->stages) < __builtin_popcount(seat->stages);
       at--)
    state->open[at] = state->open[at - 1];
  state->open[at] = seat;
}

/* Seats that all digit some stages need as many atoms that are free throughout them. This finds
 * most failures without backtracking. */
static bool has_enough_atoms(const colouring *state, const rd_seat *seat) {
  int spare = 0;
  for (int atom = 0; atom < state->atoms->count; atom++)
    spare += state->atoms->items[atom].size == seat->prime && !(state->busy[atom] & seat->stages);
  for (int i = 0; i < state->open_count; i++)
    spare -= state->open[i]->prime == seat->prime && !(seat->stages & ~state->open[i]->stages);
  return spare >= 0;
}

bool rd_choose_atoms(const rd_digits *atoms, const uint16_t *reserved, rd_seat *seats, int count) {
  colouring state = {.atoms = atoms};
  for (rd_seat *seat = seats; seat < seats + count; seat++) {
    if (seat->atom < 0)
      add_open(&state, seat);
    else if (state.busy[seat->atom] & seat->stages)
      return false;
    else
      state.busy[seat->atom] |= seat->stages;
  }
  for (int atom = 0; reserved && atom < atoms->count; atom++)
    state.busy[atom] |= reserved[atom];
  for (int i = 0; i < state.open_count; i++)
    if (!has_enough_atoms(&state, state.open[i]))
      return false;
  return colour(&state, 0);
}
