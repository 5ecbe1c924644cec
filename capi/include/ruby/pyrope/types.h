/* The types and constants that the declarations need. */
#ifndef PYROPE_TYPES_H
#define PYROPE_TYPES_H 1

typedef unsigned long VALUE;
typedef unsigned long ID;
#define SIGNED_VALUE long
#define SIZEOF_VALUE 8

/* These are the runtime's own bits: capi/boundary.h checks them. */
enum ruby_special_consts {
  RUBY_Qfalse = 0x00,
  RUBY_Qnil = 0x04,
  RUBY_Qtrue = 0x14,
  RUBY_Qundef = 0x1c,
  RUBY_IMMEDIATE_MASK = 0x07,
  RUBY_FIXNUM_FLAG = 0x01,
  RUBY_FLONUM_MASK = 0x03,
  RUBY_FLONUM_FLAG = 0x02,
  RUBY_SYMBOL_FLAG = 0x24,
  RUBY_SPECIAL_SHIFT = 8
};

enum ruby_value_type {
  RUBY_T_NONE,
  RUBY_T_OBJECT,
  RUBY_T_CLASS,
  RUBY_T_MODULE,
  RUBY_T_FLOAT,
  RUBY_T_STRING,
  RUBY_T_REGEXP,
  RUBY_T_ARRAY,
  RUBY_T_HASH,
  RUBY_T_STRUCT,
  RUBY_T_BIGNUM,
  RUBY_T_FILE,
  RUBY_T_DATA,
  RUBY_T_MATCH,
  RUBY_T_COMPLEX,
  RUBY_T_RATIONAL,
  RUBY_T_NIL = 0x11,
  RUBY_T_TRUE,
  RUBY_T_FALSE,
  RUBY_T_SYMBOL,
  RUBY_T_FIXNUM,
  RUBY_T_UNDEF,
  RUBY_T_IMEMO = 0x1a,
  RUBY_T_NODE,
  RUBY_T_ICLASS,
  RUBY_T_ZOMBIE,
  RUBY_T_MOVED,
  RUBY_T_MASK
};

/* The beginnings of the runtime's objects. */
enum { PYROPE_OBJECT = 1, PYROPE_STRING, PYROPE_ARRAY, PYROPE_HASH, PYROPE_BIGNUM, PYROPE_FLOAT };
enum { PYROPE_FROZEN = 1, PYROPE_BARRIER = 2, PYROPE_SHARED = 8, PYROPE_CHILLED = 16 };

struct __attribute__((__may_alias__)) pyrope_header {
  uint32_t class_id;
  uint8_t flags, type, encoding, validity; /* the last two are a String's */
};

struct __attribute__((__may_alias__)) pyrope_string {
  struct pyrope_header header;
  char *bytes;
  long length, capacity;
};

struct __attribute__((__may_alias__)) pyrope_array {
  struct pyrope_header header;
  VALUE *items;
  uint32_t length;
};

typedef void (*RUBY_DATA_FUNC)(void *);

typedef struct rb_data_type_struct rb_data_type_t;
struct rb_data_type_struct {
  const char *wrap_struct_name;
  struct {
    RUBY_DATA_FUNC dmark;
    RUBY_DATA_FUNC dfree;
    size_t (*dsize)(const void *);
    RUBY_DATA_FUNC dcompact; /* never called, since objects do not move */
    void *reserved[1];
  } function;
  const rb_data_type_t *parent;
  void *data;
  VALUE flags;
};

/* Typed and untyped data have one layout. It follows the object's instance variables. */
struct RData {
  void *data;
  const rb_data_type_t *type; /* NULL if it is untyped */
  RUBY_DATA_FUNC dmark, dfree;
};
#define RTypedData RData

struct Frame;

typedef struct st_table st_table;
typedef unsigned long st_data_t;
typedef st_data_t st_index_t;

#define RB_BLOCK_CALL_FUNC_STRICT 1
#define RUBY_BLOCK_CALL_FUNC_TAKES_BLOCKARG 1
#define RB_BLOCK_CALL_FUNC_ARGLIST(first, data) VALUE first, VALUE data, int argc, const VALUE *argv, VALUE blockarg
typedef VALUE rb_block_call_func(RB_BLOCK_CALL_FUNC_ARGLIST(first, data));
typedef rb_block_call_func *rb_block_call_func_t;

typedef void (*pyrope_function)(void); /* a method's, whose parameters its arity tells */
typedef VALUE (*rb_alloc_func_t)(VALUE);
typedef VALUE rb_enumerator_size_func(VALUE receiver, VALUE arguments, VALUE enumerator);
typedef VALUE rb_gvar_getter_t(ID name, VALUE *variable);
typedef void rb_gvar_setter_t(VALUE value, ID name, VALUE *variable);
typedef VALUE rb_hash_update_func(VALUE key, VALUE old, VALUE value);
typedef struct rb_vm_struct ruby_vm_t;

typedef struct {
  VALUE begin, end, step;
  int exclude_end;
} rb_arithmetic_sequence_components_t;

typedef enum {
  RB_WARN_CATEGORY_NONE,
  RB_WARN_CATEGORY_DEPRECATED,
  RB_WARN_CATEGORY_EXPERIMENTAL,
  RB_WARN_CATEGORY_PERFORMANCE,
  RB_WARN_CATEGORY_STRICT_UNUSED_BLOCK
} rb_warning_category_t;

enum rb_io_wait_readwrite { RB_IO_WAIT_READABLE, RB_IO_WAIT_WRITABLE };

#endif
