"""What can be learned of a program without running it, and from the profiles of runs."""
