/* The matcher for what PCRE2 cannot do, or cannot do quickly. It reads any encoding, and pauses often.
 *
 * A search that has taken many steps starts to memoize: it remembers what became of each state at a memo point, and
 * does not explore one twice. That makes it linear in the length of the subject. A state may have
 *   - failed, after leaving some number of atomic groups, whose choices are then lost again each time it is met; or
 *   - reached the end of its lookaround. */
#include <stdlib.h>

#include "heap/vector.h"
#include "regexp/code_set.h"
#include "regexp/instructions.h"
#include "regexp/memo.h"
#include "regexp/search.h"

/* Internal::Backtracker has the same numbers. */
typedef enum Status { PAUSED, OUT_OF_MEMORY, MATCHED, FAILED } Status;

#define STEPS_PER_PAUSE 50000
#define STEPS_BEFORE_MEMO 2000
#define STEPS_PER_BYTE_BEFORE_MEMO 16
#define LANDMARK_COUNT 4
#define OUTCOME_LOOK_END UINT32_MAX

typedef struct Program {
  Foreign foreign;
  Numbers *code, **tables;
  long table_count, group_count, local_count;
  bool may_memoize, has_levels;
  bool needed_memo; /* its last search was a long one, so the next memoizes from the start */
} Program;

/* The registers. The groups' offsets come next, and then the locals of each call that has been made. */
enum { KEEP, LIMIT, LOCALS, LOCALS_END, DEPTH, CAPTURES };
/* Each call's first locals. The assembler's are numbered from the next. */
enum { RETURN_ADDRESS = -2, CALLER_LOCALS = -1, CALL_OVERHEAD = 2 };

typedef enum EntryKind {
  ENTRY_CHOICE, /* index: where to go on */
  ENTRY_RUN,    /* the same, with other: the least position */
  ENTRY_LOOK,   /* a choice that also marks where a lookaround or a probe began */
  ENTRY_ATOMIC,
  /* These outlast a cut. */
  ENTRY_MEMO,     /* index: the memo point. other: its context. level: the atomic groups that have been left since. */
  ENTRY_REGISTER, /* index: which. other: its earlier value. */
  ENTRY_OPENED,   /* index: the group. position and other: its earlier offsets. */
  ENTRY_CLOSED,   /* the same with its new offsets, and level: the depth of calls */
} EntryKind;

typedef struct Entry {
  uint32_t kind : 4, level : 28;
  uint32_t index;
  long position, other;
} Entry;

typedef struct Search {
  Foreign foreign;
  Program *program;
  const char *bytes; /* refreshed after each pause */
  int encoding;
  bool is_single_byte, is_memoizing, lacks_memory;
  long manner, base, from, length;
  long start, position, next; /* the current attempt, and its next instruction */
  long steps;
  long landmarks[LANDMARK_COUNT]; /* where some characters begin, at growing distances behind the position */
  long *registers, register_capacity;
  Entry *stack;
  long height, stack_capacity;
  Memo memo;
} Search;

/* Programs */

#define AS_NAME(name) #name " "
PRIMITIVE(allocates) String *backtracker_instructions(void) {
  return string_from_c(REGEXP_INSTRUCTIONS(AS_NAME), ENCODING_US_ASCII);
}

static void program_finalize(Foreign *foreign) {
  Program *program = (Program *)foreign;
  for (long index = 0; index < program->table_count; index++) free(program->tables[index]);
  free(program->tables);
  free(program->code);
}

static const ForeignType program_type = {.name = "backtracker", .finalize = program_finalize};

/* `tables` is an Array of Arrays. `groups` counts the whole match. */
PRIMITIVE(allocates)
Foreign *backtracker_new(Array *code, Array *tables, long groups, long locals, bool may_memoize, bool has_levels) {
  Program *program = foreign_new(&program_type, sizeof *program);
  program->code = numbers_copy(code);
  program->tables = checked_calloc(array_length(tables) + 1, sizeof *program->tables);
  long words = array_length(code);
  for (; program->table_count < array_length(tables); program->table_count++) {
    Array *table = (Array *)array_get(tables, program->table_count);
    program->tables[program->table_count] = numbers_copy(table);
    words += array_length(table);
  }
  program->group_count = groups;
  program->local_count = locals;
  program->may_memoize = may_memoize;
  program->has_levels = has_levels;
  heap_count_external(words * sizeof(long));
  return &program->foreign;
}

/* The subject */

