"""Type prediction: a whole-program, context-sensitive flow analysis of the classes that each value may have.

It is unsound on purpose, and gives up when its budgets run out. Native code guards every prediction that it uses, so
a wrong one costs a side exit and never changes a result.
"""
