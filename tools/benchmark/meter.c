/* meter REPORT SECONDS COMMAND...: writes the command's CPU time, peak memory and ending to REPORT.
 * A process inherits the peak memory of its parent, so Python cannot measure a small program itself. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t child;
static volatile sig_atomic_t timed_out;

static void end_child(int number) {
  (void)number;
  timed_out = 1;
  kill(child, SIGKILL);
}

static double seconds(struct timeval time) { return time.tv_sec + time.tv_usec / 1e6; }

int main(int argc, char **argv) {
  if (argc < 4 || (child = fork()) < 0) return 2;
  if (child == 0) {
    execvp(argv[3], argv + 3);
    perror(argv[3]);
    _exit(127);
  }
  signal(SIGALRM, end_child);
  alarm(atoi(argv[2]));
  int status;
  struct rusage usage;
  FILE *report = fopen(argv[1], "w");
  if (wait4(child, &status, 0, &usage) < 0 || !report) return 2;
  fprintf(report, "%f %ld ", seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss);
  if (timed_out) fputs("timed out", report);
  else if (WIFEXITED(status)) fprintf(report, "status %d", WEXITSTATUS(status));
  else fprintf(report, "signal %d", WTERMSIG(status));
  return fclose(report) != 0;
}
