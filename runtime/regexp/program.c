/* Compiled PCRE2 patterns. A search has a budget in proportion to its subject, and gives up when that is spent. */
#define PCRE2_CODE_UNIT_WIDTH 8

#include <pcre2.h>
#include <stdlib.h>

#include "heap/vector.h"
#include "regexp/code_set.h"
#include "regexp/program.h"
#include "regexp/watchdog.h"

/* The translator's callouts. */
enum { CALLOUT_WORD_BOUNDARY = 1, CALLOUT_NOT_WORD_BOUNDARY };

/* Compiling to machine code costs about as much as interpreting this many short searches. */
#define SEARCHES_BEFORE_JIT 40
#define BYTES_PER_SHORT_SEARCH 64

/* How many steps an attempt at one position may take. The interpreter cannot be watched, so it gets few. */
#define INTERPRETED_STEPS 500
#define NATIVE_STEPS 4000
#define NATIVE_STEPS_PER_BYTE 8
#define STEPS_AFTER_GIVING_UP 200

/* Looking through so few bytes for one that can start a match costs less than entering PCRE2. */
#define FEW_BYTES 24

/* The limit on steps is enough to bound a search through so few bytes. */
#define SHORT_SUBJECT 256

#define USUAL_TICKS 2
#define NANOSECONDS_PER_BYTE 50

#define FIRST_JIT_STACK (1UL << 20)
#define LARGEST_JIT_STACK (64UL << 20)
#define NESTING_LIMIT 400

/* PCRE2 copies a counted group for each turn, which the backtracker need not. */
#define LARGEST_CODE (16UL << 20)

typedef struct Program {
  Foreign foreign;
  pcre2_code *code;
  /* Only `regexp_compile` names this function, so that a binary without it has none of PCRE2. */
  VALUE (*run_pcre2)(struct Program *program, String *subject, long from, long manner, VALUE capture, long ticks);
  Numbers *groups; /* PCRE2's numbers for Ruby's groups, if it has others too */
  uint32_t pairs;  /* Ruby's groups, and the whole match */
  bool reads_utf8, is_native;
  bool is_anchored, has_first_bytes;
  bool gave_up;            /* on its last search, so the next gets a smaller budget */
  uint8_t first_bytes[32]; /* a bit for each byte that a match may start with */
  long warmth; /* -1 once the JIT has been tried */
} Program;

/* No Ruby code runs during a search, so all searches share this. */
static struct {
  pcre2_match_context *context;
  pcre2_match_data *data;
  PCRE2_SIZE *offsets;
  uint32_t pairs;
  pcre2_jit_stack *stack;
  size_t stack_size;
} shared;

/* The bytes that a search sees. */
typedef struct Search {
  PCRE2_SPTR bytes;
  long length, from, manner;
} Search;

static Numbers *word_characters;

static bool is_word_at(const pcre2_callout_block *block, size_t offset) {
  const char *bytes = (const char *)block->subject, *end = bytes + block->subject_length;
  if (offset >= block->subject_length) return false;
  while (is_utf8_continuation(bytes[offset])) offset--;
  const char *at = bytes + offset;
  return code_set_has(word_characters, character_decode(ENCODING_UTF8, at, character_step(ENCODING_UTF8, at, end)));
}

/* Zero lets the match go on. */
static int on_callout(pcre2_callout_block *block, void *unused) {
  (void)unused;
  bool is_boundary = is_word_at(block, block->current_position - 1) != is_word_at(block, block->current_position);
  return is_boundary != (block->callout_number == CALLOUT_WORD_BOUNDARY);
}

/* Must come before a search that reaches a callout. */
PRIMITIVE(writes) void regexp_define_word_characters(Array *edges) {
  if (!word_characters) word_characters = numbers_copy(edges);
}

static void prepare_search(uint32_t pairs) {
  if (!shared.context) {
    if (!(shared.context = pcre2_match_context_create(NULL))) out_of_memory();
    pcre2_set_callout(shared.context, on_callout, NULL);
  }
  if (pairs <= shared.pairs) return;
  pcre2_match_data_free(shared.data);
  if (!(shared.data = pcre2_match_data_create(pairs, NULL))) out_of_memory();
  shared.offsets = pcre2_get_ovector_pointer(shared.data);
  shared.pairs = pairs;
}

