#pragma once

#include "value.h"

/* Asks for an interrupt once the VM, or else the process, has run for this much longer. While all code is watched,
 * all time is the VM's. */
PRIMITIVE(writes) void sampler_await(long milliseconds, bool of_any_time);

/* After that: the interrupt comes once the process has run this long at the latest, even in native code. */
PRIMITIVE(writes) void sampler_insist(long milliseconds);

/* Runs `Runtime.step_tiers` once for each `sampler_await`. Other interrupts wait for it. */
VALUE sampler_step_if_due(Frame *frame);
extern bool sampler_is_stepping;

/* The VM's share of the time since then. */
PRIMITIVE(reads) long sampler_vm_percent(void);
PRIMITIVE(writes) void sampler_stop(void);

/* Of processor time. */
PRIMITIVE(reads) long process_milliseconds(void);

/* Leaving native code counts as the VM's time. */
void sampler_note_exit(void);

/* Under PYROPE_STRESS=tiers there is no timer: time is counted in watched instructions, so that runs repeat. */
void sampler_note_step(void);
