"""What a program can reach of the core, so that its binary holds no more. docs/loading.md has the rules."""
