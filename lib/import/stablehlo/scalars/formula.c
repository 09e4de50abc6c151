/* Turns the formulas of scalar.h into ops, by recursive descent. Formulas are part of the compiler
 * and never come from its input. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "import/stablehlo/scalars/scalar.h"
#include "support/embedded.h"
#include "support/scanner.h"

extern const rd_embedded_file rd_formula_files[];

/* A value, or a number that has no type yet. */
typedef struct {
  rd_hlo_scalar scalar;
  double number;
} term;
typedef RD_VECTOR(term) terms;

typedef struct {
  const char *name;
  term value;
} binding;

typedef struct {
  rd_hlo *hlo;
  rd_scanner scanner;
  const rd_hlo_scalar *operands;
  int operand_count;
  RD_VECTOR(binding) bindings;
} evaluator;

/* Longer tokens come before their prefixes. */
static const struct {
  const char *token, *rule;
  int precedence;
} operators[] = {
    {"<<", "shift_left", 5}, {">>", "shift_right_logical", 5},
    {"==", "eq", 3},         {"!=", "ne", 3},
    {"<=", "le", 4},         {">=", "ge", 4},
    {"<", "lt", 4},          {">", "gt", 4},
    {"|", "or", 1},          {"&", "and", 2},
    {"+", "add", 6},         {"-", "subtract", 6},
    {"*", "multiply", 7},    {"/", "divide", 7},
};

static term expression(evaluator *e);
static term body(evaluator *e);

static bool is_number(term t) {
  return mlirValueIsNull(t.scalar.value);
}

static rd_hlo_scalar typed(evaluator *e, term t, MlirType type) {
  return is_number(t) ? rd_hlo_number(e->hlo, type, t.number) : t.scalar;
}

/* Numbers take the type of the last value from `first` on. */
static rd_hlo_scalar *give_types(evaluator *e, terms arguments, int first) {
  MlirType type = e->operands[0].type;
  for (int i = first; i < arguments.count; i++)
    if (!is_number(arguments.items[i]))
      type = arguments.items[i].scalar.type;
  rd_hlo_scalar *scalars = RD_NEW(e->hlo->ir->arena, rd_hlo_scalar, arguments.count);
  for (int i = 0; i < arguments.count; i++)
    scalars[i] = typed(e, arguments.items[i], type);
  return scalars;
}

static MlirType upstream_type(const char *name, MlirType last) {
  if (strcmp(name, "complex.create") == 0)
    return mlirComplexTypeGet(last);
  bool gives_part = strcmp(name, "complex.re") == 0 || strcmp(name, "complex.im") == 0 ||
                    strcmp(name, "complex.abs") == 0;
  return gives_part ? mlirComplexTypeGetElementType(last) : last;
}

static rd_hlo_scalar call_upstream(rd_hlo *hlo, const char *name, const rd_hlo_scalar *operands,
                                   int count) {
  if (strncmp(name, "cmp.", 4) == 0)
    return (rd_hlo_scalar){
        rd_build_compare(&hlo->at, name + 4, operands[0].value, operands[1].value),
        rd_hlo_integer_type(hlo, 1)};
  rd_values values = {0};
  for (int i = 0; i < count; i++)
    RD_PUSH(hlo->ir->arena, &values, operands[i].value);
  MlirType type = upstream_type(name, operands[count - 1].type);
  return (rd_hlo_scalar){rd_build_value(&hlo->at, name, rd_hlo_signless(type), values), type};
}

static rd_hlo_scalar horner(rd_hlo *hlo, const rd_hlo_scalar *operands, int count) {
  rd_hlo_scalar sum = operands[1];
  for (int i = 2; i < count; i++)
    sum = RD_HLO_EVALUATE(hlo, "a * b + c", sum, operands[0], operands[i]);
  return sum;
}

/* A function of formulas/ from its parameters to its end, without comments; or NULL. */
static char *find_function(redist_arena *arena, const char *name) {
  const char *heading = rd_format(arena, "\n%s(", name), *start = NULL;
  for (const rd_embedded_file *file = rd_formula_files; file->path && !start; file++)
    start = strstr(file->text, heading);
  const char *end = start ? strstr(start, "\n}") : NULL;
  if (!end)
    return NULL;
  start += strlen(heading);
  char *text = rd_string(arena, start, (size_t)(end - start));
  for (char *comment = text; (comment = strchr(comment, '#'));)
    memset(comment, ' ', strcspn(comment, "\n"));
  return text;
}

