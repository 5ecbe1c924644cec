/* Compiled PCRE2 patterns. The Ruby side translates the syntax and has checked the subject's encoding. */
#define PCRE2_CODE_UNIT_WIDTH 8

#include <pcre2.h>
#include <stdlib.h>
#include <time.h>

#include "collection/array.h"
#include "heap/vector.h"
#include "string/bytes.h"
#include "system/escape.h"
#include "system/signal.h"

/* The same numbers as in core/regexp/pattern.rb. */
enum {
  VARIANT_UTF8 = 1,
  VARIANT_ANCHORED = 2,
  VARIANT_BACKWARD = 4,
  VARIANT_TIMED = 8,
  VARIANT_REBASED = 16,
  VARIANT_PATIENT = 32,
};
enum { FAILURE_UNSUITABLE, FAILURE_TIMEOUT, FAILURE_MEMORY, FAILURE_RUNAWAY, FAILURE_ENDLESS, FAILURE_INTERRUPTED };

/* Beside PCRE2's own statuses. */
#define STATUS_INTERRUPTED (-1000)

/* The translator's callouts: \G in a backward search, and a place where paths join in a patient one. */
enum { CALLOUT_SEARCH_START = 1, CALLOUT_JOIN = 2 };

#define CALLOUTS_PER_CLOCK_READ 32

/* Compiling to machine code costs about as much as interpreting this many short searches. */
#define SEARCHES_BEFORE_JIT 40
#define BYTES_PER_SHORT_SEARCH 64

/* After this many steps from one position, backtracking is taken to be running away. */
#define USUAL_STEPS 4000

/* A search through fewer bytes is soon over, unless it runs away. */
#define SHORT_SUBJECT 2048

#define FIRST_JIT_STACK (1UL << 20)
#define LARGEST_KEPT_JIT_STACK (64UL << 20)
#define LARGEST_JIT_STACK (1UL << 32)
#define NESTING_LIMIT 400

typedef struct Program {
  Foreign foreign;
  pcre2_code *code;
  uint32_t pairs; /* the groups, and the whole match */
  long variant;
  long warmth;
  bool is_native;
  long text_length;
} Program;

/* No Ruby code runs during a search, so all searches share this. */
static struct {
  pcre2_match_context *context;
  pcre2_match_data *data;
  PCRE2_SIZE *offsets;
  uint32_t pairs;
  pcre2_jit_stack *stack;
  size_t stack_size;
  size_t start;
  double deadline;
  unsigned callouts;
  long restarts; /* how often an interrupt has cut this search short */
  uint8_t **visits; /* by a join's place in the pattern: two bits for each offset in the subject */
} search;

static double default_timeout;

static double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

/* Whatever follows a join at some offset has failed if the search comes there again, and will fail again. Cutting
 * those paths makes backtracking linear. A loop's empty last turns come back without failing, so a few visits pass. */
static int visit_join(const pcre2_callout_block *block) {
  uint8_t **counts = &search.visits[block->pattern_position];
  if (UNLIKELY(!*counts)) {
    bool was_armed = signal_escape.is_armed;
    signal_escape.is_armed = false;
    if (!(*counts = calloc(block->subject_length / 4 + 1, 1))) return PCRE2_ERROR_NOMEMORY;
    signal_escape.is_armed = was_armed;
  }
  uint8_t *four = *counts + block->current_position / 4;
  int shift = block->current_position % 4 * 2;
  if ((*four >> shift & 3) == 3) return 1;
  *four += 1 << shift;
  return 0;
}

static void forget_visits(const Program *program) {
  for (long place = 0; search.visits && place <= program->text_length; place++) {
    free(search.visits[place]);
    search.visits[place] = NULL;
  }
}

static int on_callout(pcre2_callout_block *block, void *unused) {
  (void)unused;
  if (block->callout_number == CALLOUT_SEARCH_START) return block->current_position != search.start;
  if (search.deadline && ++search.callouts % CALLOUTS_PER_CLOCK_READ == 0 && seconds_now() > search.deadline)
    return PCRE2_ERROR_CALLOUT;
  return block->callout_number == CALLOUT_JOIN ? visit_join(block) : 0;
}

