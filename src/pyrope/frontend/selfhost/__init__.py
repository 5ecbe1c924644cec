"""A Python-to-Ruby translator, which the package's build applies to the front end.

A binary has no Python, but must compile Ruby for `eval` and `require`. Translating keeps one front end instead of two.
Only a subset of Python is supported (docs/front-end.md). Start at `translator.py`.
"""
