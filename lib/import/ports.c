/* What JAX says about a function's arguments and results: their names, which are the paths in its
 * pytrees, and which arguments are donated. They become redist.name and redist.donated_to. */
#include <string.h>

#include "import/stages.h"
#include "ir/build.h"

typedef struct {
  rd_ir *ir;
  MlirOperation function;
  rd_values ports[2]; /* By rd_port. */
} signature;

static MlirAttribute attribute_of(const signature *self, rd_port port, int index,
                                  const char *name) {
  return rd_port_attribute(self->function, port, index, name);
}

static const char *given_name(const signature *self, rd_port port, int index) {
  return rd_string_of(self->ir, attribute_of(self, port, index, "redist.name"));
}

static const char *pytree_path(const signature *self, rd_port port, int index) {
  if (port == RD_RESULT)
    return rd_string_of(self->ir, attribute_of(self, port, index, "jax.result_info"));
  MlirLocation location = mlirValueGetLocation(self->ports[port].items[index]);
  if (!mlirLocationIsAName(location))
    return NULL;
  MlirStringRef name = mlirIdentifierStr(mlirLocationNameGetName(location));
  return rd_string(self->ir->arena, name.data, name.length);
}

static void import_names(const signature *self, rd_port port) {
  rd_map taken = {.arena = self->ir->arena};
  for (int i = 0; i < self->ports[port].count; i++) {
    const char *name = given_name(self, port, i);
    if (name)
      rd_map_put_bytes(&taken, name, strlen(name), name);
  }
  for (int i = 0; i < self->ports[port].count; i++) {
    const char *path = pytree_path(self, port, i);
    if (!path || !*path || given_name(self, port, i) ||
        rd_map_get_bytes(&taken, path, strlen(path)))
      continue;
    rd_map_put_bytes(&taken, path, strlen(path), path);
    rd_set_port_attribute(self->ir, self->function, port, i, "redist.name",
                          rd_string_attribute(self->ir, path));
  }
}

static bool have_one_type(const signature *self, int argument, int result) {
  return mlirTypeEqual(mlirValueGetType(self->ports[RD_ARGUMENT].items[argument]),
                       mlirValueGetType(self->ports[RD_RESULT].items[result]));
}

static bool may_have_one_layout(const signature *self, int argument, int result) {
  MlirAttribute from = attribute_of(self, RD_ARGUMENT, argument, "redist.layout");
  MlirAttribute to = attribute_of(self, RD_RESULT, result, "redist.layout");
  return mlirAttributeIsNull(from) || mlirAttributeIsNull(to) || mlirAttributeEqual(from, to);
}

/* jax.buffer_donor leaves the choice to the compiler. Pytrees come back in the order in which they
 * went in, so the first free result that fits is the one that was meant. */
static int64_t first_heir(const signature *self, int argument, const bool *taken) {
  MlirType type = mlirValueGetType(self->ports[RD_ARGUMENT].items[argument]);
  if (!mlirTypeIsARankedTensor(type) || !mlirShapedTypeHasStaticShape(type))
    return -1;
  for (int k = 0; k < self->ports[RD_RESULT].count; k++)
    if (!taken[k] && have_one_type(self, argument, k) && may_have_one_layout(self, argument, k))
      return k;
  return -1;
}

static void import_donations(const signature *self) {
  static const char *const spellings[] = {"redist.donated_to", "tf.aliasing_output",
                                          "jax.buffer_donor"};
  int result_count = self->ports[RD_RESULT].count;
  bool *taken = RD_NEW(self->ir->arena, bool, result_count);
  for (size_t s = 0; s < RD_COUNT(spellings); s++)
    for (int i = 0; i < self->ports[RD_ARGUMENT].count; i++) {
      MlirAttribute said = attribute_of(self, RD_ARGUMENT, i, spellings[s]);
      if (mlirAttributeIsNull(said) ||
          (s > 0 && !mlirAttributeIsNull(attribute_of(self, RD_ARGUMENT, i, spellings[0]))))
        continue;
      int64_t heir = !mlirAttributeIsABool(said)  ? rd_integer_of(said, -1)
                     : mlirBoolAttrGetValue(said) ? first_heir(self, i, taken)
                                                  : -1;
      if (heir < 0 || heir >= result_count || taken[heir] || !have_one_type(self, i, (int)heir))
        continue;
      taken[heir] = true;
      rd_set_port_attribute(self->ir, self->function, RD_ARGUMENT, i, spellings[0],
                            rd_i64_attribute(self->ir, heir));
    }
}

bool rd_import_ports(rd_ir *ir, MlirOperation module) {
  rd_ops functions = rd_functions(ir, module);
  for (int f = 0; f < functions.count; f++) {
    MlirBlock body = rd_body(functions.items[f], 0);
    if (mlirBlockIsNull(body) || !rd_op_is(mlirBlockGetTerminator(body), "func.return"))
      continue;
    signature self = {ir,
                      functions.items[f],
                      {[RD_ARGUMENT] = rd_arguments(ir, body),
                       [RD_RESULT] = rd_operands(ir, mlirBlockGetTerminator(body))}};
    import_names(&self, RD_ARGUMENT);
    import_names(&self, RD_RESULT);
    import_donations(&self);
  }
  return true;
}
