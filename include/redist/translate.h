/* Turning a module in the per-rank form into C: what redist-translate does. */
#ifndef REDIST_TRANSLATE_H
#define REDIST_TRANSLATE_H

#include <mlir-c/IR.h>

#include "redist/base.h"

/* The settings of a translation. Lives in the arena that made it. */
typedef struct redist_translator redist_translator;

/* Terminated text, in the translator's arena. Later releases may add members at the end. */
typedef struct {
  const char *source, *header, *report;
} redist_translation;

REDIST_API redist_status redist_translator_create(redist_arena *arena,
                                                  redist_translator **translator,
                                                  redist_error *error);
/* "prefix" (put before every function's name), "file-name" (of the source, for the compile
 * command in its first comment), "main" (true adds a main function over .npy files), "check" (true
 * makes f_create compare the two ends of every message) or "runtime"
 * ("embed" pastes in the run time, and "link" calls its libraries). */
REDIST_API redist_status redist_translator_set(redist_translator *translator, const char *name,
                                               const char *value, redist_error *error);

/* Verifies the module and leaves it unchanged. Faults in it give REDIST_INVALID, and go with
 * their locations to the diagnostic handlers of its context. */
REDIST_API redist_status redist_translate(const redist_translator *translator, MlirModule module,
                                          const redist_translation **translation,
                                          redist_error *error);

#endif
