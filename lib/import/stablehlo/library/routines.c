/* The scratch is the least that LAPACK's manual allows, and room for blocks of 64 columns. */
#include "import/stablehlo/library/routines.h"

#include <math.h>
#include <string.h>

enum { BLOCK = 64, VECTORS_AT_ONCE = 1024 };

static double extent(const rd_lapack_problem *p, int letter) {
  return (double)p->extents[letter];
}

static double room_for_blocks(const rd_lapack_problem *p, double columns) {
  return (columns + 1) * (2 * fmin(extent(p, 'k'), BLOCK) + 4) + BLOCK * (BLOCK + 1);
}

static void prepare_blocks(rd_lapack_problem *p) {
  p->work = room_for_blocks(p, extent(p, 'n'));
  p->reals = p->is_complex ? 2 * extent(p, 'n') : 0;
}

static void check_reflections(rd_lapack_problem *p) {
  rd_hlo_require(p->hlo, p->extents['j'] <= p->extents['k'], "has too many reflections");
}

static void prepare_orgqr(rd_lapack_problem *p) {
  check_reflections(p);
  rd_hlo_require(p->hlo, p->extents['n'] <= p->extents['m'], "has more columns than rows");
  prepare_blocks(p);
}

static void prepare_ormqr(rd_lapack_problem *p) {
  check_reflections(p);
  p->settings[2] = VECTORS_AT_ONCE;
  p->work =
      extent(p, 'm') * extent(p, 'n') + room_for_blocks(p, fmin(extent(p, 'r'), VECTORS_AT_ONCE));
}

static void prepare_gehrd(rd_lapack_problem *p) {
  int64_t low = p->settings[0], high = p->settings[1], n = p->extents['n'];
  rd_hlo_require(p->hlo, n == 0 ? low == 1 && high == 0 : 1 <= low && low <= high && high <= n,
                 "has a 'low' or a 'high' that is out of range");
  prepare_blocks(p);
}

static void prepare_perturbed(rd_lapack_problem *p) {
  p->work = 4 * extent(p, 'n');
  p->integers = extent(p, 'n');
}

static void prepare_syevd(rd_lapack_problem *p) {
  double n = extent(p, 'n'), divided = 1 + 6 * n + 2 * n * n;
  p->work = room_for_blocks(p, n) + (p->is_complex ? n * n : divided);
  p->reals = p->is_complex ? divided : 0;
  p->integers = 3 + 5 * n;
}

/* `letter` counts the vectors that the job gives. */
static void want_vectors(rd_lapack_problem *p, int64_t job, int letter, int64_t count) {
  rd_hlo_require(p->hlo, job == 'N' || p->extents[letter] == count,
                 "has another number of vectors in its results than its settings ask for");
  p->extents[letter] = job == 'N' ? 0 : count;
}

static void prepare_geev(rd_lapack_problem *p) {
  want_vectors(p, p->settings[0], 'u', p->extents['n']);
  want_vectors(p, p->settings[1], 'v', p->extents['n']);
  prepare_blocks(p);
  double packed = p->is_complex ? 0 : extent(p, 'u') + extent(p, 'v');
  p->work += extent(p, 'n') * (extent(p, 'n') + packed);
}

static void prepare_gees(rd_lapack_problem *p) {
  want_vectors(p, p->settings[0], 'u', p->extents['n']);
  prepare_blocks(p);
}

static void prepare_svd(rd_lapack_problem *p) {
  int64_t job = p->settings[0];
  want_vectors(p, job, 'u', p->extents[job == 'A' ? 'm' : 'k']);
  want_vectors(p, job, 'v', p->extents[job == 'A' ? 'n' : 'k']);
  double k = extent(p, 'k'), longer = fmax(extent(p, 'm'), extent(p, 'n'));
  double square = job == 'N' ? 0 : k * k;
  p->work = (p->is_complex ? 2 : 4) * square + 10 * k + longer +
            room_for_blocks(p, job == 'A' ? longer : 2 * k);
  p->reals = p->is_complex ? 7 * k + 5 * square + (job == 'N' ? 0 : 2 * longer * k) : 0;
  p->integers = 8 * k;
}

static const rd_lapack_routine routines[] = {
    {"potrf", NULL, "solves", "Tnn > Tnn I", .settings = {{"uplo", "LU"}}, .row_major = true},
    {"trsm", NULL, "solves", "Tnn Tnr > Tnr", .if_right = "Tnn Trn > Trn",
     .settings = {{"side", "LR"}, {"uplo", "LU"}, {"trans_x", "NTC"}, {"diag", "NU"}},
     .row_major = true},
    {"getrf", NULL, "solves", .signature = "Tmn > Tmn Ik I"},
    {"gtsv", NULL, "solves", .signature = "Tn Tn Tn Tnr > Tn Tn Tn Tnr I"},
    {"gtsv_perturbed", NULL, "solves", "Tn Tn Tn Tnr > Tnr", .prepare = prepare_perturbed},

    {"geqrf", NULL, "reflections", "Tmn > Tmn Tk", .prepare = prepare_blocks},
    {"geqp3", NULL, "reflections", "Tmn In > Tmn In Tk", .prepare = prepare_blocks},
    {"orgqr", "ungqr", "reflections", "Tmn Tj > Tmn", .prepare = prepare_orgqr},
    {"ormqr", "unmqr", "reflections", "Tmn Tj Tmr > Tmr", .if_right = "Tmn Tj Trm > Trm",
     .settings = {{"left", "RL"}, {"transpose", "NC"}}, .prepare = prepare_ormqr},
    {"gehrd", NULL, "reflections", "Tnn > Tnn Tl I", .settings = {{"low", NULL}, {"high", NULL}},
     .prepare = prepare_gehrd},
    {"sytrd", "hetrd", "reflections", "Tnn > Tnn Rn Rl Tl I", .settings = {{"uplo", "LU"}},
     .prepare = prepare_blocks},

    {"syevd", "heevd", "spectra", "Tnn > Tnn Rn I", .settings = {{"mode", "NV"}, {"uplo", "LU"}},
     .prepare = prepare_syevd},
    {"geev", NULL, "spectra", "Tnn > Rn Rn Cnu Cnv I", "Tnn > Cn Cnu Cnv I",
     .settings = {{"compute_left", "NV"}, {"compute_right", "NV"}}, .prepare = prepare_geev},
    {"gees", NULL, "spectra", "Tnn > Tnn Tnu Rn Rn I I", "Tnn > Tnn Tnu Cn I I",
     .settings = {{"mode", "NV"}, {"sort", "N"}}, .prepare = prepare_gees},
    {"gesdd", NULL, "spectra", "Tmn > Tmn Rk Tmu Tvn I", .settings = {{"mode", "NSA"}},
     .prepare = prepare_svd},
    {"gesvd", NULL, "spectra", "Tmn > Tmn Rk Tmu Tvn I", .settings = {{"mode", "NSA"}},
     .prepare = prepare_svd},
};

const rd_lapack_routine *rd_find_lapack_routine(const char *name, bool is_complex) {
  for (const rd_lapack_routine *r = routines; r < routines + RD_COUNT(routines); r++)
    if (strcmp(name, is_complex && r->complex_name ? r->complex_name : r->name) == 0)
      return r;
  return NULL;
}
