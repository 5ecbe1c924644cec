"""Builds Pyrope itself: the runtime, the core library and their generated sources."""
