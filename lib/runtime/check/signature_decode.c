/* Reads a datatype's constructors back from MPI into a word whose letters are basic types. */
#include "runtime/check/signature_decode.h"

#include <stdbool.h>
#include <stdlib.h>

/* A predefined type's Fortran handle is a constant of the library, so it serves as its letter. */
static rt_word rt_signature_letter(MPI_Datatype type) {
  return (rt_word){(uint32_t)MPI_Type_c2f(type), 1};
}

/* The standard defines the types of MPI_MINLOC as a value followed by an int. */
static rt_word rt_signature_predefined(rt_grammar *grammar, MPI_Datatype type) {
  const MPI_Datatype pairs[][2] = {
      {MPI_2INT, MPI_INT},          {MPI_SHORT_INT, MPI_SHORT},
      {MPI_LONG_INT, MPI_LONG},     {MPI_FLOAT_INT, MPI_FLOAT},
      {MPI_DOUBLE_INT, MPI_DOUBLE}, {MPI_LONG_DOUBLE_INT, MPI_LONG_DOUBLE}};
  for (size_t i = 0; i < sizeof pairs / sizeof pairs[0]; i++)
    if (type == pairs[i][0])
      return rt_word_join(grammar, rt_signature_letter(pairs[i][1]), rt_signature_letter(MPI_INT));
  return rt_signature_letter(type);
}

typedef struct {
  int integers, addresses, types, combiner;
  MPI_Count size;
} rt_envelope;

static bool rt_envelope_of(rt_grammar *grammar, MPI_Datatype type, rt_envelope *envelope) {
  *envelope = (rt_envelope){0};
  if (MPI_Type_get_envelope(type, &envelope->integers, &envelope->addresses, &envelope->types,
                            &envelope->combiner) != MPI_SUCCESS ||
      MPI_Type_size_x(type, &envelope->size) != MPI_SUCCESS)
    grammar->status = RT_ERROR_MPI;
  else if (envelope->size < 0)
    grammar->status = RT_ERROR_BAD_SIZE;
  return grammar->status == RT_OK;
}

static rt_word rt_signature_spell(rt_grammar *grammar, MPI_Datatype type, const rt_envelope *outer);

/* A struct lists how often each part occurs. Every other constructor repeats a single part, so
 * the two sizes give the number, whatever its arguments mean. */
static rt_word rt_signature_spell_parts(rt_grammar *grammar, const rt_envelope *outer,
                                        const int *integers, MPI_Datatype *parts) {
  rt_word word = {0, 0};
  for (int i = 0; i < outer->types; i++) {
    rt_envelope inner;
    if (rt_envelope_of(grammar, parts[i], &inner) && inner.size > 0) {
      int64_t times =
          outer->combiner == MPI_COMBINER_STRUCT ? integers[1 + i] : outer->size / inner.size;
      rt_word part = rt_signature_spell(grammar, parts[i], &inner);
      word = rt_word_join(grammar, word, rt_word_repeat(grammar, part, times));
    }
    if (inner.types > 0)
      MPI_Type_free(&parts[i]);
  }
  return word;
}

static rt_word rt_signature_spell(rt_grammar *grammar, MPI_Datatype type,
                                  const rt_envelope *outer) {
  rt_word word = {0, 0};
  if (outer->size == 0)
    return word;
  if (outer->types == 0)
    return rt_signature_predefined(grammar, type);
  int *integers = calloc((size_t)outer->integers + 1, sizeof *integers);
  MPI_Aint *addresses = calloc((size_t)outer->addresses + 1, sizeof *addresses);
  MPI_Datatype *parts = calloc((size_t)outer->types, sizeof *parts);
  if (!integers || !addresses || !parts)
    grammar->status = RT_ERROR_NO_MEMORY;
  else if (MPI_Type_get_contents(type, outer->integers, outer->addresses, outer->types, integers,
                                 addresses, parts) != MPI_SUCCESS)
    grammar->status = RT_ERROR_MPI;
  else
    word = rt_signature_spell_parts(grammar, outer, integers, parts);
  free(integers);
  free(addresses);
  free(parts);
  return word;
}

RT_API int rt_signature_decode(MPI_Datatype type, int64_t count, rt_signature *signature) {
  *signature = (rt_signature){0};
  rt_grammar *grammar = &signature->grammar;
  rt_envelope envelope;
  if (type == MPI_DATATYPE_NULL || count < 0)
    return RT_ERROR_ARGUMENT;
  if (!rt_envelope_of(grammar, type, &envelope))
    return grammar->status;
  signature->word = rt_word_repeat(grammar, rt_signature_spell(grammar, type, &envelope), count);
  signature->repeats = rt_word_exponent(grammar, signature->word);
  signature->period = signature->repeats ? signature->word.length / signature->repeats : 0;
  return grammar->status;
}

RT_API void rt_signature_free(rt_signature *signature) {
  free(signature->grammar.rules);
  *signature = (rt_signature){0};
}

RT_API MPI_Datatype rt_signature_at(const rt_signature *signature, int64_t index) {
  rt_word word = signature->word;
  while (word.symbol < 0) {
    rt_word_rule rule = signature->grammar.rules[~word.symbol];
    word = index < rule.left.length ? rule.left : rule.right;
    index -= index < rule.left.length ? 0 : rule.left.length;
  }
  return MPI_Type_f2c((MPI_Fint)word.symbol);
}

static rt_word rt_signature_shift(rt_word word, int64_t rules) {
  return (rt_word){word.symbol < 0 ? word.symbol - rules : word.symbol, word.length};
}

/* Copies the signature's rules, one for one, to the end of another grammar. */
static rt_word rt_signature_import(rt_grammar *grammar, const rt_signature *signature) {
  int64_t before = grammar->count;
  for (int64_t r = 0; r < signature->grammar.count; r++) {
    rt_word_rule rule = signature->grammar.rules[r];
    rt_word_join(grammar, rt_signature_shift(rule.left, before),
                 rt_signature_shift(rule.right, before));
  }
  return rt_signature_shift(signature->word, before);
}

/* Two words of one length are equal just when, joined, they have an even exponent. */
RT_API int rt_signature_compare(const rt_signature *a, const rt_signature *b) {
  if (a->period != b->period || a->repeats != b->repeats)
    return RT_ERROR_SIGNATURE;
  rt_grammar both = {0};
  rt_word first = rt_signature_import(&both, a), second = rt_signature_import(&both, b);
  int64_t exponent = rt_word_exponent(&both, rt_word_join(&both, first, second));
  free(both.rules);
  if (both.status != RT_OK)
    return both.status;
  return exponent % 2 == 0 ? RT_OK : RT_ERROR_SIGNATURE;
}
