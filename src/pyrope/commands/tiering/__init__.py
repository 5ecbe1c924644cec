"""The background compiler of `pyrope run`."""
