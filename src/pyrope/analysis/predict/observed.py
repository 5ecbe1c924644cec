"""Merges the classes that a profile recorded into the static predictions.

A precise static prediction usually wins, because it covers inputs that the profiled run did not have and tells one
caller from another. The profile replaces "unknown", and adds classes that were seen where none was predicted.
"""

from collections import Counter
from functools import cache
from typing import TYPE_CHECKING

from pyrope.abi import image_format
from pyrope.analysis.predict.atoms import ANYTHING, NOTHING, UNDEFINED, UNKNOWN, Atoms, Prediction, union
from pyrope.analysis.predict.context import Context
from pyrope.analysis.program.classes import ClassModel, Method
from pyrope.analysis.program.facts import facts_of
from pyrope.analysis.program.model import Program
from pyrope.analysis.program.observations import BIGNUM, OTHER, WIDE, Seen
from pyrope.vm.instructions.reader import Code

if TYPE_CHECKING:
    from pyrope.analysis.predict.predictor import Predictor

# One class, seen this often and alone, is taken to be the only one.
_CONVINCING = 30
# And a core class, seen this often and alone, overrules the others that the source allows.
_OVERRULING = 2000
_CASE_LIMIT = 4
_CASE_SHARE = 0.03
_KINDS_TOLD_APART = 6  # at a site, in a profile


def atoms_of(atoms: Atoms, kind: ClassModel | str) -> Prediction:
    if isinstance(kind, str):
        return ANYTHING if kind == OTHER else frozenset([atoms.word, atoms.bignum])
    atom = atoms.instance(kind)
    return atoms.booleans if atom in atoms.booleans else ANYTHING if kind.storage == "Proc" else frozenset([atom])


def frequent(seen: Seen, least: float) -> Seen:
    """With the classes that are not worth a case of their own counted as others."""
    cases = {kind for kind, count in seen.most_common(_CASE_LIMIT) if count >= max(least, _CASE_SHARE * seen.total())}
    kept: Seen = Counter()
    for kind, count in seen.items():
        kept[kind if kind in cases else OTHER] += count
    return kept


def refined(atoms: Atoms, predicted: Prediction, seen: Seen, is_pruned: bool) -> Prediction:
    """In pruned code the profile has the last word, as it has on what is compiled at all."""
    if not seen:
        return predicted
    found = union(atoms_of(atoms, kind) for kind in seen)
    classes = {atom.klass for atom in found}
    if UNKNOWN not in predicted:
        is_plain = len(found) == 1 and all(klass and klass.is_core for klass in classes)
        is_overruled = is_plain and (is_pruned or seen.total() >= _OVERRULING) and found.isdisjoint(atoms.nils)
        narrowed = frozenset(atom for atom in predicted if atom.klass in classes and atom is not atoms.bignum)
        return narrowed | predicted & {atoms.missing, UNDEFINED} if is_overruled and narrowed else predicted
    kept = frozenset(atom for atom in predicted if atom.klass in classes or atom is UNDEFINED or atom in atoms.nils)
    is_uniform = len(found - {atoms.nil}) == 1 or found <= {atoms.word, atoms.float} or found == atoms.booleans
    is_closed = is_uniform and (is_pruned or seen.total() >= _CONVINCING)
    return found | (kept - ANYTHING if is_closed else kept | ANYTHING)


def guessed(atoms: Atoms, predicted: Prediction, guess: Seen) -> Prediction:
    """An estimate's guess replaces "unknown", unless something else is predicted."""
    found = union(atoms_of(atoms, kind) for kind in guess)
    agrees = found and predicted <= found | atoms.nils | {UNKNOWN, atoms.bignum}
    return found if agrees and UNKNOWN in predicted else predicted


def add_unpredicted_classes(predictor: "Predictor") -> None:
    """Notes the classes that were seen where no context expects them, and analyzes those contexts again."""
    atoms = predictor.atoms
    observations = predictor.program.observations
    for code, counts in {} if observations.is_estimate else observations.codes.items():
        contexts = own_contexts(predictor, code)
        for position, site in counts.sites.items() if contexts else []:
            reaching = [each for each in contexts if position in each.operands]
            for operand, seen in enumerate(site.operands[: len(code.instructions[position].reads)]):
                predicted = union(each.operands[position][operand] for each in reaching)
                kinds = [kind for kind in seen if reaching and _is_unpredicted(atoms, kind, predicted)]
                if kinds:
                    predictor.unpredicted.setdefault((code, position), {}).setdefault(operand, []).extend(kinds)
                    for context in reaching:
                        predictor.enqueue(context)
    predictor.solve()


