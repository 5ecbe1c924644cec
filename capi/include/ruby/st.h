/* Hash tables of machine words, in order of insertion. */
#ifndef RUBY_ST_H
#define RUBY_ST_H 1

#include "ruby/defines.h"
#include "ruby/pyrope/types.h"

#define ST_DATA_T_DEFINED
#define SIZEOF_ST_INDEX_T 8
#define ST_INDEX_BITS 64
#define MAX_ST_INDEX_VAL (~(st_index_t)0)

enum st_retval { ST_CONTINUE, ST_STOP, ST_DELETE, ST_CHECK, ST_REPLACE };

typedef int st_compare_func(st_data_t, st_data_t);
typedef st_index_t st_hash_func(st_data_t);
typedef int st_foreach_callback_func(st_data_t key, st_data_t value, st_data_t data);
typedef int st_foreach_check_callback_func(st_data_t key, st_data_t value, st_data_t data, int error);
typedef int st_update_callback_func(st_data_t *key, st_data_t *value, st_data_t data, int exists);

struct st_hash_type {
  st_compare_func *compare; /* zero for equal keys */
  st_hash_func *hash;
};

struct st_table {
  const struct st_hash_type *type;
  st_index_t num_entries;
  st_index_t first, end, capacity; /* of `entries`, deleted ones included */
  struct pyrope_st_entry *entries;
  st_index_t *buckets; /* `capacity` chains of positions, each plus one */
  unsigned rebuilds_num;
};

#define st_init_table rb_st_init_table
#define st_init_table_with_size rb_st_init_table_with_size
#define st_init_numtable rb_st_init_numtable
#define st_init_numtable_with_size rb_st_init_numtable_with_size
#define st_init_strtable rb_st_init_strtable
#define st_init_strtable_with_size rb_st_init_strtable_with_size
#define st_init_strcasetable rb_st_init_strcasetable
#define st_init_strcasetable_with_size rb_st_init_strcasetable_with_size
#define st_free_table rb_st_free_table
#define st_clear rb_st_clear
#define st_copy rb_st_copy
#define st_table_size rb_st_table_size
#define st_memsize rb_st_memsize
#define st_lookup rb_st_lookup
#define st_get_key rb_st_get_key
#define st_insert rb_st_insert
#define st_insert2 rb_st_insert2
#define st_add_direct rb_st_add_direct
#define st_update rb_st_update
#define st_delete rb_st_delete
#define st_delete_safe rb_st_delete_safe
#define st_cleanup_safe rb_st_cleanup_safe
#define st_shift rb_st_shift
#define st_foreach rb_st_foreach
#define st_foreach_safe rb_st_foreach_safe
#define st_foreach_check rb_st_foreach_check
#define st_foreach_with_replace rb_st_foreach_with_replace
#define st_keys rb_st_keys
#define st_values rb_st_values
#define st_numcmp rb_st_numcmp
#define st_numhash rb_st_numhash
#define st_hash rb_st_hash
#define st_hash_start rb_st_hash_start
#define st_hash_uint rb_st_hash_uint
#define st_hash_uint32 rb_st_hash_uint32
#define st_hash_end rb_st_hash_end
#define st_locale_insensitive_strcasecmp rb_st_locale_insensitive_strcasecmp
#define st_locale_insensitive_strncasecmp rb_st_locale_insensitive_strncasecmp
#define st_strcasecmp st_locale_insensitive_strcasecmp
#define st_strncasecmp st_locale_insensitive_strncasecmp
#define st_is_member(table, key) st_lookup(table, key, (st_data_t *)0)

#include "ruby/declarations/st.h"

#endif
