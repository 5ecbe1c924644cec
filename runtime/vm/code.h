/* Units and their codes. A code is read from the image, and linked into threaded form, only when it is needed. */
#pragma once

#include "value.h"

/* How many arguments a call passes. With ARGUMENTS_KEYWORDS the last is a Hash of keywords, which the callee may keep. */
typedef uint32_t Arguments;
#define ARGUMENTS_KEYWORDS (1U << 30)
static inline uint32_t arguments_count(Arguments arguments) { return arguments & ~ARGUMENTS_KEYWORDS; }

/* How every method and block is called, in the VM or native. `block` is a Proc or nil. */
typedef VALUE (*Entry)(Frame *caller, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE block);

typedef struct Text {
  const char *bytes;
  long length;
} Text;

/* Only the call sites of a unit that may run under `using` have to look for refinements. */
typedef enum RefinementUse { REFINEMENTS_UNASKED, IGNORES_REFINEMENTS, SEES_REFINEMENTS } RefinementUse;

struct Unit {
  Header header;
  uint32_t flags;
  int32_t number; /* as native code refers to it, or -1: see units.h */
  uint32_t size;  /* of the image, for a unit that is compiled at run time */
  bool is_kept;
  uint8_t refinement_use;
  const uint8_t *image;
  Array *codes;
  VALUE path;    /* a frozen String */
  VALUE origin;  /* what the core notes of its source, or nil */
  VALUE lexical; /* of an `eval`, its scope, or false once its methods have been copied to another. Otherwise nil. */
};

typedef struct Handler {
  int32_t kind;
  int32_t start, end; /* offsets in the linked form */
  int32_t target, value_register, block_register;
} Handler;

/* Where an instruction lies in the linked form, and in the source. */
typedef struct Position {
  uint32_t offset;
  int32_t line;
} Position;

typedef struct Signature {
  int32_t kind, name, line, parent, flags;
  int32_t required, optional, rest, post, keywords, keyword_rest, block_register;
  int32_t local_count, register_count;
  const uint8_t *keyword_flags; /* places in the image */
  const uint8_t *local_names;
  const uint8_t *body;
} Signature;

typedef struct Linked {
  Signature signature;
  uint32_t instruction_count, handler_count;
  uint32_t plain_limit;  /* the count of required and optional parameters */
  VALUE *initial_locals; /* `undefined` for optional and keyword parameters, and nil for the others */
  Position *positions;
  uint8_t *opcodes;
  Handler *handlers;
  Symbol *keyword_names;
  char *instructions;
} Linked;

/* The same as its `instructions`, with no load. */
static inline const char *linked_instructions(const Linked *linked) { return (const char *)(linked + 1); }

#define PLAIN_COUNT_LIMIT 16

/* Most frames get room for this many registers. A simple one has few arguments, and few locals besides. */
#define USUAL_REGISTER_COUNT 16
#define SIMPLE_COUNT_LIMIT 7
#define SIMPLE_LOCAL_COUNT 8

typedef struct Observations Observations;
typedef struct Trace Trace;

struct Code {
  Header header;
  uint32_t index;
  /* As a Proc, and as a method or a lambda: a bit for each count of arguments that need only be copied. 0 until linked. */
  uint16_t plain_counts[2];
  Entry entry;
  Linked *linked;
  uint8_t simple_counts[2]; /* those of `plain_counts` with which its frame is simple */
  uint32_t name_number;     /* of its name as a Symbol, plus one; 0 until that is asked for */
  Unit *unit;
  Array *literals;
  Array *cached;
  Observations *observations; /* NULL until it is watched */
  Trace *trace;               /* NULL until it is traced */
  VALUE assigned_ivars;       /* `undefined` until `code_collect_ivars` has looked */
  /* Of a method: the module that it was last defined in, for its label in backtraces. Of a class body: the module
   * that it ran for, or false if there were several. Otherwise nil. */
  VALUE owner;
};

Unit *unit_new(const uint8_t *image, int32_t number);
Text unit_text(const Unit *unit, long index);
Code *unit_code(Unit *unit, long index);

void code_link(Code *code);
/* Looks its Entry and its loops up again, after native code has come. */
void code_find_native(Code *code);
static inline Linked *code_linked(Code *code) {
  if (UNLIKELY(!code->linked)) code_link(code);
  return code->linked;
}

Signature code_signature(const Code *code);
static inline const void *code_instruction(const Linked *linked, long index) {
  return linked->instructions + linked->positions[index].offset;
}
long code_instruction_index(const Linked *linked, const void *instruction);

/* Adds to `names`, as keys, the instance variables that the code and its blocks assign. */
void code_collect_ivars(Code *code, Hash *names);

/* The top-level code of an image that the front end made. */
PRIMITIVE(allocates) Code *code_load(String *image);
/* The encoding of its source. */
PRIMITIVE(reads) long code_encoding(Code *code);

/* [kind, name, line, flags, required, optional, rest, post, keywords, keyword_rest, block_register] */
PRIMITIVE(allocates) Array *code_describe(Code *code);
/* The name of each local, from r2. */
PRIMITIVE(allocates) Array *code_local_names(Code *code);
/* For each keyword parameter, whether it is required. */
PRIMITIVE(allocates) Array *code_required_keywords(Code *code);
/* The Code around this one, or nil. */
PRIMITIVE(reads) VALUE code_parent(Code *code);
PRIMITIVE(reads) long code_line_at(Code *code, long instruction_index);
/* Call this before the code, or another of its unit, runs in a scope that has refinements. */
PRIMITIVE(writes) void code_note_refinements(Code *code);
PRIMITIVE(writes) void code_mark_ruby2_keywords(Code *code);
PRIMITIVE(reads, result = String) static inline VALUE code_path(Code *code) { return code->unit->path; }
PRIMITIVE(reads) static inline VALUE code_owner(Code *code) { return code->owner; }
PRIMITIVE(pure) static inline bool code_is_core(Code *code) { return code->unit->flags & UNIT_CORE; }
