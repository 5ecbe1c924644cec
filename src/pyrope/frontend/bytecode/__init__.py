"""Lowering: one walk over the syntax tree that emits register-based bytecode.

Start at `lower.py`, the entry point, and `expressions.py`, which dispatches on the kind of node. Most other modules
lower one family of constructs, and write through a `CodeBuilder`. docs/bytecode.md describes the result.
"""
