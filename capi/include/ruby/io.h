#ifndef RUBY_IO_H
#define RUBY_IO_H 1

#include <poll.h>

#include "ruby/encoding.h"
#include "ruby/ruby.h"

#define RB_WAITFD_IN POLLIN
#define RB_WAITFD_PRI POLLPRI
#define RB_WAITFD_OUT POLLOUT

typedef enum rb_io_event { RUBY_IO_READABLE = POLLIN, RUBY_IO_PRIORITY = POLLPRI, RUBY_IO_WRITABLE = POLLOUT } rb_io_event_t;

#define RUBY_IO_TIMEOUT_DEFAULT Qnil

#define FMODE_READABLE 0x1
#define FMODE_WRITABLE 0x2
#define FMODE_READWRITE (FMODE_READABLE | FMODE_WRITABLE)
#define FMODE_BINMODE 0x4
#define FMODE_SYNC 0x8
#define FMODE_TTY 0x10
#define FMODE_DUPLEX 0x20
#define FMODE_APPEND 0x40
#define FMODE_CREATE 0x80
#define FMODE_EXCL 0x400
#define FMODE_TRUNC 0x800
#define FMODE_TEXTMODE 0x1000
#define FMODE_EXTERNAL 0x10000
#define FMODE_SETENC_BY_BOM 0x100000

struct rb_io_encoding {
  rb_encoding *enc, *enc2; /* with both, the second is the external one */
  int ecflags;
  VALUE ecopts;
};
typedef struct rb_io_encoding rb_io_enc_t;

/* A copy of an IO's state as of the last GetOpenFile. Changing it does not change the IO. */
#define HAVE_RB_IO_T 1
typedef struct rb_io {
  VALUE self;
  FILE *stdio_file;
  int fd, mode;
  VALUE pathv;
  pid_t pid;
  int lineno;
  VALUE tied_io_for_writing;
} rb_io_t;

struct RFile {
  rb_io_t *fptr;
};

#include "ruby/declarations/io.h"

#define RFILE(io) (pyrope_file(io))
#define GetOpenFile(io, pointer) rb_io_check_closed((pointer) = RFILE(rb_io_taint_check(io))->fptr)
#define RB_IO_POINTER GetOpenFile

#endif
