/* Runs an exit's script, then the frames that it rebuilt. */
#include "native/exit.h"

#include "native/exit_counts.h"
#include "native/support.h"
#include "profile/observations.h"
#include "tiering/sampler.h"
#include "vm/image.h"
#include "vm/tracing.h"
#include "vm/units.h"

VALUE native_boxed_result;

typedef struct RebuiltFrame {
  Environment *environment;
  int32_t instruction, result_register;
  VALUE replacement;
} RebuiltFrame;

typedef struct Exit {
  const uint8_t *cursor;
  const VALUE *live, *links;
  Array *made;
  long resumption;
  VALUE result;
  RebuiltFrame *frames;
  long frame_count;
} Exit;

static long next(Exit *exit) { return read_integer(&exit->cursor); }

static VALUE next_value(Exit *exit) {
  long tag = next(exit), number = next(exit);
  switch (tag) {
  case VALUE_BOXED: return exit->live[number];
  case VALUE_SLOT: return or_nil(exit->live[number]);
  case VALUE_WORD: return box_word(exit->live[number]);
  case VALUE_FLOAT: return box_float(float_from_bits(exit->live[number]));
  case VALUE_BOOL: return box_bool(exit->live[number]);
  case VALUE_WORD_CONSTANT: return box_word(number);
  case VALUE_FLOAT_CONSTANT: return box_float(float_from_bits(number));
  case VALUE_LINK: return exit->links[number];
  case VALUE_MODULE: return (VALUE)class_table[number];
  case VALUE_MAIN: return main_object();
  case VALUE_MADE: return array_get(exit->made, number);
  default: return number;
  }
}

/* A script says UNWIND where it has no value to give. */
static VALUE given_or(VALUE given, VALUE otherwise) { return given == UNWIND ? otherwise : given; }

static VALUE make_object(Exit *exit) {
  uint32_t class_id = next(exit);
  Object *object = instance_new(class_table[class_id]);
  object->header.detail = next(exit);
  object->header.flags = next(exit) ? FLAG_FROZEN : 0;
  return (VALUE)object;
}

static VALUE make_array(Exit *exit) {
  long length = next(exit);
  Array *array = array_new(length);
  array_resize(array, length);
  return (VALUE)array;
}

static VALUE make_string(Exit *exit) {
  const String *literal = (const String *)next_value(exit);
  return (VALUE)string_from_literal(literal, next(exit));
}

static VALUE make_proc(Exit *exit) {
  Environment *outer = (Environment *)next_value(exit);
  CodeReference code;
  code.unit = next(exit);
  code.index = next(exit);
  return (VALUE)proc_with(outer, referenced_code(code), unbox_fixnum(next_value(exit)));
}

static VALUE make_hash(Exit *exit) {
  Hash *hash = hash_new();
  for (long count = next(exit); count > 0; count--) table_set(hash, next_value(exit), NIL);
  return (VALUE)hash;
}

/* The locals that no step stores were dead. A Binding refuses to read `undefined`, where nil would be a wrong answer. */
static VALUE make_environment(Exit *exit) {
  Callable *callee = (Callable *)next_value(exit);
  Environment *environment = environment_allocate(callee, next_value(exit), NIL);
  for (long index = 0; index < callee->code->linked->signature.local_count; index++)
    environment->registers[FIRST_LOCAL_REGISTER + index] = UNDEFINED;
  return (VALUE)environment;
}

static VALUE make_jump(Exit *exit) {
  JumpKind kind = next(exit);
  return (VALUE)jump_new(kind, next_value(exit), NIL);
}

static VALUE *field_of(VALUE target, long index) {
  switch (header_of(target)->type) {
  case TYPE_HASH: return &((Hash *)target)->entries[index].value;
  case TYPE_JUMP: return &((Jump *)target)->value;
  default: return &((Environment *)target)->registers[index];
  }
}

static void store(Exit *exit) {
  VALUE target = next_value(exit);
  long index = next(exit);
  VALUE value = next_value(exit);
  if (header_of(target)->type == TYPE_OBJECT) slot_store((Object *)target, index, value);
  else if (is_array(target)) array_set((Array *)target, index, value);
  else store_reference((void *)target, field_of(target, index), value);
}

static void add_frame(Exit *exit) {
  RebuiltFrame *frame = &exit->frames[exit->frame_count++];
  frame->environment = (Environment *)next_value(exit);
  frame->instruction = next(exit);
  frame->result_register = next(exit);
  frame->replacement = next_value(exit);
}

/* It counts against the user's instruction, though it may have come from core code that was inlined there. */
static void note_misprediction(const Exit *exit) {
  if (!units_are_tracked) return;
  sampler_note_exit();
  const RebuiltFrame *frame = &exit->frames[exit->frame_count - 1];
  while (frame >= exit->frames && code_is_core(frame->environment->callee->code)) frame--;
  if (frame >= exit->frames) observe_exit(frame->environment->callee->code, frame->instruction);
}

