/* If their digests differ, each rank compares with rank 0, so that a message can name both values.
 */
#include "move/describe/facts.h"

#include <stddef.h>
#include <string.h>

void mv_facts_note_shape(mv_facts *facts, const mv_side *side) {
  facts->dim_count = side->dim_count;
  memcpy(facts->shape, side->shape, sizeof facts->shape);
}

void mv_facts_note_element(mv_facts *facts, const redist_element *element) {
  int64_t words[] = {element->kind, element->size, element->alignment};
  mv_digest_add(&facts->elements, words, sizeof words);
}

static redist_status compare(mv_setup *setup, const mv_facts *own, const mv_facts *first) {
  if (first->dim_count < 0)
    return REDIST_OK;
  if (own->dim_count != first->dim_count ||
      memcmp(own->shape, first->shape, sizeof own->shape) != 0)
    return MV_INVALID(setup, "the shape is %s here, and %s on rank 0",
                      mv_tuple(setup->scratch, (int)own->dim_count, own->shape),
                      mv_tuple(setup->scratch, (int)first->dim_count, first->shape));
  if (memcmp(&own->elements, &first->elements, sizeof own->elements) != 0)
    return MV_INVALID(setup, "the arrays, or their elements, are not those of rank 0");
  if (memcmp(&own->layouts, &first->layouts, sizeof own->layouts) != 0)
    return MV_INVALID(setup, "the layouts are not those of rank 0, as pending reductions require");
  if (own->reduction != first->reduction || own->cells != first->cells)
    return MV_INVALID(setup, "the reduction, or the choice of cells, is not that of rank 0");
  if (memcmp(&own->path, &first->path, sizeof own->path) != 0)
    return MV_INVALID(setup, "the path is not that of rank 0");
  return REDIST_OK;
}

/* The least of a number is found as the highest of its complement. */
static bool are_alike(mv_setup *setup, const mv_facts *facts, int64_t *riders) {
  enum { FAILS, DIGEST, COMPLEMENT = DIGEST + 2, RIDERS = COMPLEMENT + 2 };
  int64_t words[RIDERS + MV_RIDING_WORDS] = {setup->status != REDIST_OK};
  size_t riding = riders ? MV_RIDING_WORDS : 0;
  mv_digest digest = {{0}};
  mv_digest_add(&digest, facts,
                offsetof(mv_facts, shape) + (size_t)facts->dim_count * sizeof *words);
  for (int half = 0; half < 2; half++) {
    words[DIGEST + half] = (int64_t)digest.halves[half];
    words[COMPLEMENT + half] = (int64_t)~digest.halves[half];
  }
  for (size_t i = 0; i < riding; i++)
    words[RIDERS + i] = riders[i];
  mv_note_mpi(setup, MPI_Allreduce(MPI_IN_PLACE, words, RIDERS + (int)riding, MPI_INT64_T, MPI_MAX,
                                   setup->comm));
  for (size_t i = 0; i < riding; i++)
    riders[i] = words[RIDERS + i];
  return !words[FAILS] && words[DIGEST] == ~words[COMPLEMENT] &&
         words[DIGEST + 1] == ~words[COMPLEMENT + 1];
}

redist_status mv_facts_agree(mv_setup *setup, const mv_facts *facts, int64_t *riders) {
  if (are_alike(setup, facts, riders))
    return setup->status;
  mv_facts first = setup->status == REDIST_OK ? *facts : (mv_facts){.dim_count = -1};
  mv_note_mpi(setup, MPI_Bcast(&first, sizeof first, MPI_BYTE, 0, setup->comm));
  MV_LOCALLY(setup, compare(setup, facts, &first));
  return mv_agree(setup);
}
