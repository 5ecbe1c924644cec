#include "vm/settings.h"

#include <stdlib.h>
#include <string.h>

#include "value.h"

Settings settings;

void read_settings(void) {
  const char *stress = getenv("PYROPE_STRESS") ?: "", *stats = getenv("PYROPE_STATS") ?: "";
  settings = (Settings){.stats = *stats && *stats != '0', .stress_gc = strstr(stress, "gc"), .stress_exits = strstr(stress, "exits"), .stress_tiers = strstr(stress, "tiers")};
}

PRIMITIVE(pure) bool stresses_tiers(void) { return settings.stress_tiers; }
