"""Passes over SSA, one to a file. `pipeline.py` has their order."""
