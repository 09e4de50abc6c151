#include "harness.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int world_rank, world_size;
redist_error last_error;

void __lsan_do_leak_check(void) __attribute__((weak)); /* NOLINT(bugprone-reserved-identifier) */

void harness_begin(int *argc, char ***argv) {
  MPI_Init(argc, argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &world_size);
}

int harness_end(void) {
  if (__lsan_do_leak_check)
    __lsan_do_leak_check();
  if (world_rank == 0)
    puts("passed");
  return MPI_Finalize();
}

void choose_transport(int number) {
  static const char *const settings[][2] = {
      {"auto", ""}, {"mpi", ""}, {"datatype", ""}, {"auto", "2"}};
  setenv("REDIST_TRANSPORT", settings[number % 4][0], 1);
  setenv("REDIST_RANKS_PER_NODE", settings[number % 4][1], 1);
}

void require(bool holds, const char *format, ...) {
  if (holds)
    return;
  char message[1024];
  va_list values;
  va_start(values, format);
  vsnprintf(message, sizeof message, format, values);
  va_end(values);
  fprintf(stderr, "rank %d: %s\n", world_rank, message);
  MPI_Abort(MPI_COMM_WORLD, 1);
  exit(1);
}

void succeed(redist_status status) {
  require(status == REDIST_OK, "%s", last_error.message);
}
