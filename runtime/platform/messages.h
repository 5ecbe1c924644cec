/* `strerror` and `gai_strerror` in glibc's words, whichever the C library is. */
#pragma once

const char *error_message(int number);
const char *lookup_error_message(int code);
