"""The virtual machine as data: its instructions and primitives, and the generators of its C."""
