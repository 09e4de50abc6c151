/* Unites the extents that must be equal, and gives them the numbers and names that ops state. */
#include "transforms/sizes/size_classes.h"

#include <inttypes.h>

#include "ir/generic.h"
#include "ir/layouts.h"
#include "support/checked.h"

enum { MAX_SIZE_PARAMETERS = 1 << 16 }; /* As in layouts. */

static rd_size_class *root(rd_size_class *size) {
  while (size->parent) {
    if (size->parent->parent)
      size->parent = size->parent->parent;
    size = size->parent;
  }
  return size;
}

static int rank_of(MlirValue value) {
  return rd_is_tensor(value) ? (int)mlirShapedTypeGetRank(mlirValueGetType(value)) : 0;
}

static bool is_dynamic(MlirValue value) {
  return rd_is_tensor(value) && !mlirShapedTypeHasStaticShape(mlirValueGetType(value));
}

int rd_unknown_rank(MlirValue value) {
  return is_dynamic(value) ? rank_of(value) : 0;
}

rd_size_class *rd_size_class_of(rd_sizes *sizes, MlirValue tensor, int dim) {
  rd_size_class *classes = rd_map_get(&sizes->classes, tensor.ptr);
  if (!classes) {
    rd_integers shape = rd_shape(sizes->ir, mlirValueGetType(tensor));
    classes = RD_NEW(sizes->ir->arena, rd_size_class, shape.count);
    for (int d = 0; d < shape.count; d++)
      classes[d].extent = shape.items[d];
    rd_map_put(&sizes->classes, tensor.ptr, classes);
  }
  return root(&classes[dim]);
}

static const char *size_text(rd_ir *ir, int64_t extent) {
  return extent < 0 ? rd_format(ir->arena, "?%" PRId64, REDIST_SIZE(extent))
                    : rd_format(ir->arena, "%" PRId64, extent);
}

static void bind(rd_ir *ir, MlirOperation op, rd_size_class *size, int64_t extent) {
  if (size->extent == REDIST_DYNAMIC)
    size->extent = extent;
  else if (extent != REDIST_DYNAMIC && extent != size->extent)
    rd_op_error(ir, op, "the sizes %s and %s must be equal here; give them one name",
                size_text(ir, size->extent), size_text(ir, extent));
}

static void unite(rd_ir *ir, MlirOperation op, rd_size_class *a, rd_size_class *b) {
  if (a == b)
    return;
  bind(ir, op, a, b->extent);
  b->parent = a;
}

static void unite_dims(rd_sizes *sizes, MlirOperation op, MlirValue a, int a_dim, MlirValue b,
                       int b_dim) {
  unite(sizes->ir, op, rd_size_class_of(sizes, a, a_dim), rd_size_class_of(sizes, b, b_dim));
}

static void unite_shapes(rd_sizes *sizes, MlirOperation op, MlirValue a, MlirValue b) {
  if ((is_dynamic(a) || is_dynamic(b)) && rank_of(a) == rank_of(b))
    for (int d = 0; d < rank_of(a); d++)
      unite_dims(sizes, op, a, d, b, d);
}

/* Unites the two lists from their ends, since a leading scalar may have no partner. */
static void unite_lists(rd_sizes *sizes, MlirOperation op, rd_values a, rd_values b) {
  for (int i = 1; i <= a.count && i <= b.count; i++)
    unite_shapes(sizes, op, a.items[a.count - i], b.items[b.count - i]);
}

static void bind_layout(rd_sizes *sizes, MlirOperation op, MlirValue tensor,
                        MlirAttribute attribute) {
  if (mlirAttributeIsNull(attribute) || !is_dynamic(tensor))
    return;
  const redist_layout *layout = rd_layout_of_attribute(sizes->ir, op, attribute);
  for (int d = 0; layout && d < layout->dim_count && d < rank_of(tensor); d++)
    bind(sizes->ir, op, rd_size_class_of(sizes, tensor, d), layout->dims[d].extent);
}

static void tie_generic(rd_sizes *sizes, MlirOperation op) {
  rd_generic generic = rd_generic_read(sizes->ir, op);
  rd_size_class *loops = RD_NEW(sizes->ir->arena, rd_size_class, generic.loop_count);
  for (int l = 0; l < generic.loop_count; l++)
    loops[l].extent = REDIST_DYNAMIC;
  for (int a = 0; a < generic.input_count + generic.output_count; a++) {
    rd_access access = generic.accesses[a];
    for (int d = 0; d < access.dim_count; d++)
      if (access.subscripts[d].loop >= 0)
        unite(sizes->ir, op, rd_size_class_of(sizes, access.value, d),
              root(&loops[access.subscripts[d].loop]));
  }
  unite_lists(sizes, op, rd_operands(sizes->ir, op), rd_results(sizes->ir, op));
}

bool rd_is_dim_query(MlirOperation op, int64_t *dim) {
  return rd_op_is(op, "tensor.dim") && rd_constant_integer(rd_operand(op, 1), dim) && *dim >= 0 &&
         *dim < rank_of(rd_operand(op, 0));
}

int64_t rd_size_parameter(MlirOperation size) {
  return REDIST_SIZE(rd_min(rd_integer_of(rd_attribute(size, "index"), 0), MAX_SIZE_PARAMETERS));
}

