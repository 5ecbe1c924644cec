/* Encodings' names. */
#include "object/ivar.h"
#include "string/bytes.h"

#include <langinfo.h>
#include <locale.h>
#include <strings.h>

int encoding_total = ENCODING_COUNT;

int encoding_named(const char *name, long length) {
  if (length == 5 && (same_bytes(name, "UTF-8", 5) || same_bytes(name, "utf-8", 5))) return ENCODING_UTF8;
  for (int encoding = 0; encoding < encoding_total; encoding++) {
    for (const char *known = encoding_table[encoding].names; *known;) {
      long known_length = strcspn(known, " ");
      if (known_length == length && strncasecmp(known, name, length) == 0) return encoding;
      known += known_length + (known[known_length] == ' ');
    }
  }
  return -1;
}

/* Of an instance of Encoding, whose slots core/encoding/encoding.rb declares. */
PRIMITIVE(reads, range = 0..255) long encoding_object_index(Object *encoding) { return unbox_fixnum(encoding->slots[0]); }
PRIMITIVE(reads) String *encoding_object_name(Object *encoding) { return (String *)encoding->slots[1]; }

long encoding_find(String *name) { return encoding_named(name->bytes, name->length); }

bool encoding_is_ascii_compatible(int encoding) { return encoding_extends_ascii(encoding); }

String *encoding_name(long encoding) {
  const char *names = encoding_table[encoding].names;
  return string_new(names, strcspn(names, " "), ENCODING_US_ASCII);
}

String *encoding_label(long encoding) {
  static const char binary[] = "BINARY (ASCII-8BIT)";
  return encoding == ENCODING_BINARY ? string_new(binary, sizeof binary - 1, ENCODING_US_ASCII)
                                     : encoding_name(encoding);
}

String *encoding_names(long encoding) {
  const char *names = encoding_table[encoding].names;
  return string_new(names, strlen(names), ENCODING_US_ASCII);
}

/* The name of the environment's character set. */
PRIMITIVE(allocates) String *locale_charmap(void) {
  locale_t locale = newlocale(LC_CTYPE_MASK, "", (locale_t)0);
  String *name = string_from_c(locale ? nl_langinfo_l(CODESET, locale) : nl_langinfo(CODESET), ENCODING_US_ASCII);
  if (locale) freelocale(locale);
  return name;
}