static void prepare_search(uint32_t pairs) {
  if (!search.context) {
    if (!(search.context = pcre2_match_context_create(NULL))) out_of_memory();
    pcre2_set_depth_limit(search.context, UINT32_MAX);
    pcre2_set_callout(search.context, on_callout, NULL);
  }
  if (pairs <= search.pairs) return;
  pcre2_match_data_free(search.data);
  if (!(search.data = pcre2_match_data_create(pairs, NULL))) out_of_memory();
  search.offsets = pcre2_get_ovector_pointer(search.data);
  search.pairs = pairs;
}

static void program_finalize(Foreign *foreign) { pcre2_code_free(((Program *)foreign)->code); }

static const ForeignType program_type = {.name = "regexp", .finalize = program_finalize};

static String *describe_error(int error) {
  if (error == PCRE2_ERROR_LOOKBEHIND_NOT_FIXED_LENGTH)
    return string_from_c("invalid pattern in look-behind", ENCODING_US_ASCII);
  PCRE2_UCHAR message[256];
  pcre2_get_error_message(error, message, sizeof message);
  return string_from_c((char *)message, ENCODING_US_ASCII);
}

static pcre2_code *compile(String *text, long variant, int *error) {
  static pcre2_compile_context *settings;
  if (!settings) {
    settings = pcre2_compile_context_create(NULL);
    pcre2_set_newline(settings, PCRE2_NEWLINE_LF);
    pcre2_set_parens_nest_limit(settings, NESTING_LIMIT);
  }
  uint32_t options = PCRE2_MULTILINE | PCRE2_DOTALL | PCRE2_ALT_EXTENDED_CLASS;
  if (variant & VARIANT_UTF8) options |= PCRE2_UTF;
  if (variant & (VARIANT_ANCHORED | VARIANT_BACKWARD)) options |= PCRE2_ANCHORED;
  if (variant & VARIANT_TIMED) options |= PCRE2_AUTO_CALLOUT;
  PCRE2_SIZE position;
  return pcre2_compile((PCRE2_SPTR)text->bytes, text->length, options, error, &position, settings);
}

/* A Foreign, or the error message. */
PRIMITIVE(allocates) VALUE regexp_compile(String *text, long variant) {
  int error;
  pcre2_code *code = compile(text, variant, &error);
  if (!code) return (VALUE)describe_error(error);
  Program *program = foreign_new(&program_type, sizeof *program);
  program->code = code;
  program->variant = variant;
  program->text_length = text->length;
  pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &program->pairs);
  prepare_search(++program->pairs);
  size_t size;
  pcre2_pattern_info(code, PCRE2_INFO_SIZE, &size);
  heap_count_external(size);
  return (VALUE)program;
}

PRIMITIVE(reads) bool regexp_is_well_formed(String *text) {
  int error;
  pcre2_code *code = compile(text, VARIANT_UTF8, &error);
  pcre2_code_free(code);
  return code != NULL;
}

/* Where the JIT declines a pattern, the interpreter goes on running it. */
static void make_native(Program *program) {
  program->warmth = -1;
  program->is_native = pcre2_jit_compile(program->code, PCRE2_JIT_COMPLETE) == 0;
  size_t size;
  pcre2_pattern_info(program->code, PCRE2_INFO_JITSIZE, &size);
  heap_count_external(size);
}

static bool grow_jit_stack(void) {
  size_t size = search.stack_size ? search.stack_size * 8 : FIRST_JIT_STACK;
  if (size > LARGEST_JIT_STACK) return false;
  pcre2_jit_stack *stack = pcre2_jit_stack_create(FIRST_JIT_STACK, size, NULL);
  if (!stack) return false;
  pcre2_jit_stack_free(search.stack);
  pcre2_jit_stack_assign(search.context, NULL, stack);
  search.stack = stack;
  search.stack_size = size;
  return true;
}

