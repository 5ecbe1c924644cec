"""Works out the map by which `toolchain/reach` chooses parts of the core: `python -m pyrope.packaging.reach_step`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from pyrope.abi.values import BUILTIN_CLASSES
from pyrope.packaging.core_rules import CoreReader, Part
from pyrope.toolchain.files import write_if_changed
from pyrope.toolchain.reach import core_map
from pyrope.toolchain.reach.core_map import ANYTHING, CoreMap
from pyrope.toolchain.reach.likely_calls import ALWAYS_PRESENT, as_call, step_distance
from pyrope.toolchain.reach.rules import Rule, Step
from pyrope.vm import core_library
from pyrope.vm.core_library import CoreUnit
from pyrope.vm.instructions.reader import Unit
from pyrope.vm.instructions.table import INSTRUCTIONS
from pyrope.vm.primitives import table
from pyrope.vm.primitives.declarations import source_files
from pyrope.vm.primitives.wrappers import wrapper_name

RUNTIME = Path("runtime")

# These run code, or use constants, that no text shows.
_UNBOUNDED = ("Compiler", "NativeLibrary", "trap", "trace_var")
_UNBOUNDED_METHODS = ("Constants.load_core", "Constants.module_at")

# Each is used on a path that every program has, but only once the program has used one of the names beside it.
_DORMANT = {
    "Autoload": ["autoload", "autoload?"],
    "CommandLine": [],
    "Isolation": ["Ractor"],
    "RubyVMStandIn": ["RubyVM", "TracePoint"],
    "Tiering": [],
    "TOPLEVEL_BINDING": [],
    "Tracer": ["TracePoint", "set_trace_func", "add_trace_func"],
}

# What each of these seems to use, it does not.
_NOT_USED = {
    "Runtime.frame_reader?": ["binding", "eval", "local_variables"],  # it only compares names
    "Module#const_missing": ["RubyVM"],
    "VisibleFrames.hands_over?": ["require"],  # likewise
    "Signals.run": ["eval"],  # it is called on TOPLEVEL_BINDING
    "Tracing.run": ["eval"],
    "Program.run_embedded": ["Embedded", "Embedded.install"],  # for a program of several units
    "WarmUp.run": ["Compiler", "Compiler.rehearse"],  # for the interpreter
    "Set.inherited": ["Loader", "Loader.require"],  # for a file that is embedded if the text has such a subclass
}

# Its lists are for executables that have the whole core.
_WARM_UP = "<internal:core/loading/warm_up.rb>"

# Where an argument becomes a name to look up, and the name takers that are written in C.
_NAME_CONVERSIONS = {"Convert.to_sym", "primitive path_names"}
_BUILT_IN_NAME_TAKERS = ["send", "__send__", "public_send", "to_proc", "default_proc="]

# These take a name, but run nothing by it.
_HARMLESS = """
    Names.instance_variable Names.class_variable Names.attribute Methods.set_visibilities Module#undef_method
    Module#remove_method Module#ruby2_keywords Module#remove_class_variable Kernel#respond_to? Listing.defined?
    Constants.change_flags Fiber.[] Fiber.[]= Thread#[] Thread#[]= Thread#thread_variable_get
    Thread#thread_variable_set Ractor.[] Ractor.[]= Ractor.store_if_absent Data#%missing_members Members.checked_names
    Autoload.feature Module#module_function Runtime.raise_error Runtime.to_symbol Loader.require
