"""The `pyrope` command."""