static rd_hlo_scalar call_function(evaluator *caller, const char *name, const char *text,
                                   const rd_hlo_scalar *operands, int count) {
  redist_arena *arena = caller->scanner.arena;
  redist_error error;
  evaluator e = {.hlo = caller->hlo,
                 .scanner = rd_scan(arena, text, strlen(text), &error),
                 .operands = operands};
  for (int i = 0; rd_scan_item(&e.scanner, i, ")") && i < count; i++)
    RD_PUSH(arena, &e.bindings,
            (binding){rd_scan_name(&e.scanner, "a parameter"), {.scalar = operands[i]}});
  rd_scan_expect(&e.scanner, "{");
  term result = body(&e);
  if (rd_scan_finish(&e.scanner) != REDIST_OK)
    rd_scan_fail(&caller->scanner, caller->scanner.at, REDIST_INTERNAL, "in %s: %s", name,
                 error.message);
  return typed(&e, result, operands[0].type);
}

static rd_hlo_scalar call(evaluator *e, const char *name, terms arguments) {
  rd_hlo *hlo = e->hlo;
  rd_hlo_scalar *operands = give_types(e, arguments, strcmp(name, "select") == 0);
  if (strchr(name, '.'))
    return call_upstream(hlo, name, operands, arguments.count);
  if (strcmp(name, "horner") == 0)
    return horner(hlo, operands, arguments.count);
  if (strcmp(name, "bits") == 0)
    return rd_hlo_bitcast(hlo, *operands, rd_hlo_integer_type(hlo, rd_hlo_width(operands->type)));
  if (strcmp(name, "from_bits") == 0)
    return rd_hlo_bitcast(hlo, *operands, e->operands[0].type);
  if (strcmp(name, "f64") == 0)
    return rd_hlo_convert(hlo, *operands, mlirF64TypeGet(hlo->ir->context));
  if (strcmp(name, "like") == 0)
    return rd_hlo_convert(hlo, *operands, operands[arguments.count - 1].type);
  const rd_hlo_rule *rule = rd_hlo_find_rule(name);
  if (rule && rule->arity == arguments.count)
    return rd_hlo_apply(hlo, rule, operands);
  const char *function = find_function(e->scanner.arena, name);
  if (function)
    return call_function(e, name, function, operands, arguments.count);
  rd_scan_fail(&e->scanner, e->scanner.at, REDIST_INTERNAL, "no rule '%s'", name);
  return e->operands[0];
}

#define CALL(e, name, ...) ((term){.scalar = call(e, name, RD_LIST(terms, term, __VA_ARGS__))})

/* A name, dots included, or a number, with the sign of its exponent. */
static const char *scan_word(evaluator *e) {
  const char *start = e->scanner.text + rd_scan_offset(&e->scanner), *end = start;
  while (isalnum((unsigned char)*end) || *end == '_' || *end == '.' ||
         (*end == '-' && isdigit((unsigned char)*start) && end[-1] == 'e'))
    end++;
  e->scanner.at = (size_t)(end - e->scanner.text);
  return rd_string(e->scanner.arena, start, (size_t)(end - start));
}

/* MLIR's reading of a number, unlike strtod's, does not depend on the locale. */
static double parse_number(evaluator *e, const char *word) {
  MlirAttribute number = mlirAttributeParseGet(e->hlo->ir->context, rd_ref(word));
  return mlirAttributeIsAFloat(number) ? mlirFloatAttrGetValueDouble(number)
                                       : (double)rd_integer_of(number, 0);
}

static term look_up(evaluator *e, const char *name) {
  for (int i = e->bindings.count - 1; i >= 0; i--)
    if (strcmp(name, e->bindings.items[i].name) == 0)
      return e->bindings.items[i].value;
  if (name[0] >= 'a' && name[0] < 'a' + e->operand_count && !name[1])
    return (term){.scalar = e->operands[name[0] - 'a']};
  if (strchr(name, '.'))
    return (term){.scalar = call_upstream(e->hlo, name, e->operands, e->operand_count)};
  if (strcmp(name, "width") == 0)
    return (term){.number = rd_hlo_width(e->operands[0].type)};
  if (strcmp(name, "least") == 0)
    return (term){.number = -ldexp(1, rd_hlo_width(e->operands[0].type) - 1)};
  if (strcmp(name, "pi") == 0)
    return (term){.number = 3.141592653589793};
  if (strcmp(name, "inf") == 0)
    return (term){.number = INFINITY};
  if (strcmp(name, "nan") != 0)
    rd_scan_fail(&e->scanner, e->scanner.at, REDIST_INTERNAL, "no value '%s'", name);
  return (term){.number = NAN};
}

