#include "object/extras.h"

#include <stdlib.h>

#include "heap/vector.h"
#include "pyrope.h"

typedef struct Bucket {
  VALUE object;
  Hash *extras;
} Bucket;

static Bucket *buckets;
static size_t bucket_count, used;
static Vector young_objects;

static size_t home_of(VALUE object) { return (object * 0x9e3779b97f4a7c15UL >> 32) & (bucket_count - 1); }

static Bucket *bucket_for(VALUE object) {
  size_t index = home_of(object);
  while (buckets[index].object && buckets[index].object != object) index = (index + 1) & (bucket_count - 1);
  return &buckets[index];
}

static void rehash(size_t count, bool drops_dead) {
  Bucket *old = buckets, *old_end = buckets + bucket_count;
  buckets = checked_calloc(bucket_count = count, sizeof *buckets);
  used = 0;
  for (const Bucket *bucket = old; bucket < old_end; bucket++) {
    if (!bucket->object || (drops_dead && !heap_survives(bucket->object))) continue;
    *bucket_for(bucket->object) = *bucket;
    used++;
  }
  free(old);
}

/* The buckets that follow are placed again, so that no search stops at the hole. */
static void remove_object(VALUE object) {
  Bucket *bucket = bucket_for(object);
  *bucket = (Bucket){0};
  used--;
  for (size_t index = bucket - buckets; buckets[index = (index + 1) & (bucket_count - 1)].object;) {
    Bucket moved = buckets[index];
    buckets[index] = (Bucket){0};
    *bucket_for(moved.object) = moved;
  }
}

static void sweep(bool full) {
  if (full) rehash(bucket_count, true);
  for (size_t index = 0; !full && index < young_objects.length; index++) {
    if (!heap_survives(young_objects.items[index])) remove_object(young_objects.items[index]);
  }
  young_objects.length = 0;
}

Hash *extras_of(VALUE object) { return bucket_for(object)->extras; }

Hash *extras_find(VALUE object) {
  if (is_module(object)) return ((Module *)object)->extras;
  return is_heap(object) && (header_of(object)->flags & FLAG_EXTRAS) ? extras_of(object) : NULL;
}

Hash *extras_ensure(VALUE object) {
  Hash *extras = extras_find(object);
  if (extras) return extras;
  extras = table_new();
  write_barrier_all((void *)object);
  if (is_module(object)) return ((Module *)object)->extras = extras;
  if (!buckets) heap_add_weak_table(sweep);
  if (2 * ++used > bucket_count) {
    rehash(bucket_count ? 2 * bucket_count : 64, false);
    used++;
  }
  *bucket_for(object) = (Bucket){object, extras};
  header_of(object)->flags |= FLAG_EXTRAS;
  vector_push(&young_objects, object);
  return extras;
}