def _is_unpredicted(atoms: Atoms, kind: ClassModel | str, predicted: Prediction) -> bool:
    if UNKNOWN in predicted or kind == WIDE:  # native code keeps most wide values in registers
        return False
    if kind == BIGNUM:
        return atoms.bignum not in predicted
    return len(predicted) < _KINDS_TOLD_APART if kind == OTHER else all(atom.klass is not kind for atom in predicted)


def own_contexts(predictor: "Predictor", code: Code) -> list[Context]:
    """Less those that are only for inlining."""
    contexts = [each for each in predictor.contexts_of.get(code, []) if not each.is_for_one_definition]
    return [each for each in contexts if each.is_called and (each.follows_profile or not each.is_core)]


def reach_hot_codes(predictor: "Predictor") -> None:
    """Gives a context to each hot code, and each of its receivers, that the analysis did not come to."""
    for code in filter(predictor.wanted, predictor.program.observations.hottest_first()):
        _reach(predictor, code)


def _reach_method(predictor: "Predictor", code: Code, contexts: list[Context]) -> None:
    classes, has_others = predictor.program.observations.main_receivers(code)
    methods = [method for klass in classes if (method := _method_with(klass, code))]
    for method in methods:
        if all(
            each.has_open_self or (each.method and each.method.receiver is not method.receiver) for each in contexts
        ):
            predictor.roots.append(predictor.open_method(method))
    receivers = predictor.program.observations.of(code).receivers
    is_predicted = bool(contexts) and not contexts[0].follows_profile and not receivers[OTHER]
    if (has_others and not is_predicted) or len(methods) < len(classes):
        context = _detached(predictor, code, "open")
        if not context.is_called:
            context.has_open_self = True
            predictor.roots.append(context)
            predictor.open_call(context, ANYTHING)


def _reach(predictor: "Predictor", code: Code) -> None:
    contexts = own_contexts(predictor, code)
    if code.kind == image_format.KIND_METHOD:
        _reach_method(predictor, code, contexts)
    elif code.kind == image_format.KIND_BLOCK and code.parent and not contexts:
        hot = predictor.program.observations.hot
        if code.parent in hot if code.unit.is_core else predictor.enters(code.parent, has_block=False):
            _reach(predictor, code.parent)
        made = (each for each in predictor.contexts_of.get(code, []) if each.follows_profile or not each.is_core)
        made = (each for each in made if each.outer and each.outer.is_called)
        block = next(made, None) or _detached(predictor, code, "open")
        predictor.roots.append(block)
        predictor.open_call(block, self_types(predictor, code))
    elif code.kind != image_format.KIND_BLOCK and not contexts and facts_of(code).loops and not code.unit.is_core:
        predictor.roots.append(predictor.body(code, self_types(predictor, code)))


def _detached(predictor: "Predictor", code: Code, purpose: str = "around a block") -> Context:
    """A context that no call leads to. For a block, those around it are never analyzed, and so tell it nothing."""
    outer = _detached(predictor, code.parent) if code.kind == image_format.KIND_BLOCK and code.parent else None
    method = outer.method if outer else _any_method_with(predictor, code)
    context = predictor.context((purpose, code), code, method, outer, 0)
    context.follows_profile |= context.is_core
    return context


def self_types(predictor: "Predictor", code: Code) -> Prediction:
    receivers = predictor.program.observations.of(code).receivers
    return NOTHING.union(*(atoms_of(predictor.atoms, kind) for kind in receivers)) or ANYTHING


def _method_with(klass: ClassModel, code: Code) -> Method | None:
    """It may lie behind a `super`."""
    method = klass.lookup(code.name)
    while method and method.code is not code:
        method = klass.lookup(method.definition.name, method)
    return method


def _any_method_with(predictor: "Predictor", code: Code) -> Method | None:
    owner = _owners(predictor.program).get(code)
    return _method_with(owner, code) if owner else None


@cache
def _owners(program: Program) -> dict[Code, ClassModel]:
    owners = (each for klass in reversed(program.classes) for each in (klass.metaclass, klass) if each)
    return {
        each.code: owner
        for owner in owners
        for name, each in owner.methods.items()
        if each.code and each.code.name == name
    }
