"""The paths of the files that building Pyrope produces, and that the installed package uses."""

from pathlib import Path

BUILT = Path(__file__).parent.parent / "_built"

CAPI_DIGEST = BUILT / "capi/digest"
CAPI_INCLUDE = BUILT / "capi/include"
CAPI_NAMES = BUILT / "capi/libruby-names.a"
CAPI_SYMBOLS = BUILT / "capi/symbols.txt"
COMMANDS = BUILT / "bin"
CORE = BUILT / "core"
CORE_MANIFEST = CORE / "manifest.json"
HEADERS_DIGEST = BUILT / "headers.sha256"
INCLUDE = BUILT / "include"
INTERPRETER = BUILT / "pyrope-ruby"
LIBRARY = BUILT / "lib"
LICENCES = BUILT / "licences"
PRIMITIVES = BUILT / "primitives.json"
PRISM_LIBRARY = BUILT / "libprism.so"
RUNTIME_LIBRARY = BUILT / "libpyrope.a"
RUNTIME_SOURCES = BUILT / "runtime-sources.zip"
