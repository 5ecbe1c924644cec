from pyrope import optimizer
from pyrope.bytecode.lower import lower_source
from pyrope.bytecode.unit import Options
from pyrope.passes.pipeline import run_passes
from pyrope.ssa import printer
from pyrope.ssa.graph import Function


def specialized(source: str) -> list[Function]:
    return optimizer.specialize([lower_source(source.encode(), b"test.rb", Options())], optimizer.EVERYTHING)[1]


def subject_of(functions: list[Function]) -> Function:
    return next(each for each in functions if each.code.name == "subject" and each.role.name == "METHOD")


def optimized(source: str) -> str:
    """The final SSA of the method `subject`."""
    functions = specialized(source)
    run_passes(functions)
    return printer.listing(subject_of(functions))
