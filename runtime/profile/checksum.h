#pragma once

#include "value.h"

/* As `checksum` in src/pyrope/analysis/profile/format.py. It shows that bytes have changed, and is no proof that they have not. */
long bytes_checksum(const char *bytes, size_t length);
