/* The debugging switches that every binary reads from its environment. */
#pragma once

#include <stdbool.h>

typedef struct Settings {
  bool stats;        /* PYROPE_STATS=1: print side exits and the collector's totals at exit */
  bool stress_gc;    /* PYROPE_STRESS=gc: collect very often, and poison what is freed */
  bool stress_exits; /* PYROPE_STRESS=exits: leave native code very often */
  bool stress_tiers; /* PYROPE_STRESS=tiers: compile as soon as anything runs, and wait for it */
} Settings;

extern Settings settings;

/* Call this before `heap_boot`. */
void read_settings(void);