static void program_finalize(Foreign *foreign) {
  pcre2_code_free(((Program *)foreign)->code);
  free(((Program *)foreign)->groups);
}

static const ForeignType program_type = {.name = "regexp", .finalize = program_finalize};

static PCRE2_SPTR bytes_of(const String *string) { return (PCRE2_SPTR)(string->length ? string->bytes : ""); }

static pcre2_code *compile(String *text, bool reads_utf8, bool is_anchored) {
  static pcre2_compile_context *settings;
  if (!settings) {
    if (!(settings = pcre2_compile_context_create(NULL))) out_of_memory();
    pcre2_set_newline(settings, PCRE2_NEWLINE_LF);
    pcre2_set_parens_nest_limit(settings, NESTING_LIMIT);
    pcre2_set_max_pattern_compiled_length(settings, LARGEST_CODE);
  }
  uint32_t options = PCRE2_MULTILINE | PCRE2_DOTALL | (reads_utf8 ? PCRE2_UTF : 0) | (is_anchored ? PCRE2_ANCHORED : 0);
  int error;
  PCRE2_SIZE position;
  return pcre2_compile(bytes_of(text), text->length, options, &error, &position, settings);
}

static void allow_first_byte(Program *program, uint8_t byte) { program->first_bytes[byte / 8] |= 1 << byte % 8; }

/* PCRE2 does not tell whether a single first byte stands for both cases. */
static void learn_first_bytes(Program *program) {
  uint32_t options, kind, byte;
  const uint8_t *bitmap;
  pcre2_pattern_info(program->code, PCRE2_INFO_ALLOPTIONS, &options);
  pcre2_pattern_info(program->code, PCRE2_INFO_FIRSTCODETYPE, &kind);
  pcre2_pattern_info(program->code, PCRE2_INFO_FIRSTCODEUNIT, &byte);
  pcre2_pattern_info(program->code, PCRE2_INFO_FIRSTBITMAP, &bitmap);
  program->is_anchored = options & PCRE2_ANCHORED;
  program->has_first_bytes = kind == 1 || bitmap;
  if (kind == 1) {
    bool is_letter = (byte | 32) >= 'a' && (byte | 32) <= 'z';
    allow_first_byte(program, byte);
    if (is_letter) allow_first_byte(program, byte ^ 32);
    if (is_letter || byte >= 0x80) memset(program->first_bytes + 16, 0xff, 16);
  } else if (bitmap) {
    memcpy(program->first_bytes, bitmap, sizeof program->first_bytes);
  }
}

static VALUE run_pcre2(Program *program, String *subject, long from, long manner, VALUE capture, long ticks);

/* Stands in for `regexp_compile` in a binary that has no PCRE2. */
PRIMITIVE(pure) bool regexp_decline(void) { return false; }

/* A Foreign, or false if PCRE2 refuses the pattern. `groups` is an Array or nil. */
PRIMITIVE(allocates) VALUE regexp_compile(String *text, bool reads_utf8, bool is_anchored, VALUE groups) {
  Program *program = foreign_new(&program_type, sizeof *program);
  if (!(program->code = compile(text, reads_utf8, is_anchored))) return FALSE_VALUE;
  program->reads_utf8 = reads_utf8;
  program->run_pcre2 = run_pcre2;
  learn_first_bytes(program);
  pcre2_pattern_info(program->code, PCRE2_INFO_CAPTURECOUNT, &program->pairs);
  prepare_search(++program->pairs);
  if (groups != NIL) {
    program->groups = numbers_copy((Array *)groups);
    program->pairs = program->groups->count;
  }
  size_t size;
  pcre2_pattern_info(program->code, PCRE2_INFO_SIZE, &size);
  heap_count_external(size);
  return (VALUE)program;
}

/* Where the JIT declines a pattern, the interpreter goes on running it. */
static void make_native(Program *program) {
  program->warmth = -1;
  program->is_native = pcre2_jit_compile(program->code, PCRE2_JIT_COMPLETE) == 0;
  size_t size;
  pcre2_pattern_info(program->code, PCRE2_INFO_JITSIZE, &size);
  heap_count_external(size);
}

