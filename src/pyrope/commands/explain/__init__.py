"""`pyrope explain`: what the optimizer made of a program, by method and by line. See docs/explain.md."""
