/* Holds every entry of the drop-in, which is linked first, against ScaLAPACK's own, byte for byte.
 * With an argument, it makes a call whose submatrix is too large. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void Cblacs_get(int context, int what, int *value);
void Cblacs_gridmap(int *context, int *ranks, int leading, int rows, int columns);
void Cblacs_gridinfo(int context, int *rows, int *columns, int *row, int *column);
void Cblacs_gridexit(int context);
int numroc_(int *extent, int *block, int *place, int *source, int *ranks);

typedef void gemr2d(int, int, void *, int, int, int *, void *, int, int, int *, int);
typedef void trmr2d(char *, char *, int, int, void *, int, int, int *, void *, int, int, int *,
                    int);
typedef void fortran_gemr2d(int *, int *, void *, int *, int *, int *, void *, int *, int *, int *,
                            int *);
typedef void fortran_trmr2d(char *, char *, int *, int *, void *, int *, int *, int *, void *,
                            int *, int *, int *, int *);

enum { RANKS = 4, CALLS = 240, CONTEXT = 1 };

typedef struct {
  int descriptor[9], row, column;
  size_t bytes;
  unsigned char *cells;
} matrix;

typedef struct {
  char type, *uplo, *diag;
  int rows, columns, context;
  matrix a, b;
} call;

static int rank;
static unsigned long long seed = 1;

/* Every rank draws the same numbers. */
static int below(int bound) {
  seed = seed * 6364136223846793005U + 1442695040888963407U;
  return (int)(seed >> 33) % bound;
}

static void shuffle(int *ranks, int count) {
  for (int i = count - 1; i > 0; i--) {
    int j = below(i + 1), swapped = ranks[i];
    ranks[i] = ranks[j];
    ranks[j] = swapped;
  }
}

static int make_grid(int *ranks, int rows, int columns) {
  int context;
  Cblacs_get(0, 0, &context);
  Cblacs_gridmap(&context, ranks, rows, rows, columns);
  return context;
}

/* On some of the `count` ranks. The others get a descriptor of junk. */
static matrix make_matrix(int *ranks, int count, const call *asked, size_t size) {
  int rows = 1 + below(count), columns = 1 + below(count / rows), row, column;
  shuffle(ranks, count);
  matrix made = {.row = 1 + below(7), .column = 1 + below(7)};
  int *d = made.descriptor;
  int entries[9] = {1, make_grid(ranks, rows, columns), asked->rows + 6, asked->columns + 6};
  for (int i = 4; i < 8; i++)
    entries[i] = i < 6 ? 1 + below(9) : below(i == 6 ? rows : columns);
  for (int i = 0; i < 9; i++)
    d[i] = entries[CONTEXT] < 0 ? -1 : entries[i];
  if (d[CONTEXT] >= 0) {
    Cblacs_gridinfo(d[CONTEXT], &rows, &columns, &row, &column);
    d[8] = numroc_(&d[2], &d[4], &row, &d[6], &rows) + 1 + rank % 3;
    made.bytes = size * (size_t)(d[8] * numroc_(&d[3], &d[5], &column, &d[7], &columns));
  }
  made.cells = malloc(made.bytes + 1);
  for (size_t i = 0; i < made.bytes; i++)
    made.cells[i] = (unsigned char)((i + seed + (size_t)rank) * 0x9E3779B97F4A7C15U >> 58);
  return made;
}

static void free_matrix(matrix made) {
  if (made.descriptor[CONTEXT] >= 0)
    Cblacs_gridexit(made.descriptor[CONTEXT]);
  free(made.cells);
}

static void copy(void *library, bool by_fortran, call c, void *b) {
  char name[16];
  snprintf(name, sizeof name, by_fortran ? "p%c%smr2d_" : "Cp%c%smr2d", c.type,
           c.uplo ? "tr" : "ge");
  void *entry = dlsym(library, name);
  if (by_fortran && c.uplo)
    ((fortran_trmr2d *)entry)(c.uplo, c.diag, &c.rows, &c.columns, c.a.cells, &c.a.row, &c.a.column,
                              c.a.descriptor, b, &c.b.row, &c.b.column, c.b.descriptor, &c.context);
  else if (by_fortran)
    ((fortran_gemr2d *)entry)(&c.rows, &c.columns, c.a.cells, &c.a.row, &c.a.column, c.a.descriptor,
                              b, &c.b.row, &c.b.column, c.b.descriptor, &c.context);
  else if (c.uplo)
    ((trmr2d *)entry)(c.uplo, c.diag, c.rows, c.columns, c.a.cells, c.a.row, c.a.column,
                      c.a.descriptor, b, c.b.row, c.b.column, c.b.descriptor, c.context);
  else
    ((gemr2d *)entry)(c.rows, c.columns, c.a.cells, c.a.row, c.a.column, c.a.descriptor, b, c.b.row,
                      c.b.column, c.b.descriptor, c.context);
}

/* The second round finds its plan in the cache, and the third must not take it. */
static int count_differences(void *scalapack, call c) {
  int wrong = 0;
  for (int round = 0; round < 3 && c.context >= 0; round++) {
    unsigned char *ours = malloc(c.b.bytes + 1), *theirs = malloc(c.b.bytes + 1);
    c.b.row = round == 2 ? 8 - c.b.row : c.b.row;
    copy(scalapack, false, c, memcpy(theirs, c.b.cells, c.b.bytes));
    copy(RTLD_DEFAULT, round == 1, c, memcpy(ours, c.b.cells, c.b.bytes));
    wrong += memcmp(ours, theirs, c.b.bytes) != 0;
    free(ours);
    free(theirs);
  }
  return wrong;
}

int main(int argc, char **argv) {
  static char *const parts[][2] = {{0}, {0}, {"U", "N"}, {"u", "u"}, {"Lower", "n"}, {"l", "Unit"}};
  static const size_t sizes[] = {4, 4, 8, 8, 16};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  void *scalapack = dlopen("libscalapack-openmpi.so.2.2", RTLD_LAZY);
  int wrong = dlsym(scalapack, "Cpdgemr2d") == dlsym(RTLD_DEFAULT, "Cpdgemr2d");
  int ranks[RANKS], order[RANKS] = {0, 1, 2, 3}, count = RANKS;
  for (int i = 0; i < CALLS; i++) {
    /* More teams than the cache keeps, and at the end one with more plans than that. */
    if (i < CALLS / 2 && i % 2 == 0) {
      shuffle(order, RANKS);
      count = 1 + below(RANKS);
    }
    count = i < CALLS / 2 ? count : RANKS;
    memcpy(ranks, order, sizeof ranks);
    int most = i % 19 == 18 ? 700 : 30, height = count == RANKS ? 2 : 1;
    call c = {.type = "isdcz"[i % 5], .uplo = parts[i % 6][0], .diag = parts[i % 6][1]};
    c.rows = below(most) + argc - 1;
    c.columns = below(most) + argc - 1;
    c.context = make_grid(ranks, height, count / height);
    c.a = make_matrix(ranks, count, &c, sizes[i % 5]);
    c.b = make_matrix(ranks, count, &c, sizes[i % 5]);
    if (argc > 1) {
      c.b.row = 8;
      copy(RTLD_DEFAULT, false, c, c.b.cells);
    }
    wrong += argc > 1 ? 0 : count_differences(scalapack, c);
    free_matrix(c.a);
    free_matrix(c.b);
    if (c.context >= 0)
      Cblacs_gridexit(c.context);
  }
  MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0)
    printf("%d wrong tiles\n", wrong);
  return MPI_Finalize();
}