/* The rest of `branch(condition, x, y)`, where x and y are values of one type. */
static term branch(evaluator *e) {
  rd_hlo *hlo = e->hlo;
  rd_hlo_scalar condition = typed(e, expression(e), rd_hlo_integer_type(hlo, 1)), side;
  rd_builder outside = hlo->at;
  MlirBlock blocks[2];
  for (int i = 0; i < 2; i++) {
    blocks[i] = mlirBlockCreate(0, NULL, NULL);
    hlo->at = rd_at_end(hlo->ir, blocks[i], outside.location);
    rd_scan_expect(&e->scanner, ",");
    side = typed(e, expression(e), e->operands[0].type);
    rd_build(&hlo->at, (rd_op_spec){.name = "scf.yield", .operands = RD_VALUES(side.value)});
  }
  rd_scan_expect(&e->scanner, ")");
  hlo->at = outside;
  MlirOperation op =
      rd_build(&hlo->at, (rd_op_spec){.name = "scf.if",
                                      .operands = RD_VALUES(condition.value),
                                      .results = RD_TYPES(mlirValueGetType(side.value)),
                                      .region_count = 2});
  for (int i = 0; i < 2; i++)
    mlirRegionAppendOwnedBlock(mlirOperationGetRegion(op, i), blocks[i]);
  return (term){.scalar = {rd_result(op, 0), side.type}};
}

static term primary(evaluator *e) {
  if (rd_scan_accept(&e->scanner, "-")) {
    term negated = primary(e);
    return is_number(negated) ? (term){.number = -negated.number} : CALL(e, "negate", negated);
  }
  if (rd_scan_accept(&e->scanner, "(")) {
    term inner = expression(e);
    rd_scan_expect(&e->scanner, ")");
    return inner;
  }
  const char *word = scan_word(e);
  if (isdigit((unsigned char)*word))
    return (term){.number = parse_number(e, word)};
  if (!rd_scan_accept(&e->scanner, "("))
    return look_up(e, word);
  if (strcmp(word, "branch") == 0)
    return branch(e);
  terms arguments = {0};
  for (int i = 0; rd_scan_item(&e->scanner, i, ")"); i++)
    RD_PUSH(e->scanner.arena, &arguments, expression(e));
  return (term){.scalar = call(e, word, arguments)};
}

/* Takes the next operator if it binds at least this tightly; otherwise gives -1. */
static int accept_operator(evaluator *e, int precedence) {
  const char *next = e->scanner.text + rd_scan_offset(&e->scanner);
  for (size_t i = 0; i < RD_COUNT(operators); i++)
    if (strncmp(next, operators[i].token, strlen(operators[i].token)) == 0)
      return operators[i].precedence >= precedence &&
                     rd_scan_accept(&e->scanner, operators[i].token)
                 ? (int)i
                 : -1;
  return -1;
}

static term binary(evaluator *e, int precedence) {
  term left = primary(e);
  for (int i; (i = accept_operator(e, precedence)) >= 0;) {
    term right = binary(e, operators[i].precedence + 1);
    left = CALL(e, operators[i].rule, left, right);
  }
  return left;
}

static term expression(evaluator *e) {
  term condition = binary(e, 0);
  if (!rd_scan_accept(&e->scanner, "?"))
    return condition;
  term chosen = expression(e);
  rd_scan_expect(&e->scanner, ":");
  term otherwise = expression(e);
  return CALL(e, "select", condition, chosen, otherwise);
}

static term body(evaluator *e) {
  while (e->scanner.status == REDIST_OK && strchr(e->scanner.text + e->scanner.at, ';')) {
    binding named = {.name = scan_word(e)};
    rd_scan_expect(&e->scanner, "=");
    named.value = expression(e);
    rd_scan_expect(&e->scanner, ";");
    RD_PUSH(e->scanner.arena, &e->bindings, named);
  }
  return expression(e);
}

rd_hlo_scalar rd_hlo_evaluate(rd_hlo *hlo, const char *formula, const rd_hlo_scalar *operands,
                              int count) {
  /* After a failure, the operands may not be of the types that the formula expects. */
  if (hlo->failed)
    return operands[0];
  redist_error error;
  evaluator e = {.hlo = hlo,
                 .scanner = rd_scan(hlo->ir->arena, formula, strlen(formula), &error),
                 .operands = operands,
                 .operand_count = count};
  term result = body(&e);
  if (rd_scan_finish(&e.scanner) != REDIST_OK)
    rd_hlo_require(hlo, false, "has a faulty formula: %s", error.message);
  return typed(&e, result, operands[0].type);
}
