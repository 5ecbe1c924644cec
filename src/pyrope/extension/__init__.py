"""`pyrope ext`: the optimizer's second target, whose code works on CRuby's own objects.

The builder, the SSA, the passes and the writer of C are those of a binary. This package supplies what differs:

    a binary has          an extension has
    core/                 ruby/prelude.rb, which borrows or defines the methods that are inlined (model.py)
    runtime/              c/primitives.h, on CRuby's C API (fast_paths.py)
    a known main program  methods that may be given anything (guesses.py)
    a dynamic call        a call back to CRuby, through a *thunk*: a small Ruby method that makes just that call
    the VM, after exits   the bytecode written back as Ruby (ruby_code.py, exits.py)

compiler.py has the stages in order. At run time c/ and ruby/ load the source and verify the assumptions.
"""
