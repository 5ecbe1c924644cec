"""The comparisons of words, by what each says of its operands' order."""

# Whether the left operand may be less than, equal to and greater than the right, when it is true.
ORDERINGS = {
    "word_less": (True, False, False),
    "word_less_or_equal": (True, True, False),
    "word_equal": (False, True, False),
    "word_unequal": (True, False, True),
    "word_greater_or_equal": (False, True, True),
    "word_greater": (False, False, True),
}
NAMES = {ordering: name for name, ordering in ORDERINGS.items()}
