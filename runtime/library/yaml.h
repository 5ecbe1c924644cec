/* The part of libyaml's interface that Psych needs. It is declared here because the library is optional: it is opened
 * when a program requires it, and need not be installed for the build. */
#pragma once

#include "pyrope.h"

typedef enum YamlEventType {
  YAML_EMPTY,
  YAML_START_STREAM,
  YAML_END_STREAM,
  YAML_START_DOCUMENT,
  YAML_END_DOCUMENT,
  YAML_ALIAS,
  YAML_SCALAR,
  YAML_START_SEQUENCE,
  YAML_END_SEQUENCE,
  YAML_START_MAPPING,
  YAML_END_MAPPING,
} YamlEventType;

typedef struct YamlMark {
  size_t index, line, column;
} YamlMark;

typedef struct YamlVersion {
  int major, minor;
} YamlVersion;

typedef struct YamlTag {
  const char *handle, *prefix;
} YamlTag;

typedef struct YamlEvent {
  YamlEventType type;
  union {
    int encoding, is_implicit_end;
    struct {
      const YamlVersion *version;
      const YamlTag *tags, *tags_end;
      int is_implicit;
    } document;
    struct {
      const char *anchor, *tag, *value;
      size_t length;
      int is_plain, is_quoted, style;
    } scalar;
    struct {
      const char *anchor, *tag;
      int is_implicit, style;
    } collection;
  };
  YamlMark start, end;
} YamlEvent;

/* The first fields of these two are public; `room` holds the rest, with some to spare. */
typedef struct YamlParser {
  int error;
  const char *problem;
  size_t problem_offset;
  int problem_value;
  YamlMark problem_mark;
  const char *context;
  YamlMark context_mark;
  void *reader[17];
  YamlMark mark;
  void *room[64];
} YamlParser;

typedef struct YamlEmitter {
  int error;
  const char *problem;
  void *room[96];
} YamlEmitter;

typedef int YamlReader(void *data, char *buffer, size_t size, size_t *count);
typedef int YamlWriter(void *data, const char *bytes, size_t length);

/* Each is the library's `yaml_` function of that name. */
#define YAML_FUNCTIONS(FUNCTION) \
  FUNCTION(int, parser_initialize, YamlParser *) \
  FUNCTION(void, parser_delete, YamlParser *) \
  FUNCTION(void, parser_set_encoding, YamlParser *, int) \
  FUNCTION(void, parser_set_input_string, YamlParser *, const char *, size_t) \
  FUNCTION(void, parser_set_input, YamlParser *, YamlReader *, void *) \
  FUNCTION(int, parser_parse, YamlParser *, YamlEvent *) \
  FUNCTION(void, event_delete, YamlEvent *) \
  FUNCTION(int, emitter_initialize, YamlEmitter *) \
  FUNCTION(void, emitter_delete, YamlEmitter *) \
  FUNCTION(void, emitter_set_output, YamlEmitter *, YamlWriter *, void *) \
  FUNCTION(void, emitter_set_unicode, YamlEmitter *, int) \
  FUNCTION(void, emitter_set_indent, YamlEmitter *, int) \
  FUNCTION(void, emitter_set_width, YamlEmitter *, int) \
  FUNCTION(void, emitter_set_canonical, YamlEmitter *, int) \
  FUNCTION(int, emitter_emit, YamlEmitter *, YamlEvent *) \
  FUNCTION(int, stream_start_event_initialize, YamlEvent *, int) \
  FUNCTION(int, document_start_event_initialize, YamlEvent *, YamlVersion *, YamlTag *, YamlTag *, int) \
  FUNCTION(int, document_end_event_initialize, YamlEvent *, int) \
  FUNCTION(int, alias_event_initialize, YamlEvent *, const char *) \
  FUNCTION(int, scalar_event_initialize, YamlEvent *, const char *, const char *, const char *, int, int, int, int) \
  FUNCTION(int, sequence_start_event_initialize, YamlEvent *, const char *, const char *, int, int) \
  FUNCTION(int, mapping_start_event_initialize, YamlEvent *, const char *, const char *, int, int)

typedef struct YamlLibrary {
#define DECLARE(result, name, ...) result (*name)(__VA_ARGS__);
  YAML_FUNCTIONS(DECLARE)
#undef DECLARE
} YamlLibrary;

extern YamlLibrary yaml;

/* What a parser and an emitter share. libyaml's callbacks run Ruby code from `frame`. */
typedef struct YamlStream {
  Foreign foreign;
  VALUE peer; /* the String or the IO */
  Frame *frame;
  bool is_unwinding;
} YamlStream;

void *yaml_stream_new(const ForeignType *type, size_t size, VALUE peer);
void yaml_stream_mark(Foreign *stream);
