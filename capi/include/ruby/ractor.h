/* Ractors: what each keeps for itself, and sharing. */
#ifndef RUBY_RACTOR_H
#define RUBY_RACTOR_H 1

#include "ruby/ruby.h"

struct rb_ractor_local_storage_type {
  void (*mark)(void *pointer);
  void (*free)(void *pointer);
};

typedef struct rb_ractor_local_key_struct *rb_ractor_local_key_t;

#include "ruby/declarations/ractor.h"

#define RB_RACTOR_LOCAL_STORAGE_TYPE_FREE (&rb_ractor_local_storage_type_free)
#define RB_OBJ_SHAREABLE_P rb_ractor_shareable_p

#endif
