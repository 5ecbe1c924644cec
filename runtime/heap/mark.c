/* Marking, with a queue in place of recursion, and what each type refers to. */
#include "heap/mark.h"

#include "heap/pages.h"
#include "heap/vector.h"
#include "object/symbol_collection.h"
#include "loading/bodies.h"
#include "pyrope.h"

/* A container longer than this is not scanned again for a store. The field is remembered, or else the value promoted. */
#define LONG_CONTAINER 512
#define SHORT_ARRAY 16
#define RECENT_PUSH_COUNT 16
#define REMEMBERED_FIELD_LIMIT (1 << 17)

#define PREFETCH_DISTANCE 16

/* Objects that are marked and not yet traced. A buffer that is to be scanned conservatively has this bit set. */
static Vector queue;
#define QUEUED_BUFFER 1

/* A long Array or buffer is traced a stretch at a time, or the queue would grow as large as it. These are pairs: where
 * the next stretch starts, and where the items end. */
static Vector unfinished;
#define STRETCH 4096

static Vector remembered;

/* Addresses in the buffers of old containers. Those are old too, so the addresses hold until the next full collection,
 * even if the container has moved on to another buffer. */
static Vector remembered_fields;

static bool is_full;

void (*heap_trace_c_data)(VALUE object);

static ALWAYS_INLINE Cell cell_of_object(VALUE object) {
  size_t offset = object - (VALUE)heap_base;
  Page *page = &heap_pages[offset >> PAGE_SHIFT];
  return (Cell){page, cell_index(page, offset)};
}

/* The live cell that holds this address, if any. */
static ALWAYS_INLINE Cell cell_around(VALUE address) {
  size_t offset = address - (VALUE)heap_base;
  if (offset >> PAGE_SHIFT >= heap_page_count) return (Cell){0};
  if (heap_pages[offset >> PAGE_SHIFT].state == PAGE_FREE) return (Cell){0};
  Cell cell = cell_at(offset);
  return cell.index < cell.page->cell_count && bit_is_set(cell.page->live, cell.index) ? cell : (Cell){0};
}

static ALWAYS_INLINE bool set_mark(Cell cell) {
  if (bit_is_set(cell.page->marks, cell.index)) return false;
  cell.page->marks[cell.index / 64] |= 1UL << cell.index % 64;
  return true;
}

static ALWAYS_INLINE void mark_if_symbol(VALUE word) {
  if (UNLIKELY(symbols_need_marks) && is_symbol(word)) symbol_mark(word);
}

static ALWAYS_INLINE void mark(VALUE value) {
  if (!is_heap(value)) mark_if_symbol(value);
  else if (set_mark(cell_of_object(value))) vector_push(&queue, value);
}

#define MARK(pointer) mark((VALUE)(pointer))

void heap_mark(VALUE value) { mark(value); }
void heap_promote(VALUE value) { mark(value); }

bool heap_survives(VALUE value) {
  if (!is_heap(value)) return !is_symbol(value) || symbol_survives(value);
  Cell cell = cell_of_object(value);
  return bit_is_set(cell.page->marks, cell.index);
}

void heap_mark_buffer(const void *pointer) {
  Cell cell = cell_around((VALUE)pointer);
  if (cell.page && set_mark(cell) && cell.page->contents == CONTENTS_OBJECTS) vector_push(&queue, cell_address(cell));
}

static bool is_running_environment(VALUE object) {
  return header_of(object)->type == TYPE_ENVIRONMENT && (header_of(object)->detail & ENVIRONMENT_RUNNING);
}

static void mark_if_pointer(VALUE word, bool on_stack) {
  Cell cell = cell_around(word);
  if (!cell.page) return;
  bool is_new = set_mark(cell);
  VALUE address = cell_address(cell);
  if (cell.page->contents == CONTENTS_VALUES && is_new) vector_push(&queue, address | QUEUED_BUFFER);
  if (cell.page->contents == CONTENTS_OBJECTS && (is_new || (on_stack && is_running_environment(address))))
    vector_push(&queue, address);
}

__attribute__((no_sanitize_address)) void heap_mark_conservatively(const void *start, const void *end) {
  for (const VALUE *word = (const VALUE *)(((VALUE)start + 7) & ~7UL); word < (const VALUE *)end; word++) {
    mark_if_symbol(*word);
    if (*word - (VALUE)heap_base > heap_page_count << PAGE_SHIFT) continue;
    mark_if_pointer(*word, true);
    /* The C compiler may have kept only a pointer to a buffer's end. */
    Cell before = cell_around(*word - 1);
    if (before.page && before.page->contents != CONTENTS_OBJECTS) mark_if_pointer(*word - 1, false);
  }
}

__attribute__((no_sanitize_address)) static void mark_possible_values(const VALUE *start, const VALUE *end) {
  for (; start < end; start++) {
    if (is_heap(*start)) mark_if_pointer(*start, false);
    else mark_if_symbol(*start);
  }
}

