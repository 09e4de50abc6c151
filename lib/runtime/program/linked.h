/* What a file that links with the run time includes first. It has set RT_WANTED_VERSION. */
#ifndef RT_LINKED_H
#define RT_LINKED_H

#include "runtime/base/api.h"

#if defined(RT_WANTED_VERSION) && RT_WANTED_VERSION != RT_LINK_VERSION
#error "another release of redist generated this file: translate the program again"
#endif

#ifdef REDIST_MAX_MESSAGE_BYTES
#error "REDIST_MAX_MESSAGE_BYTES changes the run time: use --runtime=embed"
#endif

#endif
