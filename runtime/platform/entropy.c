#include "platform/entropy.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

void read_entropy(char *bytes, long count) {
  while (count > 0) {
    long got = getrandom(bytes, count, 0);
    if (got < 0 && errno != EINTR) {
      perror("getrandom");
      abort();
    }
    if (got > 0) bytes += got, count -= got;
  }
}