/* Moves past the character at `*position`, and returns its code. */
static inline long read_character(const Search *search, long *position) {
  const char *at = search->bytes + *position;
  if (search->is_single_byte || (search->encoding == ENCODING_UTF8 && (int8_t)*at >= 0))
    return (uint8_t)search->bytes[(*position)++];
  int length = character_step(search->encoding, at, search->bytes + search->length);
  *position += length;
  return character_decode(search->encoding, at, length);
}

static inline long code_at(const Search *search, long position) { return read_character(search, &position); }

/* The start of the character that holds the byte at `offset`. `earlier` is the start of one before it. */
static long start_around(const Search *search, long earlier, long offset) {
  const char *bytes = search->bytes;
  return character_start(search->encoding, bytes + earlier, bytes + offset, bytes + search->length) - bytes;
}

/* Encodings such as Shift_JIS can only be read forwards, so a step back reads from the nearest landmark. */
static long nearest_landmark(Search *search, long earlier, long position) {
  long *landmarks = search->landmarks;
  for (int level = 0; level < LANDMARK_COUNT; level++)
    if (landmarks[level] > earlier && landmarks[level] < position) earlier = landmarks[level];
  for (int level = LANDMARK_COUNT - 1; level >= 0; level--) {
    long distance = 16L << 5 * level;
    if (position - earlier > 2 * distance)
      earlier = landmarks[level] = start_around(search, earlier, position - distance);
  }
  return earlier;
}

static inline long previous_after(Search *search, long earlier, long position) {
  if (search->is_single_byte) return position - 1;
  if (search->encoding != ENCODING_UTF8) earlier = nearest_landmark(search, earlier, position);
  return start_around(search, earlier, position - 1);
}

static inline long previous(Search *search, long position) { return previous_after(search, search->base, position); }

static bool is_boundary(Search *search, long position, const Numbers *word) {
  bool follows_word = position > search->base && code_set_has(word, code_at(search, previous(search, position)));
  return follows_word != (position < search->registers[LIMIT] && code_set_has(word, code_at(search, position)));
}

/* `folds` has the codes that fold, in order, and then for each a code that is shared by all that fold alike. */
static long folded(const Numbers *folds, long code) {
  long count = folds->count / 2, index = numbers_rank(folds, count, code) - 1;
  return index >= 0 && folds->values[index] == code ? folds->values[count + index] : code;
}

/* Where a repetition of the text from `start` to `stop` ends, or -1. */
static long skip_repetition(Search *search, long position, long start, long stop, long folds_table) {
  long limit = search->registers[LIMIT], length = stop - start;
  if (stop < 0 || length > limit - position) return -1;
  search->steps += folds_table < 0 ? length / 32 : length;
  if (folds_table < 0) return memcmp(search->bytes + start, search->bytes + position, length) ? -1 : position + length;
  const Numbers *folds = search->program->tables[folds_table];
  while (start < stop) {
    if (position >= limit) return -1;
    if (folded(folds, read_character(search, &start)) != folded(folds, read_character(search, &position))) return -1;
  }
  return position;
}

/* The stack */

static COLD bool grow(void *memory, long *capacity, long wanted, size_t size) {
  void *larger = realloc(*(void **)memory, 2 * wanted * size);
  if (!larger) return false;
  *(void **)memory = larger;
  *capacity = 2 * wanted;
  return true;
}

/* There is room for this many before each instruction. */
#define MOST_PUSHES 8

static inline void push(Search *search, EntryKind kind, long index, long position, long other) {
  search->stack[search->height++] = (Entry){.kind = kind, .index = index, .position = position, .other = other};
}

static inline void set_register(Search *search, long index, long value) {
  push(search, ENTRY_REGISTER, index, 0, search->registers[index]);
  search->registers[index] = value;
}

static inline long *capture(const Search *search, long group) { return &search->registers[CAPTURES + 2 * group]; }

static inline void undo(Search *search, const Entry *entry) {
  if (entry->kind == ENTRY_REGISTER) search->registers[entry->index] = entry->other;
  if (entry->kind != ENTRY_OPENED) return;
  capture(search, entry->index)[0] = entry->position;
  capture(search, entry->index)[1] = entry->other;
}

static void remember(Search *search, const Entry *entry, uint32_t outcome) {
  MemoKey key = {entry->index, outcome, entry->other};
  if (!memo_add(&search->memo, key, entry->position)) search->lacks_memory = true;
}

static const Numbers *scope_at(const Program *program, long memo_point) {
  return program->tables[program->code->values[memo_point + 1]];
}

