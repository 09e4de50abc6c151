/* A matrix of compressed sparse rows times a dense matrix or vector. */
#ifndef RT_SPARSE_H
#define RT_SPARSE_H

#include "runtime/program/operand.h"

/* The tiles are the entries' values and their columns, where each row's entries start and end, the
 * dense factor, and the product. A rank sums over the entries and the dense rows that it holds.
 * The constants are the bytes of an index, and the type: an rt_lapack_type, then i32 and i64. */
RT_API rt_kernel rt_csr_product;

#endif
