/* The Mersenne Twister MT19937 of Matsumoto and Nishimura, seeded and drawn from so as to give CRuby's sequences. */
#pragma once

#include "heap/heap.h"

#define TWISTER_WORDS 624

typedef struct Twister {
  Foreign foreign;
  Integer seed; /* zero until it is first used, when the system provides one */
  long left;    /* of the words, which are drawn in order */
  uint32_t words[TWISTER_WORDS];
} Twister;

PRIMITIVE(allocates) Foreign *twister_new(void);
PRIMITIVE(writes) void twister_set_seed(Foreign *generator, Integer seed);
PRIMITIVE(writes) Integer twister_seed(Foreign *generator);
PRIMITIVE(writes) void twister_forget_seed(Foreign *generator);

/* The words as one number, and how many are left: what Marshal keeps beside the seed. */
PRIMITIVE(writes) Integer twister_state(Foreign *generator);
PRIMITIVE(reads) static inline long twister_left(Foreign *generator) { return ((Twister *)generator)->left; }
PRIMITIVE(writes) void twister_restore(Foreign *generator, Integer state, long left, Integer seed);

void twister_refill(Twister *twister);

/* 32 bits. */
PRIMITIVE(writes) static inline long twister_word(Foreign *generator) {
  Twister *twister = (Twister *)generator;
  if (UNLIKELY(twister->left == 0)) twister_refill(twister);
  uint32_t word = twister->words[TWISTER_WORDS - twister->left--];
  word ^= word >> 11;
  word ^= (word << 7) & 0x9d2c5680;
  word ^= (word << 15) & 0xefc60000;
  return word ^ (word >> 18);
}

/* From 0 up to 1, exclusive. */
PRIMITIVE(pure) static inline double fraction_from_words(long high, long low) {
  return ((high >> 5) << 26 | low >> 6) * 0x1p-53;
}

/* From 0 to `limit`, which is not negative. */
PRIMITIVE(writes) static inline long twister_up_to(Foreign *generator, long limit) {
  if (limit == 0) return 0;
  unsigned long mask = ~0UL >> __builtin_clzl(limit), number;
  do {
    number = mask >> 32 ? ((unsigned long)twister_word(generator) << 32) & mask : 0;
    if (number <= (unsigned long)limit) number |= twister_word(generator) & mask;
  } while (number > (unsigned long)limit);
  return number;
}

PRIMITIVE(writes) String *twister_bytes(Foreign *generator, long count);

/* From the operating system. */
PRIMITIVE(writes) String *entropy_bytes(long count);
PRIMITIVE(writes) Integer entropy_seed(void);
