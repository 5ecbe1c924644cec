"""The VM's wrappers of primitives."""
