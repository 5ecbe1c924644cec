/* The `pyrope-ruby` that is installed on the PATH. It hands over to the interpreter inside the package, which an
 * editable install names as INTERPRETER. */
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#ifdef INTERPRETER
static char *find_interpreter(void) { return INTERPRETER; }
#else
static char *find_interpreter(void) {
  static char self[PATH_MAX], pattern[2 * PATH_MAX + 100];
  if (readlink("/proc/self/exe", self, sizeof self - 1) < 0) return NULL;
  char *end = pattern;
  for (const char *letter = dirname(self); *letter; letter++) {
    if (*letter != '/') *end++ = '\\';
    *end++ = *letter;
  }
  sprintf(end, "/../lib*/python3*/*-packages/pyrope/_built/pyrope-ruby");
  glob_t found;
  return glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathv[0] : NULL;
}
#endif

int main(int argc, char **argv) {
  (void)argc;
  char *interpreter = find_interpreter();
  if (!interpreter) {
    fputs("pyrope-ruby: the pyrope package was not found beside this program; use `pyrope run`\n", stderr);
    return 1;
  }
  execv(interpreter, argv);
  perror(interpreter);
  return 1;
}
