"""What Pyrope supplies in place of Ruby's own libraries. The core has the same tables, as `Internal::Libraries`."""

# What `$LOADED_FEATURES` starts with.
PRELOADED = [
    *("enumerator.so", "thread.rb", "fiber.so", "rational.so", "complex.so"),
    *("ruby2_keywords.rb", "set.rb", "pathname.so"),
]

# Native libraries that stand in for the standard library's Ruby files of the same names.
REPLACEMENTS = ["rbconfig.rb"]

# The feature that a native library needs before it, and the one that it needs after it.
PREREQUISITES = {
    **dict.fromkeys(("digest/bubblebabble", "digest/md5", "digest/sha1", "digest/rmd160", "openssl"), "digest"),
    **dict.fromkeys(("bigdecimal/util", "bigdecimal/math"), "bigdecimal"),
    **dict.fromkeys(("zlib", "io/console"), "stringio"),
}
COMPANIONS = {
    "json/ext/generator": "json/ext/generator/state",
    "ripper": "pyrope/prism_ripper",
    "strscan": "strscan/strscan",
    "psych": "psych/syntax_error",
}