static COLD bool grow_jit_stack(void) {
  size_t size = shared.stack_size ? shared.stack_size * 8 : FIRST_JIT_STACK;
  if (size > LARGEST_JIT_STACK) return false;
  pcre2_jit_stack *stack = pcre2_jit_stack_create(FIRST_JIT_STACK, size, NULL);
  if (!stack) return false;
  pcre2_jit_stack_free(shared.stack);
  pcre2_jit_stack_assign(shared.context, NULL, stack);
  shared.stack = stack;
  shared.stack_size = size;
  return true;
}

static ALWAYS_INLINE int match_from(const Program *program, const Search *search, long from) {
  if (LIKELY(program->is_native))
    return pcre2_jit_match(program->code, search->bytes, search->length, from, 0, shared.data, shared.context);
  uint32_t options = PCRE2_NO_UTF_CHECK;
  return pcre2_match(program->code, search->bytes, search->length, from, options, shared.data, shared.context);
}

static int match_backward(const Program *program, const Search *search) {
  int status = PCRE2_ERROR_NOMATCH;
  for (long from = search->from; from >= 0 && status == PCRE2_ERROR_NOMATCH; from--) {
    bool is_inside = program->reads_utf8 && from < search->length && is_utf8_continuation(search->bytes[from]);
    if (!is_inside) status = match_from(program, search, from);
  }
  return status;
}

static ALWAYS_INLINE int match(const Program *program, const Search *search) {
  return UNLIKELY(search->manner & SEARCH_BACKWARD) ? match_backward(program, search)
                                                    : match_from(program, search, search->from);
}

static __attribute__((noinline)) int match_watched(const Program *program, const Search *search, long ticks) {
  if (SET_ESCAPE(watchdog.escape)) return PCRE2_ERROR_MATCHLIMIT;
  int status = LIKELY(watchdog_watch(ticks)) ? match(program, search) : PCRE2_ERROR_MATCHLIMIT;
  watchdog_rest();
  return status;
}

static ALWAYS_INLINE int match_natively(const Program *program, const Search *search, long span, long ticks) {
  long steps = (UNLIKELY(program->gave_up) ? STEPS_AFTER_GIVING_UP : NATIVE_STEPS) + span * NATIVE_STEPS_PER_BYTE;
  pcre2_set_match_limit(shared.context, steps < INT32_MAX ? steps : INT32_MAX);
  int status;
  do status = span > SHORT_SUBJECT ? match_watched(program, search, ticks) : match(program, search);
  while (UNLIKELY(status == PCRE2_ERROR_JIT_STACKLIMIT) && grow_jit_stack());
  return status;
}

static __attribute__((noinline)) int match_cold(Program *program, const Search *search, long span, long ticks) {
  long cost = 1 + (search->manner & SEARCH_ANCHORED ? 0 : span / BYTES_PER_SHORT_SEARCH);
  if (program->warmth >= 0) program->warmth += cost;
  int status = PCRE2_ERROR_MATCHLIMIT;
  if (cost <= SEARCHES_BEFORE_JIT && program->warmth <= SEARCHES_BEFORE_JIT) {
    pcre2_set_match_limit(shared.context, INTERPRETED_STEPS);
    status = match(program, search);
  }
  if (status != PCRE2_ERROR_MATCHLIMIT || program->warmth < 0) return status;
  make_native(program);
  return program->is_native ? match_natively(program, search, span, ticks) : status;
}

static Array *found_offsets(const Program *program, long pairs_set, long base, Array *offsets) {
  if (offsets) array_truncate(offsets, 0);
  else offsets = array_new(2 * program->pairs);
  VALUE *items = array_extend(offsets, 2 * program->pairs);
  for (long group = 0; group < program->pairs; group++) {
    long pair = UNLIKELY(program->groups) ? program->groups->values[group] : group;
    bool took_part = pair < pairs_set && shared.offsets[2 * pair] != PCRE2_UNSET;
    items[2 * group] = box_fixnum(took_part ? (long)shared.offsets[2 * pair] + base : -1);
    items[2 * group + 1] = box_fixnum(took_part ? (long)shared.offsets[2 * pair + 1] + base : -1);
  }
  return offsets;
}

