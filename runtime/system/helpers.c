/* Small helpers of the system classes that Ruby cannot express. */
#include "collection/hash.h"
#include "object/ivar.h"
#include "system/system.h"

/* @__stream and @__channel */
#define IO_SLOT_COUNT 2

PRIMITIVE(reads) bool contains_nul(String *string) { return memchr(string->bytes, 0, string->length); }

PRIMITIVE(reads) bool is_line(String *string) { return string->length && string->bytes[string->length - 1] == '\n'; }

/* For IO#reopen, which can change the class only where both keep their variables in the same slots. */
PRIMITIVE(writes) void io_become(Object *io, Module *klass) {
  Module *current = class_of((VALUE)io);
  if (klass->slots && current->capacity == klass->capacity && hash_size(current->slots) == hash_size(klass->slots) &&
      hash_size(klass->slots) == IO_SLOT_COUNT)
    io->header.class_id = klass->id;
}

/* For `SystemCallError.new(number)`. The new class must be a subclass that adds no instance variables. */
PRIMITIVE(calls, result = nil) VALUE exception_become(Frame *frame, Object *exception, Module *klass) {
  if (allocate(frame, klass) == UNWIND) return UNWIND;
  exception->header.class_id = klass->id;
  return NIL;
}
