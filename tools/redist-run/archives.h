/* NumPy's .npz archives, as the .npy files that a program reads and writes. */
#ifndef RD_RUN_ARCHIVES_H
#define RD_RUN_ARCHIVES_H

#include <jansson.h>

#include "options.h"

typedef struct {
  const char *archive, *folder; /* The program writes the results to the folder. */
  rd_words names;
} rd_packing;

typedef struct {
  redist_arena *arena;
  const char *folder; /* For the loose files. */
  rd_words loose;     /* Files and folders, each after its own folder. */
  RD_VECTOR(rd_packing) packings;
} rd_archives;

/* Replaces the archives among the calls' words by files, which it extracts by the report's names.
 */
redist_status rd_archives_unpack(rd_archives *archives, const json_t *report, rd_words *calls,
                                 redist_error *error);
/* Makes the archive of each call that has written its results. */
redist_status rd_archives_pack(const rd_archives *archives, redist_error *error);
void rd_archives_remove_loose(const rd_archives *archives);

#endif
