"""Runs ruby/spec, and counts the passes against the examples that CRuby runs."""
