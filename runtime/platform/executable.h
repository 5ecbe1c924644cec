/* The running executable, as the saved heap needs to know it. */
#pragma once

#include <stddef.h>

/* Its writable variables, the initialized and the zeroed. */
char *executable_variables(size_t *size);

/* A descriptor to read its file by, or -1. */
int executable_open(void);

/* From now on any system call ends the process, but those for memory, time and writing. Some kernels cannot do that. */
void forbid_system_calls(void);
