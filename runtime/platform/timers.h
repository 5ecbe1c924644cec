/* The runtime's periodic timers. All use SIGVTALRM, which Ruby reserves, so every other signal is the program's own. */
#pragma once

#include <stdbool.h>

typedef enum Timer { TIMER_SLICE, TIMER_SAMPLER, TIMER_REGEXP, TIMER_STRESS, TIMER_COUNT } Timer;

/* Runs in a signal handler. `ticks` counts the periods since it last ran, and `place` is the interrupted instruction. */
typedef void (*TimerHandler)(long ticks, const void *place);

/* Counts the processor time of the thread that runs Ruby, so it never disturbs a process that waits. TIMER_STRESS counts
 * real time. A timer goes on in a forked child, and ends at `exec`. */
bool timer_start(Timer timer, long nanoseconds, TimerHandler handler);
void timer_stop(Timer timer);

/* While it is set, the timers' signal makes a system call fail with EINTR, in whichever system thread it is sent to. */
void timers_interrupt_calls(bool is_wanted);
