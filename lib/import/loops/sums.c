/* Expands additions and multiplications of indices, and collects like terms. */
#include "import/loops/sums.h"

enum { MAX_DEPTH = 8, MAX_TERMS = 64 };

static int64_t wrapped_product(int64_t a, int64_t b) {
  return (int64_t)((uint64_t)a * (uint64_t)b);
}

static int64_t wrapped_sum(int64_t a, int64_t b) {
  return (int64_t)((uint64_t)a + (uint64_t)b);
}

static bool same_within(MlirValue a, MlirValue b, int depth) {
  if (mlirValueEqual(a, b))
    return true;
  if (mlirValueIsNull(a) || mlirValueIsNull(b) || depth == 0 ||
      !mlirTypeIsAIndex(mlirValueGetType(a)) || !mlirTypeIsAIndex(mlirValueGetType(b)))
    return false;
  int64_t x, y;
  if (rd_constant_integer(a, &x) && rd_constant_integer(b, &y))
    return x == y;
  MlirOperation p = rd_producer(a), q = rd_producer(b);
  return !mlirOperationIsNull(p) && !mlirOperationIsNull(q) &&
         (rd_op_in_dialect(p, "arith") || rd_op_is(p, "tensor.dim")) &&
         mlirIdentifierEqual(mlirOperationGetName(p), mlirOperationGetName(q)) &&
         mlirOperationGetNumOperands(p) == 2 && mlirOperationGetNumResults(p) == 1 &&
         same_within(rd_operand(p, 0), rd_operand(q, 0), depth - 1) &&
         same_within(rd_operand(p, 1), rd_operand(q, 1), depth - 1);
}

bool rd_same_index(MlirValue a, MlirValue b) {
  return same_within(a, b, MAX_DEPTH);
}

static bool are_like(rd_term a, rd_term b) {
  for (int i = 0; i < 2; i++)
    if (rd_same_index(a.factors[0], b.factors[i]) && rd_same_index(a.factors[1], b.factors[1 - i]))
      return true;
  return false;
}

static void add_term(rd_ir *ir, rd_sum *sum, rd_term term) {
  if (mlirValueIsNull(term.factors[0])) {
    sum->constant = wrapped_sum(sum->constant, term.coefficient);
    return;
  }
  for (int i = 0; i < sum->terms.count; i++)
    if (are_like(sum->terms.items[i], term)) {
      term.coefficient = wrapped_sum(term.coefficient, sum->terms.items[i].coefficient);
      sum->terms.items[i] = sum->terms.items[--sum->terms.count];
      break;
    }
  if (term.coefficient != 0)
    RD_PUSH(ir->arena, &sum->terms, term);
}

/* The constant comes last, as a term with no factors. */
static rd_term term_at(rd_sum sum, int i) {
  return i < sum.terms.count ? sum.terms.items[i] : (rd_term){.coefficient = sum.constant};
}

rd_sum rd_sum_add(rd_ir *ir, rd_sum a, int64_t scale, rd_sum b) {
  rd_sum sum = {0};
  for (int i = 0; i <= a.terms.count; i++)
    add_term(ir, &sum, term_at(a, i));
  for (int i = 0; i <= b.terms.count; i++) {
    rd_term term = term_at(b, i);
    term.coefficient = wrapped_product(term.coefficient, scale);
    add_term(ir, &sum, term);
  }
  return sum;
}

static bool multiply_terms(rd_term a, rd_term b, rd_term *product) {
  *product = (rd_term){.coefficient = wrapped_product(a.coefficient, b.coefficient)};
  const MlirValue factors[] = {a.factors[0], a.factors[1], b.factors[0], b.factors[1]};
  for (size_t i = 0, count = 0; i < RD_COUNT(factors); i++) {
    if (mlirValueIsNull(factors[i]))
      continue;
    if (count == RD_COUNT(product->factors))
      return false;
    product->factors[count++] = factors[i];
  }
  return true;
}

bool rd_sum_multiply(rd_ir *ir, rd_sum a, rd_sum b, rd_sum *product) {
  *product = (rd_sum){0};
  for (int i = 0; i <= a.terms.count; i++)
    for (int j = 0; j <= b.terms.count; j++) {
      rd_term term;
      if (product->terms.count > MAX_TERMS || !multiply_terms(term_at(a, i), term_at(b, j), &term))
        return false;
      add_term(ir, product, term);
    }
  return true;
}

bool rd_is_sum_op(MlirOperation op) {
  return (rd_op_is(op, "arith.addi") || rd_op_is(op, "arith.subi") || rd_op_is(op, "arith.muli")) &&
         mlirTypeIsAIndex(mlirValueGetType(rd_result(op, 0)));
}

static rd_sum expand(rd_ir *ir, MlirValue value, int depth) {
  rd_sum sum = {0};
  if (rd_constant_integer(value, &sum.constant))
    return sum;
  MlirOperation op = rd_producer(value);
  if (depth > 0 && rd_is_sum_op(op)) {
    rd_sum a = expand(ir, rd_operand(op, 0), depth - 1);
    rd_sum b = expand(ir, rd_operand(op, 1), depth - 1);
    if (!rd_op_is(op, "arith.muli"))
      return rd_sum_add(ir, a, rd_op_is(op, "arith.addi") ? 1 : -1, b);
    if (rd_sum_multiply(ir, a, b, &sum))
      return sum;
  }
  sum = (rd_sum){0};
  add_term(ir, &sum, (rd_term){1, {value}});
  return sum;
}

rd_sum rd_sum_of(rd_ir *ir, MlirValue value) {
  return expand(ir, value, MAX_DEPTH);
}

rd_sum rd_sum_coefficient(rd_ir *ir, rd_sum sum, MlirValue factor, rd_sum *rest) {
  rd_sum coefficient = {0};
  *rest = (rd_sum){.constant = sum.constant};
  for (int i = 0; i < sum.terms.count; i++) {
    rd_term term = sum.terms.items[i];
    bool is_first = rd_same_index(term.factors[0], factor);
    if (is_first || rd_same_index(term.factors[1], factor))
      add_term(ir, &coefficient, (rd_term){term.coefficient, {term.factors[is_first]}});
    else
      add_term(ir, rest, term);
  }
  return coefficient;
}

bool rd_sum_is(rd_sum sum, int64_t constant) {
  return sum.terms.count == 0 && sum.constant == constant;
}

bool rd_sums_equal(rd_ir *ir, rd_sum a, rd_sum b) {
  return rd_sum_is(rd_sum_add(ir, a, -1, b), 0);
}

bool rd_sum_ratio(rd_ir *ir, rd_sum a, rd_sum b, int64_t *ratio) {
  rd_term unit = term_at(b, 0);
  if (unit.coefficient <= 0)
    return false;
  *ratio = 0;
  for (int i = 0; i <= a.terms.count; i++)
    if (are_like(term_at(a, i), unit))
      *ratio = term_at(a, i).coefficient / unit.coefficient;
  return rd_sums_equal(ir, a, rd_sum_add(ir, (rd_sum){0}, *ratio, b));
}

MlirValue rd_build_sum(rd_builder *builder, rd_sum sum) {
  MlirValue total = rd_build_index(builder, sum.constant);
  for (int i = 0; i < sum.terms.count; i++) {
    rd_term term = sum.terms.items[i];
    MlirValue product = rd_build_index(builder, term.coefficient);
    for (int f = 0; f < 2 && !mlirValueIsNull(term.factors[f]); f++)
      product = rd_build_binary(builder, "arith.muli", term.factors[f], product);
    total = rd_build_binary(builder, "arith.addi", product, total);
  }
  return total;
}
