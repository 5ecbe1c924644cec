/* Psych::Emitter: events for libyaml to write to an IO. Names and text are Strings of UTF-8, and a name may be nil. */
#include "heap/vector.h"
#include "library/yaml.h"
#include "string/bytes.h"

typedef struct Emitter {
  YamlStream stream;
  YamlEmitter state;
} Emitter;

static void emitter_finalize(Foreign *emitter) { yaml.emitter_delete(&((Emitter *)emitter)->state); }

static const ForeignType emitter_type = {"YAML emitter", yaml_stream_mark, emitter_finalize};

static int write_out(void *data, const char *bytes, size_t length) {
  YamlStream *stream = data;
  VALUE text = (VALUE)string_new(bytes, length, ENCODING_UTF8);
  stream->is_unwinding |= CALL_METHOD(stream->frame, stream->peer, "write", text) == UNWIND;
  return !stream->is_unwinding;
}

PRIMITIVE(allocates) Foreign *yaml_emitter_new(VALUE io) {
  Emitter *emitter = yaml_stream_new(&emitter_type, sizeof *emitter, io);
  if (!yaml.emitter_initialize(&emitter->state)) out_of_memory();
  yaml.emitter_set_unicode(&emitter->state, true);
  yaml.emitter_set_output(&emitter->state, write_out, emitter);
  return &emitter->stream.foreign;
}

PRIMITIVE(writes) void yaml_emitter_configure(Foreign *emitter, long indentation, long width, bool is_canonical) {
  yaml.emitter_set_indent(&((Emitter *)emitter)->state, indentation);
  yaml.emitter_set_width(&((Emitter *)emitter)->state, width);
  yaml.emitter_set_canonical(&((Emitter *)emitter)->state, is_canonical);
}

/* libyaml takes the event over. It makes none from text that is not valid. */
static VALUE emit(Frame *frame, Foreign *foreign, YamlEvent *event, bool is_made) {
  Emitter *emitter = (Emitter *)foreign;
  if (!is_made) return raise_error(frame, "ArgumentError", "invalid byte sequence in UTF-8");
  if (emitter->stream.frame) {
    yaml.event_delete(event);
    return raise_error(frame, "RuntimeError", "the emitter is already writing");
  }
  emitter->stream.frame = frame;
  emitter->stream.is_unwinding = false;
  bool is_emitted = yaml.emitter_emit(&emitter->state, event);
  emitter->stream.frame = NULL;
  if (emitter->stream.is_unwinding) return UNWIND;
  return is_emitted ? NIL : raise_error(frame, "RuntimeError", "%s", emitter->state.problem ?: "cannot emit YAML");
}

static const char *name_of(VALUE name) { return is_string(name) ? string_to_c((String *)name) : NULL; }

/* For the end of a stream, a sequence or a mapping, which have no fields. `type` is a YamlEventType. */
PRIMITIVE(calls, result = nil) VALUE yaml_emit_end(Frame *frame, Foreign *emitter, long type) {
  return emit(frame, emitter, &(YamlEvent){.type = type}, true);
}

PRIMITIVE(calls, result = nil) VALUE yaml_emit_stream(Frame *frame, Foreign *emitter, long encoding) {
  YamlEvent event;
  return emit(frame, emitter, &event, yaml.stream_start_event_initialize(&event, encoding));
}

/* `major` is negative for no version, and `tags` has handles and prefixes in turn. */
PRIMITIVE(calls, result = nil)
VALUE yaml_emit_document(Frame *frame, Foreign *emitter, long major, long minor, Array *tags, bool is_implicit) {
  const char **names = allocate_bytes((tags->length + 1) * sizeof *names); /* `tags` keeps the text alive */
  for (long index = 0; index < tags->length; index++) names[index] = name_of(array_get(tags, index));
  YamlTag *first = (YamlTag *)names;
  YamlVersion *version = major < 0 ? NULL : &(YamlVersion){major, minor};
  YamlEvent event;
  bool is_made = yaml.document_start_event_initialize(&event, version, first, first + tags->length / 2, is_implicit);
  return emit(frame, emitter, &event, is_made);
}

PRIMITIVE(calls, result = nil) VALUE yaml_emit_document_end(Frame *frame, Foreign *emitter, bool is_implicit) {
  YamlEvent event;
  return emit(frame, emitter, &event, yaml.document_end_event_initialize(&event, is_implicit));
}

PRIMITIVE(calls, result = nil) VALUE yaml_emit_alias(Frame *frame, Foreign *emitter, String *anchor) {
  YamlEvent event;
  return emit(frame, emitter, &event, yaml.alias_event_initialize(&event, string_to_c(anchor)));
}

PRIMITIVE(calls, result = nil)
VALUE yaml_emit_scalar(Frame *frame, Foreign *emitter, String *text, VALUE anchor, VALUE tag, bool is_plain,
                       bool is_quoted, long style) {
  if (text->length > INT32_MAX) return raise_error(frame, "ArgumentError", "scalar is too long");
  YamlEvent event;
  bool is_made = yaml.scalar_event_initialize(&event, name_of(anchor), name_of(tag), text->length ? text->bytes : "",
                                              text->length, is_plain, is_quoted, style);
  return emit(frame, emitter, &event, is_made);
}

PRIMITIVE(calls, result = nil)
VALUE yaml_emit_collection(Frame *frame, Foreign *emitter, bool is_mapping, VALUE anchor, VALUE tag, bool is_implicit,
                           long style) {
  __auto_type initialize = is_mapping ? yaml.mapping_start_event_initialize : yaml.sequence_start_event_initialize;
  YamlEvent event;
  return emit(frame, emitter, &event, initialize(&event, name_of(anchor), name_of(tag), is_implicit, style));
}
