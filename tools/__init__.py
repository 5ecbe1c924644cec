"""Tools for working on Pyrope. They are not part of the package."""
