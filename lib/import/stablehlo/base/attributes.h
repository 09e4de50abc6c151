/* Checked reading of the attributes of the op being lowered. Nothing has verified them, so each
 * function may report a failure: test hlo->failed before using what it gives. */
#ifndef RD_IMPORT_STABLEHLO_ATTRIBUTES_H
#define RD_IMPORT_STABLEHLO_ATTRIBUTES_H

#include "import/stablehlo/base/value.h"

/* These values are at least `least`, and small enough that a sum of a few cannot overflow. */
int64_t rd_hlo_integer(rd_hlo *hlo, const char *name, int64_t least);
rd_integers rd_hlo_integers(rd_hlo *hlo, const char *name, int count, int64_t least);
/* If the attribute is absent, each item is `otherwise`. */
rd_integers rd_hlo_integers_or(rd_hlo *hlo, const char *name, int count, int64_t least,
                               int64_t otherwise);
#define RD_HLO_ANY_SIGN (-REDIST_MAX_ELEMENTS)

int rd_hlo_dimension(rd_hlo *hlo, const char *name, int rank);
/* Distinct dimensions of a tensor of this rank. */
rd_integers rd_hlo_dimensions(rd_hlo *hlo, const char *name, int rank);

/* An entry of the dictionary in which a custom call keeps its settings. Null if it is absent. */
MlirAttribute rd_hlo_setting(rd_hlo *hlo, const char *name);

/* As the functions of syntax.h. */
int rd_hlo_choice(rd_hlo *hlo, const char *name, const char *const *words);
rd_integers *rd_hlo_fields(rd_hlo *hlo, const char *name, const char *const *names);
const char **rd_hlo_words(rd_hlo *hlo, const char *name, const char *const *names);
rd_integers *rd_hlo_convolution_dims(rd_hlo *hlo, const char *name);

#endif