static void tie_empty(rd_sizes *sizes, MlirOperation op) {
  MlirValue tensor = rd_result(op, 0);
  for (int d = 0, next = 0; d < rank_of(tensor); d++) {
    if (!mlirShapedTypeIsDynamicDim(mlirValueGetType(tensor), d))
      continue;
    MlirValue size = rd_operand(op, next++);
    MlirOperation source = rd_producer(size);
    int64_t number;
    if (rd_constant_integer(size, &number) && number >= 0)
      bind(sizes->ir, op, rd_size_class_of(sizes, tensor, d), number);
    else if (rd_op_is(source, "redist.size"))
      bind(sizes->ir, op, rd_size_class_of(sizes, tensor, d), rd_size_parameter(source));
    else if (rd_is_dim_query(source, &number))
      unite_dims(sizes, op, tensor, d, rd_operand(source, 0), (int)number);
  }
}

static void tie_same(rd_sizes *sizes, MlirOperation op) {
  unite_shapes(sizes, op, rd_operand(op, 0), rd_result(op, 0));
  bind_layout(sizes, op, rd_result(op, 0), rd_attribute(op, "layout"));
}

static void tie_sort(rd_sizes *sizes, MlirOperation op) {
  for (int i = 0; i < mlirOperationGetNumResults(op); i++) {
    unite_shapes(sizes, op, rd_operand(op, 0), rd_operand(op, i));
    unite_shapes(sizes, op, rd_operand(op, 0), rd_result(op, i));
  }
}

static void tie_fft(rd_sizes *sizes, MlirOperation op) {
  MlirValue input = rd_operand(op, 0), result = rd_result(op, 0);
  bool same_length = mlirTypeEqual(mlirValueGetType(input), mlirValueGetType(result));
  for (int d = 0; d < rank_of(input); d++)
    if (same_length || d != rd_integer_of(rd_attribute(op, "dimension"), 0))
      unite_dims(sizes, op, input, d, result, d);
}

static void tie_extend(rd_sizes *sizes, MlirOperation op) {
  rd_integers low = rd_integers_of(sizes->ir, rd_attribute(op, "low"));
  rd_integers high = rd_integers_of(sizes->ir, rd_attribute(op, "high"));
  for (int d = 0; d < low.count; d++)
    if (low.items[d] + high.items[d] == 0)
      unite_dims(sizes, op, rd_operand(op, 0), d, rd_result(op, 0), d);
}

/* The `?` extents pair up in order, if the others multiply alike. */
static void tie_reshape(rd_sizes *sizes, MlirOperation op) {
  MlirValue sides[2] = {rd_operand(op, 0), rd_result(op, 0)};
  rd_integers unknowns[2] = {{0}};
  double known[2] = {1, 1};
  for (int s = 0; s < 2; s++) {
    rd_integers shape = rd_shape(sizes->ir, mlirValueGetType(sides[s]));
    for (int d = 0; d < shape.count; d++) {
      if (shape.items[d] == REDIST_DYNAMIC)
        RD_PUSH(sizes->ir->arena, &unknowns[s], d);
      else
        known[s] *= (double)shape.items[d];
    }
  }
  if (unknowns[0].count != unknowns[1].count || known[0] != known[1]) {
    rd_op_error(sizes->ir, op, "redist.reshape cannot split or merge a `?` extent");
    return;
  }
  for (int i = 0; i < unknowns[0].count; i++)
    unite_dims(sizes, op, sides[0], (int)unknowns[0].items[i], sides[1], (int)unknowns[1].items[i]);
}

static void tie_control_flow(rd_sizes *sizes, MlirOperation op) {
  rd_ir *ir = sizes->ir;
  rd_values operands = rd_operands(ir, op), results = rd_results(ir, op);
  bool is_while = rd_op_is(op, "scf.while");
  for (int r = 0; r < mlirOperationGetNumRegions(op); r++) {
    MlirBlock block = rd_body(op, r);
    if (mlirBlockIsNull(block))
      continue;
    unite_lists(sizes, op, rd_arguments(ir, block), r == 0 ? operands : results);
    unite_lists(sizes, op, rd_operands(ir, mlirBlockGetTerminator(block)),
                is_while && r == 1 ? operands : results);
  }
  if (rd_op_is(op, "scf.for"))
    unite_lists(sizes, op, operands, results);
}

static const struct {
  const char *name;
  void (*tie)(rd_sizes *, MlirOperation);
} ties[] = {
    {"linalg.generic", tie_generic},   {"tensor.empty", tie_empty},
    {"tensor.cast", tie_same},         {"redist.annotate", tie_same},
    {"redist.update_halo", tie_same},  {"redist.insert", tie_same},
    {"redist.index_update", tie_same}, {"redist.sort", tie_sort},
    {"redist.fft", tie_fft},           {"redist.extend", tie_extend},
    {"redist.reshape", tie_reshape},   {"scf.for", tie_control_flow},
    {"scf.while", tie_control_flow},   {"scf.if", tie_control_flow},
};

static void bind_ports(rd_sizes *sizes, MlirOperation function, rd_port port, rd_values values) {
  for (int i = 0; i < values.count; i++)
    bind_layout(sizes, function, values.items[i],
                rd_port_attribute(function, port, i, "redist.layout"));
}

bool rd_tie_sizes(rd_sizes *sizes, MlirOperation function, rd_ops ops) {
  rd_ir *ir = sizes->ir;
  int errors = ir->error_count;
  MlirBlock body = rd_body(function, 0);
  bind_ports(sizes, function, RD_ARGUMENT, rd_arguments(ir, body));
  for (int i = 0; i < ops.count; i++) {
    if (!rd_op_touches(ops.items[i], is_dynamic))
      continue;
    for (size_t t = 0; t < RD_COUNT(ties); t++)
      if (rd_op_is(ops.items[i], ties[t].name))
        ties[t].tie(sizes, ops.items[i]);
  }
  if (ir->error_count == errors)
    bind_ports(sizes, function, RD_RESULT, rd_operands(ir, mlirBlockGetTerminator(body)));
  return ir->error_count == errors;
}
