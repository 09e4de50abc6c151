/* Checked reading of attributes. */
#include "import/stablehlo/base/attributes.h"

#include <inttypes.h>
#include <string.h>

#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/base/syntax.h"

static MlirAttribute required(rd_hlo *hlo, const char *name) {
  MlirAttribute attribute = rd_attribute(hlo->op, name);
  rd_hlo_require(hlo, !mlirAttributeIsNull(attribute), "needs the attribute '%s'", name);
  return attribute;
}

static void check_range(rd_hlo *hlo, const char *name, int64_t value, int64_t least) {
  rd_hlo_require(hlo, value >= least && value <= REDIST_MAX_ELEMENTS,
                 "has %" PRId64 " in '%s', which is out of range", value, name);
}

int64_t rd_hlo_integer(rd_hlo *hlo, const char *name, int64_t least) {
  MlirAttribute attribute = required(hlo, name);
  if (hlo->failed ||
      !rd_hlo_require(hlo, mlirAttributeIsAInteger(attribute), "needs an integer in '%s'", name))
    return 0;
  int64_t value = rd_integer_of(attribute, 0);
  check_range(hlo, name, value, least);
  return value;
}

static rd_integers integer_list(rd_hlo *hlo, const char *name) {
  MlirAttribute attribute = required(hlo, name);
  if (hlo->failed)
    return (rd_integers){0};
  rd_hlo_require(hlo,
                 mlirAttributeIsADenseI64Array(attribute) ||
                     mlirAttributeIsADenseBoolArray(attribute) ||
                     (mlirAttributeIsADenseIntElements(attribute) &&
                      mlirElementsAttrGetNumElements(attribute) <= 2 * (int64_t)REDIST_MAX_DIMS),
                 "needs a list of integers in '%s'", name);
  return hlo->failed ? (rd_integers){0} : rd_integers_of(hlo->ir, attribute);
}

rd_integers rd_hlo_integers(rd_hlo *hlo, const char *name, int count, int64_t least) {
  rd_integers list = integer_list(hlo, name);
  rd_hlo_require(hlo, list.count == count, "needs %d values in '%s', but has %d", count, name,
                 list.count);
  for (int i = 0; i < list.count; i++)
    check_range(hlo, name, list.items[i], least);
  return list;
}

rd_integers rd_hlo_integers_or(rd_hlo *hlo, const char *name, int count, int64_t least,
                               int64_t otherwise) {
  if (mlirAttributeIsNull(rd_attribute(hlo->op, name)))
    return rd_list_filled(hlo->ir, count, otherwise);
  return rd_hlo_integers(hlo, name, count, least);
}

int rd_hlo_dimension(rd_hlo *hlo, const char *name, int rank) {
  int64_t dim = rd_hlo_integer(hlo, name, 0);
  rd_hlo_require(hlo, dim < rank, "has %" PRId64 " in '%s', but the rank is %d", dim, name, rank);
  return (int)dim;
}

rd_integers rd_hlo_dimensions(rd_hlo *hlo, const char *name, int rank) {
  rd_integers dims = integer_list(hlo, name);
  rd_hlo_require(hlo, rd_list_is_dims(dims, rank), "needs distinct dimensions below %d in '%s'",
                 rank, name);
  return dims;
}

MlirAttribute rd_hlo_setting(rd_hlo *hlo, const char *name) {
  static const char *const dictionaries[] = {"backend_config", "mhlo.backend_config",
                                             "mhlo.attributes"};
  MlirAttribute found = {NULL};
  for (size_t i = 0; i < RD_COUNT(dictionaries) && mlirAttributeIsNull(found); i++) {
    MlirAttribute settings = rd_attribute(hlo->op, dictionaries[i]);
    if (!mlirAttributeIsNull(settings) && mlirAttributeIsADictionary(settings))
      found = mlirDictionaryAttrGetElementByName(settings, rd_ref(name));
  }
  return found;
}

static rd_scanner start_scan(rd_hlo *hlo, const char *name) {
  MlirAttribute attribute = required(hlo, name);
  const char *text = hlo->failed ? "" : rd_attribute_text(hlo->ir, attribute);
  return rd_scan(hlo->ir->arena, text, strlen(text), RD_NEW(hlo->ir->arena, redist_error, 1));
}

static void finish_scan(rd_hlo *hlo, const char *name, rd_scanner *scanner) {
  if (rd_scan_finish(scanner) != REDIST_OK)
    rd_hlo_require(hlo, false, "has a malformed '%s': %s", name, scanner->error->message);
}

int rd_hlo_choice(rd_hlo *hlo, const char *name, const char *const *words) {
  rd_scanner scanner = start_scan(hlo, name);
  int choice = rd_hlo_scan_choice(&scanner, words);
  finish_scan(hlo, name, &scanner);
  return choice;
}

rd_integers *rd_hlo_fields(rd_hlo *hlo, const char *name, const char *const *names) {
  rd_scanner scanner = start_scan(hlo, name);
  rd_integers *fields = rd_hlo_scan_fields(&scanner, names);
  finish_scan(hlo, name, &scanner);
  return fields;
}

const char **rd_hlo_words(rd_hlo *hlo, const char *name, const char *const *names) {
  rd_scanner scanner = start_scan(hlo, name);
  const char **words = rd_hlo_scan_words(&scanner, names);
  finish_scan(hlo, name, &scanner);
  return words;
}

rd_integers *rd_hlo_convolution_dims(rd_hlo *hlo, const char *name) {
  rd_scanner scanner = start_scan(hlo, name);
  rd_integers *dims = rd_hlo_scan_convolution(&scanner);
  finish_scan(hlo, name, &scanner);
  return dims;
}
