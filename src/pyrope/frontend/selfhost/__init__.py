"""Translates the front end from a subset of Python to Ruby, so that binaries can `eval`. See docs/front-end.md."""
