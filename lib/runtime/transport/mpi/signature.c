/* Spells an element as a word of basic types and padding, and describes one period of it.
 * Padding is part of the word because the periods must also lie at equal distances. */
#include "runtime/transport/mpi/signature.h"

#include <stdlib.h>

#include "runtime/transport/mpi/datatype_parts.h"
#include "runtime/transport/mpi/signature_word.h"
#include "support/checked.h"

typedef struct {
  MPI_Datatype type;
  int64_t size, letter;
} rt_basic_type;

enum { RT_PADDING_LETTER };

/* What a scalar is made of. Formats that MPI does not know travel as unsigned integers. */
static rt_basic_type rt_basic_type_of(const redist_element *element) {
  if (element->kind == REDIST_COMPLEX)
    return rt_basic_type_of(element->component);
  if (element->kind == REDIST_FLOAT && (element->bits == 32 || element->bits == 64))
    return element->bits == 32 ? (rt_basic_type){MPI_FLOAT, 4, 1}
                               : (rt_basic_type){MPI_DOUBLE, 8, 2};
  const MPI_Datatype integers[] = {MPI_UINT8_T,  MPI_INT8_T,  MPI_UINT16_T, MPI_INT16_T,
                                   MPI_UINT32_T, MPI_INT32_T, MPI_UINT64_T, MPI_INT64_T};
  int64_t size = rd_gcd(element->size, 8);
  bool is_signed = element->kind == REDIST_SIGNED && size == element->size;
  int index = 2 * __builtin_ctz((unsigned)size) + is_signed;
  return (rt_basic_type){integers[index], size, 3 + index};
}

/* One letter for each byte. */
static rt_word rt_element_spell(rt_grammar *grammar, const redist_element *element) {
  if (element->kind != REDIST_RECORD)
    return (rt_word){rt_basic_type_of(element).letter, element->size};
  rt_word word = {0, 0};
  for (int i = 0; i < element->field_count; i++) {
    const redist_field *field = &element->fields[i];
    rt_word item = rt_element_spell(grammar, field->element);
    word = rt_word_join(grammar, word, (rt_word){RT_PADDING_LETTER, field->offset - word.length});
    word = rt_word_join(grammar, word, rt_word_repeat(grammar, item, field->count));
  }
  return rt_word_join(grammar, word, (rt_word){RT_PADDING_LETTER, element->size - word.length});
}

/* The first `bytes` of an array of elements. */
static rt_part rt_element_describe(rt_composer *composer, const redist_element *element,
                                   int64_t bytes) {
  if (element->kind != REDIST_RECORD) {
    rt_basic_type basic = rt_basic_type_of(element);
    return (rt_part){basic.type, (int)(bytes / basic.size), 0};
  }
  int64_t size = element->size, rest = bytes % size;
  if (bytes > size) {
    rt_part parts[] = {
        rt_part_repeat(composer, rt_element_describe(composer, element, size), bytes / size, size),
        rt_element_describe(composer, element, rest)};
    parts[1].offset += bytes - rest;
    return rt_parts_join(composer, parts, 2);
  }
  rt_part *parts = rt_parts_allocate(composer, element->field_count);
  for (int i = 0; parts && i < element->field_count && element->fields[i].offset < bytes; i++) {
    const redist_field *field = &element->fields[i];
    int64_t taken = rd_min(bytes - field->offset, field->count * field->element->size);
    parts[i] = rt_element_describe(composer, field->element, taken);
    parts[i].offset += field->offset;
  }
  return rt_parts_join(composer, parts, element->field_count);
}

static const redist_element *rt_first_scalar(const redist_element *element) {
  return element->kind == REDIST_RECORD ? rt_first_scalar(element->fields[0].element) : element;
}

RT_API int rt_wire_type_create(const redist_element *element, rt_wire_type *wire) {
  rt_grammar grammar = {0};
  int64_t repeats = rt_word_exponent(&grammar, rt_element_spell(&grammar, element));
  free(grammar.rules);
  RT_TRY(grammar.status);
  if (repeats == element->size) {
    rt_basic_type basic = rt_basic_type_of(rt_first_scalar(element));
    *wire = (rt_wire_type){basic.type, element->size / basic.size};
    return RT_OK;
  }
  int64_t period = element->size / repeats;
  if (period > INT32_MAX)
    return RT_ERROR_BAD_SIZE;
  rt_composer composer = rt_composer_start();
  RT_TRY(rt_composer_finish(&composer, rt_element_describe(&composer, element, period), period,
                            &wire->type));
  wire->repeats = repeats;
  return RT_OK;
}

RT_API void rt_wire_type_free(rt_wire_type *wire) {
  int integers, addresses, types = 0, combiner;
  if (wire->repeats > 0)
    MPI_Type_get_envelope(wire->type, &integers, &addresses, &types, &combiner);
  if (types > 0)
    MPI_Type_free(&wire->type);
  wire->repeats = 0;
}
