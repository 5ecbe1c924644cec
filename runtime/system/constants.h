/* Tables of the system's numbers. Each ends with a NULL name. */
#pragma once

#include <stdbool.h>

typedef struct NamedNumber {
  const char *name;
  unsigned long number;
  bool is_negative;
} NamedNumber;

#define NAMED(name) {#name, name, (name) < 1 && (name) != 0}

extern const NamedNumber socket_constants[], fcntl_constants[], etc_constants[];
