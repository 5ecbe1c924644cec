#include "number/twister.h"

#include "number/bignum.h"
#include "platform/entropy.h"
#include "string/bytes.h"

#define MIDDLE_WORD 397
#define SEED_WORDS 4

static void twister_mark(Foreign *generator) {
  if (((Twister *)generator)->seed) heap_mark(((Twister *)generator)->seed);
}

static const ForeignType twister_type = {.name = "twister", .mark = twister_mark};

Foreign *twister_new(void) { return foreign_new(&twister_type, sizeof(Twister)); }

static Integer integer_from_words(const uint32_t *words, long count) {
  mpz_import(scratch_result, count, -1, sizeof *words, 0, 0, words);
  return integer_from_scratch(scratch_result);
}

String *entropy_bytes(long count) {
  String *string = string_allocate(count);
  read_entropy(string->bytes, string->length = count);
  return string;
}

Integer entropy_seed(void) {
  uint32_t words[SEED_WORDS];
  read_entropy((char *)words, sizeof words);
  return integer_from_words(words, SEED_WORDS);
}

static uint32_t fold(uint32_t word) { return word ^ (word >> 30); }

static void fill_from_word(uint32_t *words, uint32_t seed) {
  words[0] = seed;
  for (int index = 1; index < TWISTER_WORDS; index++) words[index] = 1812433253 * fold(words[index - 1]) + index;
}

static int next_mixed_index(uint32_t *words, int index) {
  if (index + 1 < TWISTER_WORDS) return index + 1;
  words[0] = words[index];
  return 1;
}

static void fill_from_key(uint32_t *words, const uint32_t *key, long length) {
  fill_from_word(words, 19650218);
  int index = 1;
  for (long round = 0; round < TWISTER_WORDS || round < length; round++, index = next_mixed_index(words, index))
    words[index] = (words[index] ^ fold(words[index - 1]) * 1664525) + key[round % length] + round % length;
  for (int round = 1; round < TWISTER_WORDS; round++, index = next_mixed_index(words, index))
    words[index] = (words[index] ^ fold(words[index - 1]) * 1566083941) - index;
  words[0] = 0x80000000;
}

/* The magnitude, least significant word first. */
static uint32_t *words_of(Integer number, size_t *count) {
  uint32_t *words = allocate_bytes(integer_magnitude_bytes(number) + sizeof *words);
  words[0] = 0;
  return mpz_export(words, count, -1, sizeof *words, 0, 0, VIEW(number));
}

void twister_set_seed(Foreign *generator, Integer seed) {
  Twister *twister = (Twister *)generator;
  size_t length;
  uint32_t *key = words_of(seed, &length);
  /* In a key, a top word of 1 only guards the zeros below it. */
  if (length > 1) fill_from_key(twister->words, key, length - (key[length - 1] == 1));
  else fill_from_word(twister->words, key[0]);
  twister->left = 0;
  store_reference(twister, &twister->seed, seed);
}

Integer twister_seed(Foreign *generator) {
  if (!((Twister *)generator)->seed) twister_set_seed(generator, entropy_seed());
  return ((Twister *)generator)->seed;
}

void twister_forget_seed(Foreign *generator) {
  ((Twister *)generator)->seed = 0;
  ((Twister *)generator)->left = 0;
}

Integer twister_state(Foreign *generator) {
  twister_seed(generator);
  return integer_from_words(((Twister *)generator)->words, TWISTER_WORDS);
}

void twister_restore(Foreign *generator, Integer state, long left, Integer seed) {
  Twister *twister = (Twister *)generator;
  size_t count;
  const uint32_t *words = words_of(state, &count);
  for (size_t index = 0; index < TWISTER_WORDS; index++) twister->words[index] = index < count ? words[index] : 0;
  twister->left = left;
  store_reference(twister, &twister->seed, seed);
}

static uint32_t twist(uint32_t word, uint32_t next, uint32_t middle) {
  return middle ^ ((word & 0x80000000) | (next & 0x7fffffff)) >> 1 ^ (-(next & 1) & 0x9908b0df);
}

void twister_refill(Twister *twister) {
  twister_seed(&twister->foreign);
  uint32_t *words = twister->words;
  const int last = TWISTER_WORDS - 1, wrap = TWISTER_WORDS - MIDDLE_WORD;
  for (int index = 0; index < wrap; index++)
    words[index] = twist(words[index], words[index + 1], words[index + MIDDLE_WORD]);
  for (int index = wrap; index < last; index++)
    words[index] = twist(words[index], words[index + 1], words[index - wrap]);
  words[last] = twist(words[last], words[0], words[last - wrap]);
  twister->left = TWISTER_WORDS;
}

String *twister_bytes(Foreign *generator, long count) {
  String *string = string_allocate(count);
  for (uint32_t word = 0; string->length < count; word >>= 8) {
    if (string->length % 4 == 0) word = twister_word(generator);
    string->bytes[string->length++] = word;
  }
  return string;
}
