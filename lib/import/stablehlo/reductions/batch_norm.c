/* Batch normalisation and its gradient, in the working type. */
#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/reductions/reduce.h"
#include "import/stablehlo/walk/ops.h"

typedef struct {
  rd_hlo *hlo;
  rd_integers shape, others; /* Of the operand; all its dimensions but the feature's. */
  int feature;
  MlirType type;
  rd_hlo_value epsilon, count; /* The second is the number of cells of one feature. */
} batch;

/* Converts the operands. The `vectors` after the first have a cell for each feature. */
static bool read_batch(rd_hlo *hlo, rd_hlo_values operands, int vectors, batch *b) {
  rd_hlo_value value = operands.items[0];
  MlirAttribute epsilon = rd_attribute(hlo->op, "epsilon");
  *b = (batch){hlo, value.shape,
               .feature = rd_hlo_dimension(hlo, "feature_index", value.shape.count),
               .type = rd_hlo_working_type(value.element)};
  rd_hlo_require(hlo,
                 !mlirAttributeIsNull(epsilon) && mlirAttributeIsAFloat(epsilon) &&
                     mlirTypeIsAFloat(value.element),
                 "needs floats and an 'epsilon'");
  for (int i = 0; i < operands.count && !hlo->failed; i++) {
    rd_hlo_require(hlo,
                   rd_list_equal(operands.items[i].shape,
                                 i >= 1 && i <= vectors ? RD_INTEGERS(value.shape.items[b->feature])
                                                        : value.shape),
                   "has the wrong shape in operand %d", i);
    operands.items[i] = rd_hlo_convert_all(hlo, operands.items[i], b->type);
  }
  if (hlo->failed)
    return false;
  b->others = rd_list_others(hlo->ir, value.shape.count, RD_INTEGERS(b->feature));
  double count = (double)rd_list_product(rd_list_pick(hlo->ir, value.shape, b->others));
  b->count = rd_hlo_uniform(rd_hlo_number(hlo, b->type, count), (rd_integers){0});
  b->epsilon = rd_hlo_uniform(rd_hlo_number(hlo, b->type, mlirFloatAttrGetValueDouble(epsilon)),
                              (rd_integers){0});
  return true;
}

#define MAP(b, formula, ...)                                                                       \
  rd_hlo_map_formula((b)->hlo, RD_HLO_VALUES(__VA_ARGS__), (b)->type, formula)

static rd_hlo_value spread(const batch *b, rd_hlo_value features) {
  return rd_hlo_broadcast(b->hlo, features, b->shape, RD_INTEGERS(b->feature));
}

static rd_hlo_value mean_of(const batch *b, rd_hlo_value value) {
  return MAP(b, "a / b", rd_hlo_sum(b->hlo, value, b->others), b->count);
}

static rd_hlo_value centred(const batch *b, rd_hlo_value value, rd_hlo_value mean) {
  return MAP(b, "a - b", value, spread(b, mean));
}

static rd_hlo_value deviation_of(const batch *b, rd_hlo_value variance) {
  return MAP(b, "sqrt(a + b)", variance, b->epsilon);
}

/* The first operands are the value, its scale and its offset. */
static rd_hlo_value normalised(const batch *b, const rd_hlo_value *operands, rd_hlo_value mean,
                               rd_hlo_value variance) {
  rd_hlo_value value = centred(b, operands[0], mean);
  value = MAP(b, "a / b", value, spread(b, deviation_of(b, variance)));
  value = MAP(b, "a * b", value, spread(b, operands[1]));
  return MAP(b, "a + b", value, spread(b, operands[2]));
}

static void give(rd_hlo *hlo, rd_hlo_values values, rd_hlo_value *results) {
  for (int i = 0; i < values.count; i++)
    results[i] = rd_hlo_convert_all(hlo, values.items[i], results[i].element);
}

void rd_hlo_lower_batch_norm_inference(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  batch b;
  if (read_batch(hlo, operands, 4, &b))
    give(hlo, RD_HLO_VALUES(normalised(&b, operands.items, operands.items[3], operands.items[4])),
         results);
}

void rd_hlo_lower_batch_norm_training(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  batch b;
  if (!read_batch(hlo, operands, 2, &b))
    return;
  rd_hlo_value mean = mean_of(&b, operands.items[0]);
  rd_hlo_value variance = mean_of(&b, MAP(&b, "a * a", centred(&b, operands.items[0], mean)));
  give(hlo, RD_HLO_VALUES(normalised(&b, operands.items, mean, variance), mean, variance), results);
}

void rd_hlo_lower_batch_norm_grad(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  enum { VALUE, SCALE, MEAN, VARIANCE, GRADIENT };
  batch b;
  if (!read_batch(hlo, operands, 3, &b))
    return;
  const rd_hlo_value *given = operands.items;
  rd_hlo_value deviation = deviation_of(&b, given[VARIANCE]);
  rd_hlo_value unit = centred(&b, given[VALUE], given[MEAN]);
  unit = MAP(&b, "a / b", unit, spread(&b, deviation));
  rd_hlo_value of_scale = rd_hlo_sum(hlo, MAP(&b, "a * b", given[GRADIENT], unit), b.others);
  rd_hlo_value of_offset = rd_hlo_sum(hlo, given[GRADIENT], b.others);
  rd_hlo_value of_value = centred(&b, given[GRADIENT], MAP(&b, "a / b", of_offset, b.count));
  of_value = MAP(&b, "a - b * c", of_value, unit, spread(&b, MAP(&b, "a / b", of_scale, b.count)));
  of_value = MAP(&b, "a * b", of_value, spread(&b, MAP(&b, "a / b", given[SCALE], deviation)));
  give(hlo, RD_HLO_VALUES(of_value, of_scale, of_offset), results);
}
