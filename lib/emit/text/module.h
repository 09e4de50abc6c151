/* The state of one translation: what all the functions of a module share. */
#ifndef RD_EMIT_MODULE_H
#define RD_EMIT_MODULE_H

#include "emit/text/code.h"
#include "ir/layouts.h"

typedef struct rd_function rd_function;
typedef struct rd_scope rd_scope;

typedef struct {
  rd_ir *ir;
  redist_arena *arena;
  MlirOperation op;
  void (*emit_op)(rd_scope *scope, MlirOperation op); /* Ops hold ops, so their emitters recur. */
  bool checks_signatures;
  bool links_runtime;                 /* Or else the file has the parts that it uses pasted in. */
  RD_VECTOR(rd_function *) functions; /* The public ones. */
  rd_strings parts;                   /* Runtime headers to paste. */
  rd_strings libraries;               /* Linker flags. */
  rd_map names;                       /* Identifiers taken at file scope. */
  rd_map type_names, element_tables;  /* By an element's spelling. */
  rd_map scalar_functions;            /* By symbol. */
  rd_map refused;                     /* Ops that have had an error. */
  rd_code types;                      /* Declarations that the header needs too. */
  rd_strings records;                 /* The tags of the structs among them. */
  rd_code elements;                   /* Each redist_element. */
  rd_code program;                    /* The C file after the runtime. */
} rd_module;

/* Has a part of the runtime pasted: a header such as "kernels/fft.h", and its source file. */
void rd_require(rd_module *module, const char *header);
/* An identifier at file scope: the one wanted, or that with a number if it is taken. */
const char *rd_new_name(rd_module *module, const char *format, ...) RD_PRINTF(2, 3);
/* The element of a scalar or of a tile. */
const redist_element *rd_element_of(rd_module *module, MlirValue value);
/* "file:line" of the source that the op came from, safe in a comment. */
const char *rd_source_of(rd_module *module, MlirOperation op);

#endif
