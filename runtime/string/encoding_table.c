/* The encodings and their names. */
#include "string/encoding.h"

#include <strings.h>

const EncodingEntry encoding_table[ENCODING_COUNT] = {
    {SCHEME_BYTES, "ASCII-8BIT BINARY"},
    {SCHEME_UTF8, "UTF-8 CP65001"},
    {SCHEME_ASCII, "US-ASCII ASCII ANSI_X3.4-1968 646"},
    {SCHEME_UTF16BE, "UTF-16BE UCS-2BE"},
    {SCHEME_UTF16LE, "UTF-16LE"},
    {SCHEME_UTF32BE, "UTF-32BE UCS-4BE"},
    {SCHEME_UTF32LE, "UTF-32LE UCS-4LE"},
    {SCHEME_DUMMY, "UTF-16"},
    {SCHEME_DUMMY, "UTF-32"},
    {SCHEME_UTF8, "UTF8-MAC UTF-8-MAC UTF-8-HFS"},
    {SCHEME_EUC_JP, "EUC-JP eucJP"},
    {SCHEME_SHIFT_JIS, "Windows-31J CP932 csWindows31J SJIS PCK"},
    {SCHEME_BIG5, "Big5"},
    {SCHEME_BIG5, "Big5-HKSCS Big5-HKSCS:2008"},
    {SCHEME_BIG5, "Big5-UAO"},
    {SCHEME_CESU8, "CESU-8"},
    {SCHEME_CP949, "CP949"},
    {SCHEME_EMACS_MULE, "Emacs-Mule"},
    {SCHEME_EUC_KR, "EUC-KR eucKR"},
    {SCHEME_EUC_TW, "EUC-TW eucTW"},
    {SCHEME_GB18030, "GB18030"},
    {SCHEME_GBK, "GBK CP936"},
    {SCHEME_BYTES, "ISO-8859-1 ISO8859-1"},
    {SCHEME_BYTES, "ISO-8859-2 ISO8859-2"},
    {SCHEME_BYTES, "ISO-8859-3 ISO8859-3"},
    {SCHEME_BYTES, "ISO-8859-4 ISO8859-4"},
    {SCHEME_BYTES, "ISO-8859-5 ISO8859-5"},
    {SCHEME_BYTES, "ISO-8859-6 ISO8859-6"},
    {SCHEME_BYTES, "ISO-8859-7 ISO8859-7"},
    {SCHEME_BYTES, "ISO-8859-8 ISO8859-8"},
    {SCHEME_BYTES, "ISO-8859-9 ISO8859-9"},
    {SCHEME_BYTES, "ISO-8859-10 ISO8859-10"},
    {SCHEME_BYTES, "ISO-8859-11 ISO8859-11"},
    {SCHEME_BYTES, "ISO-8859-13 ISO8859-13"},
    {SCHEME_BYTES, "ISO-8859-14 ISO8859-14"},
    {SCHEME_BYTES, "ISO-8859-15 ISO8859-15"},
    {SCHEME_BYTES, "ISO-8859-16 ISO8859-16"},
    {SCHEME_BYTES, "KOI8-R CP878"},
    {SCHEME_BYTES, "KOI8-U"},
    {SCHEME_SHIFT_JIS, "Shift_JIS"},
    {SCHEME_BYTES, "Windows-1250 CP1250"},
    {SCHEME_BYTES, "Windows-1251 CP1251"},
    {SCHEME_BYTES, "Windows-1252 CP1252"},
    {SCHEME_BYTES, "Windows-1253 CP1253"},
    {SCHEME_BYTES, "Windows-1254 CP1254"},
    {SCHEME_BYTES, "Windows-1257 CP1257"},
    {SCHEME_BYTES, "IBM437 CP437"},
    {SCHEME_BYTES, "IBM720 CP720"},
    {SCHEME_BYTES, "IBM737 CP737"},
    {SCHEME_BYTES, "IBM775 CP775"},
    {SCHEME_BYTES, "CP850 IBM850"},
    {SCHEME_BYTES, "IBM852"},
    {SCHEME_BYTES, "CP852"},
    {SCHEME_BYTES, "IBM855"},
    {SCHEME_BYTES, "CP855"},
    {SCHEME_BYTES, "IBM857 CP857"},
    {SCHEME_BYTES, "IBM860 CP860"},
    {SCHEME_BYTES, "IBM861 CP861"},
    {SCHEME_BYTES, "IBM862 CP862"},
    {SCHEME_BYTES, "IBM863 CP863"},
    {SCHEME_BYTES, "IBM864 CP864"},
    {SCHEME_BYTES, "IBM865 CP865"},
    {SCHEME_BYTES, "IBM866 CP866"},
    {SCHEME_BYTES, "IBM869 CP869"},
    {SCHEME_BYTES, "Windows-1258 CP1258"},
    {SCHEME_BYTES, "GB1988"},
    {SCHEME_BYTES, "macCentEuro"},
    {SCHEME_BYTES, "macCroatian"},
    {SCHEME_BYTES, "macCyrillic"},
    {SCHEME_BYTES, "macGreek"},
    {SCHEME_BYTES, "macIceland"},
    {SCHEME_BYTES, "macRoman"},
    {SCHEME_BYTES, "macRomania"},
    {SCHEME_BYTES, "macThai"},
    {SCHEME_BYTES, "macTurkish"},
    {SCHEME_BYTES, "macUkraine"},
    {SCHEME_BIG5, "CP950"},
    {SCHEME_BIG5, "CP951"},
    {SCHEME_DUMMY, "IBM037 ebcdic-cp-us"},
    {SCHEME_EMACS_MULE, "stateless-ISO-2022-JP"},
    {SCHEME_EUC_JP, "eucJP-ms euc-jp-ms"},
    {SCHEME_EUC_JP, "CP51932"},
    {SCHEME_EUC_JP, "EUC-JIS-2004 EUC-JISX0213"},
    {SCHEME_EUC_KR, "GB2312 EUC-CN eucCN"},
    {SCHEME_EUC_KR, "GB12345"},
    {SCHEME_DUMMY, "ISO-2022-JP ISO2022-JP"},
    {SCHEME_DUMMY, "ISO-2022-JP-2 ISO2022-JP2"},
    {SCHEME_DUMMY, "CP50220"},
    {SCHEME_DUMMY, "CP50221"},
    {SCHEME_BYTES, "Windows-1256 CP1256"},
    {SCHEME_BYTES, "Windows-1255 CP1255"},
    {SCHEME_BYTES, "TIS-620"},
    {SCHEME_BYTES, "Windows-874 CP874"},
    {SCHEME_SHIFT_JIS, "MacJapanese MacJapan"},
    {SCHEME_DUMMY, "UTF-7 CP65000"},
    {SCHEME_UTF8, "UTF8-DoCoMo"},
    {SCHEME_SHIFT_JIS, "SJIS-DoCoMo"},
    {SCHEME_UTF8, "UTF8-KDDI"},
    {SCHEME_SHIFT_JIS, "SJIS-KDDI"},
    {SCHEME_DUMMY, "ISO-2022-JP-KDDI"},
    {SCHEME_EMACS_MULE, "stateless-ISO-2022-JP-KDDI"},
    {SCHEME_UTF8, "UTF8-SoftBank"},
    {SCHEME_SHIFT_JIS, "SJIS-SoftBank"},
};

int encoding_named(const char *name, long length) {
  for (int encoding = 0; encoding < ENCODING_COUNT; encoding++) {
    for (const char *known = encoding_table[encoding].names; *known;) {
      long known_length = strcspn(known, " ");
      if (known_length == length && strncasecmp(known, name, length) == 0) return encoding;
      known += known_length + (known[known_length] == ' ');
    }
  }
  return -1;
}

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
