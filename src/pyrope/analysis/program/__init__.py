"""What the text of a program says about its classes, methods and constants, without running it."""
