/* What the tests of moves share. It needs only the library's public header. */
#ifndef RD_TEST_MOVE_HARNESS_H
#define RD_TEST_MOVE_HARNESS_H

#include <redist/move.h>

extern int world_rank, world_size;
extern redist_error last_error;

void harness_begin(int *argc, char ***argv);
/* Ends MPI, after a search for leaks if LeakSanitizer is there. */
int harness_end(void);
/* Chooses each transport, and simulated nodes, in turn. */
void choose_transport(int number);

/* Ends the job with the message. */
__attribute__((format(printf, 2, 3))) void require(bool holds, const char *format, ...);
/* For a call that has been given `last_error`. */
void succeed(redist_status status);

#endif
