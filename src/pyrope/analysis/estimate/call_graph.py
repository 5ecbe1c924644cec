"""Spreads heat from the application's files along calls, in the manner of rapid type analysis.

A code's heat is that of the hottest chain of calls to it. Hot code makes classes live, and that opens
their methods to more calls, so the spreading is repeated.
"""

from dataclasses import replace
from functools import cache, partial
from heapq import heapify, heappop, heappush
from itertools import count

from pyrope.abi import image_format
from pyrope.analysis.estimate.hierarchy import LIVE, NAMED, Hierarchy
from pyrope.analysis.estimate.sites import Receiver, summarize
from pyrope.analysis.program.classes import ClassModel
from pyrope.analysis.program.libraries import is_library
from pyrope.analysis.program.loading import Reader
from pyrope.analysis.program.model import enclosing
from pyrope.vm.instructions.reader import Code

_ROUNDS = 4
_FILE = 0.05  # the heat of what runs once
_APPLICATION = 0.2  # of the application's methods and blocks, which a framework may call
_COLDEST = 0.002
_MAKES_LIVE = 0.06
_NOTABLE_GAIN = 1.2
_MOST_GAIN = 10  # from loops, along one chain of calls. Without a limit any recursion would be hottest.

# The core and the standard library's native halves call these.
_CALLBACKS = {"each": 0.2, "call": 0.1, "hash": 0.1, "eql?": 0.1, "==": 0.1, "<=>": 0.1, "method_missing": 0.1}
_ANY_METHOD = 0.015  # of a live class. So is a block that its body keeps, such as a lambda in a constant.


class CallGraph:
    def __init__(self, reader: Reader) -> None:
        self.program = reader.program
        self.summary = cache(partial(summarize, reader))
        self.liveness: dict[ClassModel, float] = {}
        self.heat: dict[Code, float] = {}
        for _ in range(_ROUNDS):
            self._find_live_classes()
            self.hierarchy = Hierarchy(self.program, self.liveness)
            self._spread()

    def _find_live_classes(self) -> None:
        for body, module in list(self.program.bodies.items()):
            if not body.unit.is_core:
                named = [klass for klass, _ in self.summary(body).classes]
                self.liveness |= {klass: NAMED for klass in named if klass not in self.liveness}
                self.liveness |= {} if is_library(body.unit) else {module: LIVE}
        for code, heat in self.heat.items():
            for klass, weight in self.summary(code).classes:
                self.liveness[klass] = LIVE if heat * weight >= _MAKES_LIVE else self.liveness.get(klass, NAMED)

    def _roots(self) -> list[tuple[Code, float]]:
        own = (code for unit in self.program.files if not is_library(unit) for code in unit.codes())
        roots = [(code, _FILE if code.kind == image_format.KIND_FILE else _APPLICATION) for code in own]
        known = sorted((klass for klass in self.liveness if not klass.is_core), key=self.liveness.__getitem__)
        liveness = {ancestor: self.liveness[klass] for klass in known for ancestor in klass.ancestors()}
        for klass, chance in liveness.items():
            roots += [
                (definition.code, chance * _CALLBACKS.get(name, _ANY_METHOD))
                for name, definition in klass.methods.items()
                if definition.code and not klass.is_core and not definition.code.unit.is_core
            ]
        for body, module in list(self.program.bodies.items()):
            if is_library(body.unit) and module in liveness:
                roots += [(block, liveness[module] * _ANY_METHOD) for block, _ in self.summary(body).blocks]
        return roots

    def _spread(self) -> None:
        self.heat, order = {}, count()
        queue = [(-heat, next(order), code, heat * _MOST_GAIN) for code, heat in self._roots()]
        heapify(queue)
        while queue:
            negated, _, code, ceiling = heappop(queue)
            if -negated > self.heat.get(code, 0) * _NOTABLE_GAIN:
                self.heat[code] = -negated
                for target, weight in self._edges(code):
                    lowered = ceiling * min(weight, 1.0)
                    heat = min(-negated * weight, lowered)
                    if heat > max(_COLDEST, self.heat.get(target, 0) * _NOTABLE_GAIN):
                        heappush(queue, (-heat, next(order), target, lowered))

    def _edges(self, code: Code) -> list[tuple[Code, float]]:
        summary, owner = self.summary(code), self.hierarchy.owner(code)
        edges = [*summary.blocks]
        for site, weight in summary.calls.items():
            if site.receiver is Receiver.SUPER:
                site = replace(site, name=next(e for e in enclosing(code) if e.kind != image_format.KIND_BLOCK).name)
            is_to_self = site.receiver in (Receiver.SELF, Receiver.SUPER)
            targets = self.hierarchy.targets(site, owner if is_to_self else None)
            edges += [(target, weight * share) for target, share in targets]
        return edges
