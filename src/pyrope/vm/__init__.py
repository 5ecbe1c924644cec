"""The definition of the virtual machine: tables of its instructions and primitives, and generators that read them.

The interpreter itself is C, in runtime/vm. Its instruction handlers are generated from here. See docs/vm.md.
"""
