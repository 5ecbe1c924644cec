/* Small helpers of the system classes that Ruby cannot express. */
#include "object/ivar.h"
#include "system/system.h"

PRIMITIVE(reads) bool contains_nul(String *string) { return memchr(string->bytes, 0, string->length); }

PRIMITIVE(reads) bool is_line(String *string) { return string->length && string->bytes[string->length - 1] == '\n'; }

/* For `SystemCallError.new(number)`. The new class must be a subclass that adds no instance variables. */
PRIMITIVE(calls, result = nil) VALUE exception_become(Frame *frame, Object *exception, Module *klass) {
  if (!allocate(frame, klass)) return UNWIND;
  exception->header.class_id = klass->id;
  return NIL;
}
