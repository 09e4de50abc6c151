/* Each sender tells each receiver the signatures of its messages. A collective is checked pair by
 * pair as well, since its members need have no signature in common. */
#include "runtime/check/verify.h"

#include <limits.h>
#include <string.h>

#include "runtime/check/signature_decode.h"
#include "runtime/program/context.h"
#include "support/checked.h"

/* The signatures of one transfer as bytes: those sent to each rank, and those received. */
typedef struct {
  rt_context *context;
  const rt_task *task;
  const rt_transfer *transfer;
  int *counts[2], *offsets[2];
  char *bytes[2];
} rt_ledger;

/* Followed by the signature's rules. */
typedef struct {
  int64_t messages; /* That have this signature, one after another. */
  rt_signature signature;
} rt_ledger_entry;

/* Describes as many messages as are alike, from one on. Free the signature in any case. */
static int rt_entry_at(const rt_ledger *ledger, const rt_link *link, int64_t *message,
                       rt_ledger_entry *entry) {
  const rt_wire_type *wire = &ledger->task->wire;
  int64_t chunk = link->chunk;
  int64_t left = link->region.cells - *message * chunk, first = *message;
  entry->messages = link->types ? 1 : rd_max(1, left / chunk);
  *message = left > entry->messages * chunk ? first + entry->messages : -1;
  if (link->types)
    return rt_signature_decode(link->types[first], 1, &entry->signature);
  return rt_signature_decode(wire->type, rd_min(chunk, left) * wire->repeats, &entry->signature);
}

static int64_t rt_rule_bytes(const rt_ledger_entry *entry) {
  return entry->signature.grammar.count * (int64_t)sizeof(rt_word_rule);
}

/* Adds to the bytes for a send's peer, and writes them if there is room. */
static int rt_record_send(rt_ledger *ledger, const rt_link *link) {
  int status = RT_OK, *count = &ledger->counts[RT_FROM][link->peer];
  for (int64_t message = 0; message >= 0 && status == RT_OK;) {
    rt_ledger_entry entry = {0};
    status = rt_entry_at(ledger, link, &message, &entry);
    int64_t bytes = (int64_t)sizeof entry + rt_rule_bytes(&entry);
    if (status == RT_OK && bytes > INT_MAX - *count)
      status = RT_ERROR_NO_MEMORY;
    if (status == RT_OK && ledger->bytes[RT_FROM]) {
      char *end = ledger->bytes[RT_FROM] + ledger->offsets[RT_FROM][link->peer] + *count;
      memcpy(end, &entry, sizeof entry);
      if (rt_rule_bytes(&entry) > 0)
        memcpy(end + sizeof entry, entry.signature.grammar.rules, (size_t)rt_rule_bytes(&entry));
    }
    *count += status == RT_OK ? (int)bytes : 0;
    rt_signature_free(&entry.signature);
  }
  return status;
}

/* For the counts of one side. */
static int rt_make_room(rt_ledger *ledger, rt_side side) {
  rt_context *context = ledger->context;
  int64_t end = 0;
  for (int rank = 0; rank < context->size; rank++) {
    ledger->offsets[side][rank] = (int)end;
    end += ledger->counts[side][rank];
  }
  ledger->bytes[side] = end < INT_MAX ? RT_NEW(&context->scratch, char, end + 1) : NULL;
  return ledger->bytes[side] ? RT_OK : RT_ERROR_NO_MEMORY;
}

static int rt_record_sends(rt_ledger *ledger) {
  rt_context *context = ledger->context;
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    ledger->counts[side] = RT_NEW(&context->scratch, int, context->size);
    ledger->offsets[side] = RT_NEW(&context->scratch, int, context->size);
    if (!ledger->counts[side] || !ledger->offsets[side])
      return RT_ERROR_NO_MEMORY;
  }
  const rt_links *sends = &ledger->transfer->remote[RT_FROM];
  for (;;) {
    for (int i = 0; i < sends->count; i++)
      RT_TRY(rt_record_send(ledger, sends->items[i]));
    if (ledger->bytes[RT_FROM])
      return RT_OK;
    RT_TRY(rt_make_room(ledger, RT_FROM));
    memset(ledger->counts[RT_FROM], 0, (size_t)context->size * sizeof(int));
  }
}

static int rt_make_room_for_receives(rt_ledger *ledger) {
  rt_context *context = ledger->context;
  RT_TRY(RT_MPI(MPI_Alltoall(ledger->counts[RT_FROM], 1, MPI_INT, ledger->counts[RT_TO], 1, MPI_INT,
                             rt_comm(context))));
  return rt_make_room(ledger, RT_TO);
}

/* Uses up the entries from the link's peer. */
static int rt_check_receive(const rt_ledger *ledger, const rt_link *link) {
  int status = RT_OK, *left = &ledger->counts[RT_TO][link->peer];
  int *next = &ledger->offsets[RT_TO][link->peer];
  for (int64_t message = 0; message >= 0 && status == RT_OK;) {
    if (*left == 0)
      return RT_ERROR_SIGNATURE;
    rt_ledger_entry *sent = (rt_ledger_entry *)(ledger->bytes[RT_TO] + *next), expected = {0};
    sent->signature.grammar.rules = (rt_word_rule *)(sent + 1);
    int bytes = (int)((int64_t)sizeof *sent + rt_rule_bytes(sent));
    *left -= bytes;
    *next += bytes;
    status = rt_entry_at(ledger, link, &message, &expected);
    if (status == RT_OK)
      status = sent->messages == expected.messages
                   ? rt_signature_compare(&sent->signature, &expected.signature)
                   : RT_ERROR_SIGNATURE;
    rt_signature_free(&expected.signature);
  }
  return status;
}

static int rt_check_receives(const rt_ledger *ledger) {
  const rt_context *context = ledger->context;
  RT_TRY(RT_MPI(MPI_Alltoallv(ledger->bytes[RT_FROM], ledger->counts[RT_FROM],
                              ledger->offsets[RT_FROM], MPI_BYTE, ledger->bytes[RT_TO],
                              ledger->counts[RT_TO], ledger->offsets[RT_TO], MPI_BYTE,
                              rt_comm(context))));
  for (int i = 0; i < ledger->transfer->remote[RT_TO].count; i++)
    RT_TRY(rt_check_receive(ledger, ledger->transfer->remote[RT_TO].items[i]));
  for (int rank = 0; rank < context->size; rank++)
    if (ledger->counts[RT_TO][rank] != 0)
      return RT_ERROR_SIGNATURE;
  return RT_OK;
}

static int rt_verify_transfer(rt_ledger *ledger) {
  RT_TRY(rt_agree(ledger->context, rt_record_sends(ledger)));
  RT_TRY(rt_agree(ledger->context, rt_make_room_for_receives(ledger)));
  return rt_agree(ledger->context, rt_check_receives(ledger));
}

RT_API int rt_verify_signatures(rt_context *context) {
  int status = RT_OK;
  for (const rt_task *task = context->tasks; task && status == RT_OK; task = task->next)
    for (int phase = 0; phase < RT_MOST_PHASES && status == RT_OK; phase++) {
      const rt_transfer none = {0};
      rt_ledger ledger = {.context = context, .task = task};
      ledger.transfer = phase < task->phase_count ? task->phases[phase] : &none;
      status = rt_verify_transfer(&ledger);
      rt_pool_release(&context->scratch);
    }
  return status;
}
