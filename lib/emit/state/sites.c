/* Predictions use the planner's default profile, since the IR records no other. */
#include "emit/state/sites.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "dialect/dialect.h"
#include "plan/model.h"
#include "schedule/form/ops.h"
#include "schedule/form/strips.h"

/* The bytes that could be copied in the time of one point of a kernel's loops. */
static const double per_point = 8, per_product_point = 1.0 / 8, per_pass = 16;

static const char *name_of(rd_ir *ir, MlirOperation op) {
  if (rd_op_is(op, "linalg.generic"))
    return rd_has_attribute(op, RD_FUSED)     ? NULL
           : rd_has_attribute(op, RD_PRODUCT) ? "product"
                                              : "kernel";
  bool works = rd_op_is(op, "redist.wait") || rd_op_is(op, "redist.call") ||
               (rd_op_in_dialect(op, "redist") && mlirOperationGetNumResults(op) > 0 &&
                rd_is_tensor(rd_result(op, 0)) && rd_rule_of(op).storage != RD_VIEWS &&
                !rd_op_is(op, "redist.empty"));
  return works ? strchr(rd_op_name(ir, op), '.') + 1 : NULL;
}

static void write_mark(rd_function *function, int site) {
  rd_blank(&function->run);
  rd_line(&function->run, "RT_SITE(%d);", site);
  function->run.has_heading = true;
}

bool rd_mark_site(rd_function *function, MlirOperation op) {
  if (!name_of(function->module->ir, op))
    return false;
  rd_require(function->module, "runtime/program/trace.h");
  write_mark(function, function->sites.count);
  RD_PUSH(function->arena, &function->sites, op);
  return true;
}

void rd_resume_site(rd_function *function, MlirOperation op) {
  int site = function->sites.count - 1;
  while (!mlirOperationEqual(function->sites.items[site], op))
    site--;
  write_mark(function, site);
}

static double local_bytes(const rd_function *function, MlirOperation op) {
  rd_ir *ir = function->module->ir;
  if (rd_op_is(op, "linalg.generic")) {
    rd_generic generic = rd_generic_read(ir, op);
    double points = 1;
    for (int loop = 0; loop < generic.loop_count; loop++)
      points *= (double)rd_trips_in_strip(function->schedule, op, &generic, loop);
    return points * (rd_has_attribute(op, RD_PRODUCT) ? per_product_point : per_point);
  }
  /* An update's work is in its second operand. */
  bool updates = rd_rule_of(op).storage == RD_UPDATES && mlirOperationGetNumOperands(op) > 1;
  MlirValue value = updates                          ? rd_operand(op, 1)
                    : mlirOperationGetNumResults(op) ? rd_result(op, 0)
                                                     : (MlirValue){NULL};
  if (mlirValueIsNull(value) || !rd_is_tensor(value) || rd_op_is(op, "redist.wait"))
    return 0;
  return rd_typical_cells(ir, value) *
         (rd_has_attribute(op, "dimension") ? 4 * per_pass : per_pass);
}

static double predict(const rd_function *function, MlirOperation op, const rd_communication *sent) {
  rd_profile profile = rd_profile_default();
  redist_step_kind kind;
  if (!sent || sent->cost < 0 || !rd_is_step(op, &kind))
    return local_bytes(function, op) / profile.copy_bytes_per_second;
  rd_change change = rd_change_of(function->arena, sent->from, sent->to);
  return rd_step_seconds(&profile, kind, &change, sent->element->size);
}

rd_strings rd_site_rows(rd_function *function) {
  redist_arena *arena = function->arena;
  rd_map sent_by = {.arena = arena};
  for (int i = 0; i < function->communications.count; i++)
    rd_map_put(&sent_by, function->communications.items[i].op.ptr,
               &function->communications.items[i]);
  rd_strings rows = {0};
  for (const MlirOperation *op = function->sites.items;
       op < function->sites.items + function->sites.count; op++) {
    const rd_communication *sent = rd_map_get(&sent_by, op->ptr);
    int64_t bytes = sent ? rd_communication_bytes(sent) : 0;
    /* Whole nanoseconds print alike in every locale. */
    RD_PUSH(arena, &rows,
            rd_format(arena, "{\"%s\", %s, %" PRId64 ", %.0fe-9}",
                      name_of(function->module->ir, *op),
                      rd_string_literal(arena, rd_source_of(function->module, *op)), bytes,
                      fmin(1e9 * predict(function, *op, sent), 1e18)));
  }
  return rows;
}
