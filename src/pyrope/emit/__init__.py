"""SSA to C."""
