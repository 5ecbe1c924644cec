"""Bytecode to SSA, by running it abstractly: calls are inlined, numbers unboxed and objects kept virtual on the way."""
