/* Calls of LAPACK on batches of matrices. */
#ifndef RD_IMPORT_STABLEHLO_LAPACK_H
#define RD_IMPORT_STABLEHLO_LAPACK_H

#include "import/stablehlo/library/routines.h"

/* Takes and gives what the routine's signature says, in row-major order, and checks that. Each
 * result comes with its shape and element type. */
void rd_hlo_call_lapack(rd_hlo *hlo, const rd_lapack_routine *routine, rd_integers settings,
                        rd_hlo_values operands, rd_hlo_values results);

#endif
