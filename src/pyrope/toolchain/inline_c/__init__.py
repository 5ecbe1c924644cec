"""Compiles the C that users write in their Ruby files. docs/inline-c.md describes it."""