static void run_script(Exit *exit, NativeFunction *function, const char *script, const VALUE *live) {
  VALUE result = native_boxed_result;
  *exit = (Exit){.cursor = (const uint8_t *)script, .live = live, .links = function->program->links, .made = array_new(ARRAY_INLINE_LIMIT)};
  exit->resumption = next(exit);
  if (exit->resumption == RESUME_AFTER_PLAINLY) exit->resumption = RESUME_AFTER;
  const char *reason = function->program->reasons[next(exit)];
  exit->frames = heap_allocate(CONTENTS_VALUES, next(exit) * sizeof(RebuiltFrame));
  for (long step; (step = next(exit)) != STEP_END;) {
    switch (step) {
    case STEP_OBJECT: array_push(exit->made, make_object(exit)); break;
    case STEP_ARRAY: array_push(exit->made, make_array(exit)); break;
    case STEP_ENVIRONMENT: array_push(exit->made, make_environment(exit)); break;
    case STEP_HASH: array_push(exit->made, make_hash(exit)); break;
    case STEP_SYMBOL_PROC: array_push(exit->made, (VALUE)symbol_proc(next_value(exit))); break;
    case STEP_JUMP: array_push(exit->made, make_jump(exit)); break;
    case STEP_PROC: array_push(exit->made, make_proc(exit)); break;
    case STEP_STRING: array_push(exit->made, make_string(exit)); break;
    case STEP_STORE: store(exit); break;
    case STEP_CLOSE: environment_close((Environment *)next_value(exit)); break;
    case STEP_FRAME: add_frame(exit); break;
    }
  }
  if (exit->resumption == RESUME_AFTER) exit->result = result == UNWIND ? UNWIND : given_or(next_value(exit), result);
  const RebuiltFrame *innermost = &exit->frames[exit->frame_count - 1];
  bool is_unwinding = exit->resumption == RESUME_AFTER && exit->result == UNWIND;
  bool is_misprediction = !is_unwinding && exit->resumption != RESUME_INTERRUPTED && exit->resumption != RESUME_PLANNED;
  if (is_misprediction) note_misprediction(exit);
  exit_count(function, script, is_unwinding ? "unwinding" : reason, innermost->environment->callee->code, innermost->instruction, is_misprediction);
}

static VALUE finish_frame(Frame *caller, const Exit *exit, long depth);

/* Runs what is inside this frame, and leaves `frame->position` where the VM goes on. False if it is to unwind there. */
static bool catch_up(Frame *frame, const Exit *exit, long depth) {
  const RebuiltFrame *rebuilt = &exit->frames[depth];
  const Linked *linked = rebuilt->environment->callee->code->linked;
  frame->position = code_instruction(linked, rebuilt->instruction);
  bool is_innermost = depth + 1 == exit->frame_count;
  if (is_innermost && exit->resumption != RESUME_AFTER) return exit->resumption != RESUME_INTERRUPTED || pay_attention(frame) != UNWIND;
  VALUE result = is_innermost ? exit->result : finish_frame(frame, exit, depth + 1);
  if (result == UNWIND) return false;
  if (rebuilt->result_register != NO_REGISTER) rebuilt->environment->registers[rebuilt->result_register] = given_or(rebuilt->replacement, result);
  frame->position = code_instruction(linked, rebuilt->instruction + 1);
  return true;
}

static VALUE finish_frame(Frame *caller, const Exit *exit, long depth) {
  Frame frame = {caller, NULL, exit->frames[depth].environment};
  bool goes_on = catch_up(&frame, exit, depth);
  return vm_run(caller, frame.environment, frame.position, !goes_on);
}

VALUE native_exit(Frame *caller, NativeFunction *function, const char *script, const VALUE *live) {
  const uint8_t *cursor = (const uint8_t *)script;
  if (read_integer(&cursor) == RESUME_AFTER_PLAINLY && native_boxed_result == UNWIND && !(wanted_events & INSTRUCTION_EVENTS)) return UNWIND;
  Exit exit;
  run_script(&exit, function, script, live);
  return finish_frame(caller, &exit, 0);
}

VALUE native_exit_loop(Frame *frame, NativeFunction *function, const char *script, const VALUE *live) {
  Exit exit;
  run_script(&exit, function, script, live);
  return catch_up(frame, &exit, 0) ? UNDEFINED : UNWIND;
}

ValueOutcome native_exit_value(Frame *caller, NativeFunction *function, const char *script, const VALUE *live) {
  uint64_t changes = native_changes;
  native_boxed_result = native_exit(caller, function, script, live);
  return (ValueOutcome){native_boxed_result, native_boxed_result != UNWIND && changes == native_changes};
}

WordOutcome native_exit_word(Frame *caller, NativeFunction *function, const char *script, const VALUE *live) {
  ValueOutcome boxed = native_exit_value(caller, function, script, live);
  return (WordOutcome){unbox_fixnum(boxed.value), boxed.is_normal && is_fixnum(boxed.value)};
}

FloatOutcome native_exit_float(Frame *caller, NativeFunction *function, const char *script, const VALUE *live) {
  ValueOutcome boxed = native_exit_value(caller, function, script, live);
  bool is_normal = boxed.is_normal && is_float(boxed.value);
  return (FloatOutcome){is_normal ? unbox_float(boxed.value) : 0, is_normal};
}
