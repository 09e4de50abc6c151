/* Any layout change: a rank receives exactly what it lacks. */
#ifndef RT_EXCHANGE_H
#define RT_EXCHANGE_H

#include "runtime/program/runtime.h"

RT_API const rt_method *rt_exchange_method(void);
RT_API int rt_exchange(rt_context *context, int step, const void *from, void *to);

#endif
