"""Profiles: what a run was seen to do, as a second source of predictions."""
