/* The type signature of any MPI datatype, in time that follows the size of its description. */
#ifndef RT_SIGNATURE_DECODE_H
#define RT_SIGNATURE_DECODE_H

#include <mpi.h>

#include "runtime/transport/mpi/signature_word.h"

/* A sequence of basic types: its first `period` types, `repeats` times, and no shorter sequence
 * repeats to give it. Both are 0 for an empty one. Apart from grammar.rules, which holds
 * grammar.count rules, it is plain integers that mean the same on every rank. */
typedef struct {
  int64_t period, repeats;
  rt_word word;
  rt_grammar grammar;
} rt_signature;

/* The signature of `count` items of `type`. Free it whether or not this succeeds. */
RT_API int rt_signature_decode(MPI_Datatype type, int64_t count, rt_signature *signature);
RT_API void rt_signature_free(rt_signature *signature);
/* The basic type at an index in [0, period * repeats). */
RT_API MPI_Datatype rt_signature_at(const rt_signature *signature, int64_t index);
/* RT_OK if the two are the same sequence, RT_ERROR_SIGNATURE if they are not. Exact. */
RT_API int rt_signature_compare(const rt_signature *a, const rt_signature *b);

#endif
