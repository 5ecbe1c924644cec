"""Loop vectorization. `versioning.py` is the pass, and the others are its steps."""
