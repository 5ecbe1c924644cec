"""From Ruby source to unit images: parsing, lowering to bytecode, and the same translated to Ruby for `eval`."""
