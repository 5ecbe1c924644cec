/* Between the runtime and the native code that the optimizer emits. */
#pragma once

#include "object/module.h"
#include "vm/program.h"

typedef struct CodeReference {
  int32_t unit, index;
} CodeReference;

Code *referenced_code(CodeReference reference);

/* A place in the bytecode where native code calls out. Those of the frames that it is inlined in come before it. */
typedef struct NativeSite {
  CodeReference code;
  int32_t instruction;
  uint32_t distance_to_outer : 30; /* 0 in the function's own frame */
  uint32_t environment : 2;
} NativeSite;

static inline const NativeSite *frame_site(const Frame *frame) { return (const NativeSite *)((const char *)frame->position - 1); }
static inline const NativeSite *site_outer(const NativeSite *site) { return site->distance_to_outer ? site - site->distance_to_outer : NULL; }

/* Takes over a VM frame at a loop header. Returns the frame's result; or UNWIND or `undefined`, for the VM to unwind
 * from or go on at the frame's position. */
typedef VALUE (*NativeLoop)(Frame *frame);

typedef struct NativeEntry {
  CodeReference code;
  int32_t instruction; /* of a loop header, or -1 for the code's Entry */
  void *function;
} NativeEntry;

/* A class whose id and layout were chosen at build time. The first module to fit the description takes them. */
typedef struct PredictedClass {
  const char *path;
  uint32_t id; /* its singleton class's is the next */
  uint32_t kind;
  uint32_t base; /* its nearest built-in superclass; or for an object's singleton class, which has no path, the class */
  uint32_t slot_count;
  const Symbol *slots;
  uint64_t raw_slots;
} PredictedClass;

/* A unit that is compiled at run time, and that native code was made for. */
typedef struct AwaitedUnit {
  int32_t number;
  uint32_t size;
  const uint8_t *image;
  const int32_t *hidden_strings; /* blank in the image, and free to differ; ascending, and ended by -1 */
} AwaitedUnit;

typedef enum AssumptionKind {
  /* A call of `name` on `class_id`, or the `super` from the method of assumption `other`, reaches a method of this
   * `method_kind`, and this `code` or, as `value`, this data. It is no more private than `visibility`. */
  ASSUME_METHOD,
  ASSUME_NO_METHOD,
  /* The constant `name`, seen from `code` or else under `class_id`, never changes once it is defined. It is the class
   * `other` or the immediate `value`, where one of those is given. */
  ASSUME_CONSTANT,
  ASSUME_LAYOUT,       /* `class_id` has its predicted slots; and unless `value` is set, the ordinary allocator */
  ASSUME_ANCESTOR,     /* `other` is an ancestor of `class_id` exactly if `value` is set */
  ASSUME_FAST_PATHS,   /* none of the groups in `value` has been redefined */
  ASSUME_NO_READER_ALIAS, /* the unit of `code` has no name that is an alias of `binding` or its like */
  ASSUME_UNREFINED,       /* no refinement has any method; or if `value` is set, any that `code` names */
  ASSUME_UNREFINED_SCOPE, /* none is active around the evaluated text of `code` */
  /* These only fetch something. */
  LINK_CODE,
  LINK_STRING, /* string `other` of the unit of `code`, in the encoding that its string `value` names */
  LINK_BIGNUM, /* from the digits in string `other` */
  LINK_GLOBAL,
} AssumptionKind;

typedef struct Assumption {
  uint8_t kind, method_kind;
  uint8_t visibility;
  uint32_t class_id;
  int32_t other;
  CodeReference code;
  Symbol name;
  VALUE value;
} Assumption;

typedef struct NativeFunction {
  bool is_valid;   /* its assumptions hold */
  bool is_retired; /* it exited too often to be worth entering */
  uint32_t exit_count;
  uint64_t refused_at; /* the value of `native_changes` when its assumptions last failed */
  int32_t refused_by;  /* the first that did */
  long window_start;
  const NativeProgram *program;
  const int32_t *assumptions; /* ended by -1 */
  const int32_t *callees;     /* those whose assumptions are among its own, ended by -1 */
} NativeFunction;

struct NativeProgram {
  const NativeProgram *base; /* whose symbols and classes it goes on from; NULL for the first */
  /* Their values are known at build time. Each is its number and its length, as in an image, then its bytes. */
  const char *symbols;
  int symbol_count;
  const NativeEntry *entries; /* sorted */
  int entry_count;
  const PredictedClass *classes;
  int class_count;
  const Assumption *assumptions;
  VALUE *links; /* for each assumption, what it found: the Method, the constant or `undefined`, and so on */
  uint8_t *states;
  int assumption_count;
  NativeFunction *functions;
  int function_count;
  const char *const *reasons; /* for exits */
  const AwaitedUnit *awaited;
  int awaited_count;
  bool keeps_all_locals; /* even those that only a Binding could read */
};

#define PROGRAM_LIMIT 64

/* The modules: the tiers of the core's native code, then the program's, then those that were loaded; ended by NULL. */
extern const NativeProgram *native_programs[];
#define EACH_PROGRAM(name) for (const NativeProgram *const *each_ = native_programs, *name; (name = *each_); each_++)

extern int native_loaded_count;

/* The last `native_loaded_count` of those. */
const NativeProgram *const *native_loaded_programs(void);

/* Loading: each of these may refuse. After `native_add` its entries come before those of earlier modules. */
bool native_has_room(void);
bool native_symbols_place(const NativeProgram *native);
bool classes_place(const NativeProgram *native);
void native_add(const NativeProgram *native);

/* None of its functions is entered again, and those that are running exit. */
void native_retire(const NativeProgram *native);

/* Marks the links and the predicted classes, so it needs the write barrier when one changes. */
extern Foreign *native_links_holder;

/* Counts the changes after which running native code must look again at what it knew. */
extern uint64_t native_changes;

void native_boot(void);
Entry native_entry(int32_t unit, int32_t index);
NativeLoop native_loop_entry(const Code *code, long instruction);

bool is_predicted_as(const Module *module, const PredictedClass *predicted);

/* These give NULL if there is no such prediction. */
const PredictedClass *native_class_for(const Module *module);
const PredictedClass *native_class_in(const NativeProgram *native, uint32_t id);
const PredictedClass *native_class_with_id(uint32_t id);
uint32_t native_class_id_limit(void);

/* Call this after changing a method or a constant of this name; or with nil after a rare change, to check everything. */
void native_recheck(Symbol name);

/* Call these after giving a class its predicted id, after changing a module's chain, and after numbering a unit. */
void native_recheck_class(const Module *module);
void native_recheck_heirs(Module *module, const Array *old_chain);
void native_recheck_unit(const Unit *unit);

/* Call this when a refinement gets a method of a name that none had. */
void native_name_refined(void);

/* Call this before running a file's or a class's body. */
void native_scope_entered(Code *body, const Lexical *lexical);

/* Call this when a method with this code is given another lexical scope. */
void native_scope_copied(Code *code);

/* Not COLD, though it is rare: gcc would take all the code after the test below for cold too. */
bool native_verify(NativeFunction *function);
static ALWAYS_INLINE bool native_may_enter(NativeFunction *function) {
  return LIKELY(function->is_valid && !function->is_retired) || native_verify(function);
}

void exits_boot(void);
