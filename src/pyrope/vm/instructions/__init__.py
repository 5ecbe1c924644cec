"""The instruction set, defined once for the front end, the VM, the disassembler and the optimizer."""
