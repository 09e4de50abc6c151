/* Open addressing with linear probing, at most half full. */
#include "support/map.h"

#include <stdbool.h>
#include <string.h>

/* An address is its own key and has this length. */
#define ADDRESS SIZE_MAX

typedef struct rd_map_entry {
  uint64_t hash; /* Never 0, which marks a free entry. */
  const void *key;
  size_t length;
  const void *value;
} entry;

static uint64_t stir(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
  return hash ^ hash >> 32;
}

static uint64_t hash_bytes(const unsigned char *bytes, size_t length) {
  uint64_t hash = length, word;
  for (; length >= sizeof word; bytes += sizeof word, length -= sizeof word) {
    memcpy(&word, bytes, sizeof word);
    hash = stir(hash, word);
  }
  for (word = 0; length > 0; length--)
    word = word << 8 | *bytes++;
  return stir(hash, word);
}

static entry key_of(const void *key, size_t length) {
  uint64_t hash = stir(0, length == ADDRESS ? (uintptr_t)key : hash_bytes(key, length));
  return (entry){.hash = hash | (uint64_t)1 << 63, .key = key, .length = length};
}

static bool same_key(const entry *a, const entry *b) {
  if (a->hash != b->hash || a->length != b->length)
    return false;
  if (a->length == ADDRESS)
    return a->key == b->key;
  return a->length == 0 || memcmp(a->key, b->key, a->length) == 0;
}

static entry *find(const rd_map *map, const entry *wanted) {
  size_t at = wanted->hash & (map->capacity - 1);
  while (map->entries[at].hash && !same_key(&map->entries[at], wanted))
    at = (at + 1) & (map->capacity - 1);
  return &map->entries[at];
}

static void grow(rd_map *map) {
  rd_map grown = *map;
  grown.capacity = map->capacity ? 2 * map->capacity : 16;
  grown.entries = RD_NEW(map->arena, entry, grown.capacity);
  for (size_t i = 0; i < map->capacity; i++)
    if (map->entries[i].hash)
      *find(&grown, &map->entries[i]) = map->entries[i];
  *map = grown;
}

void *rd_map_get_bytes(const rd_map *map, const void *key, size_t length) {
  entry wanted = key_of(key, length);
  return map->count ? (void *)find(map, &wanted)->value : NULL;
}

void rd_map_put_bytes(rd_map *map, const void *key, size_t length, const void *value) {
  if (2 * map->count >= map->capacity)
    grow(map);
  entry wanted = key_of(key, length);
  entry *place = find(map, &wanted);
  if (!place->hash) {
    if (length != ADDRESS)
      wanted.key = rd_duplicate(map->arena, key, length, 1);
    *place = wanted;
    map->count++;
  }
  place->value = value;
}

void *rd_map_get(const rd_map *map, const void *address) {
  return rd_map_get_bytes(map, address, ADDRESS);
}

void rd_map_put(rd_map *map, const void *address, const void *value) {
  rd_map_put_bytes(map, address, ADDRESS, value);
}
