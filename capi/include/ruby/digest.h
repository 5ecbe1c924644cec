/* Algorithms for subclasses of Digest::Base. A class names its own with `rb_iv_set(klass, "metadata", ...)`. */
#ifndef RUBY_DIGEST_H
#define RUBY_DIGEST_H 1

#include "ruby.h"

#define RUBY_DIGEST_API_VERSION 3
#define DIGEST_USE_RB_EXT_RESOLVE_SYMBOL 1

typedef int (*rb_digest_hash_init_func_t)(void *context);
typedef void (*rb_digest_hash_update_func_t)(void *context, unsigned char *bytes, size_t length);
typedef int (*rb_digest_hash_finish_func_t)(void *context, unsigned char *digest);

typedef struct {
  int api_version;
  size_t digest_len, block_len, ctx_size;
  rb_digest_hash_init_func_t init_func;
  rb_digest_hash_update_func_t update_func;
  rb_digest_hash_finish_func_t finish_func;
} rb_digest_metadata_t;

#include "ruby/declarations/digest.h"

#define rb_digest_namespace pyrope_digest_namespace
#define rb_digest_make_metadata pyrope_digest_metadata
#define rb_id_metadata() rb_intern("metadata")

#endif
