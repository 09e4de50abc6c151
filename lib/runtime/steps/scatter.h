/* Each group has one holder, and all want different parts. */
#ifndef RT_SCATTER_H
#define RT_SCATTER_H

#include "runtime/program/runtime.h"

RT_API int rt_scatter_method(rt_routing *routing);

#endif
