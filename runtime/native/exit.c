/* Runs an exit's script, then the frames that it rebuilt. */
#include "native/exit.h"

#include "native/exit_counts.h"
#include "pyrope.h"
#include "vm/image.h"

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

static VALUE float_of_bits(VALUE bits) { return float_from_bytes((const char *)&bits); }

static VALUE next_value(Exit *exit) {
  long tag = next(exit), number = next(exit);
  switch (tag) {
  case VALUE_BOXED: return exit->live[number];
  case VALUE_WORD: return box_word(exit->live[number]);
  case VALUE_FLOAT: return float_of_bits(exit->live[number]);
  case VALUE_BOOL: return box_bool(exit->live[number]);
  case VALUE_WORD_CONSTANT: return box_word(number);
  case VALUE_FLOAT_CONSTANT: return float_of_bits(number);
  case VALUE_LINK: return exit->links[number];
  case VALUE_MODULE: return (VALUE)class_table[number];
  case VALUE_MAIN: return main_object();
  case VALUE_MADE: return exit->made->items[number];
  default: return number;
  }
}

static VALUE make_object(Exit *exit) {
  uint32_t class_id = next(exit);
  Object *object = object_new(class_id, class_table[class_id]->capacity);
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

static VALUE make_proc(Exit *exit) {
  Environment *outer = (Environment *)next_value(exit);
  VALUE self = next_value(exit);
  CodeReference code;
  code.unit = next(exit);
  code.index = next(exit);
  Proc *proc = proc_new(outer, referenced_code(code), false);
  proc->self = self;
  proc->callable.header.detail = next(exit);
  return (VALUE)proc;
}

static void store(Exit *exit) {
  VALUE target = next_value(exit);
  long index = next(exit);
  VALUE value = next_value(exit);
  VALUE *fields = is_array(target) ? ((Array *)target)->items : has_type(target, TYPE_OBJECT) ? ((Object *)target)->slots : ((Environment *)target)->registers;
  store_reference((void *)target, &fields[index], value);
}

static void add_frame(Exit *exit) {
  RebuiltFrame *frame = &exit->frames[exit->frame_count++];
  frame->environment = (Environment *)next_value(exit);
  frame->instruction = next(exit);
  frame->result_register = next(exit);
  frame->replacement = next_value(exit);
}

static void run_script(Exit *exit, NativeFunction *function, const char *script, const VALUE *live) {
  *exit = (Exit){.cursor = (const uint8_t *)script, .live = live, .links = function->program->links, .made = array_new(ARRAY_INLINE_LIMIT)};
  const char *reason = (const char *)exit->cursor;
  exit->cursor += strlen(reason) + 1;
  exit->resumption = next(exit);
  exit->frames = heap_allocate(CONTENTS_VALUES, next(exit) * sizeof(RebuiltFrame));
  for (long step; (step = next(exit)) != STEP_END;) {
    switch (step) {
    case STEP_OBJECT: array_push(exit->made, make_object(exit)); break;
    case STEP_ARRAY: array_push(exit->made, make_array(exit)); break;
    case STEP_ENVIRONMENT: array_push(exit->made, (VALUE)environment_allocate((Callable *)next_value(exit), NIL, NIL)); break;
    case STEP_PROC: array_push(exit->made, make_proc(exit)); break;
    case STEP_STRING: array_push(exit->made, (VALUE)string_from_literal((String *)next_value(exit))); break;
    case STEP_STORE: store(exit); break;
    case STEP_CLOSE: environment_close((Environment *)next_value(exit)); break;
    case STEP_FRAME: add_frame(exit); break;
    }
  }
  if (exit->resumption == RESUME_AFTER) exit->result = next_value(exit);
  const RebuiltFrame *innermost = &exit->frames[exit->frame_count - 1];
  bool is_unwinding = exit->resumption == RESUME_AFTER && exit->result == UNWIND;
  bool is_misprediction = !is_unwinding && exit->resumption != RESUME_INTERRUPTED;
  exit_count(function, script, is_unwinding ? "unwinding" : reason, innermost->environment->callee->code, innermost->instruction, is_misprediction);
}

static VALUE finish_frame(Frame *caller, const Exit *exit, long depth);

/* Runs what is inside this frame, and leaves `frame->position` where the VM goes on. False if it is to unwind there. */
static bool catch_up(Frame *frame, const Exit *exit, long depth) {
  const RebuiltFrame *rebuilt = &exit->frames[depth];
  const Linked *linked = rebuilt->environment->callee->code->linked;
  frame->position = code_instruction(linked, rebuilt->instruction);
  bool is_innermost = depth + 1 == exit->frame_count;
  if (is_innermost && exit->resumption != RESUME_AFTER) return exit->resumption == RESUME_BEFORE || pay_attention(frame) != UNWIND;
  VALUE result = is_innermost ? exit->result : finish_frame(frame, exit, depth + 1);
  if (result == UNWIND) return false;
  if (rebuilt->result_register != NO_REGISTER) rebuilt->environment->registers[rebuilt->result_register] = rebuilt->replacement ?: result;
  frame->position = code_instruction(linked, rebuilt->instruction + 1);
  return true;
}

static VALUE finish_frame(Frame *caller, const Exit *exit, long depth) {
  Frame frame = {caller, NULL, exit->frames[depth].environment};
  bool goes_on = catch_up(&frame, exit, depth);
  return vm_run(caller, frame.environment, frame.position, !goes_on);
}

VALUE native_exit(Frame *caller, NativeFunction *function, const char *script, const VALUE *live) {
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
