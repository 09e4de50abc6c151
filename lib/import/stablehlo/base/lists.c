/* Lists of dimensions and extents. */
#include "import/stablehlo/base/lists.h"

#include "support/checked.h"

rd_integers rd_list_filled(rd_ir *ir, int count, int64_t item) {
  rd_integers list = {RD_NEW(ir->arena, int64_t, count), count, count};
  for (int i = 0; i < count; i++)
    list.items[i] = item;
  return list;
}

rd_integers rd_list_range(rd_ir *ir, int64_t first, int count) {
  rd_integers list = rd_list_filled(ir, count, first);
  for (int i = 0; i < count; i++)
    list.items[i] += i;
  return list;
}

rd_integers rd_list_copy(rd_ir *ir, rd_integers list) {
  return rd_list_join(ir, list, (rd_integers){0});
}

rd_integers rd_list_join(rd_ir *ir, rd_integers a, rd_integers b) {
  rd_integers list = rd_list_filled(ir, a.count + b.count, 0);
  for (int i = 0; i < list.count; i++)
    list.items[i] = i < a.count ? a.items[i] : b.items[i - a.count];
  return list;
}

rd_integers rd_list_splice(rd_ir *ir, rd_integers list, int place, rd_integers items) {
  rd_integers before = {list.items, place, 0};
  rd_integers after = {list.items + place + 1, list.count - place - 1, 0};
  return rd_list_join(ir, rd_list_join(ir, before, items), after);
}

rd_integers rd_list_pick(rd_ir *ir, rd_integers list, rd_integers places) {
  rd_integers picked = rd_list_filled(ir, places.count, 0);
  for (int i = 0; i < places.count; i++)
    picked.items[i] = list.items[places.items[i]];
  return picked;
}

rd_integers rd_list_others(rd_ir *ir, int count, rd_integers list) {
  rd_integers others = {0};
  for (int i = 0; i < count; i++)
    if (rd_list_find(list, i) < 0)
      RD_PUSH(ir->arena, &others, i);
  return others;
}

rd_integers rd_list_places(rd_ir *ir, int count, rd_integers list) {
  rd_integers places = rd_list_filled(ir, count, 0);
  for (int i = 0; i < count; i++)
    places.items[i] = rd_list_find(list, i);
  return places;
}

bool rd_list_equal(rd_integers a, rd_integers b) {
  bool equal = a.count == b.count;
  for (int i = 0; equal && i < a.count; i++)
    equal = a.items[i] == b.items[i];
  return equal;
}

int rd_list_find(rd_integers list, int64_t item) {
  for (int i = 0; i < list.count; i++)
    if (list.items[i] == item)
      return i;
  return -1;
}

bool rd_list_is_dims(rd_integers list, int rank) {
  for (int i = 0; i < list.count; i++)
    if (list.items[i] < 0 || list.items[i] >= rank || rd_list_find(list, list.items[i]) != i)
      return false;
  return true;
}

int64_t rd_list_product(rd_integers shape) {
  int64_t product = 1;
  for (int d = 0; d < shape.count; d++)
    if (shape.items[d] < 0 || !rd_multiply(product, rd_max(shape.items[d], 1), &product) ||
        product > REDIST_MAX_ELEMENTS)
      return -1;
  return rd_list_find(shape, 0) < 0 ? product : 0;
}
