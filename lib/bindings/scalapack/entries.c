/* ScaLAPACK's names. They have no way to return an error, so like ScaLAPACK's own they report it
 * and end the job. */
#include <ctype.h>
#include <stdio.h>

#include "bindings/scalapack/copy.h"

typedef struct {
  const void *cells;
  int corner[2];
  const int *descriptor;
} operand;

typedef struct {
  const char *name;
  int64_t element_size;
  const char *uplo, *diag; /* NULL for the whole submatrix. */
  int counts[2];
  operand operands[2];
  int context;
} call;

static void require(const call *asked, MPI_Comm comm, const char *subject, const char *fault) {
  if (!fault)
    return;
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  fprintf(stderr, "%s (redist), rank %d: %s%s\n", asked->name, rank, subject, fault);
  MPI_Abort(comm, 1);
}

static bool is_letter(const char *text, char capital) {
  return toupper((unsigned char)*text) == capital;
}

static const char *check_shape(const call *asked) {
  if (asked->counts[0] < 0 || asked->counts[1] < 0)
    return "M or N is negative";
  if (asked->uplo && !is_letter(asked->uplo, 'U') && !is_letter(asked->uplo, 'L'))
    return "UPLO is neither U nor L";
  if (asked->diag && !is_letter(asked->diag, 'U') && !is_letter(asked->diag, 'N'))
    return "DIAG is neither U nor N";
  return NULL;
}

static void redistribute(const call *asked) {
  MPI_Comm comm = sl_communicator(asked->context);
  if (comm == MPI_COMM_NULL || asked->counts[0] == 0 || asked->counts[1] == 0)
    return;
  require(asked, comm, "", check_shape(asked));
  sl_copy copy = {.comm = comm, .counts = {asked->counts[0], asked->counts[1]}};
  for (redist_end end = REDIST_SOURCE; end <= REDIST_TARGET; end++) {
    const operand *given = &asked->operands[end];
    copy.matrices[end] =
        (sl_matrix){.cells = (char *)given->cells, .element_size = asked->element_size};
    require(asked, comm, end == REDIST_SOURCE ? "in A, " : "in B, ",
            sl_matrix_read(given->descriptor, given->corner, asked->counts, &copy.matrices[end]));
  }
  redist_error error;
  redist_status status = asked->uplo ? sl_copy_trapezoid(&copy, is_letter(asked->uplo, 'U'),
                                                         is_letter(asked->diag, 'N'), &error)
                                     : sl_copy_whole(&copy, &error);
  require(asked, comm, "", status == REDIST_OK ? NULL : error.message);
}

/* Fortran passes everything by reference. The hidden lengths of its strings are not read. */
#define ENTRIES(letter, size)                                                                      \
  REDIST_API void Cp##letter##gemr2d(int m, int n, const void *a, int ia, int ja,                  \
                                     const int *desca, void *b, int ib, int jb, const int *descb,  \
                                     int context) {                                                \
    redistribute(&(call){"p" #letter "gemr2d",                                                     \
                         size,                                                                     \
                         NULL,                                                                     \
                         NULL,                                                                     \
                         {m, n},                                                                   \
                         {{a, {ia, ja}, desca}, {b, {ib, jb}, descb}},                             \
                         context});                                                                \
  }                                                                                                \
  REDIST_API void Cp##letter##trmr2d(const char *uplo, const char *diag, int m, int n,             \
                                     const void *a, int ia, int ja, const int *desca, void *b,     \
                                     int ib, int jb, const int *descb, int context) {              \
    redistribute(&(call){"p" #letter "trmr2d",                                                     \
                         size,                                                                     \
                         uplo,                                                                     \
                         diag,                                                                     \
                         {m, n},                                                                   \
                         {{a, {ia, ja}, desca}, {b, {ib, jb}, descb}},                             \
                         context});                                                                \
  }                                                                                                \
  REDIST_API void p##letter##gemr2d_(const int *m, const int *n, const void *a, const int *ia,     \
                                     const int *ja, const int *desca, void *b, const int *ib,      \
                                     const int *jb, const int *descb, const int *context) {        \
    Cp##letter##gemr2d(*m, *n, a, *ia, *ja, desca, b, *ib, *jb, descb, *context);                  \
  }                                                                                                \
  REDIST_API void p##letter##trmr2d_(const char *uplo, const char *diag, const int *m,             \
                                     const int *n, const void *a, const int *ia, const int *ja,    \
                                     const int *desca, void *b, const int *ib, const int *jb,      \
                                     const int *descb, const int *context) {                       \
    Cp##letter##trmr2d(uplo, diag, *m, *n, a, *ia, *ja, desca, b, *ib, *jb, descb, *context);      \
  }

ENTRIES(i, 4)
ENTRIES(s, 4)
ENTRIES(d, 8)
ENTRIES(c, 8)
ENTRIES(z, 16)
