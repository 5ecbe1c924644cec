"""`build`, `ext` and `explain`, and the background compile of `run`."""
