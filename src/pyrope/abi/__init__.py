"""The numbers, formats and files that the compiler, the runtime and the core library agree on."""
