/* For callers that learn the kinds of their steps only at run time. */
#ifndef RT_METHODS_H
#define RT_METHODS_H

#include "runtime/program/runtime.h"

RT_API rt_method *rt_method_of(redist_step_kind kind);

#endif
