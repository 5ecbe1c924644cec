/* Memory views, and the formats of their items. */
#include "boundary.h"
#include "ruby/memory_view.h"

static void mark_exported(void *table) { rb_mark_set(table); }

/* It wraps a table of the objects that have views, and how many. That keeps them alive. */
API VALUE rb_memory_view_exported_object_registry = Qundef;
API const rb_data_type_t rb_memory_view_exported_object_registry_data_type = {"memory_view/exported", .function = {.dmark = mark_exported}};

static void count_view(VALUE object, int change) {
  VALUE *registry = &rb_memory_view_exported_object_registry;
  if (*registry == Qundef) {
    *registry = TypedData_Wrap_Struct(0, &rb_memory_view_exported_object_registry_data_type, st_init_numtable());
    rb_gc_register_mark_object(*registry);
  }
  st_data_t count = 0;
  st_delete(DATA_PTR(*registry), &object, &count);
  if ((long)count + change > 0) st_insert(DATA_PTR(*registry), object, count + change);
}

API bool rb_memory_view_register(VALUE klass, const rb_memory_view_entry_t *entry) {
  Check_Type(klass, T_CLASS);
  if (ivar_get(klass, SYMBOL("@%memory_view")) != UNDEFINED) {
    rb_warn("Duplicated registration of memory view to %" PRIsVALUE, klass);
    return false;
  }
  ivar_set(klass, SYMBOL("@%memory_view"), LONG2FIX(entry));
  return true;
}

/* NULL if the object has no view to give. */
static const rb_memory_view_entry_t *entry_for(VALUE object) {
  for (VALUE klass = CLASS_OF(object); klass != NIL && klass != rb_cObject; klass = ((Module *)klass)->superclass) {
    VALUE found = ivar_get(klass, SYMBOL("@%memory_view"));
    const rb_memory_view_entry_t *entry = (void *)FIX2LONG(found);
    if (found != UNDEFINED) return entry->available_p_func(object) ? entry : NULL;
  }
  return NULL;
}

API bool rb_memory_view_available_p(VALUE object) { return entry_for(object) != NULL; }

API bool rb_memory_view_get(VALUE object, rb_memory_view_t *view, int flags) {
  const rb_memory_view_entry_t *entry = entry_for(object);
  if (!entry || !entry->get_func(object, view, flags)) return false;
  view->_memory_view_entry = entry;
  count_view(view->obj, 1);
  return true;
}

API bool rb_memory_view_release(rb_memory_view_t *view) {
  const rb_memory_view_entry_t *entry = view->_memory_view_entry;
  if (!entry || (entry->release_func && !entry->release_func(view->obj, view))) return false;
  count_view(view->obj, -1);
  view->obj = Qnil;
  xfree((void *)view->item_desc.components);
  view->item_desc.components = NULL;
  return true;
}

API bool rb_memory_view_init_as_byte_array(rb_memory_view_t *view, VALUE object, void *data, ssize_t length, bool is_read_only) {
  *view = (rb_memory_view_t){object, data, length, is_read_only, .item_size = 1, .ndim = 1};
  return true;
}

API void rb_memory_view_fill_contiguous_strides(ssize_t rank, ssize_t item_size, const ssize_t *shape, bool is_row_major, ssize_t *strides) {
  for (ssize_t step = 0; step < rank; step++) {
    ssize_t axis = is_row_major ? rank - 1 - step : step;
    strides[axis] = item_size;
    item_size *= shape[axis];
  }
}

static bool is_contiguous(const rb_memory_view_t *view, bool is_row_major) {
  if (!view->shape || !view->strides) return view->ndim == 1;
  ssize_t strides[view->ndim];
  rb_memory_view_fill_contiguous_strides(view->ndim, view->item_size, view->shape, is_row_major, strides);
  return memcmp(strides, view->strides, sizeof strides) == 0;
}

API bool rb_memory_view_is_row_major_contiguous(const rb_memory_view_t *view) { return is_contiguous(view, true); }
API bool rb_memory_view_is_column_major_contiguous(const rb_memory_view_t *view) { return is_contiguous(view, false); }

