/* Any layout change: a rank receives exactly what it lacks. */
#ifndef RT_EXCHANGE_H
#define RT_EXCHANGE_H

#include "runtime/program/runtime.h"

RT_API int rt_exchange_method(rt_routing *routing);

#endif
