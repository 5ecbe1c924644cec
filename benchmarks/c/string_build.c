/* kernels/string_build.rb in plain C, with `sprintf` into a buffer that is large enough. */
#include <stdio.h>
#include <string.h>

enum { ROWS = 500, LONGEST_ROW = 64 };

static const char *const colours[] = {"red", "green", "blue", "amber", "violet", "black", "white", "teal"};
static const char *const things[] = {"widget", "bracket", "spring", "lever", "gasket", "pulley", "rivet"};

static long build_table(char *text, long number) {
  long seed = number + 1;
  char *end = text + sprintf(text, "table %ld\n", number);
  for (long row = 0; row < ROWS; row++) {
    seed = (seed * 1103515245 + 12345) % 2147483648;
    long roll = seed >> 8;
    end += sprintf(end, "%ld: %s-%s x%ld [%ld]", row, colours[roll % 8], things[roll % 7], roll % 97, roll % 10000);
    for (long star = 0; star < roll % 4; star++) *end++ = '*';
    *end++ = '\n';
  }
  return end - text;
}

int main(void) {
  static char text[ROWS * LONGEST_ROW];
  long bytes = 0, sum = 5381, length = 0;
  for (long number = 0; number < 1100; number++) {
    length = build_table(text, number);
    bytes += length;
    for (long i = 0; i < length; i++) sum = (sum * 33 + text[i]) & 0xfffffff;
  }
  text[length - 1] = '\0';
  printf("bytes: %ld\nchecksum: %ld\n%s\n", bytes, sum, strrchr(text, '\n') + 1);
}
