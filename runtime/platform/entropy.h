/* The kernel's random bytes. */
#pragma once

/* Ends the process if there are none. */
void read_entropy(char *bytes, long count);
