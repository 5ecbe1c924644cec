"""Chooses what to compile, builds its SSA form, and optimizes that."""
