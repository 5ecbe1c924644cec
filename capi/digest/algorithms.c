/* A running digest whose algorithm is an extension's. It has the methods of Internal::MessageDigest. */
#include "boundary.h"
#include "ruby/digest.h"

typedef struct Digestion {
  const rb_digest_metadata_t *algorithm;
  _Alignas(16) char context[];
} Digestion;

static const rb_data_type_t metadata_type = {.wrap_struct_name = "digest/metadata"};
static const rb_data_type_t digestion_type = {"digest", .function = {.dfree = RUBY_DEFAULT_FREE}};

static Digestion *digestion_of(VALUE self) { return rb_check_typeddata(self, &digestion_type); }

static VALUE blank(VALUE klass, const rb_digest_metadata_t *algorithm) {
  VALUE made = rb_data_typed_object_zalloc(klass, sizeof(Digestion) + algorithm->ctx_size, &digestion_type);
  digestion_of(made)->algorithm = algorithm;
  return made;
}

static VALUE reset(VALUE self) {
  Digestion *digestion = digestion_of(self);
  if (digestion->algorithm->init_func(digestion->context) != 1) rb_raise(rb_eRuntimeError, "Digest initialization failed");
  return self;
}

static VALUE start(VALUE klass, VALUE metadata) { return reset(blank(klass, DATA_PTR(metadata))); }
static VALUE size(VALUE self) { return SIZET2NUM(digestion_of(self)->algorithm->digest_len); }
static VALUE block_size(VALUE self) { return SIZET2NUM(digestion_of(self)->algorithm->block_len); }

static VALUE copy(VALUE self) {
  const Digestion *digestion = digestion_of(self);
  VALUE twin = blank(rb_obj_class(self), digestion->algorithm);
  memcpy(digestion_of(twin)->context, digestion->context, digestion->algorithm->ctx_size);
  return twin;
}

static VALUE update(VALUE self, VALUE text) {
  Digestion *digestion = digestion_of(self);
  digestion->algorithm->update_func(digestion->context, (unsigned char *)RSTRING_PTR(text), RSTRING_LEN(text));
  return self;
}

static VALUE finish(VALUE self) {
  Digestion *digestion = digestion_of(self);
  VALUE digest = rb_str_new(NULL, digestion->algorithm->digest_len);
  digestion->algorithm->finish_func(digestion->context, (unsigned char *)RSTRING_PTR(digest));
  reset(self);
  return digest;
}

API VALUE pyrope_digest_namespace(void) {
  rb_require("digest");
  return rb_path2class("Digest");
}

API VALUE pyrope_digest_metadata(const rb_digest_metadata_t *algorithm) {
  static VALUE klass;
  if (!klass) {
    rb_undef_alloc_func(klass = rb_define_class_under(capi_module, "Digestion", rb_cObject));
    rb_define_singleton_method(klass, "start", (pyrope_function)start, 1);
    rb_define_method(klass, "size", (pyrope_function)size, 0);
    rb_define_method(klass, "block_size", (pyrope_function)block_size, 0);
    rb_define_method(klass, "copy", (pyrope_function)copy, 0);
    rb_define_method(klass, "reset", (pyrope_function)reset, 0);
    rb_define_method(klass, "update", (pyrope_function)update, 1);
    rb_define_method(klass, "finish", (pyrope_function)finish, 0);
    RUBY("admit_digests", rb_const_get(pyrope_digest_namespace(), rb_intern("Base")));
  }
  return rb_obj_freeze(TypedData_Wrap_Struct(0, &metadata_type, (void *)algorithm));
}
