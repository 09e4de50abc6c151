/* Unites the extents that must be equal, and gives them the numbers and names that ops state. */
#include "transforms/sizes/size_classes.h"

#include <inttypes.h>
#include <limits.h>

#include "dialect/routed.h"
#include "ir/call.h"
#include "ir/generic.h"
#include "ir/layouts.h"
#include "ir/split_rule.h"
#include "support/checked.h"

enum { MAX_SIZE_PARAMETERS = 1 << 16 }; /* As in layouts. */

rd_size_class *rd_size_root(rd_size_class *size) {
  while (size->parent) {
    if (size->parent->parent)
      size->parent = size->parent->parent;
    size = size->parent;
  }
  return size;
}

bool rd_sizes_are_equal(rd_size_class *a, rd_size_class *b) {
  a = rd_size_root(a);
  b = rd_size_root(b);
  return a == b || (a->extent == b->extent && a->extent != REDIST_DYNAMIC);
}

/* Null if there is none. */
static MlirBlock enclosing_branch(MlirBlock block) {
  for (MlirOperation parent; !rd_op_is(parent = mlirBlockGetParentOperation(block), "func.func");
       block = mlirOperationGetBlock(parent))
    if (rd_op_is(parent, "scf.if"))
      return block;
  return (MlirBlock){NULL};
}

static int depth_of(MlirBlock block) {
  int depth = 0;
  for (; !mlirBlockIsNull(block = enclosing_branch(block)); depth++)
    block = mlirOperationGetBlock(mlirBlockGetParentOperation(block));
  return depth;
}

int rd_branch_depth(MlirOperation op) {
  return rd_op_is(op, "func.func") ? 0 : depth_of(mlirOperationGetBlock(op));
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
    rd_integers shape = rd_is_tensor(tensor) ? rd_shape(sizes->ir, mlirValueGetType(tensor))
                                             : RD_INTEGERS(REDIST_DYNAMIC);
    classes = RD_NEW(sizes->ir->arena, rd_size_class, shape.count);
    int depth = depth_of(rd_defining_block(tensor));
    for (int d = 0; d < shape.count; d++)
      classes[d] = (rd_size_class){.extent = shape.items[d], .depth = depth};
    rd_map_put(&sizes->classes, tensor.ptr, classes);
  }
  return rd_size_root(&classes[dim]);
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

static void merge(rd_ir *ir, MlirOperation op, rd_size_class *a, rd_size_class *b) {
  a = rd_size_root(a);
  b = rd_size_root(b);
  if (a == b)
    return;
  bind(ir, op, a, b->extent);
  a->depth = (int)rd_min(a->depth, b->depth);
  b->parent = a;
}

static void claim(rd_sizes *sizes, MlirOperation op, rd_size_claim claimed) {
  claimed.next = rd_map_get(&sizes->claims, op.ptr);
  rd_map_put(&sizes->claims, op.ptr, RD_COPY(sizes->ir->arena, rd_size_claim, &claimed, 1));
}

/* An op in a branch may never run, so it says nothing of extents that are settled outside. */
static void unite(rd_sizes *sizes, MlirOperation op, rd_size_class *a, rd_size_class *b) {
  int depth = rd_branch_depth(op);
  if (depth > 0 && !rd_sizes_are_equal(a, b) && (a->depth < depth || a->extent != REDIST_DYNAMIC) &&
      (b->depth < depth || b->extent != REDIST_DYNAMIC))
    claim(sizes, op, (rd_size_claim){.a = a, .b = b});
  else
    merge(sizes->ir, op, a, b);
}

