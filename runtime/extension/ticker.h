/* A thread that interrupts a long call now and then, so that the host can run its other threads and signal handlers. */
#pragma once

#include <stdbool.h>

extern volatile bool ticker_is_running;

/* It stops by itself once the calls do. */
void ticker_start(void);