static ALWAYS_INLINE void mark_values(const VALUE *values, size_t count) {
  for (size_t index = 0; index < count; index++) mark(values[index]);
}

static void mark_stretch(const VALUE *items, const VALUE *end, bool is_conservative) {
  if (end - items > STRETCH) {
    vector_push(&unfinished, (VALUE)(items + STRETCH) | (is_conservative ? QUEUED_BUFFER : 0));
    vector_push(&unfinished, (VALUE)end);
    end = items + STRETCH;
  }
  /* Flags and small numbers are passed over with no branch that depends on which they are. */
  while (!symbols_need_marks && !is_conservative && items < end && *items < (VALUE)heap_base) items++;
  if (is_conservative) mark_possible_values(items, end);
  else mark_values(items, end - items);
}

static void trace_callable(const Callable *callable) {
  MARK(callable->code);
  MARK(callable->lexical);
  MARK(callable->outer);
}

static void trace_environment(const Environment *environment) {
  const Signature *signature = &environment->callee->code->linked->signature;
  long named = FIRST_LOCAL_REGISTER + signature->local_count;
  MARK(environment->callee);
  if (is_linked_weakly(environment->callee->code)) heap_mark_buffer(environment->callee->code->linked);
  mark(environment->frame_locals);
  mark_values(environment->registers, named);
  /* Temporaries may never have been written. */
  if (environment->header.detail & ENVIRONMENT_RUNNING)
    mark_possible_values(environment->registers + named, environment->registers + signature->register_count);
}

static void trace_module(const Module *module) {
  const VALUE references[] = {
    module->superclass, (VALUE)module->chain, (VALUE)module->methods, (VALUE)module->constants,
    (VALUE)module->constant_flags, (VALUE)module->extras, (VALUE)module->declared_slots, (VALUE)module->slots,
    (VALUE)module->found_methods, module->name, module->attached,
  };
  mark_values(references, sizeof references / sizeof(VALUE));
}

static void trace_hash(const Hash *hash) {
  if (hash->entries != hash->inline_entries) heap_mark_buffer(hash->entries);
  if (hash->index) heap_mark_buffer(hash->index);
  mark(hash->fallback);
  HASH_EACH(hash, entry) {
    mark(entry->key);
    mark(entry->value);
  }
}

static ALWAYS_INLINE void trace_slots(const Object *object, const Module *klass) {
  if (LIKELY(!klass->raw_slots)) return mark_values(object->slots, klass->capacity);
  for (long slot = 0; slot < klass->capacity; slot++)
    mark(is_among(klass->raw_slots, slot) ? raw_payload(object->slots[slot]) : object->slots[slot]);
}

static ALWAYS_INLINE void trace(VALUE object) {
  Header *header = header_of(object);
  header->flags |= FLAG_BARRIER;
  if (UNLIKELY(header->class_id >= first_collectable_class)) MARK(class_table[header->class_id]);
  if (UNLIKELY(header->flags & FLAG_EXTRAS)) MARK(extras_of(object));
  switch ((Type)header->type) {
  case TYPE_OBJECT:
    trace_slots((Object *)object, class_table[header->class_id]);
    if (UNLIKELY(header->flags & FLAG_C_ACCESS)) heap_trace_c_data(object);
    break;
  case TYPE_STRING: {
    const String *string = (String *)object;
    if (string->bytes != string->inline_bytes && (string->length | string->capacity)) heap_mark_buffer(string->bytes);
    break;
  }
  case TYPE_ARRAY: {
    const Array *array = (Array *)object;
    if (array_buffer(array)) heap_mark_buffer(array_buffer(array));
    if (UNLIKELY(header->detail & ARRAY_ITEMS_ARE_OLD) && !is_full) break;
    if (UNLIKELY(array->length > STRETCH)) mark_stretch(array_view(array), array_view(array) + array->length, false);
    else mark_values(array_view(array), array->length);
    break;
  }
  case TYPE_HASH:
    trace_hash((Hash *)object);
    break;
  case TYPE_PROC:
    trace_callable((Callable *)object);
    mark(((Proc *)object)->self);
    mark(((Proc *)object)->origin);
    break;
  case TYPE_METHOD:
    trace_callable((Callable *)object);
    MARK(((Method *)object)->owner);
    MARK(((Method *)object)->holder);
    mark(((Method *)object)->data);
    mark(((Method *)object)->name);
    mark((VALUE)((Method *)object)->called_name << 8 | SYMBOL_TAG);
    break;
  case TYPE_MODULE:
    trace_module((Module *)object);
    break;
  case TYPE_CODE: {
    const Code *code = (Code *)object;
    if (code_keeps_instructions(code)) heap_mark_buffer(code->linked);
    heap_mark_buffer(code->observations);
    heap_mark_buffer(code->trace);
    MARK(code->unit);
    MARK(code->literals);
    MARK(code->cached);
    mark(code->assigned_ivars);
    mark(code->owner);
    break;
  }
  case TYPE_UNIT:
    heap_mark_buffer(((Unit *)object)->image);
    MARK(((Unit *)object)->codes);
    mark(((Unit *)object)->path);
    mark(((Unit *)object)->origin);
    mark(((Unit *)object)->lexical);
    break;
  case TYPE_LEXICAL:
    mark(((Lexical *)object)->module);
    MARK(((Lexical *)object)->parent);
    mark(((Lexical *)object)->refinements);
    break;
  case TYPE_ENVIRONMENT:
    trace_environment((Environment *)object);
    break;
  case TYPE_JUMP:
    mark(((Jump *)object)->target);
    mark(((Jump *)object)->value);
    break;
  case TYPE_FOREIGN:
    if (((Foreign *)object)->type->mark) ((Foreign *)object)->type->mark((Foreign *)object);
    break;
  case TYPE_NONE:
  case TYPE_BIGNUM:
  case TYPE_FLOAT:
    break;
  }
}

