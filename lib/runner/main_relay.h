/* Passes a program's host callbacks to whoever started it, through a folder that both see. */
#ifndef RT_MAIN_RELAY_H
#define RT_MAIN_RELAY_H

#include "runtime/program/generated.h"
#include "runtime/program/runtime.h"

typedef struct {
  const char *folder;
  int rank;
  int64_t call_count;
} rt_relay;

/* Takes an rt_relay. Writes the arguments' bytes to a new file FOLDER/NAME, and prints the line
 * `redist-callback INDEX NAME`. If there are results, it waits until FOLDER/NAME.answer is there,
 * which has their bytes and one more, or else is empty. */
RT_API redist_callback rt_relay_call;

#endif
