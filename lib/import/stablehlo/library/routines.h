/* What each routine of LAPACK takes, gives and needs. */
#ifndef RD_IMPORT_STABLEHLO_ROUTINES_H
#define RD_IMPORT_STABLEHLO_ROUTINES_H

#include "import/stablehlo/base/value.h"

enum { RD_LAPACK_SETTING_COUNT = 4 };

/* One call. */
typedef struct {
  rd_hlo *hlo;
  bool is_complex;
  int64_t extents['z' + 1]; /* By a signature's letter; -1 if it has no such letter. */
  int64_t settings[RD_LAPACK_SETTING_COUNT];
  double work, reals, integers; /* Of scratch. A double cannot overflow. */
} rd_lapack_problem;

/* A signature such as "Tmn > Tmn Ik I" has a term for each operand and each result. The capital is
 * the element: T for the routine's own, R and C for its real and complex kin, and I for i32. The
 * other letters are the dimensions after the batch. k is the lesser of m and n, l is n - 1, and r
 * counts right-hand sides, which may be split. */
typedef struct {
  const char *name, *complex_name; /* The second only if it differs. */
  const char *file;                /* In lib/kernels/lapack. */
  const char *signature, *if_complex, *if_right;
  /* The custom call's attributes, each with the letters that it may be. A boolean picks one. */
  struct {
    const char *name, *letters;
  } settings[RD_LAPACK_SETTING_COUNT];
  /* Checks what a signature cannot say, and works out the scratch. It sets an extent to 0 to leave
   * out a result that the settings do not ask for. May be NULL. */
  void (*prepare)(rd_lapack_problem *problem);
  bool row_major;
} rd_lapack_routine;

/* By its name for the kind of element, without the letter of the type. NULL if there is none. */
const rd_lapack_routine *rd_find_lapack_routine(const char *name, bool is_complex);

#endif
