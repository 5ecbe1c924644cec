"""Generates the interpreter's C, the assembler's methods and the reference page from the instruction table."""
