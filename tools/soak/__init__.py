"""Long runs of Pyrope under contention, which are too slow for the tests."""
