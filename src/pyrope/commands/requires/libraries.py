"""What Pyrope supplies in place of Ruby's own libraries. The core has the same tables, as `Internal::Libraries`."""

# Pyrope has the native halves of these gems, so its own copy stands in for any version.
PROVIDED_GEMS = [
    *("bigdecimal", "bundler", "cgi", "date", "digest", "erb", "etc", "fcntl", "io-console", "io-wait", "json"),
    *("monitor", "openssl", "pathname", "psych", "set", "stringio", "strscan", "zlib"),
]

# What `$LOADED_FEATURES` starts with.
PRELOADED = [
    *("enumerator.so", "thread.rb", "fiber.so", "rational.so", "complex.so"),
    *("ruby2_keywords.rb", "set.rb", "pathname.so"),
]

# Native libraries that stand in for the standard library's Ruby files of the same names.
REPLACEMENTS = ["rubygems", "rubygems.rb", "bundler", "bundler/setup", "rbconfig.rb"]

# The feature that a native library needs before it, and the one that it needs after it.
PREREQUISITES = {
    "bundler/setup": "bundler",
    **dict.fromkeys(("digest/bubblebabble", "digest/md5", "digest/sha1", "digest/rmd160", "openssl"), "digest"),
    **dict.fromkeys(("bigdecimal/util", "bigdecimal/math"), "bigdecimal"),
    **dict.fromkeys(("zlib", "io/console"), "stringio"),
}
COMPANIONS = {
    "json/ext/generator": "json/ext/generator/state",
    "strscan": "strscan/strscan",
    "psych": "psych/syntax_error",
}
