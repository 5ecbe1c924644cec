"""Parsing. Prism does the work, and returns its tree as bytes, which this package reads into Python objects.

All but `prism.py` is also translated to Ruby, so it keeps to the Python subset of docs/front-end.md.
"""
