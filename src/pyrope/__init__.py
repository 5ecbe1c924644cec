"""Pyrope compiles Ruby to a native binary."""
