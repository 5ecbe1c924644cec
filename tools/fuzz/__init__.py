"""Generated calls of the core library and its parsers, against CRuby."""