/* Drops the choices that were made since the innermost atomic group or lookaround began. Returns where it began. */
static long cut(Search *search, EntryKind barrier) {
  long kept = search->height - 1;
  while (search->stack[kept].kind != barrier) kept--;
  long position = search->stack[kept].position;
  for (long index = kept + 1; index < search->height; index++) {
    Entry entry = search->stack[index];
    if (entry.kind == ENTRY_MEMO && barrier == ENTRY_LOOK) {
      bool may_be_skipped = scope_at(search->program, entry.index)->values[SCOPE_LOOK_END] >= 0;
      if (may_be_skipped) remember(search, &entry, OUTCOME_LOOK_END);
    } else if (entry.kind >= ENTRY_MEMO) {
      entry.level += entry.kind == ENTRY_MEMO;
      search->stack[kept++] = entry;
    }
  }
  search->height = kept;
  return position;
}

/* Takes up the latest choice. Fails if there is none. */
static inline bool backtrack(Search *search, long *next, long *position) {
  while (search->height > 0) {
    Entry *entry = &search->stack[--search->height];
    if (entry->kind == ENTRY_RUN) {
      entry->position = previous_after(search, entry->other, entry->position);
      search->height += entry->position > entry->other;
    }
    if (entry->kind <= ENTRY_LOOK) {
      *next = entry->index;
      *position = entry->position;
      return true;
    }
    if (entry->kind == ENTRY_MEMO) remember(search, entry, entry->level);
    else undo(search, entry);
  }
  return false;
}

/* Instructions that take more than a few lines */

/* Returns the next instruction, or -1 to backtrack. */
static long visit_memo_point(Search *search, long point, long position) {
  const Numbers *scope = scope_at(search->program, point);
  const long *locals = &search->registers[search->registers[LOCALS]];
  MemoKey key = {.instruction = point};
  for (long index = SCOPE_LOOPS; index < scope->count; index += 2) {
    long value = locals[scope->values[index]], values = scope->values[index + 1];
    bool overflows = __builtin_mul_overflow(key.context, values ? values : 2, &key.context) ||
                     __builtin_add_overflow(key.context, values ? value : value == position, &key.context);
    if (overflows) return point + 2;
  }
  for (; key.outcome <= scope->values[SCOPE_ATOMIC_DEPTH]; key.outcome++) {
    if (!memo_has(&search->memo, key, position)) continue;
    while (key.outcome-- > 0) cut(search, ENTRY_ATOMIC);
    return -1;
  }
  key.outcome = OUTCOME_LOOK_END;
  if (scope->values[SCOPE_LOOK_END] >= 0 && memo_has(&search->memo, key, position)) return scope->values[SCOPE_LOOK_END];
  push(search, ENTRY_MEMO, point, position, key.context);
  return point + 2;
}

/* Where the run ends, or -1 if it is too short. */
static inline long take_run(Search *search, long position, const Numbers *set, long min, long max, long next) {
  long count = 0, least = position, limit = search->registers[LIMIT];
  for (long after = position; count < max && after < limit && code_set_has(set, read_character(search, &after));) {
    position = after;
    if (++count == min) least = position;
  }
  search->steps += count;
  if (count > min) push(search, ENTRY_RUN, next, position, least);
  return count < min ? -1 : position;
}

typedef enum Sequel { SEQUEL_TURN, SEQUEL_EXIT, SEQUEL_FAILURE } Sequel;

/* As in CRuby, a turn that matched nothing still counts as progress if it changed what a group holds. */
static Sequel after_empty_turn(const Search *search, long turn_register, long position) {
  Sequel sequel = SEQUEL_EXIT;
  const Entry *entry = &search->stack[search->height - 1];
  for (; entry->kind != ENTRY_REGISTER || entry->index != turn_register; entry--) {
    if (entry->kind != ENTRY_OPENED) continue;
    if (entry->other < 0 || entry->other != entry->position) return SEQUEL_TURN;
    if (entry->other != position) sequel = SEQUEL_FAILURE;
  }
  return sequel;
}

static long skip_reference(Search *search, long position, const Numbers *groups, long folds_table) {
  long stop = -1;
  for (long index = groups->count - 1; index >= 0 && stop < 0; index--) {
    const long *offsets = capture(search, groups->values[index]);
    stop = skip_repetition(search, position, offsets[0], offsets[1], folds_table);
  }
  return stop;
}