void heap_promote_remembered_fields(void) {
  VALUE *const *fields = (VALUE **)remembered_fields.items;
  for (size_t index = 0, count = remembered_fields.length; index < count; index++) {
    if (index + PREFETCH_DISTANCE < count) __builtin_prefetch(fields[index + PREFETCH_DISTANCE]);
    mark(*fields[index]);
  }
  remembered_fields.length = 0;
}

void marking_begin(bool full) {
  is_full = full;
  if (full) {
    queue.length = remembered_fields.length = 0;
    for (Page *page = heap_pages; page < heap_pages + heap_page_count; page++) {
      if (page->state == PAGE_SMALL || page->state == PAGE_LARGE) memset(page->marks, 0, sizeof page->marks);
    }
  } else {
    for (size_t index = 0; index < remembered.length; index++) vector_push(&queue, remembered.items[index]);
    heap_promote_remembered_fields();
  }
  remembered.length = 0;
}

/* Marking mostly waits for memory. So each object is prefetched as it leaves the queue, and then waits in a ring. */
static void drain_queue(void) {
  VALUE ring[PREFETCH_DISTANCE];
  for (size_t taken = 0, traced = 0; queue.length > 0 || traced < taken;) {
    while (queue.length > 0 && taken - traced < PREFETCH_DISTANCE) {
      VALUE item = ring[taken++ % PREFETCH_DISTANCE] = queue.items[--queue.length];
      __builtin_prefetch((void *)item, 1);
      __builtin_prefetch((char *)item + 32, 1);
    }
    VALUE item = ring[traced++ % PREFETCH_DISTANCE];
    if (UNLIKELY(item & QUEUED_BUFFER)) {
      const VALUE *buffer = (const VALUE *)(item - QUEUED_BUFFER);
      mark_stretch(buffer, buffer + cell_at((char *)buffer - heap_base).page->cell_size / sizeof(VALUE), true);
    } else {
      trace(item);
    }
  }
}

void marking_drain(void) {
  for (drain_queue(); unfinished.length > 0; drain_queue()) {
    const VALUE *pair = &unfinished.items[unfinished.length -= 2];
    mark_stretch((const VALUE *)(pair[0] & ~QUEUED_BUFFER), (const VALUE *)pair[1], pair[0] & QUEUED_BUFFER);
  }
}

void heap_remember(Header *holder) {
  holder->flags &= ~FLAG_BARRIER;
  vector_push(&remembered, (VALUE)holder);
}

static ALWAYS_INLINE bool is_long_container(const Header *holder) {
  if (holder->type == TYPE_ARRAY) return ((Array *)holder)->length > LONG_CONTAINER;
  return holder->type == TYPE_HASH && ((Hash *)holder)->end > LONG_CONTAINER;
}

void heap_remember_store(Header *holder, VALUE value) {
  if (is_long_container(holder)) mark(value);
  else heap_remember(holder);
}

/* Of many lists that each grow by an item now and then, as in an index, only the new items need be looked at. */
static ALWAYS_INLINE bool is_occasional_push(const Header *holder, const VALUE *field) {
  static const Header *recent[RECENT_PUSH_COUNT];
  const Array *array = (const Array *)holder;
  if (holder->type != TYPE_ARRAY || array->length <= SHORT_ARRAY || field != array_view(array) + array->length - 1) return false;
  const Header **seen = &recent[(VALUE)holder / sizeof(Array) % RECENT_PUSH_COUNT];
  return *seen != holder && (*seen = holder);
}

/* A value that is overwritten before the next collection thus still dies young. */
void heap_remember_field(Header *holder, VALUE *field) {
  if (!is_long_container(holder) && !is_occasional_push(holder, field)) return heap_remember(holder);
  if (UNLIKELY(remembered_fields.length == REMEMBERED_FIELD_LIMIT)) heap_promote_remembered_fields();
  vector_push(&remembered_fields, (VALUE)field);
}
