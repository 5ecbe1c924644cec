/* A Channel is a file descriptor with its two buffers. Internal::Stream decides when they are filled and drained. */
#pragma once

#include "system/system.h"

/* As in CRuby, so that buffered and unbuffered output interleave in the same way. */
#define OUTPUT_CAPACITY 8192

/* Values of `shortcut`, beside the index of the one encoding that needs no conversion. */
enum { SHORTCUT_NONE = -2, SHORTCUT_ANY = -1 };

typedef struct Channel {
  Foreign foreign;
  int descriptor; /* -1 once closed */
  int shortcut;   /* which strings may go into `output` without asking the Stream */
  bool autoclose;
  char *output;
  long output_length;
  char *input;
  long input_start, input_end, input_capacity;
  struct Channel *previous, *next; /* among those that have an output buffer */
} Channel;

static inline Channel *as_channel(Foreign *foreign) { return (Channel *)foreign; }

PRIMITIVE(allocates) Foreign *channel_new(long descriptor);

/* Drops both buffers and takes another descriptor, or -1. Nothing is closed. */
PRIMITIVE(writes) void channel_reset(Foreign *channel, long descriptor);

/* Writes out what every Channel holds, waiting if need be. */
PRIMITIVE(writes) void channels_flush(void);
