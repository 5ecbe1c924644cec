#include "platform/messages.h"

#include <netdb.h>
#include <stdio.h>
#include <string.h>

#ifdef __GLIBC__

const char *error_message(int number) { return strerror(number); }
const char *lookup_error_message(int code) { return gai_strerror(code); }

#else

#include "glibc_messages.inc"

const char *error_message(int number) {
  static char unknown[32];
  if ((unsigned)number < sizeof error_messages / sizeof *error_messages) return error_messages[number];
  snprintf(unknown, sizeof unknown, "Unknown error %d", number);
  return unknown;
}

const char *lookup_error_message(int code) {
  return -(unsigned)code < sizeof lookup_messages / sizeof *lookup_messages ? lookup_messages[-code] : "Unknown error";
}

#endif
