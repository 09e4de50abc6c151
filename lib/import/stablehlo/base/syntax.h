/* The text of StableHLO's attributes. Each function reads a whole attribute, and what it gives
 * lives in the scanner's arena. */
#ifndef RD_IMPORT_STABLEHLO_SYNTAX_H
#define RD_IMPORT_STABLEHLO_SYNTAX_H

#include "ir/ir.h"
#include "support/scanner.h"

/* `#stablehlo<comparison_direction LT>`: the word's place in `words`, which ends with NULL. */
int rd_hlo_scan_choice(rd_scanner *scanner, const char *const *words);

/* `#stablehlo.gather<offset_dims = [1], index_vector_dim = 1>`: a list for each of `names`, which
 * ends with NULL. A field that is left out is empty. */
rd_integers *rd_hlo_scan_fields(rd_scanner *scanner, const char *const *names);
/* The same for fields that are one word each, such as a type. */
const char **rd_hlo_scan_words(rd_scanner *scanner, const char *const *names);

/* `#stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>`: for the input, the kernel and the output,
 * the dimensions marked b and f (or i and o), then the spatial ones in order. */
rd_integers *rd_hlo_scan_convolution(rd_scanner *scanner);

#endif
