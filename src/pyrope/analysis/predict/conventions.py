"""Default results for everyday calls, such as Integer for `size`, where the analysis would say "unknown".

An unknown result makes everything that is computed from it unknown, so a guess that is usually right pays well.
"""

from pyrope.analysis.predict.atoms import ANYTHING, UNKNOWN, Atoms, Prediction
from pyrope.analysis.program.classes import Method
from pyrope.analysis.program.model import Program

# For any receiver, unless one of the program's classes has a method of that name.
_RESULTS = {
    name: classes.split()
    for classes, names in {
        "Integer": "to_i Integer size length bytesize count ord hash <=>",
        "Float": "to_f Float fdiv",
        "String": "to_s join chomp strip downcase upcase succ read readline",
        "String NilClass": "gets match_group match_named",
        "Symbol": "to_sym",
    }.items()
    for name in names.split()
}

# Only their rare paths lead out of sight, or to a Complex.
_SEEN_WELL_ENOUGH = frozenset(
    {"Float#round", "Float#floor", "Float#ceil", "Float#truncate", "Float#**", "Integer#**", "Integer#digits"}
    | {"Rational#to_f", "Rational#round", "Math#log", "Math.log", "Random#rand", "Kernel#rand"}
    | {"String#[]", "String#=~", "String#match", "Regexp#=~", "Regexp#match"}
    | {"StringScanner#scan", "StringScanner#check", "StringScanner#skip", "StringScanner#scan_until"}
)

# Their results come from another Fiber, by ways that the analysis often loses.
_SEEN_POORLY = ("Enumerator#next", "Enumerator#peek")


def by_name(program: Program, atoms: Atoms, name: str, result: Prediction) -> Prediction:
    if UNKNOWN not in result or name not in _RESULTS or not program.units or program.user_classes_answering(name):
        return result
    # A bignum here comes only of not knowing the operand.
    return result - {UNKNOWN, atoms.bignum} | {atoms.named(each) for each in _RESULTS[name]}


def by_method(program: Program, method: Method, operands: list[Prediction], result: Prediction) -> Prediction:
    if method.label in _SEEN_POORLY:
        return result | ANYTHING
    if method.label not in _SEEN_WELL_ENOUGH or not program.units or any(UNKNOWN in each for each in operands):
        return result
    has_complex = any(atom.label == "Complex" for each in operands for atom in each)
    usual = frozenset(atom for atom in result - ANYTHING if has_complex or atom.label != "Complex")
    return usual or result
