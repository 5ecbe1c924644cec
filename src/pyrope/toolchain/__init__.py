"""Building Pyrope itself, and driving the C compiler for the programs that it compiles."""
