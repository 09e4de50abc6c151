/* Proves that the two ends of every message have the same type signature. */
#ifndef RT_VERIFY_H
#define RT_VERIFY_H

#include "runtime/program/runtime.h"

/* Collective, with the same result on every rank. */
RT_API int rt_verify_signatures(rt_context *context);

#endif
