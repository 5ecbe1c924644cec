/* What the build embeds in a binary. */
#pragma once

#include "value.h"

typedef struct EmbeddedUnit {
  const uint8_t *image;
  /* For a core unit that is run on demand: the constants that it defines, each followed by a space, as in
   * "Rational Internal::Parser ". Otherwise NULL. */
  const char *autoloads;
} EmbeddedUnit;

typedef struct NativeProgram NativeProgram;

typedef struct Program {
  const EmbeddedUnit *units; /* the main file first; none in pyrope-ruby */
  int unit_count;
  const NativeProgram *native; /* NULL if there is no native code */
  const uint8_t *archive;      /* the other embedded files, or NULL: see loading/archive.c */
  bool joke;
  bool takes_binary_name; /* whether the main script goes by the name that the binary was started by */
} Program;

extern const Program program;
extern const EmbeddedUnit core_units[];
extern const int core_unit_count;

/* Whether the units that the core runs at every start have all run. */
extern bool has_booted;

extern int process_argc;
extern char **process_argv;

/* Makes the built-in classes and runs the core's units. False if that raised. */
bool boot(Frame *root);

/* Runs the core units that define a constant. */
VALUE core_autoload(Frame *frame, Module *module, Symbol name);

/* The top-level Code of each of the program's units. */
PRIMITIVE(allocates) Array *program_codes(void);
PRIMITIVE(allocates, result.elements = String) Array *program_arguments(void);
PRIMITIVE(pure) bool program_has_jokes(void);
PRIMITIVE(pure) static inline bool program_takes_binary_name(void) { return program.takes_binary_name; }
PRIMITIVE(pure) static inline bool program_has_native_code(void) { return program.unit_count > 0 && program.native; }
