/* A Channel's life, and its output. */
#include "system/channel.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

#include "heap/vector.h"
#include "object/ivar.h"
#include "object/symbol.h"

static Channel *writers;

static void consume_output(Channel *channel, long count) {
  channel->output_length -= count;
  if (channel->output_length) memmove(channel->output, channel->output + count, channel->output_length);
}

static void flush_blocking(Channel *channel) {
  while (channel->output_length) {
    long written = write(channel->descriptor, channel->output, channel->output_length);
    if (written >= 0) consume_output(channel, written);
    else if (errno == EAGAIN) poll(&(struct pollfd){.fd = channel->descriptor, .events = POLLOUT}, 1, -1);
    else if (errno != EINTR) return;
  }
}

void channels_flush(void) {
  for (Channel *channel = writers; channel; channel = channel->next) flush_blocking(channel);
}

static void allocate_output(Channel *channel) {
  on_out_of_memory = channels_flush;
  channel->output = checked_calloc(1, OUTPUT_CAPACITY);
  heap_count_external(OUTPUT_CAPACITY);
  channel->previous = NULL;
  channel->next = writers;
  if (writers) writers->previous = channel;
  writers = channel;
}

void channel_reset(Foreign *foreign, long descriptor) {
  Channel *channel = as_channel(foreign);
  if (channel->output) {
    *(channel->previous ? &channel->previous->next : &writers) = channel->next;
    if (channel->next) channel->next->previous = channel->previous;
  }
  free(channel->output);
  free(channel->input);
  *channel = (Channel){*foreign, .descriptor = descriptor, .shortcut = SHORTCUT_NONE, .autoclose = channel->autoclose};
}

static void finalize_channel(Foreign *foreign) {
  Channel *channel = as_channel(foreign);
  flush_blocking(channel);
  if (channel->autoclose && channel->descriptor > STDERR_FILENO) close(channel->descriptor);
  channel_reset(foreign, -1);
}

static const ForeignType channel_type = {"channel", NULL, finalize_channel};

Foreign *channel_new(long descriptor) {
  Channel *channel = foreign_new(&channel_type, sizeof *channel);
  channel->autoclose = true;
  channel_reset(&channel->foreign, descriptor);
  return &channel->foreign;
}

PRIMITIVE(reads) long channel_descriptor(Foreign *channel) { return as_channel(channel)->descriptor; }
PRIMITIVE(reads) bool channel_autoclose(Foreign *channel) { return as_channel(channel)->autoclose; }
PRIMITIVE(writes) void channel_set_autoclose(Foreign *channel, bool flag) { as_channel(channel)->autoclose = flag; }
PRIMITIVE(reads) long channel_unwritten(Foreign *channel) { return as_channel(channel)->output_length; }

PRIMITIVE(writes) void channel_set_shortcut(Foreign *foreign, long shortcut) {
  Channel *channel = as_channel(foreign);
  if (shortcut != SHORTCUT_NONE && !channel->output) allocate_output(channel);
  channel->shortcut = shortcut;
}

static inline bool append(Channel *channel, const String *string, bool newline) {
  long length = channel->output_length + string->length + newline;
  if (length >= OUTPUT_CAPACITY) return false;
  memcpy(channel->output + channel->output_length, string->bytes, string->length);
  if (newline) channel->output[length - 1] = '\n';
  channel->output_length = length;
  return true;
}

/* False if it does not fit. */
PRIMITIVE(writes) bool channel_append(Foreign *foreign, String *string) {
  Channel *channel = as_channel(foreign);
  if (!channel->output) allocate_output(channel);
  return append(channel, string, false);
}

/* One attempt to write the buffer and then `string` from `offset`, `limit` bytes at most. Returns the new offset. */
PRIMITIVE(writes) long channel_write(Foreign *foreign, String *string, long offset, long limit) {
  Channel *channel = as_channel(foreign);
  long buffered = channel->output_length < limit ? channel->output_length : limit;
  long rest = offset < string->length ? string->length - offset : 0;
  if (rest > limit - buffered) rest = limit - buffered;
  struct iovec parts[] = {{channel->output, buffered}, {string->bytes + offset, rest}};
  long written = writev(channel->descriptor, parts, 2);
  if (written < 0) return -errno;
  consume_output(channel, written < buffered ? written : buffered);
  return written < buffered ? offset : offset + written - buffered;
}

/* For a fiber scheduler, which writes it out itself and then has `count` bytes dropped. */
PRIMITIVE(writes) String *channel_output(Foreign *foreign) {
  return string_new(as_channel(foreign)->output ?: "", as_channel(foreign)->output_length, ENCODING_BINARY);
}

PRIMITIVE(writes) void channel_drop_output(Foreign *foreign, long count) {
  Channel *channel = as_channel(foreign);
  consume_output(channel, count < channel->output_length ? count : channel->output_length);
}

static bool is_core_method(Module *klass, Symbol name) {
  Method *method = method_lookup(klass, name);
  return method && method->kind == METHOD_RUBY && method->name == name && code_is_core(method->callable.code);
}

/* The Channel that `io` writes to, provided that it is an IO whose `write`, `puts` and `print` are the core's own. */
static inline Channel *unobserved_channel(VALUE io) {
  static uint64_t approved_key;
  static SlotCache slot;
  if (UNLIKELY(dispatch_key(io) != approved_key)) {
    Module *klass = dispatch_class(io);
    if (!is_core_method(klass, SYMBOL("write")) || !is_core_method(klass, SYMBOL("puts")) ||
        !is_core_method(klass, SYMBOL("print")))
      return NULL;
    approved_key = dispatch_key(io);
  }
  VALUE channel = ivar_get_cached(io, SYMBOL("@%channel"), &slot);
  return has_type(channel, TYPE_FOREIGN) && !is_frozen(io) ? (Channel *)channel : NULL;
}

static inline bool try_shortcut(Channel *channel, VALUE value, bool as_line) {
  if (!is_string(value)) return false;
  String *string = (String *)value;
  long encoding = string_encoding(string);
  if (channel->shortcut == SHORTCUT_ANY ? encoding > ENCODING_US_ASCII : encoding != channel->shortcut) return false;
  return append(channel, string, as_line && (!string->length || string->bytes[string->length - 1] != '\n'));
}

/* All of `io.print(value)`, or with `as_line` of `io.puts(value)`, when that only adds a String to a buffer. */
PRIMITIVE(writes) bool output_shortcut(VALUE io, VALUE value, bool as_line) {
  Channel *channel = unobserved_channel(io);
  return channel && try_shortcut(channel, value, as_line);
}

/* The same for IO#write itself. `channel` may be nil. */
PRIMITIVE(writes) bool write_shortcut(VALUE channel, VALUE value) {
  return channel != NIL && try_shortcut((Channel *)channel, value, false);
}
