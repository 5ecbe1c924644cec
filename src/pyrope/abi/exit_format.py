"""The format of a side exit's script, which tells the runtime how to rebuild the VM's frames.

A script starts with a RESUME_ code, the index of the exit's reason and the number of frames. Steps follow, up to
STEP_END. Each value in a step is a VALUE_ tag and one integer.
"""

from typing import Final

# What the innermost frame does first.
RESUME_BEFORE: Final = 0  # runs its instruction
RESUME_AFTER: Final = (
    1  # unwinds, or takes the call's result; or in its place the value after STEP_END, unless that is UNWIND
)
RESUME_INTERRUPTED: Final = 2  # checks the stack and takes interrupts, then runs its instruction
RESUME_AFTER_PLAINLY: Final = 4  # as RESUME_AFTER, where unwinding has nothing to do in any of the frames
RESUME_PLANNED: Final = 3  # runs its instruction, which is one that is always left to the VM

# Each step before STEP_STORE makes the next object that VALUE_MADE can refer to.
STEP_OBJECT: Final = 0  # class id, count of assigned slots, whether it is frozen
STEP_ARRAY: Final = 1  # length
STEP_HASH: Final = 2  # count, then each key (a value)
STEP_STRING: Final = 3  # the frozen literal (a value), whether the copy is chilled
STEP_ENVIRONMENT: Final = 4  # callee and self (values)
STEP_PROC: Final = 5  # environment (a value), unit, code, the header's detail (a value)
STEP_SYMBOL_PROC: Final = 6  # name (a value)
STEP_JUMP: Final = 7  # kind, target (a value)
STEP_STORE: Final = 8  # an object or an environment (a value), index, value
STEP_CLOSE: Final = 9  # environment (a value)
# From the outermost: environment (a value), instruction, the register for its result, and a value that takes the
# place of that result unless it is UNWIND.
STEP_FRAME: Final = 10
STEP_END: Final = 11

VALUE_BOXED: Final = 0  # the integer is a position among the live values
VALUE_WORD: Final = 1
VALUE_FLOAT: Final = 2
VALUE_BOOL: Final = 3
VALUE_IMMEDIATE: Final = 4  # the integer is the value itself
VALUE_WORD_CONSTANT: Final = 5
VALUE_FLOAT_CONSTANT: Final = 6  # its bits
VALUE_LINK: Final = 7  # an assumption's number
VALUE_MODULE: Final = 8  # a class id
VALUE_MAIN: Final = 9
VALUE_MADE: Final = 10
VALUE_SLOT: Final = 11  # as VALUE_BOXED, but `undefined` stands for nil