static COLD void drop_jit_stack(void) {
  pcre2_jit_stack_assign(search.context, NULL, NULL);
  pcre2_jit_stack_free(search.stack);
  search.stack = NULL;
  search.stack_size = 0;
}

static PCRE2_SPTR subject_bytes(String *subject) { return (PCRE2_SPTR)(subject->length ? subject->bytes : ""); }

static inline int run_native(const Program *program, String *subject, long from) {
  return pcre2_jit_match(program->code, subject_bytes(subject), subject->length, from, 0, search.data, search.context);
}

/* Ruby attends to the interrupt and searches again. Each time twice as many signals are ignored, so the search ends. */
static __attribute__((noinline)) int run_interruptibly(const Program *program, String *subject, long from) {
  if (__builtin_setjmp(signal_escape.place)) return STATUS_INTERRUPTED;
  signal_escape.signals_to_ignore = (1L << search.restarts) - 1;
  if (search.restarts == 0 && has_arrivals) return STATUS_INTERRUPTED;
  signal_escape.is_armed = true;
  int status = run_native(program, subject, from);
  signal_escape.is_armed = false;
  return status;
}

static inline bool may_take_long(const Program *program, const String *subject, long from) {
  bool scans = !(program->variant & (VARIANT_ANCHORED | VARIANT_BACKWARD));
  return !search.deadline && (search.visits || (scans && subject->length - from > SHORT_SUBJECT));
}

static int backtrack(Program *program, String *subject, long from) {
  PCRE2_SPTR bytes = subject_bytes(subject);
  if (!program->is_native)
    return pcre2_match(program->code, bytes, subject->length, from, PCRE2_NO_UTF_CHECK, search.data, search.context);
  bool is_long = may_take_long(program, subject, from);
  for (;; forget_visits(program)) {
    int status = is_long ? run_interruptibly(program, subject, from) : run_native(program, subject, from);
    if (UNLIKELY(status == PCRE2_ERROR_JIT_STACKLIMIT) && grow_jit_stack()) continue;
    if (UNLIKELY(search.stack_size > LARGEST_KEPT_JIT_STACK)) drop_jit_stack();
    return status;
  }
}

static int search_from(Program *program, String *subject, long from) {
  if (UNLIKELY(program->warmth >= 0)) {
    bool scans = !(program->variant & (VARIANT_ANCHORED | VARIANT_BACKWARD));
    program->warmth += 1 + scans * (subject->length - from) / BYTES_PER_SHORT_SEARCH;
    if (program->warmth > SEARCHES_BEFORE_JIT) make_native(program);
  }
  return backtrack(program, subject, from);
}

static bool is_inside_character(const Program *program, const String *subject, long offset) {
  return (program->variant & VARIANT_UTF8) && offset < subject->length && is_utf8_continuation(subject->bytes[offset]);
}

static int search_backward(Program *program, String *subject, long from) {
  int status = PCRE2_ERROR_NOMATCH;
  for (search.start = from; from >= 0 && status == PCRE2_ERROR_NOMATCH; from--)
    if (!is_inside_character(program, subject, from)) status = search_from(program, subject, from);
  return status;
}

static ALWAYS_INLINE int search_with_limit(Program *program, String *subject, long from, uint32_t steps) {
  pcre2_set_match_limit(search.context, steps);
  if (UNLIKELY(program->variant & VARIANT_BACKWARD)) return search_backward(program, subject, from);
  while (UNLIKELY(is_inside_character(program, subject, from))) from++;
  return search_from(program, subject, from);
}

static COLD int search_patiently(Program *program, String *subject, long from) {
  if (program->warmth >= 0) make_native(program);
  if (!(search.visits = calloc(program->text_length + 1, sizeof *search.visits))) return PCRE2_ERROR_NOMEMORY;
  int status = search_with_limit(program, subject, from, UINT32_MAX);
  forget_visits(program);
  free(search.visits);
  search.visits = NULL;
  return status;
}