static void unite_dims(rd_sizes *sizes, MlirOperation op, MlirValue a, int a_dim, MlirValue b,
                       int b_dim) {
  unite(sizes, op, rd_size_class_of(sizes, a, a_dim), rd_size_class_of(sizes, b, b_dim));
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
    loops[l] = (rd_size_class){.extent = REDIST_DYNAMIC, .depth = INT_MAX};
  for (int a = 0; a < generic.input_count + generic.output_count; a++) {
    rd_access access = generic.accesses[a];
    for (int d = 0; d < access.dim_count; d++)
      if (access.subscripts[d].loop >= 0)
        unite(sizes, op, rd_size_class_of(sizes, access.value, d),
              rd_size_root(&loops[access.subscripts[d].loop]));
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
    else if (mlirValueIsABlockArgument(size) && rd_map_get(&sizes->classes, size.ptr))
      unite_dims(sizes, op, tensor, d, size, 0);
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

static void tie_lookup(rd_sizes *sizes, MlirOperation op) {
  rd_indexing lookup = rd_indexing_of(sizes->ir, op);
  for (int d = 0; d < lookup.dimensions.count; d++)
    if (lookup.dimensions.items[d] >= 0)
      unite_dims(sizes, op, lookup.table, d, lookup.values, (int)lookup.dimensions.items[d]);
  for (int d = 0; d < lookup.index_dimensions.count; d++)
    unite_dims(sizes, op, lookup.indices.items[0], d, lookup.values,
               (int)lookup.index_dimensions.items[d]);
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

/* Only a dimension that is whole may have a `?` extent here. */
static void tie_blocks(rd_sizes *sizes, MlirOperation op) {
  MlirValue result = rd_result(op, 0);
  for (int d = 0; d < rank_of(result); d++)
    if (mlirShapedTypeIsDynamicDim(mlirValueGetType(result), d))
      unite_dims(sizes, op, rd_operand(op, 0), d, result, d);
}

static void tie_call(rd_sizes *sizes, MlirOperation op) {
  rd_ir *ir = sizes->ir;
  rd_values tensors = rd_call_tensors(ir, op);
  rd_integers *shapes = RD_NEW(ir->arena, rd_integers, tensors.count);
  for (int t = 0; t < tensors.count; t++)
    shapes[t] = rd_shape(ir, mlirValueGetType(tensors.items[t]));
  rd_split_rule rule;
  if (!rd_call_read(ir, op).rule || !rd_split_rule_read(ir, op, shapes, &rule))
    return;
  struct {
    MlirValue tensor;
    int dim;
  } *first = rd_allocate(ir->arena, (size_t)rule.factors.count, sizeof *first);
  for (int t = 0; t < tensors.count; t++)
    for (int d = 0; d < shapes[t].count; d++) {
      rd_rule_dim dim = rule.terms[t][d];
      if (!rd_rule_dim_is_plain(dim) && (dim.factor < 0 || shapes[t].items[d] >= 0))
        continue;
      if (!mlirValueIsNull(first[dim.factor].tensor))
        unite_dims(sizes, op, first[dim.factor].tensor, first[dim.factor].dim, tensors.items[t], d);
      first[dim.factor].tensor = tensors.items[t];
      first[dim.factor].dim = d;
    }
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

static rd_values yielded(rd_ir *ir, MlirOperation op, int region) {
  return rd_operands(ir, mlirBlockGetTerminator(rd_body(op, region)));
}

/* Pairs the lists from their ends. `results` may be empty. */
static void claim_lists(rd_sizes *sizes, MlirOperation op, rd_values a, rd_values b,
                        rd_values results) {
  for (int i = 1; i <= b.count; i++)
    for (int d = 0; d < rd_unknown_rank(b.items[b.count - i]); d++)
      claim(sizes, op,
            (rd_size_claim){.a = rd_size_class_of(sizes, a.items[a.count - i], d),
                            .b = rd_size_class_of(sizes, b.items[b.count - i], d),
                            .result = results.count
                                          ? rd_size_class_of(sizes, results.items[b.count - i], d)
                                          : NULL});
}

static void tie_if(rd_sizes *sizes, MlirOperation op) {
  rd_ir *ir = sizes->ir;
  claim_lists(sizes, op, yielded(ir, op, 0), yielded(ir, op, 1), rd_results(ir, op));
}

/* By induction: the first trip has the sizes of the operands, and each must hand them on. */
static void tie_for(rd_sizes *sizes, MlirOperation op) {
  rd_ir *ir = sizes->ir;
  unite_lists(sizes, op, rd_arguments(ir, rd_body(op, 0)), rd_operands(ir, op));
  claim_lists(sizes, op, rd_operands(ir, op), yielded(ir, op, 0), rd_results(ir, op));
}

static void tie_while(rd_sizes *sizes, MlirOperation op) {
  rd_ir *ir = sizes->ir;
  unite_lists(sizes, op, rd_arguments(ir, rd_body(op, 0)), rd_operands(ir, op));
  unite_lists(sizes, op, rd_arguments(ir, rd_body(op, 1)), yielded(ir, op, 0));
  unite_lists(sizes, op, rd_results(ir, op), yielded(ir, op, 0));
  claim_lists(sizes, op, rd_operands(ir, op), yielded(ir, op, 1), (rd_values){0});
}

static const struct {
  const char *name;
  void (*tie)(rd_sizes *, MlirOperation);
} ties[] = {
    {"redist.call", tie_call},
    {"redist.to_local", tie_blocks},
    {"redist.to_global", tie_blocks},
    {"redist.collective", tie_blocks},
    {"linalg.generic", tie_generic},
    {"tensor.empty", tie_empty},
    {"tensor.cast", tie_same},
    {"redist.annotate", tie_same},
    {"redist.update_halo", tie_same},
    {"redist.barrier", tie_same},
    {"redist.insert", tie_same},
    {"redist.shift", tie_same},
    {"redist.index_update", tie_same},
    {"redist.sort", tie_sort},
    {"redist.fft", tie_fft},
    {"redist.extend", tie_extend},
    {"redist.reshape", tie_reshape},
    {"scf.for", tie_for},
    {"redist.routed_sort", tie_sort},
    {"redist.routed_lookup", tie_lookup},
    {"redist.routed_update", tie_same},
    {"redist.routed_search", tie_same},
    {"scf.while", tie_while},
    {"scf.if", tie_if},
};

static void bind_ports(rd_sizes *sizes, MlirOperation function, rd_port port, rd_values values) {
  for (int i = 0; i < values.count; i++)
    bind_layout(sizes, function, values.items[i],
                rd_port_attribute(function, port, i, "redist.layout"));
}

/* Whether the other branch of an scf.if that always runs has made the same claim. */
static bool is_claimed_by_both(rd_map *seen, MlirOperation op, const rd_size_claim *claimed) {
  if (claimed->result || rd_op_is(op, "scf.while") || rd_branch_depth(op) != 1)
    return false;
  MlirBlock branch = enclosing_branch(mlirOperationGetBlock(op));
  uintptr_t a = (uintptr_t)rd_size_root(claimed->a), b = (uintptr_t)rd_size_root(claimed->b);
  uintptr_t key[] = {(uintptr_t)mlirBlockGetParentOperation(branch).ptr, a < b ? a : b,
                     a < b ? b : a};
  const void *first = rd_map_get_bytes(seen, key, sizeof key);
  if (!first)
    rd_map_put_bytes(seen, key, sizeof key, branch.ptr);
  return first && first != branch.ptr;
}

/* Gives whether it proved any. */
static bool prove_claims(rd_sizes *sizes, rd_ops ops) {
  rd_map seen = {.arena = sizes->ir->arena};
  bool any = false;
  for (int i = 0; i < ops.count; i++) {
    MlirOperation op = ops.items[i];
    for (rd_size_claim *next = rd_map_get(&sizes->claims, op.ptr); next; next = next->next) {
      if (next->proved ||
          !(rd_sizes_are_equal(next->a, next->b) || is_claimed_by_both(&seen, op, next)))
        continue;
      any = next->proved = true;
      merge(sizes->ir, op, next->a, next->b);
      if (next->result)
        unite(sizes, op, rd_size_root(next->a), rd_size_root(next->result));
    }
  }
  return any;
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
  while (ir->error_count == errors && prove_claims(sizes, ops))
    ;
  return ir->error_count == errors;
}
