/* Psych::Parser: libyaml's events as calls of a handler. */
#include "heap/vector.h"
#include "library/yaml.h"

/* About what libyaml allocates for its buffers. */
#define STREAM_WEIGHT 65536

YamlLibrary yaml;

/* Finds the functions in a SharedLibrary, and returns that. */
PRIMITIVE(calls, result = library) VALUE yaml_link(Frame *frame, VALUE library) {
  VALUE address;
#define LINK(result, name, ...) \
  if (!(address = CALL_METHOD(frame, library, "function", SYMBOL("yaml_" #name)))) return UNWIND; \
  yaml.name = (void *)unbox_fixnum(address);
  YAML_FUNCTIONS(LINK)
#undef LINK
  return library;
}

void *yaml_stream_new(const ForeignType *type, size_t size, VALUE peer) {
  YamlStream *stream = foreign_new(type, size);
  stream->peer = peer;
  heap_count_external(STREAM_WEIGHT);
  return stream;
}

void yaml_stream_mark(Foreign *stream) { heap_mark(((YamlStream *)stream)->peer); }

typedef struct Parser {
  YamlStream stream;
  YamlParser state;
} Parser;

static void parser_finalize(Foreign *parser) { yaml.parser_delete(&((Parser *)parser)->state); }

static const ForeignType parser_type = {"YAML parser", yaml_stream_mark, parser_finalize};

static int read_more(void *data, char *buffer, size_t size, size_t *count) {
  YamlStream *stream = data;
  VALUE text = CALL_METHOD(stream->frame, stream->peer, "read", box_fixnum(size));
  *count = 0;
  if (text == NIL) return true;
  if (text != UNWIND && (!is_string(text) || (size_t)((String *)text)->length > size))
    text = raise_error(stream->frame, "TypeError", "read must return a String of at most %zu bytes", size);
  if ((stream->is_unwinding = text == UNWIND)) return false;
  memcpy(buffer, ((String *)text)->bytes, *count = ((String *)text)->length);
  return true;
}

/* `source` is a String that nothing changes, or has a `read` method. `encoding` is one of Psych::Parser's constants. */
PRIMITIVE(allocates) Foreign *yaml_parser_new(VALUE source, long encoding) {
  Parser *parser = yaml_stream_new(&parser_type, sizeof *parser, source);
  if (!yaml.parser_initialize(&parser->state)) out_of_memory();
  yaml.parser_set_encoding(&parser->state, encoding);
  const String *text = (String *)source;
  if (is_string(source)) yaml.parser_set_input_string(&parser->state, text->length ? text->bytes : "", text->length);
  else yaml.parser_set_input(&parser->state, read_more, parser);
  return &parser->stream.foreign;
}

static VALUE text_or_nil(const char *text) {
  return text ? (VALUE)string_new(text, strlen(text), ENCODING_UTF8) : NIL;
}

static long describe_document(const YamlEvent *event, VALUE *values) {
  Array *version = array_new(2), *tags = array_new(0);
  if (event->document.version) {
    array_push(version, box_fixnum(event->document.version->major));
    array_push(version, box_fixnum(event->document.version->minor));
  }
  for (const YamlTag *tag = event->document.tags; tag != event->document.tags_end; tag++)
    array_push(tags, (VALUE)array_from((VALUE[]){text_or_nil(tag->handle), text_or_nil(tag->prefix)}, 2));
  values[0] = (VALUE)version;
  values[1] = (VALUE)tags;
  values[2] = box_bool(event->document.is_implicit);
  return 3;
}

/* Fills in the arguments of the handler's method, and returns their count. */
static long describe(const YamlEvent *event, VALUE *values) {
  switch (event->type) {
  case YAML_SCALAR:
    values[0] = (VALUE)string_new(event->scalar.value, event->scalar.length, ENCODING_UTF8);
    values[1] = text_or_nil(event->scalar.anchor);
    values[2] = text_or_nil(event->scalar.tag);
    values[3] = box_bool(event->scalar.is_plain);
    values[4] = box_bool(event->scalar.is_quoted);
    values[5] = box_fixnum(event->scalar.style);
    return 6;
  case YAML_START_SEQUENCE:
  case YAML_START_MAPPING:
    values[0] = text_or_nil(event->collection.anchor);
    values[1] = text_or_nil(event->collection.tag);
    values[2] = box_bool(event->collection.is_implicit);
    values[3] = box_fixnum(event->collection.style);
    return 4;
  case YAML_ALIAS:
    values[0] = text_or_nil(event->collection.anchor);
    return 1;
  case YAML_START_STREAM:
    values[0] = box_fixnum(event->encoding);
    return 1;
  case YAML_START_DOCUMENT:
    return describe_document(event, values);
  case YAML_END_DOCUMENT:
    values[0] = box_bool(event->is_implicit_end);
    return 1;
  default:
    return 0;
  }
}

/* Calls the handler for each event up to the stream's end. `names` has the method for each YamlEventType, and
 * `encoding` is the one to convert text to, or nil. False after a syntax error. */
PRIMITIVE(calls, result = bool)
VALUE yaml_parser_run(Frame *frame, Foreign *foreign, VALUE handler, Array *names, VALUE encoding) {
  Parser *parser = (Parser *)foreign;
  parser->stream.frame = frame;
  for (YamlEventType type = YAML_EMPTY; type != YAML_END_STREAM;) {
    YamlEvent event;
    if (!yaml.parser_parse(&parser->state, &event)) return parser->stream.is_unwinding ? UNWIND : FALSE_VALUE;
    VALUE values[6];
    long count = describe(&event, values);
    YamlMark start = event.start, end = event.end;
    type = event.type;
    yaml.event_delete(&event);
    for (long index = 0; encoding != NIL && index < count; index++) {
      if (is_string(values[index]) && (values[index] = CALL_METHOD(frame, values[index], "encode", encoding)) == UNWIND)
        return UNWIND;
    }
    if (CALL_METHOD(frame, handler, "event_location", box_fixnum(start.line), box_fixnum(start.column),
                    box_fixnum(end.line), box_fixnum(end.column)) == UNWIND)
      return UNWIND;
    if (call_method(frame, handler, array_at(names, type), count, values, NIL) == UNWIND) return UNWIND;
  }
  return TRUE_VALUE;
}

/* [index, line, column] */
PRIMITIVE(allocates) Array *yaml_parser_mark(Foreign *parser) {
  YamlMark mark = ((Parser *)parser)->state.mark;
  return array_from((VALUE[]){box_fixnum(mark.index), box_fixnum(mark.line), box_fixnum(mark.column)}, 3);
}

/* [line, column, offset, problem, context] */
PRIMITIVE(allocates) Array *yaml_parser_problem(Foreign *parser) {
  const YamlParser *state = &((Parser *)parser)->state;
  const VALUE details[] = {
    box_fixnum(state->context_mark.line + 1), box_fixnum(state->context_mark.column + 1),
    box_fixnum(state->problem_offset), text_or_nil(state->problem), text_or_nil(state->context),
  };
  return array_from(details, sizeof details / sizeof(VALUE));
}
