/* Terminal modes and sizes, for io/console and pty. A mode is a `struct termios` in a String. Failure is minus errno. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "collection/array.h"
#include "string/bytes.h"

static struct termios mode_of(const String *string) {
  struct termios mode;
  memcpy(&mode, string->bytes, sizeof mode);
  return mode;
}

static String *string_of(const struct termios *mode) { return string_new((const char *)mode, sizeof *mode, ENCODING_BINARY); }

PRIMITIVE(writes) VALUE terminal_mode(long descriptor) {
  struct termios mode;
  return tcgetattr(descriptor, &mode) < 0 ? box_fixnum(-errno) : (VALUE)string_of(&mode);
}

PRIMITIVE(writes) long terminal_set_mode(long descriptor, String *string) {
  struct termios mode = mode_of(string);
  return tcsetattr(descriptor, TCSANOW, &mode) < 0 ? -errno : 0;
}

PRIMITIVE(reads) bool terminal_mode_echoes(String *string) { return mode_of(string).c_lflag & ECHO; }

/* `minimum` and `tenths` say when a raw read returns. */
PRIMITIVE(allocates) String *terminal_mode_changed(String *string, long change, long minimum, long tenths) {
  struct termios mode = mode_of(string);
  switch (change) {
  case TERMINAL_RAW:
    cfmakeraw(&mode);
    mode.c_cc[VMIN] = minimum;
    mode.c_cc[VTIME] = tenths;
    break;
  case TERMINAL_COOKED:
    mode.c_iflag |= BRKINT | ICRNL | IXON;
    mode.c_oflag |= OPOST;
    mode.c_lflag |= ECHO | ECHOE | ECHOK | ECHONL | ICANON | ISIG | IEXTEN;
    break;
  case TERMINAL_ECHO: mode.c_lflag |= ECHO; break;
  case TERMINAL_NO_ECHO: mode.c_lflag &= ~(ECHO | ECHONL); break;
  case TERMINAL_INTERRUPTIBLE:
    mode.c_iflag |= BRKINT;
    mode.c_oflag |= OPOST;
    mode.c_lflag |= ISIG;
  }
  return string_of(&mode);
}

/* [rows, columns] */
PRIMITIVE(writes) VALUE terminal_size(long descriptor) {
  struct winsize size;
  if (ioctl(descriptor, TIOCGWINSZ, &size) < 0) return box_fixnum(-errno);
  return (VALUE)array_from((VALUE[]){box_fixnum(size.ws_row), box_fixnum(size.ws_col)}, 2);
}

PRIMITIVE(writes) long terminal_set_size(long descriptor, long rows, long columns) {
  struct winsize size = {.ws_row = rows, .ws_col = columns};
  return ioctl(descriptor, TIOCSWINSZ, &size) < 0 ? -errno : 0;
}

PRIMITIVE(writes) long terminal_discard(long descriptor, bool input, bool output) {
  return tcflush(descriptor, !output ? TCIFLUSH : input ? TCIOFLUSH : TCOFLUSH) < 0 ? -errno : 0;
}

/* [the master's descriptor, the slave's path] of a new pseudoterminal */
PRIMITIVE(writes) VALUE terminal_create(void) {
  int master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  if (master < 0) return box_fixnum(-errno);
  const char *path = grantpt(master) == 0 && unlockpt(master) == 0 ? ptsname(master) : NULL;
  if (path) return (VALUE)array_from((VALUE[]){box_fixnum(master), (VALUE)string_from_c(path, ENCODING_BINARY)}, 2);
  int error = errno;
  close(master);
  return box_fixnum(-error);
}

/* Starts a session that this terminal controls. */
PRIMITIVE(writes) long terminal_adopt(long descriptor) { return setsid() < 0 || ioctl(descriptor, TIOCSCTTY, 0) < 0 ? -errno : 0; }
