#pragma once

#include "value.h"

/* Asks for an interrupt once the VM has run for this much longer. While code is watched, all time counts. */
PRIMITIVE(writes) void sampler_await(long milliseconds);
/* True once for each `sampler_await`. */
PRIMITIVE(writes) bool sampler_take_alarm(void);

/* The VM's share of the time since then. */
PRIMITIVE(reads) long sampler_vm_percent(void);
PRIMITIVE(writes) void sampler_stop(void);

/* Leaving native code counts as the VM's time. */
void sampler_note_exit(void);

/* Under PYROPE_STRESS=tiers there is no timer: time is counted in watched instructions, so that runs repeat. */
void sampler_note_step(void);
