"""Builds SSA from bytecode by abstract interpretation, specialized to the predicted types.

Inlining, unboxing and partial escape analysis all happen during this one translation, not as later passes. Each value
carries what has been proven about it. Predictions only choose which guards to emit.
"""
