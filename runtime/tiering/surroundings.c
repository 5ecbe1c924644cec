/* The environment, limits and umask that the program started with. The background compiler gets these, whatever the
 * program has done to its own since. */
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "value.h"

static const int resources[] = {RLIMIT_AS, RLIMIT_CPU, RLIMIT_DATA, RLIMIT_FSIZE, RLIMIT_NOFILE, RLIMIT_NPROC, RLIMIT_STACK};
#define RESOURCE_COUNT (sizeof resources / sizeof *resources)

static struct rlimit limits[RESOURCE_COUNT];
static char **variables;
static mode_t mask;

PRIMITIVE(writes) void surroundings_save(void) {
  size_t count = 0;
  while (environ[count]) count++;
  variables = calloc(count + 1, sizeof *variables);
  for (size_t index = 0; variables && index < count; index++) variables[index] = strdup(environ[index]);
  for (size_t index = 0; index < RESOURCE_COUNT; index++) getrlimit(resources[index], &limits[index]);
  umask(mask = umask(0));
}

/* Only for the detached copy. A hard limit that the program lowered stays low. */
PRIMITIVE(writes) void surroundings_restore(void) {
  if (variables) environ = variables;
  for (size_t index = 0; index < RESOURCE_COUNT; index++) {
    struct rlimit limit;
    if (setrlimit(resources[index], &limits[index]) == 0 || getrlimit(resources[index], &limit) < 0) continue;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(resources[index], &limit);
  }
  umask(mask);
}

/* A write to the cache past the program's limit on file sizes would send it SIGXFSZ. */
PRIMITIVE(writes) bool is_file_size_allowed(long size) {
  struct rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)size <= limit.rlim_cur;
}
