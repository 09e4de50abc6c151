/* Only collectives are used here, so a set-up cannot take a message of the caller's. */
#include "move/setup.h"

#include <limits.h>
#include <string.h>

#include "runtime/program/runtime.h"
#include "support/checked.h"

redist_status mv_check_comm(MPI_Comm comm, redist_error *error) {
  int started = 0, ended = 0, is_inter = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (!started || ended)
    return rd_fail(error, REDIST_MPI_FAILURE, "MPI is not running");
  if (comm == MPI_COMM_NULL || MPI_Comm_test_inter(comm, &is_inter) != MPI_SUCCESS || is_inter)
    return rd_fail(error, REDIST_INVALID, "the communicator is null, or an intercommunicator");
  return REDIST_OK;
}

int64_t mv_spare_words(const mv_setup *setup) {
  return rd_min(48, 1 + 1024 / setup->size);
}

static redist_status reserve_post(mv_setup *setup) {
  setup->counts = RD_NEW(setup->scratch, int, 4 * (int64_t)setup->size);
  setup->envelopes = RD_NEW(setup->scratch, int64_t, 2 * mv_spare_words(setup) * setup->size);
  return REDIST_OK;
}

void mv_setup_begin(mv_setup *setup, MPI_Comm comm) {
  *setup =
      (mv_setup){.comm = comm, .scratch = redist_arena_create(), .kept = redist_arena_create()};
  MPI_Comm_rank(comm, &setup->rank);
  MPI_Comm_size(comm, &setup->size);
  if (!setup->scratch || !setup->kept)
    setup->status = mv_from_runtime(RT_ERROR_NO_MEMORY, &setup->error);
  MV_LOCALLY(setup, reserve_post(setup));
}

redist_status mv_setup_end(mv_setup *setup, redist_error *error) {
  redist_arena_destroy(setup->scratch);
  redist_arena_destroy(setup->kept);
  if (error && setup->status != REDIST_OK)
    *error = setup->error;
  return setup->status;
}

redist_status mv_note_mpi(mv_setup *setup, int result) {
  if (result != MPI_SUCCESS && setup->status == REDIST_OK)
    setup->status = mv_from_runtime(RT_ERROR_MPI, &setup->error);
  return setup->status;
}

redist_status mv_agree(mv_setup *setup) {
  int own = setup->status == REDIST_OK ? setup->size : setup->rank, first = setup->size;
  mv_note_mpi(setup, MPI_Allreduce(&own, &first, 1, MPI_INT, MPI_MIN, setup->comm));
  if (first == setup->size)
    return setup->status;
  redist_error cause = setup->error;
  cause.status = setup->status;
  if (MPI_Bcast(&cause, sizeof cause, MPI_BYTE, first, setup->comm) != MPI_SUCCESS)
    return setup->status = mv_from_runtime(RT_ERROR_MPI, &setup->error);
  return setup->status = rd_fail_at(&setup->error, cause.status, cause.offset, "rank %d: %s", first,
                                    cause.message);
}

void *mv_needed(mv_setup *setup, void *allocated) {
  if (!allocated)
    rd_exhausted(setup->kept);
  return allocated;
}

redist_status mv_from_runtime(int status, redist_error *error) {
  if (status == RT_OK)
    return REDIST_OK;
  redist_status kind = status == RT_ERROR_MPI ? REDIST_MPI_FAILURE : REDIST_INVALID;
  if (status == RT_ERROR_NO_MEMORY)
    kind = REDIST_NO_MEMORY;
  return rd_fail(error, kind, "%s", rt_error_string(status));
}

void mv_words_append(redist_arena *arena, mv_words *words, const void *items, int64_t bytes) {
  int64_t count = words->count + bytes / (int64_t)sizeof *words->items;
  if (count > INT_MAX)
    rd_exhausted(arena);
  if (count > words->capacity) {
    words->capacity = (int)rd_min(INT_MAX, rd_max(count, 2 * (int64_t)words->count));
    int64_t *grown = RD_NEW(arena, int64_t, words->capacity);
    if (words->count > 0)
      memcpy(grown, words->items, (size_t)words->count * sizeof *grown);
    words->items = grown;
  }
  if (bytes > 0)
    memcpy(words->items + words->count, items, (size_t)bytes);
  words->count = (int)count;
}

/* The words that go to all ranks or come from them, as MPI_Alltoallv takes them. */
typedef struct {
  int *counts, *offsets;
  int64_t *words;
} mailbag;

static redist_status open_bag(mv_setup *setup, redist_arena *arena, mailbag *bag) {
  int64_t total = 0;
  for (int rank = 0; rank < setup->size; rank++) {
    bag->offsets[rank] = (int)total;
    total += bag->counts[rank];
    if (total > INT_MAX)
      return rd_fail(&setup->error, REDIST_LIMIT, "the lists of indices take more than 16 GiB");
  }
  bag->words = RD_NEW(arena, int64_t, total + 1);
  return REDIST_OK;
}

