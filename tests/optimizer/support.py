from pyrope.frontend.bytecode.lower import lower_source
from pyrope.frontend.bytecode.unit import Options
from pyrope.optimizer import stages
from pyrope.optimizer.passes.pipeline import run_passes
from pyrope.optimizer.ssa import printer
from pyrope.optimizer.ssa.graph import Function


def specialized(source: str, level: int = stages.EVERYTHING) -> list[Function]:
    return stages.specialize([lower_source(source.encode(), b"test.rb", Options())], level)[1]


def subject_of(functions: list[Function]) -> Function:
    return next(each for each in functions if each.code.name == "subject" and each.role.name == "METHOD")


def optimized(source: str) -> str:
    """The final SSA of the method `subject`."""
    functions = specialized(source)
    run_passes(functions)
    return printer.listing(subject_of(functions))
