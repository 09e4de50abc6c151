/* Refreshes halos, in place if `from` is `to`. Cells beyond a zero edge keep their values. */
#ifndef RT_UPDATE_HALO_H
#define RT_UPDATE_HALO_H

#include "runtime/program/runtime.h"

RT_API int rt_update_halo_method(rt_routing *routing);

#endif