/* The first word of an envelope. The others hold the letter, if all that its sender has are short.
 */
typedef struct {
  int32_t count, longest; /* In words. The longest is INT32_MAX from a rank that has failed. */
} address;

/* Gives whether the envelopes have brought every rank all its letters. */
static bool swap_envelopes(mv_setup *setup, const mv_words *outboxes, mailbag *out, mailbag *in) {
  int64_t width = mv_spare_words(setup);
  int64_t *sent = setup->envelopes, *received = sent + width * setup->size;
  int32_t longest = setup->status == REDIST_OK ? 0 : INT32_MAX;
  for (int rank = 0; rank < setup->size; rank++) {
    out->counts[rank] = setup->status == REDIST_OK ? outboxes[rank].count : 0;
    longest = (int32_t)rd_max(longest, out->counts[rank]);
  }
  for (int rank = 0; rank < setup->size; rank++, sent += width) {
    memcpy(sent, &(address){out->counts[rank], longest}, sizeof(address));
    if (longest < width && out->counts[rank] > 0)
      memcpy(sent + 1, outboxes[rank].items, (size_t)out->counts[rank] * sizeof *sent);
  }
  mv_note_mpi(setup, MPI_Alltoall(setup->envelopes, (int)width, MPI_INT64_T, received, (int)width,
                                  MPI_INT64_T, setup->comm));
  for (int rank = 0; rank < setup->size; rank++) {
    address sender;
    memcpy(&sender, received + rank * width, sizeof sender);
    in->counts[rank] = sender.count;
    longest = (int32_t)rd_max(longest, sender.longest);
  }
  return longest < width;
}

static redist_status open_inboxes(mv_setup *setup, redist_arena *arena, mailbag *in,
                                  mv_words **inboxes) {
  RD_TRY(open_bag(setup, arena, in));
  *inboxes = RD_NEW(setup->scratch, mv_words, setup->size);
  for (int rank = 0; rank < setup->size; rank++)
    (*inboxes)[rank] = (mv_words){in->words + in->offsets[rank], in->counts[rank], 0};
  return REDIST_OK;
}

static redist_status empty_envelopes(const mv_setup *setup, const mv_words *inboxes) {
  int64_t width = mv_spare_words(setup);
  for (int rank = 0; rank < setup->size; rank++)
    memcpy(inboxes[rank].items, setup->envelopes + (setup->size + rank) * width + 1,
           (size_t)inboxes[rank].count * sizeof(int64_t));
  return REDIST_OK;
}

static redist_status fill_bag(mv_setup *setup, const mv_words *outboxes, mailbag *out) {
  RD_TRY(open_bag(setup, setup->scratch, out));
  for (int rank = 0; rank < setup->size; rank++)
    if (out->counts[rank] > 0)
      memcpy(out->words + out->offsets[rank], outboxes[rank].items,
             (size_t)out->counts[rank] * sizeof *out->words);
  return REDIST_OK;
}

redist_status mv_post(mv_setup *setup, const mv_words *outboxes, redist_arena *arena,
                      mv_words **inboxes) {
  int64_t size = setup->size;
  mailbag out = {setup->counts, setup->counts + size, NULL};
  mailbag in = {setup->counts + 2 * size, setup->counts + 3 * size, NULL};
  bool has_arrived = swap_envelopes(setup, outboxes, &out, &in);
  MV_LOCALLY(setup, open_inboxes(setup, arena, &in, inboxes));
  MV_LOCALLY(setup,
             has_arrived ? empty_envelopes(setup, *inboxes) : fill_bag(setup, outboxes, &out));
  if (has_arrived)
    return REDIST_OK;
  RD_TRY(mv_agree(setup));
  mv_note_mpi(setup, MPI_Alltoallv(out.words, out.counts, out.offsets, MPI_INT64_T, in.words,
                                   in.counts, in.offsets, MPI_INT64_T, setup->comm));
  return REDIST_OK;
}

static uint64_t stir(uint64_t value, uint64_t factor) {
  value = (value ^ value >> 31) * factor;
  value = (value ^ value >> 29) * factor;
  return value ^ value >> 32;
}

void mv_digest_add(mv_digest *digest, const void *bytes, size_t length) {
  for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
    uint64_t word = 0;
    memcpy(&word, (const char *)bytes + at, length - at < sizeof word ? length - at : sizeof word);
    digest->halves[0] = stir(digest->halves[0] + word + 1, 0x9E3779B97F4A7C15U);
    digest->halves[1] = stir((digest->halves[1] ^ word) + digest->halves[0], 0xD1B54A32D192ED03U);
  }
}