/* A lexer tries many patterns at each place, and most fail at the first byte. */
static ALWAYS_INLINE bool cannot_start(const Program *program, const String *subject, long from) {
  long end = program->is_anchored && from < subject->length ? from + 1 : subject->length;
  if (!program->has_first_bytes || end - from > FEW_BYTES) return false;
  for (; from < end; from++) {
    uint8_t byte = subject->bytes[from];
    if (program->first_bytes[byte / 8] >> byte % 8 & 1) return false;
  }
  return true;
}

/* `capture` is false, true, or an Array to put the offsets in. */
static VALUE run_pcre2(Program *program, String *subject, long from, long manner, VALUE capture, long ticks) {
  long base = manner & SEARCH_REBASED ? from : 0;
  Search search = {bytes_of(subject) + base, subject->length - base, from - base, manner};
  long span = manner & SEARCH_BACKWARD ? subject->length : subject->length - from;
  int status = LIKELY(program->is_native) ? match_natively(program, &search, span, ticks)
                                          : match_cold(program, &search, span, ticks);
  program->gave_up = status == PCRE2_ERROR_MATCHLIMIT;
  if (status < 0) return status == PCRE2_ERROR_NOMATCH ? NIL : UNANSWERED;
  if (capture == FALSE_VALUE) return TRUE_VALUE;
  return (VALUE)found_offsets(program, status, base, capture == TRUE_VALUE ? NULL : (Array *)capture);
}

static ALWAYS_INLINE VALUE run(Program *program, String *subject, long from, long manner, VALUE capture, long ticks) {
  if ((from = search_start(subject, from, manner)) < 0) return NIL;
  if (UNLIKELY(program->reads_utf8 && from < subject->length && is_utf8_continuation(subject->bytes[from])))
    return UNANSWERED;
  if (!(manner & SEARCH_BACKWARD) && cannot_start(program, subject, from)) return NIL;
  return program->run_pcre2(program, subject, from, manner, capture, ticks);
}

/* With `capture`, an Array of each group's first and last offset, which are -1 if it took no part; without, true.
 * Otherwise nil for no match, or a fixnum for no answer. The program can read the subject. */
PRIMITIVE(allocates, result = Array, result = long, result = true, result = nil, result.elements = long)
VALUE regexp_search(Foreign *program, String *subject, long from, long manner, bool capture, bool is_hurried) {
  long ticks = USUAL_TICKS + (is_hurried ? 0 : subject->length * NANOSECONDS_PER_BYTE / WATCHDOG_TICK_NANOSECONDS);
  return run((Program *)program, subject, from, manner, box_bool(capture), ticks);
}

static ALWAYS_INLINE VALUE run_directly(VALUE programs, String *subject, long from, long manner, VALUE capture) {
  int encoding = LIKELY(string_is_ascii(subject)) ? ENCODING_US_ASCII : string_encoding(subject);
  if (UNLIKELY(programs == NIL || encoding > ENCODING_US_ASCII || !string_is_valid(subject))) return UNANSWERED;
  manner &= SEARCH_ANCHORED | SEARCH_REBASED;
  VALUE program = array_get((Array *)programs, 2 * encoding + (manner & SEARCH_ANCHORED));
  if (UNLIKELY(!has_type(program, TYPE_FOREIGN))) return UNANSWERED;
  return run((Program *)program, subject, from, manner, capture, USUAL_TICKS);
}

/* The same for the usual search, which is forward and soon over. `programs` is a Pattern's, or nil. */
PRIMITIVE(allocates, result = Array, result = long, result = true, result = nil, result.elements = long)
VALUE regexp_search_directly(VALUE programs, String *subject, long from, long manner, bool capture) {
  return run_directly(programs, subject, from, manner, box_bool(capture));
}

VALUE regexp_search_into(VALUE programs, String *subject, long from, long manner, Array *offsets) {
  return run_directly(programs, subject, from, manner, (VALUE)offsets);
}
