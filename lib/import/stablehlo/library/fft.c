/* Fourier transforms, as a chain of one-dimensional ones. Each needs only its own dimension whole,
 * so propagation moves pencils between them and never gathers the array. */
#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/walk/ops.h"

enum { FFT, IFFT, RFFT, IRFFT };

/* JAX transposes the dimensions to transform to the end, and back afterwards. Transforming the
 * untransposed value instead leaves two transposes that cancel. */
static rd_hlo_value transform(rd_hlo *hlo, rd_hlo_value value, const char *kind, int dim,
                              int64_t extent, MlirType element) {
  rd_ir *ir = hlo->ir;
  if (value.parts)
    return rd_hlo_transpose(
        hlo, transform(hlo, *value.parts, kind, (int)value.permutation.items[dim], extent, element),
        value.permutation);
  rd_attributes attributes = RD_ATTRIBUTES({"kind", rd_string_attribute(ir, kind)},
                                           {"dimension", rd_i64_attribute(ir, dim)});
  return rd_hlo_build(hlo,
                      (rd_op_spec){.name = "redist.fft",
                                   .operands = RD_VALUES(rd_hlo_tensor_of(hlo, value)),
                                   .attributes = attributes},
                      rd_list_splice(ir, value.shape, dim, RD_INTEGERS(extent)), element);
}

static bool check_types(rd_hlo *hlo, int type, rd_hlo_value from, rd_hlo_value to) {
  rd_hlo_value spectrum = type == RFFT ? to : from, other = type == RFFT ? from : to;
  bool is_real = type == RFFT || type == IRFFT;
  int last = from.shape.count - 1;
  return rd_hlo_require(
      hlo,
      rd_hlo_kind_of(spectrum.element) == RD_HLO_COMPLEX && to.shape.count == from.shape.count &&
          mlirTypeEqual(other.element, is_real ? mlirComplexTypeGetElementType(spectrum.element)
                                               : spectrum.element) &&
          spectrum.shape.items[last] ==
              (is_real ? other.shape.items[last] / 2 + 1 : other.shape.items[last]),
      "has an operand and a result that do not match its 'fft_type'");
}

void rd_hlo_lower_fft(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  static const char *const types[] = {"FFT", "IFFT", "RFFT", "IRFFT", NULL};
  static const char *const last_kinds[] = {"forward", "inverse", "real", "inverse_real"};
  rd_hlo_value value = operands.items[0];
  int type = rd_hlo_choice(hlo, "fft_type", types), last = value.shape.count - 1;
  int count = rd_integers_of(hlo->ir, rd_attribute(hlo->op, "fft_length")).count;
  rd_hlo_require(hlo, count >= 1 && count <= last + 1,
                 "needs an 'fft_length' for one or more of its operand's dimensions");
  if (hlo->failed || !check_types(hlo, type, value, *results))
    return;
  bool inverse = type == IFFT || type == IRFFT;
  for (int i = 0; i < count; i++) {
    int dim = inverse ? last + 1 - count + i : last - i;
    value = dim == last ? transform(hlo, value, last_kinds[type], dim, results->shape.items[dim],
                                    results->element)
                        : transform(hlo, value, inverse ? "inverse" : "forward", dim,
                                    value.shape.items[dim], value.element);
  }
  *results = value;
}