static long skip_level_reference(Search *search, long position, const Numbers *groups, long folds_table, long level) {
  for (long index = search->height - 1; index >= 0; index--, search->steps++) {
    const Entry *entry = &search->stack[index];
    if (entry->kind != ENTRY_CLOSED || entry->level != search->registers[DEPTH] + level) continue;
    long rank = numbers_rank(groups, groups->count, entry->index);
    if (rank > 0 && groups->values[rank - 1] == entry->index)
      return skip_repetition(search, position, entry->position, entry->other, folds_table);
  }
  return -1;
}

/* A call's locals outlive it, since backtracking may return into it. */
static bool enter_call(Search *search, long return_address) {
  long locals = search->registers[LOCALS_END] + CALL_OVERHEAD, end = locals + search->program->local_count;
  if (end > INT32_MAX) return false;
  if (end > search->register_capacity && !grow(&search->registers, &search->register_capacity, end, sizeof(long)))
    return false;
  memset(&search->registers[locals], 0, (end - locals) * sizeof(long));
  search->registers[locals + RETURN_ADDRESS] = return_address;
  search->registers[locals + CALLER_LOCALS] = search->registers[LOCALS];
  set_register(search, LOCALS, locals);
  set_register(search, LOCALS_END, end);
  set_register(search, DEPTH, search->registers[DEPTH] + 1);
  return true;
}

/* Matching */

static inline bool move_start(Search *search) {
  if (search->manner & SEARCH_ANCHORED) return false;
  if (search->start == (search->manner & SEARCH_BACKWARD ? search->base : search->length)) return false;
  if (search->manner & SEARCH_BACKWARD) search->start = previous(search, search->start);
  else read_character(search, &search->start);
  search->registers[KEEP] = search->start;
  return true;
}

#define OPERAND(number) code[next + (number)]
#define TABLE(number) program->tables[OPERAND(number)]
#define REGISTER(index) search->registers[index]
#define LOCAL_INDEX(number) (REGISTER(LOCALS) + OPERAND(number))
#define LOCAL(number) REGISTER(LOCAL_INDEX(number))
/* Each ends an instruction. Leaving the switch instead backtracks. */
#define GO_TO(target) { next = (target); continue; }
#define GO_ON(operands) GO_TO(next + 1 + (operands))
#define GO_ON_IF(condition, operands) { if (condition) GO_ON(operands) break; }

