"""The back end of `pyrope ext`: it translates a file's methods from the syntax tree straight to C for CRuby's C API.

The C works on CRuby's own objects, and no type is ever assumed. Each operation is a guarded fast path, followed by a
slow path that makes the real call. Code that has no translation stays Ruby: it is moved into a small method of its own,
a *thunk*, which the C calls. Type predictions (*hints*) and cost estimates only choose between translations that mean
the same, so a wrong one costs time and cannot change a result.

A good order for reading:

    definitions.py   finds the methods, and rules out those that need a real Ruby frame
    program.py       the driver, which repeats the translation until hints have spread
    builder.py       the state of one C function that is being written
    expressions.py   dispatches on each kind of node, to calls.py, control.py, iterators.py and the rest
    fragments.py     makes the thunks
    output.py        assembles the C file and the Ruby tables

At run time, c/ is the support library, and bridge.rb and resolver.rb fill its inline caches.
"""
