/* The algorithms of the digest library, from hash-wasm. A `state` is a String that holds one's context, and never changes.
 *
 * Each algorithm works on one context and one buffer of its own, so a call copies in and out of those.
 */
#include <string.h>

#include "string/bytes.h"

enum { BUFFER_SIZE = 16 * 1024 };

typedef struct Algorithm {
  void (*start)(uint32_t bits), (*update)(uint32_t count), (*finish)(void);
  uint8_t *(*context)(void), *buffer;
  const uint32_t *context_size;
} Algorithm;

/* The build gives each file's names its prefix. Those with one size of result take no `bits`. */
#define DECLARE(name) \
  void name##_Hash_Init(), name##_Hash_Update(uint32_t), name##_Hash_Final(void); \
  uint8_t *name##_Hash_GetState(void); \
  extern uint8_t name##_main_buffer[]; \
  extern const uint32_t name##_STATE_SIZE;
#define DESCRIBE(name) \
  {name##_Hash_Init, name##_Hash_Update, name##_Hash_Final, name##_Hash_GetState, name##_main_buffer, &name##_STATE_SIZE},
#define ALGORITHMS(EACH) EACH(md5) EACH(ripemd160) EACH(sha1) EACH(sha256) EACH(sha512)

ALGORITHMS(DECLARE)
static const Algorithm algorithms[] = {ALGORITHMS(DESCRIBE)};

static String *saved_state(const Algorithm *algorithm) {
  return string_new((const char *)algorithm->context(), *algorithm->context_size, ENCODING_BINARY);
}

static const Algorithm *resumed(long index, const String *state) {
  memcpy(algorithms[index].context(), state->bytes, *algorithms[index].context_size);
  return &algorithms[index];
}

/* An `index` is a place in ALGORITHMS, and `size` is that of the result. */
PRIMITIVE(allocates) String *digest_start(long index, long size) {
  algorithms[index].start(8 * size);
  return saved_state(&algorithms[index]);
}

PRIMITIVE(allocates) String *digest_update(long index, String *state, String *text) {
  const Algorithm *algorithm = resumed(index, state);
  for (long done = 0; done < text->length; done += BUFFER_SIZE) {
    long count = text->length - done < BUFFER_SIZE ? text->length - done : BUFFER_SIZE;
    memcpy(algorithm->buffer, text->bytes + done, count);
    algorithm->update(count);
  }
  return saved_state(algorithm);
}

PRIMITIVE(allocates) String *digest_finish(long index, String *state, long size) {
  const Algorithm *algorithm = resumed(index, state);
  algorithm->finish();
  return string_new((const char *)algorithm->buffer, size, ENCODING_BINARY);
}
