"""The instruction set, from which the VM, the encoder, the listing and the optimizer all work."""