static int run(Program *program, String *subject, long from, VALUE timeout) {
  if (from < 0 || from > subject->length) return PCRE2_ERROR_NOMATCH;
  search.deadline = UNLIKELY(timeout != NIL) ? seconds_now() + unbox_float(timeout) : 0;
  if (UNLIKELY(program->variant & VARIANT_PATIENT)) return search_patiently(program, subject, from);
  return search_with_limit(program, subject, from, USUAL_STEPS);
}

static VALUE failure(int status) {
  switch (status) {
  case PCRE2_ERROR_NOMATCH: return NIL;
  case PCRE2_ERROR_CALLOUT: return box_fixnum(FAILURE_TIMEOUT);
  case PCRE2_ERROR_JIT_STACKLIMIT:
  case PCRE2_ERROR_HEAPLIMIT:
  case PCRE2_ERROR_NOMEMORY: return box_fixnum(FAILURE_MEMORY);
  case PCRE2_ERROR_MATCHLIMIT: return box_fixnum(FAILURE_RUNAWAY);
  case STATUS_INTERRUPTED: return box_fixnum(FAILURE_INTERRUPTED);
  default: return box_fixnum(FAILURE_ENDLESS);
  }
}

/* With `capture`, an Array of each group's first and last offset, which are -1 if it took no part; without, true.
 * Otherwise nil for no match, or a FAILURE_ number. `timeout` is a Float or nil. */
PRIMITIVE(allocates, result = Array, result = long, result = true, result = nil, result.elements = long)
VALUE regexp_search(Foreign *foreign, String *subject, long from, VALUE timeout, bool capture, long restarts) {
  Program *program = (Program *)foreign;
  search.restarts = restarts;
  if (UNLIKELY(from > 0 && is_inside_character(program, subject, from)) && (program->variant & VARIANT_ANCHORED))
    return NIL;
  long base = 0;
  String rest;
  if ((program->variant & VARIANT_REBASED) && from > 0 && from <= subject->length) {
    for (base = from; is_inside_character(program, subject, base);) base++;
    rest = (String){.bytes = subject->bytes + base, .length = subject->length - base};
    subject = &rest;
    from = 0;
  }
  int status = run(program, subject, from, timeout);
  if (status < 0) return failure(status);
  if (!capture) return TRUE_VALUE;
  long count = 2 * program->pairs;
  Array *offsets = array_new(count);
  VALUE *places = array_extend(offsets, count);
  for (long index = 0; index < count; index++) {
    bool took_part = index < 2 * status && search.offsets[index] != PCRE2_UNSET;
    places[index] = box_fixnum(took_part ? (long)search.offsets[index] + base : -1);
  }
  return (VALUE)offsets;
}

/* Regexp.timeout, as a Float or nil. */
PRIMITIVE(reads) VALUE regexp_default_timeout(void) { return default_timeout ? box_float(default_timeout) : NIL; }
PRIMITIVE(writes) void regexp_set_default_timeout(VALUE seconds) {
  default_timeout = seconds == NIL ? 0 : unbox_float(seconds);
}

/* The usual search, with no time limit and a subject that the program can read as it is. Anything else, including a
 * program that is nil, gives FAILURE_UNSUITABLE. */
PRIMITIVE(allocates, result = Array, result = long, result = true, result = nil, result.elements = long)
VALUE regexp_search_directly(VALUE program, String *subject, long from, bool capture) {
  if (UNLIKELY(!has_type(program, TYPE_FOREIGN) || default_timeout)) return box_fixnum(FAILURE_UNSUITABLE);
  bool reads_utf8 = ((Program *)program)->variant & VARIANT_UTF8;
  if (string_is_ascii(subject) || (reads_utf8 && string_encoding(subject) == ENCODING_UTF8 && string_is_valid(subject)))
    return regexp_search((Foreign *)program, subject, from, NIL, capture, 0);
  return box_fixnum(FAILURE_UNSUITABLE);
}
