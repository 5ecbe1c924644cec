/* Counting exits, reporting them, and provoking them under PYROPE_STRESS=exits. */
#include "native/exit_counts.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "heap/vector.h"
#include "platform/timers.h"
#include "pyrope.h"
#include "vm/settings.h"

/* An exit takes some 200 ns. A function is retired when this many come so fast that they outweigh what it gains. */
#define WINDOW_EXITS 2048
#define WINDOW_NANOSECONDS (WINDOW_EXITS * 600L)

#define STRESS_INTERVAL_NANOSECONDS 100000

typedef struct Tally {
  const char *script, *reason;
  Text path;
  long line, count;
} Tally;

static Tally *tallies;
static size_t tally_count;

static void tally(const char *script, const char *reason, Code *code, long instruction) {
  size_t index = 0;
  while (index < tally_count && (tallies[index].script != script || tallies[index].reason != reason)) index++;
  if (index == tally_count) {
    tallies = checked_realloc(tallies, ++tally_count * sizeof *tallies);
    tallies[index] = (Tally){script, reason, unit_text(code->unit, 0), code_line_at(code, instruction), 0};
  }
  tallies[index].count++;
}

void exit_count(NativeFunction *function, const char *script, const char *reason, Code *code, long instruction, bool is_misprediction) {
  if (settings.stats) tally(script, reason, code, instruction);
  if (!is_misprediction || settings.stress_exits || function->exit_count++ % WINDOW_EXITS != 0) return;
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  long now = time.tv_sec * 1000000000L + time.tv_nsec;
  if (function->exit_count > 1 && now - function->window_start < WINDOW_NANOSECONDS) function->is_retired = true;
  function->window_start = now;
}

static int most_frequent_first(const void *a, const void *b) {
  long difference = ((const Tally *)b)->count - ((const Tally *)a)->count;
  return (difference > 0) - (difference < 0);
}

static void print_refusal(const Assumption *assumed) {
  const Module *klass = assumed->class_id ? class_table[assumed->class_id] : NULL;
  const String *owner = klass ? (String *)(is_module(klass->attached) ? ((Module *)klass->attached)->name : klass->name) : (String *)NIL;
  const SymbolEntry *name = assumed->name ? symbol_entry(assumed->name) : &(SymbolEntry){.bytes = ""};
  fprintf(stderr, "   refused  an assumption of kind %d: %.*s %.*s\n", assumed->kind, (VALUE)owner == NIL ? 0 : (int)owner->length,
          (VALUE)owner == NIL ? "" : owner->bytes, name->length, name->bytes);
}

static void print_tallies(void) {
  if (tally_count) qsort(tallies, tally_count, sizeof *tallies, most_frequent_first);
  long total = 0;
  for (const Tally *each = tallies; each < tallies + tally_count; total += each++->count)
    fprintf(stderr, "%10ld  %.*s:%ld: %s\n", each->count, (int)each->path.length, each->path.bytes, each->line, each->reason);
  long refused = 0, retired = 0;
  EACH_PROGRAM(native) {
    for (const NativeFunction *function = native->functions; function < native->functions + native->function_count; function++) {
      if (function->refused_at && !function->is_valid && refused++ < 20) print_refusal(&native->assumptions[function->refused_by]);
      retired += function->is_retired;
    }
  }
  if (native_loaded_count) fprintf(stderr, "libraries of native code loaded: %d\n", native_loaded_count);
  fprintf(stderr, "native code: %ld side exits; %ld functions refused by their assumptions, %ld retired\n", total, refused, retired);
}

/* Running code then exits at its next loop header or call, or else when its current call returns. */
static void provoke_exits(long ticks, const void *place) {
  (void)ticks, (void)place;
  static bool by_interrupt;
  if ((by_interrupt = !by_interrupt)) request_urgent_interrupt();
  EACH_PROGRAM(native) {
    for (int index = 0; !by_interrupt && index < native->function_count; index++) native->functions[index].is_valid = false;
  }
}

void exits_boot(void) {
  if (settings.stats) atexit(print_tallies);
  if (settings.stress_exits) timer_start(TIMER_STRESS, STRESS_INTERVAL_NANOSECONDS, provoke_exits);
}
