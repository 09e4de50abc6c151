/* What the lowerings of collectives share. */
#ifndef RD_IMPORT_STABLEHLO_MOVES_H
#define RD_IMPORT_STABLEHLO_MOVES_H

#include "import/stablehlo/collectives/groups.h"

/* rd_build_collective. After a failure it gives `value`. */
rd_hlo_value rd_hlo_move(rd_hlo *hlo, rd_groups groups, rd_holding from, rd_holding to,
                         rd_hlo_value value);
rd_holding rd_hlo_split(int dim);
/* Groups of one size. */
rd_groups rd_hlo_equal_groups(rd_hlo *hlo, MlirAttribute attribute, rd_hlo_ids ids);
/* Requires as many results as operands. */
bool rd_hlo_has_result_each(rd_hlo *hlo, rd_hlo_values operands);

#endif
