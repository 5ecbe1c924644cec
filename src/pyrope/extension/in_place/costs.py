"""The cost model: how many nanoseconds each operation saves over YJIT when compiled, or loses by calling into CRuby.

An operation's figure is weighted by how often it is thought to run. The sum decides whether a method is compiled.
"""

INTEGER_OPERATION = 0.3
FLOAT_OPERATION = 3.0
CORE_METHOD = 1.5
ITERATION = 4.0
OWN_CALL = 2.5
SPARED_OBJECT = 20.0

ALLOCATION = 20.0
LOOKUP = 15.0
NODE = 0.25
FIELD = 0.3
ENTRY = 4.0
C_CALL = 15.0
YIELD = 18.0
THUNK = 30.0
FRAGMENT = 70.0  # a thunk that shares variables

# A method without loops is entered only if it seems to repay that several times over, since estimates err.
MARGIN = 3

# How often code runs, relative to what is around it. A branch on its own is often a rare case.
LOOP = 16.0
ALTERNATIVE = 0.5
BRANCH = 0.2
NEVER = 0.0001
MOST_WEIGHT = LOOP**4
MOST_GAIN = 10_000.0  # that a call is credited with
MOST_SHARE = 2.0  # of its own time, that a method is taken to save
