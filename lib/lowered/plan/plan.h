/* The plan of a lowered function: what its f_create, f_run and f_destroy forward to.
 *
 * Lowered IR has no early return, so a plan keeps the first failure of a call, and its ops do
 * nothing from then on. Every integer from the IR has 64 bits, unless the header says otherwise. */
#ifndef RT_LOWERED_PLAN_H
#define RT_LOWERED_PLAN_H

#include "lowered/plan/description.h"
#include "lowered/plan/spare_blocks.h"
#include "runtime/program/tile.h"

typedef struct rt_lowered rt_lowered;

/* The two functions that the IR defines. The first makes one rt_lowered_add_* call for each op that
 * has a state. The second computes, on the arguments and then the results. */
typedef void rt_lowered_set_up(rt_lowered *plan);
typedef void rt_lowered_body(rt_lowered *plan, void *const *tiles);

/* An op on tiles: those that it reads, those that it updates, and then those that it makes. */
typedef void rt_lowered_op(rt_lowered *plan, const int64_t *numbers, void *const *tiles);

typedef struct {
  void *data;
  void (*destroy)(void *data);
} rt_lowered_state;

struct rt_lowered {
  int status;
  rt_context *context;
  redist_arena *arena;
  rt_description description;
  rt_lowered_body *body;
  int64_t *sizes;
  rt_tile *tiles; /* By layout. */
  void **ports;
  void *spare_cell; /* Stands for the tiles of no bytes, as a tensor of rank 0 always has a cell. */
  int state_count;
  rt_lowered_state *states;
  rt_spare_blocks spare_blocks;
};

RT_API int rt_lowered_create(MPI_Comm comm, const int64_t *sizes, rt_lowered **plan,
                             const char *description, rt_lowered_set_up *set_up,
                             rt_lowered_body *body);
RT_API int rt_lowered_run(rt_lowered *plan, const void *const *arguments, void *const *results);
RT_API void rt_lowered_destroy(rt_lowered *plan);

/* For rt_lowered_add_*: collective. Adds the next state, zeroed, and has `create` fill it in.
 * `destroy` may be NULL, and must accept a state that `create` has left unfinished. */
RT_API void rt_lowered_add_state(rt_lowered *plan, int64_t bytes, const void *settings,
                                 int (*create)(rt_lowered *, const void *settings, void *state),
                                 void (*destroy)(void *state));

/* malloc and free, for IR that has been through redist-reuse-memory. */
RT_API void *rt_lowered_malloc(rt_lowered *plan, int64_t bytes);
RT_API void rt_lowered_free(rt_lowered *plan, void *block);

/* Whether the call has had no failure so far. */
RT_API int64_t rt_lowered_is_sound(const rt_lowered *plan);
/* Whether it has had none, and this rank has a tile of the layout. */
RT_API int64_t rt_lowered_may_work(const rt_lowered *plan, int64_t layout);
/* Ends a call that did not come through rt_lowered_run, and gives its status. */
RT_API int rt_lowered_take_status(rt_lowered *plan);

#endif
