/* Each rank has ghosts of a random twentieth of the other's points, after its own. The peer is
 * PetscSF, which is loaded if it is installed. */
#include <dlfcn.h>

#include "exchange.h"
#include "method.h"

enum { POINTS_A_GHOST = 20, PETSC_COPY_VALUES = 0 };

typedef struct {
  int rank, index;
} petsc_node;

typedef int petsc_plain(void);
typedef int petsc_create(MPI_Comm comm, void **forest);
typedef int petsc_set_graph(void *forest, int roots, int leaves, int *places, int places_mode,
                            petsc_node *owners, int owners_mode);
typedef int petsc_move(void *forest, MPI_Datatype unit, const void *from, void *to, MPI_Op op);
typedef int petsc_destroy(void **forest);

typedef struct {
  void *library, *forest;
  petsc_move *begin, *end;
  MPI_Datatype unit;
  MPI_Op operation;
  const bench_arrays *arrays;
} star_forest;

static void run_petsc(void *state) {
  const star_forest *self = state;
  const void *from = *self->arrays->sources;
  void *to = *self->arrays->targets;
  bench_require(!self->begin(self->forest, self->unit, from, to, self->operation) &&
                    !self->end(self->forest, self->unit, from, to, self->operation),
                "PetscSF failed");
}

static void destroy_forest(void *state) {
  star_forest *self = state;
  ((petsc_destroy *)bench_symbol(self->library, "PetscSFDestroy"))(&self->forest);
  if (self->unit != MPI_DOUBLE)
    MPI_Type_free(&self->unit);
}

void bench_finish_petsc(void) {
  void *library = dlopen(BENCH_PETSC, RTLD_LAZY | RTLD_NOLOAD);
  if (library)
    ((petsc_plain *)bench_symbol(library, "PetscFinalize"))();
}

static bench_contender prepare_petsc(const bench_exchange *exchange, const bench_arrays *arrays,
                                     const int64_t *ghosts, int count) {
  star_forest *self = RD_NEW(arrays->arena, star_forest, 1);
  void *library = dlopen(BENCH_PETSC, RTLD_LAZY);
  if (!library)
    return (bench_contender){0};
  bool adds = exchange->adds_back;
  *self = (star_forest){
      .library = library,
      .begin =
          (petsc_move *)bench_symbol(library, adds ? "PetscSFReduceBegin" : "PetscSFBcastBegin"),
      .end = (petsc_move *)bench_symbol(library, adds ? "PetscSFReduceEnd" : "PetscSFBcastEnd"),
      .unit = MPI_DOUBLE,
      .operation = adds ? MPI_SUM : MPI_REPLACE,
      .arrays = arrays};
  if (exchange->fields > 1) {
    MPI_Type_contiguous(exchange->fields, MPI_DOUBLE, &self->unit);
    MPI_Type_commit(&self->unit);
  }
  petsc_node *owners = RD_NEW(arrays->arena, petsc_node, count);
  for (int i = 0; i < count; i++)
    owners[i] =
        (petsc_node){(int)(ghosts[i] / exchange->extent), (int)(ghosts[i] % exchange->extent)};
  bench_require(!((petsc_plain *)bench_symbol(library, "PetscInitializeNoArguments"))() &&
                    !((petsc_create *)bench_symbol(library, "PetscSFCreate"))(MPI_COMM_WORLD,
                                                                              &self->forest) &&
                    !((petsc_set_graph *)bench_symbol(library, "PetscSFSetGraph"))(
                        self->forest, (int)exchange->extent, count, NULL, PETSC_COPY_VALUES, owners,
                        PETSC_COPY_VALUES),
                "cannot set PetscSF up");
  return (bench_contender){
      .name = "petsc", .state = self, .run = run_petsc, .finish = destroy_forest};
}

/* Whether the rank that does not own a point has a ghost of it. */
static bool is_shared(int64_t point) {
  uint64_t bits = (uint64_t)(point + 1) * 0x9E3779B97F4A7C15U;
  return ((bits ^ bits >> 31) * 0xBF58476D1CE4E5B9U >> 40) % POINTS_A_GHOST == 0;
}

/* A ghost starts as 1. */
static void fill(const bench_exchange *exchange, const int64_t *ghosts, bench_arrays *arrays) {
  double *before = RD_NEW(arrays->arena, double, arrays->cell_count);
  double *after = RD_NEW(arrays->arena, double, arrays->cell_count);
  for (int64_t cell = 0; cell < arrays->cell_count; cell++) {
    int64_t place = cell / exchange->fields, points = exchange->extent;
    int64_t point = place < points ? bench_rank() * points + place : ghosts[place - points];
    double value = (double)(point * exchange->fields + cell % exchange->fields);
    before[cell] = place < points ? value : 1;
    after[cell] = exchange->adds_back ? before[cell] + (place < points && is_shared(point)) : value;
  }
  arrays->before = before;
  arrays->after = after;
}

void bench_prepare_ghosts(const bench_exchange *exchange, bench_arrays *arrays) {
  int64_t points = exchange->extent, shape[] = {2 * points, exchange->fields};
  int64_t *ghosts = RD_NEW(arrays->arena, int64_t, points), others = bench_rank() ? 0 : points;
  int count = 0;
  for (int64_t point = others; point < others + points; point++)
    if (is_shared(point))
      ghosts[count++] = point;
  arrays->cell_count = (points + count) * exchange->fields;
  arrays->cells = (double *)bench_buffer(arrays->arena, arrays->cell_count * 8);
  fill(exchange, ghosts, arrays);
  const redist_indices owned[] = {{.count = points, .first = points - others}, {.count = shape[1]}};
  const redist_indices wanted[] = {{.count = count, .list = ghosts}, {.count = shape[1]}};
  redist_error error;
  redist_move *forward;
  if (redist_move_create(MPI_COMM_WORLD,
                         &(redist_side){.dim_count = 2, .shape = shape, .indices = owned},
                         &(redist_side){.dim_count = 2, .shape = shape, .indices = wanted}, "f64",
                         &forward, &error) ||
      (exchange->adds_back &&
       redist_move_reverse(forward, REDIST_SUM, REDIST_ALL_CELLS, &arrays->move, &error)))
    bench_require(false, "%s", error.message);
  if (exchange->adds_back)
    redist_move_destroy(forward);
  else
    arrays->move = forward;
  double *ends[] = {arrays->cells, arrays->cells + points * exchange->fields};
  *arrays->sources = ends[exchange->adds_back];
  *arrays->targets = ends[!exchange->adds_back];
  arrays->peer = prepare_petsc(exchange, arrays, ghosts, count);
}
