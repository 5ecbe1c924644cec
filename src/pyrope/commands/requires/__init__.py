"""The require graph: which files a program can load, lowered for a binary to hold. See docs/loading.md."""

from pyrope.commands.requires.graph import Graph, Settings, collect

__all__ = ["Graph", "Settings", "collect"]
