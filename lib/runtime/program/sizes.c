/* The compiler has checked all that does not depend on the sizes. */
#include "runtime/program/sizes.h"

#include <stdlib.h>
#include <string.h>

#include "support/checked.h"

/* As in the compiler: sums of a few indices cannot overflow. */
#define RT_MOST_ELEMENTS ((int64_t)1 << 56)

RT_API int rt_compare_sizes(MPI_Comm comm, const int64_t *sizes, int count) {
  for (int i = 0; i < count; i++) {
    int64_t own[2] = {sizes[i], ~sizes[i]}, highest[2];
    RT_TRY(RT_MPI(MPI_Allreduce(own, highest, 2, MPI_INT64_T, MPI_MAX, comm)));
    if (highest[0] != ~highest[1])
      return RT_ERROR_SIZES_DIFFER;
  }
  return RT_OK;
}

static int rt_resolve_mesh(rt_context *context, const redist_mesh **mesh) {
  const redist_mesh *given = *mesh;
  int dynamic = -1;
  int64_t fixed = 1;
  for (int i = 0; i < given->axis_count; i++) {
    if (given->axes[i].size == REDIST_DYNAMIC)
      dynamic = i;
    else
      fixed *= given->axes[i].size;
  }
  if (fixed > context->size)
    return RT_ERROR_TOO_FEW_RANKS;
  if (dynamic < 0)
    return RT_OK;
  redist_mesh *resolved = RT_NEW(&context->pool, redist_mesh, 1);
  redist_axis *axes = RT_NEW(&context->pool, redist_axis, given->axis_count);
  if (!resolved || !axes)
    return RT_ERROR_NO_MEMORY;
  memcpy(axes, given->axes, (size_t)given->axis_count * sizeof *axes);
  axes[dynamic].size = context->size / fixed;
  *resolved = (redist_mesh){given->axis_count, axes, given->devices};
  *mesh = resolved;
  return RT_OK;
}

static int rt_resolve_extent(const rt_program *program, const int64_t *sizes, int64_t *extent) {
  if (*extent < 0 && REDIST_SIZE(*extent) >= program->size_count)
    return RT_ERROR_ARGUMENT;
  if (*extent < 0)
    *extent = sizes[REDIST_SIZE(*extent)];
  return *extent <= RT_MOST_ELEMENTS ? RT_OK : RT_ERROR_BAD_SIZE;
}

/* What no tile's extent exceeds, or -1 if that is too large. */
static int64_t rt_dim_reach(const redist_dim *dim) {
  int64_t reach = dim->extent;
  if (dim->window.stride != 0 &&
      !rd_multiply(dim->window.extent, llabs(dim->window.stride), &reach))
    return -1;
  return reach <= RT_MOST_ELEMENTS ? reach + dim->halo_low + dim->halo_high : -1;
}

static int rt_resolve_dims(rt_context *context, const int64_t *sizes, redist_layout *layout) {
  redist_dim *dims = RT_NEW(&context->pool, redist_dim, layout->dim_count);
  if (!dims)
    return RT_ERROR_NO_MEMORY;
  for (int d = 0; d < layout->dim_count; d++)
    dims[d] = layout->dims[d];
  layout->dims = dims;
  for (int d = 0; d < layout->dim_count; d++) {
    redist_dim *dim = &dims[d];
    RT_TRY(rt_resolve_extent(context->program, sizes, &dim->extent));
    RT_TRY(rt_resolve_extent(context->program, sizes, &dim->window.extent));
    bool listed = dim->split == REDIST_SPLIT_SIZES || dim->split == REDIST_SPLIT_INDICES;
    int64_t split_extent = dim->window.stride != 0 ? dim->window.extent : dim->extent;
    if (listed && dim->offsets[redist_block_count(layout, d)] != split_extent)
      return RT_ERROR_BAD_SIZE;
  }
  return RT_OK;
}

/* Empty dimensions count as 1, so that no product of some of the extents overflows either. */
static int rt_check_array(const rt_context *context, int layout, int64_t element_size) {
  int64_t cells = 1, bytes;
  for (int d = 0; d < context->layouts[layout].dim_count; d++) {
    int64_t reach = rt_dim_reach(&context->layouts[layout].dims[d]);
    if (reach < 0 || !rd_multiply(cells, rd_max(1, reach), &cells))
      return RT_ERROR_BAD_SIZE;
  }
  return rd_multiply(cells, element_size, &bytes) ? RT_OK : RT_ERROR_BAD_SIZE;
}

static int rt_check_arrays(const rt_context *context) {
  const rt_program *program = context->program;
  for (int i = 0; i < program->argument_count + program->result_count; i++)
    RT_TRY(rt_check_array(context, program->ports[i].layout, program->ports[i].element->size));
  for (int i = 0; i < program->buffer_count; i++) {
    const rt_array *array = &program->buffers[i].array;
    RT_TRY(rt_check_array(context, array->layout, array->element->size));
  }
  for (int i = 0; i < program->step_count; i++) {
    const rt_step *step = &program->steps[i];
    RT_TRY(rt_check_array(context, step->from, step->element->size));
    RT_TRY(rt_check_array(context, step->to, step->element->size));
  }
  return RT_OK;
}

RT_API int rt_resolve_layouts(rt_context *context, const int64_t *sizes) {
  const rt_program *program = context->program;
  for (int k = 0; k < program->size_count; k++)
    if (sizes[k] < 0)
      return RT_ERROR_BAD_SIZE;
  context->layouts = RT_NEW(&context->pool, redist_layout, program->layout_count);
  if (!context->layouts)
    return RT_ERROR_NO_MEMORY;
  context->idle = program->layout_count > 0;
  for (int i = 0; i < program->layout_count; i++) {
    redist_layout *layout = &context->layouts[i];
    *layout = program->layouts[i];
    if (i > 0 && layout->mesh == program->layouts[i - 1].mesh) {
      layout->mesh = context->layouts[i - 1].mesh;
    } else {
      RT_TRY(rt_resolve_mesh(context, &layout->mesh));
      if (redist_mesh_span(layout->mesh) > context->size)
        return RT_ERROR_TOO_FEW_RANKS;
      context->idle &= redist_mesh_position(layout->mesh, context->rank) < 0;
    }
    RT_TRY(rt_resolve_dims(context, sizes, layout));
    RT_TRY(rt_check_array(context, i, 1));
  }
  return rt_check_arrays(context);
}

RT_API int64_t rt_array_bytes(const rt_context *context, rt_array array) {
  return redist_tile_extents(&context->layouts[array.layout], context->rank, NULL) *
         array.element->size;
}
