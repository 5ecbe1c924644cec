/* A Channel's input buffer. */
#include <stdlib.h>
#include <unistd.h>

#include "system/channel.h"

/* A larger buffer is freed once it is empty. */
#define KEPT_CAPACITY (128 * 1024)

static long unread(const Channel *channel) { return channel->input_end - channel->input_start; }

PRIMITIVE(reads) long channel_unread(Foreign *channel) { return unread(as_channel(channel)); }

/* Moves what is unread to offset `before`, and leaves room for `after` more bytes. */
static bool rearrange(Channel *channel, long before, long after) {
  long length = unread(channel), needed = before + length + after;
  if (needed > channel->input_capacity) {
    char *grown = realloc(channel->input, needed);
    if (!grown) return false;
    heap_count_external(needed - channel->input_capacity);
    channel->input = grown;
    channel->input_capacity = needed;
  }
  if (before != channel->input_start) memmove(channel->input + before, channel->input + channel->input_start, length);
  channel->input_start = before;
  channel->input_end = before + length;
  channel->shortcut = SHORTCUT_NONE;
  return true;
}

/* Reads once, asking for `wanted` bytes. Returns how many came. */
PRIMITIVE(writes) long channel_fill(Foreign *foreign, long wanted) {
  Channel *channel = as_channel(foreign);
  bool outgrown = unread(channel) + wanted > channel->input_capacity;
  if (!rearrange(channel, 0, outgrown && wanted < unread(channel) ? unread(channel) : wanted)) return -ENOMEM;
  long count = read(channel->descriptor, channel->input + channel->input_end, wanted);
  if (count < 0) return -errno;
  channel->input_end += count;
  return count;
}

PRIMITIVE(writes) void channel_skip(Foreign *foreign, long count) {
  Channel *channel = as_channel(foreign);
  channel->input_start += count < unread(channel) ? count : unread(channel);
  if (unread(channel) || channel->input_capacity <= KEPT_CAPACITY) return;
  free(channel->input);
  channel->input = NULL;
  channel->input_start = channel->input_end = channel->input_capacity = 0;
}

/* The next bytes, `count` at most, which stay unread. */
PRIMITIVE(allocates) String *channel_peek(Foreign *foreign, long count, long encoding) {
  Channel *channel = as_channel(foreign);
  if (count > unread(channel)) count = unread(channel);
  return string_new(count ? channel->input + channel->input_start : "", count, encoding);
}

PRIMITIVE(writes) String *channel_take(Foreign *channel, long count, long encoding) {
  String *bytes = channel_peek(channel, count, encoding);
  channel_skip(channel, count);
  return bytes;
}

/* These three give nil unless the answer is plain to see in the buffer. */

PRIMITIVE(writes, result = long, result = nil) VALUE channel_try_byte(VALUE foreign) {
  Channel *channel = (Channel *)foreign;
  return foreign != NIL && unread(channel) ? box_fixnum((uint8_t)channel->input[channel->input_start++]) : NIL;
}

PRIMITIVE(writes, result = String, result = nil) VALUE channel_try_character(Foreign *foreign, long encoding) {
  Channel *channel = as_channel(foreign);
  if (encoding > ENCODING_US_ASCII || !unread(channel) || channel->input[channel->input_start] & 0x80) return NIL;
  return (VALUE)string_from_byte(channel->input[channel->input_start++], encoding);
}

PRIMITIVE(writes, result = String, result = nil)
VALUE channel_try_line(Foreign *foreign, VALUE separator, bool chomp, long encoding) {
  Channel *channel = as_channel(foreign);
  const String *wanted = (String *)separator;
  bool is_newline = is_string(separator) && wanted->length == 1 && wanted->bytes[0] == '\n';
  if (encoding > ENCODING_US_ASCII || !unread(channel) || !is_newline) return NIL;
  const char *start = channel->input + channel->input_start, *end = memchr(start, '\n', unread(channel));
  if (!end) return NIL;
  channel->input_start += end + 1 - start;
  if (!chomp) end++;
  else if (end > start && end[-1] == '\r') end--;
  return (VALUE)string_new(start, end - start, encoding);
}

/* -1 beyond what is buffered. */
PRIMITIVE(reads) long channel_byte(Foreign *foreign, long offset) {
  Channel *channel = as_channel(foreign);
  return offset < unread(channel) ? (uint8_t)channel->input[channel->input_start + offset] : -1;
}

/* The offset of `pattern` among the unread bytes, from `offset` on; or -1. */
PRIMITIVE(reads) long channel_find(Foreign *foreign, String *pattern, long offset) {
  Channel *channel = as_channel(foreign);
  if (offset >= unread(channel)) return -1;
  const char *start = channel->input + channel->input_start;
  const char *found = memmem(start + offset, unread(channel) - offset, pattern->bytes, pattern->length);
  return found ? found - start : -1;
}

/* Puts bytes before the unread ones, or with `at_end` after them. */
PRIMITIVE(writes) long channel_insert(Foreign *foreign, String *string, bool at_end) {
  Channel *channel = as_channel(foreign);
  if (!string->length) return 0;
  if (at_end) {
    if (!rearrange(channel, 0, string->length)) return -ENOMEM;
    memcpy(channel->input + channel->input_end, string->bytes, string->length);
    channel->input_end += string->length;
    return 0;
  }
  if (channel->input_start < string->length && !rearrange(channel, string->length, 0)) return -ENOMEM;
  channel->input_start -= string->length;
  channel->shortcut = SHORTCUT_NONE;
  memcpy(channel->input + channel->input_start, string->bytes, string->length);
  return 0;
}