static Status execute(Search *search, long step_limit) {
  const Program *program = search->program;
  const long *code = program->code->values;
  long next = search->next, position = search->position;
  for (; search->steps < step_limit; search->steps++) {
    if (UNLIKELY(search->height + MOST_PUSHES > search->stack_capacity) &&
        !grow(&search->stack, &search->stack_capacity, search->height + 2 * MOST_PUSHES, sizeof(Entry)))
      return OUT_OF_MEMORY;
    bool is_at_end = position >= REGISTER(LIMIT);
    switch (code[next]) {
    case REGEXP_match:
      capture(search, 0)[0] = REGISTER(KEEP) < position ? REGISTER(KEEP) : position;
      capture(search, 0)[1] = position;
      return MATCHED;
    case REGEXP_fail: break;
    case REGEXP_jump: GO_TO(OPERAND(1))
    case REGEXP_choice:
      push(search, ENTRY_CHOICE, OPERAND(1), position, 0);
      GO_ON(1)
    case REGEXP_memo_point:
      if (!search->is_memoizing) GO_ON(1)
      if ((next = visit_memo_point(search, next, position)) >= 0) continue;
      break;

    case REGEXP_character: GO_ON_IF(!is_at_end && read_character(search, &position) == OPERAND(1), 1)
    case REGEXP_member: GO_ON_IF(!is_at_end && code_set_has(TABLE(1), read_character(search, &position)), 1)
    case REGEXP_run:
      position = take_run(search, position, TABLE(1), OPERAND(2), OPERAND(3), next + 4);
      GO_ON_IF(position >= 0, 3)
    case REGEXP_star:
      if (search->is_memoizing) GO_ON(2)
      position = take_run(search, position, TABLE(1), 0, INT64_MAX, OPERAND(2));
      GO_TO(OPERAND(2))

    case REGEXP_line_start:
      GO_ON_IF(position == search->base || (!is_at_end && code_at(search, previous(search, position)) == '\n'), 0)
    case REGEXP_line_end: GO_ON_IF(is_at_end || code_at(search, position) == '\n', 0)
    case REGEXP_text_start: GO_ON_IF(position == search->base, 0)
    case REGEXP_text_end: GO_ON_IF(is_at_end, 0)
    case REGEXP_last_line_end: {
      long after = position;
      GO_ON_IF(is_at_end || (read_character(search, &after) == '\n' && after == REGISTER(LIMIT)), 0)
    }
    case REGEXP_search_start: GO_ON_IF(position == search->from, 0)
    case REGEXP_boundary: GO_ON_IF(is_boundary(search, position, TABLE(1)) == OPERAND(2), 2)

    case REGEXP_keep:
      set_register(search, KEEP, position);
      GO_ON(0)
    case REGEXP_open: {
      long *offsets = capture(search, OPERAND(1));
      if (OPERAND(3)) push(search, ENTRY_OPENED, OPERAND(1), offsets[0], offsets[1]);
      offsets[0] = offsets[1] = -1;
      set_register(search, LOCAL_INDEX(2), position);
      GO_ON(3)
    }
    case REGEXP_close:
      if (!OPERAND(3)) {
        capture(search, OPERAND(1))[0] = LOCAL(2);
        capture(search, OPERAND(1))[1] = position;
        GO_ON(3)
      }
      set_register(search, CAPTURES + 2 * OPERAND(1), LOCAL(2));
      set_register(search, CAPTURES + 2 * OPERAND(1) + 1, position);
      if (program->has_levels) {
        push(search, ENTRY_CLOSED, OPERAND(1), LOCAL(2), position);
        search->stack[search->height - 1].level = REGISTER(DEPTH);
      }
      GO_ON(3)

    case REGEXP_atomic:
      push(search, ENTRY_ATOMIC, 0, position, 0);
      GO_ON(0)
    case REGEXP_end_atomic:
      cut(search, ENTRY_ATOMIC);
      GO_ON(0)
    case REGEXP_look:
      push(search, ENTRY_LOOK, OPERAND(1), position, 0);
      GO_ON(1)
    case REGEXP_end_look:
      position = cut(search, ENTRY_LOOK);
      GO_ON(0)
    case REGEXP_step_back: {
      long count = OPERAND(1);
      for (; count > 0 && position > search->base; count--, search->steps++) position = previous(search, position);
      GO_ON_IF(count == 0, 1)
    }

    case REGEXP_zero:
      set_register(search, LOCAL_INDEX(1), 0);
      GO_ON(1)
    case REGEXP_count:
      if (LOCAL(1) < OPERAND(2)) GO_ON(5)
      if (LOCAL(1) == OPERAND(3)) GO_TO(OPERAND(5))
      push(search, ENTRY_CHOICE, OPERAND(4) ? next + 6 : OPERAND(5), position, 0);
      GO_TO(OPERAND(4) ? OPERAND(5) : next + 6)
    case REGEXP_increment:
      if (LOCAL(1) < OPERAND(2)) set_register(search, LOCAL_INDEX(1), LOCAL(1) + 1);
      GO_ON(2)
    case REGEXP_turn:
      set_register(search, LOCAL_INDEX(1), position);
      GO_ON(1)
    case REGEXP_end_turn: {
      if (LOCAL(1) != position) GO_ON(3)
      Sequel sequel = OPERAND(2) ? after_empty_turn(search, LOCAL_INDEX(1), position) : SEQUEL_EXIT;
      if (sequel == SEQUEL_EXIT) GO_TO(OPERAND(3))
      GO_ON_IF(sequel == SEQUEL_TURN, 3)
    }

    case REGEXP_reference: GO_ON_IF((position = skip_reference(search, position, TABLE(1), OPERAND(2))) >= 0, 2)
    case REGEXP_level_reference:
      GO_ON_IF((position = skip_level_reference(search, position, TABLE(1), OPERAND(2), OPERAND(3))) >= 0, 3)
    case REGEXP_if_captured: GO_TO(capture(search, OPERAND(1))[1] >= 0 ? next + 3 : OPERAND(2))
    case REGEXP_call:
      if (!enter_call(search, next + 2)) return OUT_OF_MEMORY;
      GO_TO(OPERAND(1))
    case REGEXP_return:
      next = REGISTER(REGISTER(LOCALS) + RETURN_ADDRESS);
      set_register(search, LOCALS, REGISTER(REGISTER(LOCALS) + CALLER_LOCALS));
      set_register(search, DEPTH, REGISTER(DEPTH) - 1);
      continue;

    case REGEXP_absence:
      set_register(search, LOCAL_INDEX(1) + ABSENCE_REACH, REGISTER(LIMIT));
      set_register(search, LOCAL_INDEX(1) + ABSENCE_START, position);
      GO_ON(1)
    case REGEXP_probe:
      if (position > LOCAL(1)) break;
      if (position == LOCAL(1)) GO_TO(OPERAND(3))
      push(search, ENTRY_LOOK, OPERAND(2), position, 0);
      set_register(search, LIMIT, LOCAL(1));
      GO_ON(3)
    case REGEXP_probe_found:
      while (search->stack[--search->height].kind != ENTRY_LOOK) undo(search, &search->stack[search->height]);
      long reach = position > search->base ? previous(search, position) : -1;
      position = search->stack[search->height].position;
      set_register(search, LOCAL_INDEX(1) + ABSENCE_REACH, reach);
      GO_ON(1)
    case REGEXP_probe_next:
      if (LOCAL(1) < REGISTER(LOCAL_INDEX(1) + ABSENCE_START)) break;
      push(search, ENTRY_CHOICE, next + 3, position, 0);
      read_character(search, &position);
      GO_TO(OPERAND(2))
    }
    if (backtrack(search, &next, &position)) continue;
    if (!move_start(search)) return FAILED;
    next = 0;
    position = search->start;
  }
  search->next = next;
  search->position = position;
  return search->lacks_memory ? OUT_OF_MEMORY : PAUSED;
}

