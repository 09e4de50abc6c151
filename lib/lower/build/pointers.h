/* C's memory, in the llvm dialect. A word is a pointer or a 64-bit integer. */
#ifndef RD_LOWER_POINTERS_H
#define RD_LOWER_POINTERS_H

#include "lower/build/symbols.h"

/* An array of the words on the stack, so not for use in a loop. A word may be an `index`. */
MlirValue rd_build_words(rd_target *target, rd_builder *builder, rd_values words);
MlirValue rd_build_pointer_at(rd_target *target, rd_builder *builder, MlirValue words, int index);
MlirValue rd_build_data_pointer(rd_target *target, rd_builder *builder, MlirValue memref);
/* A dense memref of that type, `offset` bytes past the pointer, with the extents that the type
 * lacks. */
MlirValue rd_build_view(rd_target *target, rd_builder *builder, MlirType type, MlirValue pointer,
                        MlirValue offset, rd_values extents);

/* A constant word: the address of a global, or else the number. */
typedef struct {
  const char *global;
  int64_t number;
} rd_word;
typedef RD_VECTOR(rd_word) rd_table_row;

/* These define constant globals, and give their names. The rows of a table are alike. */
const char *rd_define_string(rd_target *target, const char *text);
const char *rd_define_table(rd_target *target, const char *name, const rd_table_row *rows,
                            int row_count);
MlirValue rd_build_address(rd_target *target, rd_builder *builder, const char *global);

#endif
