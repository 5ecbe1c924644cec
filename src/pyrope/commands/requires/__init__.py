"""The require graph: which files a program can load, lowered for a binary to hold. See docs/loading.md."""

from pyrope.commands.requires.graph import Graph, collect
from pyrope.commands.requires.settings import Settings

__all__ = ["Graph", "Settings", "collect"]