API void *rb_memory_view_get_item_pointer(rb_memory_view_t *view, const ssize_t *indices) {
  char *item = view->data;
  if (!view->strides && view->ndim == 1) return item + indices[0] * view->item_size;
  ssize_t computed[view->ndim];
  if (!view->strides) rb_memory_view_fill_contiguous_strides(view->ndim, view->item_size, view->shape, true, computed);
  for (ssize_t axis = 0; axis < view->ndim; axis++)
    item += indices[axis] * (view->strides ?: computed)[axis] + (view->sub_offsets ? view->sub_offsets[axis] : 0);
  return item;
}

/* 0 for a letter that has no fixed size. */
static size_t size_of(char letter, bool is_native) {
  if (strchr("xcC", letter)) return 1;
  if (strchr("sSnv", letter)) return 2;
  if (strchr("lL", letter)) return is_native ? sizeof(long) : 4;
  return strchr("iINVfeg", letter) ? 4 : strchr("qQjJdEG", letter) ? 8 : 0;
}

static bool read_component(const char **cursor, rb_memory_view_item_component_t *component) {
  char letter = *(*cursor)++;
  *component = (rb_memory_view_item_component_t){letter, .little_endian_p = !strchr("nNgG", letter), .repeat = 1};
  for (bool has_order = false; **cursor && strchr("_!<>", **cursor); ++*cursor) {
    bool is_order = strchr("<>", **cursor);
    if (!strchr("sSiIlLqQjJ", letter) || (is_order && has_order)) return false;
    if (is_order) component->little_endian_p = **cursor == '<';
    else component->native_size_p = true;
    has_order |= is_order;
  }
  if (rb_isdigit(**cursor)) component->repeat = strtoul(*cursor, (char **)cursor, 10);
  return (component->size = size_of(letter, component->native_size_p)) > 0;
}

static size_t rounded_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

/* A format that starts with `|` is aligned as a struct would be. The result is the item's size, or -1. */
API ssize_t rb_memory_view_parse_item_format(const char *format, rb_memory_view_item_component_t **members, size_t *count, const char **error) {
  if (!format) return 1;
  rb_memory_view_item_component_t *found = ALLOC_N(rb_memory_view_item_component_t, strlen(format) + 1), *next = found;
  bool is_aligned = *format == '|';
  size_t size = 0, widest = 1;
  for (const char *cursor = format + is_aligned; *(cursor += strspn(cursor, " \t\n\v\f\r"));) {
    const char *start = cursor;
    if (!read_component(&cursor, next)) {
      if (error) *error = start;
      xfree(found);
      return -1;
    }
    if (is_aligned && next->size > widest) widest = next->size;
    next->offset = is_aligned ? rounded_up(size, next->size) : size;
    size = next->offset + next->size * next->repeat;
    next += next->format != 'x';
  }
  if (members && count) *members = found, *count = next - found;
  else xfree(found);
  return rounded_up(size, widest);
}

API ssize_t rb_memory_view_item_size_from_format(const char *format, const char **error) {
  return rb_memory_view_parse_item_format(format, NULL, NULL, error);
}

API VALUE rb_memory_view_extract_item_members(const void *item, const rb_memory_view_item_component_t *members, size_t count) {
  if (!item || !members || count == 0) return Qnil;
  VALUE values = rb_ary_new();
  for (const rb_memory_view_item_component_t *member = members; member < members + count; member++) {
    const char *order = !strchr("sSiIlLqQjJ", member->format) ? "" : member->little_endian_p ? "<" : ">";
    VALUE directive = rb_sprintf("%c%s%s*", member->format, member->native_size_p ? "!" : "", order);
    rb_ary_concat(values, SEND(rb_str_new((const char *)item + member->offset, member->size * member->repeat), "unpack", directive));
  }
  return values;
}

API void rb_memory_view_prepare_item_desc(rb_memory_view_t *view) {
  if (view->item_desc.components) return;
  const char *error;
  if (rb_memory_view_parse_item_format(view->format, (void *)&view->item_desc.components, &view->item_desc.length, &error) < 0)
    rb_raise(rb_eRuntimeError, "Unable to parse item format at %td in \"%s\"", error - view->format, view->format);
}

API VALUE rb_memory_view_get_item(rb_memory_view_t *view, const ssize_t *indices) {
  const uint8_t *item = rb_memory_view_get_item_pointer(view, indices);
  if (!view->format) return INT2FIX(*item);
  rb_memory_view_prepare_item_desc(view);
  return rb_memory_view_extract_item_members(item, view->item_desc.components, view->item_desc.length);
}