/* Searches */

static void search_mark(Foreign *foreign) { heap_mark((VALUE)((Search *)foreign)->program); }

PRIMITIVE(writes) void backtracker_finish(Foreign *foreign) {
  Search *search = (Search *)foreign;
  free(search->registers);
  free(search->stack);
  free(search->memo.entries);
  search->registers = NULL;
  search->stack = NULL;
  search->memo.entries = NULL;
}

static const ForeignType search_type = {.name = "search", .mark = search_mark, .finalize = backtracker_finish};

/* A search that has yet to be run, or nil if there is nowhere to start. The program can read the subject. */
PRIMITIVE(allocates) VALUE backtracker_start(Foreign *foreign, String *subject, long from, long manner) {
  if ((from = search_start(subject, from, manner)) < 0) return NIL;
  Search *search = foreign_new(&search_type, sizeof *search);
  Program *program = search->program = (Program *)foreign;
  search->encoding = string_encoding(subject);
  search->is_single_byte = string_is_single_byte(subject);
  search->manner = manner;
  search->base = manner & SEARCH_REBASED ? from : 0;
  search->from = search->start = search->position = from;
  search->length = subject->length;
  long locals = CAPTURES + 2 * program->group_count;
  search->register_capacity = locals + program->local_count;
  search->registers = checked_calloc(search->register_capacity, sizeof(long));
  for (long index = CAPTURES; index < locals; index++) REGISTER(index) = -1;
  REGISTER(KEEP) = from;
  REGISTER(LIMIT) = subject->length;
  REGISTER(LOCALS) = locals;
  REGISTER(LOCALS_END) = search->register_capacity;
  return (VALUE)search;
}

/* Runs until the search ends or pauses. The subject has the bytes that it had at the start. The result is an Array of
 * offsets, nil, or a Status. */
PRIMITIVE(writes, result = Array, result = long, result = nil, result.elements = long)
VALUE backtracker_resume(Foreign *foreign, String *subject) {
  Search *search = (Search *)foreign;
  search->bytes = subject->length ? subject->bytes : "";
  long span = search->manner & SEARCH_BACKWARD ? search->length : search->length - search->from;
  long memo_steps = STEPS_BEFORE_MEMO + STEPS_PER_BYTE_BEFORE_MEMO * span;
  long pause_steps = search->steps + STEPS_PER_PAUSE;
  if (search->steps == 0) search->is_memoizing = search->program->needed_memo && search->program->may_memoize;
  Status status = execute(search, memo_steps < pause_steps ? memo_steps : pause_steps);
  if (status == PAUSED && search->steps >= memo_steps) {
    search->is_memoizing = search->program->may_memoize;
    status = execute(search, pause_steps);
  }
  search->program->needed_memo = search->steps > STEPS_PER_BYTE_BEFORE_MEMO * (span + 1);
  if (status != MATCHED) return status == FAILED ? NIL : box_fixnum(status);
  Array *offsets = array_new(2 * search->program->group_count);
  for (long index = 0; index < 2 * search->program->group_count; index++)
    array_push(offsets, box_fixnum(REGISTER(CAPTURES + index)));
  return (VALUE)offsets;
}
