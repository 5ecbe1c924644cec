"""The table of primitives: the C functions that the core library calls as `Primitive.name`."""
