/* Finding out that a program is spending its time on the VM, by sampling where the processor is. */
#include "tiering/sampler.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "platform/background.h"
#include "platform/timers.h"
#include "profile/observations.h"
#include "vm/call.h"
#include "vm/settings.h"

#define TICK_MILLISECONDS 4

/* About as many side exits as take a tick. */
#define EXITS_PER_TICK 16384

#define STACK_FOR_STEP (48 * 1024)
#define STEPS_PER_STRESSED_TICK 300

extern const char __start_vm_loop[], __stop_vm_loop[];

static volatile sig_atomic_t sampler_alarm;
static volatile long ticks, vm_ticks, wanted_ticks = LONG_MAX, latest_tick = LONG_MAX;
bool sampler_is_stepping;
static bool has_timer, counts_any_time;

static void sound_alarm(void) {
  sampler_alarm = true;
  request_interrupt();
}

/* As a rule only the VM is interrupted: native code would have to exit. */
static void count_vm_ticks(long count) {
  vm_ticks += count;
  if ((counts_any_time ? ticks : vm_ticks) >= wanted_ticks) sound_alarm();
}

static void tick(long count, const void *place) {
  ticks += count;
  if (ticks >= latest_tick) sound_alarm();
  if (watch == WATCH_ALL || ((const char *)place >= __start_vm_loop && (const char *)place < __stop_vm_loop)) count_vm_ticks(count);
}

void sampler_note_exit(void) {
  static long count;
  if (has_timer && ++count % EXITS_PER_TICK == 0) count_vm_ticks(1);
}

/* PYROPE_STRESS=tiers=N makes each watch N times as long. */
static long stressed_tick_steps(void) {
  const char *given = strstr(getenv("PYROPE_STRESS") ?: "", "tiers=");
  long factor = given ? atoi(given + strlen("tiers=")) : 1;
  return STEPS_PER_STRESSED_TICK * (factor > 0 ? factor : 1);
}

void sampler_note_step(void) {
  static long count, steps;
  if (++count % (steps = steps ?: stressed_tick_steps()) == 0) count_vm_ticks(1);
}

void sampler_await(long milliseconds, bool of_any_time) {
  static bool has_started;
  counts_any_time = of_any_time;
  wanted_ticks = milliseconds / TICK_MILLISECONDS;
  latest_tick = LONG_MAX;
  ticks = vm_ticks = sampler_alarm = 0;
  if (has_started || settings.stress_tiers) return;
  has_started = true;
  has_timer = timer_start(TIMER_SAMPLER, TICK_MILLISECONDS * 1000000, tick);
}

void sampler_insist(long milliseconds) { latest_tick = milliseconds / TICK_MILLISECONDS; }

/* The program did not ask for this, so it must not be what overflows the stack, or changes `errno`. */
VALUE sampler_step_if_due(Frame *frame) {
  if (!sampler_alarm || uninterruptible_jobs || stack_pointer() < context.stack_limit + STACK_FOR_STEP) return NIL;
  wanted_ticks = latest_tick = LONG_MAX;
  sampler_alarm = false;
  int error = errno;
  sampler_is_stepping = true;
  VALUE result = CALL_RUNTIME(frame, "step_tiers");
  sampler_is_stepping = false;
  errno = error;
  return result;
}

long sampler_vm_percent(void) { return 100 * vm_ticks / (ticks ?: 1); }

void sampler_stop(void) {
  timer_stop(TIMER_SAMPLER);
  has_timer = false;
  wanted_ticks = latest_tick = LONG_MAX;
  sampler_alarm = false;
}

long process_milliseconds(void) { return clock() / (CLOCKS_PER_SEC / 1000); }
