"""Compiles a file's methods to C that works on CRuby's own objects, where they lie.

Nothing is promised of a value, so each operation is a fast path with the real call behind it. What has no fast path
stays Ruby, as a small method that the C calls. Hints and estimates only choose among translations that mean the same.
"""
