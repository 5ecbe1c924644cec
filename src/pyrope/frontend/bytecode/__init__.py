"""Syntax tree to unit image."""
