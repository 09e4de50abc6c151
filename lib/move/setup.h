/* A collective call as local stages, which may fail on one rank, between which the ranks agree. */
#ifndef MV_SETUP_H
#define MV_SETUP_H

#include <mpi.h>
#include <stdbool.h>

#include "support/arena.h"
#include "support/error.h"

typedef struct {
  MPI_Comm comm;
  int rank, size;
  redist_arena *scratch; /* Lasts until the call ends. */
  redist_arena *kept;    /* Goes to what the call makes. */
  redist_status status;
  redist_error error;
  /* For mv_post, which must not fail before it has heard from all. */
  int *counts;
  int64_t *envelopes;
} mv_setup;

/* Gives the stage's outcome to `status`, and skips it once that is a failure. */
#define MV_LOCALLY(setup, stage)                                                                   \
  do {                                                                                             \
    rd_guard guards_[2];                                                                           \
    if ((setup)->status != REDIST_OK)                                                              \
      break;                                                                                       \
    (setup)->status = REDIST_NO_MEMORY;                                                            \
    if (setjmp(*rd_guard_enter(&guards_[0], (setup)->scratch, &(setup)->error)))                   \
      break;                                                                                       \
    if (setjmp(*rd_guard_enter(&guards_[1], (setup)->kept, &(setup)->error)))                      \
      break;                                                                                       \
    (setup)->status = (stage);                                                                     \
    rd_guard_leave(&guards_[1]);                                                                   \
    rd_guard_leave(&guards_[0]);                                                                   \
  } while (0)

#define MV_INVALID(setup, ...) rd_fail(&(setup)->error, REDIST_INVALID, __VA_ARGS__)

/* Local. Fails unless MPI is running and `comm` is an intracommunicator. */
redist_status mv_check_comm(MPI_Comm comm, redist_error *error);
/* Local, for a communicator that has been checked. A failure is left in `status`. */
void mv_setup_begin(mv_setup *setup, MPI_Comm comm);
/* Frees both arenas, unless `kept` has been taken and set to NULL. Gives the status. */
redist_status mv_setup_end(mv_setup *setup, redist_error *error);

/* Collective. If any rank has failed, all get the lowest one's status and message. */
redist_status mv_agree(mv_setup *setup);
/* Each collective costs a round trip or more. So a rank sets aside this many words for every other
 * one, and what fits there needs no agreement on memory. */
int64_t mv_spare_words(const mv_setup *setup);
/* Notes the result of an MPI call, and gives the status. */
redist_status mv_note_mpi(mv_setup *setup, int result);
/* Within a stage: what the run time has just allocated, unless it is NULL, which ends the stage. */
void *mv_needed(mv_setup *setup, void *allocated);
/* The status and the message for one of the run time's. */
redist_status mv_from_runtime(int status, redist_error *error);

typedef RD_VECTOR(int64_t) mv_words;

void mv_words_append(redist_arena *arena, mv_words *words, const void *items, int64_t bytes);
/* Collective, and agreed but for its last stage. Sends outboxes[r] to rank r, and sets
 * (*inboxes)[r], in `arena`, to what came from it. The outboxes are not read on a rank that has
 * failed. */
redist_status mv_post(mv_setup *setup, const mv_words *outboxes, redist_arena *arena,
                      mv_words **inboxes);

/* 128 bits that tell lists apart where they are not sent. Starts zeroed. */
typedef struct {
  uint64_t halves[2];
} mv_digest;

void mv_digest_add(mv_digest *digest, const void *bytes, size_t length);

#endif
