"""`pyrope ext`: compiles the self-contained methods of a file for CRuby to load. See docs/extensions.md."""
