/* The scalar ops of arith, math and complex, as data. */
#ifndef RD_EMIT_SCALAR_RULES_H
#define RD_EMIT_SCALAR_RULES_H

#include <stdbool.h>
#include <stdint.h>

/* Patterns are C with these placeholders, where N is an operand's number:
 *
 *   $N    the operand            $w  the bits of operand 0      $W  those of the result
 *   $sN   as a signed integer    $p  32 or 64, whichever holds operand 0      $P  the result
 *   $uN   as an unsigned one     $t  f32 or f64, the float that operand 0 is computed in
 *   $nN   the same number, in    $f  the suffix of libm's functions for that float
 *         an int32_t if it fits  $m  the least normal value of operand 0's type
 *   $r    the first result
 *
 * The value is then wrapped or rounded to the result's type. */
typedef struct {
  const char *op, *pattern;
  bool exact;         /* The value needs no rounding. */
  const char *second; /* For the second result. */
  const char *half;   /* In place of `pattern` when the result is f16 or bf16. */
  const char *part;   /* The header of kernels/math that it needs, if any. */
} rd_scalar_rule;

/* NULL if there is none. `predicate` matters only for a comparison. */
const rd_scalar_rule *rd_find_scalar_rule(const char *op, int64_t predicate);

#endif