""".split()  # noqa: SIM905


def _called_from_c() -> set[str]:
    sources = [path.read_text("utf-8") for path in source_files(RUNTIME)]
    text = "\n".join([*sources, *(each.body for each in INSTRUCTIONS)])
    names = {f"Runtime.{name}" for name in re.findall(r'CALL_RUNTIME\([^"()]*"([^"]+)"', text)}
    names.update(re.findall(r'(?:SYMBOL\(|CALL_METHOD\([^"]*)"([^"]+)"', text))
    names.update(part for path in re.findall(r'"((?:[A-Z]\w+::)*[A-Z]\w*[a-z]\w*)"', text) for part in path.split("::"))
    return names | {"Runtime", *(each.name for each in BUILTIN_CLASSES)}


def _loading_rules(units: list[CoreUnit]) -> list[Rule]:
    """Units that share a constant run together."""
    rules: list[Rule] = []
    for number, unit in enumerate(units):
        constants = tuple(each.rpartition("::")[2] for each in unit.autoload)
        rules += [((each,), (f"unit {number}",)) for each in constants]
        rules.append(((f"unit {number}",), constants))
    return rules


def _possible_rules(parts: list[Part]) -> list[Rule]:
    rules: list[Rule] = []
    for part in parts:
        results = part.results.difference(_NOT_USED.get(part.label, ())) if part.label != _WARM_UP else set()
        for constant in results & _DORMANT.keys():
            uses = tuple(each for each in sorted(results) if constant in (each.partition(".")[0], each.split()[-1]))
            rules += [((part.fact, name), uses) for name in _DORMANT[constant]]
            results = results.difference(uses)
        rules.append(((part.fact,), tuple(sorted(results))))
    return rules


def _likely_steps(reader: CoreReader) -> Iterator[Step]:
    """Unlike the rules, these take a call on `self` to reach the method of the same class."""
    methods = {(part.scope, part.name): part.fact for part in reader.parts if part.name}
    counts = Counter(name for _, name in methods)
    for (_, *classes, name), results in reader.rules:
        yield ((*classes, as_call(name) if classes else name), results), 0
    for alias, original, scope in reader.aliases:
        yield ((alias, *scope.path[-1:]), (methods.get((scope, original), original),)), 0
    for part in (each for each in reader.parts if each.name):
        by_distance = defaultdict(list)
        for name in sorted(part.hot_results):
            own = methods.get((part.scope, name)) if name in part.own_calls else None
            is_repeated = own and name in part.block_calls
            by_distance[0 if is_repeated else step_distance(1 if own else counts[name])].append(
                own or (as_call(name) if name in part.own_calls else name)
            )
        yield from ((((part.fact,), tuple(results)), distance) for distance, results in by_distance.items())
        if part.name == "initialize" and part.scope.path and part.scope.name not in ALWAYS_PRESENT:
            yield ((part.scope.name,), (part.fact,)), step_distance(1)


def _name_takers(parts: list[Part]) -> list[Part]:
    """The methods that turn an argument into a name, themselves or through the core's private methods."""
    callers = defaultdict(list)
    for part in parts:
        for result in part.results if part.name and part.label not in (*_HARMLESS, *_UNBOUNDED_METHODS) else ():
            callers[result].append(part)
    takers: dict[str, Part] = {}
    queue = sorted(_NAME_CONVERSIONS)
    for callee in queue:
        for part in callers[callee]:
            if part.fact not in takers and not takers.setdefault(part.fact, part).is_public:
                queue.append(part.label if part.scope.is_singleton and part.name[0] != "%" else part.name)
    return list(takers.values())


def _is_only_for_loaded_code(unit: CoreUnit) -> bool:
    return any(name.startswith(("Internal::FrontEnd", "Internal::Library_")) for name in unit.autoload)


def make_map() -> CoreMap:
    listed = core_library.load()
    units = [Unit(each.image(), number) for number, each in enumerate(listed)]
    reader = CoreReader([unit for unit, each in zip(units, listed, strict=True) if not _is_only_for_loaded_code(each)])
    with_libraries = CoreReader([unit for unit in units if "/generated/" not in unit.path])
    from_c = _called_from_c()
    found = {(part.name, part.scope.path) for part in _name_takers(reader.parts) if part.is_public}
    takers = {*_BUILT_IN_NAME_TAKERS, *(name for name, _ in found)}
    takers |= {alias for alias, original, scope in reader.aliases if (original, scope.path) in found}
    aliases = [((alias,), (original,)) for alias, original, _ in reader.aliases]
    facts = {part.label: part.fact for part in reader.parts}
    unbounded = [
        *_UNBOUNDED,
        *(facts[label] for label in _UNBOUNDED_METHODS),
        *(f"unit {number}" for number, each in enumerate(listed) if _is_only_for_loaded_code(each)),
    ]
    return CoreMap(
        rules=[
            *reader.rules,
            *aliases,
            *_loading_rules(listed),
            *_possible_rules(reader.parts),
            *(((each,), (ANYTHING,)) for each in unbounded),
        ],
        roots=sorted([*from_c, *(f"unit {number}" for number, each in enumerate(listed) if not each.autoload)]),
        likely_steps=list(_likely_steps(with_libraries)),
        name_takers=sorted(takers),
        primitives=[sorted(reader.primitives[unit.number]) for unit in units],
        wrappers={name: wrapper_name(each) for name, each in sorted(table.load().items())},
    )


if __name__ == "__main__":
    write_if_changed(core_map.PATH, make_map().to_bytes())
