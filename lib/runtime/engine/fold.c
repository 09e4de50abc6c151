/* The first term is copied into the result, and each later one is combined with it there. */
#include "runtime/engine/fold.h"

#include "support/checked.h"

enum { RT_FOLD_BYTES = 4 << 10 };

/* Stretch by stretch, so a cell may come up more than once. */
static void rt_combine_in_place(const rt_link *link, const char *term, char *result, int64_t first,
                                int64_t count) {
  for (int64_t end = first + count, cells, offset; first < end; first += cells) {
    cells = rd_min(end - first, rt_link_stretch(link, RT_TO, first, &offset));
    rt_combine(link->combiner, result + offset, term, cells);
    term += cells * link->region.element_size;
  }
}

/* Cells that are not dense in their tile pass through a small buffer. */
static void rt_fold_cells(const rt_link *link, const void *packed, const void *tile, void *result,
                          int64_t start, int64_t count) {
  _Alignas(RT_CACHE_LINE) char buffers[2][RT_FOLD_BYTES];
  int64_t size = link->region.element_size, end = start + count, cells, offset, row = 0;
  const int32_t *picks = link->combiner->scatter && !link->leg
                             ? rt_copy_picks(link->copy, link->region.cells, &row)
                             : NULL;
  for (int64_t first = start; first < end; first += cells) {
    cells = rd_min(end - first, RT_FOLD_BYTES / size);
    const char *term = buffers[RT_FROM];
    if (packed)
      term = (const char *)packed + (first - start) * size;
    else if (rt_link_stretch(link, RT_FROM, first, &offset) >= cells)
      term = (const char *)tile + offset;
    else
      rt_copy_pack(link->copy, tile, buffers[RT_FROM], rt_link_cell(link, first), cells);
    if (picks) {
      link->combiner->scatter((char *)result + row, picks + first, term, cells);
    } else if (link->repeats || rt_link_stretch(link, RT_TO, first, &offset) >= cells) {
      rt_combine_in_place(link, term, result, first, cells);
    } else {
      rt_copy_repack(link->copy, result, buffers[RT_TO], rt_link_cell(link, first), cells);
      rt_combine(link->combiner, buffers[RT_TO], term, cells);
      rt_copy_unpack(link->copy, buffers[RT_TO], result, rt_link_cell(link, first), cells);
    }
  }
}

static void rt_fold_links(const rt_links *links, const rt_combiner *combiners) {
  for (int i = 0; i < links->count; i++) {
    rt_link *link = links->items[i];
    const rt_combiner *combiner = combiners;
    for (rt_link *part = link; part && (link->previous || link->combines);
         part = part->next_array) {
      part->fold = rt_fold_cells;
      part->combiner = combiner++;
      part->repeats = link->repeats;
    }
  }
}

RT_API int rt_transfer_fold(rt_pool *pool, rt_transfer *transfer,
                            const redist_element *const *elements, int array_count,
                            redist_reduction reduction) {
  rt_combiner *combiners = RT_NEW(pool, rt_combiner, array_count);
  if (!combiners)
    return RT_ERROR_NO_MEMORY;
  for (int array = 0; array < array_count; array++)
    if (elements[array]->size > RT_FOLD_BYTES ||
        !rt_combiner_init(&combiners[array], elements[array], reduction))
      return RT_ERROR_ARGUMENT;
  transfer->combiners = combiners;
  rt_fold_links(&transfer->local, combiners);
  rt_fold_links(&transfer->remote[RT_TO], combiners);
  return RT_OK;
}
