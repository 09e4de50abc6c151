/* bitcast_convert. A wider element is a row of narrower ones, least significant first, and a
 * complex number is a row of its two parts. */
#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/base/nest.h"
#include "import/stablehlo/walk/ops.h"

static rd_hlo_scalar bitcast_cell(rd_hlo *hlo, const rd_hlo_scalar *cells, int count,
                                  const void *type) {
  (void)count;
  return rd_hlo_bitcast(hlo, *cells, *(const MlirType *)type);
}

static MlirType unsigned_like(rd_hlo *hlo, MlirType type) {
  return mlirIntegerTypeUnsignedGet(hlo->ir->context, (unsigned)rd_hlo_width(type));
}

static rd_hlo_scalar piece_of(rd_hlo *hlo, rd_hlo_scalar whole, rd_hlo_scalar place,
                              MlirType element) {
  if (mlirTypeIsAComplex(whole.type))
    return RD_HLO_EVALUATE(hlo, "b == 0 ? real(a) : imag(a)", whole, place);
  MlirType wide = unsigned_like(hlo, whole.type);
  whole = rd_hlo_bitcast(hlo, whole, wide);
  place = rd_hlo_convert(hlo, place, wide);
  rd_hlo_scalar piece =
      RD_HLO_EVALUATE(hlo, rd_hlo_width(element) == 1 ? "a >> b & 1" : "a >> b * c", whole, place,
                      rd_hlo_number(hlo, wide, rd_hlo_width(element)));
  return rd_hlo_bitcast(hlo, rd_hlo_convert(hlo, piece, unsigned_like(hlo, element)), element);
}

static rd_hlo_value split_cells(rd_hlo *hlo, rd_hlo_value value, MlirType element, int pieces) {
  int rank = value.shape.count;
  rd_hlo_nest nest =
      rd_hlo_parallel_nest(hlo, rd_list_join(hlo->ir, value.shape, RD_INTEGERS(pieces)), element);
  rd_hlo_read(&nest, value, rd_list_range(hlo->ir, 0, rank));
  rd_hlo_scalar piece = *rd_hlo_enter(&nest);
  piece = piece_of(hlo, piece, rd_hlo_iteration(hlo, rank), element);
  return *rd_hlo_leave(&nest, &piece);
}

static rd_hlo_scalar whole_of(rd_hlo *hlo, const rd_hlo_scalar *cells, int pieces,
                              MlirType element) {
  if (mlirTypeIsAComplex(element))
    return rd_hlo_evaluate(hlo, "complex(a, b)", cells, 2);
  MlirType wide = unsigned_like(hlo, element), narrow = unsigned_like(hlo, cells->type);
  rd_hlo_scalar whole = rd_hlo_number(hlo, wide, 0);
  for (int i = 0; i < pieces; i++) {
    rd_hlo_scalar piece = rd_hlo_convert(hlo, rd_hlo_bitcast(hlo, cells[i], narrow), wide);
    whole = RD_HLO_EVALUATE(hlo, "a | b << c", whole, piece,
                            rd_hlo_number(hlo, wide, i * rd_hlo_width(narrow)));
  }
  return rd_hlo_bitcast(hlo, whole, element);
}

static rd_hlo_value join_cells(rd_hlo *hlo, rd_hlo_value value, MlirType element) {
  int rank = value.shape.count - 1, pieces = (int)value.shape.items[rank];
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, (rd_integers){value.shape.items, rank, 0}, element);
  for (int i = 0; i < pieces; i++) {
    rd_hlo_read(&nest, value,
                rd_list_join(hlo->ir, rd_list_range(hlo->ir, 0, rank), RD_INTEGERS(-1)));
    rd_hlo_subscript(&nest, rank, (rd_integers){0}, (rd_integers){0}, i);
  }
  rd_hlo_scalar whole = whole_of(hlo, rd_hlo_enter(&nest), pieces, element);
  return *rd_hlo_leave(&nest, &whole);
}

static MlirType part_of(MlirType type) {
  return mlirTypeIsAComplex(type) ? mlirComplexTypeGetElementType(type) : type;
}

static int bits_of(MlirType type) {
  return rd_hlo_width(part_of(type)) << mlirTypeIsAComplex(type);
}

/* Between types that are not complex, through a last dimension that has or gets all of a row. */
static rd_hlo_value regroup(rd_hlo *hlo, rd_hlo_value value, MlirType element, rd_integers shape) {
  int from = rd_hlo_width(value.element), to = rd_hlo_width(element);
  if (from < to)
    return join_cells(
        hlo, rd_hlo_reshape(hlo, value, rd_list_join(hlo->ir, shape, RD_INTEGERS(to / from))),
        element);
  if (from > to)
    value = split_cells(hlo, value, element, from / to);
  else if (!rd_hlo_relabel(&value, element))
    value = rd_hlo_map(hlo, RD_HLO_VALUES(value), value.shape, element, bitcast_cell, &element);
  return rd_hlo_reshape(hlo, value, shape);
}

void rd_hlo_lower_bitcast(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_ir *ir = hlo->ir;
  rd_hlo_value value = operands.items[0];
  MlirType element = results->element;
  int from = bits_of(value.element), to = bits_of(element);
  rd_integers wide = from < to ? results->shape : value.shape;
  rd_integers narrow = from < to ? value.shape : results->shape;
  int pieces = from < to ? to / from : from / to;
  if (!rd_hlo_require(hlo,
                      (from < to ? from * pieces == to : to * pieces == from) &&
                          rd_list_equal(narrow, pieces == 1
                                                    ? wide
                                                    : rd_list_join(ir, wide, RD_INTEGERS(pieces))),
                      "needs as many bits in its operand as in its result"))
    return;
  if (mlirTypeIsAComplex(value.element))
    value = split_cells(hlo, value, part_of(value.element), 2);
  if (!mlirTypeIsAComplex(element))
    *results = regroup(hlo, value, element, results->shape);
  else
    *results = join_cells(
        hlo,
        regroup(hlo, value, part_of(element), rd_list_join(ir, results->shape, RD_INTEGERS(2))),
        element);
}
